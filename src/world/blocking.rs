//! The public methods that wait for a backend.

use std::borrow::Cow;
use std::time::Duration;

use bytemuck::TransparentWrapper;
use pollster::block_on;

use crate::base::{Cells, Fixed, Grid, Heights, Monitor, Result, refuse};
use crate::compute::Backend;
use crate::compute::measure::{Extremes, Population};
use crate::model::level::{Event, Level, LevelBuilder};
use crate::ops::layout::level::BuildLevel;
use crate::ops::{CELLS, HEIGHT};
use crate::params::names::read_name;
use crate::recipe::{Recipe, Step};
use crate::world::World;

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

    /// Runs one step, without waiting for a GPU to finish it. If it is cancelled or the
    /// device fails, the layers are left part-way and the world should be dropped.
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

    /// The lowest and the highest height.
    pub fn height_range(&mut self) -> Result<[f64; 2]> {
        Ok(block_on(self.measure(&Extremes, HEIGHT))?.map(Fixed::to_f64))
    }

    /// What the user should know about the steps so far, such as that heights saturated.
    pub fn warnings(&mut self) -> Result<Vec<String>> {
        block_on(self.warnings_async())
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
        match &self.state.board {
            Some(board) => Ok(board.population()),
            None => block_on(self.measure(&Population, CELLS)),
        }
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
        match step.get::<BuildLevel>().filter(|level| level.file.is_none()) {
            Some(level) => level.builder(&step.setup(seed), backend).map(Self),
            None => refuse!("only a level step with no file is built, and this is not one"),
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
