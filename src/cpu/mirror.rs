//! Heights from cells.

use super::{for_each_row, vectorised};
use crate::{Cells, Heights};

pub fn mirror(cells: &Cells, heights: &mut Heights) {
    for_each_row(&mut heights.raw, cells.size.width as usize, |y, row| {
        vectorised!(_ => unpack(&cells.words[y as usize * cells.size.words_per_row()..], row));
    });
}

#[inline(always)]
fn unpack(words: &[u32], row: &mut [i32]) {
    for (heights, word) in row.chunks_mut(32).zip(words) {
        for (bit, height) in heights.iter_mut().enumerate() {
            *height = (word >> bit & 1) as i32 * Heights::ONE;
        }
    }
}
