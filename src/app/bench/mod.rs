//! The benchmark: each case on each path, checked to agree and then timed.

pub(super) mod cases;
mod plain;
mod results;
mod sweep;
mod timing;
mod tuned;

use std::io::Write;
use std::path::PathBuf;

use crate::app::console::{note, print};
use crate::base::files::extension;
use crate::base::{Choice, Error, Files, Monitor, Result, Size, refuse, unknown};
use crate::compute::{Backend, Gpu};
use crate::world::{Plan, World};
use cases::{CASES, Case, Work};
use plain::Plain;
use results::{Results, Row};
use timing::{Path, Trial, Trials};
use tuned::Tuned;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Cases to run, each by its name or a part before a hyphen [default: all but the largest,
    /// and a few of Life's rules and edges]
    #[arg(value_name = "CASE")]
    cases: Vec<String>,
    /// The grid's size, in place of each case's own
    #[arg(long, value_name = "N|WxH", allow_hyphen_values = true)]
    size: Option<Size>,
    /// Prints JSON in place of the table
    #[arg(long)]
    json: bool,
    /// Also writes the results as .json, or a chart as .svg; may be repeated
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,
    /// Tries each workgroup size, strip length and number of fused steps on the Life and smoothing kernels
    #[arg(long, conflicts_with_all = ["json", "outputs"])]
    sweep: bool,
}

impl Arguments {
    fn cases(&self) -> Result<Vec<(&'static Case, Size)>> {
        let exact = |name: &str| CASES.iter().any(|case| case.name.eq_ignore_ascii_case(name));
        let names = |case: &Case, name: &str| {
            let group = format!("{}-", name.to_lowercase());
            case.name.eq_ignore_ascii_case(name) || (!exact(name) && case.name.starts_with(&group))
        };
        if let Some(name) = self.cases.iter().find(|name| !CASES.iter().any(|case| names(case, name))) {
            refuse!("{}", unknown("case", name, &Vec::from_iter(CASES.iter().map(|case| case.name))));
        }
        let wanted = |case: &&Case| match &self.cases[..] {
            [] if self.sweep => ["life", "smooth"].contains(&case.name),
            [] => case.usual,
            given => given.iter().any(|name| names(case, name)),
        };
        let sized = |case: &'static Case| (case, self.size.unwrap_or(Size::square(case.side)));
        Ok(CASES.iter().filter(wanted).map(sized).collect())
    }
}

pub fn bench(arguments: &Arguments, monitor: &Monitor) -> Result<()> {
    let cases = arguments.cases()?;
    for path in &arguments.outputs {
        if !["json", "svg"].contains(&extension(path).as_str()) {
            refuse!("cannot write {}: its extension must be json or svg", path.display());
        }
        crate::app::export::check_writable(path)?;
    }
    for (case, size) in &cases {
        Plan::of(&case.recipe(*size)?).map_err(|error| error.at(case.name))?;
    }
    if arguments.sweep {
        let gpu = Gpu::new()?;
        return cases.into_iter().try_for_each(|(case, size)| sweep::sweep(case, size, &gpu, monitor));
    }
    let gpu =
        Gpu::new().inspect_err(|error| note(format_args!("note: timing only the CPU, since {error}"))).ok();
    let mut results = Results::new(gpu.as_ref());
    let show = |line: String| if arguments.json { Ok(()) } else { print(line) };
    show(results.heading())?;
    for group in cases.chunk_by(|(a, _), (b, _)| a.against.unwrap_or(a.name) == b.against.unwrap_or(b.name)) {
        let mut all = Vec::new();
        let mut counts = Vec::new();
        for (case, size) in group {
            let paths = trials(case, *size, gpu.as_ref(), monitor).map_err(|error| error.at(case.name))?;
            counts.push(paths.len());
            all.extend(paths);
        }
        let mut figures = timing::time(&mut all, monitor)?.into_iter();
        for ((case, size), count) in group.iter().zip(counts) {
            let row = Row::new(case, *size, figures.by_ref().take(count).collect());
            show(row.to_string())?;
            results.cases.push(row);
        }
    }
    for path in &arguments.outputs {
        let text = if extension(path) == "svg" { results::svg(&results) } else { results.json() };
        Files::default().write(path, monitor, |out| writeln!(out, "{text}"))?;
    }
    if arguments.json { print(results.json()) } else { Ok(()) }
}

/// Sets up each path that a case has, having checked that all give the same bytes.
pub(super) fn trials(case: &Case, size: Size, gpu: Option<&Gpu>, monitor: &Monitor) -> Result<Trials> {
    let mut trials = Trials::new();
    if let Some(gpu) = gpu {
        trials.push((Path::Gpu, Box::new(Tuned::new(case, size, &Backend::Gpu(gpu.clone()), monitor)?)));
    }
    if !matches!(case.work, Work::Frame { .. }) {
        trials.push((Path::Cpu, Box::new(Tuned::new(case, size, &Backend::Cpu, monitor)?)));
    }
    if let Some(((_, first), others)) = trials.split_first_mut() {
        check_agreement(others, &first.outcome()?)?;
    }

    if let Some(step) = case.baseline.filter(|_| size.area() <= plain::MOST_POINTS) {
        let step = step.parse()?;
        let mut world = World::run(&case.recipe(size)?, &Backend::Cpu)?;
        let mut plain = Trials::new();
        if gpu.is_some() {
            plain.push((Path::PlainGpu, Box::new(Plain::new(&mut world, &step, gpu)?)));
        }
        plain.push((Path::PlainCpu, Box::new(Plain::new(&mut world, &step, None)?)));
        world.apply(&step)?;
        check_agreement(&mut plain, &tuned::digest(&mut world)?)?;
        trials.append(&mut plain);
    }
    Ok(trials)
}

fn check_agreement(trials: &mut [(Path, Box<dyn Trial>)], expected: &str) -> Result<()> {
    for (path, trial) in trials {
        if trial.outcome()? != expected {
            let message = format!("the {} path disagrees with the others, so none is timed", path.name());
            return Err(Error::System(message));
        }
    }
    Ok(())
}
