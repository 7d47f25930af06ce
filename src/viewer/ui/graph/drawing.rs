//! Painting the graph's steps and wires, at the places that `placement` gives them.

use egui::epaint::CubicBezierShape;
use egui::{Align2, Color32, FontId, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};

use super::placement::Placement;
use super::wiring::{COVER, MAP, Wiring};
use crate::ops::{CELLS, HEIGHT, WATER};
use crate::viewer::state::{State, wording};
use crate::viewer::ui::steps::picture::{paint_line, paint_thumbnail};
use crate::viewer::ui::style::{BACKDROP, RAISED};
use crate::viewer::widgets::{ACCENT, TEXT};
use crate::world::is_named;

/// The size of a step's card at full scale, in points.
const CARD: Vec2 = vec2(164.0, 48.0);
/// The space between two lanes, and between two rows, at full scale, in points. Wires change lanes in the second.
const GAP: Vec2 = vec2(10.0, 32.0);
/// The width of a lane that has only wires, at full scale, in points.
const WIRE_LANE_WIDTH: f32 = 12.0;
/// The space inside a card's edges, at full scale, in points.
const PADDING: f32 = 4.0;
/// The distance from one line of a card to the next, for each point of its size.
const LINE_SPACING: f32 = 1.18;
/// The furthest from a card's middle that a wire meets it, at full scale, in points.
const SIDE_PORT: f32 = 70.0;
/// A wire whose other end is this many points to the side meets a card three quarters of that way out.
const PORT_REACH: f32 = 300.0;
/// The colour of variables and sites.
pub const VARIABLE_COLOUR: Color32 = Color32::from_rgb(240, 214, 130);
/// The colours of the named fields, in turn. Each is light enough to be read as text on a card.
const FIELD_COLOURS: [Color32; 5] = [
    Color32::from_rgb(240, 150, 130),
    Color32::from_rgb(190, 160, 245),
    Color32::from_rgb(110, 210, 200),
    Color32::from_rgb(240, 150, 200),
    Color32::from_rgb(200, 180, 150),
];

/// A recipe's graph, with all that is needed to paint it.
pub struct Drawing {
    pub wiring: Wiring,
    placement: Placement,
    /// The fields that take their colours from [`FIELD_COLOURS`], in the order in which they are first read.
    named_fields: Vec<String>,
    /// The distance of each lane's middle from the left, at full scale, in points.
    lane_middles: Vec<f32>,
    /// The size of the whole at full scale, in points.
    pub size: Vec2,
}

/// Where a drawing lies on the screen.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub drawing: &'a Drawing,
    pub corner: Pos2,
    pub scale: f32,
}

/// How a card stands out from the others.
#[derive(Clone, Copy, PartialEq)]
pub enum Emphasis {
    None,
    /// The pointer is on it, or it reads the variable that is being traced.
    Marked,
    Selected,
}

impl Drawing {
    pub fn new(wiring: Wiring) -> Self {
        let placement = Placement::of(&wiring);
        let mut named_fields = Vec::new();
        for field in wiring.wires.iter().map(|wire| &wire.field).filter(|field| is_named(field)) {
            if !named_fields.contains(field) {
                named_fields.push(field.clone());
            }
        }
        // The narrow lanes lie between the first lane of steps and the others, since most wires lead to or from the first.
        let Placement { step_lane_count, lane_count, .. } = placement;
        let mut right = GAP.x;
        let mut lane_middles = vec![0.0; lane_count];
        for lane in (0..step_lane_count.min(1)).chain(step_lane_count..lane_count).chain(1..step_lane_count) {
            let width = if lane < step_lane_count { CARD.x } else { WIRE_LANE_WIDTH };
            lane_middles[lane] = right + width / 2.0;
            right += width + GAP.x;
        }
        let row_count = placement.rows.iter().max().map_or(0, |last| last + 1);
        let size = vec2(right, row_count as f32 * (CARD.y + GAP.y));
        Self { wiring, placement, named_fields, lane_middles, size }
    }

    fn colour_of(&self, field: &str) -> Color32 {
        match field {
            HEIGHT | CELLS | MAP => Color32::from_rgb(205, 210, 220),
            WATER => Color32::from_rgb(120, 180, 250),
            COVER => Color32::from_rgb(150, 205, 120),
            _ => {
                let turn = self.named_fields.iter().position(|named| named == field).unwrap_or(0);
                FIELD_COLOURS[turn % FIELD_COLOURS.len()]
            }
        }
    }
}

/// Paints a curve that leaves one point downwards, and reaches another from above.
pub fn paint_bend(ui: &Ui, from: Pos2, to: Pos2, stroke: Stroke) {
    let pull = vec2(0.0, 0.8 * (to.y - from.y));
    let points = [from, from + pull, to - pull, to];
    ui.painter().add(CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, stroke));
}

impl Placed<'_> {
    /// Where on the screen the middle of a lane is.
    fn lane_x(self, lane: usize) -> f32 {
        self.corner.x + self.scale * self.drawing.lane_middles[lane]
    }

    /// Where on the screen the card of the node at this place is.
    pub fn card(self, place: usize) -> Rect {
        let x = self.lane_x(self.drawing.placement.node_lanes[place]);
        let rows_above = self.drawing.placement.rows[place] as f32 + 0.5;
        let y = self.corner.y + self.scale * rows_above * (CARD.y + GAP.y);
        Rect::from_center_size(pos2(x, y), self.scale * CARD)
    }

    /// Paints the wire at this place if any of it is in sight, and names its field unless the card that it leaves does.
    pub fn paint_wire(self, ui: &Ui, place: usize, is_bold: bool) {
        let wire = &self.drawing.wiring.wires[place];
        let [source, target] = [wire.from, wire.to].map(|place| self.card(place));
        if !ui.clip_rect().y_range().intersects((source.top()..=target.bottom()).into()) {
            return;
        }
        let colour = self.drawing.colour_of(&wire.field);
        let stroke =
            if is_bold { Stroke::new(2.5, colour) } else { Stroke::new(1.3, colour.gamma_multiply(0.7)) };
        let lane = self.drawing.placement.wire_lanes[place].map(|lane| self.lane_x(lane));
        // The further to the side a wire runs, the further out it meets a card, so that wires keep apart there.
        let port = |card: Rect, towards: f32| {
            card.center().x + self.scale * SIDE_PORT * ((towards - card.center().x) / PORT_REACH).tanh()
        };
        let start = pos2(port(source, lane.unwrap_or(target.center().x)), source.bottom());
        let end = pos2(port(target, lane.unwrap_or(source.center().x)), target.top());
        let gap = self.scale * GAP.y;
        let mut name_at = start.lerp(end, 0.5);
        if let Some(x) = lane {
            let [entry, exit] = [pos2(x, start.y + gap), pos2(x, end.y - gap)];
            paint_bend(ui, start, entry, stroke);
            ui.painter().line_segment([entry, exit], stroke);
            paint_bend(ui, exit, end, stroke);
            name_at = entry + vec2(0.0, self.scale * CARD.y / 2.0);
        } else {
            paint_bend(ui, start, end, stroke);
        }
        ui.painter().circle_filled(end, 3.0, colour);

        if wire.field != self.drawing.wiring.nodes[wire.from].outputs[0] {
            let name =
                ui.painter().layout_no_wrap(wire.field.to_lowercase(), FontId::proportional(11.0), colour);
            let rect = Align2::CENTER_CENTER.anchor_size(name_at, name.size());
            ui.painter().rect_filled(rect.expand(1.0), 2, BACKDROP);
            ui.painter().galley(rect.min, name, colour);
        }
    }

    /// Paints a step's card: its thumbnail, its title, the field that it makes and the variables that it reads.
    pub fn paint_card(self, ui: &Ui, state: &State, place: usize, emphasis: Emphasis) {
        let node = &self.drawing.wiring.nodes[place];
        let card = self.card(place);
        let colour = self.drawing.colour_of(&node.outputs[0]);
        let (fill, outline) = match emphasis {
            Emphasis::None => (RAISED, Stroke::new(1.0, colour.gamma_multiply(0.35))),
            Emphasis::Marked => (RAISED, Stroke::new(1.5, VARIABLE_COLOUR)),
            Emphasis::Selected => {
                (RAISED.lerp_to_gamma(ui.visuals().selection.bg_fill, 0.6), Stroke::new(1.5, ACCENT))
            }
        };
        ui.painter().rect(card, 5, fill, outline, StrokeKind::Inside);
        let inside = card.shrink(self.scale * PADDING);
        let square = Rect::from_min_size(inside.min, Vec2::splat(inside.height()));
        paint_thumbnail(ui, square, state, node.index, Color32::WHITE);

        // Sizes go by half points, since egui keeps an image of each letter in each size.
        let size = |at_full_scale: f32| (2.0 * self.scale * at_full_scale).round() / 2.0;
        let title = wording::title(&state.recipe().steps()[node.index]);
        let mut lines = vec![(title, size(13.0), TEXT), (node.outputs[0].to_lowercase(), size(11.0), colour)];
        if !node.variables.is_empty() {
            lines.push((node.variables.join(", "), size(11.0), VARIABLE_COLOUR));
        }
        let height: f32 = lines.iter().map(|(_, size, _)| LINE_SPACING * size).sum();
        let mut corner = pos2(square.right() + 1.5 * PADDING, card.center().y - height / 2.0 - 1.0);
        for (text, size, colour) in lines {
            paint_line(ui, corner, inside.right() - corner.x, text, size, colour);
            corner.y += LINE_SPACING * size;
        }
    }
}
