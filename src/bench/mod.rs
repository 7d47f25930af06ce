//! The benchmark that `terrakiln bench` and the browser version run.
//!
//! | term | meaning |
//! |---|---|
//! | case | a piece of work to be timed, such as 1,000 generations of Life |
//! | path | one way to do that work: the product's WGSL, its CPU twin, or a plain version of either |
//! | plain | the code that one would write first, as a baseline for the product's tuned kernels |
//! | trial | one case, set up on one path |
//! | sample | one timed run of a trial |
//! | crossover | the size of grid at which the GPU overtakes the CPU |
//!
//! A case is timed only after all its paths have been seen to give the same bytes. [`counting`] says what a rate
//! counts, and [`bandwidth`] what it is compared with.

mod bandwidth;
pub mod cases;
#[cfg(feature = "cli")]
mod chart;
mod counting;
#[cfg(feature = "cli")]
pub mod crossover;
mod edits;
mod plain;
pub mod recorded;
mod results;
mod row;
mod timing;
#[cfg(feature = "cli")]
pub mod trace;
mod trial;
mod tuned;

pub use bandwidth::CopyBandwidth;
#[cfg(feature = "cli")]
pub use chart::svg;
pub use counting::Unit;
#[cfg(feature = "cli")]
pub use crossover::Crossover;
pub use results::Results;
pub use row::{Row, rounded};
pub use timing::Times;
pub use trial::CodePath;

use crate::base::{Cause, Choice, Error, Monitor, Result, Size};
use crate::compute::{Backend, Gpu};
use crate::recipe::Step;
use crate::world::World;
use cases::Case;
use plain::PlainTrial;
use row::Figures;
use trial::Trial;

/// What cases are timed on.
#[derive(Clone, Copy)]
pub struct Benchmark<'a> {
    /// The adapter. With none, only the CPU's paths are timed.
    pub gpu: Option<&'a Gpu>,
    /// The paths that are timed, where a case has them. The product's WGSL is checked against the CPU in any case.
    pub paths: &'a [CodePath],
    /// The adapter's speed at copying, of which each rate is given as a share.
    pub copy: Option<CopyBandwidth>,
}

impl<'a> Benchmark<'a> {
    /// A benchmark that times every path.
    pub fn new(gpu: Option<&'a Gpu>, copy: Option<CopyBandwidth>) -> Self {
        Self { gpu, paths: CodePath::ALL, copy }
    }

    /// Times cases at the given sizes, and gives a row of figures for each. All their trials are sampled in turn, so the
    /// rows can be compared with one another.
    pub async fn measure(&self, cases: &[(&Case, Size)], monitor: &Monitor) -> Result<Vec<Row>> {
        let times_plain =
            self.paths.contains(&CodePath::PlainGpu) || self.paths.contains(&CodePath::PlainCpu);
        let mut all_trials = Vec::new();
        let mut trial_counts = Vec::new();
        for (case, size) in cases {
            let case = Case { baseline: case.baseline.filter(|_| times_plain), ..**case };
            let mut of_case =
                trials(&case, *size, self.gpu, monitor).await.map_err(|error| error.at(case.name))?;
            of_case.retain(|trial| self.paths.contains(&trial.path()));
            trial_counts.push(of_case.len());
            all_trials.extend(of_case);
        }
        let all_times = timing::time(&mut all_trials, monitor).await?;
        let mut figures_by_path = Vec::new();
        for (trial, times) in all_trials.iter().zip(all_times) {
            figures_by_path.push((trial.path(), Figures::new(times, trial.amount().await?)));
        }
        let copy_bandwidth = self.copy.map(|copy| copy.bytes_per_second);
        let mut rows = Vec::new();
        for ((case, size), count) in cases.iter().zip(trial_counts) {
            let ops_run = all_trials.drain(..count).find_map(|trial| trial.ops_run());
            let row = Row::new(case, *size, figures_by_path.drain(..count).collect(), copy_bandwidth);
            rows.push(Row { ops_run, ..row });
        }
        Ok(rows)
    }
}

/// The digest of a case's result on one backend.
#[cfg(feature = "cli")]
pub async fn outcome(case: &Case, size: Size, backend: &Backend, monitor: &Monitor) -> Result<String> {
    Trial::tuned(case, size, backend, monitor)?.outcome().await
}

/// The times of a case's runs on each of two tunings of one adapter. They are sampled in turn.
#[cfg(feature = "cli")]
pub async fn race(case: &Case, size: Size, gpus: [&Gpu; 2], monitor: &Monitor) -> Result<[Times; 2]> {
    let trial = |gpu: &Gpu| Trial::tuned(case, size, &Backend::Gpu(gpu.clone()), monitor);
    let times = timing::time(&mut [trial(gpus[0])?, trial(gpus[1])?], monitor).await?;
    Ok([times[0], times[1]])
}

/// Sets up a trial on each path that a case has. It is an error if they do not all give the same bytes.
pub(super) async fn trials(
    case: &Case,
    size: Size,
    gpu: Option<&Gpu>,
    monitor: &Monitor,
) -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    if let Some(gpu) = gpu {
        trials.push(Trial::tuned(case, size, &Backend::Gpu(gpu.clone()), monitor)?);
    }
    if case.runs_on_cpu() {
        trials.push(Trial::tuned(case, size, &Backend::Cpu, monitor)?);
    }
    if let Some((first, others)) = trials.split_first_mut() {
        check_agreement(others, &first.outcome().await?).await?;
    }
    if let Some(step) = case.baseline
        && size.area() <= plain::MAX_POINTS
    {
        trials.extend(plain_trials(case, &step.parse()?, size, gpu, monitor).await?);
    }
    Ok(trials)
}

/// The plain baselines that run `step` after a case's setup. Each must give the bytes that the product does.
async fn plain_trials(
    case: &Case,
    step: &Step,
    size: Size,
    gpu: Option<&Gpu>,
    monitor: &Monitor,
) -> Result<Vec<Trial>> {
    let recipe = case.recipe(size)?;
    let mut world = World::start(&recipe, &Backend::Cpu, monitor)?;
    world.apply_all(&recipe).await?;
    let mut trials = Vec::new();
    if gpu.is_some() {
        trials.push(Trial::Plain(PlainTrial::new(&mut world, step, gpu).await?.into()));
    }
    trials.push(Trial::Plain(PlainTrial::new(&mut world, step, None).await?.into()));
    world.apply_async(step).await?;
    check_agreement(&mut trials, &tuned::digest(&mut world).await?).await?;
    Ok(trials)
}

/// Runs each trial once, and fails unless its result has the `expected` digest.
async fn check_agreement(trials: &mut [Trial], expected: &str) -> Result<()> {
    for trial in trials {
        if trial.outcome().await? != expected {
            let message = "its GPU and CPU versions give different values, so none is timed. The driver is the likely \
                           cause: `terrakiln check` says more";
            return Err(Error::system(message).because(Cause::Gpu));
        }
    }
    Ok(())
}
