//! The bar under the scene, with the tools for whatever is on it.

use egui::{Button, Pos2, Ui};

use super::fields;
use super::hud::ACCENT;
use super::keys::Action;
use super::panel::button;
use super::workbench::Workbench;
use crate::Layer;
use crate::level::catalogue::Catalogue;
use crate::level::edit::Kind;
use crate::recipe::Edges;

pub fn is_wanted(bench: &Workbench) -> bool {
    bench.life.drawing || bench.subject().is_some_and(|layer| layer != Layer::Height)
}

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    ui.add_space(3.0);
    ui.horizontal_wrapped(|ui| match bench.subject() {
        _ if bench.show.is_some() => playback(ui, bench),
        Some(Layer::Level) => level(ui, bench),
        Some(Layer::Dungeon) if !bench.life.drawing => {
            replay(ui, bench);
            button(ui, bench, Button::selectable(bench.view.partition, "Partition"), "O", Action::Partition);
            ui.weak("Green is the start and red the exit. A key has the colour of its lock.");
        }
        _ => life(ui, bench),
    });
    ui.add_space(1.0);
}

fn transport(ui: &mut Ui, bench: &mut Workbench, playing: bool, speed: String) {
    button(
        ui,
        bench,
        Button::new(if playing { "Pause" } else { "Play" }).min_size([52.0, 0.0].into()),
        "P",
        Action::Play,
    );
    button(ui, bench, Button::new("Step"), "Full stop", Action::Forward);
    button(ui, bench, Button::new("−"), "Slower: -", Action::Slower);
    ui.label(speed);
    button(ui, bench, Button::new("+"), "Faster: +", Action::Faster);
}

fn playback(ui: &mut Ui, bench: &mut Workbench) {
    transport(
        ui,
        bench,
        bench.show.as_ref().is_some_and(|show| !show.paused),
        format!("{}×", bench.show_speed),
    );
    button(ui, bench, Button::new("Skip to the end"), "Esc", Action::Cancel);
}

fn replay(ui: &mut Ui, bench: &mut Workbench) {
    ui.add_enabled_ui(bench.replayable().is_some(), |ui| {
        button(ui, bench, Button::new("Watch it being built"), "P", Action::Play)
    });
}

fn life(ui: &mut Ui, bench: &mut Workbench) {
    button(ui, bench, Button::new("Back"), "Comma", Action::Back);
    transport(ui, bench, bench.life.playing, format!("{} a frame", bench.life.speed));
    ui.separator();
    bench.attempt(|bench| {
        let current = bench.runner.world.lineage.automaton(&bench.next_life(1)?);
        let rule = fields::rule(ui, current.rule).unwrap_or(Ok(current.rule));
        ui.label("edges");
        let edges = fields::choice(ui, Edges::NAMES, Some(current.edges as usize))
            .map_or(current.edges, |index| Edges::ALL[index]);
        let chosen = crate::kernels::Automaton { rule: rule?, edges };
        if chosen != current {
            (bench.life.chosen, bench.life.recording) = (Some(chosen), false);
        }
        Ok(())
    });
    ui.separator();
    let hint = "D. The left button draws, the right erases and the middle pans. Ctrl+V pastes RLE.";
    button(ui, bench, Button::selectable(bench.life.drawing, "Draw"), hint, Action::Draw);
    ui.weak(if bench.life.drawing { "right button erases" } else { "population" });
    graph(ui, &bench.life.graph);
}

fn graph(ui: &mut Ui, counts: &std::collections::VecDeque<(u64, u64)>) {
    let (rect, response) = ui.allocate_exact_size([170.0, 20.0].into(), egui::Sense::hover());
    ui.painter().rect_filled(rect, 3, ui.visuals().extreme_bg_color);
    let (Some((first, _)), Some((last, _)), Some(most)) =
        (counts.front(), counts.back(), counts.iter().map(|(_, population)| *population).max())
    else {
        return;
    };
    let inner = rect.shrink(2.0);
    let point = |(generation, population): &(u64, u64)| -> Pos2 {
        inner.lerp_inside([
            (generation - first) as f32 / (last - first).max(1) as f32,
            1.0 - *population as f32 / most.max(1) as f32,
        ])
    };
    ui.painter().line(counts.iter().map(point).collect(), (1.2, ACCENT));
    response.on_hover_text(format!("Population from generation {first} to {last}; the most is {most}"));
}

fn level(ui: &mut Ui, bench: &mut Workbench) {
    replay(ui, bench);
    ui.menu_button("Add", |ui| {
        let mut offer = |ui: &mut Ui, name: &str, kind: Kind| {
            if ui.button(name).clicked() {
                bench.editor.adding = Some(kind);
            }
        };
        let catalogue = Catalogue::built_in();
        for size in catalogue.sizes.keys() {
            let types = |ui: &mut Ui| {
                catalogue
                    .types
                    .keys()
                    .for_each(|kind| offer(ui, kind, Kind::Asteroid(size.clone(), kind.clone())))
            };
            ui.menu_button(format!("{size} asteroid"), types);
        }
        ui.menu_button("entity", |ui| {
            catalogue.entities.keys().for_each(|rule| offer(ui, rule, Kind::Entity(rule.clone())))
        });
        ui.menu_button("resource", |ui| {
            catalogue.resources.keys().for_each(|kind| offer(ui, kind, Kind::Resource(kind.clone())))
        });
    });
    ui.add_enabled_ui(bench.editor.selected.is_some(), |ui| {
        button(ui, bench, Button::new("Turn left"), "Shift+R", Action::Rotate(-15.0));
        button(ui, bench, Button::new("Turn right"), "R", Action::Rotate(15.0));
        button(ui, bench, Button::new("Delete"), "Delete", Action::Delete);
    });
    match (bench.flaws().len(), &bench.editor.adding) {
        (_, Some(_)) => ui.colored_label(ACCENT, "Click where it should go"),
        (0, _) => ui.weak("Drag anything to move it"),
        (count, _) => ui.colored_label(super::scene::ALARM, format!("Broken rules: {count}")),
    };
}
