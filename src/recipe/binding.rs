//! Working out all of a recipe's formulas: those of its top-level keys, its variables and its steps, in that order.
//! `step/binding.rs` explains when that is done.

use std::sync::Arc;

use super::step::binding::{bind_steps, scope_after};
use super::variable::Resolver;
use super::{Recipe, Step};
use crate::base::{Result, refuse};
use crate::formula::Scope;

impl Recipe {
    /// The variables and settings that the recipe's formulas read, as they are now. It reads an imported file if that sets
    /// the extent.
    pub(crate) fn current_scope(&self) -> Result<Arc<Scope>> {
        let extent = self
            .extent()
            .unwrap_or_else(|| self.cell_size() * self.grid_size().unwrap_or_default().spans().max_element());
        let settings = Scope::new(extent, self.sea_level());
        Ok(Resolver::new(&self.variables, settings).resolve_all()?.into())
    }

    /// The variables and settings as they were when the recipe was last bound. It is empty if no formula needed them.
    pub(crate) fn scope(&self) -> &Arc<Scope> {
        &self.scope
    }

    /// Works out every formula of the recipe. Call it after changing its steps or its settings directly. If it fails, the
    /// recipe is left part-way, and should be dropped.
    pub(crate) fn bind(&mut self) -> Result<()> {
        self.follow_setting_formulas()?;
        if self.variables.is_empty() && !self.steps.iter().any(Step::needs_scope) {
            self.scope = Arc::default();
            return Ok(());
        }
        // The sea that a part brings is known only once its step is bound. If that changes the sea level, which
        // formulas read, they are worked out a second time.
        for _ in 0..2 {
            let sea_level = self.sea_level();
            self.scope = self.current_scope()?;
            bind_steps(&mut self.steps, &self.scope)?;
            if self.sea_level() == sea_level {
                return Ok(());
            }
        }
        refuse!(about "sea_level": "the sea that a part brings depends on itself: give the recipe a sea_level of its own")
    }

    /// Binds a step that is about to follow the recipe's own.
    pub(super) fn bind_next(&self, step: &mut Step) -> Result<()> {
        if step.needs_scope() {
            let scope =
                self.steps.iter().fold(self.current_scope()?, |scope, step| scope_after(&scope, step));
            step.bind(&scope)?;
        }
        Ok(())
    }
}
