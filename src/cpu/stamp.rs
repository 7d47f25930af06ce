//! Adds some rows of cells to the grid, or erases them from it.

use crate::Cells;

pub fn stamp(cells: &mut Cells, rows: &[u32], top: u32, erase: bool) {
    let start = top as usize * cells.size.words_per_row();
    for (cells, word) in cells.words[start..].iter_mut().zip(rows) {
        *cells = if erase { *cells & !word } else { *cells | word };
    }
}
