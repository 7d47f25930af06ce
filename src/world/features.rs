//! Keeping lakes, rivers and roads on the ground, whatever steps come after them.
//!
//! A world remembers the steps that made these features, and the bare ground under them: the heights with no river bed
//! or road cut into them. A later step on the heights changes the bare ground, and the features are then laid on it
//! again. They are always laid in one order (lakes, rivers, roads), so each sees the water that it must respect, and they
//! come out the same in whatever order a recipe has their steps.
//!
//! A step that edits the field `water` or `road` is remembered too, and is repeated in its place among the features.

use std::sync::Arc;

use super::World;
use crate::base::{Error, Packing, Result, Warning};
use crate::compute::Field;
use crate::ops::{Change, Effects, Feature, Fields, HEIGHT, ROAD, StepTitle, WATER};
use crate::recipe::{Step, blame};
use crate::terrain::line::Line;

/// The fields that features write.
pub const FEATURE_FIELDS: [&str; 3] = [HEIGHT, WATER, ROAD];

/// What a step means for the features.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The step lays a feature, or edits a field that features write.
    Lays(Feature),
    /// The step changes the ground under the features.
    ChangesGround,
    /// The step makes new ground that owes nothing to the old, so the features are removed.
    ReplacesGround,
    /// The step leaves the ground and the features alone.
    Unrelated,
}

/// A step that is run again whenever the ground under it changes.
#[derive(Clone)]
struct RememberedStep {
    step: Step,
    feature: Feature,
    title: StepTitle,
    /// The named fields that it reads, such as its mask, as they were at its place in the recipe.
    inputs: Fields,
    /// The warnings of its latest run, which the next run replaces.
    warnings: Vec<Warning>,
}

/// All that a world needs in order to lay its lakes, rivers and roads again.
#[derive(Clone, Default)]
pub struct Features {
    /// The steps that made the features, in the order in which they are laid.
    steps: Vec<RememberedStep>,
    /// Each of [`FEATURE_FIELDS`] without the features. A field that is missing was 0 everywhere.
    bare_fields: Fields,
    /// The lines that belong to no remembered step.
    bare_lines: Vec<Arc<Line>>,
}

impl Features {
    pub fn role_of(&self, effects: &Effects) -> Role {
        let change = effects.writes.iter().find(|(name, _)| *name == HEIGHT).map(|(_, change)| *change);
        match (effects.lays, change) {
            (Some(feature), _) => Role::Lays(feature),
            (_, Some(Change::Clear | Change::Mirror)) => Role::ReplacesGround,
            (_, Some(Change::Replace)) if effects.reads.is_empty() && !effects.is_masked => {
                Role::ReplacesGround
            }
            _ if self.steps.is_empty() => Role::Unrelated,
            (_, Some(_)) => Role::ChangesGround,
            _ if effects.writes_to(ROAD) => Role::Lays(Feature::Road),
            _ if effects.writes_to(WATER) => Role::Lays(Feature::Rivers),
            _ => Role::Unrelated,
        }
    }

    /// Every field that is kept for laying the features again.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.bare_fields.values().chain(self.steps.iter().flat_map(|remembered| remembered.inputs.values()))
    }

    /// Whether any remembered step writes this field.
    fn writes_to(&self, name: &str) -> bool {
        self.steps.iter().any(|remembered| remembered.step.effects().writes_to(name))
    }
}

/// Whether a remembered step reads a field as it is each time that it runs, and not as it was at the step's place in the
/// recipe. That holds for the heights, the water, and the roads if it adds to them.
fn is_read_afresh(name: &str, effects: &Effects) -> bool {
    [HEIGHT, WATER].contains(&name) || (name == ROAD && effects.writes_to(ROAD))
}

impl World {
    /// Runs a step that lays a feature, and remembers it. Returns its mask's weights.
    pub(super) async fn add_feature(
        &mut self,
        step: &Step,
        feature: Feature,
        title: StepTitle,
    ) -> Result<Option<Field>> {
        let effects = step.effects();
        if self.features.steps.is_empty() {
            self.stored(HEIGHT).await?;
            self.features.bare_fields = self.state.fields().copies_of(FEATURE_FIELDS);
            self.features.bare_lines = self.state.terrain().lines().to_vec();
        }
        self.store_inputs(&effects).await?;
        let used = effects.reads.iter().copied().chain(effects.targets());
        let inputs = self.state.fields().copies_of(used.filter(|name| !is_read_afresh(name, &effects)));

        // A world has one set of lakes and one network of rivers. Lakes set all of the water, which undoes its edits.
        let is_superseded = |earlier: &mut RememberedStep| match (effects.lays, earlier.step.effects().lays) {
            (Some(Feature::Lakes), None) => earlier.feature == Feature::Rivers,
            (Some(Feature::Lakes | Feature::Rivers), lays) => lays == effects.lays,
            _ => false,
        };
        let superseded = Vec::from_iter(self.features.steps.extract_if(.., is_superseded));
        for earlier in &superseded {
            self.state.withdraw_warnings(&earlier.warnings);
        }

        let place = self.features.steps.partition_point(|earlier| earlier.feature <= feature);
        let mut remembered =
            RememberedStep { step: step.clone(), feature, title, inputs, warnings: Vec::new() };
        if superseded.is_empty() && place == self.features.steps.len() {
            let known = self.state.warnings().len();
            let weights = self.run_step(step, remembered.title, false).await?;
            remembered.warnings = self.state.warnings()[known..].to_vec();
            self.features.steps.push(remembered);
            return Ok(weights);
        }
        self.features.steps.insert(place, remembered);
        self.uncover_ground();
        self.lay_features().await?;
        Ok(None)
    }

    /// Runs a step on the bare ground, and lays the features on what it leaves. Returns its mask's weights.
    pub(super) async fn change_ground(&mut self, step: &Step, title: StepTitle) -> Result<Option<Field>> {
        self.uncover_ground();
        let outcome = self.run_step(step, title, false).await;
        // A program may go on from a step that was refused, and must find the features as they were.
        if matches!(outcome, Ok(_) | Err(Error::Input(_))) {
            self.lay_features().await?;
        }
        outcome
    }

    /// Makes the heights the bare ground, for a step to change. [`World::lay_features`] must follow.
    fn uncover_ground(&mut self) {
        if let Some(bare) = self.features.bare_fields.remove(HEIGHT) {
            self.state.fields_mut().insert(HEIGHT, bare);
        }
    }

    /// Takes the heights as the bare ground, and lays every feature on it.
    pub(super) async fn lay_features(&mut self) -> Result<()> {
        if self.features.steps.is_empty() {
            return Ok(());
        }
        if self.features.writes_to(HEIGHT) {
            self.state.terrain_mut().set_drained_area(None);
        }
        self.features.bare_fields.insert(HEIGHT, self.state.fields()[HEIGHT].clone());
        self.state.terrain_mut().set_lines(self.features.bare_lines.clone());
        // The steps see only their own inputs, so the world's other fields are set aside.
        let mut others = std::mem::replace(self.state.fields_mut(), self.features.bare_fields.clone());
        others.retain(|name| !FEATURE_FIELDS.contains(&name));
        let mut outcome = Ok(());
        for index in 0..self.features.steps.len() {
            outcome = self.lay_again(index).await;
            if outcome.is_err() {
                break;
            }
        }
        self.state.fields_mut().extend(others);
        outcome
    }

    /// Runs the remembered step at `index` again, on the ground and water as they now are.
    async fn lay_again(&mut self, index: usize) -> Result<()> {
        let RememberedStep { step, title, inputs, warnings, .. } = self.features.steps[index].clone();
        self.state.withdraw_warnings(&warnings);
        let effects = step.effects();
        // A step that only reads `road` sees it as it was at the step's place, so the present one is set aside.
        let earlier_road =
            if effects.writes_to(ROAD) { None } else { self.state.fields().get(ROAD).cloned() };
        self.state.fields_mut().extend(inputs);
        for name in effects.reads.iter().copied().chain(effects.targets()) {
            if !self.state.fields().contains(name) {
                self.set_to_zero(name)?;
            }
        }
        let known = self.state.warnings().len();
        self.run_step(&step, title, true).await.map_err(|error| blame(error, title))?;
        self.features.steps[index].warnings = self.state.warnings()[known..].to_vec();

        self.state.fields_mut().retain(|name| is_read_afresh(name, &effects));
        if let Some(road) = earlier_road {
            self.state.fields_mut().insert(ROAD, road);
        }
        Ok(())
    }

    /// Takes away the water, the roads and their lines, once the ground has been replaced.
    pub(super) fn remove_features(&mut self) -> Result<()> {
        let features = std::mem::take(&mut self.features);
        for name in [WATER, ROAD].into_iter().filter(|name| features.writes_to(name)) {
            self.set_to_zero(name)?;
        }
        for remembered in &features.steps {
            self.state.withdraw_warnings(&remembered.warnings);
        }
        self.state.terrain_mut().set_lines(Vec::new());
        Ok(())
    }

    fn set_to_zero(&mut self, name: &str) -> Result<()> {
        let zeros = self.executor.zeros(name, self.state.size(), Packing::WORD)?;
        self.state.fields_mut().insert(name, zeros);
        Ok(())
    }
}
