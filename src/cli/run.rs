//! `terrakiln run`, which runs a recipe once, or for many seeds or values of its variables, and writes its outputs with no window.

use std::ops::RangeInclusive;

use pollster::block_on;

use super::backend::{checked, open_checked_backend};
use super::outputs::{Outputs, Prepared};
use super::progress::with_progress;
use super::sweep::{Assignment, Sweep};
use super::work::Work;
use super::{note, print};
use crate::base::{Error, Monitor, Result, refuse};
use crate::compute::Backend;
use crate::formats::Report;
use crate::params::Address;
use crate::recipe::{Recipe, Step, parse_seed};
use crate::world::World;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Runs each seed from A to B, both included, and fills {seed} in the outputs' names
    #[arg(long, value_name = "A..B", value_parser = parse_seeds, conflicts_with = "seed", allow_hyphen_values = true)]
    seeds: Option<RangeInclusive<u64>>,
    #[command(flatten)]
    work: Work,
}

/// Reads `A..B`, or `A..=B`, which means the same.
fn parse_seeds(text: &str) -> Result<RangeInclusive<u64>> {
    let Some((first, last)) = text.split_once("..") else {
        refuse!("give the first and last seed, as in 1..20")
    };
    let seeds = parse_seed(first)?..=parse_seed(last.trim_start_matches('='))?;
    if seeds.is_empty() {
        refuse!("the first seed must be at most the last");
    }
    Ok(seeds)
}

pub fn run(Arguments { work, seeds }: &Arguments, monitor: &Monitor) -> Result<()> {
    let sweep = Sweep::new(&work.recipe.variables, seeds.clone())?;
    let original = work.recipe.open_unchanged()?.recipe;
    let outputs = Outputs::new(work, &sweep, monitor)?;
    let mut runs = Runs { work, sweep, original, outputs, failures: 0, has_machine_failed: false };

    // Every combination of values is checked before any work is done.
    let assignments = runs.sweep.assignments();
    let first = runs.prepare(&assignments[0])?;
    for assignment in &assignments[1..] {
        runs.prepare(assignment)?;
    }
    for warning in &first.warnings {
        note(format_args!("warning: {warning}"));
    }
    warn_of_likely_mistakes(work, &first.recipe);

    let mut backend = open_checked_backend(work.backend, &first.recipe, monitor)?;
    runs.outputs.check_backend(&backend)?;
    runs.run_seeds(first, &backend)?;
    for assignment in &assignments[1..] {
        let variation = runs.prepare(assignment)?;
        // Other values may switch on steps whose shaders have not been checked.
        backend = checked(&backend, &variation.recipe, monitor)?;
        runs.run_seeds(variation, &backend)?;
    }
    runs.finish()
}

fn warn_of_likely_mistakes(work: &Work, recipe: &Recipe) {
    if recipe.steps().is_empty() {
        if let Some(path) = &work.recipe.file {
            note(format_args!("warning: {} has no steps", path.display()));
        }
    } else if work.recipe.size.is_some() && recipe.steps().iter().all(|step| step.effects().makes_map()) {
        let remedy = "a dungeon, cave or level takes width and height in its step";
        note(format_args!("note: --size is of the heights and cells; {remedy}"));
    }
}

/// The recipe for one combination of the variables' values, which has been checked against the outputs.
struct Variation {
    recipe: Recipe,
    prepared: Prepared,
    /// The values that vary, such as `level=3`. It is empty if none does.
    values: String,
    /// A warning for each option that no output reads.
    warnings: Vec<String>,
}

/// The runs of one command.
struct Runs<'a> {
    work: &'a Work,
    sweep: Sweep<'a>,
    /// The recipe as it was opened, before any argument changed it.
    original: Recipe,
    outputs: Outputs,
    /// The number of runs of a series that have failed.
    failures: u64,
    /// Whether any of those was the machine's fault, and not the input's.
    has_machine_failed: bool,
}

impl Runs<'_> {
    /// Makes the recipe with these values, and refuses it if it or its outputs plainly cannot work.
    fn prepare(&self, assignment: &Assignment) -> Result<Variation> {
        let Self { work, sweep, outputs, .. } = self;
        let values = sweep.describe(assignment);
        let blame = |error: Error| if values.is_empty() { error } else { error.at(&values) };
        let recipe = work.recipe.changed(&self.original, assignment).map_err(blame)?;
        if work.recipe.file.is_none() && recipe.steps().is_empty() && work.outputs.is_empty() && !work.json {
            let example = "as in `terrakiln run peaks -o view=peaks.png`";
            refuse!("there is nothing to run: name a recipe or give a --step, {example}");
        }
        let prepared = outputs.prepare(work, &recipe, sweep).map_err(blame)?;
        let warnings = outputs.check_against(&recipe, &prepared.plan, work).map_err(blame)?;
        Ok(Variation { recipe, prepared, values, warnings })
    }

    /// Runs a variation with each seed in turn. In a series, a run that fails is reported, and the others still run.
    fn run_seeds(&mut self, mut variation: Variation, backend: &Backend) -> Result<()> {
        let own_seed = variation.recipe.seed;
        let seeds = self.sweep.seeds.clone().unwrap_or(own_seed..=own_seed);
        for seed in seeds.clone() {
            variation.recipe.seed = seed;
            let Variation { recipe, prepared, values, .. } = &variation;
            // The first seed's files were checked with everything else.
            let may_write = if seed == *seeds.start() {
                Ok(())
            } else {
                self.outputs.check_replaceable(recipe, &prepared.plan)
            };
            match may_write.and_then(|()| self.run_one(&variation, backend)) {
                Ok(Some(report)) => print(report)?,
                Ok(None) => {}
                Err(error) if matches!(error, Error::Cancelled) || !self.sweep.is_series() => {
                    return Err(error);
                }
                Err(error) => {
                    note(format_args!("error: {}: {error}", format!("{values} seed {seed}").trim_start()));
                    self.failures += 1;
                    self.has_machine_failed |= !matches!(error, Error::Input(_));
                }
            }
        }
        Ok(())
    }

    /// Runs a recipe and writes its files. Gives the report to print, if there is `--json` or no output.
    fn run_one(&mut self, variation: &Variation, backend: &Backend) -> Result<Option<String>> {
        let Variation { recipe, prepared, values, .. } = variation;
        let Self { work, outputs, .. } = self;
        let monitor = &outputs.exporter.options.monitor.clone();
        let mut world = World::planned(recipe, prepared.plan.size, backend, monitor)?;
        // Work that is still queued must not count towards the first step's time.
        block_on(backend.finish())?;
        let mut report = if work.json || work.outputs.is_empty() { Some(Report::default()) } else { None };
        let steps = Vec::from_iter(recipe.steps().iter().enumerate().filter(|(_, step)| step.enabled()));
        for (number, &(index, step)) in (1..).zip(&steps) {
            monitor.check()?;
            let label = format!("step {number} of {}, {}", steps.len(), step.op());
            let time = with_progress(label, monitor, || block_on(world.apply_at(index, step)))?;
            world.timings.push((step.op(), time));
            for name in &prepared.releases[index] {
                if let Some(report) = &mut report {
                    block_on(report.note_field(&mut world, name))?;
                }
                world.release(name);
            }
        }
        for warning in world.warnings()? {
            note(format_args!("warning: {warning}"));
        }
        let mut label = match (values.is_empty(), &self.sweep.seeds) {
            (true, _) => recipe.seed.to_string(),
            (false, None) => values.clone(),
            (false, Some(_)) => format!("{values} seed={}", recipe.seed),
        };
        // A step that only some values switch on, such as a hand-made level, is named on the sheet.
        let is_switched = |step: &&Step| step.expression_at(&Address::of("enabled")).is_some();
        for name in steps.iter().map(|(_, step)| *step).filter(is_switched).filter_map(Step::label) {
            label = format!("{label}  {name}");
        }
        let view = outputs.view(work, &world.plan)?;
        outputs.write(recipe, &mut world, &view, &label)?;
        let Some(report) = report else { return Ok(None) };
        let (json, text) = block_on(report.finish(&mut world))?;
        Ok(Some(if work.json { json.to_string() } else { format!("{values} {text}").trim_start().into() }))
    }

    /// Writes the sheets, and fails if any run did.
    fn finish(self) -> Result<()> {
        let what = if self.sweep.varying_names().next().is_some() { "runs" } else { "seeds" };
        self.outputs.finish()?;
        if self.failures == 0 {
            return Ok(());
        }
        let message = format!("{} of the {what} failed", self.failures);
        Err(if self.has_machine_failed { Error::system(message) } else { Error::input(message) })
    }
}
