//! The public methods of [`World`] that wait for a backend. Each blocks on an `async` method, so a browser can use them
//! only with the CPU backend.

use std::borrow::Cow;
use std::time::Duration;

use bytemuck::TransparentWrapper;
use pollster::block_on;

use crate::asteroids::{Event, Level, LevelBuilder};
use crate::base::{Cells, Fixed, Grid, Heights, Monitor, Result, Warning, refuse};
use crate::compute::gpu::GpuGrid;
use crate::compute::measure::Extremes;
use crate::compute::{Backend, Field};
use crate::ops::layout::level::BuildLevel;
use crate::ops::{CELLS, HEIGHT};
use crate::params::names::read_name;
use crate::recipe::{Recipe, Step};
use crate::terrain::site::Site;
use crate::world::{Inputs, World};

/// A grid of words as the public type that wraps it, `Heights` or `Cells`, with no copy.
fn wrapped<T: TransparentWrapper<Grid> + Clone>(grid: Cow<'_, Grid>) -> Cow<'_, T> {
    match grid {
        Cow::Borrowed(grid) => Cow::Borrowed(T::wrap_ref(grid)),
        Cow::Owned(grid) => Cow::Owned(T::wrap(grid)),
    }
}

impl World {
    /// Runs a whole recipe.
    pub fn run(recipe: &Recipe, backend: &Backend) -> Result<Self> {
        let mut world = Self::start(recipe, backend, &Monitor::default())?;
        block_on(world.apply_all(recipe))?;
        Ok(world)
    }

    /// Runs a whole recipe on a program's own fields and cells, if it gives any, and times each step for
    /// [`World::summary`].
    pub fn run_from(recipe: &Recipe, inputs: &Inputs, backend: &Backend, monitor: &Monitor) -> Result<Self> {
        let mut world = block_on(Self::start_from_async(recipe, inputs, backend, monitor))?;
        block_on(world.apply_all_timed(recipe))?;
        Ok(world)
    }

    /// Runs one step, without waiting for a GPU to finish it. If it is cancelled or the
    /// device fails, the layers are left part-way and the world should be dropped. Its formulas read the
    /// variables of the recipe that the world was started on.
    pub fn apply(&mut self, step: &Step) -> Result<()> {
        block_on(self.apply_async(step))
    }

    /// Runs one step to its end and says how long it took, shader compilation aside.
    pub fn apply_timed(&mut self, step: &Step) -> Result<Duration> {
        block_on(self.apply_timed_async(step))
    }

    /// The heights, read back if they are on a GPU.
    pub fn heights(&mut self) -> Result<Cow<'_, Heights>> {
        block_on(self.read(HEIGHT)).map(wrapped)
    }

    /// A named field, or `height`, read back if it is on a GPU.
    pub fn field(&mut self, name: &str) -> Result<Cow<'_, Heights>> {
        let name = read_name(name, &[])?;
        self.plan.check_written(&name, &[])?;
        block_on(self.read(&name)).map(wrapped)
    }

    /// Replaces a named field, or `height`. A new name is added.
    pub fn set_field(&mut self, name: &str, values: &Heights) -> Result<()> {
        block_on(self.set_field_async(name, values))
    }

    /// A named field, or `height`, where it lies on the GPU. `None` on the CPU.
    #[cfg(feature = "wgpu")]
    pub fn field_buffer(&mut self, name: &str) -> Result<Option<FieldBuffer>> {
        let name = read_name(name, &[])?;
        self.plan.check_written(&name, &[])?;
        let field = block_on(self.stored(&name))?;
        Ok(field.gpu_grid().is_some().then(|| FieldBuffer(field.clone())))
    }

    /// The lowest and the highest height.
    pub fn height_range(&mut self) -> Result<[f64; 2]> {
        Ok(block_on(self.measure(&Extremes, HEIGHT))?.map(Fixed::to_f64))
    }

    /// The recipe's sites, which are its variables that are places, standing on the ground.
    pub fn sites(&mut self) -> Result<Vec<Site>> {
        block_on(self.sites_async())
    }

    /// What the user should know about the steps so far, such as that heights saturated.
    pub fn warnings(&mut self) -> Result<Vec<Warning>> {
        block_on(self.note_saturation())?;
        Ok(self.state.warnings().to_vec())
    }

    /// The cells on the grid, read back if they are on a GPU.
    pub fn cells(&mut self) -> Result<Cow<'_, Cells>> {
        block_on(self.read(CELLS)).map(wrapped)
    }

    /// Replaces the cells, at generation 0. The heights then mirror them.
    pub fn set_cells(&mut self, cells: &Cells) -> Result<()> {
        block_on(self.set_cells_async(cells))
    }

    /// The number of cells that are not in state 0, on the grid and beyond it.
    pub fn population(&mut self) -> Result<u64> {
        block_on(self.population_async())
    }
}

/// A field in a storage buffer, for a program's own shaders to read. While this is held, no step changes it.
#[derive(Clone)]
pub struct FieldBuffer(Field);

#[cfg(feature = "wgpu")]
impl FieldBuffer {
    fn gpu_grid(&self) -> &GpuGrid {
        self.0.gpu_grid().expect("it is on a GPU")
    }

    /// Rows from the north, of each value times [`Heights::ONE`] as an `i32`. It can be bound as storage, or copied from.
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.gpu_grid().buffer
    }

    /// Values from the start of one row to that of the next, which may be more than the width.
    pub fn pitch(&self) -> u32 {
        self.gpu_grid().pitch
    }
}

/// Builds a level an [`Event`] at a time, on the caller's thread. It ends as the step run at once does.
///
/// ```
/// use terrakiln::{Backend, level::Builder};
///
/// let mut builder = Builder::new(&"level".parse()?, 7, &Backend::Cpu)?;
/// while let Some(event) = builder.next() {
///     println!("{:?}: {} bodies", event?, builder.level().asteroids.len());
/// }
/// # Ok::<(), terrakiln::Error>(())
/// ```
pub struct Builder(LevelBuilder);

impl Builder {
    /// Starts on a `level` step, in a recipe with that seed. A budget that plainly cannot be met is refused here.
    pub fn new(step: &Step, seed: u64, backend: &Backend) -> Result<Self> {
        step.check_bound()?;
        match step.get::<BuildLevel>().filter(|level| level.is_built()) {
            Some(level) => level.builder(&step.setup(seed), backend).map(Self),
            None => refuse!("only a level step with a list or with no file is built, and this is not one"),
        }
    }

    /// The level so far.
    pub fn level(&self) -> &Level {
        self.0.level()
    }
}

impl Iterator for Builder {
    type Item = Result<Event>;

    fn next(&mut self) -> Option<Result<Event>> {
        block_on(self.0.next()).transpose()
    }
}
