//! The bar under the terrain: its tools, the field that they draw on, and the field to show in false colour.

use egui::{Button, Ui};

use super::pen::works_on_ground;
use super::{Tool, brush, shapes, sites};
use crate::base::Result;
use crate::viewer::state::State;
use crate::viewer::state::focus::fields_before;
use crate::viewer::widgets::{self, key_button};

/// A tool that has only a bar.
pub struct GroundBar;

/// The list from which a field is chosen to be shown in false colour. Its first entry is the plain ground.
fn false_colour_list(ui: &mut Ui, state: &mut State, fields: &[String]) {
    let names = Vec::from_iter(["the ground"].into_iter().chain(fields.iter().map(String::as_str)));
    let current = names.iter().position(|name| Some(*name) == state.focus().false_colour()).unwrap_or(0);
    ui.label("Show").on_hover_text("Any field can be shown in false colour");
    if let Some(index) = widgets::choice(ui, &names, Some(current)) {
        state.focus_mut().set_false_colour((index > 0).then(|| names[index].into()));
    }
}

impl Tool for GroundBar {
    fn has_bar(&self, state: &State) -> bool {
        works_on_ground(state)
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        let fields = fields_before(state.recipe(), state.steps_shown());
        false_colour_list(ui, state, &fields);
        ui.separator();
        for (name, key) in [
            ("Brush", brush::KEY),
            ("Area", shapes::AREA_KEY),
            ("Rectangle", shapes::RECTANGLE_KEY),
            ("Gradient", shapes::GRADIENT_KEY),
            ("Road", shapes::ROAD_KEY),
            ("Site", sites::KEY),
        ] {
            key_button(ui, state, Button::selectable(state.focus().has_pen(key), name), key);
        }
        let Some(pen) = state.focus().pen().filter(|pen| pen.is_on_ground()) else { return Ok(()) };
        ui.separator();
        // A road or a site is always on the heights.
        if ![shapes::ROAD_KEY, sites::KEY].contains(&pen.key) {
            ui.label("on").on_hover_text("The field that is drawn on. Any but height can be a mask.");
            if let Some(field) = widgets::field(ui, &fields, &pen.field) {
                state.focus_mut().set_pen_field(field?);
            }
            ui.separator();
        }
        Ok(())
    }
}
