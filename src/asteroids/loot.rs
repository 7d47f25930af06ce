//! Lists of *loot*: the items that an entity may hold, as a recipe or a catalogue gives them. `contents` draws from them.

use serde::Deserialize;

use super::lenient;
use crate::base::{Result, refuse};

/// The most of an item that one entry may give.
pub const MAX_ITEM_COUNT: u32 = 1_000_000_000;
/// The most entries in a list of contents. With [`MAX_ITEM_BYTES`], it bounds the size of a level full of containers.
const MAX_ENTRIES: usize = 100;
/// The longest name of an item.
const MAX_ITEM_BYTES: usize = 100;

/// One entry of a list of contents: an item that an entity may hold.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Loot {
    /// The item's name, which means something only to the game.
    pub item: String,
    /// The least and the most of the item, if the entity has it at all.
    #[serde(default = "exactly_one", deserialize_with = "lenient::number_or_range")]
    pub count: [u32; 2],
    /// The probability that the entity has the item.
    #[serde(default = "certain")]
    pub chance: f64,
}

fn exactly_one() -> [u32; 2] {
    [1, 1]
}

fn certain() -> f64 {
    1.0
}

/// Refuses a list of contents that cannot be drawn from.
pub fn check(contents: &[Loot]) -> Result<()> {
    if contents.len() > MAX_ENTRIES {
        refuse!(OverLimit: "contents has {} entries, and may have at most {MAX_ENTRIES}", contents.len());
    }
    for &Loot { ref item, count: [least, most], chance } in contents {
        if item.trim().is_empty() || item.len() > MAX_ITEM_BYTES {
            refuse!("each entry of contents needs an item, whose name has at most {MAX_ITEM_BYTES} bytes");
        } else if least > most || most > MAX_ITEM_COUNT {
            let allowed = format!("it must be [least, most], from 0 to {MAX_ITEM_COUNT}");
            refuse!("{item}: count = [{least}, {most}] is not allowed: {allowed}");
        } else if !(0.0..=1.0).contains(&chance) {
            refuse!("{item}: chance = {chance} is not allowed: it must be from 0 to 1");
        }
    }
    Ok(())
}
