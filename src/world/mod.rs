//! Running a recipe's steps on a backend, and reading what results.
//!
//! A [`World`] is a [`State`], which holds what the steps have made, and a [`Plan`], which records what exists without
//! holding it. For each step the world stores the fields that the step's effects name, runs its op, blends the result
//! by its mask, and drops what the plan no longer has. Fields are stored as late as possible: heights that are all 0, or
//! that only mirror the cells, take no memory until something reads them.
//!
//! Methods that wait for a GPU are `async`, so that they also run in a browser. `blocking.rs` wraps them for callers
//! that can block. `apply.rs` has those that run steps.

mod apply;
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
use crate::ops::{CELLS, CellSettings, HEIGHT, Layer, State};
use crate::recipe::{Climate, Recipe, Variable};
use features::Features;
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

    /// Takes the variables of a recipe that gives this same world, and has just been bound.
    pub(crate) fn take_variables(&mut self, recipe: &Recipe) {
        if !Arc::ptr_eq(&self.scope, recipe.scope()) {
            self.variables = recipe.variables().into();
            self.scope = recipe.scope().clone();
        }
    }

    /// Gives up a named field's memory.
    pub(crate) fn release(&mut self, name: &str) {
        self.plan.release(name);
        self.state.fields_mut().remove(name);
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
