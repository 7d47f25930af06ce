//! Parts: the steps that a `use` step stands for.
//!
//! A part's *definition* is a recipe, of which only the variables, the exports, the sea level and the steps count. It is
//! read once. Its steps are then copied, bound to its own variables and given an [`Enclosure`], which gives them their own random numbers
//! and the part's mask. The result is kept in the `use` step until that changes.
//!
//! A part's mask is found once, before its first step. It then limits each of those steps that changes something outside
//! the part, on top of that step's own mask. Steps on the part's own fields run on the whole grid.

use std::sync::Arc;

use super::Step;
use super::binding::{bind_steps, check_expansion};
use super::enclosure::{EnclosingPart, Enclosure, MASK_FIELDS, is_private};
use crate::base::{Cause, Choice, Error, Result, refuse, unknown};
use crate::formula::{Formula, Quantity, Scope};
use crate::ops::parts::r#use::Use;
use crate::ops::{Change, Effects};
use crate::params::names::is_field_name;
use crate::params::{Address, Expression, quantity_to_toml, quoting};
use crate::recipe::Recipe;
use crate::recipe::variable::Resolver;

/// The steps that one `use` step stands for, ready to run.
#[derive(Debug)]
pub struct Part {
    /// The recipe that the part was made from, with its variables as it declares them.
    pub definition: Arc<Recipe>,
    /// The values of the part's variables.
    pub scope: Arc<Scope>,
    /// The part's steps, some of which may be parts.
    pub steps: Vec<Step>,
    /// The steps that are run: those that are enabled, with each part's own in its place.
    leaves: Vec<Step>,
    /// The number of the part's steps, and of those in its parts.
    pub step_count: usize,
    /// The field that holds the weights of the part's mask while it runs, if it has a mask.
    pub mask_field: Option<&'static str>,
    /// The sea level that the part offers to its recipe: its own, or else that of the first of its parts that has one.
    sea_level: Option<f64>,
    /// What messages call the part.
    title: String,
}

impl Part {
    /// Whether a field is the part's own, so that the steps outside it do not see it, and it does not see theirs.
    pub fn owns(&self, field: &str) -> bool {
        is_private(field, &self.definition.exports)
    }

    /// Says that an error, which names one of the part's steps, arose in this part.
    pub fn blame(&self, error: Error) -> Error {
        blame_part(&self.title, error)
    }

    /// What the part's steps read and write outside it, taken together.
    pub(in crate::recipe) fn effects(&self) -> Effects<'_> {
        let mut all = Effects { takes_mask: true, ..Effects::default() };
        for effects in self.steps.iter().filter(|step| step.enabled()).map(Step::effects) {
            let is_from_outside =
                |name: &&str| !self.owns(name) && !all.writes_to(name) && !MASK_FIELDS.contains(name);
            let reads = Vec::from_iter(effects.reads.into_iter().filter(is_from_outside));
            let may_read = Vec::from_iter(effects.reads_if_present.into_iter().filter(is_from_outside));
            all.reads.extend(reads);
            all.reads_if_present.extend(may_read);
            for (name, _) in effects.writes.into_iter().filter(|(name, _)| !self.owns(name)) {
                all.writes.retain(|(earlier, _)| *earlier != name);
                all.writes.push((name, Change::Update));
            }
            all.components.retain(|earlier| !effects.components.contains(earlier));
            all.components.extend(effects.components);
            all.reads_sea_level |= effects.reads_sea_level;
            all.is_random |= effects.is_random;
        }
        all
    }

    /// Whether two parts do the same to any world.
    pub(in crate::recipe) fn same_as(&self, other: &Self) -> bool {
        self.steps.len() == other.steps.len()
            && self.steps.iter().zip(&other.steps).all(|(a, b)| a.same_as(b))
    }

    /// Refuses an export that no step of the part uses, and a step that the part's mask cannot limit.
    fn check(&self) -> Result<()> {
        let all = Vec::from_iter(self.steps.iter().map(Step::effects));
        let written = all.iter().flat_map(|effects| &effects.writes).map(|(name, _)| *name);
        let mut used = Vec::from_iter(written.chain(all.iter().flat_map(Effects::depends_on)));
        used.retain(|name| is_field_name(name));
        used.sort_unstable();
        used.dedup();
        // The fields of an inner part whose file is missing are not known.
        if self.steps.iter().all(|step| step.part().is_ok())
            && let Some(name) = self.definition.exports.iter().find(|name| !used.contains(&&***name))
        {
            refuse!(UnknownName: "exports: {}", unknown("field", name, &used));
        }
        for (index, step) in self.steps.iter().enumerate().filter(|(_, step)| step.enabled()) {
            if !step.declaration.takes_mask && !step.part_masks().is_empty() {
                let error = Error::input("it takes no mask, so a part that has it can have none");
                return Err(step.blame(index, error));
            }
        }
        Ok(())
    }
}

fn blame_part(title: &str, error: Error) -> Error {
    if matches!(error, Error::Input(_)) { error.in_part().at(title) } else { error }
}

impl Step {
    /// The steps that this one stands for, if it is a `use` step. It is an error if they cannot be found.
    pub(crate) fn part(&self) -> Result<Option<&Part>> {
        let Some(op) = self.get::<Use>() else { return Ok(None) };
        self.part.get_or_init(|| self.expand(op)).as_ref().map(Some).map_err(Error::clone)
    }

    /// The steps that are run for this one: none if it is switched off, its part's if it has one, and otherwise itself.
    pub(crate) fn leaves(&self) -> &[Self] {
        if !self.enabled() {
            return &[];
        }
        match self.part() {
            Ok(None) => std::slice::from_ref(self),
            Ok(Some(part)) => &part.leaves,
            Err(_) => &[],
        }
    }

    /// Whether this is one of a part's steps, and not one of a recipe's own.
    pub(crate) fn is_in_part(&self) -> bool {
        !self.enclosure.0.is_empty()
    }

    /// The fields that hold the masks of the parts that limit this step.
    pub(crate) fn part_masks(&self) -> Vec<&'static str> {
        self.enclosure.masks_on(&self.operation.effects().on_field(&self.field))
    }

    /// The recipe that defines the part of this step, whose op is `op`. Its steps are not bound.
    pub(in crate::recipe) fn definition(&self, op: &Use) -> Result<Arc<Recipe>> {
        let source = &self.source;
        source.load(|| {
            let parsed = match (&op.file, op.name) {
                (Some(file), _) => {
                    return Recipe::read_unbound(&source.files, &source.folder.join(file))
                        .map_err(Error::in_part);
                }
                (None, Some(name)) => Recipe::parse_unbound(name.text()),
                (None, None) => Recipe::parse_unbound(op.recipe.as_deref().unwrap_or_default()),
            };
            Ok(parsed
                .map_err(|error| blame_part(&part_title(op), error))?
                .reading(&source.files, &source.folder))
        })
    }

    /// The sea level that this step's part offers, if the step is switched on. Until the step is bound, only a plain
    /// number in the part's own recipe is known.
    pub(in crate::recipe) fn part_sea_level(&self) -> Option<f64> {
        let op = self.get::<Use>().filter(|_| self.enabled())?;
        match self.scope.as_ref().and_then(|_| self.part().ok()?) {
            Some(part) => part.sea_level,
            None => self.definition(op).ok()?.sea_level,
        }
    }

    /// Makes the part of this step, whose op is `op`.
    fn expand(&self, op: &Use) -> Result<Part> {
        let Some(outer_scope) = &self.scope else { refuse!("a part has steps only in a recipe") };
        let file = op.file.as_ref().map(|file| self.source.files.identity(&self.source.folder.join(file)));
        let mut enclosing = self.enclosure.0.clone();
        if file.is_some() && enclosing.iter().any(|outer| outer.file == file) {
            refuse!(about "file": "parts form a cycle: {} is used inside itself", part_title(op));
        }
        let Some(&mask_field) = MASK_FIELDS.get(enclosing.len()) else {
            refuse!(OverLimit: "parts may lie at most {} deep, one inside another", MASK_FIELDS.len());
        };
        let definition = self.definition(op)?;
        check_expansion(definition.steps.len())?;
        let given =
            self.arguments(op, &definition, outer_scope).map_err(|error| error.about_parameter("with"))?;

        let is_masked = self.mask.is_given();
        let variant = op.own_seed.then_some(self.common.variant.value);
        enclosing.push(EnclosingPart { file, variant, is_masked, exports: definition.exports.clone() });
        let enclosure = Arc::new(Enclosure(enclosing));
        let enclose =
            |step: &Self| Self { enclosure: enclosure.clone(), part: Arc::default(), ..step.clone() };
        let mut steps = Vec::from_iter(definition.steps.iter().map(enclose));

        let title = part_title(op);
        let in_part = |error| blame_part(&title, error);
        let scope = Arc::new(Resolver::new(&definition.variables, given).resolve_all().map_err(in_part)?);
        let exports = definition.exports.iter().map(|name| &**name);
        let step_count =
            steps.len() + bind_steps(&mut steps, &scope.with_fields(exports)).map_err(in_part)?;
        let leaves = steps.iter().flat_map(Self::leaves).cloned().collect();
        let mask_field = is_masked.then_some(mask_field);
        let own_sea_level = definition.own_sea_level_in(&scope).map_err(in_part)?;
        let sea_level = own_sea_level.or_else(|| steps.iter().find_map(Self::part_sea_level));
        let part = Part { definition, scope, steps, leaves, step_count, mask_field, sea_level, title };
        part.check().map_err(|error| part.blame(error))?;
        Ok(part)
    }

    /// A scope with the values that this step gives to its part's variables.
    fn arguments(&self, op: &Use, definition: &Recipe, outer_scope: &Scope) -> Result<Scope> {
        let mut scope = outer_scope.for_part();
        for (name, value) in op.with.iter().flat_map(|arguments| &arguments.0) {
            let Some(variable) = definition.variable(name) else {
                let names = Vec::from_iter(definition.variables.iter().map(|variable| &*variable.name));
                if names.is_empty() {
                    refuse!(UnknownName: "with: unknown variable `{name}`: the part has none");
                }
                return Err(Error::input(unknown("variable", name, &names))
                    .because(Cause::UnknownName)
                    .at("with"));
            };
            let expression = self.expression_at(&Address::of("with").key(name.to_string()));
            let checked = match (value, expression) {
                // Text that is none of a variable's choices was meant as a formula, whose own error says the most.
                (Quantity::Word(text), _)
                    if variable.choices.is_empty()
                        && outer_scope.get(text).is_none()
                        && expression.is_none_or(|written| written.lone_name() == Some(text)) =>
                {
                    text.parse::<Formula>().and_then(|formula| formula.evaluate(outer_scope)).map(drop)
                }
                (_, Some(_)) => variable.check(value).map_err(|error| error.at_column(1)),
                (_, None) => variable.check(value),
            };
            let written = expression.map_or_else(|| quantity_to_toml(value), Expression::to_toml);
            checked.map_err(|error| quoting(&format!("with.{name}"), &written.into(), error))?;
            scope.insert(name.clone(), value.clone());
        }
        Ok(scope)
    }
}

/// What messages call the part of a `use` step.
fn part_title(op: &Use) -> String {
    match (&op.file, op.name) {
        (Some(file), _) => file.display().to_string(),
        (None, Some(name)) => format!("the part {}", name.name()),
        (None, None) => "its part".into(),
    }
}
