//! What a kernel is told of a tile, and what it tells of it.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use super::Layout;

/// A tile to step. Tiles are named by their slots in the pools.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Item {
    /// What it reads: itself and its neighbours, from the north-west.
    pub around: [u32; 9],
    pub slot: u32,
    /// The cells that exist, from its corner: left, top, right and bottom.
    pub inside: [i32; 4],
    /// The same of those that may have changed. The others are right already, and a kernel may leave them.
    pub stale: [u32; 4],
}

impl Item {
    #[inline(always)]
    pub(super) fn stale_rows(&self) -> Range<usize> {
        self.stale[1] as usize..self.stale[3] as usize
    }

    /// Which of the 32 columns from `x` on exist.
    #[inline(always)]
    pub(super) fn columns(&self, x: i32) -> u32 {
        let before = |end: i32| ((1u64 << (end - x).clamp(0, 32)) - 1) as u32;
        before(self.inside[2]) & !before(self.inside[0])
    }

    #[inline(always)]
    pub(super) fn has_row(&self, y: i32) -> bool {
        self.inside[1] <= y && y < self.inside[3]
    }

    /// Whether all cells exist up to `reach` around it.
    #[inline(always)]
    pub(super) fn is_within(&self, side: i32, reach: i32) -> bool {
        self.inside[0].max(self.inside[1]) <= -reach && self.inside[2].min(self.inside[3]) >= side + reach
    }
}

/// What became of a tile. A rectangle is how far it reaches west, north, east and south from the opposite side of
/// the tile, so that joining two takes their maximum and an empty one is zeros.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Report {
    /// The cells that differ from two rounds ago.
    pub changed: [u32; 4],
    pub live: [u32; 4],
    pub population: u32,
}

impl Report {
    /// Writes a tile's new words over its old ones.
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, Layout { side, planes }: Layout, new: &[u32], old: &mut [u32]) -> Self {
        let mut report = Self::zeroed();
        let (new, _) = new.as_chunks::<32>();
        let (old, _) = old.as_chunks_mut::<32>();
        let across = side / 32;
        let zero = S::u32s::splat(simd, 0);
        for square in 0..across * across {
            // Of the changed cells and of the live ones.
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

/// Some of a round's items, and where a twin leaves what becomes of them.
pub struct Part<'a> {
    pub items: &'a [Item],
    pub reports: &'a mut [Report],
    pub source: &'a [u32],
    /// From the slot `first` on.
    pub target: &'a mut [u32],
    pub first: u32,
}

impl Part<'_> {
    #[inline(always)]
    fn words(&self, layout: Layout, index: usize) -> Range<usize> {
        let start = (self.items[index].slot - self.first) as usize * layout.tile_words();
        start..start + layout.tile_words()
    }

    /// An item's words of two rounds ago, of which those that are not stale still hold.
    #[inline(always)]
    pub fn old(&self, layout: Layout, index: usize) -> &[u32] {
        &self.target[self.words(layout, index)]
    }

    #[inline(always)]
    pub fn keep<S: Simd>(&mut self, simd: S, layout: Layout, index: usize, new: &mut [u32]) {
        let item = &self.items[index];
        if !item.is_within(layout.side as i32, 0) {
            for (column, words) in new.chunks_exact_mut(layout.side).enumerate() {
                let columns = item.columns((32 * column % layout.side) as i32);
                (0..).zip(words).for_each(|(y, word)| *word &= if item.has_row(y) { columns } else { 0 });
            }
        }
        let words = self.words(layout, index);
        self.reports[index] = Report::of(simd, layout, new, &mut self.target[words]);
    }
}
