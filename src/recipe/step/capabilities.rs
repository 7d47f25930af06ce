//! Asking a step about the things that only some ops can do. Each method has an answer for an op that cannot.

use std::ops::RangeInclusive;

use super::Step;
use crate::base::{Result, Size, refuse};
use crate::compute::Backend;
use crate::import::heightmap::Georeference;
use crate::ops::playback::Playback;
use crate::ops::{CellSettings, EditorHints, Generations, NoHints};
use crate::params::Changes;

impl Step {
    /// The hints by which the viewer shows this step.
    pub(crate) fn editor_hints(&self) -> &dyn EditorHints {
        self.operation.capabilities().editor_hints.unwrap_or(&NoHints)
    }

    /// The size of grid that suits the pattern or heightmap that this step loads, if it loads one.
    pub(crate) fn grid_size(&self) -> Option<Result<Size>> {
        Some(self.operation.capabilities().sizes_grid?.grid_size(&self.source))
    }

    /// Where on the Earth the heights that this step loads lie, if their file says.
    pub(in crate::recipe) fn georeference(&self) -> Option<Georeference> {
        self.operation.capabilities().sizes_grid?.georeference(&self.source)
    }

    /// Adds this step's edges and rule folders, if it has any, to those of the whole recipe.
    pub(in crate::recipe) fn add_cell_settings(&self, settings: &mut CellSettings) {
        if let Some(op) = self.operation.capabilities().sets_up_cells {
            op.add_cell_settings(&self.source, settings);
        }
    }

    /// Parameters to add on saving, so that a rule file found by search is found at the same path next time.
    pub(in crate::recipe) fn params_to_save(&self) -> Changes {
        match self.operation.capabilities().sets_up_cells {
            Some(op) => op.params_to_save(&self.source),
            None => Changes::new(),
        }
    }

    /// How long this step runs a cellular automaton, if it runs one.
    pub(crate) fn generations(&self) -> Option<Generations> {
        Some(self.operation.capabilities().runs_generations?.generations())
    }

    /// This step, changed to run exactly `count` generations. A step that runs no automaton stays as it is.
    pub(crate) fn running_for(&self, count: u32) -> Result<Self> {
        match self.operation.capabilities().runs_generations {
            Some(op) => self.with(op.changes_to_run(count)),
            None => Ok(self.clone()),
        }
    }

    /// The number of times that this step updates each point, for the benchmark's rate.
    pub(crate) fn passes(&self) -> u32 {
        match self.generations() {
            Some(generations) => generations.count,
            None => self.operation.capabilities().passes.unwrap_or(1),
        }
    }

    /// The numbers of the floors that this step makes, if it makes a dungeon or a cave. Its recipe must have been
    /// planned.
    pub(crate) fn floor_numbers(&self) -> Option<RangeInclusive<u32>> {
        Some(self.operation.capabilities().makes_floors?.floor_numbers(&self.source))
    }

    /// Whether this step can be watched as it builds a dungeon or a level.
    pub(crate) fn plays_back(&self) -> bool {
        self.operation.capabilities().plays_back.is_some()
    }

    /// Starts to show this step's result being built, in a recipe with this seed.
    pub(crate) fn playback(&self, seed: u64, backend: &Backend) -> Result<Playback> {
        match self.operation.capabilities().plays_back {
            Some(op) => op.playback(&self.setup(seed), backend),
            None => refuse!("this step has nothing to watch"),
        }
    }
}
