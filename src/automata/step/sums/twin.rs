//! The twin of Larger than Life, which makes only as much of a tile's table as its stale cells need. Entries wrap,
//! so they need only be wide enough for a count.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u32x8};

use super::Sums;
use crate::automata::rule::Shape;
use crate::automata::step::gates::count_on;
use crate::automata::step::{Item, Layout, Part, RoundParams};
use crate::compute::vectorised;

/// Entries side by side.
trait Entries<S: Simd>: SimdInt<S> {
    /// For each lane, its own bit and those before it.
    fn masks(simd: S) -> Self;

    fn number(simd: S, number: u32) -> Self;
}

impl<S: Simd> Entries<S> for u16x16<S> {
    #[inline(always)]
    fn masks(simd: S) -> Self {
        Self::from_fn(simd, |lane| u16::MAX >> (15 - lane))
    }

    #[inline(always)]
    fn number(simd: S, number: u32) -> Self {
        Self::splat(simd, number as u16)
    }
}

impl<S: Simd> Entries<S> for u32x8<S> {
    #[inline(always)]
    fn masks(simd: S) -> Self {
        Self::from_fn(simd, |lane| 255 >> (7 - lane))
    }

    #[inline(always)]
    fn number(simd: S, number: u32) -> Self {
        Self::splat(simd, number)
    }
}

pub fn run(sums: &Sums, params: RoundParams, part: &mut Part) {
    thread_local!(static SCRATCH: RefCell<Vec<u32>> = RefCell::default());
    let mut new = vec![0; sums.layout.tile_words()];
    let words = sums.patch[0] * sums.patch[1];
    SCRATCH.with_borrow_mut(|scratch| {
        scratch.resize(33 * words + 16, 0);
        let aligned = scratch.as_ptr().align_offset(64);
        let (table, patch) = scratch[aligned..].split_at_mut(32 * words);
        for (index, item) in part.items.iter().enumerate() {
            let columns = item.stale[0] as usize / 32..item.stale[2].div_ceil(32) as usize;
            let tile = Tile { sums, params, item, source: part.source, columns };
            new.copy_from_slice(part.old(sums.layout, index));
            vectorised!(_ => tile.gather(patch));
            if sums.is_narrow {
                vectorised!(simd => tile.run::<_, u16x16<_>>(simd, patch, bytemuck::cast_slice_mut(table), &mut new));
            } else {
                vectorised!(simd => tile.run::<_, u32x8<_>>(simd, patch, table, &mut new));
            }
            vectorised!(simd => part.keep(simd, sums.layout, index, &mut new));
        }
    });
}

struct Tile<'a> {
    sums: &'a Sums,
    params: RoundParams,
    item: &'a Item,
    source: &'a [u32],
    /// Those of its words that are stale.
    columns: Range<usize>,
}

impl Tile<'_> {
    /// The patch's columns of words that the stale ones need.
    #[inline(always)]
    fn summed(&self) -> Range<usize> {
        self.columns.start..self.columns.end + 2 * self.sums.halo[0]
    }

    /// The patch's cells in state 1, column by column.
    #[inline(always)]
    fn gather(&self, patch: &mut [u32]) {
        let Self { sums: Sums { layout, halo, patch: [_, height], .. }, params, item, source, .. } = self;
        let Layout { side, planes } = *layout;
        for column in self.summed() {
            // From the west side of the tile to the west.
            let x = 32 * (column + side / 32 - halo[0]);
            let words = &mut patch[column * height..][..*height];
            let (north, rest) = words.split_at_mut(halo[1]);
            let (own, south) = rest.split_at_mut(side);
            for (row, (words, y)) in [(north, side - halo[1]), (own, 0), (south, 0)].into_iter().enumerate() {
                let start =
                    item.around[3 * row + x / side] as usize * layout.tile_words() + layout.word(x % side, y);
                words.copy_from_slice(&source[start..][..words.len()]);
                for plane in 1..planes {
                    for (word, higher) in
                        words.iter_mut().zip(&source[start + plane * layout.plane_words()..])
                    {
                        *word &= !higher;
                    }
                }
            }
            if params.is_walled && !item.is_within(side as i32, halo[1] as i32) {
                let columns = item.columns(x as i32 - side as i32);
                for (y, word) in (-(halo[1] as i32)..).zip(words) {
                    let inside = if item.has_row(y) { columns } else { 0 };
                    *word = *word & inside | params.outside & !inside;
                }
            }
        }
    }

    /// A row of the tile is stepped as soon as the table reaches far enough below it, while that is in cache.
    #[inline(always)]
    fn run<S: Simd, V: Entries<S>>(&self, simd: S, patch: &[u32], table: &mut [V::Element], new: &mut [u32]) {
        let Sums { ref large, layout, halo, patch: [across, height], ref taps, .. } = *self.sums;
        let pitch = 32 * across;
        let rows = self.item.stale_rows();
        let summed = self.summed();
        let old = &self.source[self.item.around[4] as usize * layout.tile_words()..];
        let is_diamond = large.shape == Shape::Diamond;
        // The sums down to the south-east. Each row is read one place further back, so nothing moves.
        let mut diagonals = vec![V::Element::default(); if is_diamond { pitch + height } else { 0 }];
        let mut counts = vec![V::Element::default(); 32 * self.columns.len()];
        let [birth, survival] = [Limits::<V>::new(simd, large.birth), Limits::new(simd, large.survival)];
        for row in rows.start + 1..rows.end + 2 * halo[1] {
            let words = patch[summed.start * height + row..].chunks(height).map(|column| column[0]);
            let (above, own) = table[(row - 1) * pitch..][..2 * pitch].split_at_mut(pitch);
            let above = &above[32 * summed.start..32 * summed.end];
            let own = &mut own[32 * summed.start..32 * summed.end];
            if is_diamond {
                sum_diagonals::<S, V>(simd, words, &mut diagonals[height - row..], above, own);
            } else {
                sum_rows::<S, V>(simd, words, above, own);
            }
            let Some(y) = row.checked_sub(2 * halo[1]).filter(|y| *y >= rows.start) else { continue };
            add_taps::<S, V>(simd, taps, &table[y * pitch + 32 * self.columns.start..], &mut counts);
            for (column, counts) in self.columns.clone().zip(counts.as_chunks().0) {
                let at = column * layout.side + y;
                new[at] = old[at] & survival.judge(simd, counts) | !old[at] & birth.judge(simd, counts);
            }
        }
        if layout.planes > 1 {
            self.columns.clone().for_each(|column| {
                self.decay(&old[column * layout.side..], &mut new[column * layout.side..])
            });
        }
    }

    /// Takes a column's states on, once its first plane says where there would be life.
    #[inline(always)]
    fn decay(&self, old: &[u32], new: &mut [u32]) {
        let pitch = self.sums.layout.plane_words();
        let planes = &mut [0; 8][..self.sums.layout.planes];
        for y in self.item.stale_rows() {
            planes.iter_mut().enumerate().for_each(|(index, plane)| *plane = old[y + index * pitch]);
            let advancing = planes[1..].iter().fold(old[y] ^ new[y], |advancing, plane| advancing | plane);
            count_on(planes, self.params.states, advancing);
            planes.iter().enumerate().for_each(|(index, plane)| new[y + index * pitch] = *plane);
        }
    }
}

struct Limits<V> {
    least: V,
    span: V,
    /// 0 if the most is below the least.
    any: u32,
}

impl<V> Limits<V> {
    #[inline(always)]
    fn new<S: Simd>(simd: S, [least, most]: [u32; 2]) -> Self
    where
        V: Entries<S>,
    {
        let any = if least <= most { u32::MAX } else { 0 };
        Self { least: V::number(simd, least), span: V::number(simd, most.wrapping_sub(least)), any }
    }

    /// Which of 32 counts are within them.
    #[inline(always)]
    fn judge<S: Simd>(&self, simd: S, counts: &[V::Element; 32]) -> u32
    where
        V: Entries<S>,
    {
        let mut bits = 0;
        for (part, counts) in counts.chunks_exact(V::LEN).enumerate() {
            bits |= ((V::from_slice(simd, counts) - self.least).simd_le(self.span).to_bitmask() as u32)
                << (part * V::LEN);
        }
        bits & self.any
    }
}

/// Each count is the entries at the taps from its own.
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
            if index == 0 { sum } else { sum + V::from_slice(simd, counts) }.store_slice(counts);
        }
    }
}

/// Each entry is the sum of the cells to its north-west.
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
            let running = (V::number(simd, bits) & masks).count_ones() + V::number(simd, before);
            (V::from_slice(simd, &above[lanes.clone()]) + running).store_slice(&mut own[lanes]);
            before += bits.count_ones();
        }
    }
}

/// Each entry is the sum of every other cell in the wedge above it.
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
            let cells = (V::number(simd, word >> (part * V::LEN)) & own_bits).min(V::number(simd, 1));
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
