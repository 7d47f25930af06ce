//! Life's kernel, which runs a Life-like rule on the whole grid.
//!
//! # Method
//!
//! The kernel is *bit-sliced*. A word holds 32 cells of a row, and a count for each of them is held in several
//! words: one of ones, one of twos, and so on. Full adders made of AND, OR and XOR then add up the 3 by 3 block
//! around 32 cells at once, and the rule becomes a few more gates on the digits of that sum.
//!
//! That is so little arithmetic that reading and writing memory would take most of the time. So one run of the
//! kernel *fuses* several generations. Each piece of the grid is read with a *halo*, a margin of one cell for each
//! generation, and is written only after the last. The shaders keep the generations between in registers, and the
//! [twin](super::twin) keeps them in the processor's nearest cache. There are two shaders: `wgsl/ops/life.wgsl` walks
//! long strips, for a software driver, and `wgsl/ops/life_patches.wgsl` holds [patches](super::patches), for a hardware
//! GPU. Each explains its own layout.

use std::ops::Range;

use super::{patches, twin};
use crate::automata::{Edges, LifeLike};
use crate::compute::Uniform;
use crate::compute::gpu::{Command, GpuGrid, Shape, Sharing};
use crate::ops::prelude::*;

// The shader is given its edges as the number of their variant.
const _: () = assert!(
    Edges::Dead as i64 == wgsl_constant!("common/life", DEAD)
        && Edges::Alive as i64 == wgsl_constant!("common/life", ALIVE)
        && Edges::Wrap as i64 == wgsl_constant!("common/life", WRAP)
);

/// The kernel that advances the cells by several generations at once.
pub struct Advance {
    pub rule: LifeLike,
    /// What lies beyond the grid. It cannot be [`Edges::None`].
    pub edges: Edges,
    /// The number of generations: at most 16 for the shaders, and [`twin::MAX_GENERATIONS`] for the twin.
    pub generations: u32,
}

/// The shaders take the rule and the edges as pipeline constants, so that the rule is compiled into their gates.
impl Uniform for Advance {}

impl Kernel for Advance {
    const SHADER: Shader = shader!("ops/life");
    const ENTRY: &str = "life";
    const FORMAT: Packing = Packing::Bits;
    const STRIPS: Strips = Strips {
        words: Some(3),
        software: Shape { workgroup: 16, strip_rows: 256, fused: 16, sharing: Sharing::Nothing },
        // With 14 generations, 18 rows of patches just cover a grid of 4,096 rows.
        hardware: Shape { workgroup: 256, strip_rows: 16, fused: 14, sharing: Sharing::Subgroups },
        twin_fused: twin::MAX_GENERATIONS,
    };

    fn footprint(&self) -> Footprint {
        Footprint { halo: self.generations, cost: self.generations }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        twin::advance(job, self.rule, self.edges, self.generations as usize);
        Ok(())
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = Command>> {
        let Self { rule, edges, .. } = *self;
        let is_ragged = edges == Edges::Wrap && !job.size.width.is_multiple_of(32);
        let has_seam = edges == Edges::Wrap && !job.result.fits_one_binding();
        let job = job
            .constant("RULE", rule.table())
            .constant("EDGES", edges as u32)
            .constant("RAGGED", is_ragged.into());
        let commands =
            if has_seam { self.across_seam(job)? } else { self.dispatches(0..job.size.height, job)? };
        Ok(commands.into_iter())
    }
}

impl Advance {
    /// The dispatches that write these rows, by the shader that the job's shape asks for.
    fn dispatches(&self, rows: Range<u32>, job: gpu::Job) -> Result<Vec<Command>> {
        match job.shape.sharing {
            Sharing::Nothing => Ok(job.constant("GENERATIONS", self.generations).bands_of(rows)?.collect()),
            Sharing::Memory | Sharing::Subgroups => patches::dispatches(job, rows, self.generations),
        }
    }

    /// The commands for a torus that is too large for one binding. No dispatch can then read both the top rows and the
    /// bottom ones, which meet at the *seam*. So the rows on both sides of it are copied into a small grid, stepped
    /// there, and copied back.
    fn across_seam(&self, job: gpu::Job) -> Result<Vec<Command>> {
        let gpu::Job { halo, size: Size { height, .. }, .. } = job;
        let size = Size { height: 4 * halo, ..job.size };
        let before = GpuGrid::new(&job.gpu, "seam", size, job.result.pitch)?;
        let after = GpuGrid::new(&job.gpu, "next seam", size, job.result.pitch)?;
        let seam = gpu::Job { size, inputs: vec![before.clone()], result: after.clone(), ..job.clone() };
        let copy = |from: &GpuGrid, rows, to: &GpuGrid, top| Command::CopyRows {
            from: from.clone(),
            rows,
            to: to.clone(),
            top,
        };
        let mut commands = vec![
            copy(&job.inputs[0], height - 2 * halo..height, &before, 0),
            copy(&job.inputs[0], 0..2 * halo, &before, 2 * halo),
        ];
        commands.extend(self.dispatches(halo..3 * halo, seam)?);
        commands.push(copy(&after, halo..2 * halo, &job.result, height - halo));
        commands.push(copy(&after, 2 * halo..3 * halo, &job.result, 0));
        commands.extend(self.dispatches(halo..height - halo, job)?);
        Ok(commands)
    }
}
