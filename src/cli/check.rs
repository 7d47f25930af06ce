//! `terrakiln check`.

use std::collections::BTreeSet;

use web_time::Instant;

use super::args::BackendChoice;
use super::backend::open_backend;
use super::print;
use super::progress::with_progress;
use crate::base::{Error, Monitor, Result};
use crate::bench::recorded::{self, checks, recipe_of};
use crate::compute::{Gpu, cpu};
use crate::ops::Declaration;

const LONGEST_LABEL: usize = 100;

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
    let (mut runs, mut faults) = (0, 0);
    let [mut all, mut cleared] = [BTreeSet::new(), BTreeSet::new()];
    for run in checks().iter().filter(|run| arguments.examples || run.starts_with("--")) {
        let ops = BTreeSet::from_iter(recipe_of(run)?.enabled_steps().map(|step| step.op()));
        if !wanted.is_empty() && wanted.is_disjoint(&ops) {
            continue;
        }
        let steps = run.split_once("--step ").map_or(&**run, |(_, steps)| steps);
        let label = format!("{:.LONGEST_LABEL$}", steps.replace(" --step ", ", ").replace('\'', ""));
        let check = || pollster::block_on(recorded::check(run, &backend, monitor));
        let fault = match with_progress(label.clone(), monitor, check) {
            Ok([found, recorded]) => {
                (found != recorded).then(|| format!("found     {found}\n         recorded  {recorded}"))
            }
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => backend.gpu().map_or(Ok(()), Gpu::check).map(|()| Some(error.to_string()))?,
        };
        runs += 1;
        all.extend(ops.iter().copied());
        match fault {
            Some(fault) => {
                faults += 1;
                print(format_args!("DIFFERS  {label}\n         run       {run}\n         {fault}"))?;
            }
            None => {
                cleared.extend(ops);
                print(format_args!("agrees   {label}"))?;
            }
        }
    }
    if faults > 0 {
        let suspects = Vec::from_iter(all.difference(&cleared).copied()).join(", ");
        let suspects =
            if suspects.is_empty() { suspects } else { format!(", as does every run of {suspects}") };
        let remedy = if backend.gpu().is_some() {
            "update its driver, or use the CPU backend"
        } else {
            "please report it"
        };
        return Err(Error::system(format!("{faults} of {runs} runs differ on {name}{suspects}: {remedy}")));
    }
    let seconds = start.elapsed().as_secs_f64();
    print(format_args!(
        "All {runs} runs of {} ops give their recorded bytes on {name}, in {seconds:.1} s.",
        all.len()
    ))
}
