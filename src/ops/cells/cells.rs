//! The op `cells`, which fills the grid with random cells. The kernel here is the twin of `wgsl/ops/cells.wgsl`.
//!
//! # Method
//!
//! A word holds 32 cells, and all of them are decided at once. Each bit of a random word is 1 with a chance of a
//! half. ANDing a word of cells with a random word halves each cell's chance of being alive, and ORing halves it
//! and adds a half. So going through the density's binary digits from the lowest, with an OR for each 1 and an AND
//! for each 0, gives exactly that density.
//!
//! With more than two states, each live cell then draws its state. A state is stored in *bit planes*, one for each
//! of its binary digits.

use crate::automata::rule::MAX_STATES;
use crate::automata::tile_map::{MAX_WORDS, planes_for};
use crate::automata::{Board, TileMap};
use crate::base::{Cause, Cells, Error, Grid};
use crate::ops::prelude::*;

params! {
    /// Fills the grid with random cells, at generation 0.
    pub struct SeedCells {
        /// the chance that a cell is alive
        density: f64 = 0.45, in 0.0..=1.0, as "Density" in Fraction;
        /// the number of states, counting dead as 0; each live cell gets one of the others at random
        states: u32 = 2, in 2..=MAX_STATES, as "States" in Number;
        /// what happens to the heights: mirror sets them to 1 on live cells and 0 elsewhere, and keep leaves them
        heights: Follow = Follow::Mirror, as "Heights";
    }
}

impl Op for SeedCells {
    fn effects(&self) -> Effects<'_> {
        Effects { is_random: true, ..Effects::on_cells(Change::Replace, self.heights) }
    }

    fn prepare(&self, _: &Setup, planned: &Planned) -> Result<()> {
        let Planned { size, .. } = *planned;
        let max_cells = 32 * MAX_WORDS as u64 / planes_for(self.states) as u64;
        if size.area() as u64 > max_cells {
            let message = format!(
                "size {size} is too large for {} states: the limit is {max_cells} cells",
                self.states
            );
            return Err(Error::input(message).because(Cause::OverLimit).about_parameter("states"));
        }
        Ok(())
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        cx.state.automata_mut().start_again();
        let planes = planes_for(self.states) as u32;
        let kernel =
            RandomCells { states: self.states, planes, ..RandomCells::new(cx.step.key, self.density) };
        if self.states == 2 {
            cx.state.store_cells(cx.executor).await?;
            return cx.update(CELLS, &kernel).await;
        }
        // The field `cells` holds only two states, so these cells go into tiles.
        let size = cx.state.size();
        let rows = cx.executor.make(&kernel, &[], Size { height: planes * size.height, ..size }).await?;
        let grid = Grid { size, format: Packing::Planes(planes), ..rows.read().await?.into_owned() };
        let mut cells = TileMap::from_cells(&Cells { grid });
        cells.states = self.states;
        cx.state.set_board(Board::new(cx.executor, &cells).await?);
        Ok(())
    }
}

/// The number of binary digits to which the density is rounded.
const DENSITY_BITS: u32 = wgsl_constant!("ops/cells", DENSITY_BITS) as u32;

uniform! {
    /// The kernel that makes random cells. Each row of cells is one row of the result for each bit plane, as in
    /// [`Packing::Planes`].
    pub struct RandomCells {
        key: Key,
        /// The chance that a cell is alive, with [`DENSITY_BITS`] bits of fraction.
        density: u32,
        /// The number of states, dead included.
        states: u32,
        /// The number of bit planes.
        planes: u32,
    }
}

impl RandomCells {
    /// The kernel for cells of two states, each alive with a chance from 0 to 1.
    pub fn new(key: Key, chance: f64) -> Self {
        Self { key, density: (chance * f64::from(1 << DENSITY_BITS)).round() as u32, states: 2, planes: 1 }
    }

    /// Turns a row of live cells into one bit plane, by clearing those whose random state lacks that plane's bit.
    #[inline(always)]
    fn choose_states(&self, row: &mut [u32], y: u32, plane: u32) {
        for (column, word) in (0..).zip(row) {
            let mut chosen = 0;
            for bit in 0..32 {
                let drawn = self.key.hash(32 * column + bit, y, DENSITY_BITS) >> 16;
                chosen |= ((1 + ((drawn * (self.states - 1)) >> 16)) >> plane & 1) << bit;
            }
            *word &= chosen;
        }
    }
}

impl Kernel for RandomCells {
    const SHADER: Shader = shader!("ops/cells");
    const FORMAT: Packing = Packing::Bits;
    const STRIPS: Strips = Strips::of(1);

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let inside = job.result.size.last_word_mask();
        job.rows(|y, row| {
            let plane = y as u32 % self.planes;
            let y = y as u32 / self.planes;
            vectorised!(_ => fill(row, y, self.key, self.density));
            if self.states > 2 {
                vectorised!(_ => self.choose_states(row, y, plane));
            }
            row[row.len() - 1] &= inside;
        })
    }
}

/// Fills a row of words with live cells, by the method at the top of this file.
#[inline(always)]
fn fill(row: &mut [u32], y: u32, key: Key, density: u32) {
    // A density of exactly 1 has no digits of fraction, and starts with every cell alive.
    row.fill((density >> DENSITY_BITS).wrapping_neg());
    for digit in density.trailing_zeros()..DENSITY_BITS {
        for (x, alive) in row.iter_mut().enumerate() {
            let drawn = key.hash(x as u32, y, digit);
            *alive = if density >> digit & 1 == 1 { *alive | drawn } else { *alive & drawn };
        }
    }
}
