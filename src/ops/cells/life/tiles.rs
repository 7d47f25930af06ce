//! Life's twin. A block of a tile's rows takes every generation while it is in the nearest cache, and lies a row
//! higher in each, where the rows that it needs are ready.

use fearless_simd::prelude::*;
use rayon::prelude::*;

use crate::automata::step::gates::{NextState, Sums, add, with_rule};
use crate::automata::{Edges, LifeLike};
use crate::base::Size;
use crate::compute::{cpu, vectorised};

/// The cells in the one word of halo on each side.
pub const MAX_GENERATIONS: u32 = 32;
/// With its halo, this is whole vectors.
const TILE_WORDS: usize = 142;
const TILE_ROWS: usize = 512;
/// Two copies of this many rows fit the nearest cache.
const BLOCK_ROWS: usize = 16;
/// Rows that go through the rule together.
const GROUP: usize = 4;
/// The widest vector.
const LANES: usize = 16;

/// Its first and last vector are spare, for reads one word to the side.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([u32; TILE_WORDS + 2 + 2 * LANES]);

pub fn advance(job: cpu::Job, rule: LifeLike, edges: Edges, generations: usize) {
    let size = job.result.size;
    let words = size.words_per_row();
    let task_rows = job.rows_per_task(TILE_ROWS);
    let grid = Grid { words: bytemuck::cast_slice(job.inputs[0].words), size, edges };
    let tasks = job.result.words.par_chunks_mut(task_rows * words).enumerate();
    tasks.for_each_init(Vec::new, |scratch, (task, target)| {
        for left in (0..words).step_by(TILE_WORDS) {
            let kept = [TILE_WORDS.min(words - left), target.len() / words];
            let tile = Tile { grid: &grid, left, top: task * task_rows, kept, generations };
            vectorised!(simd => tile.run(simd, rule, scratch, target));
        }
    });
}

struct Grid<'a> {
    words: &'a [u32],
    size: Size,
    edges: Edges,
}

impl Grid<'_> {
    fn outside(&self) -> u32 {
        if self.edges == Edges::Alive { u32::MAX } else { 0 }
    }

    fn row(&self, y: isize) -> Option<&[u32]> {
        let height = self.size.height as isize;
        let words = self.size.words_per_row();
        let exists = self.edges == Edges::Wrap || (0..height).contains(&y);
        exists.then(|| &self.words[y.rem_euclid(height) as usize * words..][..words])
    }

    /// The bits of a row's word that lie inside the grid.
    fn inside(&self, word: isize) -> u32 {
        let cells = if word < 0 { 0 } else { (self.size.width as isize - 32 * word).clamp(0, 32) };
        ((1u64 << cells) - 1) as u32
    }

    /// A word of a row that goes on beyond both its ends.
    fn word(&self, row: &[u32], word: isize) -> u32 {
        let width = self.size.width as usize;
        if self.edges != Edges::Wrap {
            return row.get(word as usize).unwrap_or(&0) | self.outside() & !self.inside(word);
        }
        let mut x = (32 * word).rem_euclid(width as isize) as usize;
        let mut bits = 0;
        let mut filled = 0;
        while filled < 32 {
            let taken = (32 - x % 32).min(width - x);
            bits |= row[x / 32] >> (x % 32) << filled;
            filled += taken;
            x = if x + taken == width { 0 } else { x + taken };
        }
        bits
    }
}

struct Tile<'a> {
    grid: &'a Grid<'a>,
    left: usize,
    top: usize,
    /// Words and rows that the tile writes back.
    kept: [usize; 2],
    generations: usize,
}

impl Tile<'_> {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, rule: LifeLike, scratch: &mut Vec<Row>, target: &mut [u32]) {
        let Self { grid, left, kept: [words, rows], generations, .. } = *self;
        let wraps = grid.edges == Edges::Wrap;
        // The halo of a whole row need not be stepped: it is the outside, or a copy of the other end.
        let is_whole = words == grid.size.words_per_row() && (!wraps || grid.size.width.is_multiple_of(32));
        let (start, stepped) = if is_whole { (LANES, words) } else { (LANES + 1, words + 2) };
        // A group may start in the spare rows at the top.
        let first_kept = GROUP + generations;
        let held_rows = (first_kept + rows + generations).next_multiple_of(GROUP);
        scratch.resize(scratch.len().max(2 * held_rows), Row([0; _]));
        let (even, odd) = scratch.split_at_mut(held_rows);
        let y_of = |row: usize| (self.top + row) as isize - first_kept as isize;
        let word_of = |column: usize| (left + column) as isize - start as isize;
        // The only columns that can reach outside the grid.
        let rim = [start - 1, start + words - 1, start + words]
            .map(|column| (column, grid.inside(word_of(column))));
        let mut targets = (first_kept..).zip(target.chunks_exact_mut(grid.size.words_per_row())).peekable();

        for top in (GROUP..held_rows).step_by(BLOCK_ROWS) {
            let bottom = held_rows.min(top + BLOCK_ROWS);
            let (mut front, mut back) = (&mut *even, &mut *odd);
            for (row, Row(held)) in (top..).zip(&mut front[top..bottom]) {
                match grid.row(y_of(row)) {
                    Some(source) => {
                        held[start..start + words].copy_from_slice(&source[left..left + words]);
                        rim.iter()
                            .for_each(|(column, _)| held[*column] = grid.word(source, word_of(*column)));
                    }
                    None => held.fill(grid.outside()),
                }
            }
            // A generation is right from one row further down.
            for done in 1..=generations.min((bottom - GROUP - 1) / 2) {
                let count = (bottom - GROUP - 2 * done).next_multiple_of(GROUP).min(bottom - top);
                let first = bottom - done - count;
                let (source, target) =
                    (&front[first - 1..first + count + 1], &mut back[first..first + count]);
                with_rule!(rule, gates => step(simd, gates, source, target, stepped));
                for (row, Row(held)) in (first..).zip(target) {
                    if wraps && is_whole {
                        (held[start - 1], held[start + words]) = (held[start + words - 1], held[start]);
                    } else if !wraps && (0..grid.size.height as isize).contains(&y_of(row)) {
                        rim.iter().for_each(|(at, inside)| {
                            held[*at] = held[*at] & inside | grid.outside() & !inside
                        });
                    } else if !wraps {
                        held.fill(grid.outside());
                    }
                }
                std::mem::swap(&mut front, &mut back);
            }
            while let Some((row, target)) = targets.next_if(|(row, _)| row + generations < bottom) {
                target[left..left + words].copy_from_slice(&front[row].0[start..start + words]);
                target[left + words - 1] &= rim[1].1;
            }
        }
    }
}

/// A vector of cells, and each one's sum with its west and east neighbours.
#[inline(always)]
fn read<S: Simd>(simd: S, Row(words): &Row, column: usize) -> (S::u32s, [S::u32s; 2]) {
    let west = S::u32s::from_slice(simd, &words[column - 1..][..S::u32s::LEN]);
    let cells = S::u32s::from_slice(simd, &words[column..][..S::u32s::LEN]);
    let east = S::u32s::from_slice(simd, &words[column + 1..][..S::u32s::LEN]);
    (cells, add::<S>(cells << 1 | west >> 31, cells >> 1 | east << 31, cells))
}

/// One generation of whole groups of rows, a vector's width at a time. `source` has a row more at each end.
#[inline(always)]
fn step<S: Simd>(simd: S, rule: impl NextState, source: &[Row], target: &mut [Row], words: usize) {
    for vector in 0..words.min(TILE_WORDS + 2).div_ceil(S::u32s::LEN) {
        let column = (LANES + vector * S::u32s::LEN).min(LANES + TILE_WORDS + 2 - S::u32s::LEN);
        let (_, mut above) = read(simd, &source[0], column);
        let (mut alive, mut middle) = read(simd, &source[1], column);
        for (source, target) in
            source[2..].as_chunks::<GROUP>().0.iter().zip(target.as_chunks_mut::<GROUP>().0)
        {
            let mut sums = [Sums { alive, ones: alive, twos: [alive; 2], fours: alive }; GROUP];
            for row in 0..GROUP {
                let (cells, below) = read(simd, &source[row], column);
                let [ones, carry] = add::<S>(above[0], middle[0], below[0]);
                let [twos, fours] = add::<S>(above[1], middle[1], below[1]);
                sums[row] = Sums { alive, ones, twos: [carry, twos], fours };
                (above, middle, alive) = (middle, below, cells);
            }
            // By index, since an array's iterator takes it out of the registers.
            let next = rule.next_of(simd, sums);
            for row in 0..GROUP {
                next[row].store_slice(&mut target[row].0[column..][..S::u32s::LEN]);
            }
        }
    }
}
