//! Running a part: the steps that a `use` step stands for.
//!
//! While a part runs, the world's named fields are set aside, except those that the part shares. So its steps are run just
//! as any others are, and may use any names. Its own fields are dropped when it ends.

use super::World;
use crate::base::Result;
use crate::ops::{Effects, StepTitle};
use crate::recipe::{Part, Step};

impl World {
    /// Runs the steps of a `use` step's part.
    pub(super) async fn apply_part(&mut self, step: &Step, part: &Part, title: StepTitle) -> Result<()> {
        let mut weights = None;
        if step.mask.is_given() {
            self.store_inputs(&Effects::default().masked(step.mask.fields())).await?;
            weights = Some(self.part_weights(step).await?);
        }
        let outer_statuses = self.plan.enter(step, part)?;
        let outer_fields = self.state.fields_mut().take(|name| part.owns(name));
        if let Some((name, weights)) = part.mask_field.zip(weights.clone()) {
            self.state.fields_mut().insert(name, weights);
        }

        let outcome = self.apply_steps_of(part, title).await;

        self.plan.leave(part, outer_statuses);
        self.state.fields_mut().retain(|name| !part.owns(name) && Some(name) != part.mask_field);
        self.state.fields_mut().extend(outer_fields);
        self.weights = weights.filter(|_| self.keeps_weights);
        outcome
    }

    async fn apply_steps_of(&mut self, part: &Part, title: StepTitle) -> Result<()> {
        for (index, step) in part.steps.iter().enumerate() {
            let title = StepTitle { op: step.op(), is_in_part: true, ..title };
            let outcome = Box::pin(self.apply_bound(step, title)).await;
            outcome.map_err(|error| part.blame(step.blame(index, error)))?;
        }
        Ok(())
    }
}
