//! Means of sixteen points, which blur a field or make a coarse copy of part of it.

use glam::IVec2;

use crate::base::Result;
use crate::compute::{Footprint, Kernel, Shader, cpu, gpu, shader, uniform};

uniform! {
    /// A point of the result stands at `origin + spacing * point` of the source. It takes the points at both
    /// `offsets` from there, each way along both axes.
    pub struct Average { origin: IVec2, offsets: IVec2, spacing: i32 }
}

impl Kernel for Average {
    const SHADER: Shader = shader!("kernels/average");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 0, cost: 16 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [source, ..] = job.inputs;
        let Self { origin, offsets, spacing } = *self;
        let steps = [-offsets.y, -offsets.x, offsets.x, offsets.y];
        let last = source.last().x;
        job.rows(|y, row: &mut [i32]| {
            let rows = steps.map(|step| source.row(origin.y + spacing * y + step));
            for (x, mean) in (0..).zip(row) {
                let columns = steps.map(|step| (origin.x + spacing * x + step).clamp(0, last) as usize);
                *mean = rows.iter().flat_map(|row| columns.map(|column| row[column] >> 4)).sum();
            }
        })
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.gather()
    }
}
