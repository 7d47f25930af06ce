//! Which layers a list of steps leaves behind. This is known before any of them runs.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::error::refuse;
use crate::level::budget::Budget;
use crate::pattern::Pattern;
use crate::recipe::Op;
use crate::{Layer, Level, Recipe, Result, Size, Step};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum HeightSource {
    /// All 0.
    #[default]
    Level,
    /// 1 on live cells and 0 elsewhere, with nothing stored.
    Cells,
    Stored,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    /// The layers that steps have touched, the latest last.
    pub changed: Vec<Layer>,
    pub heights: HeightSource,
    /// Whether the heights began as cells, and so lie between sea floor at 0 and land at 1.
    pub from_cells: bool,
    /// Whether heights and cells have had to be stored at any point.
    needs: [bool; 2],
}

/// The recipe's size, or the one that its first pattern asks for.
pub(crate) fn size_of_grid(recipe: &Recipe) -> Result<Size> {
    match (recipe.size, recipe.enabled_steps().find(|step| step.is(Op::Pattern))) {
        (None, Some(step)) => Ok(Pattern::of(step)?.grid()),
        (size, _) => Ok(size.unwrap_or_default()),
    }
}

impl Contents {
    /// Follows a recipe without running it. It is refused if a file cannot be read, or anything plainly cannot fit.
    pub fn plan(recipe: &Recipe) -> Result<Self> {
        let (mut contents, size) = (Self::default(), size_of_grid(recipe)?);
        for step in recipe.enabled_steps() {
            contents.note(step, size)?;
            match step.declaration.op {
                Op::Pattern => drop(Pattern::of(step)?.place(step, size)?),
                Op::Level if step.values.has("file") => drop(Level::of(step)?),
                Op::Level => drop(Budget::new(step, recipe.seed)?),
                _ => {}
            }
        }
        contents.check_memory(size)?;
        Ok(contents)
    }

    /// Whether the heights must be copied from the cells before `step` runs.
    pub fn must_store_mirror(&self, step: &Step) -> bool {
        let keeps = step.declaration.layers == [Layer::Cells] && !step.mirrors();
        self.heights == HeightSource::Cells
            && (keeps || matches!(step.declaration.op, Op::Fault | Op::Smooth))
    }

    /// Records a step's effect, unless the grid is too large for it.
    pub fn note(&mut self, step: &Step, size: Size) -> Result<()> {
        let layers = step.declaration.layers;
        if layers == [Layer::Height] || self.must_store_mirror(step) {
            size.check_holds_heights().map_err(|error| error.at(step.op()))?;
            (self.heights, self.needs[0]) = (HeightSource::Stored, true);
        }
        match step.declaration.op {
            Op::Reset => (self.heights, self.from_cells) = (HeightSource::Level, false),
            Op::Random => self.from_cells = false,
            _ if step.mirrors() => self.note_mirror(),
            _ => {}
        }
        self.needs[1] |= layers.contains(&Layer::Cells);
        layers.iter().for_each(|layer| self.touch(*layer));
        Ok(())
    }

    pub fn note_mirror(&mut self) {
        (self.heights, self.from_cells) = (HeightSource::Cells, true);
        self.touch(Layer::Height);
        self.touch(Layer::Cells);
    }

    fn touch(&mut self, layer: Layer) {
        self.changed.retain(|other| *other != layer);
        self.changed.push(layer);
    }

    pub fn has(&self, layer: Layer) -> bool {
        self.changed.contains(&layer)
    }

    /// Every backend needs a layer's size twice: for ping-pong, or for the copy that is read back.
    fn check_memory(&self, size: Size) -> Result<()> {
        let layers = [4 * size.area(), size.area() / 8].into_iter().zip(self.needs);
        let needed: u64 = layers.map(|(bytes, needed)| 2 * bytes as u64 * u64::from(needed)).sum();
        // Asking the system takes longer than a small recipe does.
        if needed >= 64 << 20
            && let Some(room) = free_memory().filter(|room| needed > *room)
        {
            refuse!(
                "size {size} needs {} MiB of memory, and {} MiB is free: use a smaller size",
                needed >> 20,
                room >> 20
            );
        }
        Ok(())
    }
}

/// Bytes of main memory that this process could take, if the system says.
pub(crate) fn free_memory() -> Option<u64> {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::everything()))
            .ok()?;
    let free = system.available_memory() + system.free_swap();
    Some(system.cgroup_limits().map_or(free, |limits| free.min(limits.total_memory))).filter(|room| *room > 0)
}
