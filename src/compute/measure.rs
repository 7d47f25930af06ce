//! Reductions of a field to a few numbers.

use rayon::prelude::*;

use super::cpu::{self, WORDS_PER_TASK};
use super::gpu::Shape;
use crate::base::{Fixed, Result};
use crate::compute::{Kernel, Reduction, Shader, Strips, shader, uniform, vectorised};

/// Declares a reduction whose invocations each take `$words` words of a strip's rows.
macro_rules! reduction {
    ($(#[$meta:meta])* $name:ident, $entry:literal, $words:literal, $twin:ident, $value:ty, $read:expr) => {
        uniform! { $(#[$meta])* pub struct $name; }

        impl Kernel for $name {
            const SHADER: Shader = shader!("kernels/measure");
            const ENTRY: &str = $entry;
            const STRIPS: Strips = Strips {
                software: Shape { workgroup: 64, strip_rows: 32, fused: 1 },
                hardware: Shape { workgroup: 256, strip_rows: 128, fused: 1 },
                ..Strips::of($words)
            };

            fn cpu(&self, job: cpu::Job) -> Result<()> {
                job.result.words[..2].copy_from_slice(&$twin(&job.inputs));
                Ok(())
            }
        }

        impl Reduction for $name {
            type Value = $value;
            fn value([first, second, ..]: [u32; 4]) -> $value { ($read as fn(u32, u32) -> $value)(first, second) }
        }
    };
}

reduction! {
    /// The number of live cells.
    Population, "population", 1, population, u64, |low, high| u64::from(high) << 32 | u64::from(low)
}
reduction! {
    /// The lowest and the highest value.
    Extremes, "extremes", 4, extremes, [Fixed; 2],
    |down, up| [i32::MAX.wrapping_sub_unsigned(down), i32::MIN.wrapping_add_unsigned(up)].map(Fixed)
}
reduction! {
    /// Whether any cell differs between two fields.
    Differs, "differs", 1, differs, bool, |bits, _| bits != 0
}

uniform! {
    /// The mean of the first field where the second is at least `least`, which it must be somewhere.
    pub struct Mean { least: Fixed }
}

impl Kernel for Mean {
    const SHADER: Shader = Population::SHADER;
    const ENTRY: &str = "mean";
    const STRIPS: Strips = Strips { words: None, ..Population::STRIPS };

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [values, weights, ..] = job.inputs;
        let chosen = values.words.iter().zip(weights.words).filter(|(_, weight)| **weight >= self.least.0);
        let add =
            |(sum, count), (value, _): (&i32, _)| (sum + u64::from(value.abs_diff(i32::MIN)), count + 1);
        let (sum, count) = chosen.fold((0, 0), add);
        job.result.words[..3].copy_from_slice(&[sum as u32, (sum >> 32) as u32, count]);
        Ok(())
    }
}

impl Reduction for Mean {
    type Value = Fixed;

    fn value([low, high, count, _]: [u32; 4]) -> Fixed {
        let mean = (u64::from(high) << 32 | u64::from(low)) / u64::from(count);
        Fixed(i32::MIN.wrapping_add_unsigned(mean as u32))
    }
}

fn population(inputs: &[cpu::Input]) -> [u32; 2] {
    let parts = inputs[0].words.par_chunks(WORDS_PER_TASK);
    let total: u64 = parts.map(|words| u64::from(vectorised!(_ => live(words)))).sum();
    [total as u32, (total >> 32) as u32]
}

#[inline(always)]
fn live(words: &[i32]) -> u32 {
    let mut count = 0;
    for word in words {
        count += word.count_ones();
    }
    count
}

fn extremes(inputs: &[cpu::Input]) -> [u32; 2] {
    let parts = inputs[0].words.par_chunks(WORDS_PER_TASK).map(|part| vectorised!(_ => extremes_of(part)));
    let [min, max] = parts.reduce(|| extremes_of(&[]), |a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    [min.abs_diff(i32::MAX), max.abs_diff(i32::MIN)]
}

#[inline(always)]
pub fn extremes_of(values: &[i32]) -> [i32; 2] {
    let mut extremes = [i32::MAX, i32::MIN];
    for &value in values {
        extremes = [extremes[0].min(value), extremes[1].max(value)];
    }
    extremes
}

fn differs(inputs: &[cpu::Input]) -> [u32; 2] {
    [(inputs[0].words != inputs[1].words).into(), 0]
}
