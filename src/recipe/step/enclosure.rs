//! The parts that a step lies in, which give it its own random numbers and limit it by their masks.

use std::path::PathBuf;
use std::sync::Arc;

use crate::base::Key;
use crate::ops::{Effects, HEIGHT, ROAD, WATER};
use crate::params::names::is_field_name;

/// The field that holds the weights of a part's mask while it runs, for each depth at which one part may lie in others. No
/// user's field can have such a name.
pub const MASK_FIELDS: [&str; 8] =
    ["mask 1", "mask 2", "mask 3", "mask 4", "mask 5", "mask 6", "mask 7", "mask 8"];

/// Whether a field is a part's own, if the part exports these.
pub fn is_private(field: &str, exports: &[Arc<str>]) -> bool {
    let is_exported = exports.iter().any(|exported| &**exported == field);
    is_field_name(field) && ![HEIGHT, WATER, ROAD].contains(&field) && !is_exported
}

/// One of the parts that a step lies in.
#[derive(Clone, Debug, PartialEq)]
pub struct EnclosingPart {
    /// The canonical path of the part's file, if it has one.
    pub file: Option<PathBuf>,
    /// The variant of the part's `use` step, unless that shares the recipe's random numbers.
    pub variant: Option<u32>,
    /// Whether the part's `use` step has a mask.
    pub is_masked: bool,
    /// The fields that the part shares with the steps around it.
    pub exports: Vec<Arc<str>>,
}

/// The parts that a step lies in, from the outermost. A recipe's own steps lie in none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Enclosure(pub Vec<EnclosingPart>);

impl Enclosure {
    /// The key of a step in these parts, from the key that it would have in none.
    pub fn key(&self, outside: Key) -> Key {
        let variants = self.0.iter().filter_map(|part| part.variant);
        variants.fold(outside, |key, variant| key.named("use").child(variant))
    }

    /// The fields that hold the masks which limit a step with these effects. A part's mask limits it if it changes
    /// something that the steps outside that part can see.
    pub fn masks_on(&self, effects: &Effects) -> Vec<&'static str> {
        let mut masks = Vec::new();
        let mut written = Vec::from_iter(effects.writes.iter().map(|(name, _)| *name));
        for (depth, part) in self.0.iter().enumerate().rev() {
            written.retain(|name| !is_private(name, &part.exports));
            if part.is_masked && !(written.is_empty() && effects.components.is_empty()) {
                masks.push(MASK_FIELDS[depth]);
            }
        }
        masks
    }
}
