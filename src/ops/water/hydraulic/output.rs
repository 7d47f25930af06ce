//! Turning the finest level into the op's results. It is the twin of `new_value` in `wgsl/ops/hydraulic.wgsl`.
//!
//! The levels are eroded freely. The op's promises are kept here: the sea floor and the hardest rock are not worn, the
//! coast stays where it was, and `keep_shape` limits how far a point moves.

use super::keep_coast;
use crate::compute::cpu::{WHOLE, above, lerp, log_of, part_of};
use crate::ops::mode::Mode;
use crate::ops::prelude::*;

choice! {
    /// The field that one run of the kernel writes. The shader numbers these in the same order.
    pub enum Output {
        /// The new heights.
        Height = "height",
        /// The thickness of the original ground that was removed.
        Wear = "wear",
        /// The thickness of the sediment that lies on the ground.
        Deposit = "deposit",
        /// The size of the stream, from 0 to 1. Each doubling of its water adds 1/16.
        Flow = "flow",
    }
}

uniform! {
    /// The kernel that writes one result. Its inputs are the finest level, the original heights and the packed
    /// conditions.
    pub struct Extract {
        output: Output,
        /// The sea level.
        base: Fixed,
        /// The finest level's unit, in raw heights.
        unit: u32,
        /// The furthest that a point may move, in raw heights, or 0 for no limit.
        limit: u32,
        /// The logarithm, as [`log_of`] gives it, of the water whose flow is 0.
        min_flow: u32,
    }
}

impl Extract {
    /// A point's final raw height. `wears` is the fraction, up to [`WHOLE`], of any lowering that the point takes.
    #[inline(always)]
    fn height(&self, eroded: i32, original: i32, wears: u32) -> i32 {
        let mut fraction = if eroded < original || self.limit > 0 { wears } else { WHOLE };
        if self.limit > 0 {
            // The change is scaled by limit / (change + limit): a small one stays nearly whole, and a large one tends
            // to the limit. The shift leaves 16 bits for the division.
            let total = (eroded.abs_diff(original) >> 1) + (self.limit >> 1) + 1;
            let shift = 16u32.saturating_sub(total.leading_zeros());
            fraction = part_of(fraction, (self.limit >> 1 >> shift << 16) / ((total >> shift) + 1));
        }
        keep_coast(lerp(original, eroded, fraction), original, self.base, self.unit >> 1)
    }
}

impl Kernel for Extract {
    const SHADER: Shader = super::SHADER;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [level, ground, conditions, _] = job.inputs;
        job.rows(|y, row: &mut [i32]| {
            let count = row.len();
            let words = level.row(y);
            let conditions = conditions.row(y);
            for (x, (value, &original)) in row.iter_mut().zip(ground.row(y)).enumerate() {
                let softness = 255 - (conditions[x.min(conditions.len() - 1)] >> 8) as u32;
                // The sea floor does not wear. Rock wears fully up to a hardness of 7/8, and not at all at 1.
                let wears = if original > self.base.0 { (softness * 2048).min(WHOLE) } else { 0 };
                let height = self.height(words[x], original, wears);

                let sediment = (words[3 * count + x] >> 6) as u32;
                let raw_sediment = Mode::Multiply.saturating(self.unit as i32, (sediment << 2) as i32).0;
                let loose = part_of(raw_sediment as u32, wears);
                let loose = if self.limit > 0 { loose.min(self.limit) } else { loose };
                let deposit = loose.max(above(height, original)).min(i32::MAX as u32);
                *value = match self.output {
                    Output::Height => height,
                    Output::Deposit => deposit as i32,
                    Output::Wear => {
                        let refilled = deposit.saturating_sub(above(height, original));
                        let lowered = above(original, height).min(i32::MAX as u32);
                        (refilled + lowered).min(i32::MAX as u32) as i32
                    }
                    Output::Flow => {
                        let water = words[count + x] >> 7;
                        (log_of(water + 1).saturating_sub(self.min_flow) >> 11).min(WHOLE) as i32
                    }
                };
            }
        })
    }
}
