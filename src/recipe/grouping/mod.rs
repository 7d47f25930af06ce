//! Making a part of a recipe's steps, and taking a part out as a recipe of its own. `unpack.rs` does the reverse.
//!
//! The steps move into the text of one `use` step, and the world stays as it was:
//!
//! - Each keeps its variant, and `own_seed = false` leaves it the random numbers that it had.
//! - Each variable that they read is declared again in the part, and `with` passes it on.
//! - Every field that they use is exported. Even one that no later step reads may be written to a file by `-o`.

#[cfg(test)]
mod tests;
mod unpack;

use std::collections::BTreeSet;
use std::ops::Range;

use toml_edit::{InlineTable, Table, Value as Toml};

use super::variables::VARIABLES;
use super::{Recipe, Step, Variable};
use crate::base::{Error, Result, refuse};
use crate::formula::Quantity;
use crate::ops::parts::r#use::Use;
use crate::ops::{HEIGHT, ROAD, WATER};
use crate::params::names::is_field_name;
use crate::params::{Params, replace};

/// The fields that some steps read or write, apart from those that every part shares.
fn fields_of<'a>(steps: impl IntoIterator<Item = &'a Step>) -> BTreeSet<&'a str> {
    let mut fields = BTreeSet::new();
    for effects in steps.into_iter().map(Step::effects) {
        fields.extend(effects.depends_on().chain(effects.writes.iter().map(|(name, _)| *name)));
    }
    fields.retain(|name| is_field_name(name) && ![HEIGHT, WATER, ROAD].contains(name));
    fields
}

/// Text as a TOML string whose lines stand as they are, or with escapes if it cannot be so written.
fn block_of(text: String) -> Toml {
    let block = format!("'''\n{text}'''").parse::<Toml>().ok();
    block.filter(|block| block.as_str() == Some(&text)).unwrap_or_else(|| text.into())
}

/// The value in a variable's declaration, which may be a table or the value alone.
fn value_in(declaration: &mut Toml) -> &mut Toml {
    match declaration {
        Toml::InlineTable(table) => table.get_mut("value").expect("a variable has a value"),
        alone => alone,
    }
}

/// Whether one of these steps writes a field, and a step after the last that does so reads it.
fn is_read_after_writing(steps: &[Step], field: &str) -> bool {
    let writer = steps.iter().rposition(|step| step.effects().writes_to(field));
    writer.is_some_and(|writer| fields_of(&steps[writer + 1..]).contains(field))
}

impl Step {
    /// This step with the variant that it has now, wherever it is then put.
    fn with_fixed_variant(&self) -> Self {
        let variant = &self.common.variant;
        let step = if variant.is_stated { self.clone() } else { self.with_variant(variant.value) };
        Self { is_variant_automatic: false, ..step }
    }

    /// The steps of this one's part, if those draw the random numbers that they would outside it. Otherwise none.
    pub(super) fn steps_sharing_seed(&self) -> &[Self] {
        match (self.get::<Use>(), self.part()) {
            (Some(Use { own_seed: false, .. }), Ok(Some(part))) => &part.steps,
            _ => &[],
        }
    }

    /// A copy of this step with no label and no comments, which draws other random numbers once it is given another variant.
    pub(crate) fn duplicate(&self) -> Result<Self> {
        let copy = self.as_template()?;
        match self.get::<Use>() {
            Some(op @ Use { own_seed: false, .. }) => copy.with(op.changes(|op| op.own_seed = true)),
            _ => Ok(copy),
        }
    }
}

impl Recipe {
    /// Replaces some steps by one part that holds them. The recipe must be bound, and must be bound again afterwards.
    pub(crate) fn make_part(&mut self, range: Range<usize>, label: &str) -> Result<()> {
        for (index, step) in range.clone().zip(&self.steps[range.clone()]) {
            if step.edited_level().is_some() {
                let why = "a part cannot hold a level that was edited by hand until that has a file";
                return Err(
                    step.blame(index, Error::input(format!("{why}: save, and open the recipe again")))
                );
            }
        }
        self.steps = self.steps.iter().map(Step::with_fixed_variant).collect();
        let steps = &self.steps[range.clone()];
        let Some(first) = steps.first() else { refuse!("a part needs at least one step") };

        // Steps that were added since the recipe was opened have other folders, and a part has only one.
        let source = &steps.iter().find(|step| step.inputs().next().is_some()).unwrap_or(first).source;
        let exports = fields_of(steps).into_iter().map(Into::into).collect();
        let mut definition =
            Self { steps: steps.to_vec(), exports, ..Self::default() }.moved_to(&source.folder);
        let mut arguments = InlineTable::new();
        for variable in self.variables.iter() {
            let name = &*variable.name;
            if steps.iter().any(|step| step.reads_name(name)) {
                definition.write_variables_unbound([(name, self.standalone_declaration(variable))])?;
                arguments.insert(name, name.into());
            }
        }

        let mut table = Table::from_iter([("op", "use"), ("label", label)]);
        table["variant"] = i64::from(self.unused_variant("use")).into();
        table["own_seed"] = false.into();
        if !arguments.is_empty() {
            table["with"] = arguments.into();
        }
        // Every recipe is written with its seed, but a part's is ignored.
        table["recipe"] = block_of(definition.to_string().replacen("seed = 0\n", "", 1)).into();
        let mut part = Step::from_table_in(table, Some(self.current_scope()?))?;
        part.set_source(source.unloaded());
        self.steps.splice(range, [part]);
        Ok(())
    }

    /// One of the recipe's variables as it is written, with its range and its help.
    fn declaration(&self, variable: &Variable) -> Toml {
        let item = self.preamble[VARIABLES][&variable.name].clone();
        item.into_value().expect("a variable is a value or a table")
    }

    /// A variable's declaration for a recipe that has none of the others. A value that reads those is written out.
    fn standalone_declaration(&self, variable: &Variable) -> Toml {
        let reads_others = variable.expression.names().any(|(name, _)| self.variable(name).is_some());
        let mut declaration = self.declaration(variable);
        if reads_others && let Some(value) = self.value_of(&variable.name) {
            replace(value_in(&mut declaration), variable.written(value));
        }
        declaration
    }

    /// The part of the step at `index` as a recipe for a file, with its knobs as they are set here and with this
    /// recipe's scale.
    ///
    /// A part that is held as text stops exporting the fields that it only works in: those that it writes and then
    /// reads, and that no other step uses. Otherwise two uses of the file would add up in those fields.
    pub(crate) fn part_as_recipe(&self, index: usize) -> Result<Self> {
        let step = &self.steps[index];
        let (Some(op), Some(part)) = (step.get::<Use>(), step.part()?) else {
            refuse!("step {} is not a part", index + 1);
        };
        let mut recipe = Self { steps: part.steps.clone(), ..Self::clone(&part.definition) };
        recipe.size = recipe.size.or(self.size);
        recipe.scale = recipe.scale.or(self.scale);
        for (name, value) in op.with.iter().flat_map(|arguments| &arguments.0) {
            let written = match (value, part.definition.variable(name).expect("the part has taken it")) {
                (Quantity::Number(number), variable) if variable.is_flag() => (*number != 0.0).into(),
                (_, variable) => variable.written(value),
            };
            recipe.write_variables_unbound([(&**name, written)])?;
        }
        if op.recipe.is_some() {
            let used_outside = fields_of(self.steps[..index].iter().chain(&self.steps[index + 1..]));
            recipe.exports.retain(|field| {
                used_outside.contains(&**field) || !is_read_after_writing(&part.steps, field)
            });
        }
        Ok(recipe)
    }
}
