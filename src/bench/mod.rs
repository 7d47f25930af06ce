//! The benchmark that `terrakiln bench` and the browser version run.
//!
//! | term | meaning |
//! |---|---|
//! | case | a piece of work to be timed, such as 1,000 generations of Life |
//! | path | one way to do that work: the product's WGSL, its CPU twin, or a plain version of either |
//! | plain | the code that one would write first, as a baseline for the product's tuned kernels |
//! | trial | one case, set up on one path |
//! | sample | one timed run of a trial |
//!
//! A case is timed only after all its paths have been seen to give the same bytes.

pub mod cases;
mod chart;
mod plain;
pub mod recorded;
mod results;
mod timing;
#[cfg(feature = "cli")]
pub mod trace;
mod trial;
mod tuned;

pub use chart::svg;
pub use results::Results;
#[cfg(feature = "cli")]
pub use results::rounded;

use crate::base::{Cause, Choice, Error, Monitor, Result, Size};
use crate::compute::{Backend, Gpu};
use crate::recipe::Step;
use crate::world::World;
use cases::Case;
use plain::PlainTrial;
use results::Row;
use trial::Trial;
use tuned::TunedTrial;

/// Times cases at the given sizes, and gives a row of figures for each. All their trials are sampled in turn, so the
/// rows can be compared with one another. With no `gpu`, only the CPU's paths are timed.
pub async fn measure(cases: &[(&Case, Size)], gpu: Option<&Gpu>, monitor: &Monitor) -> Result<Vec<Row>> {
    let mut all_trials = Vec::new();
    let mut trial_counts = Vec::new();
    for (case, size) in cases {
        let of_case = trials(case, *size, gpu, monitor).await.map_err(|error| error.at(case.name))?;
        trial_counts.push(of_case.len());
        all_trials.extend(of_case);
    }
    let figures = timing::time(&mut all_trials, monitor).await?;
    let mut figures_by_path = all_trials.iter().map(Trial::path).zip(figures);
    let mut rows = Vec::new();
    for ((case, size), count) in cases.iter().zip(trial_counts) {
        rows.push(Row::new(case, *size, figures_by_path.by_ref().take(count).collect()));
    }
    Ok(rows)
}

/// The digest of a case's result on one backend.
#[cfg(feature = "cli")]
pub async fn outcome(case: &Case, size: Size, backend: &Backend, monitor: &Monitor) -> Result<String> {
    tuned_trial(case, size, backend, monitor)?.outcome().await
}

/// A case's rate, in cell updates a second, on each of two tunings of one adapter. They are sampled in turn.
#[cfg(feature = "cli")]
pub async fn rates(case: &Case, size: Size, gpus: [&Gpu; 2], monitor: &Monitor) -> Result<[f64; 2]> {
    let trial = |gpu: &Gpu| tuned_trial(case, size, &Backend::Gpu(gpu.clone()), monitor);
    let figures = timing::time(&mut [trial(gpus[0])?, trial(gpus[1])?], monitor).await?;
    Ok([figures[0].rate, figures[1].rate])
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
        trials.push(tuned_trial(case, size, &Backend::Gpu(gpu.clone()), monitor)?);
    }
    if case.runs_on_cpu() {
        trials.push(tuned_trial(case, size, &Backend::Cpu, monitor)?);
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

/// A trial of the product's own code on one backend.
fn tuned_trial(case: &Case, size: Size, backend: &Backend, monitor: &Monitor) -> Result<Trial> {
    Ok(Trial::Tuned(TunedTrial::new(case, size, backend, monitor)?.into()))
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
            let path = trial.path().name();
            let message = format!("the {path} path disagrees with the others, so none is timed");
            return Err(Error::system(message).because(Cause::Gpu));
        }
    }
    Ok(())
}
