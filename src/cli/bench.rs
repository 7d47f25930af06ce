//! `terrakiln bench`, which times kernels on the GPU and on the CPU, and prints or writes the results.

mod budget;
mod machine;
mod report;
mod reporter;

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use pollster::block_on;

use super::{note, print};
use crate::base::files::extension;
use crate::base::{Error, Files, Monitor, Result, Size, refuse, unknown};
use crate::bench::cases::{CASES, Case};
use crate::bench::trace::trace;
use crate::bench::{Benchmark, CopyBandwidth, Crossover, Results, Row, Unit, crossover, svg};
use crate::compute::Gpu;
use crate::export::check_writable;
use crate::tuning::{open_gpu, search::sweep};
use crate::world::Plan;

/// The cases that `--sweep` tries if none is named.
const DEFAULT_SWEEP: [&str; 2] = ["life", "smooth"];
/// The default for `--time-limit`. It leaves half a minute of eight for work that cannot be stopped, such as compiling.
const REPORT_SECONDS: u32 = 450;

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
    /// Tries each workgroup size, strip length and number of fused steps on a kernel, and keeps nothing
    #[arg(long, conflicts_with_all = ["json", "outputs"])]
    sweep: bool,
    /// Times nothing, and prints as JSON the shaders, dispatches and waits that a graphics card would be given
    #[arg(long, conflicts_with_all = ["json", "outputs", "sweep"])]
    trace: bool,
    /// Times each case on ever larger grids, up to any --size, to show where the GPU overtakes the CPU
    /// [default cases: life, smooth, noise and erode]
    #[arg(long, conflicts_with_all = ["sweep", "trace"])]
    crossover: bool,
    /// Checks, tunes and measures this adapter in under eight minutes, and writes it all as JSON to send with a bug
    /// report or a result; the saved tuning is not changed
    #[arg(long, value_name = "FILE", conflicts_with_all = ["json", "outputs", "sweep", "trace", "crossover"])]
    report: Option<PathBuf>,
    /// How long --report may work; it lists what it had no time for
    #[arg(long, value_name = "SECONDS", requires = "report", default_value_t = REPORT_SECONDS)]
    time_limit: u32,
}

/// Whether a word names a case. A word that is no case's name stands for all that start with it and a hyphen.
fn is_named_by(case: &Case, word: &str) -> bool {
    let is_whole_name = CASES.iter().any(|case| case.name.eq_ignore_ascii_case(word));
    if is_whole_name {
        case.name.eq_ignore_ascii_case(word)
    } else {
        case.name.starts_with(&format!("{}-", word.to_lowercase()))
    }
}

impl Arguments {
    /// The cases to run, each with its grid's size.
    fn cases(&self) -> Result<Vec<(&'static Case, Size)>> {
        for word in &self.cases {
            if !CASES.iter().any(|case| is_named_by(case, word)) {
                let names = Vec::from_iter(CASES.iter().map(|case| case.name));
                refuse!(UnknownName: "{}", unknown("case", word, &names));
            }
        }
        let is_wanted = |case: &&Case| match &self.cases[..] {
            [] if self.sweep => DEFAULT_SWEEP.contains(&case.name),
            [] if self.crossover => crossover::DEFAULT_CASES.contains(&case.name),
            [] => case.runs_by_default,
            words => words.iter().any(|word| is_named_by(case, word)),
        };
        let with_size = |case: &'static Case| (case, self.size.unwrap_or(Size::square(case.side)));
        Ok(CASES.iter().filter(is_wanted).map(with_size).collect())
    }
}

pub fn bench(arguments: &Arguments, monitor: &Monitor) -> Result<()> {
    let cases = arguments.cases()?;
    for path in &arguments.outputs {
        if !["json", "svg"].contains(&extension(path).as_str()) {
            refuse!(Output: "cannot write {}: its extension must be json or svg", path.display());
        }
        check_writable(&Files::default(), path)?;
    }
    if let Some(path) = &arguments.report {
        check_writable(&Files::default(), path)?;
        let scope =
            reporter::Scope { cases, is_everything: arguments.cases.is_empty(), size: arguments.size };
        return reporter::write(path, &scope, Duration::from_secs(arguments.time_limit.into()), monitor);
    }
    for (case, size) in &cases {
        Plan::of(&case.recipe(*size)?).map_err(|error| error.at(case.name))?;
    }
    if arguments.sweep {
        let gpu = open_gpu()?;
        for (case, size) in cases {
            block_on(sweep(case, size, &gpu, monitor))?;
        }
        return Ok(());
    }
    if arguments.trace {
        let gpu = open_gpu()?;
        for (case, size) in cases {
            let traced = block_on(trace(case, size, &gpu, monitor)).map_err(|error| error.at(case.name))?;
            print(serde_json::to_string(&traced).expect("plain data"))?;
        }
        return Ok(());
    }
    let results = measure(arguments, &cases, monitor)?;
    for path in &arguments.outputs {
        let text = if extension(path) == "svg" { svg(&results) } else { results.json() };
        Files::default().write(path, monitor, |out| writeln!(out, "{text}"))?;
    }
    if arguments.json {
        print(results.json())?;
    }
    Ok(())
}

/// Times the cases, or their crossovers, and prints the table as it goes unless JSON is wanted.
fn measure(arguments: &Arguments, cases: &[(&Case, Size)], monitor: &Monitor) -> Result<Results> {
    let gpu = if arguments.crossover {
        cases.iter().try_for_each(|(case, _)| Crossover::check(case))?;
        Some(open_gpu()?)
    } else {
        match open_gpu() {
            Ok(gpu) => Some(gpu),
            Err(error @ Error::Input(_)) => return Err(error),
            Err(error) => {
                note(format_args!("note: timing only the CPU, since {error}"));
                None
            }
        }
    };
    let mut results = Results::new(gpu.as_ref());
    if let Some(gpu) = &gpu
        && cases.iter().any(|(case, _)| case.unit == Unit::CellUpdates)
    {
        results.copy_bandwidth = copy_bandwidth(gpu, monitor)?;
    }
    let benchmark = Benchmark::new(gpu.as_ref(), results.copy_bandwidth);
    let show = |line: String| if arguments.json { Ok(()) } else { print(line) };
    let show_row = |row: &Row| show(row.to_string());
    show(results.heading())?;
    if arguments.crossover {
        for (case, _) in cases {
            let mut crossover = Crossover::new(case);
            block_on(crossover.measure(case, arguments.size, &benchmark, monitor, show_row))?;
            show(crossover.verdict() + "\n")?;
            results.crossovers.push(crossover);
        }
        return Ok(results);
    }
    // A case is measured together with those that are compared against it.
    let baseline = |case: &Case| case.against.unwrap_or(case.name);
    for group in cases.chunk_by(|(one, _), (next, _)| baseline(one) == baseline(next)) {
        for row in block_on(benchmark.measure(group, monitor))? {
            show_row(&row)?;
            results.cases.push(row);
        }
    }
    Ok(results)
}

/// The adapter's speed at copying. An adapter that has no room for the copy may still have room for the cases, so that
/// gives `None` and a note.
fn copy_bandwidth(gpu: &Gpu, monitor: &Monitor) -> Result<Option<CopyBandwidth>> {
    match block_on(CopyBandwidth::measure(gpu, monitor)) {
        Ok(bandwidth) => Ok(Some(bandwidth)),
        Err(Error::Cancelled) => Err(Error::Cancelled),
        Err(error) => {
            gpu.check()?;
            note(format_args!("note: no rate is compared with a copy's, since {error}"));
            Ok(None)
        }
    }
}
