//! The op `fault`: the fault-formation algorithm, which draws random lines across the grid, and raises the ground on
//! one side of each while it lowers the other.
//!
//! A line's *lift* is the height that it adds on one side and takes away on the other. Testing every point against
//! every line would be slow. But a line crosses each row at most once, and there the height drops by twice its lift.
//! So each line records one drop in each row, and the row's heights are the running sum of those drops. The work for
//! a row is then the number of lines plus the number of points, and not their product.
//!
//! The shader is `wgsl/ops/fault.wgsl`, which explains how the GPU divides that work, and [`dispatch`] runs it.

mod dispatch;

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use crate::compute::cpu::WHOLE_IN_LOW_BITS;
use crate::compute::gpu::{Command, Shape, Sharing};
use crate::ops::prelude::*;

params! {
    /// Draws random lines, raising the ground on one side of each and lowering it on the other.
    pub struct Fault {
        /// the number of lines
        count: u32 = 10, in 0..=1_000_000, as "Lines" in Number;
        /// the height by which the first line moves the ground
        initial: f64 = 1.0, in HEIGHTS, as "First shift" in Height;
        /// the height by which the lines move the ground changes linearly from initial towards this
        r#final: f64 = 0.5, in HEIGHTS, as "Last shift" in Height;
    }
}

impl Op for Fault {
    fn effects(&self) -> Effects<'_> {
        Effects { is_random: true, ..Effects::on_heights(Change::Update) }
    }

    fn ignores(&self) -> Ignored {
        (self.count == 1).then_some((&["final"], "there is one line"))
    }

    fn work(&self, points: f64) -> f64 {
        points * (20.0 + 0.05 * f64::from(self.count))
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        cx.run(&Faults(self.lines(cx.step.key, cx.state.size())), &[]).await
    }
}

impl Fault {
    /// The step's lines, each through two different random points of the grid. Each line has a random generator of
    /// its own, so that drawing a point again, as is common on a small grid, moves no other line.
    pub fn lines(&self, key: Key, size: Size) -> Vec<FaultLine> {
        let [initial, last] = [self.initial, self.r#final].map(|lift| i64::from(Fixed::new(lift).0));
        let count = i64::from(self.count);
        let line = |index: u32| {
            let mut rng = key.child(index).rng();
            let mut point = || [rng.below(size.width) as i32, rng.below(size.height) as i32];
            let from = point();
            let to = std::iter::repeat_with(point).find(|to| *to != from).expect("the draws never end");
            // This is `(last - initial) * index / count`, rounded to the nearest.
            let change = (2 * (last - initial) * i64::from(index) + count).div_euclid(2 * count);
            // A lift may be negated, and `i32::MIN` cannot be.
            FaultLine::through(from, to, ((initial + change) as i32).max(-i32::MAX))
        };
        (0..self.count).map(line).collect()
    }
}

/// A fault in the form that both backends scan. With `side = origin + per_row * y - per_column * x`, the
/// cross product at a point, `lift` is added where `side > 0` and subtracted elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct FaultLine {
    /// The value of `side` at the grid's north-west point.
    pub origin: i32,
    /// The amount by which `side` rises from one row to the next.
    pub per_row: i32,
    /// The amount by which `side` falls from one column to the next. It is never negative, so `lift` is added to each
    /// row up to some column, and subtracted from there on.
    pub per_column: i32,
    /// The height that the line moves the ground by, in fixed point.
    pub lift: i32,
}

impl FaultLine {
    /// The line from one point of the grid through another. It adds `lift` to the points on its right, as seen from
    /// above, and subtracts it from the rest.
    pub fn through([x, y]: [i32; 2], to: [i32; 2], lift: i32) -> Self {
        let dx = to[0] - x;
        let dy = to[1] - y;
        let origin = dy * x - dx * y;
        if dy >= 0 {
            Self { origin, per_row: dx, per_column: dy, lift }
        } else {
            // Over integers, `side > 0` is the opposite of `1 - side > 0`.
            Self { origin: 1 - origin, per_row: -dx, per_column: -dy, lift: -lift }
        }
    }
}

/// The number of rows in each of the CPU's parallel tasks.
const ROWS_PER_TASK: usize = 32;

uniform! {
    /// The kernel that adds all these lines to the field.
    struct Faults(Vec<FaultLine>);
}

impl Kernel for Faults {
    const SHADER: Shader = shader!("ops/fault");
    const ENTRY: &str = "apply";
    const IN_PLACE: bool = true;
    const STRIPS: Strips =
        Strips { hardware: Shape { sharing: Sharing::Memory, ..Strips::POINTS.hardware }, ..Strips::POINTS };

    fn footprint(&self) -> Footprint {
        Footprint { halo: 0, cost: 1 }
    }

    fn list(&self) -> &[u32] {
        bytemuck::cast_slice(&self.0)
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let lines = LineArrays {
            origin: self.0.iter().map(|line| line.origin).collect(),
            per_row: self.0.iter().map(|line| line.per_row).collect(),
            per_column: self.0.iter().map(|line| line.per_column.into()).collect(),
            drop: self.0.iter().map(|line| 2 * i64::from(line.lift)).collect(),
            total_lift: self.0.iter().map(|line| i64::from(line.lift)).sum(),
        };
        let size = job.result.size;
        let width = size.width as usize;
        let rows_done = AtomicU32::new(0);
        let tasks = bytemuck::cast_slice_mut(&mut job.result.words).par_chunks_mut(ROWS_PER_TASK * width);
        tasks.enumerate().try_for_each(|(task, rows)| {
            job.monitor.report(rows_done.fetch_add(ROWS_PER_TASK as u32, Relaxed), size.height)?;
            let mut crossings = vec![0; lines.drop.len()];
            // The last entry takes the drops of the lines that lower no column of the row.
            let mut drops = vec![0; width + 1];
            for (y, row) in (task * ROWS_PER_TASK..).zip(rows.chunks_exact_mut(width)) {
                vectorised!(_ => find_crossings(&lines, y as i32, width as f64, &mut crossings));
                crossings.iter().zip(&lines.drop).for_each(|(&x, drop)| drops[x as usize] += drop);
                job.status.note_saturation(add_running_sum(row, lines.total_lift, &drops));
                drops.fill(0);
            }
            Ok(())
        })
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = Command>> {
        dispatch::commands(job, &self.0)
    }
}

/// The lines, with an array for each field of [`FaultLine`], so that SIMD can find several crossings at once.
struct LineArrays {
    origin: Vec<i32>,
    per_row: Vec<i32>,
    per_column: Vec<f64>,
    /// The fall in height, going east, where each line crosses a row. It is twice the lift.
    drop: Vec<i64>,
    /// The sum of the lifts, which is the change to a point that lies west of every crossing.
    total_lift: i64,
}

/// Finds for each line the first column of row `y` that it lowers, or `width` if it lowers none.
#[inline(always)]
fn find_crossings(lines: &LineArrays, y: i32, width: f64, crossings: &mut [u32]) {
    let terms = lines.origin.iter().zip(&lines.per_row).zip(&lines.per_column);
    for (crossing, ((origin, per_row), per_column)) in crossings.iter_mut().zip(terms) {
        // Integers below 2^31 divide exactly enough in doubles for the ceiling to be the true one.
        // A level line gives an infinity or NaN, which the comparisons send to the right end.
        let column = (f64::from(origin + per_row * y) / per_column).ceil();
        let column = if column > 0.0 { column } else { 0.0 };
        *crossing = ((if column < width { column } else { width }) + WHOLE_IN_LOW_BITS).to_bits() as u32;
    }
}

/// Adds to each height `lift`, less all the `drops` up to and including its own column. It returns whether any height
/// saturated.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_moves_each_point_by_the_sign_of_the_cross_product() {
        let points = || (0..5).flat_map(|x| (0..4).map(move |y| [x, y]));
        for (from, to) in points().flat_map(|a| points().map(move |b| (a, b))).filter(|(a, b)| a != b) {
            let line = FaultLine::through(from, to, 7);
            for [x, y] in points() {
                let cross = (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0]);
                let side = line.origin + line.per_row * y - line.per_column * x;
                assert_eq!(if side > 0 { line.lift } else { -line.lift }, if cross > 0 { 7 } else { -7 });
            }
        }
    }

    #[test]
    fn lifts_run_from_initial_towards_final() {
        let lines = Fault { count: 4, initial: 1000.0, r#final: 200.0 }
            .lines(Key::new(1, "fault", 0), Size::default());
        assert_eq!(lines.iter().map(|line| line.lift.abs() >> 16).collect::<Vec<_>>(), [1000, 800, 600, 400]);
    }
}
