//! The bar over the terrain: its tools, the field that they draw on, and the field to show in false colour.

use egui::{Button, Ui};

use super::{State, Tool, brush, shapes};
use crate::base::Result;
use crate::ops::CELLS;
use crate::viewer::widgets::{self, key_button};

pub struct GroundBar;

impl Tool for GroundBar {
    async fn press(&mut self, _: &mut State, _: &str) -> Result<bool> {
        Ok(false)
    }

    fn has_bar(&self, state: &State) -> bool {
        state.shows_terrain() && !super::works_on_cells(state)
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        let fields = state.fields_before(state.steps_shown());
        let names = Vec::from_iter(["the ground"].into_iter().chain(fields.iter().map(String::as_str)));
        let shown = names.iter().position(|name| Some(*name) == state.focus.field.as_deref());
        ui.label("Show").on_hover_text("Any field can be shown in false colour");
        if let Some(index) = widgets::choice(ui, &names, shown.or(Some(0))) {
            state.focus.field = (index > 0).then(|| names[index].into());
        }
        ui.separator();
        for (name, key) in [
            ("Brush", brush::KEY),
            ("Area", shapes::AREA),
            ("Gradient", shapes::GRADIENT),
            ("Road", shapes::ROAD),
        ] {
            key_button(ui, state, Button::selectable(state.has_pen(key), name), key);
        }
        let Some(pen) = state.focus.pen.as_mut().filter(|pen| pen.field != CELLS) else { return Ok(()) };
        ui.separator();
        if pen.key != shapes::ROAD {
            ui.label("on").on_hover_text("The field that is drawn on. Any but height can be a mask.");
            pen.field = widgets::field(ui, &fields, &pen.field).transpose()?.unwrap_or(pen.field.clone());
            ui.separator();
        }
        Ok(())
    }
}
