//! Keeping the scene still while the strips under it change.
//!
//! The tools' bar and the list of keys wrap to more or fewer lines as tools are picked up and put down. If the scene took
//! the room that they left, the ground would jump just as the user aimed at it.

use egui::Ui;

use crate::ops::Layer;

/// Shows a strip's content. The strip does not get lower until its width changes, or the `layer` on screen does.
pub fn steady_height(ui: &mut Ui, layer: Option<Layer>, content: &mut dyn FnMut(&mut Ui)) {
    let id = ui.next_auto_id().with("steady height");
    let setting = (ui.available_width(), layer);
    let earlier: Option<((f32, Option<Layer>), f32)> = ui.data(|data| data.get_temp(id));
    let least = earlier.filter(|(then, _)| *then == setting).map_or(0.0, |(_, height)| height);
    let strip = ui.scope(|ui| {
        ui.set_min_height(least);
        content(ui);
    });
    ui.data_mut(|data| {
        data.insert_temp(id, (setting, strip.response.rect.height()));
    });
}
