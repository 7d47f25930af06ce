//! The part of the panel that shows the selected step's parameters: those that apply, with the values in force.

use egui::{RichText, Ui};

use super::controls::{self, Edit, StepContext};
use crate::base::Result;
use crate::ops::mask::Mask;
use crate::ops::{CELLS, Common, HEIGHT, NoHints};
use crate::params::{Changes, Kind, MaskSource, Param, Params, Stated, Value, Values};
use crate::recipe::{Recipe, Step};
use crate::viewer::state::State;
use crate::viewer::state::document::Gesture;
use crate::viewer::state::focus::{all_fields, fields_before};
use crate::viewer::tools::brush;
use crate::viewer::widgets::{ACCENT, tidy};
use crate::world::Plan;

/// The `mask_low` that a new mask on heights or slopes starts with, since such a mask needs a bound.
const FIRST_MASK_LOW: f64 = 20.0;

/// Shows the selected step's parameters, and makes any edit that the user asks for.
pub fn show(ui: &mut Ui, state: &mut State) -> Result<()> {
    let Some((index, step)) = state.selected_step() else {
        ui.weak("The recipe is empty. Add a step, choose an example, or press N, C or K.");
        return Ok(());
    };
    let step = step.clone();
    ui.label(RichText::new(step.op()).heading().color(ACCENT));
    ui.weak(step.declaration.help.replace('`', ""));
    if step.edited_level().is_some() {
        ui.label("This level was edited by hand. Saving writes it beside the recipe.");
        return Ok(());
    }
    let in_force = step.editor_hints().values_in_force(&state.world().state);
    let mut values = Values::clone(&step.values);
    for (param, value) in &in_force {
        values.set(param, value.clone());
    }
    let context = StepContext {
        suggested: suggested_values(&step, state),
        fields: fields_before(state.recipe(), index),
        wants_mask_painted: false.into(),
    };
    let params = step.declaration.all_params().filter(|param| is_shown(&step, param));
    let edit = ui.push_id((index, step.op()), |ui| controls::table(ui, params, &values, &context)).inner;
    if context.wants_mask_painted.get() {
        let mask = mask_to_paint(state, index, &step)?;
        state.focus_mut().drop_pen();
        state.focus_mut().toggle_pen(brush::KEY, &mask);
    }
    let Some(Edit { param, value }) = edit else { return Ok(()) };
    let value = value?;
    // Giving one list can change what the other parameters default to, so all are then given as they were shown.
    let mut changes = if matches!(value, Value::Rows(_)) { in_force } else { Changes::new() };
    changes.extend(consequences(&step, param, &value));
    changes.push((param, value));
    let gesture = Gesture::Parameter { step: index, name: param.name };
    replace_step(state, gesture, index, step.with(changes)?)
}

/// Whether the panel shows a parameter. One that has no effect is still shown if it was given, so that it can be
/// taken away.
fn is_shown(step: &Step, param: &Param) -> bool {
    if Common::table().iter().any(|common| common.name == param.name) {
        // The list of steps has the others.
        return param.name == "variant" && step.effects().is_random;
    }
    let mut ignored =
        step.operation.ignores().into_iter().chain(step.mask.ignores()).flat_map(|(names, _)| names);
    let is_idle = ignored.any(|name| *name == param.name) && step.values.given(param).is_none();
    !is_idle && step.why_excluded(param).is_none()
}

/// The values that a step's parameters start from when the user first gives them.
fn suggested_values(step: &Step, state: &State) -> Values {
    let world = &state.world().state;
    let default_op = (step.declaration.read)(&Values::default());
    let default_hints = default_op.capabilities().editor_hints.unwrap_or(&NoHints);
    let mut suggested = Values(default_hints.values_in_force(world));
    for (param, value) in step.editor_hints().suggested_values(world) {
        suggested.set(param, if let Value::Real(real) = value { Value::Real(tidy(real)) } else { value });
    }
    suggested
}

/// What must change together with a parameter for the step to stay valid.
fn consequences(step: &Step, param: &'static Param, value: &Value) -> Changes {
    let mut changes = Changes::new();
    // Of parameters that are alternatives, only one may be given.
    let alternatives = step.editor_hints().alternatives();
    if alternatives.contains(&param.name) {
        for other in step.declaration.params {
            if other.name != param.name && alternatives.contains(&other.name) {
                changes.push((other, Value::Unset));
            }
        }
    }
    let mut values = Values::clone(&step.values);
    values.set(param, value.clone());
    let mask = Mask::read(&values);
    if mask.name() != step.mask.name() {
        // One field's bounds mean nothing in another.
        let fresh = Mask {
            mask: mask.mask.clone(),
            mask_low: (mask.field() == Some(HEIGHT)).then_some(FIRST_MASK_LOW),
            mask_invert: mask.mask_invert && mask.field().is_some(),
            ..Mask::default()
        };
        changes.extend(fresh.changes_from(&mask));
    }
    changes
}

/// Puts a changed step at `index`. If it gives its field a new name, and later steps would then lack the old one, the
/// field is renamed in all of them.
fn replace_step(state: &mut State, gesture: Gesture, index: usize, changed: Step) -> Result<()> {
    let field = String::from(&*changed.field);
    let is_new_name = !all_fields(state.recipe()).contains(&field);
    state.drag(gesture, |recipe| {
        let old = std::mem::replace(&mut recipe.steps[index], changed);
        if is_new_name && Plan::check_order(recipe).is_err() {
            rename_field(recipe, &old.field, &field)?;
        }
        Ok(())
    })
}

/// Gives a field a new name in every step that writes it, reads it or is masked by it.
fn rename_field(recipe: &mut Recipe, old: &str, new: &str) -> Result<()> {
    for step in &mut recipe.steps {
        let mut changes = Changes::new();
        for (param, value) in step.values.iter() {
            if matches!(param.kind, Kind::Field | Kind::Mask) && value.text() == Some(old) {
                changes.push((param, Value::Text(new.into())));
            }
        }
        *step = step.with(changes)?;
    }
    Ok(())
}

/// The name of the field that masks the step at `index`. If it has none that can be painted, it is given a new, empty
/// one, which a `brush` step just before it makes.
fn mask_to_paint(state: &mut State, index: usize, step: &Step) -> Result<String> {
    if let Some(name) = step.mask.field().filter(|name| ![HEIGHT, CELLS].contains(name)) {
        return Ok(name.into());
    }
    let taken = all_fields(state.recipe());
    let mut names = (1..).map(|number| format!("mask{number}"));
    let name = names.find(|name| !taken.contains(name)).expect("the numbers do not end");
    let empty: Step = format!("brush field={name} variant=0").parse()?;
    let mask = Stated::new(MaskSource::Name(name.as_str().into()));
    let masked = step.with(Mask { mask, ..Default::default() }.changes_from(&step.mask))?;
    state.edit(None, |recipe| {
        recipe.steps.splice(index..=index, [empty, masked]);
        Ok(())
    })?;
    state.focus_mut().select(Some(index + 1));
    Ok(name)
}
