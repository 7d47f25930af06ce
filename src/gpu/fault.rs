//! Runs `wgsl/compute/fault.wgsl`.

use super::{Batch, Job, Plane, Shader, Shape, shader, uniform, uniform_bytes};
use crate::Result;
use crate::kernels::{FaultLine, runs};

pub(super) const SHADER: Shader = shader!("compute/fault", "common/band", "common/status");
const LINES_PER_STRIP: u32 = 64;
const COLUMNS_PER_CHUNK: u32 = 128;
/// Each chunk sums the totals of those before it, which grows as the square of their number.
const MOST_CHUNKS: u32 = 32;
/// Keeps a dispatch short however many lines there are.
const LINES_PER_DISPATCH: u32 = 4096;
/// The sums are kept for one band at a time. A software driver's stay in cache.
const SUM_BYTES_PER_WORK: u64 = 16;

uniform!(
    pub(super) struct Faults {
        first: u32,
        end: u32,
        upper_offset: u32,
        pitch: u32,
    }
);

pub(super) fn fault(
    batch: &mut Batch,
    heights: &Plane,
    status: &wgpu::Buffer,
    lines: &[FaultLine],
) -> Result<()> {
    if lines.is_empty() {
        return Ok(());
    }
    let (gpu, size, wide) = (batch.gpu, heights.size, FaultLine::sum_is_wide(lines));
    let kernel = |entry, fused| {
        gpu.kernel(
            SHADER,
            entry,
            Shape { strip_rows: 1, fused, ..gpu.tuning.pointwise },
            &[("WIDE", wide.into())],
        )
    };
    let (scatter, total, apply) =
        (kernel("scatter", 4 * LINES_PER_STRIP)?, kernel("total", 1)?, kernel("apply", 1)?);
    let list = gpu.buffer_of(bytemuck::cast_slice(lines), wgpu::BufferUsages::STORAGE);

    let chunks = size.width.div_ceil(COLUMNS_PER_CHUNK).min(MOST_CHUNKS);
    let by_chunk =
        Job { size, columns: chunks, result: Some(heights), status: Some(status), ..Job::default() };
    let by_line = |count: u32| Job {
        size,
        columns: count.div_ceil(LINES_PER_STRIP),
        list: Some(&list),
        ..Job::default()
    };
    let pitch = heights.pitch + 4 * chunks;
    let row_bytes = u64::from(pitch) * if wide { 8 } else { 4 };
    let room =
        gpu.limits.max_storage_buffer_binding_size.min(gpu.tuning.submission_work / SUM_BYTES_PER_WORK);
    let band_rows = (apply.band_rows(gpu, &by_chunk)?)
        .min(scatter.band_rows(gpu, &by_line(LINES_PER_DISPATCH))?)
        .min((room / row_bytes).max(1) as u32);
    let sums = gpu.storage(row_bytes * u64::from(band_rows))?;
    let params = |first, end| uniform_bytes(&Faults { first, end, upper_offset: pitch * band_rows, pitch });

    for (top, count) in runs(size.height, band_rows) {
        batch.monitor.report(top, size.height)?;
        batch.encoder.clear_buffer(&sums, 0, None);
        for (first, taken) in runs(lines.len() as u32, LINES_PER_DISPATCH) {
            let job = Job { params: &params(first, first + taken), scratch: Some(&sums), ..by_line(taken) };
            batch.run(&[scatter.band(gpu, &job, top..top + count)])?;
        }
        let job = Job { params: &params(0, 0), scratch: Some(&sums), ..by_chunk };
        batch.run(&[&total, &apply].map(|kernel| kernel.band(gpu, &job, top..top + count)))?;
    }
    Ok(())
}
