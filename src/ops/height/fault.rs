//! Faults. A line crosses each row once, so a row is the running sum of its crossings.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use crate::base::runs;
use crate::compute::Uniform;
use crate::compute::cpu::WHOLE_IN_LOW_BITS;
use crate::compute::gpu::Command;
use crate::ops::prelude::*;

params! {
    /// Draws random lines, raising the ground on one side of each and lowering it on the other.
    pub struct Fault {
        /// number of lines
        count: u32 = 10, in 0..=1_000_000;
        /// how far the first line moves the ground
        initial: f64 = 1.0, in HEIGHTS;
        /// the distance that later lines tend to, linearly
        r#final: f64 = 0.5, in HEIGHTS;
    }
}

impl Op for Fault {
    fn effects(&self) -> Effects<'_> {
        Effects { is_random: true, ..Effects::on_heights(Change::Update) }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { passes: Some(self.count), ..Capabilities::default() }
    }

    fn ignores(&self) -> Ignored {
        (self.count == 1).then_some((&["final"], "there is one line"))
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        cx.run(&Faults(self.lines(cx.step.key, cx.state.size())), &[]).await
    }
}

impl Fault {
    /// Each has a generator of its own, so a redraw on a small grid moves no other.
    pub fn lines(&self, key: Key, size: Size) -> Vec<FaultLine> {
        let [initial, last] = [self.initial, self.r#final].map(|lift| i64::from(Fixed::new(lift).0));
        let count = i64::from(self.count);
        let line = |index: u32| {
            let mut rng = key.child(index).rng();
            let mut point = || [rng.below(size.width) as i32, rng.below(size.height) as i32];
            let from = point();
            let to = std::iter::repeat_with(point).find(|to| *to != from).expect("endless");
            let change = (2 * (last - initial) * i64::from(index) + count).div_euclid(2 * count);
            // A lift is negated, which the lowest value cannot be.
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
    pub origin: i32,
    pub per_row: i32,
    /// Never negative, so each row is raised up to some column and lowered from there on.
    pub per_column: i32,
    pub lift: i32,
}

impl FaultLine {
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

const ROWS_PER_TASK: usize = 32;
const LINES_PER_STRIP: u32 = 64;
const COLUMNS_PER_CHUNK: u32 = 128;
/// Each chunk sums the totals of those before it, which grows as the square of their number.
const MOST_CHUNKS: u32 = 32;
/// Keeps a dispatch short however many lines there are.
const LINES_PER_DISPATCH: u32 = 4096;
/// The sums are kept for one band at a time. A software driver's stay in cache.
const SUM_BYTES_PER_WORK: u64 = 16;

uniform! { struct Faults(Vec<FaultLine>); }

uniform! { struct FaultSums { first: u32, end: u32, upper_offset: u32, pitch: u32 } }

impl Kernel for Faults {
    const SHADER: Shader = shader!("ops/fault");
    const ENTRY: &str = "apply";
    const IN_PLACE: bool = true;

    fn footprint(&self) -> Footprint {
        Footprint { halo: 0, cost: 1 }
    }

    fn list(&self) -> &[u32] {
        bytemuck::cast_slice(&self.0)
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let lines = Lines {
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
            let mut drops = vec![0; width + 1];
            for (y, row) in (task * ROWS_PER_TASK..).zip(rows.chunks_exact_mut(width)) {
                vectorised!(_ => cross(&lines, y as i32, width as f64, &mut crossings));
                crossings.iter().zip(&lines.drop).for_each(|(&x, drop)| drops[x as usize] += drop);
                job.status.note_saturation(add_running_sum(row, lines.total_lift, &drops));
                drops.fill(0);
            }
            Ok(())
        })
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = Command>> {
        // Whether the lines' sum can need more than 32 bits.
        let wide = self.0.iter().map(|line| i64::from(line.lift).abs()).sum::<i64>() > i32::MAX.into();
        let mut apply = job.constant("WIDE", wide.into());
        apply.columns = apply.size.width.div_ceil(COLUMNS_PER_CHUNK).min(MOST_CHUNKS);
        let scatter = |apply: &gpu::Job, lines: u32| {
            let columns = lines.div_ceil(LINES_PER_STRIP);
            let row_work = (4 * columns * LINES_PER_STRIP).into();
            gpu::Job { columns, row_work, ..apply.clone().entry("scatter") }
        };

        let gpu = apply.gpu.clone();
        let pitch = apply.result.pitch + 4 * apply.columns;
        let row_bytes = u64::from(pitch) * if wide { 8 } else { 4 };
        let room =
            gpu.limits.max_storage_buffer_binding_size.min(gpu.tuning.submission_work() / SUM_BYTES_PER_WORK);
        let band_rows = apply.band_rows()?.min(scatter(&apply, LINES_PER_DISPATCH).band_rows()?);
        let band_rows = band_rows.min((room / row_bytes).max(1) as u32);
        let sums = gpu.storage("fault sums", row_bytes * u64::from(band_rows))?;
        let params = |first, end| {
            let params = FaultSums { first, end, upper_offset: pitch * band_rows, pitch };
            Some(gpu.uniform_of("fault", &params.bytes()))
        };
        apply.params = params(0, 0);
        apply.scratch = Some(sums.clone());
        let part =
            |(first, count)| gpu::Job { params: params(first, first + count), ..scatter(&apply, count) };
        let mut jobs = Vec::from_iter(runs(self.0.len() as u32, LINES_PER_DISPATCH).map(part));
        let height = apply.size.height;
        jobs.extend([apply.clone().entry("total"), apply]);

        Ok(runs(height, band_rows).flat_map(move |(top, count)| {
            let start = [Command::Progress(top, height), Command::Clear(sums.clone())];
            Vec::from_iter(start.into_iter().chain(jobs.iter().map(|job| job.band(top..top + count))))
        }))
    }
}

/// The lines, a field to an array, so that several are crossed at once.
struct Lines {
    origin: Vec<i32>,
    per_row: Vec<i32>,
    per_column: Vec<f64>,
    drop: Vec<i64>,
    total_lift: i64,
}

/// Finds the first column that each line lowers, or `width` if it lowers none.
#[inline(always)]
fn cross(lines: &Lines, y: i32, width: f64, crossings: &mut [u32]) {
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
