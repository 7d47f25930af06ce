//! Random cells, 32 at a time.

use crate::ops::prelude::*;

params! {
    /// Fills the grid with random cells, at generation 0.
    pub struct SeedCells {
        /// chance that a cell is alive
        density: f64 = 0.45, in 0.0..=1.0;
        /// mirror sets heights to 1 on live cells and 0 elsewhere
        heights: Follow = Follow::Mirror;
    }
}

impl Op for SeedCells {
    fn effects(&self) -> Effects<'_> {
        Effects { is_random: true, ..Effects::on_cells(Change::Replace, self.heights) }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        cx.state.history = History::default();
        cx.update(CELLS, &RandomCells::new(cx.step.key, self.density)).await
    }
}

const DENSITY_BITS: u32 = 24;

uniform! { pub struct RandomCells { key: Key, density: u32 } }

impl RandomCells {
    pub fn new(key: Key, chance: f64) -> Self {
        Self { key, density: (chance * f64::from(1 << DENSITY_BITS)).round() as u32 }
    }
}

impl Kernel for RandomCells {
    const SHADER: Shader = point_shader!("ops/cells");
    const FORMAT: Format = Format::Bits;
    const STRIPS: Strips = Strips::of(1);

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let inside = job.result.size.last_word_mask();
        job.rows(|y, row| {
            vectorised!(_ => fill(row, y as u32, self.key, self.density));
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
