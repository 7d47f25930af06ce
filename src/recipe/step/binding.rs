//! *Binding*: working out a step's formulas from its recipe's variables.
//!
//! A step that is parsed alone does not know its variables, so its formulas are *pending*, and it holds stand-ins for
//! their values. It is bound as it joins a recipe, and again whenever the recipe is edited. A program may still change the
//! grid's size, and with it the `extent` that formulas read, so a plan and a world bind each step once more. That costs
//! only a comparison unless something has changed.

use std::borrow::Cow;
use std::sync::Arc;

use toml_edit::Table;

use super::Step;
use crate::base::{Cause, Error, Result, refuse};
use crate::formula::Scope;
use crate::ops::parts::r#use::Use;
use crate::params::quoting;

/// The most steps that all of a recipe's parts may expand to.
const MAX_EXPANDED_STEPS: usize = 10_000;

/// Refuses a number of steps from parts that is over the limit.
pub fn check_expansion(step_count: usize) -> Result<()> {
    if step_count > MAX_EXPANDED_STEPS {
        refuse!(OverLimit: "a recipe's parts may expand to at most {MAX_EXPANDED_STEPS} steps");
    }
    Ok(())
}

impl Step {
    /// Whether the variables can matter to the step. They can to any mask, whose name may be a variable's.
    pub(crate) fn needs_scope(&self) -> bool {
        !self.derived.is_empty() || self.mask.is_given() || self.get::<Use>().is_some()
    }

    /// Whether one of the step's formulas reads this name.
    pub(crate) fn reads_name(&self, name: &str) -> bool {
        self.derived.iter().any(|derived| derived.expression.reads(name))
    }

    /// The names of the variables and settings that the step's formulas can read.
    pub(crate) fn variable_names(&self) -> impl Iterator<Item = &str> {
        self.scope.iter().flat_map(|scope| scope.names())
    }

    /// Whether the step's values are those that it would have in a scope.
    fn is_bound_to(&self, scope: &Scope) -> bool {
        let no_variables = Scope::default();
        let own = self.scope.as_deref().unwrap_or(&no_variables);
        let read = self.derived.iter().flat_map(|derived| derived.expression.names()).map(|(name, _)| name);
        !self.is_pending
            && read.chain([self.mask.name()]).all(|name| own.agrees_on(scope, name))
            && (self.get::<Use>().is_none() || own.agrees_on_settings(scope))
    }

    /// This step, with its formulas worked out in a scope.
    pub(crate) fn bound(&self, scope: &Arc<Scope>) -> Result<Cow<'_, Self>> {
        if !self.needs_scope() || self.is_bound_to(scope) {
            return Ok(Cow::Borrowed(self));
        }
        self.read_again(Table::clone(&self.table), Some(scope.clone())).map(Cow::Owned)
    }

    /// Refuses a step whose formulas need variables, if it has never been in a recipe.
    pub(crate) fn check_bound(&self) -> Result<()> {
        if self.is_pending {
            self.bound(&Arc::default())?;
        }
        Ok(())
    }

    /// Says that an error is at the column where one of the step's formulas reads `name`, if one does.
    pub(crate) fn locate(&self, name: &str, error: Error) -> Error {
        for derived in self.derived.iter() {
            if let Some((_, column)) = derived.expression.names().find(|(read, _)| *read == name) {
                let parameter = derived.address.parameter();
                let written = derived.expression.to_toml().into();
                return quoting(parameter, &written, error.at_column(column)).about_parameter(parameter);
            }
        }
        error
    }

    /// Binds the step in place, and finds its part's steps. Returns the number of those.
    pub(in crate::recipe) fn bind(&mut self, scope: &Arc<Scope>) -> Result<usize> {
        if let Cow::Owned(bound) = self.bound(scope)? {
            *self = bound;
        }
        self.scope = Some(scope.clone());
        match self.part() {
            Ok(part) => Ok(part.map_or(0, |part| part.step_count)),
            // A file may yet be given, so one that cannot be read is refused only when the recipe is planned.
            Err(error) if error.problem().is_some_and(|problem| problem.cause() == Cause::BadFile) => Ok(0),
            Err(error) => Err(error),
        }
    }
}

/// The scope after a step, which has the fields that it writes.
pub fn scope_after(scope: &Arc<Scope>, step: &Step) -> Arc<Scope> {
    if !step.enabled() {
        return scope.clone();
    }
    scope.with_fields(step.effects().writes.iter().map(|(name, _)| *name))
}

/// Binds a list of steps in order. Returns the number of steps that their parts expand to.
pub fn bind_steps(steps: &mut [Step], scope: &Arc<Scope>) -> Result<usize> {
    let mut scope = scope.clone();
    let mut count = 0;
    for (index, step) in steps.iter_mut().enumerate() {
        count += step.bind(&scope).map_err(|error| step.blame(index, error))?;
        check_expansion(count).map_err(|error| step.blame(index, error))?;
        scope = scope_after(&scope, step);
    }
    Ok(count)
}
