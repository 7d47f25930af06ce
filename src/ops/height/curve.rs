//! Values through a curve, which is worked out as a table.

use std::sync::Arc;

use glam::DVec2;

use super::remap::Stretch;
use crate::compute::cpu::{WHOLE, lerp};
use crate::compute::measure::Extremes;
use crate::ops::prelude::*;
use crate::params::Knots;

params! {
    /// Maps the values through a curve. The usual one widens the lowlands and steepens the peaks.
    pub struct Curve {
        /// each is an old value and its new one, as shares of the way from low to high; it is level beyond them
        points: Knots = Knots(Arc::new([DVec2::ZERO, DVec2::new(0.5, 0.25), DVec2::ONE]));
        /// the value at 0; the field's lowest if left out
        low: Option<f64>, in HEIGHTS;
        /// the value at 1; its highest if left out
        high: Option<f64>, in HEIGHTS;
        /// false joins the points by straight lines; true by a curve that never overshoots them
        smooth: bool = true;
    }
}

/// Straight pieces in the table.
const PIECES: u32 = 2000;

impl Curve {
    /// By Fritsch and Butland's monotone cubic.
    pub fn at(&self, x: f64) -> f64 {
        let knots = &self.points.0;
        let index = knots.partition_point(|knot| knot.x <= x).clamp(1, knots.len() - 1) - 1;
        let chord =
            |index: usize| (knots[index + 1].y - knots[index].y) / (knots[index + 1].x - knots[index].x);
        let tangent = |at: usize| {
            let [before, after] = [at.saturating_sub(1), at.min(knots.len() - 2)].map(chord);
            if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
        };
        let run = knots[index + 1].x - knots[index].x;
        let t = ((x - knots[index].x) / run).clamp(0.0, 1.0);
        let bend = (tangent(index) - chord(index)) * (1.0 - t) - (tangent(index + 1) - chord(index)) * t;
        knots[index].y + run * t * (chord(index) + if self.smooth { (1.0 - t) * bend } else { 0.0 })
    }
}

impl Op for Curve {
    fn effects(&self) -> Effects<'_> {
        Effects::on_heights(Change::Update)
    }

    fn check(&self) -> Result<()> {
        let knots = &self.points.0;
        if knots.len() < 2 || knots.windows(2).any(|pair| pair[1].x - pair[0].x < 1e-6) {
            refuse!("points must be two or more pairs, whose first numbers rise");
        }
        check_order(["low", "high"], [self.low, self.high])
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let [least, most] = cx.executor.reduce(&Extremes, &[&cx.before()]).await?.map(Fixed::to_f64);
        let low = self.low.unwrap_or(least.min(self.high.unwrap_or(most)));
        let high = self.high.unwrap_or(most.max(low));
        let value = |index| Fixed::new(low + (high - low) * self.at(f64::from(index) / f64::from(PIECES))).0;
        cx.run(&Stretch::new([low, high].map(Fixed::new), [0.0, PIECES.into()].map(Fixed::new)), &[]).await?;
        cx.run(&Lookup((0..=PIECES + 1).map(value).collect()), &[]).await
    }
}

uniform! {
    /// Takes a position in its table to the value there.
    struct Lookup(Vec<i32>);
}

impl Kernel for Lookup {
    const SHADER: Shader = shader!("ops/curve");
    const IN_PLACE: bool = true;

    fn list(&self) -> &[u32] {
        bytemuck::cast_slice(&self.0)
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        job.points(|_, position: i32| {
            let index = position as usize >> 16;
            lerp(self.0[index], self.0[index + 1], position as u32 % WHOLE)
        })
    }
}
