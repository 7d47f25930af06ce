//! Life's kernel on the CPU, which is the twin of `wgsl/ops/life.wgsl`. [`super::kernel`] explains the bit-sliced sums.
//!
//! The grid is cut into *patches* of up to [`PATCH_WORDS`] by [`PATCH_ROWS`], which are stepped independently. Each
//! is copied to scratch memory with a halo: one word at each side, and one row for each generation above and below.
//! It then ping-pongs between two halves of that memory.
//!
//! A whole patch does not fit the processor's nearest cache, so it is not stepped a generation at a time. Instead a
//! *block* of [`BLOCK_ROWS`] rows goes through every generation before the next block is read. A row's next
//! generation needs the row below it, so in each generation the block lies one row higher, where all that it needs
//! is ready. This is known as time skewing.

use fearless_simd::prelude::*;
use rayon::prelude::*;

use crate::automata::step::gates::{BlockSums, NextState, full_add, with_rule};
use crate::automata::{Edges, LifeLike};
use crate::base::Size;
use crate::compute::{cpu, vectorised};

/// The most generations in one run. Each uses up one cell of the halo, which is one word wide at each side.
pub const MAX_GENERATIONS: u32 = 32;
/// A patch's greatest width, in words. With its two words of halo it is a whole number of the widest vectors.
const PATCH_WORDS: usize = 142;
/// A patch's greatest height, in rows. A tall patch spends less of its work on its halo.
const PATCH_ROWS: usize = 512;
/// The number of rows in a block. Two copies of a block fit the processor's nearest cache.
const BLOCK_ROWS: usize = 16;
/// The number of rows that go through the rule together, so that the rule can share work between them.
const GROUP_ROWS: usize = 4;
/// The number of words in the widest SIMD vector, which has 512 bits.
const MAX_LANES: usize = 16;

/// A row of a patch in scratch memory. It has a spare vector at each end, so that a read one word to the side stays
/// inside it.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([u32; PATCH_WORDS + 2 + 2 * MAX_LANES]);

/// Writes the job's input, advanced by 1 to [`MAX_GENERATIONS`] generations, to its result.
pub fn advance(job: cpu::Job, rule: LifeLike, edges: Edges, generations: usize) {
    let size = job.result.size;
    let words = size.words_per_row();
    let task_rows = job.rows_per_task(PATCH_ROWS);
    let grid = SourceGrid { words: bytemuck::cast_slice(job.inputs[0].words), size, edges };
    let tasks = job.result.words.par_chunks_mut(task_rows * words).enumerate();
    tasks.for_each_init(Vec::new, |scratch, (task, target)| {
        for left in (0..words).step_by(PATCH_WORDS) {
            let patch = Patch {
                grid: &grid,
                left,
                top: task * task_rows,
                words: PATCH_WORDS.min(words - left),
                rows: target.len() / words,
                generations,
            };
            vectorised!(simd => patch.run(simd, rule, scratch, target));
        }
    });
}

/// The cells before the run, and what lies beyond their edges.
struct SourceGrid<'a> {
    words: &'a [u32],
    size: Size,
    edges: Edges,
}

impl SourceGrid<'_> {
    /// A word of the cells beyond an edge that does not wrap.
    fn outside(&self) -> u32 {
        if self.edges == Edges::Alive { u32::MAX } else { 0 }
    }

    /// The words of row `y`, or `None` if that is beyond an edge that does not wrap.
    fn row(&self, y: isize) -> Option<&[u32]> {
        let height = self.size.height as isize;
        let words = self.size.words_per_row();
        let exists = self.edges == Edges::Wrap || (0..height).contains(&y);
        exists.then(|| &self.words[y.rem_euclid(height) as usize * words..][..words])
    }

    /// A mask of the bits that lie inside the grid, in the word with this index in a row.
    fn inside(&self, word: isize) -> u32 {
        let cells = if word < 0 { 0 } else { (self.size.width as isize - 32 * word).clamp(0, 32) };
        ((1u64 << cells) - 1) as u32
    }

    /// The word with this index in a row, which may be partly or wholly beyond the row's ends. The cells there are
    /// those of the outside, or on a torus those from the row's other end.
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

/// A rectangle of the grid that is taken through all the generations on its own.
struct Patch<'a> {
    grid: &'a SourceGrid<'a>,
    /// The patch's first column, counted in words.
    left: usize,
    /// The patch's first row.
    top: usize,
    /// The patch's width in words, without its halo.
    words: usize,
    /// The patch's height in rows, without its halo.
    rows: usize,
    generations: usize,
}

impl Patch<'_> {
    /// Takes the patch through all its generations, and writes it into `target`, which holds the grid's whole rows
    /// from `top` on.
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, rule: LifeLike, scratch: &mut Vec<Row>, target: &mut [u32]) {
        let Self { grid, left, words, rows, generations, .. } = *self;
        let wraps = grid.edges == Edges::Wrap;
        // If the patch spans the grid, its side halo need not be stepped: that is the outside, or a copy of the
        // other end.
        let spans_grid = words == grid.size.words_per_row() && (!wraps || grid.size.width.is_multiple_of(32));
        // `start` is the index in a scratch row of the patch's first word, and `stepped` is the number of words to
        // step.
        let (start, stepped) = if spans_grid { (MAX_LANES, words) } else { (MAX_LANES + 1, words + 2) };
        // The scratch row of the patch's first row. Above it are the halo, and spare rows in which a group may start.
        let first_kept = GROUP_ROWS + generations;
        let scratch_rows = (first_kept + rows + generations).next_multiple_of(GROUP_ROWS);
        scratch.resize(scratch.len().max(2 * scratch_rows), Row([0; _]));
        let (even, odd) = scratch.split_at_mut(scratch_rows);
        let y_of = |row: usize| (self.top + row) as isize - first_kept as isize;
        let word_of = |column: usize| (left + column) as isize - start as isize;
        // These three columns are the only ones that can reach outside the grid. Each comes with the mask of its
        // cells inside.
        let rim = [start - 1, start + words - 1, start + words]
            .map(|column| (column, grid.inside(word_of(column))));
        let mut targets = (first_kept..).zip(target.chunks_exact_mut(grid.size.words_per_row())).peekable();

        for top in (GROUP_ROWS..scratch_rows).step_by(BLOCK_ROWS) {
            let bottom = scratch_rows.min(top + BLOCK_ROWS);
            let (mut front, mut back) = (&mut *even, &mut *odd);
            // Reads the block's rows from the grid.
            for (row, Row(copy)) in (top..).zip(&mut front[top..bottom]) {
                match grid.row(y_of(row)) {
                    Some(source) => {
                        copy[start..start + words].copy_from_slice(&source[left..left + words]);
                        rim.iter()
                            .for_each(|(column, _)| copy[*column] = grid.word(source, word_of(*column)));
                    }
                    None => copy.fill(grid.outside()),
                }
            }
            // Each generation spoils one more row of the top halo, and can reach one row less far down.
            for generation in 1..=generations.min((bottom - GROUP_ROWS - 1) / 2) {
                let count =
                    (bottom - GROUP_ROWS - 2 * generation).next_multiple_of(GROUP_ROWS).min(bottom - top);
                let first = bottom - generation - count;
                let (source, target) =
                    (&front[first - 1..first + count + 1], &mut back[first..first + count]);
                with_rule!(rule, gates => step(simd, gates, source, target, stepped));
                // Puts back what lies beyond the edges, which the step has overwritten or left stale.
                for (row, Row(copy)) in (first..).zip(target) {
                    if wraps && spans_grid {
                        (copy[start - 1], copy[start + words]) = (copy[start + words - 1], copy[start]);
                    } else if !wraps && (0..grid.size.height as isize).contains(&y_of(row)) {
                        rim.iter().for_each(|(at, inside)| {
                            copy[*at] = copy[*at] & inside | grid.outside() & !inside
                        });
                    } else if !wraps {
                        copy.fill(grid.outside());
                    }
                }
                std::mem::swap(&mut front, &mut back);
            }
            // Writes out the rows that have now been through every generation.
            while let Some((row, target)) = targets.next_if(|(row, _)| row + generations < bottom) {
                target[left..left + words].copy_from_slice(&front[row].0[start..start + words]);
                target[left + words - 1] &= rim[1].1;
            }
        }
    }
}

/// Reads a vector of cells. Returns it, and the ones and twos of each cell's sum with its west and east neighbours.
#[inline(always)]
fn read<S: Simd>(simd: S, Row(words): &Row, column: usize) -> (S::u32s, [S::u32s; 2]) {
    let west = S::u32s::from_slice(simd, &words[column - 1..][..S::u32s::LEN]);
    let cells = S::u32s::from_slice(simd, &words[column..][..S::u32s::LEN]);
    let east = S::u32s::from_slice(simd, &words[column + 1..][..S::u32s::LEN]);
    (cells, full_add::<S>(cells << 1 | west >> 31, cells >> 1 | east << 31, cells))
}

/// Writes the next generation of whole groups of rows, in columns one vector wide. `source` has one row more than
/// `target` at each end. `words` is the number of words to step in each row.
#[inline(always)]
fn step<S: Simd>(simd: S, rule: impl NextState, source: &[Row], target: &mut [Row], words: usize) {
    for vector in 0..words.min(PATCH_WORDS + 2).div_ceil(S::u32s::LEN) {
        let column = (MAX_LANES + vector * S::u32s::LEN).min(MAX_LANES + PATCH_WORDS + 2 - S::u32s::LEN);
        let (_, mut above) = read(simd, &source[0], column);
        let (mut alive, mut middle) = read(simd, &source[1], column);
        for (source, target) in
            source[2..].as_chunks::<GROUP_ROWS>().0.iter().zip(target.as_chunks_mut::<GROUP_ROWS>().0)
        {
            let mut sums = [BlockSums { alive, ones: alive, twos: [alive; 2], fours: alive }; GROUP_ROWS];
            for row in 0..GROUP_ROWS {
                let (cells, below) = read(simd, &source[row], column);
                let [ones, carry] = full_add::<S>(above[0], middle[0], below[0]);
                let [twos, fours] = full_add::<S>(above[1], middle[1], below[1]);
                sums[row] = BlockSums { alive, ones, twos: [carry, twos], fours };
                (above, middle, alive) = (middle, below, cells);
            }
            // The results are taken by index, since an array's iterator would move them out of the registers.
            let next = rule.next_of(simd, sums);
            for row in 0..GROUP_ROWS {
                next[row].store_slice(&mut target[row].0[column..][..S::u32s::LEN]);
            }
        }
    }
}
