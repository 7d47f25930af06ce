//! What the panels hold: the menus, the recipe's knobs, the map's settings, the steps, and the selected step's
//! parameters. `layout` says where each goes.

use egui::{Align, Button, CollapsingHeader, Layout, Ui};

use super::{Viewer, focus, knobs, menus, parameters, settings, style};
use crate::viewer::state::State;
use crate::viewer::state::shortcut::Key;
use crate::viewer::widgets::key_button;

/// The most of the panel's height that the knobs and the settings take, as a fraction. The steps get the rest.
const MAX_KNOBS_FRACTION: f32 = 0.5;

/// Shows the recipe's panel, which has all but the parameters.
pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    menus::show(ui, viewer);
    ui.separator();
    show_knobs(ui, &mut viewer.state, MAX_KNOBS_FRACTION * ui.available_height());
    ui.separator();
    show_steps(ui, viewer);
}

/// Shows the recipe's knobs and then the map's settings, in no more than `max_height` points.
pub fn show_knobs(ui: &mut Ui, state: &mut State, max_height: f32) {
    focus::scrolled(ui, "knobs", max_height, &mut |ui| {
        state.attempt(|state| knobs::show(ui, state));
        let has_knobs = !state.recipe().variables().is_empty();
        // Each kind of recipe has a fold of its own, so that the settings fold when one with knobs is opened.
        let map = CollapsingHeader::new(style::heading_text(ui, "Map")).id_salt(("map", has_knobs));
        map.default_open(!has_knobs).show_unindented(ui, |ui| settings::show(ui, state));
    });
}

/// Shows the steps under their heading, in all the height that is left.
pub fn show_steps(ui: &mut Ui, viewer: &mut Viewer) {
    let Viewer { state, steps, .. } = viewer;
    ui.horizontal(|ui| {
        style::heading(ui, "Steps");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            key_button(ui, state, Button::new("Add a step"), Key::Slash);
            let shows_all = state.focus().shows_all();
            if shows_all || state.steps_shown() < state.recipe().steps().len() {
                key_button(ui, state, Button::new("End result").selected(shows_all), Key::End)
                    .on_hover_text("Shows the whole recipe, whichever step is chosen");
            }
        });
    });
    state.attempt(|state| steps.show(ui, state));
}

/// Shows the selected step's parameters, in all the height that is left.
pub fn show_parameters(ui: &mut Ui, state: &mut State) {
    focus::scrolled(ui, "parameters", f32::INFINITY, &mut |ui| {
        state.attempt(|state| parameters::show(ui, state))
    });
}
