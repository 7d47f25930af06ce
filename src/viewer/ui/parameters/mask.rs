//! The group of rows for a step's mask, which reads as a sentence: only where the slope is from 20° to 40°.

use egui::Ui;

use super::edit::Change;
use super::form::{Form, Request};
use super::table::{Parameter, read_point_formula};
use crate::formula::PointFormula;
use crate::ops::{CELLS, HEIGHT};
use crate::params::names::SLOPE;
use crate::params::{Kind, Param, Value};
use crate::viewer::ui::{formula_box, style};
use crate::viewer::widgets::choice_of_width;

/// What the list of masks calls having none.
const EVERYWHERE: &str = "(everywhere)";
/// What the list of masks calls a formula.
const FORMULA: &str = "(a formula)";
/// The formula that a mask's box opens with, to show what one is like.
const FIRST_FORMULA: &str = "slope < 30";

/// Shows those of the mask's parameters that apply.
pub fn show(ui: &mut Ui, form: &mut Form, params: &[&'static Param]) {
    ui.horizontal(|ui| {
        style::heading(ui, "Mask");
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let help = "Paints this step's mask on the ground, making one if it has none";
            if ui.button("Paint").on_hover_text(help).clicked() {
                form.requests.push(Request::PaintMask);
            }
        });
    });
    for param in params {
        let mut parameter = Parameter::of_step(form, param);
        parameter.subject += " mask";
        // The default edge depends on the values of a named field or a formula, but not on those of these.
        if param.name == "mask_soft" && [HEIGHT, SLOPE, CELLS].contains(&form.step.mask.name()) {
            parameter.left_out = None;
        }
        if let Kind::Mask = param.kind {
            show_source(ui, form, &parameter);
        } else {
            parameter.show(ui, form);
        }
    }
}

/// Shows the list of what a mask can be, and its formula if it is one.
fn show_source(ui: &mut Ui, form: &mut Form, parameter: &Parameter) {
    let heading = parameter.heading();
    let mask = &form.step.mask;
    let formula = mask.formula().map(PointFormula::text);
    let formula_id = form.formula_id(&heading.address);
    let shown = match mask.is_given() {
        _ if formula.is_some() || formula_box::is_open(ui, formula_id) => FORMULA,
        true => mask.name(),
        false => EVERYWHERE,
    };
    let fields = form.fields.iter().map(String::as_str);
    let names = Vec::from_iter([EVERYWHERE, FORMULA, SLOPE].into_iter().chain(fields).chain([CELLS]));

    let mut row = form.row(ui, &heading);
    let width = row.control.available_width();
    let chosen = row.control.name_inputs(&heading.caption, |ui| choice_of_width(ui, &names, shown, width));
    let value = match chosen.map(|index| names[index]).filter(|name| *name != shown) {
        Some(FORMULA) => {
            formula_box::offer(ui, formula_id, FIRST_FORMULA);
            None
        }
        Some(EVERYWHERE) => Some(Value::Unset),
        name => name.map(|name| Value::Text(name.into())),
    };
    if let Some(value) = value {
        form.ask(heading.address.clone(), Change::Set(value));
    }
    form.show_plain_menu(&mut row, &heading);
    form.show_formula(ui, &heading, formula, true, read_point_formula);
}
