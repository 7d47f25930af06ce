//! Jump flooding: finding, for every point of a grid, the nearest of some chosen points, called seeds.
//!
//! Each point holds the nearest seed that it knows of, packed in one word as `row << 16 | column`. At first only the
//! seeds know of any. In each pass, a point looks at itself and at the eight points that are `jump` cells away, and
//! keeps the nearest of their seeds. The jump starts at about half the grid's side, and halves down to 1. A few
//! points can end with a seed that is not quite their nearest, but they are the same points on every backend.

use glam::IVec2;

use super::cpu::Input;
use crate::base::{Fixed, Result};
use crate::compute::{
    Executor, Field, Footprint, Kernel, Shader, cpu, gpu, shader, uniform, vectorised, wgsl_constant,
};

/// The value of a point that knows of no seed.
pub const NO_SEED: i32 = wgsl_constant!("kernels/flood", NO_SEED) as i32;
/// The jumps of two more passes at the end, which mend nearly all the points that the others get wrong.
const MENDING_JUMPS: [i32; 2] = [2, 1];

/// A field in which each point holds its nearest seed, to be read by [`seed_point`]. The seeds are the points of
/// `field` that are above `level`, or, if `under` is true, those at or below it. With no seeds, all are [`NO_SEED`].
pub async fn nearest(executor: &mut Executor, field: &Field, level: Fixed, under: bool) -> Result<Field> {
    let mut nearest = executor.make(&Flood { level, under, jump: 0 }, &[field], field.size).await?;
    let doublings = (field.size.sides().max_element() - 1).ilog2();
    let halving_jumps = (0..=doublings).rev().map(|doubling| 1 << doubling);
    let jumps = Vec::from_iter(halving_jumps.chain(MENDING_JUMPS));
    for (done, &jump) in (0..).zip(&jumps) {
        executor.monitor.report(done, jumps.len() as u32)?;
        let next = executor.make(&Flood { level, under, jump }, &[&nearest], field.size).await?;
        executor.recycle(std::mem::replace(&mut nearest, next));
    }
    Ok(nearest)
}

/// The column and row of the seed that a point holds.
#[inline(always)]
pub fn seed_point(seed: i32) -> IVec2 {
    IVec2::new(seed & 0xffff, seed >> 16)
}

uniform! {
    /// One pass of jump flooding. With a `jump` of 0 it is the first pass, which reads the original field and gives
    /// each seed its own place. `level` and `under` choose the seeds, as for [`nearest`].
    struct Flood { level: Fixed, under: bool, jump: i32 }
}

impl Kernel for Flood {
    const SHADER: Shader = shader!("kernels/flood");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 0, cost: 16 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [source, ..] = job.inputs;
        if self.jump > 0 {
            return job.rows(|y, row| vectorised!(_ => flood_row(source, self.jump, y, row)));
        }
        job.points(|point, _| {
            let is_seed = (source.at(point) > self.level.0) != self.under;
            if is_seed { point.y << 16 | point.x } else { NO_SEED }
        })
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.gather()
    }
}

/// Fills row `y` of one pass. Of seeds that are equally near, the one with the lowest word wins.
#[inline(always)]
fn flood_row(source: Input, jump: i32, y: i32, row: &mut [i32]) {
    let width = row.len();
    let reach = width.min(jump as usize);
    // The squared distance from each point to the best seed so far.
    let mut squares = vec![i32::MAX; width];
    row.fill(NO_SEED);
    for dy in [-jump, 0, jump] {
        let line = source.row(y + dy);
        // The ends are repeated, so that the inner loop has no branch and can be vectorised.
        let padded = [&vec![line[0]; reach], line, &vec![line[width - 1]; reach]].concat();
        for start in [0, reach, 2 * reach] {
            for (x, ((best, least), &seed)) in
                (0..).zip(row.iter_mut().zip(&mut squares).zip(&padded[start..]))
            {
                let offset = seed_point(seed) - IVec2::new(x, y);
                let square = if seed == NO_SEED {
                    i32::MAX
                } else {
                    offset.x.wrapping_mul(offset.x).wrapping_add(offset.y * offset.y)
                };
                let is_better = (square < *least) | ((square == *least) & (seed < *best));
                *best = if is_better { seed } else { *best };
                *least = square.min(*least);
            }
        }
    }
}
