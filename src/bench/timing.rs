//! Taking samples.

use std::time::Duration;

use serde::Serialize;
use web_time::Instant;

use super::trial::Trial;
use crate::base::{Monitor, Result, choice};
use crate::compute::gpu::Readback;
use crate::compute::{Backend, Gpu};

/// Sampling goes on for this long a path, within these counts.
const TIME_PER_PATH: Duration = Duration::from_millis(300);
const SAMPLES: [usize; 2] = [5, 61];

choice! {
    #[derive(PartialOrd, Ord, Serialize)]
    #[serde(rename_all = "snake_case")]
    pub enum Path { Gpu = "WGSL", Cpu = "CPU", PlainGpu = "plain WGSL", PlainCpu = "plain CPU" }
}

pub type Trials = Vec<(Path, Trial)>;

#[derive(Clone, Copy, Serialize)]
pub struct Figures {
    /// The median run.
    pub seconds: f64,
    /// From the lower quartile to the upper, as a share of the median.
    pub spread: f64,
    /// The trial's amount, a second.
    pub rate: f64,
    pub samples: usize,
}

/// Warms each trial up, then samples them in turn, so that a slow spell of the machine falls on all alike.
pub async fn time(trials: &mut [(Path, Trial)], monitor: &Monitor) -> Result<Vec<(Path, Figures)>> {
    for (_, trial) in &mut *trials {
        sample(trial).await?;
    }
    let mut taken = vec![Vec::new(); trials.len()];
    let start = Instant::now();
    for round in 0..SAMPLES[1] {
        if round >= SAMPLES[0] && start.elapsed() > TIME_PER_PATH * trials.len() as u32 {
            break;
        }
        for ((_, trial), samples) in trials.iter_mut().zip(&mut taken) {
            monitor.check()?;
            samples.push(sample(trial).await?);
        }
    }
    let figures = |((path, trial), mut samples): (&(Path, Trial), Vec<f64>)| {
        samples.sort_by(f64::total_cmp);
        let [low, seconds, high] = [1, 2, 3].map(|quarter| samples[samples.len() * quarter / 4]);
        let spread = (high - low) / seconds;
        (*path, Figures { seconds, spread, rate: trial.amount() / seconds, samples: samples.len() })
    };
    Ok(trials.iter().zip(taken).map(figures).collect())
}

pub fn has_timestamps(gpu: &Gpu) -> bool {
    gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
}

async fn sample(trial: &mut Trial) -> Result<f64> {
    trial.prepare().await?;
    let backend = trial.gpu().cloned().map_or(Backend::Cpu, Backend::Gpu);
    backend.finish().await?;
    let mut stopwatch = None;
    if let Some(gpu) = backend.gpu().filter(|gpu| has_timestamps(gpu)) {
        stopwatch = Some(Stopwatch::start(gpu).await?);
    }
    let start = Instant::now();
    trial.run().await?;
    stopwatch.as_ref().map_or(Ok(()), |stopwatch| stopwatch.stamp(1))?;
    backend.finish().await?;
    let wall = start.elapsed().as_secs_f64();
    let Some(stopwatch) = stopwatch else { return Ok(wall) };
    // Some drivers leave the stamps of an empty pass at 0.
    Ok(Some(stopwatch.read().await?).filter(|seconds| *seconds > 0.0).unwrap_or(wall))
}

/// Two timestamps on the GPU's own clock.
struct Stopwatch<'a> {
    gpu: &'a Gpu,
    stamps: wgpu::QuerySet,
}

impl<'a> Stopwatch<'a> {
    async fn start(gpu: &'a Gpu) -> Result<Self> {
        let stamps =
            wgpu::QuerySetDescriptor { label: Some("stopwatch"), ty: wgpu::QueryType::Timestamp, count: 2 };
        let stopwatch = Self { gpu, stamps: gpu.device.create_query_set(&stamps) };
        stopwatch.stamp(0)?;
        gpu.finish().await.map(|()| stopwatch)
    }

    fn stamp(&self, index: u32) -> Result<()> {
        let mut encoder = self.gpu.encoder("stopwatch");
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set: &self.stamps,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(index),
        });
        let pass = wgpu::ComputePassDescriptor { label: Some("stopwatch"), timestamp_writes };
        encoder.begin_compute_pass(&pass);
        self.gpu.submit(encoder)
    }

    async fn read(self) -> Result<f64> {
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        let resolved = self.gpu.allocate("stopwatch", 16, usage)?;
        let readback = Readback::start(self.gpu, 16, |encoder, staging| {
            encoder.resolve_query_set(&self.stamps, 0..2, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, staging, 0, 16);
        })?;
        let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(&readback.wait().await?);
        Ok(end.saturating_sub(start) as f64 * f64::from(self.gpu.queue.get_timestamp_period()) * 1e-9)
    }
}
