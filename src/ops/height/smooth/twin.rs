//! Several passes of smoothing at once, on the CPU. This gives the same values as `wgsl/ops/smooth.wgsl`.
//!
//! The grid is cut into *tiles*. A tile is loaded with a *halo* around it, one point wide for each pass, and each
//! pass works on a region one point smaller than the last, until only the tile is left.
//!
//! A tile is worked from north to south in *blocks* of a few rows. A block takes every pass while it is in the L1
//! cache. It lies one row further north in each pass, because those are the rows whose neighbours the pass before has
//! finished.
//!
//! Heights are held as unsigned distances above the tile's lowest, so that a sum of five nearly always fits 32 bits.

use std::ops::Range;

use rayon::prelude::*;

use crate::compute::measure::extremes_of;
use crate::compute::{cpu, vectorised};

/// The number of heights in the widest SIMD vector. It is also the largest number of passes, so a halo fits in one
/// vector.
const LANES: usize = 16;
/// The width of a tile. With a vector of halo on each side, it is a whole number of groups of four vectors.
const TILE_COLUMNS: usize = 352;
/// The largest height of a tile. Tiles are shorter if threads would otherwise be idle.
const TILE_ROWS: usize = 128;
/// The height of a block. Two copies of this many rows fit the L1 cache.
const BLOCK_ROWS: usize = 6;

/// One row of a tile, as heights above the tile's lowest. Each end has a vector for the halo, and then a spare one.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([u32; TILE_COLUMNS + 2 * START]);

/// The index in a [`Row`] of the tile's own first column.
const START: usize = 2 * LANES;

/// Writes the job's input, smoothed `passes` times, to its result.
pub fn run(job: cpu::Job, passes: usize) {
    let grid @ [width, _] = job.result.size.sides().to_array().map(|side| side as usize);
    let task_rows = job.rows_per_task(TILE_ROWS);
    let tasks = bytemuck::cast_slice_mut(&mut job.result.words).par_chunks_mut(task_rows * width);
    tasks.enumerate().for_each_init(Vec::new, |scratch, (task, target)| {
        let rows = task * task_rows..task * task_rows + target.len() / width;
        for left in (0..width).step_by(TILE_COLUMNS) {
            let kept = Region { columns: left..width.min(left + TILE_COLUMNS), rows: rows.clone(), grid };
            vectorised!(_ => smooth_tile(job.inputs[0].words, target, &kept, passes, scratch));
        }
    });
}

/// A rectangle of the grid's points.
struct Region {
    columns: Range<usize>,
    rows: Range<usize>,
    /// The width and height of the whole grid.
    grid: [usize; 2],
}

impl Region {
    /// This region and `margin` cells around it, as far as the grid goes.
    fn grown(&self, margin: usize) -> Self {
        let grow = |range: &Range<usize>, end: usize| {
            range.start.saturating_sub(margin)..end.min(range.end + margin)
        };
        let grid @ [width, height] = self.grid;
        Self { columns: grow(&self.columns, width), rows: grow(&self.rows, height), grid }
    }
}

/// Smooths the tile `kept`. `source` is the whole grid, and `target` is only the rows of it that the tile lies in.
#[inline(always)]
fn smooth_tile(source: &[i32], target: &mut [i32], kept: &Region, passes: usize, scratch: &mut Vec<Row>) {
    let [width, height] = kept.grid;
    let loaded = kept.grown(passes);
    let source_row = |y: usize| &source[y * width..][loaded.columns.clone()];
    let column = |x: usize| x + START - kept.columns.start;
    // Means stay within the tile's range, so one check covers every pass.
    let [mut min, mut max] = extremes_of(&[]);
    for y in loaded.rows.clone() {
        let [low, high] = extremes_of(source_row(y));
        [min, max] = [min.min(low), max.max(high)];
    }
    let sums_fit = max.abs_diff(min) < u32::MAX / 5;
    scratch.resize(scratch.len().max(2 * loaded.rows.len()), Row([0; _]));
    let (even, odd) = scratch.split_at_mut(loaded.rows.len());

    for top in (loaded.rows.start..kept.rows.end + passes).step_by(BLOCK_ROWS) {
        // The block's rows in a given pass, as far as they lie within `rows`.
        let block = |pass: usize, rows: Range<usize>| {
            top.saturating_sub(pass).max(rows.start)..(top + BLOCK_ROWS).saturating_sub(pass).min(rows.end)
        };
        let (mut front, mut back) = (&mut *even, &mut *odd);
        for y in block(0, loaded.rows.clone()) {
            for (to, height) in
                front[y - loaded.rows.start].0[column(loaded.columns.start)..].iter_mut().zip(source_row(y))
            {
                *to = height.wrapping_sub(min) as u32;
            }
        }
        for pass in 1..=passes {
            let Region { columns, rows, .. } = kept.grown(passes - pass);
            for y in block(pass, rows) {
                let row = y - loaded.rows.start;
                // Points with all four neighbours take the fast path, and the rest are done one by one.
                let mut fast = columns.start..columns.start;
                if sums_fit && y > 0 && y + 1 < height {
                    fast = columns.start.max(1)..columns.end.min(width - 1);
                    inner_means(&front[row - 1..row + 2], &mut back[row], column(columns.end));
                }
                for x in (columns.start..fast.start).chain(fast.end..columns.end) {
                    let sides = [x > 0, x + 1 < width, y > 0, y + 1 < height];
                    back[row].0[column(x)] = exact_mean(front, [column(x), row], sides);
                }
            }
            std::mem::swap(&mut front, &mut back);
        }
        for y in block(passes, kept.rows.clone()) {
            let heights = &mut target[(y - kept.rows.start) * width..][kept.columns.clone()];
            for (height, mean) in heights.iter_mut().zip(&front[y - loaded.rows.start].0[START..]) {
                *height = min.wrapping_add_unsigned(*mean);
            }
        }
    }
}

/// Writes the means of five points for the middle one of three rows, in whole vectors, at least as far as the index
/// `end`. Their sums must fit 32 bits.
#[inline(always)]
fn inner_means(rows: &[Row], Row(means): &mut Row, end: usize) {
    let [Row(north), Row(here), Row(south)] = rows else { unreachable!("there are three") };
    // A length that the compiler can see to be whole vectors leaves no odd ends to do one by one.
    let length = (end - LANES).next_multiple_of(4 * LANES).min(TILE_COLUMNS + 2 * LANES);
    for x in LANES..LANES + length {
        let across = here[x - 1].wrapping_add(here[x]).wrapping_add(here[x + 1]);
        means[x] = across.wrapping_add(north[x]).wrapping_add(south[x]).wrapping_add(2) / 5;
    }
}

/// The mean of a point and its side neighbours, summed in 64 bits. `sides` says which neighbours exist: west, east,
/// north and south.
#[inline(always)]
fn exact_mean(rows: &[Row], [x, y]: [usize; 2], sides: [bool; 4]) -> u32 {
    let places = [[x - 1, y], [x + 1, y], [x, y.wrapping_sub(1)], [x, y + 1]];
    let others = places.iter().zip(sides).filter(|(_, exists)| *exists);
    let (sum, count) = others.fold((u64::from(rows[y].0[x]), 1), |(sum, count), ([x, y], _)| {
        (sum + u64::from(rows[*y].0[*x]), count + 1)
    });
    ((sum + count / 2) / count) as u32
}
