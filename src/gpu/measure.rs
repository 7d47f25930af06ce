//! Runs `wgsl/compute/measure.wgsl`, and reads the status that kernels leave.

use super::{Batch, Job, Plane, Shader, shader, uniform};
use crate::Result;
use crate::kernels::{Measures, Watch};

pub(super) const SHADER: Shader = shader!("compute/measure", "common/band", "common/status");

uniform!(
    pub(crate) struct Status {
        population_low: u32,
        population_high: u32,
        deepest: u32,
        tallest: u32,
        nearness: u32,
        differs: u32,
        saturated: u32,
    }
);

impl Status {
    pub const BYTES: u64 = size_of::<Self>() as u64;

    /// All but `saturated`, which is never cleared.
    const MEASURED_BYTES: u64 = Self::BYTES - 4;

    fn from_bytes(bytes: &[u8]) -> Self {
        encase::StorageBuffer::new(bytes).create().expect("a whole status")
    }

    pub fn read_watch(bytes: &[u8]) -> Watch {
        let status = Self::from_bytes(bytes);
        Watch { margin: !status.nearness, differs: status.differs != 0 }
    }

    pub fn read(bytes: &[u8]) -> Measures {
        let status = Self::from_bytes(bytes);
        let range =
            [i32::MAX.wrapping_sub_unsigned(status.deepest), i32::MIN.wrapping_add_unsigned(status.tallest)];
        Measures {
            population: u64::from(status.population_high) << 32 | u64::from(status.population_low),
            range: if range[0] <= range[1] { range } else { [0; 2] },
            saturated: status.saturated != 0,
        }
    }
}

pub(super) fn measure(
    batch: &mut Batch,
    heights: Option<&Plane>,
    cells: Option<&Plane>,
    status: &wgpu::Buffer,
) -> Result<()> {
    batch.encoder.clear_buffer(status, 0, Some(Status::MEASURED_BYTES));
    for (source, entry, words) in [(heights, "range", 4), (cells, "population", 1)] {
        if let Some(plane) = source {
            let job = Job {
                size: plane.size,
                columns: plane.pitch / words,
                source,
                status: Some(status),
                ..Job::default()
            };
            batch.sweep(&batch.gpu.kernel(SHADER, entry, batch.gpu.tuning.reduction, &[])?, &job)?;
        }
    }
    Ok(())
}

pub(super) fn watch(batch: &mut Batch, cells: &Plane, earlier: &Plane, status: &wgpu::Buffer) -> Result<()> {
    batch.encoder.clear_buffer(status, 0, Some(Status::MEASURED_BYTES));
    let (source, result, status) = (Some(cells), Some(earlier), Some(status));
    let job = Job { size: cells.size, columns: cells.pitch, source, result, status, ..Job::default() };
    batch.sweep(&batch.gpu.kernel(SHADER, "watch", batch.gpu.tuning.reduction, &[])?, &job)
}
