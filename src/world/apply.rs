//! Running steps on a world. These methods do that:
//!
//! | runs | without waiting for the GPU | to the end, and timed |
//! |---|---|---|
//! | a step that is in no recipe | `apply_async` | `apply_timed_async` |
//! | one of a recipe's steps | `apply_numbered` | `apply_at` |
//! | a whole recipe | `apply_all` | `apply_all_timed` |
//!
//! [`rerun`] runs a recipe again after an edit, and uses the results of the steps that the edit does not reach.

use std::time::Duration;

use web_time::Instant;

use super::World;
use super::audit::Audit;
use super::features::Role;
use super::plan::{FieldStatus, Plan};
use crate::base::Result;
use crate::compute::Field;
use crate::ops::height::combine::Arithmetic;
use crate::ops::mask::Blend;
use crate::ops::{CELLS, Context, Effects, Setup, StepTitle};
use crate::recipe::{Recipe, Step};

impl World {
    /// Runs one step that is in no recipe, without waiting for a GPU to finish it.
    pub(crate) async fn apply_async(&mut self, step: &Step) -> Result<()> {
        self.apply_titled(step, step.title_alone()).await
    }

    /// Runs the recipe's step at `index`, from 0, without waiting for a GPU to finish it. Its errors and warnings give
    /// its number.
    pub(super) async fn apply_numbered(&mut self, index: usize, step: &Step) -> Result<()> {
        self.apply_titled(step, step.title(index)).await.map_err(|error| step.blame(index, error))
    }

    /// Runs the recipe's step at `index`, from 0, to its end, and returns how long it took. Its errors and warnings
    /// give its number.
    pub(crate) async fn apply_at(&mut self, index: usize, step: &Step) -> Result<Duration> {
        self.apply_to_end(step, step.title(index)).await.map_err(|error| step.blame(index, error))
    }

    /// Works out a step's formulas, and runs it.
    async fn apply_titled(&mut self, step: &Step, title: StepTitle) -> Result<()> {
        let step = self.plan.bind(step, &self.scope)?;
        self.apply_bound(&step, title).await
    }

    /// Runs one step, and keeps the lakes, rivers and roads on the ground that it leaves.
    pub(super) async fn apply_bound(&mut self, step: &Step, title: StepTitle) -> Result<()> {
        if !step.enabled() {
            return Ok(());
        }
        let plan = self.plan.after_step(step, &[], &mut |_| Ok(()))?;
        self.state.add_input_files(step.inputs());
        for warning in step.warnings() {
            self.state.add_warning(warning.about_step(title.number));
        }
        if let Some(part) = step.part()? {
            return self.apply_part(step, part, title).await;
        }
        let effects = step.effects();
        let role = self.features.role_of(&effects);
        let weights = match role {
            Role::Lays(feature) => self.add_feature(step, feature, title).await?,
            Role::ChangesGround => {
                self.store_inputs(&effects).await?;
                self.change_ground(step, title).await?
            }
            Role::ReplacesGround | Role::Unrelated => {
                self.store_inputs(&effects).await?;
                self.run_step(step, title, false).await?
            }
        };
        if role == Role::ReplacesGround {
            self.remove_features()?;
        }
        self.weights = if self.keeps_weights { weights } else { None };
        self.adopt_plan(plan);
        Ok(())
    }

    /// Stores the fields that a step with these effects works on.
    pub(super) async fn store_inputs(&mut self, effects: &Effects<'_>) -> Result<()> {
        for name in self.plan.needed(effects) {
            // An op on cells may want them in tiles.
            if name != CELLS || effects.reads.contains(&name) {
                self.stored(name).await?;
            }
        }
        Ok(())
    }

    /// The weights of a step's own mask, times those of the parts that limit it; or `None` if nothing does.
    async fn weights_of(&mut self, step: &Step) -> Result<Option<Field>> {
        let mut product = None;
        if step.mask.is_given() {
            product = Some(step.mask.weights(&mut self.executor, &self.state).await?);
        }
        for name in step.part_masks() {
            let of_part = &self.state.fields()[name];
            match &mut product {
                Some(product) => self.executor.run(&Arithmetic::PRODUCT, &[of_part], product).await?,
                None => product = Some(of_part.clone()),
            }
        }
        Ok(product)
    }

    /// Runs a step's op under its mask, on fields that are stored. Returns the mask's weights.
    pub(super) async fn run_op(
        &mut self,
        step: &Step,
        title: StepTitle,
        is_laid_again: bool,
    ) -> Result<Option<Field>> {
        let effects = step.effects();
        let weights = self.weights_of(step).await?;
        let Self { executor, state, seed, sea_level, cell_settings, .. } = self;
        let mut masking = None;
        if let Some(weights) = weights {
            let before = Vec::from_iter(effects.targets().map(|name| (name, state.fields()[name].clone())));
            masking = Some((weights, before));
        }
        let weights = masking.as_ref().map(|(weights, _)| weights);
        let setup = Setup { cell_settings, ..step.setup(*seed) };
        let audit = cfg!(debug_assertions).then(|| Audit::of(state));
        let mut cx = Context {
            executor,
            state,
            step: setup,
            field: &step.field,
            weights,
            sea_level: *sea_level,
            title,
            is_laid_again,
        };
        step.operation.start(&mut cx).await?;
        if let Some(audit) = audit {
            let undeclared = audit.undeclared_changes(state, &effects);
            assert!(undeclared.is_empty(), "{title} changed {undeclared:?}, which its effects do not name");
        }
        if let Some((weights, before)) = &masking {
            for (name, before) in before {
                executor.run(&Blend, &[before, weights], &mut state.fields_mut()[name]).await?;
            }
        }
        Ok(masking.map(|(weights, _)| weights))
    }

    /// Runs every step of the recipe that the world has just been started on.
    pub(crate) async fn apply_all(&mut self, recipe: &Recipe) -> Result<()> {
        for (index, step) in recipe.steps().iter().enumerate() {
            self.apply_numbered(index, step).await?;
        }
        Ok(())
    }

    /// Runs every step of the recipe, waiting for each to finish, and records their times for the summary.
    pub(crate) async fn apply_all_timed(&mut self, recipe: &Recipe) -> Result<()> {
        for (index, step) in recipe.steps().iter().enumerate().filter(|(_, step)| step.enabled()) {
            self.executor.monitor.report(0, 1)?;
            let time = self.apply_at(index, step).await?;
            self.timings.push((step.op(), time));
        }
        Ok(())
    }

    /// Takes the plan from after a step, and drops the fields that it lacks or that now only mirror the cells.
    pub(super) fn adopt_plan(&mut self, plan: Plan) {
        self.state
            .fields_mut()
            .retain(|name| plan.status(name).is_some_and(|status| *status != FieldStatus::Mirror));
        if !plan.has_drained_area {
            self.state.terrain_mut().set_drained_area(None);
        }
        self.plan = plan;
    }

    /// Runs one step that is in no recipe to its end, and returns how long it took.
    pub(crate) async fn apply_timed_async(&mut self, step: &Step) -> Result<Duration> {
        self.apply_to_end(step, step.title_alone()).await
    }

    /// Runs one step and waits for the GPU to finish it. Returns the time taken, less any spent compiling shaders.
    async fn apply_to_end(&mut self, step: &Step, title: StepTitle) -> Result<Duration> {
        let start = Instant::now();
        let compiled = self.backend().compile_time();
        self.apply_titled(step, title).await?;
        self.backend().finish().await?;
        Ok(start.elapsed().saturating_sub(self.backend().compile_time() - compiled))
    }
}
