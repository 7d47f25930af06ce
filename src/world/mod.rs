//! Running steps on a backend, and reading the layers that result.

mod backend;
mod contents;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

pub use backend::Backend;
pub(crate) use backend::Grids;
#[cfg(feature = "cli")]
pub(crate) use contents::free_memory;
pub(crate) use contents::{Contents, HeightSource};

use crate::error::refuse;
use crate::kernels::{Automaton, Density, FaultLine};
use crate::random::Key;
use crate::recipe::{Op, Rule};
use crate::{Cells, Dungeon, Heights, Layer, Monitor, Recipe, Result, Size, Step};

/// The layers that a recipe's steps have made so far.
pub struct World {
    size: Size,
    seed: u64,
    pub(crate) cell_size: f64,
    pub(crate) sea_level: Option<f64>,
    pub(crate) grids: Grids,
    pub(crate) contents: Contents,
    /// Change with the heights, the cells and the dungeon, and are never the same in two worlds.
    pub(crate) revisions: [u64; 3],
    /// The rule and edges that the cells last ran under.
    pub(crate) automaton: Automaton,
    generation: u64,
    dungeon: Option<Dungeon>,
}

fn fresh_revision() -> u64 {
    static LATEST: AtomicU64 = AtomicU64::new(0);
    LATEST.fetch_add(1, Relaxed)
}

impl World {
    /// Runs a whole recipe.
    pub fn run(recipe: &Recipe, backend: &Backend) -> Result<Self> {
        let mut world = Self::start(recipe, backend, &Monitor::default())?;
        recipe.steps().iter().try_for_each(|step| world.apply(step))?;
        Ok(world)
    }

    /// Checks that a recipe fits, and gives its world before the first step. Use [`World::apply`] from there.
    pub fn start(recipe: &Recipe, backend: &Backend, monitor: &Monitor) -> Result<Self> {
        Contents::plan(recipe)?;
        let size = recipe.size.unwrap_or_default();
        Ok(Self {
            size,
            seed: recipe.seed,
            cell_size: recipe.cell_size(),
            sea_level: recipe.sea_level(),
            grids: Grids::new(backend, size, monitor)?,
            contents: Contents::default(),
            revisions: [fresh_revision(); 3],
            automaton: Automaton::default(),
            generation: 0,
            dungeon: None,
        })
    }

    /// Runs one step, without waiting for a GPU to finish it. If it is cancelled or the
    /// device fails, the layers are left part-way and the world should be dropped.
    pub fn apply(&mut self, step: &Step) -> Result<()> {
        if !step.enabled() {
            return Ok(());
        }
        let mut contents = self.contents.clone();
        contents.note(step, self.size)?;
        let key = Key::new(self.seed, step.op(), step.whole("variant"));
        let kernels = self.grids.kernels();
        if self.contents.must_store_mirror(step) {
            kernels.mirror()?;
        }
        match step.declaration.op {
            Op::Reset => {
                if self.contents.heights == HeightSource::Cells {
                    kernels.free_heights();
                }
                kernels.reset()?;
                self.generation = 0;
            }
            Op::Random => kernels.random(key, step.fixed("min"), step.fixed("max"))?,
            Op::Fault => {
                let (initial, last) = (step.fixed("initial"), step.fixed("final"));
                kernels.fault(&FaultLine::draw(key, self.size, step.whole("count"), initial, last))?;
            }
            Op::Smooth => kernels.smooth(step.whole("passes"))?,
            Op::Cells => {
                kernels.seed_cells(key, Density::new(step.real("density")))?;
                self.generation = 0;
            }
            Op::Islands | Op::Life => {
                self.automaton = automaton(step);
                kernels.life(self.automaton, step.whole("steps"))?;
                self.generation += u64::from(step.whole("steps"));
            }
            Op::Dungeon => self.dungeon = Some(Dungeon::generate(step, key)),
        }
        if step.mirrors() {
            kernels.free_heights();
        }
        for layer in step.declaration.layers {
            self.revisions[*layer as usize] = fresh_revision();
        }
        if contents.heights != self.contents.heights {
            self.revisions[Layer::Height as usize] = fresh_revision();
        }
        self.contents = contents;
        Ok(())
    }

    /// Runs one step to its end and says how long it took, shader compilation aside.
    pub fn apply_timed(&mut self, step: &Step) -> Result<Duration> {
        let (start, compiled) = (Instant::now(), self.grids.compile_time());
        self.apply(step)?;
        self.grids.wait()?;
        Ok(start.elapsed().saturating_sub(self.grids.compile_time() - compiled))
    }

    /// The grid's size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The recipe's seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Generations of `life` and `islands` since the cells were last laid down.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The heights, read back if they are on a GPU.
    pub fn heights(&mut self) -> Result<Cow<'_, Heights>> {
        self.store_heights()?;
        self.grids.kernels().heights()
    }

    /// The lowest and the highest height.
    pub fn height_range(&mut self) -> Result<[f64; 2]> {
        self.store_heights()?;
        Ok(self.grids.kernels().measure()?.range.map(Heights::to_real))
    }

    fn store_heights(&mut self) -> Result<()> {
        self.size.check_holds_heights()?;
        if self.contents.heights == HeightSource::Cells { self.grids.kernels().mirror() } else { Ok(()) }
    }

    /// Whether any step had to clamp a height to the range of 16.16 fixed point.
    pub fn saturated(&mut self) -> Result<bool> {
        Ok(self.grids.kernels().measure()?.saturated)
    }

    /// The cells, read back if they are on a GPU.
    pub fn cells(&mut self) -> Result<Cow<'_, Cells>> {
        self.grids.kernels().cells()
    }

    /// Replaces the cells, at generation 0. The heights then mirror them.
    pub fn set_cells(&mut self, cells: &Cells) -> Result<()> {
        if cells.size != self.size {
            refuse!("cells of size {} do not fit a world of size {}", cells.size, self.size);
        }
        self.grids.kernels().set_cells(cells)?;
        self.grids.kernels().free_heights();
        self.contents.note_mirror();
        self.revisions[Layer::Cells as usize] = fresh_revision();
        self.generation = 0;
        Ok(())
    }

    /// The number of live cells.
    pub fn population(&mut self) -> Result<u64> {
        Ok(self.grids.kernels().measure()?.population)
    }

    /// The latest dungeon, if a step has made one.
    pub fn dungeon(&self) -> Option<&Dungeon> {
        self.dungeon.as_ref()
    }
}

/// The rule and edges of an `islands` or `life` step.
pub(crate) fn automaton(step: &Step) -> Automaton {
    let rule = match step.declaration.op {
        Op::Islands => Rule::islands(step.whole("death_limit"), step.whole("birth_limit")),
        _ => step.rule(),
    };
    Automaton { rule, edges: step.edges() }
}
