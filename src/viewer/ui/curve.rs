//! A curve's control: drag its points, drag elsewhere to add one, and click one with the right button to remove it.

use egui::{Color32, Pos2, Sense, Ui};
use glam::DVec2;

use super::ACCENT;
use crate::ops::height::curve::Curve;
use crate::params::Knots;

const SIDE: f32 = 150.0;
/// As a share of the side: how near the pointer takes a point, and how near two may be.
const SLACK: f64 = 0.07;
const LEAST_GAP: f64 = 0.01;

pub fn edit(ui: &mut Ui, knots: &[DVec2]) -> Option<Vec<DVec2>> {
    let (rect, response) = ui.allocate_exact_size([SIDE; 2].into(), Sense::CLICK | Sense::DRAG);
    let inner = rect.shrink(6.0);
    let point = |knot: DVec2| inner.lerp_inside([knot.x as f32, 1.0 - knot.y as f32]);
    let curve = Curve { points: Knots(knots.into()), ..Curve::default() };
    let line = (0..=60).map(|step| f64::from(step) / 60.0).map(|x| point(DVec2::new(x, curve.at(x))));
    let painter = ui.painter();
    painter.rect_filled(rect, 3, ui.visuals().extreme_bg_color);
    painter.line_segment([inner.left_bottom(), inner.right_top()], (1.0, Color32::from_gray(60)));
    painter.line(line.collect(), (1.5, ACCENT));
    knots.iter().for_each(|knot| _ = painter.circle_filled(point(*knot), 3.5, Color32::WHITE));

    let knot_at = |point: Pos2| {
        let share = (point - inner.left_bottom()) / inner.size();
        (DVec2::new(share.x.into(), (-share.y).into()).clamp(DVec2::ZERO, DVec2::ONE) * 100.0).round() / 100.0
    };
    let near = |point: Pos2| knots.iter().position(|knot| knot.distance(knot_at(point)) < SLACK);
    let response =
        response.on_hover_text("Drag a point, or drag elsewhere to add one. The right button removes one.");
    let pointer = response.interact_pointer_pos()?;
    let mut knots = knots.to_vec();
    let to = knot_at(pointer);
    if response.secondary_clicked() {
        knots.remove(near(pointer).filter(|_| knots.len() > 2)?);
        return Some(knots);
    } else if response.drag_started() {
        let held = ui.input(|input| input.pointer.press_origin()).and_then(near).unwrap_or_else(|| {
            let index = knots.partition_point(|knot| knot.x < to.x);
            knots.insert(index, to);
            index
        });
        ui.data_mut(|data| _ = data.insert_temp(response.id, held));
    }
    let held: usize = ui
        .data(|data| data.get_temp(response.id))
        .filter(|held| response.dragged() && *held < knots.len())?;
    let least = held.checked_sub(1).map_or(0.0, |before| knots[before].x + LEAST_GAP);
    let most = knots.get(held + 1).map_or(1.0, |after| after.x - LEAST_GAP);
    knots[held] = to.with_x(to.x.max(least).min(most));
    (knots[..] != curve.points.0[..]).then_some(knots)
}
