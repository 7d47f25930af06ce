//! Asking a recipe about its variables, and editing them.
//!
//! Every edit changes the table `[variables]` and reads it again, so the user's comments stay. It then works out every
//! formula afresh. If anything is refused, the recipe is left as it was.

use toml_edit::{Item, Key, Table, TableLike, Value as Toml};

use super::Recipe;
use super::step::table_of;
use super::variable::{Variable, blame_variable, check_name, read_variables};
use crate::base::{Result, refuse, unknown};
use crate::formula::Quantity;
use crate::params::{Expression, quantity_to_toml, replace};

/// The recipe's key that holds its variables.
pub(super) const VARIABLES: &str = "variables";

/// Sets the value of a variable in the table of them, and keeps its range, its help and its comments.
fn write_value(variables: &mut dyn TableLike, name: &str, value: Toml) {
    let mut item = variables.entry(name).or_insert(Item::None);
    if item.is_table_like() && !value.is_inline_table() {
        item = &mut item["value"];
    }
    match item.as_value_mut() {
        Some(old) => replace(old, value),
        None => *item = value.into(),
    }
}

impl Recipe {
    /// The recipe's variables, in the order in which they are written.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The variable of this name.
    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables.iter().find(|variable| variable.name == name)
    }

    /// The value of the variable of this name.
    pub fn value_of(&self, name: &str) -> Option<&Quantity> {
        self.scope.get(name).filter(|_| self.scope.declares(name))
    }

    /// The name and the place of each *site*, which is a variable that is a place.
    pub fn sites(&self) -> impl Iterator<Item = (&str, [f64; 2])> {
        self.variables
            .iter()
            .filter_map(|variable| Some((&*variable.name, self.value_of(&variable.name)?.place()?)))
    }

    /// Gives a variable that the recipe has another value. All that uses it follows.
    pub fn set_variable(&mut self, name: &str, value: impl Into<Quantity>) -> Result<()> {
        self.check_declares(name)?;
        let written = self.variable(name).expect("it is declared").written(&value.into());
        self.write_variables([(name, written)])
    }

    /// Adds a variable, which the steps that are pushed after this can use.
    pub fn add_variable(&mut self, name: &str, value: impl Into<Quantity>) -> Result<()> {
        self.check_is_free(name)?;
        self.write_variables([(name, quantity_to_toml(&value.into()))])
    }

    /// Gives several variables that the recipe has the values of any map or struct. Text is a formula, or one of a
    /// variable's choices.
    pub fn set_variables(&mut self, values: &impl serde::Serialize) -> Result<()> {
        let values = table_of(values)?;
        for (name, _) in &values {
            self.check_declares(name)?;
        }
        self.write_variables(values.iter().filter_map(|(name, item)| Some((name, item.as_value()?.clone()))))
    }

    /// Refuses the name of a variable that the recipe does not have.
    pub(crate) fn check_declares(&self, name: &str) -> Result<()> {
        let names = Vec::from_iter(self.variables.iter().map(|variable| &*variable.name));
        if names.is_empty() {
            refuse!(UnknownName: "unknown variable `{name}`: the recipe has none");
        } else if !names.contains(&name) {
            refuse!(UnknownName: "{}", unknown("variable", name, &names));
        }
        Ok(())
    }

    /// Refuses a name that a new variable cannot have.
    fn check_is_free(&self, name: &str) -> Result<()> {
        check_name(name)?;
        if self.variable(name).is_some() {
            refuse!("there is a variable `{name}` already");
        }
        Ok(())
    }

    /// Sets variables, and adds those that are new. A value may be a formula. One that is a table, with the key `value`,
    /// also replaces the variable's range and help.
    pub(crate) fn write_variables<'a>(
        &mut self,
        values: impl IntoIterator<Item = (&'a str, Toml)>,
    ) -> Result<()> {
        let mut edited = self.clone();
        edited.write_variables_unbound(values)?;
        edited.bind()?;
        *self = edited;
        Ok(())
    }

    /// As [`Recipe::write_variables`], for a caller that has more to change and will then call [`Recipe::bind`].
    pub(crate) fn write_variables_unbound<'a>(
        &mut self,
        values: impl IntoIterator<Item = (&'a str, Toml)>,
    ) -> Result<()> {
        self.edit_variables(|table| {
            values.into_iter().for_each(|(name, value)| write_value(table, name, value))
        })
    }

    /// Changes the table of variables, and reads it again. The formulas are left for [`Recipe::bind`].
    pub(crate) fn edit_variables(&mut self, edit: impl FnOnce(&mut dyn TableLike)) -> Result<()> {
        let item = self.preamble.entry(VARIABLES).or_insert_with(|| {
            let mut table = Table::new();
            table.decor_mut().set_prefix("\n");
            table.into()
        });
        edit(item.as_table_like_mut().expect("it has been read as a table"));
        self.variables = read_variables(item)?;
        if self.variables.is_empty() {
            self.preamble.remove(VARIABLES);
        }
        Ok(())
    }

    /// Gives a variable a new name, in every formula too.
    pub(crate) fn rename_variable(&mut self, old: &str, new: &str) -> Result<()> {
        self.check_declares(old)?;
        self.check_is_free(new)?;
        let mut renamed = self.replacing(old, &|expression| expression.renamed(old, new))?;
        renamed.edit_variables(|table| {
            // Every entry is put in again, so that the renamed one keeps its place.
            let entries = Vec::from_iter(table.iter().filter_map(|(name, _)| table.get_key_value(name)));
            let entries = Vec::from_iter(entries.into_iter().map(|(key, item)| (key.clone(), item.clone())));
            table.clear();
            for (key, item) in entries {
                let name = if key.get() == old { new } else { key.get() };
                table.entry_format(&Key::new(name).with_leaf_decor(key.leaf_decor().clone())).or_insert(item);
            }
        })?;
        renamed.bind()?;
        // A formula that read a field or a setting of the new name would now read the variable.
        if self.reads_name(new) {
            refuse!("`{new}` is taken: a formula reads something else by that name");
        }
        *self = renamed;
        Ok(())
    }

    /// Removes a variable, and writes its value into every formula that read it.
    pub(crate) fn remove_variable(&mut self, name: &str) -> Result<()> {
        self.check_declares(name)?;
        let value = self.value_of(name).expect("it is declared").clone();
        let mut edited = self.replacing(name, &|expression| expression.with_value_of(name, &value))?;
        edited.edit_variables(|table| drop(table.remove(name)))?;
        edited.bind()?;
        *self = edited;
        Ok(())
    }

    /// Whether any formula of the recipe reads this name.
    pub(crate) fn reads_name(&self, name: &str) -> bool {
        let mut others =
            self.variables.iter().map(|variable| &variable.expression).chain(self.setting_formulas());
        others.any(|expression| expression.reads(name)) || self.steps.iter().any(|step| step.reads_name(name))
    }

    /// An unbound copy of the recipe, with `change` made to every expression that reads `name`.
    fn replacing(&self, name: &str, change: &dyn Fn(&Expression) -> Result<Expression>) -> Result<Self> {
        let mut edited = self.clone();
        for variable in self.variables.iter().filter(|variable| variable.expression.reads(name)) {
            let changed =
                change(&variable.expression).map_err(|error| blame_variable(&variable.name, error))?;
            edited.write_variables_unbound([(&*variable.name, changed.to_toml())])?;
        }
        edited.change_setting_formulas(change)?;
        for (index, step) in edited.steps.iter_mut().enumerate().filter(|(_, step)| step.reads_name(name)) {
            *step = step.with_each_expression(change).map_err(|error| step.blame(index, error))?;
        }
        Ok(edited)
    }
}
