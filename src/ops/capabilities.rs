//! The things that only some ops can do, each as a small trait.
//!
//! An op that has one implements the trait, and lists itself in [`Op::capabilities`](super::Op::capabilities):
//!
//! ```text
//! fn capabilities(&self) -> Capabilities<'_> {
//!     Capabilities { editor_hints: Some(self), ..Capabilities::default() }
//! }
//! ```
//!
//! Several methods take the step's [`Source`], which holds its files and what has been loaded from them.

use std::ops::RangeInclusive;

use super::context::{CellSettings, Setup};
use super::playback::Playback;
use super::{Source, State};
use crate::base::{Result, Size};
use crate::compute::Backend;
use crate::import::heightmap::Georeference;
use crate::params::{Changes, Param};

/// The capabilities of one op, with its present values. By default it has none.
#[derive(Default)]
pub struct Capabilities<'a> {
    pub editor_hints: Option<&'a dyn EditorHints>,
    pub excludes_params: Option<&'a dyn ExcludesParams>,
    pub keeps_file: Option<&'a dyn KeepsFile>,
    pub sizes_grid: Option<&'a dyn SizesGrid>,
    pub sets_up_cells: Option<&'a dyn SetsUpCells>,
    pub runs_generations: Option<&'a dyn RunsGenerations>,
    pub makes_floors: Option<&'a dyn MakesFloors>,
    pub plays_back: Option<&'a dyn PlaysBack>,
    /// The number of times that the op updates each point, if that is not once. The benchmark's rate counts them.
    pub passes: Option<u32>,
}

/// Helps the viewer to show a step. No hint changes what the step does.
pub trait EditorHints {
    /// The values that the step would use if it ran on `state`, for parameters whose defaults depend on earlier steps
    /// or on the step's field.
    fn values_in_force(&self, _state: &State) -> Changes {
        Changes::new()
    }

    /// The value that each optional parameter has in effect while it is left out. For a list of tables, or a parameter that
    /// declares words for being left out, it is only a value to start from.
    fn suggested_values(&self, _state: &State) -> Changes {
        Changes::new()
    }

    /// The names of parameters of which only one may be given. Setting one in the panel removes the others.
    fn alternatives(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether the step's result is best seen from straight above.
    fn is_best_seen_flat(&self) -> bool {
        false
    }
}

/// The hints of an op that gives none.
pub struct NoHints;

impl EditorHints for NoHints {}

/// An op in which one parameter rules out others, as `file` does in `dungeon`.
pub trait ExcludesParams {
    /// Why `param` cannot go with the op's other values, if it cannot. Giving it is then an error, and the panel
    /// hides it.
    fn why_excluded(&self, param: &Param) -> Option<String>;
}

/// An op that need not read its file again when only some parameters change. Any other op reads it again after
/// every change.
pub trait KeepsFile {
    /// Whether what was read from the file still holds once `param` has changed.
    fn keeps_file_after_change(&self, param: &Param) -> bool;
}

/// An op that loads a pattern or a heightmap, whose size becomes the grid's in a recipe that gives none.
pub trait SizesGrid {
    /// The size of grid that suits what the op loads.
    fn grid_size(&self, source: &Source) -> Result<Size>;

    /// Where on the Earth the loaded heights lie. A recipe that gives no cell size takes it from this.
    fn georeference(&self, _source: &Source) -> Option<Georeference> {
        None
    }
}

/// An op that gives the cells a rule or edges, which the recipe's other steps on cells must know in advance: a
/// pattern is placed, and its rule is searched for, before the step that runs it.
pub trait SetsUpCells {
    /// Adds the op's edges, and the folders in which it looks for rules, to those of the whole recipe.
    fn add_cell_settings(&self, source: &Source, settings: &mut CellSettings);

    /// Parameters to add on saving, so that a rule file found by search is found at the same path next time.
    fn params_to_save(&self, _source: &Source) -> Changes {
        Changes::new()
    }
}

/// An op that runs a cellular automaton. The viewer and GIFs run such a step a few generations at a time.
pub trait RunsGenerations {
    /// How long the op runs.
    fn generations(&self) -> Generations;

    /// The changes of parameters that make the op run exactly `count` generations.
    fn changes_to_run(&self, count: u32) -> Changes;
}

/// The length of a run of a cellular automaton.
#[derive(Clone, Copy)]
pub struct Generations {
    /// The number of generations, or the greatest number if the run settles.
    pub count: u32,
    /// Whether the run stops once the cells have settled. Such a run cannot be made in parts.
    pub settles: bool,
}

impl Generations {
    /// The [work](super::Op::work) of the run on so many cells. Each generation has a cost of its own, however few they are.
    pub fn work(self, cells: f64) -> f64 {
        f64::from(self.count) * (2000.0 + 0.3 * cells)
    }
}

/// An op that makes a dungeon or a cave.
pub trait MakesFloors {
    /// The numbers of the floors that the op makes, from 1. Call it after [`Op::prepare`](super::Op::prepare),
    /// since a floor that is loaded from a file has its own number.
    fn floor_numbers(&self, source: &Source) -> RangeInclusive<u32>;
}

/// An op that can be watched as it builds, in the viewer or in a GIF.
pub trait PlaysBack {
    /// Starts to show the op's result being built.
    fn playback(&self, setup: &Setup, backend: &Backend) -> Result<Playback>;
}
