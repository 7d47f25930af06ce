//! Measures of a field.

use glam::IVec2;

use super::erode::Erode;
use crate::compute::cpu::{Input, Status, WHOLE, hypot, lerp};
use crate::compute::flood::{UNFOUND, nearest, unpacked};
use crate::compute::measure::Extremes;
use crate::ops::mode::Mode;
use crate::ops::prelude::*;

choice! {
    #[non_exhaustive]
    pub enum MeasureKind { Slope = "slope", Aspect = "aspect", Curvature = "curvature", Flow = "flow", Distance = "distance" }
}

params! {
    /// Replaces the field by a measure of another, to be a mask or a map.
    pub struct Derive {
        /// slope is in degrees; aspect is the way downhill, in degrees clockwise from north; curvature is positive on
        /// ridges; flow runs from 0 to 1 on a log scale; distance is a length
        kind: MeasureKind = MeasureKind::Slope;
        /// the field that is measured
        from: FieldName = FieldName(HEIGHT.into());
        /// distance is to the nearest point above this
        level: f64 = 0.0, in HEIGHTS;
        /// measures it to the nearest at or under level, as from the coast inland
        under: bool = false;
    }
}

/// Straight pieces in the table of angles, from 0 to 45 degrees.
const ANGLE_PIECES: u32 = 256;
/// The share of the grid whose flow is 0 is 2 to the minus this.
const FLOW_DOUBLINGS: u32 = 16;

impl Op for Derive {
    fn effects(&self) -> Effects<'_> {
        let scratch_words = match self.kind {
            MeasureKind::Flow => 3,
            MeasureKind::Distance => 1,
            MeasureKind::Slope | MeasureKind::Aspect | MeasureKind::Curvature => 0,
        };
        Effects { reads: vec![&self.from], scratch_words, ..Effects::on_heights(Change::Replace) }
    }

    fn ignores(&self) -> Ignored {
        (self.kind != MeasureKind::Distance).then_some((&["level", "under"], "kind is not distance"))
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let from = cx.state.fields()[&*self.from].clone();
        let cell_size = cx.state.cell_size();
        let (source, scale) = match self.kind {
            MeasureKind::Slope | MeasureKind::Aspect => (from, Fixed::new(0.5 * cell_size).0),
            MeasureKind::Curvature => (from, Fixed::new(10.0 / cell_size).0),
            MeasureKind::Flow => {
                let least = log_of(from.size.area() as i32) - (FLOW_DOUBLINGS << 23) as i32;
                (Erode::flow(cx.executor, &from, cell_size, None).await?, least)
            }
            MeasureKind::Distance => {
                let nearest = nearest(cx.executor, &from, Fixed::new(self.level), self.under).await?;
                if cx.executor.reduce(&Extremes, &[&nearest]).await?[1] == Fixed(UNFOUND) {
                    let side = if self.under { "at or under" } else { "above" };
                    let problem = format!("no point of {} is {side} {}", &*self.from, self.level);
                    cx.warn(
                        Warning::new(
                            WarningKind::NoEffect,
                            format_args!("{problem}, so every distance is the greatest"),
                        )
                        .about_parameter("from"),
                    );
                }
                (nearest, Fixed::new(cell_size).0)
            }
        };
        let angle = |index| Fixed::new(libm::atan(f64::from(index) / f64::from(ANGLE_PIECES)).to_degrees()).0;
        let angles = (0..=ANGLE_PIECES + 1).map(angle).collect();
        cx.run(&Measure { kind: self.kind, scale, angles }, &[&source]).await
    }
}

/// A logarithm with 23 bits of fraction, from a float's bits. It is exact for an area that erosion counts.
fn log_of(area: i32) -> i32 {
    (area as f32).to_bits() as i32
}

uniform! {
    /// `wgsl/ops/derive.wgsl` says what `scale` is for each kind.
    struct Measure { kind: MeasureKind, scale: i32 } + { angles: Vec<i32> }
}

impl Measure {
    /// From 0 to 90 degrees.
    fn angle(&self, opposite: u32, adjacent: u32) -> i32 {
        let shift = 16u32.saturating_sub((opposite | adjacent).leading_zeros());
        let ratio =
            (opposite.min(adjacent) >> shift << 16) / (opposite.max(adjacent) >> shift).max(1) * ANGLE_PIECES;
        let index = ratio as usize >> 16;
        let angle = lerp(self.angles[index], self.angles[index + 1], ratio % WHOLE);
        if opposite > adjacent { (90 << 16) - angle } else { angle }
    }

    fn of(&self, source: Input, at: IVec2, status: &Status) -> i32 {
        let here = source.at(at);
        match self.kind {
            MeasureKind::Slope => {
                let rise = source.half_gradient(at);
                self.angle(hypot(rise.x, rise.y), self.scale as u32)
            }
            MeasureKind::Aspect => {
                let rise = source.half_gradient(at);
                let off_meridian = self.angle(rise.x.unsigned_abs(), rise.y.unsigned_abs());
                let eastern = if rise.y < 0 { (180 << 16) - off_meridian } else { off_meridian };
                if rise.x > 0 && eastern > 0 { (360 << 16) - eastern } else { eastern }
            }
            MeasureKind::Curvature => {
                let drop = |step: IVec2| Mode::Subtract.apply(here, source.at(at + step), status);
                let bulge = |axis: usize| {
                    let bulge = Mode::Add.apply(drop(IVec2::AXES[axis]), drop(-IVec2::AXES[axis]), status);
                    if (1..source.last()[axis]).contains(&at[axis]) { bulge } else { 0 }
                };
                let scaled = |value| Mode::Multiply.apply(value, self.scale, status);
                scaled(scaled(Mode::Add.apply(bulge(0), bulge(1), status)))
            }
            MeasureKind::Flow => {
                ((log_of(here) - self.scale) / (FLOW_DOUBLINGS << 7) as i32).clamp(0, WHOLE as i32)
            }
            MeasureKind::Distance if here == UNFOUND => i32::MAX,
            MeasureKind::Distance => {
                let way: IVec2 = (unpacked(here) - at) << 16;
                Mode::Multiply.apply(hypot(way.x, way.y) as i32, self.scale, status)
            }
        }
    }
}

impl Kernel for Measure {
    const SHADER: Shader = shader!("ops/derive");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 1, cost: 16 }
    }

    fn list(&self) -> &[u32] {
        bytemuck::cast_slice(&self.angles)
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let cpu::Job { inputs: [source, ..], status, .. } = job;
        job.points(|at, _| self.of(source, at, status))
    }
}
