//! Running steps on a backend, and reading the layers that result.

mod automata;
mod contents;
mod grids;
mod heights;
mod playback;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

#[cfg(feature = "cli")]
pub(crate) use contents::free_memory;
pub(crate) use contents::{Contents, HeightSource, size_of_grid};
pub(crate) use grids::Grids;
pub(crate) use playback::Playback;

use crate::error::refuse;
use crate::kernels::runs;
use crate::level::Builder;
use crate::random::Key;
use crate::recipe::Op;
use crate::{Backend, Cells, Dungeon, Heights, Layer, Level, Monitor, Recipe, Result, Size, Step};
use automata::Lineage;

/// A number for each [`Layer`], which changes when it does and is the same in two worlds only if the layer is.
pub(crate) type Revisions = [u64; 4];

/// The layers that a recipe's steps have made so far.
pub struct World {
    size: Size,
    seed: u64,
    pub(crate) cell_size: f64,
    #[cfg(feature = "render")]
    pub(crate) sea_level: Option<f64>,
    #[cfg(feature = "render")]
    pub(crate) climate: crate::Climate,
    pub(crate) backend: Backend,
    monitor: Monitor,
    pub(crate) grids: Grids,
    pub(crate) contents: Contents,
    pub(crate) revisions: Revisions,
    pub(crate) lineage: Lineage,
    dungeon: Option<Arc<Dungeon>>,
    level: Option<Arc<Level>>,
    /// The areas that the latest erosion drained, until the heights are replaced.
    flow: Option<Arc<crate::terrain::Field>>,
    pub(crate) warnings: Vec<String>,
}

pub(crate) fn fresh_revision() -> u64 {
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
        let size = size_of_grid(recipe)?;
        Ok(Self {
            size,
            seed: recipe.seed,
            cell_size: recipe.cell_size(),
            #[cfg(feature = "render")]
            sea_level: recipe.sea_level(),
            #[cfg(feature = "render")]
            climate: recipe.climate,
            backend: backend.clone(),
            monitor: monitor.clone(),
            grids: Grids::new(backend, size, monitor)?,
            contents: Contents::default(),
            revisions: [fresh_revision(); 4],
            lineage: Lineage::default(),
            dungeon: None,
            level: None,
            flow: None,
            warnings: Vec::new(),
        })
    }

    /// A copy, whose steps `monitor` watches.
    pub(crate) fn duplicate(&self, monitor: &Monitor) -> Result<Self> {
        Ok(Self {
            backend: self.backend.clone(),
            monitor: monitor.clone(),
            grids: self.grids.duplicate(monitor)?,
            contents: self.contents.clone(),
            dungeon: self.dungeon.clone(),
            level: self.level.clone(),
            flow: self.flow.clone(),
            warnings: self.warnings.clone(),
            ..*self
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
        if self.contents.must_store_mirror(step) {
            self.grids.kernels().mirror()?;
        }
        self.run_op(step)?;
        if step.mirrors() {
            self.grids.kernels().free_heights();
        }
        for layer in step.declaration.layers {
            self.revisions[*layer as usize] = fresh_revision();
        }
        if contents.heights != self.contents.heights {
            self.revisions[Layer::Height as usize] = fresh_revision();
        }
        self.flow.take_if(|_| !contents.has_flow);
        self.contents = contents;
        Ok(())
    }

    fn run_op(&mut self, step: &Step) -> Result<()> {
        let (key, values, kernels) = (Key::of(step, self.seed), &step.values, self.grids.kernels());
        match step.declaration.op {
            Op::Reset => {
                if self.contents.heights == HeightSource::Cells {
                    kernels.free_heights();
                }
                self.lineage = Lineage::default();
                kernels.reset()?;
            }
            Op::Cells => self.sow(key, values.real("density"))?,
            Op::Islands | Op::Life => self.evolve(step)?,
            Op::Pattern => self.stamp(step, key)?,
            Op::Dungeon => self.dungeon = Some(Dungeon::generate(values, key, &self.monitor)?.into()),
            Op::Cave => self.dungeon = Some(self.cave(step, key)?.into()),
            Op::Level if values.has("file") => {
                let level = self.level.insert(Level::of(step)?);
                // The viewer marks what it edits for itself.
                self.warnings.extend((!level.edited).then(|| crate::level::review::summary(level)).flatten());
            }
            Op::Level => {
                let mut builder = Builder::new(step, self.seed, &self.backend)?;
                builder.try_for_each(|event| event.and(self.monitor.check()))?;
                self.level = Some(builder.level().clone().into());
            }
            _ => self.shape_heights(step, key)?,
        }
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
        self.lineage.generation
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

    pub(crate) fn store_heights(&mut self) -> Result<()> {
        self.size.check_holds_heights()?;
        if self.contents.heights == HeightSource::Cells { self.grids.kernels().mirror() } else { Ok(()) }
    }

    /// What the user should know about the steps so far, such as that heights saturated.
    pub fn warnings(&mut self) -> Result<Vec<String>> {
        let saturated = self.grids.kernels().measure()?.saturated;
        let saturation = "some heights saturated, and were held to the range -32768 to 32768".to_owned();
        let saturation = Some(saturation).filter(|warning| saturated && !self.warnings.contains(warning));
        Ok(self.warnings.iter().cloned().chain(saturation).collect())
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
        self.sow(Key::new(0, "", 0), 0.0)?;
        let (kernels, pitch) = (self.grids.kernels(), self.size.words_per_row());
        for (top, count) in runs(self.size.height, self.size.rows_per_transfer()) {
            kernels.stamp(&cells.words[top as usize * pitch..][..count as usize * pitch], top, false)?;
        }
        kernels.free_heights();
        self.contents.note_mirror();
        self.revisions[Layer::Cells as usize] = fresh_revision();
        Ok(())
    }

    /// The number of live cells.
    pub fn population(&mut self) -> Result<u64> {
        Ok(self.grids.kernels().measure()?.population)
    }

    /// The latest dungeon or cave, if a step has made one.
    pub fn dungeon(&self) -> Option<&Dungeon> {
        self.dungeon.as_deref()
    }

    /// The latest asteroid level, if a step has made one.
    pub fn level(&self) -> Option<&Level> {
        self.level.as_deref()
    }
}
