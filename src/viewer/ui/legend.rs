//! What a map has in its corner: north, a scale bar, and the meaning of the colours.

use egui::{Align2, Color32, FontId, Rect, RichText, Sense, Ui, vec2};
use glam::DVec2;

use super::{ACCENT, State, TEXT, cards};
use crate::render::{FALSE_COLOURS, Overlay};
use crate::viewer::tools::lens::{Lens, is_on_grid};
use crate::viewer::widgets::{figure, tidy};

const LONGEST_BAR: f32 = 130.0;

/// The longest of 1, 2 and 5 times a power of ten that fits, and its points. In perspective it holds at the middle.
fn scale_bar(lens: &Lens, area: Rect, east: DVec2) -> Option<(f64, f32)> {
    let middle = lens.place(area.center()).filter(|place| is_on_grid(*place)).unwrap_or(DVec2::splat(0.5));
    let probe = 0.01 * lens.extent();
    let [from, to] =
        [middle, middle + east * probe / lens.lengths].map(|place| lens.point_at(place, lens.height(middle)));
    let points_per_length = f64::from(from?.distance(to?)) / probe;
    let most = f64::from(LONGEST_BAR) / points_per_length;
    let length = [5.0, 2.0, 1.0]
        .map(|digit| digit * 10f64.powf(most.log10().floor()))
        .into_iter()
        .find(|length| *length <= most)?;
    length.is_normal().then_some((tidy(length), (length * points_per_length) as f32))
}

fn north(ui: &mut Ui, yaw: f32) {
    let (rect, response) = ui.allocate_exact_size(vec2(40.0, 40.0), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "north"));
    let way = vec2(-yaw.sin(), -yaw.cos());
    for (tip, colour) in [(way, ACCENT), (-way, Color32::from_gray(130))] {
        let corners = [9.0 * tip, 3.5 * tip.rot90(), -3.5 * tip.rot90()].map(|corner| rect.center() + corner);
        ui.painter().add(egui::Shape::convex_polygon(corners.into(), colour, egui::Stroke::NONE));
    }
    ui.painter().text(
        rect.center() + 16.0 * way,
        Align2::CENTER_CENTER,
        "N",
        FontId::proportional(11.0),
        TEXT,
    );
}

fn colours(ui: &mut Ui, [low, high]: [f64; 2]) {
    ui.label(RichText::new(figure(low)).size(12.0));
    let (rect, _) = ui.allocate_exact_size(vec2(110.0, 10.0), Sense::hover());
    let mut mesh = egui::Mesh::default();
    for (index, [red, green, blue]) in (0..).zip(FALSE_COLOURS) {
        let across = index as f32 / (FALSE_COLOURS.len() - 1) as f32;
        [0.0, 1.0].into_iter().for_each(|down| {
            mesh.colored_vertex(rect.lerp_inside([across, down]), Color32::from_rgb(red, green, blue))
        });
        mesh.indices.extend(
            (index > 0)
                .then(|| [0, 1, 2, 1, 2, 3].map(|corner| 2 * index - 2 + corner))
                .into_iter()
                .flatten(),
        );
    }
    ui.painter().add(mesh);
    ui.label(RichText::new(figure(high)).size(12.0));
}

pub fn show(ui: &Ui, area: Rect, state: &State, lens: &Lens) {
    let yaw = if state.view.flat { 0.0 } else { state.view.camera.yaw.to_radians() };
    cards::card(ui, area, "legend", Align2::RIGHT_BOTTOM, false, |ui| {
        if let Some((name, overlay)) = state.overlay() {
            ui.horizontal(|ui| {
                let is_tint = matches!(overlay, Overlay::Tint(_));
                ui.label(
                    RichText::new(if is_tint { format!("Tinted by {name}") } else { name.into() })
                        .size(12.0)
                        .color(ACCENT),
                );
                state.shown.overlay_range.inspect(|range| colours(ui, range.map(|end| end.to_f64())));
            });
        }
        ui.horizontal(|ui| {
            north(ui, yaw);
            let (rect, response) = ui.allocate_exact_size(vec2(LONGEST_BAR, 40.0), Sense::hover());
            let Some((length, points)) = scale_bar(lens, area, DVec2::from_angle(yaw.into())) else { return };
            let left = rect.left_center() + vec2(0.0, 10.0);
            let corners = [[0.0, -5.0], [0.0, 0.0], [points, 0.0], [points, -5.0]];
            ui.painter().line(corners.map(|corner| left + egui::Vec2::from(corner)).into(), (1.5, TEXT));
            ui.painter().text(
                left + vec2(0.5 * points, -4.0),
                Align2::CENTER_BOTTOM,
                length,
                FontId::proportional(12.0),
                TEXT,
            );
            response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Image, true, format!("scale {length}"))
            });
        });
    });
}
