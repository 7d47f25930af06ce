//! `terrakiln check`, which finds a driver that computes wrongly.
//!
//! It runs the small recipes whose digests are recorded in the program, and compares what this adapter gives with those.

use std::collections::BTreeSet;

use web_time::Instant;

use super::backend::{BackendChoice, open_backend};
use super::print;
use super::progress::with_progress;
use crate::base::{Error, Monitor, Result};
use crate::bench::recorded::{self, recipe_of, recorded_runs};
use crate::compute::{Backend, Gpu, cpu};
use crate::ops::Declaration;

/// The most characters of a run's steps that are shown on its line.
const MAX_LABEL_LENGTH: usize = 100;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Only the runs that use one of these [default: every op]
    #[arg(value_name = "OP")]
    ops: Vec<String>,
    /// Also runs the built-in examples, which are larger
    #[arg(long)]
    examples: bool,
    /// Where the kernels run
    #[arg(long, value_enum, default_value = "gpu", ignore_case = true)]
    backend: BackendChoice,
}

pub fn check(arguments: &Arguments, monitor: &Monitor) -> Result<()> {
    let wanted = arguments.ops.iter().map(|name| Ok(Declaration::named(name)?.name));
    let wanted = wanted.collect::<Result<BTreeSet<_>>>()?;
    let backend = open_backend(arguments.backend)?;
    let name = backend.gpu().map_or_else(cpu::name, Gpu::name);
    let start = Instant::now();
    let mut run_count = 0;
    let mut fault_count = 0;
    let mut ops_run = BTreeSet::new();
    // An op is cleared of suspicion by any run that uses it and agrees.
    let mut ops_cleared = BTreeSet::new();
    for run in &runs_using(&wanted, arguments.examples)? {
        let ops = ops_of(run)?;
        run_count += 1;
        ops_run.extend(ops.iter().copied());
        let label = label_of(run);
        if let Some(fault) = find_fault(run, &label, &backend, monitor)? {
            fault_count += 1;
            print(format_args!("DIFFERS  {label}\n         run       {run}\n         {fault}"))?;
        } else {
            ops_cleared.extend(ops);
            print(format_args!("agrees   {label}"))?;
        }
    }
    if fault_count > 0 {
        let mut message = format!("{fault_count} of {run_count} runs differ on {name}");
        let suspects = Vec::from_iter(ops_run.difference(&ops_cleared).copied());
        if !suspects.is_empty() {
            message += &format!(", as does every run of {}", suspects.join(", "));
        }
        let remedy = if backend.gpu().is_some() {
            "update its driver. Until then, a run passes over any shader that it finds to be wrong"
        } else {
            "please report it"
        };
        return Err(Error::system(format!("{message}: {remedy}")));
    }
    let seconds = start.elapsed().as_secs_f64();
    print(format_args!(
        "All {run_count} runs of {} ops give their recorded bytes on {name}, in {seconds:.1} s.",
        ops_run.len()
    ))
}

/// The recorded runs that use one of the `wanted` ops, or all of them if none is wanted. The examples come last, since
/// they are the largest.
pub fn runs_using(wanted: &BTreeSet<&str>, with_examples: bool) -> Result<Vec<String>> {
    // A run is the arguments of `terrakiln run`, which start with a flag unless they name an example.
    let is_example = |run: &String| !run.starts_with("--");
    let mut runs = Vec::new();
    for run in recorded_runs().into_iter().filter(|run| with_examples || !is_example(run)) {
        if wanted.is_empty() || !wanted.is_disjoint(&ops_of(&run)?) {
            runs.push(run);
        }
    }
    runs.sort_by_key(is_example);
    Ok(runs)
}

/// The names of the ops that a run uses, both in its own steps and in its parts.
fn ops_of(run: &str) -> Result<BTreeSet<&'static str>> {
    let recipe = recipe_of(run)?;
    Ok(recipe.steps().iter().chain(recipe.enabled_steps()).map(|step| step.op()).collect())
}

/// A short name for a run: its steps, with no flags or quotes.
pub fn label_of(run: &str) -> String {
    let steps = run.split_once("--step ").map_or(run, |(_, steps)| steps);
    format!("{:.MAX_LABEL_LENGTH$}", steps.replace(" --step ", ", ").replace('\'', ""))
}

/// Carries out a run, and says what went wrong with it, if anything did. It fails only if no later run could go on.
fn find_fault(run: &str, label: &str, backend: &Backend, monitor: &Monitor) -> Result<Option<String>> {
    let check = || pollster::block_on(recorded::check(run, backend, monitor));
    match with_progress(label.to_owned(), monitor, check) {
        Ok(recorded::Comparison { actual, recorded }) if actual == recorded => Ok(None),
        Ok(recorded::Comparison { actual, recorded }) => {
            Ok(Some(format!("found     {actual}\n         recorded  {recorded}")))
        }
        Err(Error::Cancelled) => Err(Error::Cancelled),
        Err(error) => {
            if let Some(gpu) = backend.gpu() {
                gpu.check()?;
            }
            Ok(Some(error.to_string()))
        }
    }
}
