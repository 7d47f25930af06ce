//! Judging whether Life runs faster in tiles or on the whole grid. The choice changes the speed, and never the result.
//!
//! Tiles cost more for each cell, but only those that are *awake*, in or beside a change, are stepped. So while
//! Life runs on the whole grid, a *census* now and then counts the grid's *squares* of 32 by 32 cells that are
//! changing. The census's kernel is the twin of `wgsl/automata/census.wgsl`.

use rayon::prelude::*;

use crate::automata::Board;
use crate::compute::Reduction;
use crate::compute::gpu::{Shape, Sharing};
use crate::ops::prelude::*;

/// The number of cells in a square, which is also the number in a tile.
const SQUARE_CELLS: usize = 32 * 32;
/// The number of the whole grid's squares that are stepped in the time of one tile.
const TILE_COST: usize = 4;
/// The number of tiles that one changing square is taken to wake. It is twice the usual number, so that a pattern
/// near the limit does not move back and forth between the two engines.
const WOKEN_PER_SQUARE: usize = 5;
/// Roughly the tiles that a software driver could step in the time of the dispatches that make a round's list.
const SOFTWARE_LISTING_TILES: usize = 200;
/// A guess at the tiles that a hardware GPU could step in the time of the dispatches that make a round's list.
const HARDWARE_LISTING_TILES: usize = 50_000;
/// The fewest generations between two censuses. A census costs about as much as three generations.
const MIN_CENSUS_GAP: u64 = 64;
/// The most generations between two censuses, so that a pattern that has gone quiet is still noticed.
const MAX_CENSUS_GAP: u64 = 4096;

/// The number of awake tiles beyond which stepping the whole grid is faster.
pub fn max_awake(size: Size, backend: &Backend) -> usize {
    let listing_tiles = match backend.gpu() {
        None => 0,
        Some(gpu) if gpu.tuning.is_for_hardware() => HARDWARE_LISTING_TILES,
        Some(_) => SOFTWARE_LISTING_TILES,
    };
    (size.area() / SQUARE_CELLS / TILE_COST).saturating_sub(listing_tiles)
}

/// How much of a grid is in use, counted in squares.
#[derive(Clone, Copy)]
pub struct Activity {
    /// The number of squares whose cells are changing.
    pub changing: usize,
    /// The number of squares that hold any live cell.
    pub occupied: usize,
}

impl Activity {
    /// Whether tiles would be faster than the whole grid, and would have room to double in number.
    pub fn is_worth_tiles(self, size: Size, backend: &Backend) -> bool {
        WOKEN_PER_SQUARE * self.changing < max_awake(size, backend)
            && 2 * self.occupied < Board::capacity(backend)
    }
}

/// The number of generations from one census to the next, once a run is so long. It is half that length, so censuses
/// grow rarer as the run goes on.
pub fn census_gap(generations: u64) -> u64 {
    (generations / 2).clamp(MIN_CENSUS_GAP, MAX_CENSUS_GAP)
}

/// The number of generations on the whole grid until the next census, which is at least 1.
pub fn generations_to_census(history: &History) -> u32 {
    let gap = census_gap(history.census_generation);
    (history.census_generation + gap).saturating_sub(history.generations_on_grid).max(1) as u32
}

uniform! {
    /// The kernel that measures the [`Activity`]. Its inputs are the cells now, and some generations ago.
    pub struct Census;
}

impl Kernel for Census {
    const SHADER: Shader = shader!("automata/census");
    const ENTRY: &str = "census";
    const STRIPS: Strips = Strips {
        software: Shape { workgroup: 64, strip_rows: 32, fused: 1, sharing: Sharing::Nothing },
        hardware: Shape { workgroup: 256, strip_rows: 32, fused: 1, sharing: Sharing::Nothing },
        ..Strips::of(1)
    };

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [after, before, ..] = job.inputs;
        let pitch = after.size.words_per_row();
        let bands = after.words.par_chunks(32 * pitch).zip(before.words.par_chunks(32 * pitch));
        let counts = bands
            .with_min_len(cpu::WORDS_PER_TASK.div_ceil(32 * pitch))
            .map(|(after, before)| vectorised!(_ => count_squares(after, before, pitch)));
        let totals = counts.reduce(|| [0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
        job.result.words[..2].copy_from_slice(&totals);
        Ok(())
    }
}

/// The numbers of changed squares and of occupied ones, in a band of up to 32 rows of `pitch` words each.
#[inline(always)]
fn count_squares(after: &[i32], before: &[i32], pitch: usize) -> [u32; 2] {
    let mut changed = vec![0; pitch];
    let mut live = vec![0; pitch];
    for (after, before) in after.chunks_exact(pitch).zip(before.chunks_exact(pitch)) {
        for column in 0..pitch {
            changed[column] |= after[column] ^ before[column];
            live[column] |= after[column];
        }
    }
    [changed, live].map(|squares| squares.iter().filter(|bits| **bits != 0).count() as u32)
}

impl Reduction for Census {
    type Value = Activity;

    fn value([changing, occupied, ..]: [u32; 4]) -> Activity {
        Activity { changing: changing as usize, occupied: occupied as usize }
    }
}
