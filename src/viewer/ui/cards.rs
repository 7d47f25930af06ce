//! The cards that lie over the scene: figures, progress, messages and the offer of unsaved work.

use std::time::Duration;

use egui::{Align2, Color32, Rect, RichText, Ui};

use super::{ACCENT, State, TEXT, Viewer};
use crate::ops::Layer;
use crate::viewer::tools::lens::is_on_grid;
use crate::viewer::tools::{SceneArea, draw};
use crate::viewer::widgets::{figure, key_button};

/// Work that ends sooner shows no progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(150);

pub fn show(ui: &mut Ui, scene: &SceneArea, viewer: &mut Viewer) {
    let area = scene.response.rect;
    if viewer.gallery.is_none() {
        card(ui, area, "status", Align2::LEFT_TOP, false, |ui| status(ui, scene, viewer));
        scene.lens.iter().for_each(|lens| super::legend::show(ui, area, &viewer.state, lens));
    }
    let state = &mut viewer.state;
    if !state.storing.offers.is_empty() {
        card(ui, area, "offer", Align2::RIGHT_TOP, true, |ui| offer(ui, state));
    }
    // A longer message is given longer to be read.
    let reading_seconds = |message: &str| 4.0 + message.len() as f32 / 12.0;
    let stays = state.fails();
    state
        .message
        .take_if(|(message, since)| !stays && since.elapsed().as_secs_f32() > reading_seconds(message));
    if let Some((message, since)) = state.message.as_ref().filter(|_| !stays) {
        ui.request_repaint_after_secs(reading_seconds(message) - since.elapsed().as_secs_f32());
    }
    let progress = state.tasks().next().cloned();
    if progress.is_some() {
        ui.request_repaint_after(PROGRESS_INTERVAL);
    }
    if let Some(progress) = progress.filter(|progress| progress.started.elapsed() > PROGRESS_DELAY) {
        card(ui, area, "progress", Align2::CENTER_BOTTOM, true, |ui| {
            ui.horizontal(|ui| {
                ui.label(progress.label.lock().clone());
                ui.add(egui::ProgressBar::new(progress.monitor.fraction()).desired_width(140.0));
                key_button(ui, state, egui::Button::new("Cancel"), "Escape");
            });
        });
    } else if let Some((message, _)) = &state.message {
        // It keeps clear of the legend in the corner.
        let width = (area.width() - 440.0).clamp(200.0, 620.0);
        let text = ui.painter().layout(message.clone(), egui::FontId::proportional(14.0), TEXT, width);
        card(ui, area, "message", Align2::CENTER_BOTTOM, false, |ui| drop(ui.label(text)));
    }
}

/// A dark card, which reads over a white edge picture as well as over the scene.
pub fn card(ui: &Ui, area: Rect, name: &str, corner: Align2, clickable: bool, content: impl FnOnce(&mut Ui)) {
    let fill = Color32::from_rgba_unmultiplied(16, 20, 28, 225);
    let position = corner.pos_in_rect(&area.shrink(8.0));
    let place = egui::Area::new(egui::Id::unique(name)).pivot(corner).fixed_pos(position);
    place.fade_in(false).constrain(false).interactable(clickable).show(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        egui::Frame::new().fill(fill).corner_radius(6).inner_margin(8).show(ui, content)
    });
}

fn status(ui: &mut Ui, scene: &SceneArea, viewer: &Viewer) {
    let world = viewer.state.world();
    let rate =
        viewer.frame_seconds.map_or("at rest".into(), |seconds| format!("{:.0} a second", 1.0 / seconds));
    let mut rows = vec![("Frames", rate)];
    if viewer.state.subject() == Some(Layer::Cells) || viewer.state.has_pen(draw::KEY) {
        let (_, population) = viewer.state.shown.population;
        rows.extend([("Generation", grouped(world.generation())), ("Population", grouped(population))]);
        if let Some(point) = scene.pointer().filter(|_| viewer.state.shows_cells()) {
            let cell = scene.framing.cell(scene.cell_place(point));
            rows.push(("Cell", format!("{}, {}", cell.x, cell.y)));
        }
    }
    let state = &viewer.state;
    if state.steps_shown() < state.recipe().steps().len() {
        rows.push(("Showing", format!("step {} of {}", state.steps_shown(), state.recipe().steps().len())));
    }
    rows.extend(state.guides().full_size.map(|_| ("Preview", world.size().to_string())));
    if let Some(lens) = &scene.lens
        && let Some(place) =
            scene.pointer().and_then(|point| lens.place(point)).filter(|place| is_on_grid(*place))
    {
        let [east, south] = (place * lens.lengths).to_array().map(figure);
        rows.extend([
            ("Position", format!("{east} east, {south} south")),
            ("Place", format!("[{:.3}, {:.3}]", place.x, place.y)),
            ("Height", figure(lens.height(place))),
            ("Slope", format!("{:.1}°", lens.slope(place))),
        ]);
        rows.extend(state.overlay().zip(lens.value(place)).map(|((name, _), value)| (name, figure(value))));
    }
    rows.extend((!viewer.help).then(|| ("H", "shows the keys".into())));
    egui::Grid::new("figures").min_col_width(66.0).min_row_height(14.0).spacing([6.0, 0.0]).show(ui, |ui| {
        for (name, figure) in rows {
            ui.label(RichText::new(name).size(12.0).color(ACCENT));
            ui.label(RichText::new(figure).size(12.0));
            ui.end_row();
        }
    });
}

fn offer(ui: &mut Ui, state: &mut State) {
    let offers = &state.storing.offers;
    let age = offers.last().and_then(|path| path.metadata().ok()?.modified().ok()?.elapsed().ok());
    let age = match age.unwrap_or_default().as_secs() / 60 {
        minutes @ ..120 => format!("{minutes} min"),
        minutes @ ..2880 => format!("{} hours", minutes / 60),
        minutes => format!("{} days", minutes / 1440),
    };
    let more = if offers.len() > 1 { format!(", and {} older", offers.len() - 1) } else { String::new() };
    ui.label(format!("Unsaved work from {age} ago{more}"));
    ui.horizontal(|ui| {
        for (answer, restore) in [("Restore", true), ("Discard", false)] {
            if ui.button(answer).clicked() {
                state.attempt(|state| state.answer_offer(restore));
            }
        }
        if ui.button("Later").clicked() || (state.document.now.unsaved && state.document.can_undo()) {
            state.storing.offers.clear();
        }
    });
}

/// A count with its thousands apart.
fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}
