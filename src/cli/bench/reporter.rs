//! The work of `terrakiln bench --report`: checking an adapter, tuning it and measuring it, within a time limit.
//!
//! The work is in *stages*, each of which may take a fixed fraction of the time that is left when it starts. A stage is
//! made of *pieces*, such as one check or one case. A piece that fails or overruns is noted, and the next one starts.
//! The file is written again before each piece, so that it is there even if the driver crashes or hangs.
//!
//! The report starts from the built-in shapes, and neither reads nor writes the user's saved tuning.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

use pollster::block_on;

use super::budget::Budget;
use super::report::{Check, Remark, Report};
use crate::base::{Choice, Error, Monitor, Result, Size};
use crate::bench::cases::{CASES, Case};
use crate::bench::recorded::{self, Comparison};
use crate::bench::{Benchmark, CodePath, CopyBandwidth, Crossover, Unit, crossover};
use crate::cli::check::{label_of, runs_using};
use crate::compute::{Backend, Gpu};
use crate::platform::console::{note, print};
use crate::tuning::kernels::{TUNABLE, Tunable};
use crate::tuning::search::{Search, kernel_of};
use crate::world::free_memory;

/// The fraction of the time left that each stage may take. The crossovers come last, and may take all of theirs. The
/// checks need little on most adapters, but they compile nearly every shader, and matter most.
const CHECKS_SHARE: f64 = 0.4;
const TUNING_SHARE: f64 = 0.35;
const COPY_SHARE: f64 = 0.1;
const CARD_CASES_SHARE: f64 = 0.25;
const CASES_SHARE: f64 = 0.8;
/// A case may take this many times an even share of its stage, since some cases are far longer than most.
const CASE_LEEWAY: f64 = 4.0;
/// A case may always take this long, while its stage has time. It is better to finish some cases than to start them all.
const MIN_CASE_TIME: Duration = Duration::from_secs(6);
/// A case that has no time for its own size is timed with its sides divided by this.
const SHRINK: u32 = 4;
/// The least side to which a case is shrunk.
const MIN_SHRUNK_SIDE: u32 = 64;
/// The free memory, in bytes, that the cases for a card need: two fields of 1 GiB on each backend, and their digests.
const CARD_CASES_MEMORY: u64 = 6 << 30;

/// What a report is to cover.
pub struct Scope {
    /// The cases to time, each with its grid's size.
    pub cases: Vec<(&'static Case, Size)>,
    /// Whether the user named no case. Otherwise only the named cases' ops are checked and tuned.
    pub is_everything: bool,
    /// The size that the user gave for every grid.
    pub size: Option<Size>,
}

/// A report that is being made.
struct Reporter<'a> {
    report: Report,
    path: &'a Path,
    scope: &'a Scope,
    /// The adapter, with the best shapes that have been found for it.
    gpu: Option<Gpu>,
    budget: Budget,
    /// The user's monitor, which Ctrl+C cancels.
    monitor: &'a Monitor,
}

/// How a piece of work ended.
enum Ending<T> {
    Done(T),
    /// The work was stopped, or never started, for lack of time.
    OutOfTime,
    /// The work is beyond one of the machine's limits, which is no fault of the program's or the driver's.
    OverLimit,
    /// The work ended in an error of the program's or the driver's.
    Failed,
}

/// Makes a report and writes it to `path`. Once it is written, it is an error if anything in it failed.
pub fn write(path: &Path, scope: &Scope, time_limit: Duration, monitor: &Monitor) -> Result<()> {
    let budget = Budget::new(time_limit);
    let opened = Gpu::new();
    if let Err(error @ Error::Input(_)) = opened {
        return Err(error);
    }
    let gpu = opened.as_ref().ok().cloned();
    let report = Report::new(gpu.as_ref(), time_limit);
    let mut reporter = Reporter { report, path, scope, gpu, budget, monitor };
    if let Err(error) = opened {
        reporter.leave_out("all work on a GPU", error);
    }
    let outcome = reporter.run_stages();
    if outcome.is_ok() {
        reporter.report.stopped_in = None;
    }
    reporter.save()?;
    outcome?;

    let Report { checks, failures, left_out, seconds, .. } = &reporter.report;
    let agreeing = checks.iter().filter(|check| check.agrees).count();
    print(format_args!(
        "\nWrote {} in {seconds:.0} s. Checks that agree: {agreeing} of {}. Failures: {}. Left out or cut short: {}.\n\
         The saved tuning is as it was: `terrakiln tune` finds faster shapes and keeps them.",
        path.display(),
        checks.len(),
        failures.len(),
        left_out.len(),
    ))?;
    if failures.is_empty() {
        return Ok(());
    }
    Err(Error::system(format!("some of the work failed: please send {}, which says what", path.display())))
}

impl Reporter<'_> {
    fn run_stages(&mut self) -> Result<()> {
        self.check(self.budget.part(CHECKS_SHARE))?;
        self.tune(self.budget.part(TUNING_SHARE))?;
        self.measure_copy(self.budget.part(COPY_SHARE))?;
        print(self.report.benchmark.heading())?;
        self.measure_card_cases(self.budget.part(CARD_CASES_SHARE))?;
        self.measure_cases(self.budget.part(CASES_SHARE))?;
        self.measure_crossovers(self.budget)
    }

    /// Repeats the recorded runs, on the CPU if there is no adapter.
    fn check(&mut self, stage: Budget) -> Result<()> {
        let Scope { cases, is_everything, .. } = self.scope;
        let ops =
            BTreeSet::from_iter(cases.iter().filter(|_| !is_everything).filter_map(|(case, _)| case.op()));
        for run in runs_using(&ops, *is_everything)? {
            let work = format!("check {run}");
            let piece = stage.part(1.0);
            let ending = self.attempt(&work, piece, |gpu, monitor| {
                block_on(recorded::check(&run, &gpu.cloned().map_or(Backend::Cpu, Backend::Gpu), monitor))
            })?;
            let agrees = match ending {
                Ending::Done(Comparison { actual, recorded }) if actual == recorded => true,
                Ending::Done(Comparison { actual, recorded }) => {
                    self.fail(&work, format_args!("it gave {actual}, and {recorded} is recorded"));
                    false
                }
                Ending::Failed => false,
                Ending::OutOfTime | Ending::OverLimit => continue,
            };
            print(format_args!("{}  {}", if agrees { "agrees " } else { "DIFFERS" }, label_of(&run)))?;
            self.report.checks.push(Check { run, agrees, seconds: piece.spent().as_secs_f64() });
        }
        print("")
    }

    /// Searches each kernel's shapes for an even share of the stage, and gives the adapter the best that were found.
    fn tune(&mut self, stage: Budget) -> Result<()> {
        let Scope { cases, is_everything, size } = self.scope;
        let is_wanted = |kernel: &&Tunable| {
            let mut of_cases = cases.iter().filter_map(|(case, _)| kernel_of(case));
            *is_everything || of_cases.any(|own| own.case.name == kernel.case.name)
        };
        let kernels = Vec::from_iter(TUNABLE.iter().filter(is_wanted));
        for (index, kernel) in kernels.iter().enumerate() {
            let Some(gpu) = &self.gpu else { break };
            let mut search = Search::new(kernel, &kernel.case, size.unwrap_or(kernel.size(gpu)), gpu);
            let work = format!("tune {}", kernel.case.name);
            let piece = stage.part(1.0 / (kernels.len() - index) as f64);
            self.attempt(&work, piece, |gpu, monitor| {
                block_on(search.run(gpu.expect("it is open"), monitor))
            })?;
            for attempt in search.tried.iter().filter(|attempt| !attempt.agrees) {
                self.fail(&work, format_args!("{} gives wrong bytes", attempt.shape));
            }
            self.gpu = self.gpu.take().map(|gpu| kernel.with_shape(&gpu, search.best));
            print(format_args!("{}: measuring with {}\n", kernel.case.name, search.best))?;
            self.report.tuning.push(search);
        }
        Ok(())
    }

    fn measure_copy(&mut self, stage: Budget) -> Result<()> {
        if self.gpu.is_some()
            && let Ending::Done(bandwidth) =
                self.attempt("measure the copy bandwidth", stage, |gpu, monitor| {
                    block_on(CopyBandwidth::measure(gpu.expect("it is open"), monitor))
                })?
        {
            self.report.benchmark.copy_bandwidth = Some(bandwidth);
        }
        Ok(())
    }

    /// Times the cases that are large enough for a card, if the adapter is hardware. The CPU would take too long over
    /// them, so it runs each only once, to check the bytes.
    fn measure_card_cases(&mut self, stage: Budget) -> Result<()> {
        let is_hardware = self.gpu.as_ref().is_some_and(|gpu| !gpu.is_software());
        if !is_hardware || !self.scope.is_everything || self.scope.size.is_some() {
            return Ok(());
        }
        if free_memory().is_some_and(|bytes| bytes < CARD_CASES_MEMORY) {
            let why = format!("they need {} GiB of free memory", CARD_CASES_MEMORY >> 30);
            self.leave_out("measure the cases for a card", why);
            return Ok(());
        }
        let cases = Vec::from_iter(CASES.iter().filter(|case| case.name.starts_with("card-")));
        for (index, case) in cases.iter().enumerate() {
            // A case may take twice an even share, so that a slow one still leaves time for the others.
            let piece = stage.part((2.0 / (cases.len() - index) as f64).min(1.0));
            self.measure_case(case, Size::square(case.side), &[CodePath::Gpu], piece)?;
        }
        Ok(())
    }

    /// Times each case at its own size, or on a smaller grid if it overruns or the stage has fallen behind.
    fn measure_cases(&mut self, stage: Budget) -> Result<()> {
        let mut cases = self.scope.cases.clone();
        // The cases that matter most go first, since the last may be left out.
        cases.sort_by_key(|(case, _)| !crossover::DEFAULT_CASES.contains(&case.name));
        for (index, &(case, size)) in cases.iter().enumerate() {
            let piece = || stage.part_at_least(CASE_LEEWAY / (cases.len() - index) as f64, MIN_CASE_TIME);
            let can_shrink =
                case.unit != Unit::Layouts && size.sides().min_element() >= SHRINK * MIN_SHRUNK_SIDE;
            let is_behind = stage.is_past((index as f64 + CASE_LEEWAY) / cases.len() as f64);
            let ending = if can_shrink && is_behind {
                self.leave_out(
                    &measuring(case, size),
                    "the cases before it were slow, so it gets a smaller grid",
                );
                Ending::OutOfTime
            } else {
                self.measure_case(case, size, CodePath::ALL, piece())?
            };
            if can_shrink && matches!(ending, Ending::OutOfTime) {
                let smaller = Size { width: size.width / SHRINK, height: size.height / SHRINK };
                self.measure_case(case, smaller, CodePath::ALL, piece())?;
            }
        }
        print("")
    }

    fn measure_case(
        &mut self,
        case: &Case,
        size: Size,
        paths: &[CodePath],
        piece: Budget,
    ) -> Result<Ending<()>> {
        let copy = self.report.benchmark.copy_bandwidth;
        let mut rows = Vec::new();
        let ending = self.attempt(&measuring(case, size), piece, |gpu, monitor| {
            rows = block_on(Benchmark { gpu, paths, copy }.measure(&[(case, size)], monitor))?;
            Ok(())
        })?;
        rows.iter().try_for_each(print)?;
        self.report.benchmark.cases.extend(rows);
        Ok(ending)
    }

    /// Finds where the GPU overtakes the CPU, in the usual cases for that. Each has an even share of the stage.
    fn measure_crossovers(&mut self, stage: Budget) -> Result<()> {
        let Scope { cases, size, .. } = self.scope;
        let is_wanted = |case: &&Case| self.gpu.is_some() && crossover::DEFAULT_CASES.contains(&case.name);
        let cases = Vec::from_iter(cases.iter().map(|(case, _)| *case).filter(is_wanted));
        let copy = self.report.benchmark.copy_bandwidth;
        for (index, case) in cases.iter().enumerate() {
            let mut crossover = Crossover::new(case);
            let piece = stage.part(1.0 / (cases.len() - index) as f64);
            self.attempt(&format!("find the crossover of {}", case.name), piece, |gpu, monitor| {
                block_on(
                    crossover.measure(case, *size, &Benchmark::new(gpu, copy), monitor, |row| print(row)),
                )
            })?;
            print(crossover.verdict())?;
            self.report.benchmark.crossovers.push(crossover);
        }
        Ok(())
    }

    /// Does a piece of work within its budget, and notes why if it is not finished. It is an error only if the user
    /// interrupts it, or if the file cannot be written.
    fn attempt<T>(
        &mut self,
        work: &str,
        piece: Budget,
        action: impl FnOnce(Option<&Gpu>, &Monitor) -> Result<T>,
    ) -> Result<Ending<T>> {
        self.report.stopped_in = Some(work.into());
        self.monitor.check()?;
        if piece.left().is_zero() {
            self.leave_out(work, "no time was left for it");
            return Ok(Ending::OutOfTime);
        }
        self.save()?;
        let outcome = self
            .reopen_failed_gpu()
            .and_then(|()| piece.limit(self.monitor, |monitor| action(self.gpu.as_ref(), monitor)));
        match outcome {
            Ok(value) => Ok(Ending::Done(value)),
            Err(Error::Cancelled) => {
                self.monitor.check()?;
                self.leave_out(
                    work,
                    format_args!("it was cut short after {:.1} s", piece.spent().as_secs_f64()),
                );
                Ok(Ending::OutOfTime)
            }
            Err(error @ Error::Input(_)) => {
                self.leave_out(work, error);
                Ok(Ending::OverLimit)
            }
            Err(error) => {
                self.fail(work, error);
                Ok(Ending::Failed)
            }
        }
    }

    /// Opens the adapter again if its device has failed. A failed device runs nothing more.
    fn reopen_failed_gpu(&mut self) -> Result<()> {
        if let Some(gpu) = &mut self.gpu
            && gpu.check().is_err()
        {
            let mut reopened = Gpu::new()?;
            if reopened.adapter.get_info() != gpu.adapter.get_info() {
                return gpu.check();
            }
            reopened.tuning = gpu.tuning.clone();
            *gpu = reopened;
        }
        Ok(())
    }

    fn leave_out(&mut self, work: &str, why: impl Display) {
        note(format_args!("note: not done: {work}: {why}"));
        self.report.left_out.push(Remark::new(work, why));
    }

    fn fail(&mut self, work: &str, why: impl Display) {
        note(format_args!("warning: failed: {work}: {why}"));
        self.report.failures.push(Remark::new(work, why));
    }

    fn save(&mut self) -> Result<()> {
        self.report.seconds = self.budget.spent().as_secs_f64();
        self.report.save(self.path)
    }
}

/// The name of the piece of work that times a case.
fn measuring(case: &Case, size: Size) -> String {
    if case.unit == Unit::Layouts {
        format!("measure {}", case.name)
    } else {
        format!("measure {} at {size}", case.name)
    }
}
