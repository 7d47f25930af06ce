//! Unpacking a part: putting its steps in the place of its `use` step, where they can be edited.
//!
//! What the part kept to itself has to be spelt out in the recipe:
//!
//! - Each of its variables becomes the recipe's, unless `with` simply passed it one of those.
//! - Each of its own fields gets a name that the recipe does not use.
//! - Its mask is stored in a field by a new first step, and is given to each step that it limited.
//!
//! That gives the same world, except in the ways that [`Unpacked::differences`] reports.

use std::collections::BTreeSet;
use std::sync::Arc;

use toml_edit::{Table, Value as Toml};

use super::{fields_of, value_in};
use crate::base::{Result, refuse};
use crate::formula::POINT_NAMES;
use crate::ops::HEIGHT;
use crate::ops::mask::Mask;
use crate::ops::parts::r#use::Use;
use crate::params::{Address, Expression, Kind, Params, Value, replace};
use crate::recipe::{Part, Recipe, Step};

/// The name for the field that holds the weights of an unpacked part's mask.
const REGION: &str = "region";

/// What came of unpacking a part.
pub struct Unpacked {
    /// The number of steps that took its place.
    pub step_count: usize,
    /// Each reason why the world may not be as it was, as a clause for a message.
    pub differences: Vec<String>,
}

/// The names that a recipe has a use for, as variables or as fields.
struct TakenNames(BTreeSet<String>);

impl TakenNames {
    /// Takes a name, or else the first of `name_2`, `name_3` and so on that is free.
    fn take(&mut self, name: &str) -> String {
        let mut names =
            std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}_{number}")));
        names.find(|name| self.0.insert(name.clone())).expect("the numbers do not end")
    }
}

/// The names of a part's variables and own fields, each with its name in the recipe.
#[derive(Default)]
struct Renames {
    variables: Vec<(String, String)>,
    fields: Vec<(String, String)>,
}

impl Renames {
    /// The names that change in a formula, where a variable hides a field of the same name.
    fn in_formulas(&self) -> impl Iterator<Item = &(String, String)> {
        let is_seen = |(field, _): &&(String, String)| self.variables.iter().all(|(name, _)| name != field);
        self.variables.iter().chain(self.fields.iter().filter(is_seen)).filter(|(old, new)| old != new)
    }

    fn expression(&self, expression: &Expression) -> Result<Expression> {
        let renames = Vec::from_iter(self.in_formulas().filter(|(old, _)| expression.reads(old)));
        // One's new name may be another's old name, so each goes by a name of its own in between.
        let between = |index: usize| format!("_renamed_{index}");
        let mut renamed = expression.clone();
        for (index, (old, _)) in renames.iter().enumerate() {
            renamed = renamed.renamed(old, &between(index))?;
        }
        for (index, (_, new)) in renames.iter().enumerate() {
            renamed = renamed.renamed(&between(index), new)?;
        }
        Ok(renamed)
    }

    /// Renames what a value reads, if it is a formula or has some in it.
    fn rewrite(&self, value: &mut Toml) -> Result<()> {
        let expression = Expression::read(&value.clone().into())?;
        if !expression.formulas().is_empty() {
            replace(value, self.expression(&expression)?.to_toml());
        }
        Ok(())
    }

    /// One of the part's steps as a step of the recipe, with the new names. It is pending until that is bound.
    fn step(&self, step: &Step) -> Result<Step> {
        let mut changes = Vec::new();
        for (param, value) in
            step.values.iter().filter(|(param, _)| matches!(param.kind, Kind::Field | Kind::Mask))
        {
            if let Some((_, new)) = self.fields.iter().find(|(old, _)| value.text() == Some(old)) {
                changes.push((param, Value::Text(new.as_str().into())));
            }
        }
        let mut step = Step { enclosure: Arc::default(), part: Arc::default(), ..step.with_fixed_variant() };
        if self.in_formulas().any(|(old, _)| step.reads_name(old)) {
            step = step.with_each_expression(&|expression| self.expression(expression))?;
        }
        step.scope = None;
        step.with(changes)
    }
}

/// Whether a step uses a field by a name that none of its parameters gives, as `hydraulic` does `flow`.
fn fixes_name(step: &Step, field: &str) -> bool {
    match step.part() {
        Ok(Some(part)) => !part.owns(field),
        _ => step.operation.effects().writes_to(field),
    }
}

/// Moves the parameters of a mask from one step's table to another's.
fn move_mask(from: &mut Table, to: &mut Table) {
    for param in Mask::table() {
        if let Some(item) = from.remove(param.name) {
            to[param.name] = item;
        }
    }
}

/// A step that stores the weights of the mask in `masked` in a new `field`, times those in the field `within` if there
/// is one. The mask is taken out of that table.
fn mask_as_step(masked: &mut Table, field: &str, within: Option<&str>) -> Result<Step> {
    let mut table = Table::from_iter([("op", "combine"), ("field", field), ("mode", "replace")]);
    match within {
        Some(region) => table["with"] = region.into(),
        None => table["value"] = 1.into(),
    }
    move_mask(masked, &mut table);
    Step::from_table(table)
}

/// One of a part's steps, switched on only when the part's `use` step would be too. A formula there goes on switching it.
fn switched_with(use_step: &Step, inner: Step) -> Result<Step> {
    let address = Address::of("enabled");
    match (use_step.expression_at(&address), inner.expression_at(&address)) {
        (Some(Expression::Formula(outer)), Some(Expression::Formula(own))) => {
            let both = format!("({}) and ({})", outer.text(), own.text());
            inner.with_expression(&address, &Expression::Formula(both.parse()?))
        }
        (Some(outer), None) if inner.enabled() => inner.with_expression(&address, outer),
        _ if use_step.enabled() => Ok(inner),
        _ => Ok(inner.with_enabled(false)),
    }
}

/// The comments above a step's table, if it has any.
fn comments_of(step: &Step) -> Option<&str> {
    step.table.decor().prefix()?.as_str().filter(|text| text.contains('#'))
}

impl Recipe {
    /// Replaces the `use` step at `index` by its part's steps. The recipe must be bound, and is bound again.
    pub(crate) fn unpack_part(&mut self, index: usize) -> Result<Unpacked> {
        let before = self.clone();
        let step = &before.steps[index];
        let (Some(op), Some(part)) = (step.get::<Use>(), step.part()?) else {
            refuse!("step {} is not a part", index + 1);
        };
        let settings = before.scope.for_part();
        for setting in settings.names().filter(|name| self.variable(name).is_some()) {
            if part.definition.variable(setting).is_none() && part.definition.reads_name(setting) {
                refuse!(
                    "the part reads the map's `{setting}`, which a variable hides here: rename that first"
                );
            }
        }
        let variables = before.variables.iter().map(|variable| &*variable.name);
        let exports = before.exports.iter().chain(&part.definition.exports).map(|name| &**name);
        let taken = fields_of(&before.steps).into_iter().chain(variables).chain(exports);
        let mut taken =
            TakenNames(taken.chain(POINT_NAMES).chain(settings.names()).map(String::from).collect());

        let mut differences = Vec::new();
        let mut renames = Renames::default();
        let mut own_fields =
            Vec::from_iter(fields_of(&part.steps).into_iter().filter(|field| part.owns(field)));
        for field in own_fields.extract_if(.., |field| part.steps.iter().any(|step| fixes_name(step, field)))
        {
            if !taken.0.insert(field.into()) {
                differences.push(format!("it now shares the field `{field}` with the recipe's other steps"));
            }
        }
        renames.fields = own_fields.into_iter().map(|field| (field.into(), taken.take(field))).collect();
        self.adopt_variables(step, op, part, &mut renames, &mut taken)?;

        let mut steps = Vec::new();
        let region = part.mask_field.map(|_| taken.take(REGION));
        if let Some(region) = &region {
            steps.push(mask_as_step(&mut Table::clone(&step.table), region, None)?);
        }
        let mut has_features = before.steps[..index].iter().flat_map(Step::leaves).any(lays_feature);
        let mut is_mask_inexact = false;
        for inner in &part.steps {
            let mut moved = renames.step(inner)?;
            if let Some(region) = region.as_deref().filter(|_| is_limited(inner, part)) {
                let mut table = Table::clone(&moved.table);
                let mut mask = region.to_owned();
                if inner.mask.is_given() {
                    mask = taken.take(REGION);
                    steps.push(mask_as_step(&mut table, &mask, Some(region))?);
                }
                move_mask(&mut table, &mut Table::new());
                table["mask"] = mask.into();
                moved = moved.read_again(table, None)?;

                // A step on the heights finds its mask on the ground without rivers and roads, and a step on a field
                // finds it with them.
                let sees_bare_ground =
                    (has_features || lays_feature(inner)) && inner.effects().writes_to(HEIGHT);
                is_mask_inexact |= inner.get::<Use>().is_some()
                    || (sees_bare_ground && inner.mask.fields().contains(&HEIGHT));
            }
            has_features |= inner.leaves().iter().any(lays_feature);
            steps.push(moved);
        }
        if is_mask_inexact {
            differences.push("its mask cannot be given to every step exactly".into());
        }
        if op.own_seed && step.effects().is_random {
            differences.push("its steps had random numbers of their own, and now have others".into());
        }

        if let (Some(comments), Some(first)) = (comments_of(step), steps.first_mut()) {
            let all = format!("{comments}{}", comments_of(first).unwrap_or_default().trim_start());
            Arc::make_mut(&mut first.table).decor_mut().set_prefix(all);
        }
        let step_count = steps.len();
        self.steps.remove(index);
        for (offset, mut new) in steps.into_iter().enumerate() {
            // With its variant from the part, a step would repeat one of the recipe's, or one from another unpacking.
            if op.own_seed && new.expression_at(&Address::of("variant")).is_none() {
                new = new.with_variant(self.unused_variant(new.op()));
            }
            self.steps.insert(index + offset, switched_with(step, new)?);
        }
        // The recipe may have had its sea from the part.
        if self.sea_level() != before.sea_level() {
            self.sea_level = before.sea_level();
        }
        self.bind()?;
        Ok(Unpacked { step_count, differences })
    }

    /// Declares the variables of a step's part in this recipe, with the values that the step gives them, and adds their
    /// names to `renames`. One that is simply given a variable of the recipe becomes that variable.
    fn adopt_variables(
        &mut self,
        step: &Step,
        op: &Use,
        part: &Part,
        renames: &mut Renames,
        taken: &mut TakenNames,
    ) -> Result<()> {
        let argument = |name: &str| step.expression_at(&Address::of("with").key(name.to_owned()));
        let mut adopted = Vec::new();
        for variable in part.definition.variables() {
            let passed = argument(&variable.name).and_then(Expression::lone_name);
            let name = match passed.filter(|name| self.variable(name).is_some()) {
                Some(name) => name.to_owned(),
                None => {
                    let name = taken.take(&variable.name);
                    adopted.push((variable, name.clone()));
                    name
                }
            };
            renames.variables.push((variable.name.clone(), name));
        }
        for (variable, name) in adopted {
            let mut declaration = part.definition.declaration(variable);
            let mut arguments = op.with.iter().flat_map(|arguments| &arguments.0);
            let given = arguments.find(|(name, _)| **name == *variable.name).map(|(_, value)| value);
            let value = value_in(&mut declaration);
            match (given, argument(&variable.name)) {
                (_, Some(expression)) if variable.choices.is_empty() => replace(value, expression.to_toml()),
                (Some(given), _) => replace(value, variable.written(given)),
                (None, _) if variable.choices.is_empty() => renames.rewrite(value)?,
                (None, _) => {}
            }
            self.write_variables_unbound([(&*name, declaration)])?;
        }
        Ok(())
    }
}

fn lays_feature(step: &Step) -> bool {
    step.effects().lays.is_some()
}

/// Whether the mask of a part limits one of its steps, or would if that were switched on.
fn is_limited(step: &Step, part: &Part) -> bool {
    let effects = step.effects();
    let changes_outside =
        !effects.components.is_empty() || effects.writes.iter().any(|(name, _)| !part.owns(name));
    changes_outside && step.declaration.takes_mask
}
