//! Which layers a list of steps leaves behind. This is known before any of them runs.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::error::refuse;
use crate::heightmap::Heightmap;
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
    /// Whether erosion has left its streams on the present heights.
    pub has_flow: bool,
    /// The most bits a point that heights and cells have each needed at once.
    needs: [u64; 2],
}

/// The recipe's size, or the one that its first pattern or heightmap asks for.
pub(crate) fn size_of_grid(recipe: &Recipe) -> Result<Size> {
    match (recipe.size, recipe.enabled_steps().find(|step| step.is(Op::Pattern) || step.is(Op::Import))) {
        (None, Some(step)) if step.is(Op::Import) => Ok(Heightmap::of(step)?.heights.size),
        (None, Some(step)) => Ok(Pattern::of(step)?.grid()),
        (size, _) => Ok(size.unwrap_or_default()),
    }
}

impl Contents {
    /// Follows a recipe without running it. It is refused if a file cannot be read, or anything plainly cannot fit.
    pub fn plan(recipe: &Recipe) -> Result<Self> {
        let (mut contents, size) = (Self::default(), size_of_grid(recipe)?);
        for (number, step) in (1..).zip(recipe.steps()).filter(|(_, step)| step.enabled()) {
            let checked = contents.note(step, size).and_then(|()| match step.declaration.op {
                Op::Pattern => Pattern::of(step)?.place(step, size).map(drop),
                Op::Import => Heightmap::of(step).map(drop),
                Op::Level if step.values.has("file") => Level::of(step).map(drop),
                Op::Level => Budget::new(step, recipe.seed).map(drop),
                _ => Ok(()),
            });
            checked.map_err(|error| error.at(format_args!("step {number} ({})", step.op())))?;
        }
        contents.check_memory(size)?;
        Ok(contents)
    }

    /// Whether the heights must be copied from the cells before `step` runs.
    pub fn must_store_mirror(&self, step: &Step) -> bool {
        let keeps = step.declaration.layers == [Layer::Cells] && !step.mirrors();
        self.heights == HeightSource::Cells && (keeps || step.declaration.layers == [Layer::Height])
    }

    /// Records a step's effect, unless the grid is too large for it.
    pub fn note(&mut self, step: &Step, size: Size) -> Result<()> {
        let layers = step.declaration.layers;
        if layers == [Layer::Height] || self.must_store_mirror(step) {
            size.check_holds_heights()?;
            // Heights are held twice, for ping-pong or to be read back. Erosion and masks need more copies.
            let copies = if step.is(Op::Erode) { 6 } else { 2 } + 2 * u64::from(step.values.has("mask"));
            (self.heights, self.needs[0]) = (HeightSource::Stored, self.needs[0].max(32 * copies));
        }
        match step.declaration.op {
            Op::Reset => (self.heights, self.from_cells) = (HeightSource::Level, false),
            Op::Random | Op::Import | Op::Noise if !step.values.has("mask") => self.from_cells = false,
            _ if step.mirrors() => self.note_mirror(),
            _ => {}
        }
        if step.values.has("mask") && step.values.choice("mask") == "cells" && !self.has(Layer::Cells) {
            refuse!("{} has mask = cells, and no step before it makes any cells", step.op());
        }
        let replaces =
            matches!(step.declaration.op, Op::Random | Op::Import) || self.heights != HeightSource::Stored;
        self.has_flow = step.is(Op::Erode) || (self.has_flow && !replaces);
        self.needs[1] |= 2 * u64::from(layers.contains(&Layer::Cells));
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

    fn check_memory(&self, size: Size) -> Result<()> {
        let needed = size.area() as u64 * (self.needs[0] + self.needs[1]) / 8;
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
