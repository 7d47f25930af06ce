//! The menus at the top of the panel.

use egui::{Button, Ui};

use super::gallery::{description, open_example};
use super::{State, Viewer};
use crate::ops::cells::pattern::Mode;
use crate::recipe::Recipe;
use crate::viewer::state::document::Work;
use crate::viewer::tools::cells::put_pattern;
use crate::viewer::widgets::{key_button, key_caption};

macro_rules! patterns {
    ($($name:literal),*) => { [$(include_str!(concat!("../../../assets/patterns/", $name, ".rle"))),*] };
}

/// Each starts with a line of `#N` and its name.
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

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let state = &mut viewer.state;
    ui.menu_button("File", |ui| {
        if ui.button("New").clicked() {
            state.attempt(|state| state.load(Work::default()));
        }
        for (name, key) in [
            ("Open…", "ctrl+o"),
            ("Save", "ctrl+s"),
            ("Save as…", "ctrl+shift+s"),
            ("Export…", "ctrl+e"),
            ("Screenshot", "F12"),
        ]
        .into_iter()
        .chain(state.storing.page.is_none().then_some(("Quit", "ctrl+q")))
        {
            key_button(ui, state, Button::new(name).shortcut_text(key_caption(key)), key);
        }
    });
    ui.menu_button("Examples", |ui| examples(ui, state));
    ui.menu_button("View", |ui| {
        key_button(ui, state, Button::selectable(state.view.flat, "Flat"), "t");
        key_button(ui, state, Button::selectable(state.view.edges, "Edges"), "e");
        key_button(ui, state, Button::selectable(state.view.partition, "Dungeon's partition"), "o");
        key_button(ui, state, Button::selectable(viewer.help, "Keys"), "h");
        ui.checkbox(&mut viewer.fine, "Anti-aliasing and all effects");
        let slider = egui::Slider::new(&mut state.view.exaggeration, 0.1..=10.0);
        ui.add(slider.logarithmic(true).text("exaggeration"));
    });
    ui.add_enabled_ui(state.document.can_undo(), |ui| key_button(ui, state, Button::new("Undo"), "ctrl+z"));
    ui.add_enabled_ui(state.document.can_redo(), |ui| key_button(ui, state, Button::new("Redo"), "ctrl+y"));
}

fn examples(ui: &mut Ui, state: &mut State) {
    let is_clicked =
        |(name, text): &(&str, &str)| ui.button(*name).on_hover_text(description(text)).clicked();
    if let Some((_, text)) = Recipe::examples().filter(is_clicked).last() {
        state.attempt(|state| open_example(state, text));
    }
    ui.menu_button("Patterns", |ui| {
        let name = |text: &'static str| text.lines().next().unwrap_or_default().trim_start_matches("#N ");
        if let Some(text) = PATTERNS.into_iter().filter(|text| ui.button(name(text)).clicked()).last() {
            state.attempt(|state| put_pattern(state, text, Mode::Replace, None).map(drop));
        }
    });
}
