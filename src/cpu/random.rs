//! Uniform random heights.

use super::{for_each_row, vectorised};
use crate::Heights;
use crate::random::Key;

pub fn random(heights: &mut Heights, key: Key, min: i32, max: i32) {
    for_each_row(&mut heights.raw, heights.size.width as usize, |y, row| {
        vectorised!(_ => fill(row, y, key, min, max.abs_diff(min)));
    });
}

#[inline(always)]
fn fill(row: &mut [i32], y: u32, key: Key, min: i32, span: u32) {
    for (x, height) in row.iter_mut().enumerate() {
        let fraction = u64::from(key.hash(x as u32, y, 0));
        *height = min.wrapping_add(((fraction * u64::from(span) + fraction) >> 32) as i32);
    }
}
