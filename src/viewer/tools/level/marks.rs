//! What is painted over an asteroid level: the outline of a thing, its pin, and the rules that are broken.

use egui::{Align2, Color32, FontId, Stroke, vec2};
use glam::DVec2;

use crate::asteroids::geometry::Solid;
use crate::asteroids::review::Flaw;
use crate::viewer::tools::scene::SceneArea;
use crate::viewer::widgets::ALARM;

/// The colour of a pin and of the outline of what it holds. No built-in rock, selection or flaw has it.
const PIN_COLOUR: Color32 = Color32::from_rgb(90, 230, 230);
/// The way from the point of a pin's needle to the middle of its head, in points.
const NEEDLE: egui::Vec2 = vec2(6.0, -13.0);
/// The radius of a pin's head, in points.
const HEAD_RADIUS: f32 = 4.5;

pub fn draw_outline(scene: &SceneArea, solid: &Solid, colour: Color32) {
    let points = Vec::from_iter(solid.points.iter().map(|place| scene.level_point(*place)));
    if points.is_empty() {
        let radius = solid.reach as f32 * scene.level_scale() + 3.0;
        scene.painter.circle_stroke(scene.level_point(solid.centre), radius, (2.0, colour));
    } else {
        scene.painter.add(egui::Shape::closed_line(points, (2.0, colour)));
    }
}

/// Draws a ring round a flaw, and its name above that.
pub fn draw_flaw(scene: &SceneArea, flaw: &Flaw) {
    draw_outline(scene, &Solid::disc(flaw.centre, flaw.radius), ALARM);
    let above = scene.level_point(flaw.centre - DVec2::Y * flaw.radius) - egui::vec2(0.0, 5.0);
    let label = scene.painter.layout_no_wrap(flaw.what.into(), FontId::proportional(13.0), Color32::WHITE);
    let rect = Align2::CENTER_BOTTOM.anchor_size(above, label.size());
    scene.painter.rect_filled(rect.expand(2.0), 3, Color32::from_rgb(150, 20, 30));
    scene.painter.galley(rect.min, label, Color32::WHITE);
}

/// Outlines a thing, and sticks a pin in its middle.
pub fn draw_pin(scene: &SceneArea, solid: &Solid) {
    draw_outline(scene, solid, PIN_COLOUR.gamma_multiply(0.7));
    let point = scene.level_point(solid.centre);
    // A dark edge keeps the pin in sight on white rock.
    scene.painter.line_segment([point, point + NEEDLE], (3.5, Color32::BLACK));
    scene.painter.line_segment([point, point + NEEDLE], (1.5, Color32::WHITE));
    scene.painter.circle(point + NEEDLE, HEAD_RADIUS, PIN_COLOUR, Stroke::new(1.0, Color32::BLACK));
}
