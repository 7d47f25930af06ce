//! The panel of the selected step's parameters: its label, its op's own parameters, and then its mask.
//!
//! The panel is made from the op's declaration alone. Showing it changes nothing: each row adds what the user asks for to
//! the [`Form`], and those requests are carried out at the end.

mod edit;
mod flow;
mod form;
mod mask;
mod new_knob;
mod part;
mod properties;
mod slot;
mod table;
mod text;

use egui::Ui;

use super::style;
use crate::base::{Result, SharedSort};
use crate::ops::mask::Mask;
use crate::ops::parts::r#use::Use;
use crate::ops::{Common, TargetField};
use crate::params::{Address, Param, Params, Value};
use crate::recipe::Step;
use crate::viewer::state::{State, wording};
use crate::viewer::widgets;
use edit::{Change, Editor};
use form::{Form, Request};

/// Shows the selected step's parameters, and makes any edit that the user asks for.
pub fn show(ui: &mut Ui, state: &mut State) -> Result<()> {
    let Some((index, step)) = state.selected_step() else {
        ui.weak("The recipe is empty. Add a step, choose an example, or press N, C or K.");
        return Ok(());
    };
    let editor = Editor::new(index, step, &state.world().state);
    let mut form = Form::new(state, step, &editor);
    ui.push_id(form.id, |ui| show_form(ui, &mut form));

    let mut requests = form.requests;
    // The click that removes an entry may also enter what was typed in a later one.
    requests.order_by_key(|request| matches!(request, Request::Change(_, Change::RemoveEntry(_))));
    requests.into_iter().try_for_each(|request| request.carry_out(state, &editor))
}

fn show_form(ui: &mut Ui, form: &mut Form) {
    let step = form.step;
    show_title(ui, form);
    if step.edited_level().is_some() {
        ui.label("This level was edited or pinned by hand. Saving writes it beside the recipe.");
        return;
    }
    ui.separator();
    let field = if step.declaration.takes_field { TargetField::table() } else { &[] };
    // The title has a step's label, and the list of steps switches it off, but only this panel can show a formula.
    let common = Common::table().iter().filter(|param| match param.name {
        "variant" => step.effects().is_random,
        "enabled" => step.expression_at(&Address::of("enabled")).is_some(),
        _ => false,
    });
    let mut params = Vec::from_iter(step.declaration.params.iter().chain(field).chain(common));
    params.retain(|param| applies(step, param));

    if step.get::<Use>().is_some() {
        part::show_knobs(ui, form);
        ui.separator();
    }
    table::show(ui, form, &params);
    if step.declaration.takes_mask {
        ui.separator();
        mask::show(ui, form, &Vec::from_iter(Mask::table().iter().filter(|param| applies(step, param))));
    }
}

/// Shows which step this is, the box for its label, and what it does.
fn show_title(ui: &mut Ui, form: &mut Form) {
    let step = form.step;
    style::heading(ui, &format!("Step {}: {}", form.editor.index + 1, wording::op_title(step)));
    let width = ui.available_width();
    let label = step.label().unwrap_or_default();
    if let Some(typed) = widgets::named_text(ui, "Label", label, "Label this step", width) {
        let label = if typed.trim().is_empty() { Value::Unset } else { Value::Text(typed.trim().into()) };
        form.ask(Address::of("label"), Change::Set(label));
    }
    ui.weak(part::description(step).unwrap_or_else(|| step.declaration.help.replace('`', "")));
}

/// Whether the panel shows a parameter. One that has no effect is still shown if it was given, so that it can be
/// taken away.
fn applies(step: &Step, param: &Param) -> bool {
    let mut ignored =
        step.operation.ignores().into_iter().chain(step.mask.ignores()).flat_map(|(names, _)| names);
    let is_idle = ignored.any(|name| *name == param.name) && step.values.given(param).is_none();
    !is_idle && step.why_excluded(param).is_none()
}
