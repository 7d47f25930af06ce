//! An island's outline.

use crate::compute::cpu::{lerp, ramp};
use crate::ops::prelude::*;

choice! {
    #[non_exhaustive]
    pub enum Outline { Round = "round", Square = "square" }
}

params! {
    /// Brings the ground to one level towards the border, which makes an island.
    pub struct Falloff {
        /// where it begins, from 0 at the middle to 1 at the border
        start: f64 = 0.4, in 0.0..=1.5;
        /// where it is complete
        end: f64 = 1.0, in 0.0..=1.5;
        /// the height outside
        level: f64 = 0.0, in HEIGHTS;
        /// of the island
        shape: Outline = Outline::Round;
    }
}

impl Op for Falloff {
    fn effects(&self) -> Effects<'_> {
        Effects::on_heights(Change::Update)
    }

    fn check(&self) -> Result<()> {
        check_order(["start", "end"], [self.start, self.end])
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let [level, start, end] = [self.level, self.start, self.end].map(Fixed::new);
        cx.run(&Fade { level, start, end, outline: self.shape }, &[]).await
    }
}

/// Distances are first worked out at a quarter, so that their squares fit.
const QUARTER: i32 = Fixed::ONE.0 / 4;

uniform! { struct Fade { level: Fixed, start: Fixed, end: Fixed, outline: Outline } }

impl Kernel for Fade {
    const SHADER: Shader = shader!("ops/falloff");
    const IN_PLACE: bool = true;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let last = job.last();
        job.points(|at, height| {
            let out = (2 * at - last).abs() * QUARTER / last;
            let way = match self.outline {
                Outline::Round => out.length_squared().isqrt(),
                Outline::Square => out.max_element(),
            };
            lerp(height, self.level.0, ramp(4 * way, self.start.0, self.end.0))
        })
    }
}
