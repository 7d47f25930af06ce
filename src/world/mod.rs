//! Running a recipe's steps on a backend, and reading what results.
//!
//! A [`World`] is a [`State`], which holds what the steps have made, and a [`Plan`], which records what exists without
//! holding it. For each step the world stores the fields that the step's effects name, runs its op, blends the result
//! by its mask, and drops what the plan no longer has. Fields are stored as late as possible: heights that are all 0, or
//! that only mirror the cells, take no memory until something reads them.
//!
//! Methods that wait for a GPU are `async`, so that they also run in a browser. `blocking.rs` wraps them for callers
//! that can block. These run steps:
//!
//! | runs | without waiting for the GPU | to the end, and timed |
//! |---|---|---|
//! | a step that is in no recipe | `apply_async` | `apply_timed_async` |
//! | one of a recipe's steps | `apply_numbered` | `apply_at` |
//! | a whole recipe | `apply_all` | `apply_all_timed` |
//!
//! [`rerun`] runs a recipe again after an edit, and uses the results of the steps that the edit does not reach.

mod audit;
mod blocking;
mod features;
mod inputs;
mod mirror;
mod parts;
mod plan;
#[cfg_attr(
    not(any(feature = "viewer", all(feature = "web", target_family = "wasm"))),
    allow(dead_code, unused_imports, reason = "only the viewer uses all of it")
)]
pub mod rerun;
mod sites;
#[cfg(test)]
pub mod tests;

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

pub use blocking::{Builder, FieldBuffer};
pub use inputs::Inputs;
pub use mirror::Mirror;
pub use plan::{FieldStatus, Plan, Releases, free_memory, is_named, releases};

use crate::asteroids::Level;
use crate::base::{Grid, Monitor, Packing, Result, Size, Warning, WarningKind, digest};
use crate::compute::measure::Population;
use crate::compute::{Backend, Executor, Field, Reduction};
use crate::dungeon::Dungeon;
use crate::formula::Scope;
use crate::ops::height::combine::Arithmetic;
use crate::ops::mask::Blend;
use crate::ops::{CELLS, CellSettings, Context, Effects, HEIGHT, Layer, Setup, State, StepTitle};
use crate::recipe::{Climate, Recipe, Step, Variable};
use audit::Audit;
use features::{Features, Role};
use rerun::{Origins, Reuse};

/// The sea level that pictures give to heights that began as cells, whose sea floor is at 0 and whose land is at 1.
pub const CELLS_SEA_LEVEL: f64 = 0.4;

/// The layers that a recipe's steps have made so far.
pub struct World {
    seed: u64,
    pub(crate) sea_level: Option<f64>,
    pub(crate) climate: Climate,
    pub(crate) cell_settings: Arc<CellSettings>,
    /// The recipe's variables, as it declares them.
    variables: Arc<[Variable]>,
    /// The values that the steps' formulas read.
    pub(crate) scope: Arc<Scope>,
    pub(crate) executor: Executor,
    pub(crate) state: State,
    /// The lakes, rivers and roads that follow the ground.
    pub(crate) features: Features,
    /// Which fields and layers the steps so far have left.
    pub(crate) plan: Plan,
    /// Whether to keep the weights of the latest step's mask, for the viewer to show.
    pub(crate) keeps_weights: bool,
    /// The weights of the latest step's mask, if it had one and they are kept.
    pub(crate) weights: Option<Field>,
    /// Whether the library's caller has set a field or the cells, so that the recipe alone would not make this world again.
    pub(crate) has_inputs: bool,
    /// The op and the time of each step that was timed for the summary.
    pub(crate) timings: Vec<(&'static str, Duration)>,
    /// The earlier results that ops may be spared by, while the world is being run again.
    reuse: Option<Reuse>,
    origins: Origins,
    /// Whether an op has saturated that the executor does not know of, as one whose result was put back.
    has_saturated: bool,
}

/// The warning that a kernel has saturated. It is about no one step, so it appears once, after the others.
fn saturation_warning() -> Warning {
    Warning::new(WarningKind::Saturated, "some heights saturated, and were held to the range -32768 to 32768")
}

impl World {
    /// Checks that a recipe fits, and gives its world before the first step. Use [`World::apply`] from there.
    pub fn start(recipe: &Recipe, backend: &Backend, monitor: &Monitor) -> Result<Self> {
        Self::planned(recipe, Plan::of(recipe)?.size, backend, monitor)
    }

    /// The world before the first step, for a recipe that has been planned already on a grid of this size.
    pub(crate) fn planned(recipe: &Recipe, size: Size, backend: &Backend, monitor: &Monitor) -> Result<Self> {
        Ok(Self {
            seed: recipe.seed,
            sea_level: recipe.sea_level(),
            climate: recipe.climate,
            cell_settings: recipe.cell_settings().into(),
            variables: recipe.variables().into(),
            scope: recipe.current_scope()?,
            executor: Executor::new(backend, monitor)?,
            state: State::new(size, recipe.cell_size(), recipe.states_cell_size()),
            features: Features::default(),
            plan: Plan::new(size),
            keeps_weights: false,
            weights: None,
            has_inputs: false,
            timings: Vec::new(),
            reuse: None,
            origins: Origins::default(),
            has_saturated: false,
        })
    }

    /// A snapshot, whose steps `monitor` watches. Nothing is copied until one of the two changes it.
    pub(crate) fn fork(&self, monitor: &Monitor) -> Self {
        let executor = self.executor.fork(monitor);
        Self {
            executor,
            state: self.state.clone(),
            cell_settings: self.cell_settings.clone(),
            variables: self.variables.clone(),
            scope: self.scope.clone(),
            features: self.features.clone(),
            plan: self.plan.clone(),
            weights: self.weights.clone(),
            timings: self.timings.clone(),
            reuse: None,
            ..*self
        }
    }

    /// Runs one step that is in no recipe, without waiting for a GPU to finish it.
    pub(crate) async fn apply_async(&mut self, step: &Step) -> Result<()> {
        self.apply_titled(step, step.title_alone()).await
    }

    /// Runs the recipe's step at `index`, from 0, without waiting for a GPU to finish it. Its errors and warnings give
    /// its number.
    async fn apply_numbered(&mut self, index: usize, step: &Step) -> Result<()> {
        self.apply_titled(step, step.title(index)).await.map_err(|error| step.blame(index, error))
    }

    /// Runs the recipe's step at `index`, from 0, to its end, and returns how long it took. Its errors and warnings
    /// give its number.
    pub(crate) async fn apply_at(&mut self, index: usize, step: &Step) -> Result<Duration> {
        self.apply_to_end(step, step.title(index)).await.map_err(|error| step.blame(index, error))
    }

    /// Takes the variables of a recipe that gives this same world, and has just been bound.
    pub(crate) fn take_variables(&mut self, recipe: &Recipe) {
        if !Arc::ptr_eq(&self.scope, recipe.scope()) {
            self.variables = recipe.variables().into();
            self.scope = recipe.scope().clone();
        }
    }

    /// Works out a step's formulas, and runs it.
    async fn apply_titled(&mut self, step: &Step, title: StepTitle) -> Result<()> {
        let step = self.plan.bind(step, &self.scope)?;
        self.apply_bound(&step, title).await
    }

    /// Runs one step, and keeps the lakes, rivers and roads on the ground that it leaves.
    async fn apply_bound(&mut self, step: &Step, title: StepTitle) -> Result<()> {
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
    async fn store_inputs(&mut self, effects: &Effects<'_>) -> Result<()> {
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
    async fn run_op(&mut self, step: &Step, title: StepTitle, is_laid_again: bool) -> Result<Option<Field>> {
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

    /// Gives up a named field's memory.
    pub(crate) fn release(&mut self, name: &str) {
        self.plan.release(name);
        self.state.fields_mut().remove(name);
    }

    /// Takes the plan from after a step, and drops the fields that it lacks or that now only mirror the cells.
    fn adopt_plan(&mut self, plan: Plan) {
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

    /// A field, stored now if it was only zeros or a mirror of the cells.
    pub(crate) async fn stored(&mut self, name: &str) -> Result<&Field> {
        let is_missing = !self.state.fields().contains(name);
        let mirrors = self.plan.status(name) == Some(&FieldStatus::Mirror);
        if is_missing {
            self.plan.check_holds(name)?;
        }
        if name == CELLS || (is_missing && mirrors) {
            self.store_cells().await?;
        }
        if is_missing && name != CELLS {
            let mut field = self.executor.zeros(name, self.state.size(), Packing::WORD)?;
            if mirrors {
                self.executor.run(&Mirror, &[&self.state.fields()[CELLS]], &mut field).await?;
                field.set_origin(self.origins.of_copy_of_cells(name));
            } else {
                self.executor.edit(&mut field)?.claim_pages();
                field.set_origin(Field::ZEROS);
            }
            self.state.fields_mut().insert(name, field);
        }
        Ok(&self.state.fields()[name])
    }

    /// Makes sure that the field `cells` exists.
    async fn store_cells(&mut self) -> Result<()> {
        if !self.state.fields().contains(CELLS) {
            self.state.store_cells(&mut self.executor).await?;
            self.state.fields_mut()[CELLS].set_origin(self.origins.of_copy_of_cells(CELLS));
        }
        Ok(())
    }

    /// The values of a field, on the host.
    pub(crate) async fn read(&mut self, name: &str) -> Result<Cow<'_, Grid>> {
        // Free the executor's spare field first, or the copy on the host would be a third buffer of that size.
        self.executor.trim().await?;
        if name == CELLS
            && let Some(board) = self.state.automata().board()
        {
            return Ok(Cow::Owned(board.read().await?.window(self.state.size())?.grid));
        }
        self.stored(name).await?.read().await
    }

    /// Digests of everything that the steps have made, by which two runs are compared.
    pub(crate) async fn digests(&mut self) -> Result<Vec<String>> {
        let mut digests = vec![self.read(HEIGHT).await?.digest()];
        if self.has(Layer::Cells) {
            digests.push(self.read(CELLS).await?.digest());
        }
        // Whether the cells are stored as a field depends on the backend.
        for (name, field) in self.state.fields().iter().filter(|(name, _)| *name != CELLS) {
            digests.push(format!("{name}: {}", field.read().await?.digest()));
        }
        let terrain = self.state.terrain();
        for field in terrain.stored_fields() {
            digests.push(field.read().await?.digest());
        }
        digests.push(format!("{:?}", terrain.lines()));
        digests.extend(terrain.stands().iter().map(|stand| digest(&[bytemuck::cast_slice(&stand.objects)])));
        digests.extend(self.dungeon().map(Dungeon::digest));
        digests.extend(self.level().map(Level::digest));
        Ok(digests)
    }

    /// Reduces a field to one value, such as its extremes.
    pub(crate) async fn measure<R: Reduction>(&mut self, kernel: &R, name: &str) -> Result<R::Value> {
        let field = self.stored(name).await?.clone();
        self.executor.reduce(kernel, &[&field]).await
    }

    /// The number of cells that are not in state 0.
    pub(crate) async fn population_async(&mut self) -> Result<u64> {
        match self.state.automata().board() {
            Some(board) => Ok(board.population()),
            None => self.measure(&Population, CELLS).await,
        }
    }

    /// Adds a warning to the state if any kernel has saturated, which means waiting for the GPU.
    pub(crate) async fn note_saturation(&mut self) -> Result<()> {
        self.withdraw_saturation();
        if self.has_saturated || self.executor.saturated().await? {
            self.state.add_warning(saturation_warning());
        }
        Ok(())
    }

    fn withdraw_saturation(&mut self) {
        self.state.withdraw_warnings(&[saturation_warning()]);
    }

    /// The height of the sea that pictures and exports show, if they show one.
    pub(crate) fn shown_sea_level(&self) -> Option<f64> {
        self.sea_level.or(self.plan.from_cells.then_some(CELLS_SEA_LEVEL))
    }

    pub(crate) fn backend(&self) -> &Backend {
        &self.executor.backend
    }

    /// Gives the world another monitor for its later work. It needs one once its own has been cancelled.
    pub fn set_monitor(&mut self, monitor: &Monitor) {
        self.executor.monitor = monitor.clone();
    }

    /// Whether any step has made or changed a layer.
    pub fn has(&self, layer: Layer) -> bool {
        self.plan.has(layer)
    }

    /// The layer that changed last.
    pub fn latest_layer(&self) -> Option<Layer> {
        self.plan.changed.last().copied()
    }

    /// The grid's size.
    pub fn size(&self) -> Size {
        self.state.size()
    }

    /// The distance between neighbouring points, as [`Recipe::cell_size`] gave it.
    pub fn cell_size(&self) -> f64 {
        self.state.cell_size()
    }

    /// The names of the world's fields besides `height` and the cells, in the order of the alphabet.
    pub fn field_names(&self) -> impl Iterator<Item = &str> {
        self.plan.names()
    }

    /// The recipe's seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Generations of `life` and `islands` since the cells were last laid down.
    pub fn generation(&self) -> u64 {
        self.state.automata().history().generation
    }

    /// The latest dungeon or cave, if a step has made one. Of several floors it is the first.
    pub fn dungeon(&self) -> Option<&Dungeon> {
        self.floors().next()
    }

    /// Every floor of the latest dungeon or cave, from the top.
    pub fn floors(&self) -> impl ExactSizeIterator<Item = &Dungeon> {
        self.state.maps().floors().iter().map(|floor| &**floor)
    }

    /// The floor that is nearest to a number, counted from 1.
    pub(crate) fn floor(&self, number: u32) -> Option<&Arc<Dungeon>> {
        self.state.maps().floors().iter().min_by_key(|map| map.number().abs_diff(number))
    }

    /// The numbers of the dungeon's first and last floors, if there is a dungeon.
    pub(crate) fn floor_numbers(&self) -> Option<RangeInclusive<u32>> {
        Some(self.state.maps().floors().first()?.number()..=self.state.maps().floors().last()?.number())
    }

    /// The latest asteroid level, if a step has made one.
    pub fn level(&self) -> Option<&Level> {
        self.state.maps().level().map(|level| &**level)
    }
}
