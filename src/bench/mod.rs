//! The benchmark: each case on each path, checked to agree and then timed.

pub mod cases;
mod plain;
pub mod recorded;
mod results;
mod timing;
mod trial;
mod tuned;

#[cfg(feature = "cli")]
pub use results::rounded;
pub use results::{Results, svg};

use crate::base::{Choice, Error, Monitor, Result, Size};
use crate::compute::{Backend, Gpu};
use crate::world::World;
use cases::{Case, Work};
use plain::Plain;
use results::Row;
use timing::{Path, Trials};
use trial::Trial;
use tuned::Tuned;

/// Times cases in turn with one another.
pub async fn measure(cases: &[(&Case, Size)], gpu: Option<&Gpu>, monitor: &Monitor) -> Result<Vec<Row>> {
    let mut all = Vec::new();
    let mut counts = Vec::new();
    for (case, size) in cases {
        let paths = trials(case, *size, gpu, monitor).await.map_err(|error| error.at(case.name))?;
        counts.push(paths.len());
        all.extend(paths);
    }
    let mut figures = timing::time(&mut all, monitor).await?.into_iter();
    let row = |((case, size), count): (&(&Case, Size), usize)| {
        Row::new(case, *size, figures.by_ref().take(count).collect())
    };
    Ok(cases.iter().zip(counts).map(row).collect())
}

/// The digest of a case's result.
#[cfg(feature = "cli")]
pub async fn outcome(case: &Case, size: Size, backend: &Backend, monitor: &Monitor) -> Result<String> {
    Trial::Tuned(Tuned::new(case, size, backend, monitor)?.into()).outcome().await
}

/// A case's rate on two handles to an adapter, taken in turn.
#[cfg(feature = "cli")]
pub async fn rates(case: &Case, size: Size, gpus: [&Gpu; 2], monitor: &Monitor) -> Result<[f64; 2]> {
    let trial = |gpu: &Gpu| Tuned::new(case, size, &Backend::Gpu(gpu.clone()), monitor);
    let mut trials = [trial(gpus[0])?, trial(gpus[1])?].map(|tuned| (Path::Gpu, Trial::Tuned(tuned.into())));
    let figures = timing::time(&mut trials, monitor).await?;
    Ok([figures[0].1.rate, figures[1].1.rate])
}

/// Sets up each path that a case has, having checked that all give the same bytes.
pub(super) async fn trials(case: &Case, size: Size, gpu: Option<&Gpu>, monitor: &Monitor) -> Result<Trials> {
    let mut trials = Trials::new();
    if let Some(gpu) = gpu {
        trials.push((
            Path::Gpu,
            Trial::Tuned(Tuned::new(case, size, &Backend::Gpu(gpu.clone()), monitor)?.into()),
        ));
    }
    if !matches!(case.work, Work::Frame { .. }) {
        trials.push((Path::Cpu, Trial::Tuned(Tuned::new(case, size, &Backend::Cpu, monitor)?.into())));
    }
    if let Some(((_, first), others)) = trials.split_first_mut() {
        check_agreement(others, &first.outcome().await?).await?;
    }

    if let Some(step) = case.baseline.filter(|_| size.area() <= plain::MOST_POINTS) {
        let step = step.parse()?;
        let recipe = case.recipe(size)?;
        let mut world = World::start(&recipe, &Backend::Cpu, monitor)?;
        world.apply_all(&recipe).await?;
        let mut plain = Trials::new();
        if gpu.is_some() {
            plain.push((Path::PlainGpu, Trial::Plain(Plain::new(&mut world, &step, gpu).await?.into())));
        }
        plain.push((Path::PlainCpu, Trial::Plain(Plain::new(&mut world, &step, None).await?.into())));
        world.apply_async(&step).await?;
        check_agreement(&mut plain, &tuned::digest(&mut world).await?).await?;
        trials.append(&mut plain);
    }
    Ok(trials)
}

async fn check_agreement(trials: &mut [(Path, Trial)], expected: &str) -> Result<()> {
    for (path, trial) in trials {
        if trial.outcome().await? != expected {
            let message = format!("the {} path disagrees with the others, so none is timed", path.name());
            return Err(Error::system(message));
        }
    }
    Ok(())
}
