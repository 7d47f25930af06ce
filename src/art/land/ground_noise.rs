//! The noise that mottles the ground's colour, and that makes the edges of the climate's materials ragged.

use crate::base::{Key, Size};

/// The key of the ground's noise. It is fixed, so that the mottling is the same for every seed.
pub const NOISE_KEY: Key = Key(0x6d6f_7474, 0x6c65_6421);

/// The distance from one point of the grid to the next, in 65,536ths of a patch, for noise with so many patches
/// across.
pub fn noise_step(size: Size, patches: u32) -> u32 {
    (patches << 16) / (size.sides().max_element() - 1)
}
