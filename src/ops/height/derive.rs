//! The op `derive`, which measures a field, to make a mask or a map. [`MeasureKind`] lists the measures.
//!
//! Slope, aspect and curvature come from a point's four side neighbours. Flow and distance depend on the whole grid,
//! so erosion's drainage or a jump flood is run first, and the kernel only converts the result. Angles come from a
//! table of arctangents, so that both backends give the same bits. The shader is `wgsl/ops/derive.wgsl`.

use glam::IVec2;

use super::erode::Erode;
use crate::compute::Field;
use crate::compute::cpu::{ARCTANGENTS, DEGREE, Input, Status, WHOLE, hypot};
use crate::compute::flood::{NO_SEED, nearest, seed_point};
use crate::compute::measure::Extremes;
use crate::ops::mode::Mode;
use crate::ops::prelude::*;

choice! {
    /// The measure that `derive` takes of a field.
    #[non_exhaustive]
    pub enum MeasureKind {
        /// The steepness, in degrees.
        Slope = "slope",
        /// The direction downhill, in degrees clockwise from north.
        Aspect = "aspect",
        /// The Laplacian times -100, which is positive on ridges and negative in valleys.
        Curvature = "curvature",
        /// The fraction of the grid that drains through the point, from 0 to 1 on a logarithmic scale.
        Flow = "flow",
        /// The length to the nearest point above a level, or else at or under it.
        Distance = "distance",
    }
}

// The shader knows a kind by its index.
const _: () = {
    assert!(MeasureKind::Slope as i64 == wgsl_constant!("ops/derive", SLOPE));
    assert!(MeasureKind::Aspect as i64 == wgsl_constant!("ops/derive", ASPECT));
    assert!(MeasureKind::Curvature as i64 == wgsl_constant!("ops/derive", CURVATURE));
    assert!(MeasureKind::Flow as i64 == wgsl_constant!("ops/derive", FLOW));
};

params! {
    /// Replaces the field by a measure of another, to be a mask or a map.
    pub struct Derive {
        /// slope is in degrees; aspect is the way downhill, in degrees clockwise from north; curvature is positive on
        /// ridges; flow runs from 0 to 1 on a log scale; distance is a length
        kind: MeasureKind = MeasureKind::Slope, as "Measure";
        /// the field that is measured
        from: FieldName = FieldName(HEIGHT.into()), as "Of the field";
        /// for distance: it is measured to the nearest point above this value
        level: f64 = 0.0, in HEIGHTS, as "Distance to" in ValueOf("from");
        /// for distance: measures to the nearest point at or under level instead, as from the coast inland
        under: bool = false, as "To lower values";
    }
}

/// The number of times that the drained area doubles as flow runs from 0 to 1, which is the whole grid.
const FLOW_DOUBLINGS: u32 = wgsl_constant!("ops/derive", FLOW_DOUBLINGS) as u32;
/// The square root of 100, by which curvature is multiplied. The kernel multiplies by this over the cell size twice.
const CURVATURE_ROOT_SCALE: f64 = 10.0;

impl Derive {
    /// Finds, for each point, the nearest point of `from` on the chosen side of the level. It warns if there is none.
    async fn nearest_points(&self, cx: &mut Context<'_>, from: &Field) -> Result<Field> {
        let nearest = nearest(cx.executor, from, Fixed::new(self.level), self.under).await?;
        let [_, highest] = cx.executor.reduce(&Extremes, &[&nearest]).await?;
        if highest == Fixed(NO_SEED) {
            let side = if self.under { "at or under" } else { "above" };
            let problem = format!("no point of {} is {side} {}", &*self.from, self.level);
            let message = format!("{problem}, so every distance is the greatest");
            cx.warn(Warning::new(WarningKind::NoEffect, message).about_parameter("from"));
        }
        Ok(nearest)
    }
}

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
        let (measured, scale) = match self.kind {
            MeasureKind::Slope | MeasureKind::Aspect => (from, Fixed::new(0.5 * cell_size).0),
            MeasureKind::Curvature => (from, Fixed::new(CURVATURE_ROOT_SCALE / cell_size).0),
            MeasureKind::Flow => {
                let log_of_no_flow = biased_log(from.size.area() as i32) - (FLOW_DOUBLINGS << 23) as i32;
                (Erode::flow(cx.executor, &from, cell_size, None).await?, log_of_no_flow)
            }
            MeasureKind::Distance => (self.nearest_points(cx, &from).await?, Fixed::new(cell_size).0),
        };
        cx.run(&Measure { kind: self.kind, scale }, &[&measured]).await
    }
}

/// An approximate base-2 logarithm with 23 bits of fraction, plus a constant that cancels in a difference. It is the
/// bits of an `f32`, which holds exactly any area that erosion counts.
fn biased_log(area: i32) -> i32 {
    (area as f32).to_bits() as i32
}

uniform! {
    /// The kernel that takes a measure at each point. Its input is the field that is measured; or for flow, the
    /// drained areas; or for distance, the nearest points that [`nearest`] found.
    struct Measure {
        kind: MeasureKind,
        /// A number whose meaning depends on `kind`.
        /// For slope, half the cell size. For curvature, [`CURVATURE_ROOT_SCALE`] over the cell size. For distance, the
        /// cell size. Those are in fixed point. For flow, the [`biased_log`] of the area whose flow is 0.
        scale: i32,
    }
}

impl Measure {
    /// The measure at one point, in fixed point.
    fn at_point(&self, measured: Input, at: IVec2, status: &Status) -> i32 {
        let here = measured.at(at);
        match self.kind {
            MeasureKind::Slope => {
                let rise = measured.half_gradient(at);
                ARCTANGENTS.angle(hypot(rise.x, rise.y), self.scale as u32)
            }
            MeasureKind::Aspect => {
                let rise = measured.half_gradient(at);
                // The angle from north or south is unfolded into the eastern half of the compass, and then the whole.
                let off_meridian = ARCTANGENTS.angle(rise.x.unsigned_abs(), rise.y.unsigned_abs());
                let eastern = if rise.y < 0 { 180 * DEGREE - off_meridian } else { off_meridian };
                if rise.x > 0 && eastern > 0 { 360 * DEGREE - eastern } else { eastern }
            }
            MeasureKind::Curvature => {
                let drop = |step: IVec2| Mode::Subtract.apply(here, measured.at(at + step), status);
                // The drops to both neighbours along an axis. At the border, where there is only one, it is 0.
                let bulge = |axis: usize| {
                    let bulge = Mode::Add.apply(drop(IVec2::AXES[axis]), drop(-IVec2::AXES[axis]), status);
                    if (1..measured.last()[axis]).contains(&at[axis]) { bulge } else { 0 }
                };
                let scaled = |value| Mode::Multiply.apply(value, self.scale, status);
                scaled(scaled(Mode::Add.apply(bulge(0), bulge(1), status)))
            }
            MeasureKind::Flow => {
                // The shift by 7 turns the logarithm's 23 bits of fraction into fixed point's 16.
                ((biased_log(here) - self.scale) / (FLOW_DOUBLINGS << 7) as i32).clamp(0, WHOLE as i32)
            }
            MeasureKind::Distance if here == NO_SEED => i32::MAX,
            MeasureKind::Distance => {
                let offset: IVec2 = (seed_point(here) - at) << 16;
                Mode::Multiply.apply(hypot(offset.x, offset.y) as i32, self.scale, status)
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
        bytemuck::cast_slice(&ARCTANGENTS.0)
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let cpu::Job { inputs: [measured, ..], status, .. } = job;
        job.points(|at, _| self.at_point(measured, at, status))
    }
}
