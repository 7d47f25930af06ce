//! Random cells, 32 at a time.

use super::{for_each_row, vectorised};
use crate::Cells;
use crate::kernels::Density;
use crate::random::Key;

pub fn seed(cells: &mut Cells, key: Key, density: Density) {
    let size = cells.size;
    for_each_row(&mut cells.words, size.words_per_row(), |y, row| {
        vectorised!(_ => fill(row, y, key, density));
        row[row.len() - 1] &= size.last_word_mask();
    });
}

/// Compares each cell's random number with the density, one binary digit a draw, lowest first.
#[inline(always)]
fn fill(row: &mut [u32], y: u32, key: Key, Density(density): Density) {
    row.fill((density >> Density::BITS).wrapping_neg());
    for digit in density.trailing_zeros()..Density::BITS {
        for (x, alive) in row.iter_mut().enumerate() {
            let drawn = key.hash(x as u32, y, digit);
            *alive = if density >> digit & 1 == 1 { *alive | drawn } else { *alive & drawn };
        }
    }
}
