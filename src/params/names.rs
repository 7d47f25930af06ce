//! The names of fields: those that have a meaning of their own, and the rule for those that users choose.

use std::ops::Deref;
use std::sync::Arc;

use crate::base::{Result, refuse};
use crate::formula::PointFormula;

/// The field that holds the terrain.
pub const HEIGHT: &str = "height";
/// The field that holds a cellular automaton's cells. It can be a mask, but users cannot name it as a field.
pub const CELLS: &str = "cells";
/// The field that holds the depth of lakes and rivers.
pub const WATER: &str = "water";
/// The field that holds how much of each point is road, from 0 to 1.
pub const ROAD: &str = "road";
/// The mask that limits nothing.
pub const NONE: &str = "none";
/// The mask that is the slope of the heights, in degrees.
pub const SLOPE: &str = "slope";
/// What a mask may be besides a field.
pub const MASK_WORDS: [&str; 3] = [NONE, SLOPE, CELLS];
/// The most characters in a name.
const MAX_LENGTH: usize = 64;

/// A field's name, which has been checked by [`read_name`].
#[derive(Clone, Debug, PartialEq)]
pub struct FieldName(pub Arc<str>);

/// What a mask's weights come from.
#[derive(Clone, Debug, PartialEq)]
pub enum MaskSource {
    /// A field's name, or one of [`MASK_WORDS`].
    Name(Arc<str>),
    Formula(PointFormula),
}

impl Deref for FieldName {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// Whether users may give a field this name.
pub fn is_field_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_';
    (1..=MAX_LENGTH).contains(&name.len()) && name.bytes().all(is_allowed) && !MASK_WORDS.contains(&name)
}

/// Checks a field's name as it was typed. It may also be one of `words`. Those and `height` are taken in any letter case.
pub fn read_name(typed: &str, words: &[&str]) -> Result<Arc<str>> {
    let lower = typed.to_lowercase();
    if lower == HEIGHT || words.contains(&&*lower) || is_field_name(typed) {
        Ok(lower.into())
    } else if MASK_WORDS.contains(&&*lower) {
        refuse!(
            "`{lower}` is taken, and cannot name a field: none, slope and cells are only masks, and `derive` makes a field of slopes"
        )
    } else {
        refuse!("`{typed}` cannot name a field: use up to {MAX_LENGTH} lower-case letters, digits and _")
    }
}
