//! Counting the work of a run, so that a rate holds only work that was done.
//!
//! A *cell update* is one pass or one generation of one point. Most steps update every point in each of their passes.
//! Automata take short cuts: a grid that repeats skips whole periods, and a tile sleeps while nothing near it changes.
//! So their updates are counted from what the run left behind, and not from the number of generations that was asked
//! for.
//!
//! Work that visits only part of the grid, or passes over grids of several sizes, has no such count. Its case has
//! another [`Unit`], and is given as a time.

use serde::Serialize;

use crate::automata::tile_map::planes_for;
use crate::base::{Grid, Packing, Result};
use crate::ops::{CELLS, Change, format_of};
use crate::recipe::Step;
use crate::world::World;

/// The side of the squares in which cells are seen to change. It is the side of the smallest tile.
const SQUARE_SIDE: usize = 32;
/// The number of generations over which a square must change to count as awake. Cells that repeat every 2 rounds
/// of 1, 8 or 16 generations sleep, and this is a multiple of each of those periods.
const WATCHED_GENERATIONS: u32 = 96;

/// What a case's rate counts.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    #[serde(rename = "cell updates")]
    CellUpdates,
    /// A run is the case's whole work, such as eroding one terrain.
    Runs,
    Frames,
    /// A layout is one dungeon, cave or level, or the sprites of one level.
    Layouts,
}

/// The work of one run.
#[derive(Clone, Copy)]
pub struct Amount {
    /// The number of the case's [`Unit`]s.
    pub count: f64,
    /// For cell updates, the bytes that they would move if each read its point's inputs once and wrote its outputs once.
    pub bytes: Option<f64>,
}

impl Amount {
    /// So many runs, frames or layouts.
    pub fn whole(count: u32) -> Self {
        Self { count: count.into(), bytes: None }
    }

    /// So many cell updates, each of which reads and writes `bits` in all.
    pub fn updates(count: f64, bits: u32) -> Self {
        Self { count, bytes: Some(count * f64::from(bits) / 8.0) }
    }

    /// The cell updates that `step` has just made in `world`, whose cells were at generation 0 before it.
    pub async fn of_step(step: &Step, world: &World) -> Result<Self> {
        let area = world.size().area() as f64;
        let passes = u64::from(step.passes());
        let bits = bits_moved(&*step.bound(&world.scope)?, world);
        if step.generations().is_none() {
            return Ok(Self::updates(area * passes as f64, bits));
        }
        // Nothing can sleep through the first generation.
        let on_whole_grid = world.state.automata().history().generations_on_grid.max(1).min(passes);
        let mut count = area * on_whole_grid as f64;
        if on_whole_grid < passes {
            // A soup only calms down, so a square that still changes at the end is taken to have been awake all along.
            count += cells_still_changing(step, world).await? as f64 * (passes - on_whole_grid) as f64;
        }
        Ok(Self::updates(count, bits))
    }
}

/// The bits of one point that a step reads, and those that it writes, added up.
fn bits_moved(step: &Step, world: &World) -> u32 {
    let states = world.state.automata().history().latest.rule.states;
    let bits_of = |field: &str| match format_of(field) {
        Packing::Bits => planes_for(states) as u32,
        format => format.bits(),
    };
    let effects = step.effects();
    let mut read = effects.reads;
    let mut written = 0;
    for (field, change) in effects.writes {
        if change == Change::Update {
            read.push(field);
        }
        // Heights that only mirror the cells are not stored. Cells that are in tiles are stored, but not as a field.
        let is_in_tiles = field == CELLS && world.state.automata().board().is_some();
        if is_in_tiles || world.state.fields().contains(field) {
            written += bits_of(field);
        }
    }
    read.sort_unstable();
    read.dedup();
    written + read.into_iter().map(bits_of).sum::<u32>()
}

/// The number of cells in the squares that change if `step`'s automaton runs on from `world`.
async fn cells_still_changing(step: &Step, world: &World) -> Result<usize> {
    let mut later = world.fork(&world.executor.monitor);
    let before = later.read(CELLS).await?.into_owned();
    later.apply_async(&step.running_for(WATCHED_GENERATIONS)?).await?;
    Ok(cells_in_differing_squares(&before, &*later.read(CELLS).await?))
}

/// The number of cells in the squares in which two grids of cells differ. A square is one word wide in each bit plane.
fn cells_in_differing_squares(one: &Grid, other: &Grid) -> usize {
    let [width, height] = one.size.sides().to_array().map(|side| side as usize);
    let across = one.size.words_per_row();
    let band_words = SQUARE_SIDE * one.format.row_words(one.size) as usize;
    let mut cells = 0;
    for (band, (ones, others)) in one.words.chunks(band_words).zip(other.words.chunks(band_words)).enumerate()
    {
        let rows = SQUARE_SIDE.min(height - band * SQUARE_SIDE);
        for column in 0..across {
            if (column..ones.len()).step_by(across).any(|word| ones[word] != others[word]) {
                cells += rows * SQUARE_SIDE.min(width - column * SQUARE_SIDE);
            }
        }
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compute::Backend;
    use crate::recipe::Recipe;

    /// The amount of the last of these steps, on a grid of 100 by 70 points.
    fn amount(steps: &[&str]) -> Amount {
        let mut recipe: Recipe = "size = [100, 70]".parse().unwrap();
        for step in steps {
            recipe.push(step.parse().unwrap()).unwrap();
        }
        let world = World::run(&recipe, &Backend::Cpu).unwrap();
        pollster::block_on(Amount::of_step(recipe.steps().last().unwrap(), &world)).unwrap()
    }

    #[test]
    fn generations_that_are_skipped_are_not_counted() {
        assert_eq!(amount(&["cells density=0.5", "islands steps=48"]).count, 7000.0 * 48.0);
        let settled = amount(&["cells density=0.5", "islands steps=10000"]).count;
        assert!(settled < 7000.0 * 500.0, "{settled}");
        assert_eq!(amount(&["cells density=0.5", "islands steps=1000000"]).count, settled);
    }

    #[test]
    fn tiles_that_sleep_are_not_counted() {
        assert_eq!(amount(&["cells density=0.5", "life steps=50 rule=B2-a3/S12"]).count, 7000.0 * 50.0);
        // With no births and no survivors, every cell is dead after two generations.
        assert_eq!(amount(&["cells density=0.5", "life steps=50 rule=//3"]).count, 7000.0);
    }

    #[test]
    fn a_square_at_the_edge_counts_only_the_cells_that_it_has() {
        let before = Grid::zeros("100x70".parse().unwrap(), Packing::Planes(2)).unwrap();
        let mut after = before.clone();
        after.words[0] = 1;
        *after.words.last_mut().unwrap() = 1;
        assert_eq!(cells_in_differing_squares(&before, &after), 32 * 32 + 4 * 6);
    }

    #[test]
    fn an_update_moves_each_of_its_fields_once() {
        let cases: [(&[&str], f64, f64); 7] = [
            (&["random", "smooth passes=3"], 3.0, 8.0),
            (&["random", "fault count=100"], 1.0, 8.0),
            (&["random"], 1.0, 4.0),
            (&["random", "reset"], 1.0, 4.0),
            (&["random", "random field=other", "combine with=other"], 1.0, 12.0),
            (&["cells", "life steps=2"], 2.0, 0.25),
            (&["cells", "life rule=/2/3"], 1.0, 0.5),
        ];
        for (steps, passes, bytes_per_update) in cases {
            let Amount { count, bytes } = amount(steps);
            assert_eq!((count, bytes), (7000.0 * passes, Some(count * bytes_per_update)), "{steps:?}");
        }
    }
}
