//! The op `thermal`: thermal erosion, in which loose material slides down slopes that are too steep.
//!
//! The *talus* angle is that of the steepest slope that stands. In each pass, a point is compared with each of its
//! eight neighbours. Where the drop between them is more than that angle allows, an eighth of the excess moves from
//! the higher to the lower. Both work out the same amount from the same old heights, so no material is made or lost.
//!
//! This is a short example of an op that reads a point's neighbours. Its kernel cannot overwrite the field, so
//! [`Context::iterate`] gives each pass the result of the last as its input. The kernel is written twice, here for the
//! CPU and in `wgsl/ops/thermal.wgsl` for the GPU. Both use only integers, so that they give the same bits.

use glam::UVec2;

use crate::compute::cpu::{Input, above};
use crate::ops::prelude::*;
use crate::terrain::slope::drops;

// The doc comments in this macro are the help that users read.
params! {
    /// Slides material down slopes that are too steep. With no mask, the sum of the heights is exactly kept.
    pub struct Thermal {
        /// the steepest slope that stands, in degrees
        talus: f64 = 35.0, in 0.0..=89.0, as "Steepest slope" in Degrees;
        /// the number of times that material slides
        passes: u32 = 16, in 0..=1_000_000, as "Passes" in Number;
    }
}

/// An excess drop is shifted right by this many bits to give the amount that slides. That is an eighth, since a point
/// may give to all eight of its neighbours at once.
const SLIDE_SHIFT: u32 = wgsl_constant!("ops/thermal", SLIDE_SHIFT) as u32;

impl Op for Thermal {
    fn effects(&self) -> Effects<'_> {
        Effects::on_heights(Change::Update)
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { passes: Some(self.passes), ..Capabilities::default() }
    }

    fn work(&self, points: f64) -> f64 {
        points * f64::from(self.passes)
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let stable_drops = drops(self.talus, cx.state.cell_size());
        // Some kernels take several passes at once, and are told how many. This one always takes one.
        cx.iterate(cx.field, self.passes, |_passes| Slide { stable_drops }).await
    }
}

uniform! {
    /// The kernel for one pass. Its input is the heights before the pass. The shader declares a struct of the same
    /// name, with the same fields.
    struct Slide {
        /// The largest drop that does not slide, in fixed point: to a side neighbour (`x`) and to a corner one (`y`).
        stable_drops: UVec2,
    }
}

impl Kernel for Slide {
    const SHADER: Shader = shader!("ops/thermal");

    fn footprint(&self) -> Footprint {
        // A point reads one row above and below its own, and has eight neighbours to compare.
        Footprint { halo: 1, cost: 8 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [ground, ..] = job.inputs;
        // `vectorised!` compiles the call for the processor's SIMD instructions. The function must be inlined into it.
        job.rows(|y, row| vectorised!(_ => slide_row(self.stable_drops, ground, y, row)))
    }
}

/// Writes the new heights of row `y` to `row`. It takes the whole row for one neighbour at a time, so that the inner
/// loop runs over plain slices, which the compiler can vectorise.
#[inline(always)]
fn slide_row(stable_drops: UVec2, ground: Input, y: i32, row: &mut [i32]) {
    let old_row = ground.row(y);
    row.copy_from_slice(old_row);
    for dy in (-1..=1).filter(|dy| (0..=ground.last().y).contains(&(y + dy))) {
        // Starting one of the two rows a column late pairs each point with its neighbour to the west or to the east,
        // and leaves out the point that has none. A point that is paired with itself moves nothing.
        for (own_start, neighbour_start, dx) in [(1, 0, -1), (0, 0, 0), (0, 1, 1)] {
            let is_corner = dx != 0 && dy != 0;
            let stable_drop = stable_drops[usize::from(is_corner)];
            let pairs = old_row[own_start..].iter().zip(&ground.row(y + dy)[neighbour_start..]);
            for (height, (here, there)) in row[own_start..].iter_mut().zip(pairs) {
                let gained = above(*there, *here).saturating_sub(stable_drop) >> SLIDE_SHIFT;
                let lost = above(*here, *there).saturating_sub(stable_drop) >> SLIDE_SHIFT;
                *height = height.wrapping_add_unsigned(gained.wrapping_sub(lost));
            }
        }
    }
}
