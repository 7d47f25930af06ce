//! The names of fields.

use std::ops::Deref;
use std::sync::Arc;

use crate::base::{Result, refuse};

pub const HEIGHT: &str = "height";
pub const CELLS: &str = "cells";
/// The depth of lakes and rivers.
pub const WATER: &str = "water";
/// How far each point is road, from 0 to 1.
pub const ROAD: &str = "road";
pub const NONE: &str = "none";
pub const SLOPE: &str = "slope";
/// What a mask may be besides a field.
pub const MASK_WORDS: [&str; 3] = [NONE, SLOPE, CELLS];
const LONGEST: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct FieldName(pub Arc<str>);

/// A field's name, or one of [`MASK_WORDS`].
#[derive(Clone, Debug, PartialEq)]
pub struct MaskName(pub Arc<str>);

impl Deref for FieldName {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// Whether users can name it. The world's other fields are its own.
pub fn is_field_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_';
    (1..=LONGEST).contains(&name.len()) && name.bytes().all(is_allowed) && !MASK_WORDS.contains(&name)
}

/// A name as it was typed, which may also be one of `words`. Those and `height` are taken in any letter case.
pub fn read_name(typed: &str, words: &[&str]) -> Result<Arc<str>> {
    let lower = typed.to_lowercase();
    if lower == HEIGHT || words.contains(&&*lower) || is_field_name(typed) {
        Ok(lower.into())
    } else if MASK_WORDS.contains(&&*lower) {
        refuse!(
            "`{lower}` is taken, and cannot name a field: none, slope and cells are only masks, and `derive` makes a field of slopes"
        )
    } else {
        refuse!("`{typed}` cannot name a field: use up to {LONGEST} lower-case letters, digits and _")
    }
}
