//! Runs the kernels that read no neighbour: `reset`, `random`, `cells`, `stamp` and `mirror`.

use glam::UVec2;

use super::{Batch, Job, Plane, Shader, shader, uniform, uniform_bytes};
use crate::Result;
use crate::kernels::Density;
use crate::random::Key;

pub(super) const RESET: Shader = shader!("compute/reset", "common/band");
pub(super) const RANDOM: Shader = shader!("compute/random", "common/band", "common/hash");
pub(super) const CELLS: Shader = shader!("compute/cells", "common/band", "common/hash");
pub(super) const MIRROR: Shader = shader!("compute/mirror", "common/band");

pub(super) const STAMP: Shader = shader!("compute/stamp", "common/band");

uniform!(
    pub(super) struct Stamp {
        top: u32,
        erase: u32,
    }
);
uniform!(
    pub(crate) struct Random {
        key: UVec2,
        min: i32,
        span: u32,
    }
);
uniform!(
    pub(crate) struct Seeding {
        key: UVec2,
        density: u32,
    }
);

fn run(batch: &mut Batch, shader: Shader, entry: &'static str, job: Job) -> Result<()> {
    batch.sweep(&batch.gpu.kernel(shader, entry, batch.gpu.tuning.pointwise, &[])?, &job)
}

/// A job that writes `words` words of each row in a strip.
fn filling(plane: &Plane, words: u32) -> Job<'_> {
    Job { size: plane.size, columns: plane.pitch / words, result: Some(plane), ..Job::default() }
}

pub(super) fn reset(batch: &mut Batch, plane: &Plane) -> Result<()> {
    run(batch, RESET, "reset", filling(plane, 1))
}

pub(super) fn random(batch: &mut Batch, heights: &Plane, key: Key, min: i32, max: i32) -> Result<()> {
    let params = &uniform_bytes(&Random { key: key.words().into(), min, span: max.abs_diff(min) });
    run(batch, RANDOM, "random", Job { params, ..filling(heights, 4) })
}

pub(super) fn seed(batch: &mut Batch, cells: &Plane, key: Key, Density(density): Density) -> Result<()> {
    let params = &uniform_bytes(&Seeding { key: key.words().into(), density });
    run(batch, CELLS, "seed", Job { params, ..filling(cells, 1) })
}

pub(super) fn mirror(batch: &mut Batch, cells: &Plane, heights: &Plane) -> Result<()> {
    run(batch, MIRROR, "mirror", Job { source: Some(cells), ..filling(heights, 4) })
}

pub(super) fn stamp(batch: &mut Batch, cells: &Plane, rows: &[u32], top: u32, erase: bool) -> Result<()> {
    let (gpu, params) = (batch.gpu, &uniform_bytes(&Stamp { top, erase: erase.into() }));
    let list = gpu.buffer_of(bytemuck::cast_slice(rows), wgpu::BufferUsages::STORAGE);
    let job = Job { params, list: Some(&list), ..filling(cells, 1) };
    batch.run(&gpu.kernel(STAMP, "stamp", gpu.tuning.pointwise, &[])?.bands(
        gpu,
        &job,
        top..top + rows.len() as u32 / cells.pitch,
    )?)
}
