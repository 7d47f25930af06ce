//! The control for a curve. The user drags its knots, drags elsewhere to add one, and clicks one with the right button
//! to remove it. A knot's x and y are both from 0 to 1, and the knots are in order of x.

use egui::{Color32, Pos2, Rect, Sense, Ui};
use glam::DVec2;

use crate::ops::height::curve::Curve;
use crate::params::Knots;
use crate::viewer::widgets::ACCENT;

/// The height of the control, as a fraction of its width.
const ASPECT: f32 = 0.6;
/// How near to a knot the pointer must be to take it, as a fraction of the control's size.
const PICK_DISTANCE: f64 = 0.07;
/// The least difference in x between two knots.
const MIN_GAP: f64 = 0.01;
/// The number of straight pieces in which the curve is drawn.
const LINE_PIECES: u32 = 60;

/// Paints the curve and its knots in `plot`, over the diagonal that would change nothing.
fn paint(ui: &Ui, plot: Rect, knots: &[DVec2]) {
    let point = |knot: DVec2| plot.lerp_inside([knot.x as f32, 1.0 - knot.y as f32]);
    let curve = Curve { points: Knots(knots.into()), ..Curve::default() };
    let xs = (0..=LINE_PIECES).map(|piece| f64::from(piece) / f64::from(LINE_PIECES));
    let painter = ui.painter();
    painter.line_segment([plot.left_bottom(), plot.right_top()], (1.0, Color32::from_gray(60)));
    painter.line(xs.map(|x| point(DVec2::new(x, curve.at(x)))).collect(), (1.5, ACCENT));
    for knot in knots {
        painter.circle_filled(point(*knot), 3.5, Color32::WHITE);
    }
}

/// The knot that would lie at a point of the screen, rounded to hundredths.
fn knot_at(plot: Rect, point: Pos2) -> DVec2 {
    let across = (point - plot.left_bottom()) / plot.size();
    let knot = DVec2::new(across.x.into(), (-across.y).into()).clamp(DVec2::ZERO, DVec2::ONE);
    (knot * 100.0).round() / 100.0
}

/// Shows the control, and returns the new knots if the user changed them.
pub fn edit(ui: &mut Ui, current: &[DVec2]) -> Option<Vec<DVec2>> {
    let (rect, response) =
        ui.allocate_exact_size(ui.available_width() * egui::vec2(1.0, ASPECT), Sense::CLICK | Sense::DRAG);
    let plot = rect.shrink(6.0);
    ui.painter().rect_filled(rect, 3, ui.visuals().extreme_bg_color);
    paint(ui, plot, current);
    let response =
        response.on_hover_text("Drag a point, or drag elsewhere to add one. The right button removes one.");

    let pointer = response.interact_pointer_pos()?;
    let index_near =
        |point: Pos2| current.iter().position(|knot| knot.distance(knot_at(plot, point)) < PICK_DISTANCE);
    let mut knots = current.to_vec();
    if response.secondary_clicked() {
        knots.remove(index_near(pointer)?);
        return (knots.len() >= 2).then_some(knots);
    }
    let to = knot_at(plot, pointer);
    if response.drag_started() {
        let index = match ui.input(|input| input.pointer.press_origin()).and_then(index_near) {
            Some(index) => index,
            None => {
                let index = knots.partition_point(|knot| knot.x < to.x);
                knots.insert(index, to);
                index
            }
        };
        // The index of the knot that is being dragged is kept in egui's memory.
        ui.data_mut(|data| {
            data.insert_temp(response.id, index);
        });
    }
    let index: usize = ui.data(|data| data.get_temp(response.id))?;
    if !response.dragged() || index >= knots.len() {
        return None;
    }
    let min_x = if index == 0 { 0.0 } else { knots[index - 1].x + MIN_GAP };
    let max_x = knots.get(index + 1).map_or(1.0, |next| next.x - MIN_GAP);
    knots[index] = to.with_x(to.x.max(min_x).min(max_x));
    (knots != current).then_some(knots)
}
