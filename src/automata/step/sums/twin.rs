//! The CPU twin of `automata/sums.wgsl`. The parent module explains the method, and what a patch and a tap are.
//!
//! Only as much of a tile's table is made as its stale cells need. The table's entries may overflow and wrap
//! round, since a count is a difference of them. So they need only be wide enough for a count.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u32x8};

use super::RunningSums;
use crate::automata::rule::Shape;
use crate::automata::step::gates::advance_states;
use crate::automata::step::{RoundParams, TileLayout, WorkChunk, WorkItem};
use crate::compute::vectorised;

/// A SIMD vector of a table's entries, of 16 or of 32 bits each.
trait Entries<S: Simd>: SimdInt<S> {
    /// A vector whose lane n has bits 0 to n set.
    fn masks(simd: S) -> Self;

    /// A vector with this number in every lane.
    fn repeated(simd: S, repeated: u32) -> Self;
}

impl<S: Simd> Entries<S> for u16x16<S> {
    #[inline(always)]
    fn masks(simd: S) -> Self {
        Self::from_fn(simd, |lane| u16::MAX >> (15 - lane))
    }

    #[inline(always)]
    fn repeated(simd: S, repeated: u32) -> Self {
        Self::splat(simd, repeated as u16)
    }
}

impl<S: Simd> Entries<S> for u32x8<S> {
    #[inline(always)]
    fn masks(simd: S) -> Self {
        Self::from_fn(simd, |lane| 255 >> (7 - lane))
    }

    #[inline(always)]
    fn repeated(simd: S, repeated: u32) -> Self {
        Self::splat(simd, repeated)
    }
}

/// Steps a chunk's tiles, one at a time.
pub fn run(sums: &RunningSums, params: RoundParams, chunk: &mut WorkChunk) {
    thread_local!(static SCRATCH: RefCell<Vec<u32>> = RefCell::default());
    let mut new = vec![0; sums.layout.tile_words()];
    let words = sums.patch_words * sums.patch_rows;
    SCRATCH.with_borrow_mut(|scratch| {
        // Each word of the patch has 32 entries in the table. The 16 spare words let the table start on a
        // cache line.
        scratch.resize(33 * words + 16, 0);
        let aligned = scratch.as_ptr().align_offset(64);
        let (table, patch) = scratch[aligned..].split_at_mut(32 * words);
        for (index, item) in chunk.items.iter().enumerate() {
            let columns = item.stale[0] as usize / 32..item.stale[2].div_ceil(32) as usize;
            let tile = TileStep { sums, params, item, source: chunk.source, columns };
            new.copy_from_slice(chunk.old(sums.layout, index));
            vectorised!(_ => tile.gather(patch));
            if sums.is_narrow {
                vectorised!(simd => tile.run::<_, u16x16<_>>(simd, patch, bytemuck::cast_slice_mut(table), &mut new));
            } else {
                vectorised!(simd => tile.run::<_, u32x8<_>>(simd, patch, table, &mut new));
            }
            vectorised!(simd => chunk.commit(simd, sums.layout, index, &mut new));
        }
    });
}

/// One tile that is being stepped.
struct TileStep<'a> {
    sums: &'a RunningSums,
    params: RoundParams,
    item: &'a WorkItem,
    /// The pool that is read.
    source: &'a [u32],
    /// The tile's columns of words that have stale cells.
    columns: Range<usize>,
}

impl TileStep<'_> {
    /// The patch's columns of words that the stale ones need.
    #[inline(always)]
    fn needed_columns(&self) -> Range<usize> {
        self.columns.start..self.columns.end + 2 * self.sums.halo_words
    }

    /// Fills the patch with masks of the cells in state 1. It is stored in columns a word wide.
    #[inline(always)]
    fn gather(&self, patch: &mut [u32]) {
        let Self { sums, params, item, source, .. } = self;
        let RunningSums { layout, halo_words, halo_rows, patch_rows, .. } = **sums;
        let TileLayout { side, planes } = layout;
        for column in self.needed_columns() {
            // The column's first cell, counted from the west side of the tile to the west.
            let x = 32 * (column + side / 32 - halo_words);
            let words = &mut patch[column * patch_rows..][..patch_rows];
            let (north, rest) = words.split_at_mut(halo_rows);
            let (own, south) = rest.split_at_mut(side);
            for (row, (words, y)) in [(north, side - halo_rows), (own, 0), (south, 0)].into_iter().enumerate()
            {
                let start = item.neighbours[3 * row + x / side] as usize * layout.tile_words()
                    + layout.word(x % side, y);
                words.copy_from_slice(&source[start..][..words.len()]);
                for plane in 1..planes {
                    for (word, higher) in
                        words.iter_mut().zip(&source[start + plane * layout.plane_words()..])
                    {
                        *word &= !higher;
                    }
                }
            }
            if params.is_walled && !item.is_within(side as i32, halo_rows as i32) {
                let columns = item.columns(x as i32 - side as i32);
                for (y, word) in (-(halo_rows as i32)..).zip(words) {
                    let inside = if item.has_row(y) { columns } else { 0 };
                    *word = *word & inside | params.outside & !inside;
                }
            }
        }
    }

    /// Makes the table from the patch, and writes the stale cells' next states into `new`. A row is stepped
    /// as soon as the table reaches far enough below it, while that part is in cache.
    #[inline(always)]
    fn run<S: Simd, V: Entries<S>>(&self, simd: S, patch: &[u32], table: &mut [V::Element], new: &mut [u32]) {
        let RunningSums { ref large, layout, halo_rows, patch_words, patch_rows, ref taps, .. } = *self.sums;
        let pitch = 32 * patch_words;
        let rows = self.item.stale_rows();
        let needed_columns = self.needed_columns();
        let old = &self.source[self.item.neighbours[4] as usize * layout.tile_words()..];
        let is_diamond = large.shape == Shape::Diamond;
        // A diamond's running sums down to the south-east. Each row reads them one place further back, so
        // none has to be moved.
        let mut diagonals = vec![V::Element::default(); if is_diamond { pitch + patch_rows } else { 0 }];
        let mut counts = vec![V::Element::default(); 32 * self.columns.len()];
        let [birth, survival] =
            [CountRange::<V>::new(simd, large.birth), CountRange::new(simd, large.survival)];
        for row in rows.start + 1..rows.end + 2 * halo_rows {
            let words =
                patch[needed_columns.start * patch_rows + row..].chunks(patch_rows).map(|column| column[0]);
            let (above, own) = table[(row - 1) * pitch..][..2 * pitch].split_at_mut(pitch);
            let above = &above[32 * needed_columns.start..32 * needed_columns.end];
            let own = &mut own[32 * needed_columns.start..32 * needed_columns.end];
            if is_diamond {
                sum_diagonals::<S, V>(simd, words, &mut diagonals[patch_rows - row..], above, own);
            } else {
                sum_rows::<S, V>(simd, words, above, own);
            }
            let Some(y) = row.checked_sub(2 * halo_rows).filter(|y| *y >= rows.start) else { continue };
            add_taps::<S, V>(simd, taps, &table[y * pitch + 32 * self.columns.start..], &mut counts);
            for (column, counts) in self.columns.clone().zip(counts.as_chunks().0) {
                let at = column * layout.side + y;
                new[at] = old[at] & survival.contains(simd, counts) | !old[at] & birth.contains(simd, counts);
            }
        }
        if layout.planes > 1 {
            for column in self.columns.clone() {
                self.decay(&old[column * layout.side..], &mut new[column * layout.side..]);
            }
        }
    }

    /// Finishes a column of a rule with dying states, once the first bit plane of `new` says which cells the
    /// counts would make alive.
    #[inline(always)]
    fn decay(&self, old: &[u32], new: &mut [u32]) {
        let pitch = self.sums.layout.plane_words();
        let planes = &mut [0; 8][..self.sums.layout.planes];
        for y in self.item.stale_rows() {
            planes.iter_mut().enumerate().for_each(|(index, plane)| *plane = old[y + index * pitch]);
            let advancing = planes[1..].iter().fold(old[y] ^ new[y], |advancing, plane| advancing | plane);
            advance_states(planes, self.params.states, advancing);
            planes.iter().enumerate().for_each(|(index, plane)| new[y + index * pitch] = *plane);
        }
    }
}

/// A range of counts, in every lane of a vector. One wrapping subtraction and one comparison test both of its
/// ends.
struct CountRange<V> {
    min: V,
    /// The highest count less the lowest.
    span: V,
    /// All ones, or 0 if the range is empty.
    any_mask: u32,
}

impl<V> CountRange<V> {
    #[inline(always)]
    fn new<S: Simd>(simd: S, [min, max]: [u32; 2]) -> Self
    where
        V: Entries<S>,
    {
        let any_mask = if min <= max { u32::MAX } else { 0 };
        Self { min: V::repeated(simd, min), span: V::repeated(simd, max.wrapping_sub(min)), any_mask }
    }

    /// A mask of which of 32 counts are in the range.
    #[inline(always)]
    fn contains<S: Simd>(&self, simd: S, counts: &[V::Element; 32]) -> u32
    where
        V: Entries<S>,
    {
        let mut bits = 0;
        for (part, counts) in counts.chunks_exact(V::LEN).enumerate() {
            bits |= ((V::from_slice(simd, counts) - self.min).simd_le(self.span).to_bitmask() as u32)
                << (part * V::LEN);
        }
        bits & self.any_mask
    }
}

/// Works out a row of counts. Each is the signed sum of the entries at the taps' offsets from its own index
/// in `table`.
#[inline(always)]
fn add_taps<S: Simd, V: Entries<S>>(
    simd: S,
    taps: &[[u32; 2]],
    table: &[V::Element],
    counts: &mut [V::Element],
) {
    // A shape is its own mirror image both ways, so its taps come in fours.
    for (index, [a, b, c, d]) in taps.as_chunks().0.iter().enumerate() {
        let entries = |[offset, _]: &[u32; 2]| table[*offset as usize..][..counts.len()].chunks_exact(V::LEN);
        let entries = entries(a).zip(entries(b)).zip(entries(c).zip(entries(d)));
        for (counts, ((a, b), (c, d))) in counts.chunks_exact_mut(V::LEN).zip(entries) {
            let sum = V::from_slice(simd, a) - V::from_slice(simd, b) + V::from_slice(simd, c)
                - V::from_slice(simd, d);
            let total = if index == 0 { sum } else { sum + V::from_slice(simd, counts) };
            total.store_slice(counts);
        }
    }
}

/// Makes a row of a summed-area table, from the row above and this row's cells. Each entry is the sum of the
/// cells to its north-west, its own row and column included.
#[inline(always)]
fn sum_rows<S: Simd, V: Entries<S>>(
    simd: S,
    words: impl Iterator<Item = u32>,
    above: &[V::Element],
    own: &mut [V::Element],
) {
    let masks = V::masks(simd);
    let mut before = 0;
    for ((own, above), word) in
        own.as_chunks_mut::<32>().0.iter_mut().zip(above.as_chunks::<32>().0).zip(words)
    {
        for part in 0..32 / V::LEN {
            let lanes = part * V::LEN..(part + 1) * V::LEN;
            let bits = word >> lanes.start & ((1 << V::LEN) - 1);
            let running = (V::repeated(simd, bits) & masks).count_ones() + V::repeated(simd, before);
            (V::from_slice(simd, &above[lanes.clone()]) + running).store_slice(&mut own[lanes]);
            before += bits.count_ones();
        }
    }
}

/// Makes a row of a diamond's table, from the row above and this row's cells. Each entry is the sum of the
/// cells of its own chessboard colour in the wedge above it.
#[inline(always)]
fn sum_diagonals<S: Simd, V: Entries<S>>(
    simd: S,
    words: impl Iterator<Item = u32>,
    diagonals: &mut [V::Element],
    above: &[V::Element],
    own: &mut [V::Element],
) {
    let own_bits = V::masks(simd) ^ V::masks(simd) >> 1;
    for (sums, word) in diagonals.as_chunks_mut::<32>().0.iter_mut().zip(words).take(own.len() / 32) {
        for (part, sums) in sums.chunks_exact_mut(V::LEN).enumerate() {
            let cells = (V::repeated(simd, word >> (part * V::LEN)) & own_bits).min(V::repeated(simd, 1));
            (V::from_slice(simd, sums) + cells).store_slice(sums);
        }
    }
    // The last vector overlaps the one before, since the last entry has none to its north-east.
    let last = own.len() - 1;
    for at in (0..last).step_by(V::LEN) {
        let at = at.min(last - V::LEN);
        let sums =
            V::from_slice(simd, &diagonals[at..][..V::LEN]) + V::from_slice(simd, &above[at + 1..][..V::LEN]);
        sums.store_slice(&mut own[at..][..V::LEN]);
    }
}
