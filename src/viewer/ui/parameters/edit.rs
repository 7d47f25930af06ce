//! Changing one value of a step, together with whatever must change with it.

use crate::base::{Result, refuse};
use crate::ops::mask::Mask;
use crate::ops::parts::r#use::Use;
use crate::ops::{HEIGHT, NoHints, State};
use crate::params::{Address, Changes, Expression, Kind, Param, Params, Segment, Value, Values};
use crate::recipe::{Recipe, Step};
use crate::viewer::state::focus::all_fields;
use crate::viewer::widgets::number::without_noise;
use crate::world::Plan;

/// The `mask_low` that a new mask on heights or slopes starts with, since such a mask needs a bound.
const FIRST_MASK_LOW: f64 = 20.0;

/// A change to the value at some address in a step.
#[derive(Clone)]
pub enum Change {
    /// Puts a formula or a plain value there.
    Write(Expression),
    /// Puts a value there as a recipe would write it, with any formulas that are inside it.
    Type(toml_edit::Value),
    /// Puts a checked value there. [`Value::Unset`] goes back to the default.
    Set(Value),
    /// Adds the entries of this list to the list there.
    Append(Value),
    /// Removes the entry with this index from the list there.
    RemoveEntry(usize),
}

impl Change {
    /// Makes the change to a checked value. A formula is no part of that, so a change that may hold one leaves it alone.
    fn make(&self, value: &mut Value) {
        match (self, &mut *value) {
            (Self::Set(new), _) => *value = new.clone(),
            (Self::Append(Value::Rows(more)), Value::Rows(rows)) => rows.extend_from_slice(more),
            (Self::Append(Value::Many(more)), Value::Many(entries)) => entries.extend_from_slice(more),
            (Self::Append(Value::Points(more)), Value::Points(all)) => {
                *all = [&**all, &**more].concat().into()
            }
            (Self::Append(list), _) => *value = list.clone(),
            (Self::RemoveEntry(index), Value::Rows(rows)) => drop(rows.remove(*index)),
            (Self::RemoveEntry(index), Value::Many(entries)) => drop(entries.remove(*index)),
            (Self::RemoveEntry(index), Value::Points(all)) => {
                *all = [&all[..*index], &all[index + 1..]].concat().into();
            }
            (Self::RemoveEntry(_) | Self::Write(_) | Self::Type(_), _) => {}
        }
    }

    /// Makes the change at the end of `way` inside a value of some kind. Each key on the way is given, if it was left out.
    fn make_inside(&self, value: &mut Value, kind: Kind, way: &[Segment]) {
        match (&mut *value, kind, way) {
            (_, _, []) => self.make(value),
            (Value::Rows(rows), Kind::Rows(keys), [Segment::Index(index), Segment::Key(name), rest @ ..]) => {
                if let (Some(row), Some(key)) =
                    (rows.get_mut(*index), keys.iter().find(|key| key.name == name))
                {
                    let mut inner = row.get(key).clone();
                    self.make_inside(&mut inner, key.kind, rest);
                    row.set(key, inner);
                }
            }
            (Value::Arguments(all), _, [Segment::Key(name)]) if matches!(self, Self::Set(Value::Unset)) => {
                all.retain(|(given, _)| **given != **name);
                if all.is_empty() {
                    *value = Value::Unset;
                }
            }
            _ => {}
        }
    }
}

/// What the panel knows of a step besides the step itself.
pub struct Editor {
    /// The step's index in the recipe.
    pub index: usize,
    /// The values of the parameters whose defaults depend on earlier steps, or on one another.
    in_force: Changes,
    /// What is shown for the parameters that are left out, where that is not their declared default.
    unstated: Values,
    /// The lists from which an empty one takes its first entry.
    pub examples: Values,
}

impl Editor {
    /// The editor of the step at `index`, in a world that is in this state.
    pub fn new(index: usize, step: &Step, world: &State) -> Self {
        let in_force = step.editor_hints().values_in_force(world);
        let mut unstated = Values(in_force.clone());
        let default_op = (step.declaration.read)(&Values::default());
        let mut examples =
            Values(default_op.capabilities().editor_hints.unwrap_or(&NoHints).values_in_force(world));
        for (param, value) in step.editor_hints().suggested_values(world) {
            match value {
                Value::Rows(_) => examples.set(param, value),
                Value::Real(real) => unstated.set(param, Value::Real(without_noise(real))),
                _ => unstated.set(param, value),
            }
        }
        Self { index, in_force, unstated, examples }
    }

    /// The value of one of the step's parameters, whether or not it was given.
    pub fn value<'a>(&'a self, step: &'a Step, param: &'a Param) -> &'a Value {
        step.values.given(param).unwrap_or_else(|| self.unstated.get(param))
    }

    /// Makes a change to the step in a recipe. The recipe must then be bound.
    pub fn change(&self, recipe: &mut Recipe, address: &Address, change: &Change) -> Result<()> {
        let step = &recipe.steps[self.index];
        let Some(param) = step.declaration.all_params().find(|param| param.name == address.parameter())
        else {
            refuse!(UnknownName: "{} has no parameter `{}`", step.op(), address.parameter());
        };
        let with_plain_change = || {
            let mut value = self.value(step, param).clone();
            change.make_inside(&mut value, param.kind, address.inner());
            self.with_value(step, param, value)
        };
        let changed = match change {
            Change::Write(expression) => {
                // A formula can be put only in a step that is valid without it, and that has the list in which it goes.
                let ready = if !address.inner().is_empty() {
                    with_plain_change()?
                } else if step.editor_hints().alternatives().contains(&param.name) {
                    let result = expression.evaluate(&*recipe.current_scope()?)?;
                    self.with_value(step, param, param.kind.check_result(param.name, &result)?)?
                } else if matches!(param.kind, Kind::Mask) && step.mask.formula().is_none() {
                    self.with_value(step, param, Value::Unset)?
                } else {
                    step.clone()
                };
                ready.with_expression(address, expression)?
            }
            Change::Type(value) => with_plain_change()?.with_toml(address, value.clone())?,
            _ => with_plain_change()?,
        };
        replace_step(recipe, self.index, changed)
    }

    /// A step with a new value for one parameter, and the other changes that keep it valid.
    fn with_value(&self, step: &Step, param: &'static Param, value: Value) -> Result<Step> {
        let mut changes = Changes::new();
        // Giving one list can change what the others default to, so all are then given as they were shown.
        if matches!(value, Value::Rows(_)) {
            changes.extend(
                self.in_force.iter().filter(|(other, _)| step.values.given(other).is_none()).cloned(),
            );
        }
        let alternatives = step.editor_hints().alternatives();
        let is_alternative = alternatives.contains(&param.name);
        if is_alternative {
            let others = step.declaration.params.iter().filter(|other| other.name != param.name);
            changes.extend(
                others.filter(|other| alternatives.contains(&other.name)).map(|other| (other, Value::Unset)),
            );
        }
        if matches!(param.kind, Kind::Mask) && value != *step.values.get(param) {
            changes.extend(fresh_mask(param, &value));
        }
        changes.push((param, value));
        if is_alternative && step.get::<Use>().is_some() {
            changes.extend(arguments_that_apply(step, &changes));
        }
        step.with(changes)
    }
}

/// The changes to a mask's other parameters when `source`, its first, gets a new value. One field's bounds mean nothing in
/// another.
fn fresh_mask(source: &'static Param, value: &Value) -> Changes {
    let mask = Mask::read(&Values(Vec::from_iter((*value != Value::Unset).then(|| (source, value.clone())))));
    let fresh = |param: &'static Param| match param.name {
        "mask_low" if mask.field() == Some(HEIGHT) => Some((param, Value::Real(FIRST_MASK_LOW))),
        "mask_invert" if mask.is_given() => None,
        _ => Some((param, Value::Unset)),
    };
    Mask::table().iter().filter(|param| param.name != source.name).filter_map(fresh).collect()
}

/// The change that leaves a `use` step with only those of its arguments that its part accepts, once `changes` are made.
fn arguments_that_apply(step: &Step, changes: &Changes) -> Option<(&'static Param, Value)> {
    let (param, mut arguments) = step.values.iter().find_map(|(param, value)| match value {
        Value::Arguments(all) => Some((param, all.clone())),
        _ => None,
    })?;
    arguments.retain(|argument| {
        let alone = (param, Value::Arguments(vec![argument.clone()]));
        step.with([changes.clone(), vec![alone]].concat()).is_ok_and(|step| step.part().is_ok())
    });
    Some((param, if arguments.is_empty() { Value::Unset } else { Value::Arguments(arguments) }))
}

/// Puts a changed step at `index`. If it gives its field a new name, and later steps would then lack the old one, the
/// field is renamed in all of them.
fn replace_step(recipe: &mut Recipe, index: usize, changed: Step) -> Result<()> {
    let field = String::from(&*changed.field);
    let is_new_name = changed.field != recipe.steps[index].field && !all_fields(recipe).contains(&field);
    let old = std::mem::replace(&mut recipe.steps[index], changed);
    if is_new_name && recipe.bind().and_then(|()| Plan::check_order(recipe)).is_err() {
        rename_field(recipe, &old.field, &field)?;
    }
    Ok(())
}

/// Gives a field a new name in every step that writes it, reads it or is masked by it, and in the recipe's exports.
fn rename_field(recipe: &mut Recipe, old: &str, new: &str) -> Result<()> {
    for step in &mut recipe.steps {
        let mut changes = Changes::new();
        let mut formulas = Vec::new();
        for (param, value) in step.values.iter() {
            let address = Address::of(param.name);
            match (value, step.expression_at(&address)) {
                (Value::Formula(formula), Some(expression)) if formula.fields().contains(&old) => {
                    formulas.push((address, expression.renamed(old, new)?));
                }
                _ if matches!(param.kind, Kind::Field | Kind::Mask) && value.text() == Some(old) => {
                    changes.push((param, Value::Text(new.into())));
                }
                _ => {}
            }
        }
        if !changes.is_empty() {
            *step = step.with(changes)?;
        }
        for (address, expression) in formulas {
            *step = step.with_expression(&address, &expression)?;
        }
    }
    for exported in recipe.exports.iter_mut().filter(|name| &***name == old) {
        *exported = new.into();
    }
    Ok(())
}
