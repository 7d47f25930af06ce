//! The cards that lie over the scene: figures, progress, messages and the offer of unsaved work.

use std::time::Duration;

use egui::{Align2, Rect, RichText, Ui};

use super::card::Card;
use super::{Viewer, kept, legend};
use crate::ops::Layer;
use crate::viewer::state::State;
use crate::viewer::state::shortcut::Key;
use crate::viewer::state::task::Progress;
use crate::viewer::tools::draw;
use crate::viewer::tools::projection::is_on_grid;
use crate::viewer::tools::scene::SceneArea;
use crate::viewer::widgets::{TEXT, format_length, key_button};

const FIGURES_CARD: Card = Card { name: "status", anchor: Align2::LEFT_TOP, is_clickable: false };
const OFFER_CARD: Card = Card { name: "offer", anchor: Align2::RIGHT_TOP, is_clickable: true };
const PANELS_CARD: Card = Card { name: "panels", anchor: Align2::LEFT_BOTTOM, is_clickable: true };
const PROGRESS_CARD: Card = Card { name: "progress", anchor: Align2::CENTER_BOTTOM, is_clickable: true };
const MESSAGE_CARD: Card = Card { name: "message", anchor: Align2::CENTER_BOTTOM, is_clickable: false };

/// Work that ends sooner than this shows no progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);
/// The time between two drawings of the progress bar.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(150);
/// The width of the progress bar, in points. With its button it fits on a phone.
const PROGRESS_WIDTH: f32 = 190.0;
/// The seconds for which even the shortest message is shown.
const MIN_MESSAGE_SECONDS: f32 = 4.0;
/// A message is shown for one more second for each this many characters.
const CHARACTERS_READ_PER_SECOND: f32 = 12.0;
/// The width that a message leaves free on each side, in points, so that it keeps clear of the legend.
const LEGEND_WIDTH: f32 = 220.0;
/// A scene that is lower than this many points, as over a phone's sheet, has a legend only to explain false colours.
const MIN_HEIGHT_FOR_LEGEND: f32 = 300.0;

/// A line of the card of figures: a name and its value.
type Figure<'a> = (&'a str, String);

/// Shows each card that has something to say.
pub fn show(ui: &mut Ui, scene: &SceneArea, viewer: &mut Viewer, is_scene_covered: bool) {
    let area = scene.response.rect;
    if !is_scene_covered {
        show_figures(ui, scene, viewer);
        let has_room = area.height() >= MIN_HEIGHT_FOR_LEGEND || viewer.state.shown().overlay().is_some();
        if let Some(ground) = scene.ground.as_ref().filter(|_| has_room) {
            legend::show(ui, area, &viewer.state, ground);
        }
    }
    let state = &mut viewer.state;
    if !viewer.shows_panel {
        PANELS_CARD.show(ui, area, |ui| {
            key_button(ui, state, egui::Button::new("Panels"), Key::Backslash);
        });
    }
    if !state.store().offers().is_empty() {
        OFFER_CARD.show(ui, area, |ui| kept::show(ui, state));
    }
    expire_message(ui, state);
    if state.is_busy() {
        ui.request_repaint_after(PROGRESS_INTERVAL);
    }
    let progress = state.tasks().next().cloned();
    match progress {
        Some(progress) if progress.started.elapsed() > PROGRESS_DELAY => {
            show_progress(ui, area, state, &progress)
        }
        _ => show_message(ui, area, state),
    }
}

/// Clears a message that has had time to be read, or else asks for a frame at that time. While the recipe fails, the
/// message stays.
fn expire_message(ui: &Ui, state: &mut State) {
    let Some(message) = state.messages().current() else { return };
    if state.fails() {
        return;
    }
    let lifetime = MIN_MESSAGE_SECONDS + message.text.len() as f32 / CHARACTERS_READ_PER_SECOND;
    let seconds_left = lifetime - message.since.elapsed().as_secs_f32();
    if seconds_left < 0.0 {
        state.messages_mut().clear();
    } else {
        ui.request_repaint_after_secs(seconds_left);
    }
}

fn show_message(ui: &Ui, area: Rect, state: &State) {
    let Some(message) = state.messages().current() else { return };
    // In a narrow scene the message covers the legend, or it would be a word to a line.
    let width = (area.width() - 2.0 * LEGEND_WIDTH).clamp(320.0, 620.0).min(area.width() - 40.0);
    let text = ui.painter().layout(message.text.clone(), egui::FontId::proportional(14.0), TEXT, width);
    MESSAGE_CARD.show(ui, area, |ui| {
        ui.label(text);
    });
}

fn show_progress(ui: &Ui, area: Rect, state: &mut State, progress: &Progress) {
    PROGRESS_CARD.show(ui, area, |ui| {
        ui.horizontal(|ui| {
            ui.vertical(|ui| {
                ui.set_max_width(PROGRESS_WIDTH);
                ui.add(egui::Label::new(progress.label()).truncate());
                ui.add(egui::ProgressBar::new(progress.monitor.fraction()).desired_height(6.0));
            });
            key_button(ui, state, egui::Button::new("Cancel"), Key::Escape);
        });
    });
}

/// Shows the frame rate while anything moves, and figures about what is on screen and under the pointer.
fn show_figures(ui: &Ui, scene: &SceneArea, viewer: &Viewer) {
    let state = &viewer.state;
    let mut figures = Vec::new();
    if state.shown().layer() == Some(Layer::Cells) || state.focus().has_pen(draw::KEY) {
        figures.extend(cell_figures(scene, state));
    }
    let step_count = state.recipe().steps().len();
    if state.steps_shown() < step_count {
        figures.push(("Showing", format!("step {} of {step_count}", state.steps_shown())));
    }
    if state.shown().guides().full_size.is_some() {
        figures.push(("Preview", state.world().size().to_string()));
    }
    figures.extend(ground_figures(scene, state));
    // The rate comes and goes, so it is last, where it moves no other line.
    figures.extend(viewer.frame_seconds.map(|seconds| ("Frames", format!("{:.0} a second", 1.0 / seconds))));
    if figures.is_empty() {
        return;
    }
    FIGURES_CARD.show(ui, scene.response.rect, |ui| {
        let grid = egui::Grid::new("figures").min_col_width(66.0).min_row_height(14.0).spacing([6.0, 0.0]);
        grid.show(ui, |ui| {
            for (name, value) in figures {
                ui.label(RichText::new(name).size(12.0).weak());
                ui.label(RichText::new(value).size(12.0));
                ui.end_row();
            }
        });
    });
}

/// The generation, the population and the cell under the pointer.
fn cell_figures(scene: &SceneArea, state: &State) -> Vec<Figure<'static>> {
    let mut figures = vec![
        ("Generation", with_commas(state.world().generation())),
        ("Population", with_commas(state.viewport().last_frame().census.population)),
    ];
    if state.shown().is_cell_grid()
        && let Some(point) = scene.pointer()
    {
        let cell = scene.cell_at(point);
        figures.push(("Cell", format!("{}, {}", cell.x, cell.y)));
    }
    figures
}

/// Figures about the ground under the pointer, which are none if the pointer is not over the grid.
fn ground_figures<'a>(scene: &SceneArea, state: &'a State) -> Vec<Figure<'a>> {
    let (Some(ground), Some(point)) = (&scene.ground, scene.pointer()) else { return Vec::new() };
    let Some(place) = ground.place(point).filter(|place| is_on_grid(*place)) else { return Vec::new() };
    let [east, south] = (place * ground.lengths).to_array().map(format_length);
    let mut figures = vec![
        ("Position", format!("{east} east, {south} south")),
        ("Place", format!("[{:.3}, {:.3}]", place.x, place.y)),
        ("Height", format_length(ground.height(place))),
        ("Slope", format!("{:.1}°", ground.slope(place))),
    ];
    if let Some((name, _)) = state.shown().overlay()
        && let Some(value) = ground.false_colour_value(place)
    {
        figures.push((name, format_length(value)));
    }
    figures
}

/// A count with commas between its thousands.
fn with_commas(count: u64) -> String {
    if count < 1000 {
        count.to_string()
    } else {
        format!("{},{:03}", with_commas(count / 1000), count % 1000)
    }
}
