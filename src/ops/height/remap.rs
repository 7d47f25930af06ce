//! The op `remap`, which stretches the heights linearly to a new range.
//!
//! A reduction first finds the lowest and highest heights. The kernel then multiplies by the ratio of the two ranges,
//! which the host works out with 32 bits of fraction. The shader is `wgsl/ops/remap.wgsl`.

use glam::UVec2;

use crate::compute::cpu::above;
use crate::compute::measure::Extremes;
use crate::ops::prelude::*;

params! {
    /// Stretches the heights to a range. A flat field goes to its low end.
    pub struct Remap {
        /// the new lowest height
        low: f64 = 0.0, in HEIGHTS, as "Lowest" in Height;
        /// the new highest height
        high: f64 = 64.0, in HEIGHTS, as "Highest" in Height;
    }
}

impl Op for Remap {
    fn effects(&self) -> Effects<'_> {
        Effects::on_heights(Change::Update)
    }

    fn check(&self) -> Result<()> {
        check_order(["low", "high"], [self.low, self.high])
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let extremes = cx.executor.reduce(&Extremes, &[&cx.before()]).await?;
        cx.run(&Stretch::new(extremes, [self.low, self.high].map(Fixed::new)), &[]).await
    }
}

uniform! {
    /// The kernel that maps one range of values linearly onto another.
    pub struct Stretch {
        /// The new range's size over the old one's: the whole part (`x`), and 32 bits of fraction (`y`).
        factor: UVec2,
        old_low: Fixed,
        old_high: Fixed,
        new_low: Fixed,
        new_high: Fixed,
    }
}

impl Stretch {
    /// The kernel that maps the first range onto the second. Values outside the first go to the ends of the second.
    pub fn new([old_low, old_high]: [Fixed; 2], [new_low, new_high]: [Fixed; 2]) -> Self {
        let old_span = u64::from(above(old_high.0, old_low.0).max(1));
        let new_span = u64::from(above(new_high.0, new_low.0));
        // The factor is rounded up, so that the highest point lands exactly on `new_high`.
        let factor = (new_span << 32).div_ceil(old_span);
        Self {
            factor: UVec2::new((factor >> 32) as u32, factor as u32),
            old_low,
            old_high,
            new_low,
            new_high,
        }
    }
}

impl Kernel for Stretch {
    const SHADER: Shader = shader!("ops/remap");
    const IN_PLACE: bool = true;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let Self { factor, old_low, old_high, new_low, new_high } = *self;
        job.points(|_, height: i32| {
            let rise = u64::from(above(height.min(old_high.0), old_low.0));
            let scaled = rise * u64::from(factor.x) + ((rise * u64::from(factor.y)) >> 32);
            new_low.0.wrapping_add_unsigned((scaled as u32).min(above(new_high.0, new_low.0)))
        })
    }
}
