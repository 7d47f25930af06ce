//! The op `smooth`, which blurs the heights in one of two ways.
//!
//! - By passes. Each pass replaces a height by the mean, rounded to the nearest, of itself and those of its four side
//!   neighbours that exist. Memory is the bottleneck, so both backends take several passes in one trip through the
//!   field: the GPU in `wgsl/ops/smooth.wgsl`, and the CPU in [`twin`].
//! - By a radius. A tent filter of any width is built from a few means of points that are far apart, so the time
//!   grows only as the logarithm of the radius.

mod twin;

use glam::IVec2;

use crate::compute::Average;
use crate::compute::gpu::{Shape, Sharing};
use crate::ops::prelude::*;

params! {
    /// Replaces each height by the mean of itself and its side neighbours.
    pub struct Smooth {
        /// the number of times that each height is replaced by the mean
        passes: u32 = 1, in 0..=1_000_000, as "Passes" in Number;
        /// blurs over this length in place of passes, which gives the same result at any grid size
        radius: Option<f64>, in LENGTHS, as "Blur radius" in Length, else "by passes";
    }
}

/// The radius that the viewer starts from, as a fraction of the grid's longer side.
const SUGGESTED_RADIUS: f64 = 0.01;

impl Op for Smooth {
    fn effects(&self) -> Effects<'_> {
        Effects::on_heights(Change::Update)
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { editor_hints: Some(self), passes: Some(self.passes), ..Capabilities::default() }
    }

    fn ignores(&self) -> Ignored {
        self.radius.is_some().then_some((&["passes"], "radius is given"))
    }

    fn work(&self, points: f64) -> f64 {
        points * (20.0 + 0.4 * f64::from(self.passes))
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        match self.radius {
            Some(radius) => blur(cx, radius).await,
            None => cx.iterate(cx.field, self.passes, SmoothPasses).await,
        }
    }
}

/// Blurs the step's field by a tent filter whose `radius` is a length.
///
/// Each round takes a mean of three points along each axis, weighted 1, 2 and 1, about half as far apart as in the
/// round before. Together they make a tent, whose weight falls to 0 one cell beyond the sum of their distances.
async fn blur(cx: &mut Context<'_>, radius: f64) -> Result<()> {
    let mut cells_left = (radius.min(cx.state.extent()) / cx.state.cell_size()).round() as i32 - 1;
    while cells_left > 0 {
        let distance = (cells_left + 1) / 2;
        let kernel = Average { origin: IVec2::ZERO, offsets: IVec2::new(0, distance), spacing: 1 };
        let before = cx.before();
        cx.run(&kernel, &[&before]).await?;
        cx.executor.recycle(before);
        cells_left -= distance;
    }
    Ok(())
}

impl EditorHints for Smooth {
    fn suggested_values(&self, state: &State) -> Changes {
        self.changes(|smooth| smooth.radius = Some(SUGGESTED_RADIUS * state.extent()))
    }
}

/// The number of points along each side of the block that one invocation of `smooth_tiles` holds.
const BLOCK_SIDE: u32 = wgsl_constant!("ops/smooth", BLOCK_SIDE) as u32;
/// The number of blocks across the tile that one workgroup of `smooth_tiles` holds.
const TILE_QUADS: u32 = wgsl_constant!("ops/smooth", TILE_QUADS) as u32;

uniform! {
    /// The kernel that takes this many passes of smoothing at once. Its input is the heights before them.
    pub struct SmoothPasses(u32);
}

impl Kernel for SmoothPasses {
    const SHADER: Shader = shader!("ops/smooth");
    const ENTRY: &str = "smooth_heights";
    const STRIPS: Strips = Strips {
        words: Some(8),
        software: Shape { workgroup: 32, strip_rows: 64, fused: 4, sharing: Sharing::Nothing },
        // Eight passes keep 48² points of a tile of 64². More would spend most of the work on its rim.
        hardware: Shape { workgroup: 256, strip_rows: BLOCK_SIDE, fused: 8, sharing: Sharing::Memory },
        // More passes would spend more on the halo than they save in memory traffic.
        twin_fused: 16,
    };

    fn footprint(&self) -> Footprint {
        Footprint { halo: self.0, cost: self.0 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        twin::run(job, self.0 as usize);
        Ok(())
    }

    fn gpu(&self, mut job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        if job.shape.sharing != Sharing::Nothing {
            // Each pass uses up one point of the tile's rim. To the west and east, whole blocks are given up.
            let kept_columns = (TILE_QUADS - 2 * self.0.div_ceil(BLOCK_SIDE)) * BLOCK_SIDE;
            job.shape.strip_rows = job.shape.workgroup / TILE_QUADS * BLOCK_SIDE - 2 * self.0;
            job.columns = job.size.width.div_ceil(kept_columns) * job.shape.workgroup;
            job = job.entry("smooth_tiles");
        }
        job.constant("PASSES", self.0).bands()
    }
}
