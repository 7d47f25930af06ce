//! Faults. A line crosses each row once, so a row is the running sum of its crossings.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use super::vectorised;
use crate::kernels::FaultLine;
use crate::{Heights, Monitor, Result};

const ROWS_PER_TASK: usize = 32;

/// The lines, a field to an array, so that several are crossed at once.
struct Lines {
    origin: Vec<i32>,
    per_row: Vec<i32>,
    per_column: Vec<f64>,
    drop: Vec<i64>,
    total_lift: i64,
}

/// Adds the faults and says whether a height saturated.
pub fn fault(heights: &mut Heights, lines: &[FaultLine], monitor: &Monitor) -> Result<bool> {
    let lines = Lines {
        origin: lines.iter().map(|line| line.origin).collect(),
        per_row: lines.iter().map(|line| line.per_row).collect(),
        per_column: lines.iter().map(|line| line.per_column.into()).collect(),
        drop: lines.iter().map(|line| 2 * i64::from(line.lift)).collect(),
        total_lift: lines.iter().map(|line| i64::from(line.lift)).sum(),
    };
    let (size, rows_done) = (heights.size, AtomicU32::new(0));
    let width = size.width as usize;
    let task = |(task, rows): (usize, &mut [i32])| {
        monitor.report(rows_done.fetch_add(ROWS_PER_TASK as u32, Relaxed), size.height)?;
        let (mut crossings, mut drops) = (vec![0; lines.drop.len()], vec![0; width + 1]);
        let mut saturated = false;
        for (y, row) in (task * ROWS_PER_TASK..).zip(rows.chunks_exact_mut(width)) {
            vectorised!(_ => cross(&lines, y as i32, width as f64, &mut crossings));
            crossings.iter().zip(&lines.drop).for_each(|(&x, drop)| drops[x as usize] += drop);
            saturated |= add_running_sum(row, lines.total_lift, &drops);
            drops.fill(0);
        }
        Ok(saturated)
    };
    heights
        .raw
        .par_chunks_mut(ROWS_PER_TASK * width)
        .enumerate()
        .map(task)
        .try_reduce(|| false, |a, b| Ok(a | b))
}

/// Finds the first column that each line lowers, or `width` if it lowers none.
#[inline(always)]
fn cross(lines: &Lines, y: i32, width: f64, crossings: &mut [u32]) {
    // Adding 2^52 leaves a whole number in a double's low bits, which vectorises where a cast does not.
    const WHOLE_IN_LOW_BITS: f64 = (1u64 << 52) as f64;
    let terms = lines.origin.iter().zip(&lines.per_row).zip(&lines.per_column);
    for (crossing, ((origin, per_row), per_column)) in crossings.iter_mut().zip(terms) {
        // Integers below 2^31 divide exactly enough in doubles for the ceiling to be the true one.
        // A level line gives an infinity or NaN, which the comparisons send to the right end.
        let column = (f64::from(origin + per_row * y) / per_column).ceil();
        let column = if column > 0.0 { column } else { 0.0 };
        *crossing = ((if column < width { column } else { width }) + WHOLE_IN_LOW_BITS).to_bits() as u32;
    }
}

fn add_running_sum(row: &mut [i32], mut lift: i64, drops: &[i64]) -> bool {
    let mut saturated = false;
    for (height, drop) in row.iter_mut().zip(drops) {
        lift -= drop;
        let exact = i64::from(*height) + lift;
        *height = i32::try_from(exact).unwrap_or_else(|_| {
            std::hint::cold_path();
            saturated = true;
            if exact < 0 { i32::MIN } else { i32::MAX }
        });
    }
    saturated
}
