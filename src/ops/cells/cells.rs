//! Random cells, 32 at a time.

use crate::automata::rule::MOST_STATES;
use crate::automata::tile_map::{MOST_WORDS, planes_for};
use crate::automata::{Board, TileMap};
use crate::base::{Cells, Grid};
use crate::ops::prelude::*;

params! {
    /// Fills the grid with random cells, at generation 0.
    pub struct SeedCells {
        /// chance that a cell is alive
        density: f64 = 0.45, in 0.0..=1.0;
        /// a live cell is in any state from 1 to one less than this
        states: u32 = 2, in 2..=MOST_STATES;
        /// mirror sets heights to 1 on live cells and 0 elsewhere
        heights: Follow = Follow::Mirror;
    }
}

impl Op for SeedCells {
    fn effects(&self) -> Effects<'_> {
        Effects { is_random: true, ..Effects::on_cells(Change::Replace, self.heights) }
    }

    fn prepare(&self, _: &Setup, planned: &Planned) -> Result<()> {
        let Planned { size, .. } = *planned;
        let most = 32 * MOST_WORDS as u64 / planes_for(self.states) as u64;
        if size.area() as u64 > most {
            refuse!("size {size} is too large for {} states: the limit is {most} cells", self.states);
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
        let size = cx.state.size();
        let rows = cx.executor.make(&kernel, &[], Size { height: planes * size.height, ..size }).await?;
        let grid = Grid { size, format: Format::Planes(planes), ..rows.read().await?.into_owned() };
        let mut cells = TileMap::from_cells(&Cells { grid });
        cells.states = self.states;
        cx.state.set_board(Board::new(cx.executor, &cells).await?);
        Ok(())
    }
}

const DENSITY_BITS: u32 = 24;

uniform! {
    /// Its rows are those of [`Format::Planes`].
    pub struct RandomCells { key: Key, density: u32, states: u32, planes: u32 }
}

impl RandomCells {
    pub fn new(key: Key, chance: f64) -> Self {
        Self { key, density: (chance * f64::from(1 << DENSITY_BITS)).round() as u32, states: 2, planes: 1 }
    }

    /// Keeps the live cells whose state has this plane's bit.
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
    const FORMAT: Format = Format::Bits;
    const STRIPS: Strips = Strips::of(1);

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let inside = job.result.size.last_word_mask();
        job.rows(|y, row| {
            let [y, plane] = [y as u32 / self.planes, y as u32 % self.planes];
            vectorised!(_ => fill(row, y, self.key, self.density));
            if self.states > 2 {
                vectorised!(_ => self.choose_states(row, y, plane));
            }
            row[row.len() - 1] &= inside;
        })
    }
}

/// Compares each cell's random number with the density, one binary digit a draw, lowest first.
#[inline(always)]
fn fill(row: &mut [u32], y: u32, key: Key, density: u32) {
    row.fill((density >> DENSITY_BITS).wrapping_neg());
    for digit in density.trailing_zeros()..DENSITY_BITS {
        for (x, alive) in row.iter_mut().enumerate() {
            let drawn = key.hash(x as u32, y, digit);
            *alive = if density >> digit & 1 == 1 { *alive | drawn } else { *alive & drawn };
        }
    }
}
