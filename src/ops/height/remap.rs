//! Stretching the heights.

use glam::UVec2;

use crate::compute::cpu::above;
use crate::compute::measure::Extremes;
use crate::ops::prelude::*;

params! {
    /// Stretches the heights to a range. A flat field goes to its low end.
    pub struct Remap {
        /// the new lowest height
        low: f64 = 0.0, in HEIGHTS;
        /// the new highest
        high: f64 = 64.0, in HEIGHTS;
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

uniform! { pub struct Stretch { factor: UVec2, least: Fixed, most: Fixed, low: Fixed, high: Fixed } }

impl Stretch {
    /// Takes one range to another. What lies outside the first goes to the ends of the second.
    pub fn new([least, most]: [Fixed; 2], [low, high]: [Fixed; 2]) -> Self {
        // Rounded up, so that the highest point lands exactly on `high`.
        let factor = (u64::from(above(high.0, low.0)) << 32).div_ceil(above(most.0, least.0).max(1).into());
        Self { factor: UVec2::new((factor >> 32) as u32, factor as u32), least, most, low, high }
    }
}

impl Kernel for Stretch {
    const SHADER: Shader = shader!("ops/remap");
    const IN_PLACE: bool = true;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let Self { factor, least, most, low, high } = *self;
        job.points(|_, height: i32| {
            let rise = u64::from(above(height.min(most.0), least.0));
            let scaled = rise * u64::from(factor.x) + ((rise * u64::from(factor.y)) >> 32);
            low.0.wrapping_add_unsigned((scaled as u32).min(above(high.0, low.0)))
        })
    }
}
