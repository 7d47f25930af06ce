//! The op `curve`, which maps each value through a curve, like the Curves tool of an image editor.
//!
//! The curve passes through the user's points, its *knots*. The host works it out in floating point, once, as a table
//! of short straight pieces. One kernel then stretches the values to positions in that table, and another looks them
//! up, so that both backends give the same bits. The second kernel's shader is `wgsl/ops/curve.wgsl`.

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
        /// pairs of an old value and its new one, as fractions of the way from low to high; the curve is level beyond
        /// them
        points: Knots = Knots(Arc::new([DVec2::ZERO, DVec2::new(0.5, 0.25), DVec2::ONE])), as "Curve";
        /// the value that 0 stands for in points; the field's lowest if left out
        low: Option<f64>, in HEIGHTS, as "Bottom" in Height, else "the lowest";
        /// the value that 1 stands for in points; the field's highest if left out
        high: Option<f64>, in HEIGHTS, as "Top" in Height, else "the highest";
        /// false joins the points by straight lines; true by a curve that never overshoots them
        smooth: bool = true, as "Smooth";
    }
}

/// The number of straight pieces in the table.
const PIECES: u32 = 2000;
/// The least difference between the old values of neighbouring knots. A slope is divided by that difference.
const MIN_KNOT_SPACING: f64 = 1e-6;

impl Curve {
    /// The curve's value at `x`. Both are fractions of the way from `low` to `high`. A smooth curve is Fritsch and
    /// Butland's monotone cubic, which never overshoots its knots.
    pub fn at(&self, x: f64) -> f64 {
        let knots = &self.points.0;
        let index = knots.partition_point(|knot| knot.x <= x).clamp(1, knots.len() - 1) - 1;
        // The slope of the straight line from a knot to the next.
        let chord_slope =
            |index: usize| (knots[index + 1].y - knots[index].y) / (knots[index + 1].x - knots[index].x);
        // The curve's slope at a knot is the harmonic mean of the chords' on each side, or 0 at a peak or a dip.
        let tangent = |at: usize| {
            let [before, after] = [at.saturating_sub(1), at.min(knots.len() - 2)].map(chord_slope);
            if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
        };
        let run = knots[index + 1].x - knots[index].x;
        let t = ((x - knots[index].x) / run).clamp(0.0, 1.0);
        let bend =
            (tangent(index) - chord_slope(index)) * (1.0 - t) - (tangent(index + 1) - chord_slope(index)) * t;
        knots[index].y + run * t * (chord_slope(index) + if self.smooth { (1.0 - t) * bend } else { 0.0 })
    }
}

impl Op for Curve {
    fn effects(&self) -> Effects<'_> {
        Effects::on_heights(Change::Update)
    }

    fn check(&self) -> Result<()> {
        let knots = &self.points.0;
        if knots.len() < 2 || knots.windows(2).any(|pair| pair[1].x - pair[0].x < MIN_KNOT_SPACING) {
            refuse!(about "points": "points must be two or more pairs, whose first numbers rise");
        }
        check_order(["low", "high"], [self.low, self.high])
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let extremes = cx.executor.reduce(&Extremes, &[&cx.before()]).await?;
        let [lowest, highest] = extremes.map(Fixed::to_f64);
        // An end that is left out must not pass the one that is given.
        let low = self.low.unwrap_or(lowest.min(self.high.unwrap_or(highest)));
        let high = self.high.unwrap_or(highest.max(low));

        let to_positions = Stretch::new([low, high].map(Fixed::new), [0.0, PIECES.into()].map(Fixed::new));
        cx.run(&to_positions, &[]).await?;

        let entry = |index| Fixed::new(low + (high - low) * self.at(f64::from(index) / f64::from(PIECES))).0;
        // The table has a spare entry, because the last position also reads the entry after its own.
        let table = (0..=PIECES + 1).map(entry).collect();
        cx.run(&Lookup(table), &[]).await
    }
}

uniform! {
    /// The kernel that replaces each value, a position in this table in fixed point, by the table's value there. It
    /// interpolates between entries.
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
