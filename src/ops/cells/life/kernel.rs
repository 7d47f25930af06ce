//! Life and its kin on the whole grid, a bit a cell.

use super::tiles;
use crate::automata::{Edges, LifeLike};
use crate::compute::gpu::{Command, Plane, Shape};
use crate::ops::prelude::*;

uniform! {
    /// So many generations at once.
    pub struct Advance(LifeLike, Edges, u32);
}

impl Kernel for Advance {
    const SHADER: Shader = shader!("ops/life");
    const ENTRY: &str = "life";
    const FORMAT: Format = Format::Bits;
    const STRIPS: Strips = Strips {
        words: Some(3),
        software: Shape { workgroup: 16, strip_rows: 256, fused: 16 },
        hardware: Shape { workgroup: 64, strip_rows: 64, fused: 8 },
        twin_fused: tiles::MAX_GENERATIONS,
    };

    fn footprint(&self) -> Footprint {
        Footprint { halo: self.2, cost: self.2 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        tiles::advance(job, self.0, self.1, self.2 as usize);
        Ok(())
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = Command>> {
        let Self(rule, edges, generations) = *self;
        let ragged = edges == Edges::Wrap && !job.size.width.is_multiple_of(32);
        let has_seam = edges == Edges::Wrap && !job.result.fits_one_binding();
        let job = job
            .constant("GENERATIONS", generations)
            .constant("RULE", rule.table())
            .constant("EDGES", edges as u32)
            .constant("RAGGED", ragged.into());
        Ok(if has_seam { across_seam(job)? } else { job.bands()?.collect() }.into_iter())
    }
}

/// No window shows both ends of a large torus, so the rows around its seam are copied out and run apart.
fn across_seam(job: gpu::Job) -> Result<Vec<Command>> {
    let gpu::Job { halo, size: Size { height, .. }, .. } = job;
    let size = Size { height: 4 * halo, ..job.size };
    let before = Plane::new(&job.gpu, "seam", size, job.result.pitch)?;
    let after = Plane::new(&job.gpu, "next seam", size, job.result.pitch)?;
    let seam = gpu::Job { size, inputs: vec![before.clone()], result: after.clone(), ..job.clone() };
    let copy = |from: &Plane, rows, to: &Plane, top| Command::CopyRows(from.clone(), rows, to.clone(), top);
    let mut commands = vec![
        copy(&job.inputs[0], height - 2 * halo..height, &before, 0),
        copy(&job.inputs[0], 0..2 * halo, &before, 2 * halo),
    ];
    commands.extend(seam.bands_of(halo..3 * halo)?);
    commands.push(copy(&after, halo..2 * halo, &job.result, height - halo));
    commands.push(copy(&after, 2 * halo..3 * halo, &job.result, 0));
    commands.extend(job.bands_of(halo..height - halo)?);
    Ok(commands)
}
