//! What a twin is told of each tile that it steps, and what it reports back. `common/tile_lists.wgsl` has the same for
//! a GPU's kernels.

use std::ops::Range;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::TileLayout;

/// A tile to step. Tiles are named by their slots in the pools.
#[derive(Clone, Copy)]
pub struct WorkItem {
    /// The slots that are read: the three by three tiles around this one, row by row from the north-west.
    pub neighbours: [u32; 9],
    /// The slot that is written.
    pub slot: u32,
    /// The rectangle of cells that exist, from the tile's corner: left, top, right and bottom. It may reach
    /// into the neighbours.
    pub inside: [i32; 4],
    /// The rectangle of the tile's cells that may change: left, top, right and bottom. The others are right
    /// already in the target pool, and a kernel may leave them.
    pub stale: [u32; 4],
}

impl WorkItem {
    /// The tile's rows that may change.
    #[inline(always)]
    pub(super) fn stale_rows(&self) -> Range<usize> {
        self.stale[1] as usize..self.stale[3] as usize
    }

    /// A mask of which of the 32 columns from `x` on exist. `x` is counted from the tile's corner.
    #[inline(always)]
    pub(super) fn columns(&self, x: i32) -> u32 {
        let before = |end: i32| ((1u64 << (end - x).clamp(0, 32)) - 1) as u32;
        before(self.inside[2]) & !before(self.inside[0])
    }

    /// Whether a row exists. `y` is counted from the tile's corner.
    #[inline(always)]
    pub(super) fn has_row(&self, y: i32) -> bool {
        self.inside[1] <= y && y < self.inside[3]
    }

    /// Whether all the cells exist of a tile with this side, and all those up to `reach` cells around it.
    #[inline(always)]
    pub(super) fn is_within(&self, side: i32, reach: i32) -> bool {
        self.inside[0].max(self.inside[1]) <= -reach && self.inside[2].min(self.inside[3]) >= side + reach
    }
}

/// What a round did to a tile.
///
/// A rectangle is given as four *reaches*: how many cells it reaches west, north, east and south, each from
/// the opposite side of the tile. So the union of two rectangles is the maximum of each reach, which a GPU
/// can take atomically, and an empty one is all zeros.
#[derive(Clone, Copy, Zeroable)]
pub struct TileReport {
    /// The rectangle of the cells that differ from two rounds ago.
    pub changed: [u32; 4],
    /// The rectangle of the live cells.
    pub live: [u32; 4],
    /// The number of live cells.
    pub population: u32,
}

impl TileReport {
    /// Writes a tile's `new` words over its `old` ones, and reports on the difference.
    #[inline(always)]
    pub fn of<S: Simd>(
        simd: S,
        TileLayout { side, planes }: TileLayout,
        new: &[u32],
        old: &mut [u32],
    ) -> Self {
        let mut report = Self::zeroed();
        let (new, _) = new.as_chunks::<32>();
        let (old, _) = old.as_chunks_mut::<32>();
        let across = side / 32;
        let zero = S::u32s::splat(simd, 0);
        // A large tile is taken in squares of 32 by 32 cells, column by column.
        for square in 0..across * across {
            // In each pair, the first is of the changed cells and the second of the live ones.
            let mut columns = [zero; 2];
            let mut empty_rows = [0; 2];
            let mut population = zero;
            for vector in 0..32 / S::u32s::LEN {
                let rows = vector * S::u32s::LEN..(vector + 1) * S::u32s::LEN;
                let mut cells = [zero; 2];
                for plane in 0..planes {
                    let index = plane * across * across + square;
                    let words = S::u32s::from_slice(simd, &new[index][rows.clone()]);
                    cells = [
                        cells[0] | words ^ S::u32s::from_slice(simd, &old[index][rows.clone()]),
                        cells[1] | words,
                    ];
                    words.store_slice(&mut old[index][rows.clone()]);
                }
                for kind in 0..2 {
                    columns[kind] |= cells[kind];
                    empty_rows[kind] |= (cells[kind].simd_eq(zero).to_bitmask() as u32) << rows.start;
                }
                population += cells[1].count_ones();
            }
            let corner = [32 * (square / across) as u32, 32 * (square % across) as u32];
            grow(&mut report.changed, side as u32, corner, columns[0].as_slice(), !empty_rows[0]);
            grow(&mut report.live, side as u32, corner, columns[1].as_slice(), !empty_rows[1]);
            report.population += population.reduce_sum();
        }
        report
    }
}

/// Grows a rectangle of reaches to hold some cells of the square at `[x, y]`. `rows` is a mask of their rows,
/// and the union of `words` is a mask of their columns.
#[inline(always)]
fn grow(rectangle: &mut [u32; 4], side: u32, [x, y]: [u32; 2], words: &[u32], rows: u32) {
    if rows != 0 {
        let mut columns = 0;
        for word in words {
            columns |= word;
        }
        let [west, north] = [side - x - columns.trailing_zeros(), side - y - rows.trailing_zeros()];
        let [east, south] = [x + 32 - columns.leading_zeros(), y + 32 - rows.leading_zeros()];
        let [a, b, c, d] = *rectangle;
        *rectangle = [a.max(west), b.max(north), c.max(east), d.max(south)];
    }
}

/// The part of a round that one CPU thread steps: some items in a row, and the memory for their results.
pub struct WorkChunk<'a> {
    pub items: &'a [WorkItem],
    /// A report for each item, to be filled in.
    pub reports: &'a mut [TileReport],
    /// The whole of the pool that is read.
    pub source: &'a [u32],
    /// The pool that is written, from `first_slot` on.
    pub target: &'a mut [u32],
    pub first_slot: u32,
}

impl WorkChunk<'_> {
    /// Where the tile of the item with this index lies in `target`.
    #[inline(always)]
    fn words(&self, layout: TileLayout, index: usize) -> Range<usize> {
        let start = (self.items[index].slot - self.first_slot) as usize * layout.tile_words();
        start..start + layout.tile_words()
    }

    /// An item's words as they were two rounds ago. Those that are not stale are still right.
    #[inline(always)]
    pub fn old(&self, layout: TileLayout, index: usize) -> &[u32] {
        &self.target[self.words(layout, index)]
    }

    /// Stores an item's `new` words and its report. Any cells that do not exist are cleared first.
    #[inline(always)]
    pub fn commit<S: Simd>(&mut self, simd: S, layout: TileLayout, index: usize, new: &mut [u32]) {
        let item = &self.items[index];
        if !item.is_within(layout.side as i32, 0) {
            for (column, words) in new.chunks_exact_mut(layout.side).enumerate() {
                let columns = item.columns((32 * column % layout.side) as i32);
                (0..).zip(words).for_each(|(y, word)| *word &= if item.has_row(y) { columns } else { 0 });
            }
        }
        let words = self.words(layout, index);
        self.reports[index] = TileReport::of(simd, layout, new, &mut self.target[words]);
    }
}
