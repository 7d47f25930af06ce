//! Randomness that is the same on every machine and in every release.

use glam::DVec2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng as _, SeedableRng};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// All that a step's randomness depends on. Two words, since a `u64` halves the width of a twin's SIMD.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Key(pub u32, pub u32);

impl Key {
    /// 2^32 over the golden ratio, whose multiples spread most evenly.
    pub const GOLDEN: u32 = 0x9e37_79b9;

    pub fn new(seed: u64, op: &str, variant: u32) -> Self {
        Self::hashed(op.as_bytes(), seed).child(variant)
    }

    fn hashed(bytes: &[u8], seed: u64) -> Self {
        let hash = xxh3_64_with_seed(bytes, seed);
        Self(hash as u32, (hash >> 32) as u32)
    }

    fn seed(self) -> u64 {
        u64::from(self.1) << 32 | u64::from(self.0)
    }

    /// An unrelated key for each `index`.
    pub fn child(self, index: u32) -> Self {
        Self::hashed(&index.to_le_bytes(), self.seed())
    }

    /// The same for each name, so that a new kind of choice disturbs no other.
    pub fn named(self, name: &str) -> Self {
        Self::hashed(&[b"named ", name.as_bytes()].concat(), self.seed())
    }

    /// A random word for one of many `draw`s at a place. Twin of `wgsl/common/hash.wgsl`.
    #[inline(always)]
    pub fn hash(self, x: u32, y: u32, draw: u32) -> u32 {
        mix(mix((y << 16 | x) ^ self.0) ^ self.1.wrapping_add(draw.wrapping_mul(Self::GOLDEN)))
    }

    pub fn rng(self) -> Rng {
        Rng(Xoshiro256PlusPlus::seed_from_u64(self.seed()))
    }
}

/// A bijection in which each input bit flips about half of the output (Wellons's `lowbias32` constants).
#[inline(always)]
fn mix(word: u32) -> u32 {
    let word = (word ^ word >> 16).wrapping_mul(0x7feb_352d);
    let word = (word ^ word >> 15).wrapping_mul(0x846c_a68b);
    word ^ word >> 16
}

/// Sequential draws. Only raw words are taken from `rand`, whose range sampling changes between releases.
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// Uniform in `0..count`. The draw is a fraction of `count`, so it scales with it.
    pub fn below(&mut self, count: u32) -> u32 {
        ((u128::from(self.0.next_u64()) * u128::from(count)) >> 64) as u32
    }

    /// Uniform in `low..=high`.
    pub fn between(&mut self, low: u32, high: u32) -> u32 {
        low + self.below(high - low + 1)
    }

    /// Uniform in `0.0..1.0`.
    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn range(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.fraction()
    }

    pub fn angle(&mut self) -> f64 {
        self.range(0.0, std::f64::consts::TAU)
    }

    pub fn point(&mut self, low: DVec2, high: DVec2) -> DVec2 {
        DVec2::new(self.range(low.x, high.x), self.range(low.y, high.y))
    }

    pub fn pick<'a, T>(&mut self, among: &'a [T]) -> Option<&'a T> {
        among.get(self.below(among.len() as u32) as usize)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|index| items.swap(index, self.below(index as u32 + 1) as usize));
    }

    /// An index, as likely as its weight. `None` if all are 0.
    pub fn weighted(&mut self, weights: &[f64]) -> Option<usize> {
        let mut left = self.fraction() * weights.iter().sum::<f64>();
        let passed = weights.iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        passed.or_else(|| weights.iter().rposition(|weight| *weight > 0.0))
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.fraction() < probability
    }
}
