//! The menus, as a bar at the top of the recipe's panel or as a list in a phone's sheet.

use egui::{Button, Ui};

use super::gallery::GROUPS;
use super::icons::{self, Icon};
use super::{Viewer, graph, style};
use crate::ops::cells::pattern::Mode;
use crate::viewer::state::State;
use crate::viewer::state::document::Work;
use crate::viewer::state::shortcut::Shortcut::{Ctrl, CtrlShift, Plain, Shift};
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

/// Undo or redo, as a button shows it.
pub struct HistoryCommand {
    pub name: &'static str,
    pub icon: Icon,
    pub shortcut: Shortcut,
    pub is_enabled: bool,
}

/// Undo, and then redo.
pub fn history_commands(state: &State) -> [HistoryCommand; 2] {
    let document = state.document();
    [
        HistoryCommand {
            name: "Undo",
            icon: icons::UNDO,
            shortcut: Ctrl(Key::Z),
            is_enabled: document.can_undo(),
        },
        HistoryCommand {
            name: "Redo",
            icon: icons::REDO,
            shortcut: Ctrl(Key::Y),
            is_enabled: document.can_redo(),
        },
    ]
}

/// Shows a bar with the three menus, and the buttons that undo and redo.
pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let padding = ui.spacing().button_padding;
    let padded = move |style: &mut egui::Style| {
        egui::containers::menu::menu_style(style);
        style.spacing.button_padding = padding;
    };
    egui::MenuBar::new().style(padded).config(egui::containers::menu::MenuConfig::new().style(padded)).ui(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.menu_button("File", |ui| file_menu(ui, &mut viewer.state));
            ui.menu_button("Examples", |ui| examples_menu(ui, viewer));
            ui.menu_button("View", |ui| view_menu(ui, viewer));
            let commands = history_commands(&viewer.state);
            ui.add_space(
                (ui.available_width() - commands.len() as f32 * ui.spacing().interact_size.y).max(0.0),
            );
            for HistoryCommand { name, icon, shortcut, is_enabled } in commands {
                let button = ui.add_enabled_ui(is_enabled, |ui| icon.button(ui, name)).inner;
                if button.on_hover_text(format!("{name}. Key: {shortcut}")).clicked() {
                    viewer.state.queue_press(shortcut);
                }
            }
        },
    );
}

/// Shows the menus' entries as one list, for a phone's sheet. The gallery stands for the examples.
pub fn show_unfolded(ui: &mut Ui, viewer: &mut Viewer) {
    ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
        gallery_entry(ui, viewer);
        style::heading(ui, "File");
        file_menu(ui, &mut viewer.state);
        style::heading(ui, "View");
        view_menu(ui, viewer);
        style::heading(ui, "Life patterns");
        patterns_menu(ui, &mut viewer.state);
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

fn gallery_entry(ui: &mut Ui, viewer: &mut Viewer) {
    if ui.button("Gallery of examples").clicked() {
        viewer.open_gallery();
    }
}

fn examples_menu(ui: &mut Ui, viewer: &mut Viewer) {
    gallery_entry(ui, viewer);
    ui.separator();
    let state = &mut viewer.state;
    for group in &GROUPS {
        ui.menu_button(group.title, |ui| {
            for example in group.examples() {
                if ui.button(example.name).on_hover_text(example.description()).clicked() {
                    state.attempt(|state| example.open(state));
                }
            }
        });
    }
    ui.menu_button("Life patterns", |ui| patterns_menu(ui, state));
}

fn patterns_menu(ui: &mut Ui, state: &mut State) {
    for text in PATTERNS {
        let name = text.lines().next().unwrap_or_default().trim_start_matches("#N ");
        if ui.button(name).clicked() {
            let put =
                |state: &mut State| state.attempt(|state| put_pattern(state, text, Mode::Replace, None));
            // Like an example, a built-in pattern is no work of the user's until it joins a file of theirs.
            if state.document().path().is_none() { state.without_marking_unsaved(put) } else { put(state) }
        }
    }
}

fn view_menu(ui: &mut Ui, viewer: &mut Viewer) {
    let state = &mut viewer.state;
    let variations = Shift(Key::V);
    key_button(ui, state, Button::new("Variations…").shortcut_text(variations.to_string()), variations);
    let graph_entry = Button::selectable(viewer.graph.is_some(), "Graph of the steps");
    key_button(ui, state, graph_entry.shortcut_text(graph::KEY.to_string()), graph::KEY);
    key_button(ui, state, Button::selectable(state.view().flat, "Flat"), Key::T);
    key_button(ui, state, Button::selectable(state.view().edges, "Edges"), Key::E);
    key_button(ui, state, Button::selectable(state.view().partition, "Dungeon's partition"), Key::O);
    key_button(ui, state, Button::selectable(viewer.shows_help, "Keys"), Key::H);
    key_button(ui, state, Button::new("Hide the panels"), Key::Backslash);
    ui.checkbox(&mut viewer.has_all_effects, "Anti-aliasing and all effects");
    let slider = egui::Slider::new(&mut state.view_mut().exaggeration, 0.1..=10.0);
    ui.add(slider.logarithmic(true).text("Exaggeration"));
}
