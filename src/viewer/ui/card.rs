//! A card: a dark box that floats over the scene, and reads as well over a white picture of edges as over the ground.

use egui::{Align2, Color32, Rect, Ui};

/// The gap between a card and the edge of the scene, in points.
const MARGIN: f32 = 8.0;

/// How far a card may lie from its place, in points, which allows for rounding to whole pixels.
const MAX_OFFSET: f32 = 2.0;

/// Where a card lies, and whether it takes the mouse.
pub struct Card {
    /// A name that no other card has.
    pub name: &'static str,
    /// The corner or edge of the scene that the card lies against.
    pub anchor: Align2,
    /// Whether the card has buttons. If not, the mouse goes through it to the scene.
    pub is_clickable: bool,
}

impl Card {
    /// Shows the card over a scene that fills `area`.
    pub fn show(&self, ui: &Ui, area: Rect, content: impl FnOnce(&mut Ui)) {
        let fill = Color32::from_rgba_unmultiplied(16, 20, 28, 225);
        let position = self.anchor.pos_in_rect(&area.shrink(MARGIN));
        let layer = egui::Area::new(egui::Id::unique(self.name)).pivot(self.anchor).fixed_pos(position);
        let shown = layer.fade_in(false).constrain(false).interactable(self.is_clickable).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            egui::Frame::new().fill(fill).corner_radius(6).inner_margin(8).show(ui, content)
        });
        // egui places a card by its size in the previous frame, so one that has changed its size needs another.
        if self.anchor.pos_in_rect(&shown.response.rect).distance(position) > MAX_OFFSET {
            ui.request_repaint();
        }
    }
}
