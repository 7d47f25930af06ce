//! Random numbers that are the same on every machine and in every release.
//!
//! All of a step's randomness comes from its [`Key`], a hash of the recipe's seed, the op's name and a variant
//! number. Unrelated keys are derived from it by index or by name. A key gives random numbers in two ways:
//!
//! - [`Key::hash`] gives a word for a grid point, in any order, which suits a kernel that runs on all points at
//!   once.
//! - [`Key::rng`] gives a sequence, for generators that make one choice after another.
//!
//! Any change to this file's arithmetic changes what existing recipes make.

use glam::DVec2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng as _, SeedableRng};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A 64-bit seed for random numbers, as its low word and its high word. It is not a `u64`, since that would
/// halve the number of SIMD lanes in a kernel's CPU version.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Key(pub u32, pub u32);

impl Key {
    /// 2³² divided by the golden ratio. Its multiples spread evenly over the 32-bit words.
    pub const GOLDEN: u32 = 0x9e37_79b9;

    /// The key of a step, from the recipe's seed, the name of the step's op and the step's variant number.
    pub fn new(seed: u64, op: &str, variant: u32) -> Self {
        Self::hashed(op.as_bytes(), seed).child(variant)
    }

    /// The key that is the XXH3 hash of `bytes` with this seed.
    fn hashed(bytes: &[u8], seed: u64) -> Self {
        let hash = xxh3_64_with_seed(bytes, seed);
        Self(hash as u32, (hash >> 32) as u32)
    }

    /// The key's two words as one number.
    fn seed(self) -> u64 {
        u64::from(self.1) << 32 | u64::from(self.0)
    }

    /// Derives a key that is unrelated to this one, and to that of any other `index`.
    pub fn child(self, index: u32) -> Self {
        Self::hashed(&index.to_le_bytes(), self.seed())
    }

    /// Derives a key that is unrelated to this one, and to that of any other `name`. Giving each kind of random
    /// choice its own name means that adding a kind changes no other.
    pub fn named(self, name: &str) -> Self {
        Self::hashed(&[b"named ", name.as_bytes()].concat(), self.seed())
    }

    /// A random word for the point at column `x` of row `y`, both below 65,536. `draw` tells apart several
    /// words for one point. `wgsl/common/hash.wgsl` computes the same word on the GPU.
    #[inline(always)]
    pub fn hash(self, x: u32, y: u32, draw: u32) -> u32 {
        mix(mix((y << 16 | x) ^ self.0) ^ self.1.wrapping_add(draw.wrapping_mul(Self::GOLDEN)))
    }

    /// Starts the sequence of random numbers that this key seeds.
    pub fn rng(self) -> Rng {
        Rng(Xoshiro256PlusPlus::seed_from_u64(self.seed()))
    }
}

/// Scrambles a word, one to one, so that each input bit flips about half of the output bits. The constants are
/// those of Chris Wellons's `lowbias32`.
#[inline(always)]
fn mix(word: u32) -> u32 {
    let word = (word ^ word >> 16).wrapping_mul(0x7feb_352d);
    let word = (word ^ word >> 15).wrapping_mul(0x846c_a68b);
    word ^ word >> 16
}

/// A sequence of random numbers. Only raw words are taken from `rand`, since its range sampling changes between
/// releases.
#[derive(Clone)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// A uniform whole number in `0..count`. It is a random fraction of `count`, so a small change to `count`
    /// changes it only a little.
    pub fn below(&mut self, count: u32) -> u32 {
        ((u128::from(self.0.next_u64()) * u128::from(count)) >> 64) as u32
    }

    /// A uniform whole number in `low..=high`.
    pub fn between(&mut self, low: u32, high: u32) -> u32 {
        low + self.below(high - low + 1)
    }

    /// A uniform number in `0.0..1.0`, with all 53 bits that an `f64` holds.
    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A uniform number from `low` to `high`.
    pub fn range(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.fraction()
    }

    /// A uniform angle in radians, from 0 to a whole turn.
    pub fn angle(&mut self) -> f64 {
        self.range(0.0, std::f64::consts::TAU)
    }

    /// A uniform point in the rectangle whose corners are `low` and `high`.
    pub fn point(&mut self, low: DVec2, high: DVec2) -> DVec2 {
        DVec2::new(self.range(low.x, high.x), self.range(low.y, high.y))
    }

    /// One of the items, each as likely as any other. `None` if there are none.
    pub fn pick<'a, T>(&mut self, among: &'a [T]) -> Option<&'a T> {
        among.get(self.below(among.len() as u32) as usize)
    }

    /// Puts the items in a random order, by the Fisher-Yates method.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in (1..items.len()).rev() {
            let other = self.below(index as u32 + 1) as usize;
            items.swap(index, other);
        }
    }

    /// An index into `weights`, with a probability in proportion to its weight. `None` if all the weights are 0.
    pub fn weighted(&mut self, weights: &[f64]) -> Option<usize> {
        let mut remaining = self.fraction() * weights.iter().sum::<f64>();
        for (index, weight) in weights.iter().enumerate() {
            remaining -= weight;
            if remaining < 0.0 {
                return Some(index);
            }
        }
        // Rounding can leave a little over after the last weight.
        weights.iter().rposition(|weight| *weight > 0.0)
    }

    /// Returns true with this probability, from 0 to 1.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.fraction() < probability
    }
}
