//! The list of keys under the scene. It has only those that apply to what is on screen and to the tool in use.

use egui::Ui;

use super::Viewer;
use super::steady::steady_height;
use crate::viewer::state::State;
use crate::viewer::tools::KeyHelp;
use crate::viewer::widgets::{ACCENT, TEXT};

/// The interface's own entries, which follow the tools'.
fn own_keys(state: &State) -> Vec<KeyHelp> {
    let is_drawing = state.focus().pen().is_some();
    let mut keys = vec![
        if is_drawing { ("Esc", "put the tool down") } else { ("/", "add a step") },
        ("Ctrl+Z Y", "undo, redo"),
    ];
    if !is_drawing {
        keys.extend((!state.recipe().steps().is_empty()).then_some(("Shift+V", "variations")));
        keys.extend((state.recipe().steps().len() > 1).then_some(("Shift+N", "graph")));
        let is_on_page = state.page().is_some();
        keys.push(if is_on_page { ("Ctrl+O S E", "open, save, export") } else { ("Ctrl+S Q", "save, quit") });
    }
    keys.extend([("\\", "panels"), ("H", "hide these")]);
    keys
}

/// Shows each key with what it does, as one paragraph.
pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let state = &viewer.state;
    // Spaces within an entry do not break, so that lines end only between entries.
    let unbroken = |words: &str| words.replace(' ', "\u{a0}");
    let format = |colour| egui::TextFormat::simple(egui::FontId::proportional(12.0), colour);
    let mut text = egui::text::LayoutJob::default();
    for (keys, meaning) in viewer.tools.iter().flat_map(|tool| tool.help(state)).chain(own_keys(state)) {
        if !text.is_empty() {
            text.append("     ", 0.0, format(TEXT));
        }
        text.append(&(unbroken(keys) + "\u{a0}"), 0.0, format(ACCENT));
        text.append(&unbroken(meaning), 0.0, format(TEXT));
    }
    steady_height(ui, state.shown().layer(), &mut |ui| {
        ui.add_space(2.0);
        ui.label(text.clone());
    });
}
