//! The op `area`, which sets a disc, a band or a polygon to a value.
//!
//! One kernel gives each point a weight from its distance to the shape's edges: 1 within the radius, and fading to 0
//! over the soft edge. A point inside a polygon, by the non-zero winding rule, has the weight 1. The value is then
//! combined with the whole field, and the weights blend the result with the old field, as a mask's do. The shader for
//! the weights is `wgsl/ops/area.wgsl`.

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
        /// the shape: one place is a disc, two are a band, and more are a polygon, which is filled wherever it winds
        points: Places<1000> = Places::<1000>::new(&[[0.5, 0.5]]), as "Outline";
        /// the length from the shape within which the effect is full; if left out, 0 for a polygon, and otherwise 5%
        /// of the longer side
        radius: Option<f64>, in LENGTHS, as "Radius" in Length;
        /// the length over which the effect fades beyond the radius; 3% of the longer side if left out
        soft: Option<f64>, in LENGTHS, as "Fades over" in Length;
        /// the value to set; if left out, the field's mean where the effect is full
        value: Option<f64>, in HEIGHTS, as "Level" in Height, else "automatic";
        /// used when value is left out and a named field is still 0 in the area, so that the step draws a mask
        blank_value: f64 = 1.0, in HEIGHTS, as "Level if blank" in Number;
        /// how the value is combined with the field
        mode: Mode = Mode::Replace, as "Blend";
    }
}

/// The default radius of a disc or a band, as a fraction of the grid's longer side.
const DEFAULT_RADIUS: f64 = 0.05;
/// The default width of the soft edge, as a fraction of the grid's longer side.
const DEFAULT_SOFT: f64 = 0.03;

impl Area {
    /// Whether the shape is a filled polygon, and not a disc or a band.
    pub fn is_polygon(&self) -> bool {
        self.points.0.len() > 2
    }

    /// The radius and the width of the soft edge, in cells.
    pub fn radius_and_soft(&self, state: &State) -> [f64; 2] {
        let default_radius = if self.is_polygon() { 0.0 } else { DEFAULT_RADIUS };
        [state.cells_in(self.radius, default_radius), state.cells_in(self.soft, DEFAULT_SOFT)]
    }

    /// The kernel that makes the shape's weights.
    fn coverage(&self, state: &State) -> Coverage {
        let corners = state.positions(&self.points.0);
        let edge = |index: usize| {
            let end = corners[(index + 1) % corners.len()];
            Segment::new([corners[index], end], [fixed_cells(end.x), fixed_cells(end.y), 0])
        };
        // A band is one edge, and a disc is one edge of no length.
        let edge_count = if self.is_polygon() { corners.len() } else { 1 };
        let [radius, soft] = self.radius_and_soft(state);
        Coverage {
            fade_start: fixed_cells(radius),
            fade_end: fixed_cells(radius + soft),
            edge_count: edge_count as i32,
            is_filled: self.is_polygon(),
            edges: (0..edge_count).map(edge).collect(),
        }
    }

    /// The value to use when the step gives none. `mean` is the field's mean where the effect is full.
    fn default_value(&self, cx: &mut Context<'_>, mean: Fixed) -> Fixed {
        if mean == Fixed(0) && cx.field != HEIGHT {
            return Fixed::new(self.blank_value);
        }
        // Replacing by the mean flattens a pad. Any other mode is unlikely to be meant to use it.
        if self.mode != Mode::Replace {
            let message = format!("it has no value, so it took the mean there, {:.3}", mean.to_f64());
            cx.warn(Warning::new(WarningKind::Adjusted, message).about_parameter("value"));
        }
        mean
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
        let coverage = self.coverage(cx.state);
        let weights = cx.make(&coverage, &[]).await?;
        let [_, top_weight] = cx.executor.reduce(&Extremes, &[&weights]).await?;
        if top_weight == Fixed(0) {
            let message = "it lies off the grid or between its points, and changed nothing";
            cx.warn(Warning::new(WarningKind::NoEffect, message).about_parameter("points"));
            return Ok(());
        }
        let before = cx.before();
        let value = match self.value {
            Some(value) => Fixed::new(value),
            None => {
                let mean = cx.executor.reduce(&Mean { least: top_weight }, &[&before, &weights]).await?;
                self.default_value(cx, mean)
            }
        };
        cx.run(&Arithmetic { value, mode: self.mode }, &[]).await?;
        cx.run(&Blend, &[&before, &weights]).await
    }
}

impl EditorHints for Area {
    fn suggested_values(&self, state: &State) -> Changes {
        let [radius, soft] = self.radius_and_soft(state).map(|cells| Some(cells * state.cell_size()));
        Self { radius, soft, ..self.clone() }.changes_from(self)
    }
}

uniform! {
    /// The kernel that gives each point its weight, from 0 to 1. Distances are as [`fixed_cells`] gives them.
    struct Coverage {
        /// The distance from the nearest edge at which the weight starts to fall.
        fade_start: i32,
        /// The distance from the nearest edge at which the weight reaches 0.
        fade_end: i32,
        edge_count: i32,
        /// Whether the points that the edges wind around have the full weight.
        is_filled: bool,
    } + {
        /// The shape's edges. The first two words of an edge's data are the position of its end.
        edges: Vec<Segment>,
    }
}

impl Kernel for Coverage {
    const SHADER: Shader = shader!("ops/area");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 0, cost: 8 * self.edge_count as u32 }
    }

    fn list(&self) -> &[u32] {
        bytemuck::cast_slice(&self.edges)
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        job.rows(|y, row| vectorised!(_ => cover_row(self, y, row)))
    }
}

/// Writes the weights of row `y`. Until the last loop, `row` holds each point's distance to the nearest edge so far.
#[inline(always)]
fn cover_row(Coverage { fade_start, fade_end, is_filled, edges, .. }: &Coverage, y: i32, row: &mut [i32]) {
    let row_y = y << FRACTION_BITS;
    let mut windings = vec![0; row.len()];
    row.fill(i32::MAX);
    let is_near = |edge: &&Segment| {
        row_y.abs_diff(row_y.clamp(edge.start[1].min(edge.data[1]), edge.start[1].max(edge.data[1])))
            <= *fade_end as u32
    };
    for edge in edges.iter().filter(is_near) {
        let west = edge.start[0].min(edge.data[0]);
        let east = edge.start[0].max(edge.data[0]);
        // This is 1 if the edge crosses the row southwards, and -1 if northwards. A point's winding number is the sum
        // of the crossings to the east of it.
        let crossing =
            i32::from(*is_filled) * (i32::from(edge.start[1] <= row_y) - i32::from(edge.data[1] <= row_y));
        for (x, (distance, winding)) in (0..).zip(row.iter_mut().zip(&mut windings)) {
            let nearest = edge.nearest(IVec2::new(x, y));
            *distance = nearest.distance.min(*distance);
            let column = x << FRACTION_BITS;
            *winding +=
                crossing * i32::from((column < west) | ((column <= east) & (nearest.across * crossing > 0)));
        }
    }
    for (value, winding) in row.iter_mut().zip(windings) {
        *value = (WHOLE - if winding == 0 { ramp(*value, *fade_start, *fade_end) } else { 0 }) as i32;
    }
}
