//! The pins that mark sites: where each is on screen, what is under the pointer, and how one is drawn.
//!
//! A pin's *foot* is at its site, on the ground or the water. Its head and its name stand upright above that, and are the
//! same size from any distance.

use std::sync::Arc;

use egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Shape, Stroke, vec2};
use glam::DVec2;

use super::grip::PICK_DISTANCE;
use super::places::{Anchor, names_in};
use super::projection::tidy_place;
use super::scene::SceneArea;
use crate::params::Expression;
use crate::viewer::state::State;
use crate::viewer::widgets::{ACCENT, TEXT};

/// The colour of a pin that can be dragged. No ground is this red.
const PIN_COLOUR: Color32 = Color32::from_rgb(235, 84, 72);
/// The colour of a pin or a handle that follows a formula.
pub const FOLLOWER_COLOUR: Color32 = Color32::from_gray(165);
/// The height of the middle of a pin's head above its foot, in points.
const HEAD_HEIGHT: f32 = 19.0;
/// The radius of a pin's head, in points.
const HEAD_RADIUS: f32 = 8.0;
/// The number of straight pieces in the curve of a pin's head.
const HEAD_PIECES: u8 = 16;
/// The space between a name and the edges of its plate, in points.
const PLATE_MARGIN: egui::Vec2 = vec2(5.0, 2.0);

/// A site, as it is on screen in this frame.
pub struct Pin {
    pub name: String,
    pub place: DVec2,
    pub foot: Pos2,
    /// The names that the site's formula reads, if it has one, as a phrase.
    pub follows: Option<String>,
}

/// The pins of all the sites that are in front of the eye, the nearest last. There are none while pins are hidden.
pub fn pins(state: &State, scene: &SceneArea) -> Vec<Pin> {
    let Some(ground) = scene.ground.as_ref().filter(|_| state.focus().shows_pins()) else {
        return Vec::new();
    };
    let recipe = state.recipe();
    let mut pins: Vec<Pin> = Vec::new();
    for (name, place) in recipe.sites() {
        let (Some(foot), Some(site)) = (ground.point(place.into()), recipe.variable(name)) else { continue };
        let follows = (!matches!(site.expression, Expression::Plain(_))).then(|| names_in(&site.expression));
        let index = pins.partition_point(|pin| pin.foot.y <= foot.y);
        pins.insert(index, Pin { name: name.into(), place: place.into(), foot, follows });
    }
    pins
}

/// The nearest pin to a point, if one is within reach. Of two that are as near, it is the one on top.
fn pin_at<'a>(pins: &'a [Pin], scene: &SceneArea, point: Pos2) -> Option<&'a Pin> {
    let reach = scene.reach(PICK_DISTANCE);
    let near = pins.iter().rev().filter(|pin| pin.distance(point) < reach);
    near.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
}

/// The anchor for something that is put down at a point: linked to the pin there, or else free on the ground.
/// While Ctrl is held, the anchor stays free even where the point is on a pin.
pub fn anchor_at(pins: &[Pin], scene: &SceneArea, point: Pos2) -> Option<Anchor> {
    match pin_at(pins, scene, point).filter(|_| !scene.has_ctrl()) {
        Some(pin) => Some(Anchor::on_site(&pin.name, pin.place)),
        None => Some(Anchor::free(tidy_place(scene.ground.as_ref()?.place(point)?))),
    }
}

/// The pin that a press at a point takes: the one there, or else the one whose name is there.
pub fn pin_or_name_at<'a>(pins: &'a [Pin], scene: &SceneArea, point: Pos2) -> Option<&'a Pin> {
    pin_at(pins, scene, point)
        .or_else(|| pins.iter().rfind(|pin| pin.plate(&scene.painter).rect.contains(point)))
}

/// A name on a dark plate.
pub struct NamePlate {
    rect: Rect,
    text: Arc<Galley>,
}

impl NamePlate {
    /// A plate whose lower edge has its middle at `at`. A `remark` follows the name, and is fainter.
    pub fn new(painter: &Painter, at: Pos2, name: &str, remark: Option<String>) -> Self {
        let format = |colour| egui::TextFormat::simple(FontId::proportional(13.0), colour);
        let mut text = egui::text::LayoutJob::default();
        text.append(name, 0.0, format(TEXT));
        if let Some(remark) = remark {
            text.append(&remark, 6.0, format(FOLLOWER_COLOUR));
        }
        let text = painter.layout_job(text);
        Self { rect: Align2::CENTER_BOTTOM.anchor_size(at, text.size() + 2.0 * PLATE_MARGIN), text }
    }

    pub fn paint(self, painter: &Painter) {
        painter.rect_filled(self.rect, 4, Color32::from_rgba_unmultiplied(16, 20, 28, 205));
        painter.galley(self.rect.min + PLATE_MARGIN, self.text, TEXT);
    }
}

impl Pin {
    /// How far a point is from the line between the pin's foot and the middle of its head, in points.
    pub fn distance(&self, point: Pos2) -> f32 {
        Rect::from_min_max(self.foot - vec2(0.0, HEAD_HEIGHT), self.foot).distance_to_pos(point)
    }

    /// Paints the pin and its name. A pin that `is_lit` is under the pointer, or selected.
    pub fn paint(&self, painter: &Painter, is_lit: bool) {
        let head = self.foot - vec2(0.0, HEAD_HEIGHT);
        // The outline leaves the head where a line from the foot touches it.
        let gap = (HEAD_RADIUS / HEAD_HEIGHT).acos();
        let on_head = |piece: u8| {
            let angle = gap + (std::f32::consts::TAU - 2.0 * gap) * f32::from(piece) / f32::from(HEAD_PIECES);
            head + HEAD_RADIUS * vec2(-angle.sin(), angle.cos())
        };
        let outline = (0..=HEAD_PIECES).map(on_head).chain([self.foot]).collect();
        let fill = if self.follows.is_some() { FOLLOWER_COLOUR } else { PIN_COLOUR };
        let edge =
            if is_lit { Stroke::new(2.0, ACCENT) } else { Stroke::new(1.0, Color32::from_black_alpha(200)) };
        painter.add(Shape::convex_polygon(outline, fill, edge));
        painter.circle_filled(head, 3.0, Color32::WHITE);
        self.plate(painter).paint(painter);
    }

    /// The plate with the pin's name, which stands just over its head.
    fn plate(&self, painter: &Painter) -> NamePlate {
        let remark = self.follows.as_ref().map(|names| format!("follows {names}"));
        NamePlate::new(painter, self.foot - vec2(0.0, HEAD_HEIGHT + HEAD_RADIUS + 3.0), &self.name, remark)
    }
}
