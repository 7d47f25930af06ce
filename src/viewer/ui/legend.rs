//! What the terrain has in its corner, as a map does: a compass, a scale bar, and the meaning of the colours.

use egui::{Align2, Color32, FontId, Rect, RichText, Sense, Ui, vec2};
use glam::DVec2;

use super::card::Card;
use crate::render::{FALSE_COLOURS, Overlay};
use crate::viewer::state::State;
use crate::viewer::tools::projection::{GroundProjection, is_on_grid};
use crate::viewer::widgets::{ACCENT, TEXT, format_length, tidy};

const CARD: Card = Card { name: "legend", anchor: Align2::RIGHT_BOTTOM, is_clickable: false };
/// The longest that the scale bar may be, in points.
const MAX_BAR_POINTS: f32 = 130.0;

/// A round length on the ground, and how long that is on the screen.
struct ScaleBar {
    length: f64,
    points: f32,
}

impl ScaleBar {
    /// The longest bar that fits of 1, 2 or 5 times a power of ten. In perspective it is true only at the middle of
    /// the scene's `area`, along the direction on the ground that is `rightward` on screen.
    fn measure(ground: &GroundProjection, area: Rect, rightward: DVec2) -> Option<Self> {
        let middle =
            ground.place(area.center()).filter(|place| is_on_grid(*place)).unwrap_or(DVec2::splat(0.5));
        let probe_length = 0.01 * ground.extent();
        let height = ground.height(middle);
        let from = ground.point_at(middle, height)?;
        let to = ground.point_at(middle + rightward * probe_length / ground.lengths, height)?;
        let points_per_length = f64::from(from.distance(to)) / probe_length;
        let max_length = f64::from(MAX_BAR_POINTS) / points_per_length;
        let power_of_ten = 10f64.powf(max_length.log10().floor());
        let length = [5.0, 2.0, 1.0]
            .into_iter()
            .map(|digit| digit * power_of_ten)
            .find(|length| *length <= max_length)?;
        length
            .is_normal()
            .then_some(Self { length: tidy(length), points: (length * points_per_length) as f32 })
    }
}

/// Shows the scale bar, or keeps its room if there is none.
fn show_scale_bar(ui: &mut Ui, bar: Option<ScaleBar>) {
    let (rect, response) = ui.allocate_exact_size(vec2(MAX_BAR_POINTS, 40.0), Sense::hover());
    let Some(ScaleBar { length, points }) = bar else { return };
    let left = rect.left_center() + vec2(0.0, 10.0);
    let corners = [[0.0, -5.0], [0.0, 0.0], [points, 0.0], [points, -5.0]];
    ui.painter().line(corners.map(|corner| left + egui::Vec2::from(corner)).into(), (1.5, TEXT));
    let above_middle = left + vec2(0.5 * points, -4.0);
    ui.painter().text(above_middle, Align2::CENTER_BOTTOM, length, FontId::proportional(12.0), TEXT);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, format!("scale {length}")));
}

/// Shows a needle that points north, for a camera whose `yaw` is in radians.
fn show_compass(ui: &mut Ui, yaw: f32) {
    let (rect, response) = ui.allocate_exact_size(vec2(40.0, 40.0), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "north"));
    let north = vec2(-yaw.sin(), -yaw.cos());
    for (tip, colour) in [(north, ACCENT), (-north, Color32::from_gray(130))] {
        let corners = [9.0 * tip, 3.5 * tip.rot90(), -3.5 * tip.rot90()].map(|corner| rect.center() + corner);
        ui.painter().add(egui::Shape::convex_polygon(corners.into(), colour, egui::Stroke::NONE));
    }
    ui.painter().text(
        rect.center() + 16.0 * north,
        Align2::CENTER_CENTER,
        "N",
        FontId::proportional(11.0),
        TEXT,
    );
}

/// Shows the ramp of false colours between the values of its two ends.
fn show_colour_ramp(ui: &mut Ui, [low, high]: [f64; 2]) {
    ui.label(RichText::new(format_length(low)).size(12.0));
    let (rect, _) = ui.allocate_exact_size(vec2(110.0, 10.0), Sense::hover());
    let mut mesh = egui::Mesh::default();
    for (index, [red, green, blue]) in (0..).zip(FALSE_COLOURS) {
        let across = index as f32 / (FALSE_COLOURS.len() - 1) as f32;
        let colour = Color32::from_rgb(red, green, blue);
        mesh.colored_vertex(rect.lerp_inside([across, 0.0]), colour);
        mesh.colored_vertex(rect.lerp_inside([across, 1.0]), colour);
        if index > 0 {
            // Two triangles join this pair of vertices to the pair before.
            let first = 2 * (index - 1);
            mesh.add_triangle(first, first + 1, first + 2);
            mesh.add_triangle(first + 1, first + 2, first + 3);
        }
    }
    ui.painter().add(mesh);
    ui.label(RichText::new(format_length(high)).size(12.0));
}

/// Shows the legend over a scene that fills `area`.
pub fn show(ui: &Ui, area: Rect, state: &State, ground: &GroundProjection) {
    let yaw = if state.view().flat { 0.0 } else { state.view().camera.yaw.to_radians() };
    CARD.show(ui, area, |ui| {
        if let Some((name, overlay)) = state.shown().overlay() {
            let title =
                if matches!(overlay, Overlay::Tint(_)) { format!("Tinted by {name}") } else { name.into() };
            ui.horizontal(|ui| {
                ui.label(RichText::new(title).size(12.0).color(ACCENT));
                if let Some(range) = state.viewport().last_frame().overlay_range {
                    show_colour_ramp(ui, range.map(|end| end.to_f64()));
                }
            });
        }
        if let Some(interval) = state.viewport().last_frame().contour_interval {
            ui.label(RichText::new(format!("Contours every {}", interval as f32)).size(12.0));
        }
        ui.horizontal(|ui| {
            show_compass(ui, yaw);
            show_scale_bar(ui, ScaleBar::measure(ground, area, DVec2::from_angle(yaw.into())));
        });
    });
}
