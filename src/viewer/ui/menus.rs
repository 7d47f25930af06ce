//! The menus at the top of the panel.

use egui::{Button, Ui};

use super::Viewer;
use super::gallery::{description, open_example};
use crate::ops::cells::pattern::Mode;
use crate::recipe::Recipe;
use crate::viewer::state::State;
use crate::viewer::state::document::Work;
use crate::viewer::state::shortcut::Shortcut::{Ctrl, CtrlShift, Plain};
use crate::viewer::state::shortcut::{Key, Shortcut};
use crate::viewer::tools::cells::put_pattern;
use crate::viewer::widgets::key_button;

macro_rules! patterns {
    ($($name:literal),*) => { [$(include_str!(concat!("../../../assets/patterns/", $name, ".rle"))),*] };
}

/// The built-in Life patterns, as RLE. Each starts with a line of `#N` and its name.
pub const PATTERNS: [&str; 9] = patterns![
    "glider",
    "spaceship",
    "pulsar",
    "gun",
    "r-pentomino",
    "acorn",
    "replicator",
    "wireworld",
    "ant"
];

/// Shows the three menus, and the buttons that undo and redo.
pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    ui.menu_button("File", |ui| file_menu(ui, &mut viewer.state));
    ui.menu_button("Examples", |ui| examples_menu(ui, &mut viewer.state));
    ui.menu_button("View", |ui| view_menu(ui, viewer));
    let state = &mut viewer.state;
    ui.add_enabled_ui(state.document().can_undo(), |ui| {
        key_button(ui, state, Button::new("Undo"), Ctrl(Key::Z))
    });
    ui.add_enabled_ui(state.document().can_redo(), |ui| {
        key_button(ui, state, Button::new("Redo"), Ctrl(Key::Y))
    });
}

fn file_menu(ui: &mut Ui, state: &mut State) {
    if ui.button("New").clicked() {
        state.attempt(|state| state.load(Work::default()));
    }
    let mut commands = vec![
        ("Open…", Ctrl(Key::O)),
        ("Save", Shortcut::SAVE),
        ("Save as…", CtrlShift(Key::S)),
        ("Export…", Ctrl(Key::E)),
        ("Screenshot", Plain(Key::F12)),
    ];
    if state.page().is_none() {
        commands.push(("Quit", Shortcut::QUIT));
    }
    for (name, shortcut) in commands {
        key_button(ui, state, Button::new(name).shortcut_text(shortcut.to_string()), shortcut);
    }
}

fn examples_menu(ui: &mut Ui, state: &mut State) {
    for (name, text) in Recipe::examples() {
        if ui.button(name).on_hover_text(description(text)).clicked() {
            state.attempt(|state| open_example(state, text));
        }
    }
    ui.menu_button("Patterns", |ui| {
        for text in PATTERNS {
            let name = text.lines().next().unwrap_or_default().trim_start_matches("#N ");
            if ui.button(name).clicked() {
                state.attempt(|state| put_pattern(state, text, Mode::Replace, None));
            }
        }
    });
}

fn view_menu(ui: &mut Ui, viewer: &mut Viewer) {
    let state = &mut viewer.state;
    key_button(ui, state, Button::selectable(state.view().flat, "Flat"), Key::T);
    key_button(ui, state, Button::selectable(state.view().edges, "Edges"), Key::E);
    key_button(ui, state, Button::selectable(state.view().partition, "Dungeon's partition"), Key::O);
    key_button(ui, state, Button::selectable(viewer.shows_help, "Keys"), Key::H);
    ui.checkbox(&mut viewer.has_all_effects, "Anti-aliasing and all effects");
    let slider = egui::Slider::new(&mut state.view_mut().exaggeration, 0.1..=10.0);
    ui.add(slider.logarithmic(true).text("exaggeration"));
}
