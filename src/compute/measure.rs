//! Reductions of a field to a few numbers: a count, a range, a mean, or whether two fields differ.
//!
//! A reduction's result is four words, the totals, which start as 0. On a GPU, each invocation reduces its strip, and
//! the answers are merged into the totals with atomic operations. So each kernel here encodes its answer in a way for
//! which 0 means "nothing yet". The twins leave the same totals.

use rayon::prelude::*;

use super::cpu::{self, WORDS_PER_TASK};
use super::gpu::{self, Command, Shape, Sharing};
use crate::base::{Fixed, Result};
use crate::compute::{Kernel, Reduction, Shader, Strips, shader, uniform, vectorised};

const SHADER: Shader = shader!("kernels/measure");

/// Strips that are `words` wide, or one point wide with `None`. They are tall, so that few are merged. A
/// hardware GPU's are shorter, since each row is a wait for memory that only other invocations can fill.
const fn tall_strips(words: Option<u32>) -> Strips {
    Strips {
        words,
        software: Shape { workgroup: 64, strip_rows: 32, fused: 1, sharing: Sharing::Nothing },
        hardware: Shape { workgroup: 256, strip_rows: 16, fused: 1, sharing: Sharing::Memory },
        twin_fused: 1,
    }
}

/// A reduction's dispatches. `by_workgroup` is the entry point that runs if the shape shares workgroup memory.
fn dispatches(job: gpu::Job, by_workgroup: &'static str) -> Result<impl Iterator<Item = Command>> {
    let job = if job.shape.sharing == Sharing::Nothing { job } else { job.entry(by_workgroup) };
    job.bands()
}

/// The low and the high word of a number.
fn split_words(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

/// The number that has this low and this high word.
fn join_words(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

uniform! {
    /// Counts the bits that are set, which in a field of one bit a point are the live cells. The totals are the
    /// count's low and high words.
    pub struct Population;
}

impl Kernel for Population {
    const SHADER: Shader = SHADER;
    const ENTRY: &str = "population";
    const STRIPS: Strips = tall_strips(Some(1));

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let parts = job.inputs[0].words.par_chunks(WORDS_PER_TASK);
        let count = parts.map(|words| u64::from(vectorised!(_ => count_ones(words)))).sum();
        job.result.words[..2].copy_from_slice(&split_words(count));
        Ok(())
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = Command>> {
        dispatches(job, "population_by_workgroup")
    }
}

impl Reduction for Population {
    type Value = u64;

    fn value([low, high, ..]: [u32; 4]) -> u64 {
        join_words(low, high)
    }
}

#[inline(always)]
fn count_ones(words: &[i32]) -> u32 {
    let mut count = 0;
    for word in words {
        count += word.count_ones();
    }
    count
}

uniform! {
    /// Finds the lowest and the highest value. The totals are how far the lowest is below `i32::MAX`, and how far the
    /// highest is above `i32::MIN`, so that both can be merged by taking the maximum.
    pub struct Extremes;
}

impl Kernel for Extremes {
    const SHADER: Shader = SHADER;
    const ENTRY: &str = "extremes";
    const STRIPS: Strips = tall_strips(Some(4));

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let parts = job.inputs[0].words.par_chunks(WORDS_PER_TASK);
        let ranges = parts.map(|part| vectorised!(_ => extremes_of(part)));
        let [min, max] = ranges.reduce(|| extremes_of(&[]), |a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        job.result.words[0] = min.abs_diff(i32::MAX);
        job.result.words[1] = max.abs_diff(i32::MIN);
        Ok(())
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = Command>> {
        dispatches(job, "extremes_by_workgroup")
    }
}

impl Reduction for Extremes {
    /// The lowest value, and then the highest.
    type Value = [Fixed; 2];

    fn value([below_max, above_min, ..]: [u32; 4]) -> [Fixed; 2] {
        [Fixed(i32::MAX.wrapping_sub_unsigned(below_max)), Fixed(i32::MIN.wrapping_add_unsigned(above_min))]
    }
}

/// The lowest and the highest of some values. Of no values, they are `i32::MAX` and `i32::MIN`.
#[inline(always)]
pub fn extremes_of(values: &[i32]) -> [i32; 2] {
    let mut extremes = [i32::MAX, i32::MIN];
    for &value in values {
        extremes = [extremes[0].min(value), extremes[1].max(value)];
    }
    extremes
}

uniform! {
    /// Finds whether any cell differs between two fields of one size. The first total is not 0 if one does.
    pub struct Differs;
}

impl Kernel for Differs {
    const SHADER: Shader = SHADER;
    const ENTRY: &str = "differs";
    const STRIPS: Strips = tall_strips(Some(1));

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [one, other, ..] = job.inputs;
        job.result.words[0] = u32::from(one.words != other.words);
        Ok(())
    }
}

impl Reduction for Differs {
    type Value = bool;

    fn value([differences, ..]: [u32; 4]) -> bool {
        differences != 0
    }
}

uniform! {
    /// Finds the mean of the first input over the points where the second is at least `least`. There must be such a
    /// point. The totals are the low and high words of the sum of how far those values are above `i32::MIN`, and
    /// then their number.
    pub struct Mean { least: Fixed }
}

impl Kernel for Mean {
    const SHADER: Shader = SHADER;
    const ENTRY: &str = "mean";
    const STRIPS: Strips = tall_strips(None);

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [values, weights, ..] = job.inputs;
        let mut sum = 0;
        let mut count = 0;
        for (value, weight) in values.words.iter().zip(weights.words) {
            if *weight >= self.least.0 {
                sum += u64::from(value.abs_diff(i32::MIN));
                count += 1;
            }
        }
        let [low, high] = split_words(sum);
        job.result.words[..3].copy_from_slice(&[low, high, count]);
        Ok(())
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = Command>> {
        dispatches(job, "mean_by_workgroup")
    }
}

impl Reduction for Mean {
    type Value = Fixed;

    fn value([low, high, count, _]: [u32; 4]) -> Fixed {
        let above_min = join_words(low, high) / u64::from(count);
        Fixed(i32::MIN.wrapping_add_unsigned(above_min as u32))
    }
}
