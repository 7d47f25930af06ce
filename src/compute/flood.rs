//! Jump flooding, which finds for each point the nearest that counts. A point holds that one's row and column.

use glam::IVec2;

use super::cpu::Input;
use crate::base::{Fixed, Result};
use crate::compute::{Executor, Field, Footprint, Kernel, Shader, cpu, gpu, shader, uniform, vectorised};

/// Held by a point that has found none.
pub const UNFOUND: i32 = -1;

/// The points that count are above `level`, or else at or `under` it.
pub async fn nearest(executor: &mut Executor, field: &Field, level: Fixed, under: bool) -> Result<Field> {
    let mut nearest = executor.make(&Flood { level, under, jump: 0 }, &[field], field.size).await?;
    let doublings = (field.size.sides().max_element() - 1).ilog2();
    // The last two mend nearly all that the others miss.
    for (done, doubling) in (0..).zip((0..=doublings).rev().chain([1, 0])) {
        executor.monitor.report(done, doublings + 3)?;
        let next =
            executor.make(&Flood { level, under, jump: 1 << doubling }, &[&nearest], field.size).await?;
        executor.recycle(std::mem::replace(&mut nearest, next));
    }
    Ok(nearest)
}

#[inline(always)]
pub fn unpacked(point: i32) -> IVec2 {
    IVec2::new(point & 0xffff, point >> 16)
}

uniform! {
    /// Takes the nearest of what the points `jump` away have found. With no jump, a point that counts finds itself.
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
            return job.rows(|y, row| vectorised!(_ => flood(source, self.jump, y, row)));
        }
        job.points(
            |at, _| if (source.at(at) > self.level.0) != self.under { at.y << 16 | at.x } else { UNFOUND },
        )
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.gather()
    }
}

#[inline(always)]
fn flood(source: Input, jump: i32, y: i32, row: &mut [i32]) {
    let count = row.len();
    let reach = count.min(jump as usize);
    let mut squares = vec![i32::MAX; count];
    row.fill(UNFOUND);
    for dy in [-jump, 0, jump] {
        let line = source.row(y + dy);
        let padded = [&vec![line[0]; reach], line, &vec![line[count - 1]; reach]].concat();
        for start in [0, reach, 2 * reach] {
            for (x, ((best, least), &found)) in
                (0..).zip(row.iter_mut().zip(&mut squares).zip(&padded[start..]))
            {
                let way = unpacked(found) - IVec2::new(x, y);
                let square = if found == UNFOUND {
                    i32::MAX
                } else {
                    way.x.wrapping_mul(way.x).wrapping_add(way.y * way.y)
                };
                let is_better = (square < *least) | ((square == *least) & (found < *best));
                *best = if is_better { found } else { *best };
                *least = square.min(*least);
            }
        }
    }
}
