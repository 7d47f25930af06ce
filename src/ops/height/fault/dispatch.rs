//! The host's side of adding faults on a GPU. `wgsl/ops/fault.wgsl` describes each entry point.

use rayon::iter::Either;

use super::FaultLine;
use crate::base::{Result, batches};
use crate::compute::gpu::{self, Command, Sharing};
use crate::compute::{Uniform, uniform, wgsl_constant};

/// The number of lines whose crossings of a row one invocation of `scatter` records.
const LINES_PER_STRIP: u32 = wgsl_constant!("ops/fault", LINES_PER_STRIP) as u32;
/// The GPU cuts a row into chunks of about this many columns, each of which one invocation sums.
const COLUMNS_PER_CHUNK: u32 = 128;
/// The largest number of chunks in a row. Each chunk adds up the totals of those before it, and that work grows as the
/// square of their number.
const MAX_CHUNKS: u32 = 32;
/// The largest number of lines in one dispatch, which keeps a dispatch short however many lines there are.
const LINES_PER_DISPATCH: u32 = 4096;
/// The sums are kept for one band of rows at a time, in a buffer with at most one byte for this much of a submission's
/// work. That keeps a software driver's sums in cache.
const WORK_PER_SUM_BYTE: u64 = 16;
/// The most lines that `segments` is given. It crosses each line with every segment of a row, and not once with the
/// row. With more lines than about this, that costs more than a scratch buffer's traffic does.
const MAX_SEGMENT_LINES: u32 = 4096;
/// The work of crossing one line with one row or segment, counted in words copied.
const CROSSING_WORK: u32 = 4;

uniform! {
    /// The parameters of one dispatch of the shader.
    #[derive(Default)]
    struct FaultSums {
        /// The index of the first line that `scatter` takes.
        first: u32,
        /// The index after that of the last line that `scatter` or `segments` takes.
        end: u32,
        /// The number of words from the lower half of a 64-bit sum to its upper half.
        upper_offset: u32,
        /// The number of words in a row of sums: one for each column, and then four for each chunk's total.
        pitch: u32,
    }
}

/// The commands that add these lines to the job's result.
pub fn commands(job: gpu::Job, lines: &[FaultLine]) -> Result<impl Iterator<Item = Command>> {
    // The shader needs 64-bit sums only if the lifts can add up to more than an `i32` holds.
    let is_wide = lines.iter().map(|line| i64::from(line.lift).abs()).sum::<i64>() > i32::MAX.into();
    let job = job.constant("WIDE", is_wide.into());
    let line_count = lines.len() as u32;
    if job.shape.sharing != Sharing::Nothing && line_count <= MAX_SEGMENT_LINES {
        Ok(Either::Left(in_segments(job, line_count)?))
    } else {
        Ok(Either::Right(through_scratch(job, line_count, is_wide)?))
    }
}

/// The commands that keep the sums in workgroup memory: one dispatch for each band.
fn in_segments(mut job: gpu::Job, line_count: u32) -> Result<impl Iterator<Item = Command>> {
    let segments = job.size.width.div_ceil(4 * job.shape.workgroup);
    let params = FaultSums { end: line_count, ..FaultSums::default() };
    job.params = Some(job.gpu.uniform_of("fault", &params.bytes()));
    job.columns = segments * job.shape.workgroup;
    job.row_work += u64::from(segments * line_count * CROSSING_WORK);
    job.entry("segments").bands()
}

/// The commands that keep the sums in a scratch buffer, of 64-bit words if `is_wide` is true.
fn through_scratch(
    mut apply: gpu::Job,
    line_count: u32,
    is_wide: bool,
) -> Result<impl Iterator<Item = Command>> {
    apply.columns = apply.size.width.div_ceil(COLUMNS_PER_CHUNK).min(MAX_CHUNKS);
    let scatter = |apply: &gpu::Job, lines: u32| {
        let columns = lines.div_ceil(LINES_PER_STRIP);
        let row_work = (CROSSING_WORK * columns * LINES_PER_STRIP).into();
        gpu::Job { columns, row_work, ..apply.clone().entry("scatter") }
    };

    // The buffer of sums limits the number of rows in a band.
    let gpu = apply.gpu.clone();
    let pitch = apply.result.pitch + 4 * apply.columns;
    let row_bytes = u64::from(pitch) * if is_wide { 8 } else { 4 };
    let max_bytes =
        gpu.limits.max_storage_buffer_binding_size.min(gpu.tuning.submission_work() / WORK_PER_SUM_BYTE);
    let band_rows = apply.band_rows()?.min(scatter(&apply, LINES_PER_DISPATCH).band_rows()?);
    let band_rows = band_rows.min((max_bytes / row_bytes).max(1) as u32);
    let sums = gpu.storage("fault sums", row_bytes * u64::from(band_rows))?;
    // Each band takes these jobs in order: `scatter` for each part of the lines, `total`, and `apply`.
    let params = |first, end| {
        let params = FaultSums { first, end, upper_offset: pitch * band_rows, pitch };
        Some(gpu.uniform_of("fault", &params.bytes()))
    };
    apply.params = params(0, 0);
    apply.scratch = Some(sums.clone());
    let part = |(first, count)| gpu::Job { params: params(first, first + count), ..scatter(&apply, count) };
    let mut jobs = Vec::from_iter(batches(line_count, LINES_PER_DISPATCH).map(part));
    let height = apply.size.height;
    jobs.extend([apply.clone().entry("total"), apply]);

    Ok(batches(height, band_rows).flat_map(move |(top, count)| {
        let start = [Command::Progress { done: top, total: height }, Command::Clear(sums.clone())];
        Vec::from_iter(start.into_iter().chain(jobs.iter().map(|job| job.band(top..top + count))))
    }))
}
