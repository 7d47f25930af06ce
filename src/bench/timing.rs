//! Timing trials, and reducing their samples to a median and a spread.
//!
//! A GPU is timed by its own clock, through timestamp queries, if it has them. All else is timed by the wall clock.

use std::time::Duration;

use serde::Serialize;
use web_time::Instant;

use super::trial::Trial;
use crate::base::{Monitor, Result, SharedSort};
use crate::compute::gpu::Readback;
use crate::compute::{Backend, Gpu};

/// Sampling stops once it has taken this long for each trial, provided that each has [`MIN_SAMPLES`].
const TIME_PER_TRIAL: Duration = Duration::from_millis(300);
/// The fewest samples that are taken of a trial, however slow it is.
const MIN_SAMPLES: usize = 5;
/// The most samples that are taken of a trial, however fast it is.
const MAX_SAMPLES: usize = 61;

/// What the samples of one trial show.
#[derive(Clone, Copy, Serialize)]
pub struct Times {
    /// The median time of a run.
    pub seconds: f64,
    /// The lower and the upper quartile of the times, in seconds.
    pub quartiles: [f64; 2],
    /// The interquartile range of the times, as a fraction of the median.
    spread: f64,
    /// The number of runs that were timed.
    samples: usize,
}

impl Times {
    /// Sums up runs that took these times, in seconds.
    pub(super) fn new(mut times: Vec<f64>) -> Self {
        times.order_by(f64::total_cmp);
        let [lower, seconds, upper] = [1, 2, 3].map(|quarters| times[times.len() * quarters / 4]);
        Self { seconds, quartiles: [lower, upper], spread: (upper - lower) / seconds, samples: times.len() }
    }

    /// Half the interquartile range, as a percentage of the median. It is shown after a ±.
    pub fn spread_percent(&self) -> f64 {
        50.0 * self.spread
    }
}

/// Gives the times of each trial. The trials are warmed up and then sampled in turn, so that a slow spell of the
/// machine falls on all alike.
pub async fn time(trials: &mut [Trial], monitor: &Monitor) -> Result<Vec<Times>> {
    for trial in &mut *trials {
        monitor.check()?;
        sample(trial).await?;
    }
    let mut times_of_each = vec![Vec::new(); trials.len()];
    let start = Instant::now();
    for round in 0..MAX_SAMPLES {
        if round >= MIN_SAMPLES && start.elapsed() > TIME_PER_TRIAL * trials.len() as u32 {
            break;
        }
        for (trial, times) in trials.iter_mut().zip(&mut times_of_each) {
            monitor.check()?;
            times.push(sample(trial).await?);
        }
    }
    Ok(times_of_each.into_iter().map(Times::new).collect())
}

/// Whether work on this GPU can be timed by its own clock.
pub fn has_timestamps(gpu: &Gpu) -> bool {
    gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
}

/// Runs a trial once from its start, and gives the time that the run took, in seconds.
async fn sample(trial: &mut Trial) -> Result<f64> {
    trial.prepare().await?;
    let backend = trial.gpu().cloned().map_or(Backend::Cpu, Backend::Gpu);
    backend.finish().await?;
    let stopwatch = match &backend {
        Backend::Gpu(gpu) if has_timestamps(gpu) => Some(Stopwatch::start(gpu).await?),
        _ => None,
    };
    let start = Instant::now();
    trial.run().await?;
    if let Some(stopwatch) = &stopwatch {
        stopwatch.stop()?;
    }
    backend.finish().await?;
    let wall_seconds = start.elapsed().as_secs_f64();
    let Some(stopwatch) = stopwatch else { return Ok(wall_seconds) };
    let gpu_seconds = stopwatch.seconds().await?;
    // Some drivers leave the timestamps of an empty pass at 0.
    Ok(if gpu_seconds > 0.0 { gpu_seconds } else { wall_seconds })
}

/// Two timestamps on the GPU's own clock: one before some work, and one after it.
struct Stopwatch<'a> {
    gpu: &'a Gpu,
    stamps: wgpu::QuerySet,
}

impl<'a> Stopwatch<'a> {
    /// Takes the first timestamp, and waits for it.
    async fn start(gpu: &'a Gpu) -> Result<Self> {
        let stamps =
            wgpu::QuerySetDescriptor { label: Some("stopwatch"), ty: wgpu::QueryType::Timestamp, count: 2 };
        let stopwatch = Self { gpu, stamps: gpu.device.create_query_set(&stamps) };
        stopwatch.stamp(0)?;
        gpu.finish().await?;
        Ok(stopwatch)
    }

    /// Has the second timestamp taken, after all the work that has been submitted.
    fn stop(&self) -> Result<()> {
        self.stamp(1)
    }

    /// Submits an empty pass, at whose end the GPU writes the timestamp with this index.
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

    /// The time between the two timestamps.
    async fn seconds(self) -> Result<f64> {
        let bytes = size_of::<[u64; 2]>() as u64;
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        let resolved = self.gpu.allocate("stopwatch", bytes, usage)?;
        let readback = Readback::start(self.gpu, bytes, |encoder, staging| {
            encoder.resolve_query_set(&self.stamps, 0..2, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, staging, 0, bytes);
        })?;
        let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(&readback.wait().await?);
        let nanoseconds_per_tick = f64::from(self.gpu.queue.get_timestamp_period());
        Ok(end.saturating_sub(start) as f64 * nanoseconds_per_tick * 1e-9)
    }
}
