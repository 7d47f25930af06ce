//! Tests of the parser, and the random formulas that they share with the kernel's tests.

mod cycles;
mod parser;
pub mod trees;

use crate::base::{Key, Rng};

/// A generator for each seed of a test. There are `quick` of them, unless `TERRAKILN_SEEDS` gives another number.
pub fn seeded(test: &'static str, quick: u64) -> impl Iterator<Item = Rng> {
    let count = std::env::var("TERRAKILN_SEEDS").map_or(quick, |count| count.parse().unwrap());
    (0..count).map(move |seed| Key::new(seed, test, 0).rng())
}
