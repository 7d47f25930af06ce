//! The mean of sixteen points around each point, which blurs a field or makes a coarse copy of part of it.

use glam::IVec2;

use crate::base::Result;
use crate::compute::{Footprint, Kernel, Shader, cpu, gpu, shader, uniform};

uniform! {
    /// Gives each point of the result the mean of four columns by four rows of the source. They are centred on the
    /// source's point `origin + spacing * point`.
    pub struct Average {
        /// The point of the source on which the result's north-west point is centred.
        origin: IVec2,
        /// The distances in cells from the centre to the two nearer columns (`x`) and to the two further ones (`y`).
        /// The rows are at the same distances.
        offsets: IVec2,
        /// The number of the source's cells between neighbouring points of the result.
        spacing: i32,
    }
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
                // Each value is divided by 16 first, so that the sum cannot overflow.
                *mean = rows.iter().flat_map(|row| columns.map(|column| row[column] >> 4)).sum();
            }
        })
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.gather()
    }
}
