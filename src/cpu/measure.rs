//! Population, and the lowest and highest height.

use rayon::prelude::*;

use super::{WORDS_PER_TASK, vectorised};
use crate::{Cells, Heights};

pub fn population(cells: &Cells) -> u64 {
    cells.words.par_chunks(WORDS_PER_TASK).map(|words| u64::from(vectorised!(_ => live(words)))).sum()
}

#[inline(always)]
fn live(words: &[u32]) -> u32 {
    let mut count = 0;
    for word in words {
        count += word.count_ones();
    }
    count
}

pub const EMPTY_RANGE: [i32; 2] = [i32::MAX, i32::MIN];

pub fn range(heights: &Heights) -> [i32; 2] {
    let parts = heights.raw.par_chunks(WORDS_PER_TASK).map(|part| vectorised!(_ => widen(EMPTY_RANGE, part)));
    parts.reduce(|| EMPTY_RANGE, |a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// The range that also holds `heights`.
#[inline(always)]
pub fn widen([mut min, mut max]: [i32; 2], heights: &[i32]) -> [i32; 2] {
    for &height in heights {
        (min, max) = (min.min(height), max.max(height));
    }
    [min, max]
}

/// The fewest cells between a live one and the border.
pub fn margin(cells: &Cells) -> u32 {
    let of_row = |(y, row): (u32, &[u32])| {
        let columns = Cells::live_columns(row)?;
        Some(columns.start.min(cells.size.width - columns.end).min(y).min(cells.size.height - 1 - y))
    };
    (0..).zip(cells.rows()).filter_map(of_row).min().unwrap_or(u32::MAX)
}
