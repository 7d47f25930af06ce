//! What is written over the scene.

use egui::{Align2, Color32, Context, RichText, Ui};

use super::keys::HELP;

const ACCENT: Color32 = Color32::from_rgb(255, 196, 110);
const TEXT: Color32 = Color32::from_gray(225);

/// A dark card, which reads over a white edge picture as well as over the scene.
pub fn card(context: &Context, name: &str, anchor: Align2, content: impl FnOnce(&mut Ui)) {
    let fill = Color32::from_rgba_unmultiplied(16, 20, 28, 225);
    let frame = egui::Frame::new().fill(fill).corner_radius(6).inner_margin(10);
    let area =
        egui::Area::new(egui::Id::unique(name)).anchor(anchor, -10.0 * anchor.to_sign()).fade_in(false);
    area.show(context, |ui| {
        ui.visuals_mut().override_text_color = Some(TEXT);
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.style_mut().interaction.selectable_labels = false;
        frame.show(ui, content)
    });
}

pub fn table<'a>(ui: &mut Ui, name: &str, rows: impl IntoIterator<Item = (&'a str, &'a str)>) {
    egui::Grid::new(name).min_col_width(72.0).min_row_height(15.0).spacing([8.0, 1.0]).show(ui, |ui| {
        for (key, meaning) in rows {
            ui.label(RichText::new(key).color(ACCENT));
            ui.label(meaning);
            ui.end_row();
        }
    });
}

pub fn help(ui: &mut Ui, shown: bool) {
    if !shown {
        return table(ui, "hint", [("H", "keys")]);
    }
    for group in HELP {
        table(ui, group[0].0, group.iter().copied());
        ui.add_space(5.0);
    }
}

/// A count with its thousands apart.
pub fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}
