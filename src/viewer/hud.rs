//! The whole interface's layout, and the cards that lie over the scene.

use std::time::Duration;

use egui::{Align2, Color32, Rect, RichText, Ui};

use super::keys::{Action, HELP};
use super::workbench::Workbench;
use super::{panel, scene, toolbar};
use crate::Layer;

pub const ACCENT: Color32 = Color32::from_rgb(255, 196, 110);
const TEXT: Color32 = Color32::from_gray(222);
const PANEL_WIDTH: f32 = 292.0;
const SHORTEST_WITH_HELP: f32 = 400.0;
/// Work that ends sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(300);

pub fn style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.interaction.selectable_labels = false;
        (style.visuals.panel_fill, style.visuals.window_fill) =
            (Color32::from_rgb(22, 26, 35), Color32::from_rgb(28, 33, 44));
        style.visuals.selection.bg_fill = Color32::from_rgb(52, 86, 130);
        style.visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        style.visuals.widgets.inactive.fg_stroke.color = TEXT;
        style.visuals.widgets.inactive.bg_fill = Color32::from_rgb(52, 59, 75);
        style.visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(46, 53, 68);
    });
}

/// Lays everything out, and gives the part of the window that is left for the scene.
pub fn show(ui: &mut Ui, bench: &mut Workbench) -> Rect {
    if bench.panel && ui.available_width() > 1.5 * PANEL_WIDTH {
        egui::Panel::left("recipe")
            .exact_size(PANEL_WIDTH)
            .resizable(false)
            .show(ui, |ui| panel::show(ui, bench));
    }
    if bench.help && ui.available_height() > SHORTEST_WITH_HELP {
        egui::Panel::bottom("keys").resizable(false).show(ui, help);
    }
    if bench.panel && toolbar::is_wanted(bench) {
        egui::Panel::bottom("tools").resizable(false).show(ui, |ui| toolbar::show(ui, bench));
    }
    let area = ui.available_rect_before_wrap();
    bench.attempt(|bench| scene::show(ui, area, bench));

    card(ui, area, "status", Align2::LEFT_TOP, |ui| status(ui, bench));
    if !bench.offers.is_empty() {
        card(ui, area, "offer", Align2::RIGHT_TOP, |ui| offer(ui, bench));
    }
    let running = bench
        .runner
        .task
        .as_ref()
        .map(|(task, _)| (task.started, task.label.lock().clone(), task.monitor.fraction()));
    let writing =
        bench.export.as_ref().map(|task| (task.started, task.label.lock().clone(), task.monitor.fraction()));
    // A longer message is given longer to be read.
    bench
        .message
        .take_if(|(message, since)| since.elapsed().as_secs_f32() > 4.0 + message.len() as f32 / 12.0);
    if let Some((_, label, fraction)) =
        running.or(writing).filter(|(started, ..)| started.elapsed() > PATIENCE)
    {
        card(ui, area, "progress", Align2::CENTER_BOTTOM, |ui| {
            ui.horizontal(|ui| {
                ui.label(label);
                ui.add(egui::ProgressBar::new(fraction).desired_width(140.0));
                panel::button(ui, bench, egui::Button::new("Cancel"), "Esc", Action::Cancel);
            });
        });
    } else if let Some((message, _)) = &bench.message {
        let text = ui.painter().layout(
            message.clone(),
            egui::FontId::proportional(14.0),
            TEXT,
            (area.width() - 60.0).clamp(60.0, 620.0),
        );
        card(ui, area, "message", Align2::CENTER_BOTTOM, |ui| drop(ui.label(text)));
    }
    if let Some(mut dialog) = bench.dialog.take() {
        bench.dialog = dialog.show(ui, bench).then_some(dialog);
    }
    if !ui.input(|input| input.pointer.any_down()) {
        bench.document.end_gesture();
    }
    area
}

/// A dark card, which reads over a white edge picture as well as over the scene.
fn card(context: &egui::Context, area: Rect, name: &str, corner: Align2, content: impl FnOnce(&mut Ui)) {
    let frame = egui::Frame::new()
        .fill(Color32::from_rgba_unmultiplied(16, 20, 28, 225))
        .corner_radius(6)
        .inner_margin(8);
    let place = egui::Area::new(egui::Id::unique(name))
        .pivot(corner)
        .fixed_pos(corner.pos_in_rect(&area.shrink(8.0)));
    place.fade_in(false).constrain(false).interactable(["offer", "progress"].contains(&name)).show(
        context,
        |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            frame.show(ui, content)
        },
    );
}

fn table<'a>(ui: &mut Ui, name: &str, rows: impl IntoIterator<Item = (&'a str, &'a str)>) {
    egui::Grid::new(name).min_col_width(66.0).min_row_height(14.0).spacing([6.0, 0.0]).show(ui, |ui| {
        for (key, meaning) in rows {
            ui.label(RichText::new(key).size(12.0).color(ACCENT));
            ui.label(RichText::new(meaning).size(12.0));
            ui.end_row();
        }
    });
}

fn help(ui: &mut Ui) {
    let mut text = egui::text::LayoutJob::default();
    for (keys, meaning) in HELP {
        // Lines break only between entries.
        for (words, colour, gap) in [(keys, ACCENT, "\u{a0}"), (meaning, TEXT, "     ")] {
            text.append(
                &(words.replace(' ', "\u{a0}") + gap),
                0.0,
                egui::TextFormat::simple(egui::FontId::proportional(12.0), colour),
            );
        }
    }
    ui.add_space(2.0);
    ui.label(text);
}

fn status(ui: &mut Ui, bench: &Workbench) {
    let world = &bench.runner.world;
    let mut rows = vec![("Frames", format!("{:.0} a second", 1.0 / bench.frame_seconds))];
    if world.contents.has(Layer::Cells) {
        let population = bench.life.graph.back().map_or(0, |(_, population)| *population);
        rows.extend([("Generation", grouped(world.generation())), ("Population", grouped(population))]);
    }
    rows.extend((!bench.help).then(|| ("H", "shows the keys".into())));
    table(ui, "figures", rows.iter().map(|(name, text)| (*name, text.as_str())));
}

fn offer(ui: &mut Ui, bench: &mut Workbench) {
    let age = bench
        .offers
        .last()
        .and_then(|path| path.metadata().ok()?.modified().ok()?.elapsed().ok())
        .unwrap_or_default();
    let age = match age.as_secs() / 60 {
        minutes @ ..120 => format!("{minutes} min"),
        minutes @ ..2880 => format!("{} hours", minutes / 60),
        minutes => format!("{} days", minutes / 1440),
    };
    let more = if bench.offers.len() > 1 {
        format!(", and {} older", bench.offers.len() - 1)
    } else {
        String::new()
    };
    ui.label(format!("Unsaved work from {age} ago{more}"));
    ui.horizontal(|ui| {
        for (answer, restore) in [("Restore", true), ("Discard", false)] {
            if ui.button(answer).clicked() {
                bench.attempt(|bench| bench.answer_offer(restore));
            }
        }
        if ui.button("Later").clicked() || (bench.document.now.unsaved && bench.document.can_undo()) {
            bench.offers.clear();
        }
    });
}

/// A count with its thousands apart.
fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}
