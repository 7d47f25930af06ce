//! Life's twin. A tile and its halo take several generations while they are in cache.

use fearless_simd::prelude::*;
use rayon::prelude::*;

use crate::base::Size;
use crate::compute::{cpu, vectorised};
use crate::model::automata::step::gates::{NextState, Sums, add, with_rule};
use crate::model::automata::{Edges, LifeLike};

/// At most 32, the cells in the one word of halo on each side.
pub const MAX_GENERATIONS: u32 = 16;
/// With its halo, two copies of a tile fit a 512 KiB cache.
const TILE_WORDS: usize = 142;
const TILE_ROWS: usize = 256;
/// Rows walked before moving one vector east, so that their cache lines are still near.
const WALK_ROWS: usize = 48;
/// The widest vector. A tile has this much spare at each end for reads one word to the side.
const MARGIN: usize = 16;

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
            with_rule!(rule, gates => vectorised!(simd => tile.run(simd, gates, scratch, target)));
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
    fn run<S: Simd>(&self, simd: S, rule: impl NextState, scratch: &mut Vec<u32>, target: &mut [u32]) {
        let Self { grid, left, kept: [words, rows], generations, .. } = *self;
        let pitch = (words + 2).next_multiple_of(S::u32s::LEN);
        let held_rows = rows + 2 * generations;
        let length = (pitch * held_rows).next_multiple_of(MARGIN) + 2 * MARGIN;
        scratch.resize(scratch.len().max(2 * length + MARGIN), 0);
        let aligned = scratch.as_ptr().align_offset(4 * MARGIN);
        let (mut front, mut back) = scratch[aligned..].split_at_mut(length);
        let y_of = |row: usize| (self.top + row) as isize - generations as isize;
        let word_of = |column: usize| (left + column) as isize - 1;
        // The only columns that can reach outside the grid.
        let rim = [0, words, words + 1];

        for (row, held) in front[MARGIN..].chunks_exact_mut(pitch).take(held_rows).enumerate() {
            match grid.row(y_of(row)) {
                Some(source) => {
                    held[1..=words].copy_from_slice(&source[left..left + words]);
                    rim.into_iter().for_each(|column| held[column] = grid.word(source, word_of(column)));
                }
                None => held.fill(grid.outside()),
            }
        }

        for done in 1..=generations {
            for first in (done..held_rows - done).step_by(WALK_ROWS) {
                let count = WALK_ROWS.min(held_rows - done - first);
                for column in (0..pitch).step_by(S::u32s::LEN) {
                    let at = MARGIN + first * pitch + column;
                    walk(simd, rule, &front[at - pitch - 1..], &mut back[at..], pitch, count);
                }
            }
            if grid.edges != Edges::Wrap {
                let masks = rim.map(|column| (column, grid.inside(word_of(column))));
                for (row, held) in back[MARGIN..].chunks_exact_mut(pitch).take(held_rows).enumerate() {
                    if !(0..grid.size.height as isize).contains(&y_of(row)) {
                        held.fill(grid.outside());
                    }
                    for (column, inside) in masks {
                        held[column] = held[column] & inside | grid.outside() & !inside;
                    }
                }
            }
            std::mem::swap(&mut front, &mut back);
        }

        let results = front[MARGIN + generations * pitch..].chunks_exact(pitch);
        for (row, held) in target.chunks_exact_mut(grid.size.words_per_row()).zip(results) {
            row[left..left + words].copy_from_slice(&held[1..=words]);
            row[left + words - 1] &= grid.inside(word_of(words));
        }
    }
}

/// A vector of cells, and each one's sum with its west and east neighbours. `words` starts one word to the west.
#[inline(always)]
fn read_row<S: Simd>(simd: S, words: &[u32]) -> (S::u32s, [S::u32s; 2]) {
    let words = &words[..S::u32s::LEN + 2];
    let west = S::u32s::from_slice(simd, &words[..S::u32s::LEN]);
    let cells = S::u32s::from_slice(simd, &words[1..=S::u32s::LEN]);
    let east = S::u32s::from_slice(simd, &words[2..]);
    (cells, add::<S>(cells << 1 | west >> 31, cells >> 1 | east << 31, cells))
}

/// Advances one vector's width of `rows` rows. `source` starts a row above and a word to the west.
#[inline(always)]
fn walk<S: Simd>(
    simd: S,
    rule: impl NextState,
    source: &[u32],
    target: &mut [u32],
    pitch: usize,
    rows: usize,
) {
    let (_, mut above) = read_row(simd, source);
    let (mut alive, mut middle) = read_row(simd, &source[pitch..]);
    for row in 0..rows {
        let (cells, below) = read_row(simd, &source[(row + 2) * pitch..]);
        let [ones, carry] = add::<S>(above[0], middle[0], below[0]);
        let [twos, fours] = add::<S>(above[1], middle[1], below[1]);
        let next = rule.next(simd, Sums { alive, ones, twos: [carry, twos], fours });
        next.store_slice(&mut target[row * pitch..][..S::u32s::LEN]);
        above = middle;
        middle = below;
        alive = cells;
    }
}
