//! A disc, a band or a polygon. Its weights are found first, and then applied as a mask's are.

use glam::IVec2;

use super::combine::Arithmetic;
use crate::compute::Segment;
use crate::compute::cpu::{WHOLE, ramp};
use crate::compute::measure::{Extremes, Mean};
use crate::compute::segment::{FRACTION_BITS, fixed_cells};
use crate::ops::mask::Blend;
use crate::ops::mode::Mode;
use crate::ops::prelude::*;

params! {
    /// Sets a disc, a band or a polygon to a value, with a soft edge. With no value it flattens a pad.
    pub struct Area {
        /// one place is a disc, two a band and more a polygon, which is filled wherever it winds
        points: Places<1000> = Places::<1000>::new(&[[0.5, 0.5]]);
        /// the effect is full this far from the shape; 0 for a polygon, and otherwise 5% of the longer side
        radius: Option<f64>, in LENGTHS;
        /// it then fades over this length; 3% of the longer side if left out
        soft: Option<f64>, in LENGTHS;
        /// the mean where the effect is full, if left out
        value: Option<f64>, in HEIGHTS;
        /// with no value, what it gives a named field that is still 0 there, which draws a mask
        blank_value: f64 = 1.0, in HEIGHTS;
        /// how it meets what is there
        mode: Mode = Mode::Replace;
    }
}

impl Area {
    pub fn is_polygon(&self) -> bool {
        self.points.0.len() > 2
    }

    /// Its radius and its soft edge, in cells.
    pub fn reach(&self, state: &State) -> [f64; 2] {
        [
            state.cells_in(self.radius, if self.is_polygon() { 0.0 } else { 0.05 }),
            state.cells_in(self.soft, 0.03),
        ]
    }
}

impl Op for Area {
    fn effects(&self) -> Effects<'_> {
        Effects { scratch_words: 1, ..Effects::on_heights(Change::Update) }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { editor_hints: Some(self), ..Capabilities::default() }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let corners = cx.state.positions(&self.points.0);
        let edge = |index: usize| {
            let to = corners[(index + 1) % corners.len()];
            Segment::new([corners[index], to], [fixed_cells(to.x), fixed_cells(to.y), 0])
        };
        let edges = Vec::from_iter((0..if self.is_polygon() { corners.len() } else { 1 }).map(edge));
        let [radius, soft] = self.reach(cx.state);
        let [full, none] = [radius, radius + soft].map(fixed_cells);
        let coverage =
            Coverage { full, none, count: edges.len() as i32, is_filled: self.is_polygon(), edges };
        let weights = cx.make(&coverage, &[]).await?;
        let [_, most] = cx.executor.reduce(&Extremes, &[&weights]).await?;
        if most == Fixed(0) {
            cx.warn(
                Warning::new(
                    WarningKind::NoEffect,
                    "it lies off the grid or between its points, and changed nothing",
                )
                .about_parameter("points"),
            );
            return Ok(());
        }
        let before = cx.before();
        let value = match self.value {
            Some(value) => Fixed::new(value),
            None => match cx.executor.reduce(&Mean { least: most }, &[&before, &weights]).await? {
                Fixed(0) if cx.field != HEIGHT => Fixed::new(self.blank_value),
                mean => {
                    if self.mode != Mode::Replace {
                        cx.warn(Warning::new(
                            WarningKind::Adjusted,
                            format_args!("it has no value, so it took the mean there, {:.3}", mean.to_f64()),
                        ));
                    }
                    mean
                }
            },
        };
        cx.run(&Arithmetic { value, mode: self.mode }, &[]).await?;
        cx.run(&Blend, &[&before, &weights]).await
    }
}

impl EditorHints for Area {
    fn suggested_values(&self, state: &State) -> Changes {
        let [radius, soft] = self.reach(state).map(|cells| Some(cells * state.cell_size()));
        Self { radius, soft, ..self.clone() }.changes_from(self)
    }
}

uniform! {
    /// An edge's data is its end.
    struct Coverage { full: i32, none: i32, count: i32, is_filled: bool } + { edges: Vec<Segment> }
}

impl Kernel for Coverage {
    const SHADER: Shader = shader!("ops/area");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 0, cost: 8 * self.count as u32 }
    }

    fn list(&self) -> &[u32] {
        bytemuck::cast_slice(&self.edges)
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        job.rows(|y, row| vectorised!(_ => cover(self, y, row)))
    }
}

#[inline(always)]
fn cover(Coverage { full, none, is_filled, edges, .. }: &Coverage, y: i32, row: &mut [i32]) {
    let level = y << FRACTION_BITS;
    let mut windings = vec![0; row.len()];
    row.fill(i32::MAX);
    let is_near = |edge: &&Segment| {
        level.abs_diff(level.clamp(edge.start[1].min(edge.data[1]), edge.start[1].max(edge.data[1])))
            <= *none as u32
    };
    for edge in edges.iter().filter(is_near) {
        let west = edge.start[0].min(edge.data[0]);
        let east = edge.start[0].max(edge.data[0]);
        // 1 if it crosses the row southwards, and -1 if northwards.
        let turn =
            i32::from(*is_filled) * (i32::from(edge.start[1] <= level) - i32::from(edge.data[1] <= level));
        for (x, (least, winding)) in (0..).zip(row.iter_mut().zip(&mut windings)) {
            let nearest = edge.nearest(IVec2::new(x, y));
            *least = nearest.distance.min(*least);
            let column = x << FRACTION_BITS;
            *winding += turn * i32::from((column < west) | ((column <= east) & (nearest.across * turn > 0)));
        }
    }
    for (value, winding) in row.iter_mut().zip(windings) {
        *value = (WHOLE - if winding == 0 { ramp(*value, *full, *none) } else { 0 }) as i32;
    }
}
