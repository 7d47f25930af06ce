//! The selected step's parameters: those that apply, with the values in force.

use egui::{RichText, Ui};

use super::controls::{self, Known};
use super::{ACCENT, State};
use crate::base::Result;
use crate::ops::mask::Mask;
use crate::ops::{Common, HEIGHT, NoHints};
use crate::params::{Changes, Kind, Param, Params, Value, Values};
use crate::recipe::{Recipe, Step};
use crate::viewer::tools::brush;
use crate::viewer::widgets::tidy;
use crate::world::Plan;

/// What a new mask on heights or slopes starts from, since it needs a bound.
const FIRST_MASK_LOW: f64 = 20.0;

/// One that has no effect is still shown if it was given, so that it can be taken away.
fn applies(step: &Step, param: &Param) -> bool {
    let ignored =
        step.operation.ignores().into_iter().chain(step.mask.ignores()).flat_map(|(names, _)| names);
    let is_idle = ignored.into_iter().any(|name| *name == param.name) && step.values.given(param).is_none();
    match Common::table().iter().position(|common| common.name == param.name) {
        // The list of steps has the box that enables one.
        Some(index) => index > 0 && step.effects().is_random,
        None => !is_idle && step.why_excluded(param).is_none(),
    }
}

/// What must change with a parameter for the step to stay sound.
fn consequences(step: &Step, param: &'static Param, value: &Value) -> Changes {
    let alternatives = step.editor_hints().alternatives();
    let is_rival = |other: &&Param| {
        other.name != param.name && [other.name, param.name].iter().all(|name| alternatives.contains(name))
    };
    let mut changes = Changes::from_iter(
        step.declaration.params.iter().filter(is_rival).map(|other| (other, Value::Unset)),
    );
    let mut values = Values::clone(&step.values);
    values.set(param, value.clone());
    let mask = Mask::read(&values);
    if mask.name() != step.mask.name() {
        // One field's bounds mean nothing in another.
        let mask_low = (mask.field() == Some(HEIGHT)).then_some(FIRST_MASK_LOW);
        let fresh = Mask {
            mask: mask.mask.clone(),
            mask_low,
            mask_invert: mask.mask_invert && mask.field().is_some(),
            ..Mask::default()
        };
        changes.extend(fresh.changes_from(&mask));
    }
    changes
}

pub fn show(ui: &mut Ui, state: &mut State) -> Result<()> {
    let Some((index, step)) = state.selected_step().map(|(index, step)| (index, step.clone())) else {
        ui.weak("The recipe is empty. Add a step, choose an example, or press N, C or K.");
        return Ok(());
    };
    let declaration = step.declaration;
    ui.label(RichText::new(step.op()).heading().color(ACCENT));
    ui.weak(declaration.help.replace('`', ""));
    if step.edited_level().is_some() {
        ui.label("This level was edited by hand. Saving writes it beside the recipe.");
        return Ok(());
    }
    let world = &state.world().state;
    let mut changes = step.editor_hints().values_in_force(world);
    let mut values = Values::clone(&step.values);
    changes.iter().for_each(|(param, value)| values.set(param, value.clone()));
    let default_op = (declaration.read)(&Values::default());
    let default_hints = default_op.capabilities().editor_hints.unwrap_or(&NoHints);
    let mut usual = Values(default_hints.values_in_force(world));
    for (param, value) in step.editor_hints().suggested_values(world) {
        usual.set(param, if let Value::Real(real) = value { Value::Real(tidy(real)) } else { value });
    }
    let known = Known { usual, fields: state.fields_before(index), paints_mask: false.into() };
    let params = declaration.all_params().filter(|param| applies(&step, param));
    let changed = ui.push_id((index, step.op()), |ui| controls::table(ui, params, &values, &known));
    if known.paints_mask.get()
        && let Some(name) = state.mask_to_paint()?
    {
        state.focus.pen = None;
        state.toggle_pen(brush::KEY, &name);
    }
    let Some((param, value)) = changed.inner else { return Ok(()) };
    let value = value?;
    // Giving one list can change what the others default to, so all are then given.
    changes.retain(|_| matches!(value, Value::Rows(_)));
    changes.extend(consequences(&step, param, &value));
    changes.push((param, value));
    let changed = step.with(changes)?;
    let is_new_name = !state.fields_before(usize::MAX).iter().any(|name| *name == *changed.field);
    state.drag(format!("{index} {}", param.name), |recipe| {
        recipe.steps[index] = changed.clone();
        if is_new_name && Plan::check_order(recipe).is_err() {
            rename(recipe, &step.field, &changed.field)
        } else {
            Ok(())
        }
    })
}

/// Gives a field a new name in every step.
fn rename(recipe: &mut Recipe, old: &str, new: &str) -> Result<()> {
    for step in &mut recipe.steps {
        let names_it = |(param, value): &(&Param, &Value)| {
            matches!(param.kind, Kind::Field | Kind::Mask) && value.text() == Some(old)
        };
        let changes = Changes::from_iter(
            step.values.iter().filter(names_it).map(|(param, _)| (param, Value::Text(new.into()))),
        );
        *step = step.with(changes)?;
    }
    Ok(())
}
