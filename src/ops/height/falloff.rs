//! The op `falloff`, which makes an island by blending the ground to one level towards the border.
//!
//! Each point has a distance from the grid's middle, scaled along each axis so that it is 1 at the border. The blend
//! follows an S-curve between two such distances. The shader is `wgsl/ops/falloff.wgsl`.

use crate::compute::cpu::{lerp, ramp};
use crate::ops::prelude::*;

choice! {
    /// The shape of the island that `falloff` makes.
    #[non_exhaustive]
    pub enum Outline { Round = "round", Square = "square" }
}

// The shader knows an outline by its index.
const _: () = assert!(Outline::Square as i64 == wgsl_constant!("ops/falloff", SQUARE));

params! {
    /// Brings the ground to one level towards the border, which makes an island.
    pub struct Falloff {
        /// where the fall begins, from 0 at the middle to 1 at the border
        start: f64 = 0.4, in 0.0..=1.5, as "Starts at" in Fraction;
        /// where the fall is complete, from 0 at the middle to 1 at the border
        end: f64 = 1.0, in 0.0..=1.5, as "Ends at" in Fraction;
        /// the height of the ground around the island
        level: f64 = 0.0, in HEIGHTS, as "Outer level" in Height;
        /// the island's outline
        shape: Outline = Outline::Round, as "Outline";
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

/// A quarter, in fixed point. Distances are first worked out at a quarter of their size, so that their squares fit an
/// `i32`.
const QUARTER: i32 = wgsl_constant!("ops/falloff", QUARTER) as i32;

uniform! {
    /// The kernel that blends each height towards `level`. Its fields are the op's parameters.
    struct Fade { level: Fixed, start: Fixed, end: Fixed, outline: Outline }
}

impl Kernel for Fade {
    const SHADER: Shader = shader!("ops/falloff");
    const IN_PLACE: bool = true;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let last = job.last();
        job.points(|at, height| {
            let offset = (2 * at - last).abs() * QUARTER / last;
            let quarter_distance = match self.outline {
                Outline::Round => offset.length_squared().isqrt(),
                Outline::Square => offset.max_element(),
            };
            lerp(height, self.level.0, ramp(4 * quarter_distance, self.start.0, self.end.0))
        })
    }
}
