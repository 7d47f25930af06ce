//! The ways of reading the ground's shape: contours, a hillshade, and where the sun is. They change only the picture.

use egui::{Align2, Button, Color32, DragValue, FontId, Popup, PopupCloseBehavior, Sense, Ui, Vec2};

use super::pen::works_on_ground;
use super::{KeyHelp, Tool};
use crate::base::Result;
use crate::render::View;
use crate::viewer::state::State;
use crate::viewer::state::shortcut::{Key, Shortcut};
use crate::viewer::widgets::{ACCENT, TEXT, key_button, tidy};

const CONTOURS_KEY: Shortcut = Shortcut::Shift(Key::C);
const HILLSHADE_KEY: Shortcut = Shortcut::Shift(Key::H);
/// The radius of the dial of the sky, in points.
const DIAL_RADIUS: f32 = 56.0;
/// The room around the dial for the compass's letters, in points.
const DIAL_MARGIN: f32 = 16.0;

/// The tool that switches contours and the hillshade on and off, and moves the sun.
pub struct Relief;

/// The direction on screen of a bearing, for a camera with this yaw. Both are in degrees.
fn direction_of(bearing: f32, yaw: f32) -> Vec2 {
    Vec2::angled((bearing - yaw - 90.0).to_radians())
}

/// The sky as a disc, on which the sun is dragged. The rim is the horizon, and the middle is straight up. The top is
/// where the camera looks, so that the light comes from the same side in the scene as on the dial.
fn sun_dial(ui: &mut Ui, [bearing, height]: &mut [f32; 2], yaw: f32) {
    let (rect, response) =
        ui.allocate_exact_size(Vec2::splat(2.0 * (DIAL_RADIUS + DIAL_MARGIN)), Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "the sun in the sky"));
    if response.dragged()
        && let Some(pointer) = response.interact_pointer_pos()
    {
        let outward = (pointer - rect.center()) / DIAL_RADIUS;
        *bearing = (outward.angle().to_degrees() + 90.0 + yaw).round().rem_euclid(360.0);
        let heights = View::SUN_HEIGHTS;
        *height = (90.0 * (1.0 - outward.length())).round().clamp(*heights.start(), *heights.end());
    }
    let painter = ui.painter();
    let faint = egui::Stroke::new(1.0, Color32::from_white_alpha(30));
    painter.circle(rect.center(), DIAL_RADIUS, ui.visuals().extreme_bg_color, faint);
    for thirds in [1.0, 2.0] {
        painter.circle_stroke(rect.center(), DIAL_RADIUS * thirds / 3.0, faint);
    }
    for (letter, bearing) in [("N", 0.0), ("E", 90.0), ("S", 180.0), ("W", 270.0)] {
        let at = rect.center() + direction_of(bearing, yaw) * (DIAL_RADIUS + 0.55 * DIAL_MARGIN);
        painter.text(at, Align2::CENTER_CENTER, letter, FontId::proportional(11.0), TEXT);
    }
    let sun = rect.center() + direction_of(*bearing, yaw) * DIAL_RADIUS * (1.0 - *height / 90.0);
    painter.line_segment([rect.center(), sun], (1.0, ACCENT));
    painter.circle_filled(sun, 7.0, ACCENT);
}

/// The dial, the same two angles as numbers, and a button that puts the sun back.
fn sun_controls(ui: &mut Ui, view: &mut View) {
    sun_dial(ui, &mut view.sun, if view.flat { 0.0 } else { view.camera.yaw });
    let [bearing, height] = &mut view.sun;
    egui::Grid::new("sun").show(ui, |ui| {
        for (name, degrees, range) in
            [("Direction", bearing, 0.0..=360.0), ("Height", height, View::SUN_HEIGHTS)]
        {
            let label = ui.label(name);
            let editor = DragValue::new(degrees).range(range).clamp_existing_to_range(false);
            ui.add(editor.max_decimals(1).suffix("°")).labelled_by(label.id);
            ui.end_row();
        }
    });
    if ui.add_enabled(view.sun != View::DEFAULT_SUN, Button::new("Reset")).clicked() {
        view.sun = View::DEFAULT_SUN;
    }
}

/// The height between contours as it is drawn, which can be changed, and a button that makes it automatic again.
fn interval_controls(ui: &mut Ui, state: &mut State) {
    let drawn = state.viewport().last_frame().contour_interval;
    let chosen = &mut state.view_mut().contour_interval;
    let Some(mut interval) = chosen.map(f64::from).or(drawn).map(tidy) else { return };
    let speed = 0.01 * interval;
    let label = ui.label("every").on_hover_text("The height between two contours. Every fifth is bolder.");
    let editor = DragValue::new(&mut interval).speed(speed).range(View::CONTOUR_INTERVALS);
    if ui.add(editor.update_while_editing(false)).labelled_by(label.id).changed() {
        *chosen = Some(tidy(interval) as f32);
    }
    if chosen.is_some()
        && ui.button("Auto").on_hover_text("Suits the interval to the ground's relief").clicked()
    {
        *chosen = None;
    }
}

impl Tool for Relief {
    fn help(&self, state: &State) -> Vec<KeyHelp> {
        let applies = works_on_ground(state) && state.shown().has_terrain() && state.focus().pen().is_none();
        if applies { vec![("Shift+C H", "contours, hillshade")] } else { Vec::new() }
    }

    async fn press(&mut self, state: &mut State, shortcut: Shortcut) -> Result<bool> {
        match shortcut {
            // If these keys were left untaken, they would be offered again with no Shift, and C would seed cells.
            CONTOURS_KEY | HILLSHADE_KEY if !works_on_ground(state) => {
                state.say("Contours and the hillshade are drawn only on terrain")
            }
            CONTOURS_KEY => state.view_mut().contours ^= true,
            HILLSHADE_KEY => state.view_mut().hillshade ^= true,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn has_bar(&self, state: &State) -> bool {
        // A tool that draws needs the bar's room for its own controls.
        works_on_ground(state) && state.focus().pen().is_none()
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        ui.separator();
        key_button(ui, state, Button::selectable(state.view().contours, "Contours"), CONTOURS_KEY);
        if state.view().contours {
            interval_controls(ui, state);
        }
        key_button(ui, state, Button::selectable(state.view().hillshade, "Hillshade"), HILLSHADE_KEY);
        let button = ui.button("Sun").on_hover_text("Where the light comes from");
        Popup::menu(&button)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| sun_controls(ui, state.view_mut()));
        Ok(())
    }
}
