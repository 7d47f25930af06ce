//! The changes that can be made to a knob.

use toml_edit::{InlineTable, Item, TableLike, Value as Toml};

use crate::base::Result;
use crate::formula::Quantity;
use crate::params::{Expression, number, quantity_to_toml};
use crate::recipe::Recipe;
use crate::viewer::state::State;
use crate::viewer::state::document::Gesture;
use crate::viewer::state::variables::{rename, typed_name};

/// Something that the user has asked of a knob.
pub enum Change {
    /// Gives it a plain value, perhaps as part of a drag.
    Turn(Expression),
    /// Gives it a value or a formula, and adds it if it is new.
    Write(Toml),
    /// Sets or removes one of its keys, such as `min` or `help`.
    Describe(&'static str, Option<Toml>),
    Rename(String),
    Remove,
    /// Selects the step with this index, which uses it.
    ShowStep(usize),
}

/// The TOML for what was typed in a knob's formula box.
pub fn formula(text: &str) -> Result<Toml> {
    if let Ok(flag) = text.trim().parse::<bool>() {
        return Ok(flag.into());
    }
    Ok(Expression::read(&toml_edit::value(text))?.to_toml())
}

impl Change {
    /// Makes the change to the knob of this name.
    pub fn make(self, state: &mut State, name: &str) -> Result<()> {
        match self {
            Self::Turn(value) => {
                state.drag(Gesture::Knob, |recipe| recipe.write_variables_unbound([(name, value.to_toml())]))
            }
            Self::Write(value) => state.edit(None, |recipe| recipe.write_variables_unbound([(name, value)])),
            Self::Describe(key, value) => state.edit(None, |recipe| describe(recipe, name, key, value)),
            Self::Rename(new) => state.edit(None, |recipe| rename(recipe, name, &typed_name(&new))),
            Self::Remove => state.edit(None, |recipe| recipe.remove_variable(name)),
            Self::ShowStep(index) => {
                state.focus_mut().select(Some(index));
                Ok(())
            }
        }
    }
}

/// Sets or removes one key of a variable. A plain value that the new range or choices rule out is moved into them.
fn describe(recipe: &mut Recipe, name: &str, key: &str, value: Option<Toml>) -> Result<()> {
    let bound = value.clone().and_then(|value| number(&value.into()));
    let choices = value.as_ref().and_then(Toml::as_array);
    let moved = match (recipe.variable(name).map(|variable| &variable.expression), key) {
        (Some(Expression::Plain(Quantity::Number(old))), "min" | "max") => bound
            .filter(|bound| if key == "min" { old < bound } else { old > bound })
            .map(|bound| quantity_to_toml(&bound.into())),
        (Some(Expression::Plain(Quantity::Word(old))), "choices") => choices
            .filter(|choices| choices.iter().all(|choice| choice.as_str() != Some(old)))
            .and_then(|choices| choices.get(0).cloned()),
        _ => None,
    };
    recipe.edit_variables(|variables| {
        let Some(keys) = variables.get_mut(name).and_then(as_table) else { return };
        match value {
            Some(value) => drop(keys.insert(key, value.into())),
            None => drop(keys.remove(key)),
        }
        if let Some(moved) = moved {
            keys.insert("value", moved.into());
        }
        if let Some(table) = variables.get_mut(name).and_then(Item::as_inline_table_mut) {
            table.fmt();
        }
    })
}

/// The keys of a variable. One that is written as only its value is first made a table, which keeps its comment.
fn as_table(item: &mut Item) -> Option<&mut dyn TableLike> {
    if !item.is_table_like() {
        let old = item.as_value_mut()?;
        let table = InlineTable::from_iter([("value", old.clone())]);
        crate::params::replace(old, table.into());
    }
    item.as_table_like_mut()
}
