//! `terrakiln run`, which runs a recipe for one seed or for many, and writes its outputs with no window.

use std::ops::RangeInclusive;

use pollster::block_on;

use super::backend::open_checked_backend;
use super::outputs::Outputs;
use super::progress::with_progress;
use super::work::Work;
use super::{note, print};
use crate::base::{Error, Monitor, Result, refuse};
use crate::compute::Backend;
use crate::formats::Report;
use crate::recipe::{Recipe, parse_seed};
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
    let recipe = work.recipe.open()?.recipe;
    if work.recipe.file.is_none() && recipe.steps().is_empty() && work.outputs.is_empty() && !work.json {
        let example = "as in `terrakiln run peaks -o view=peaks.png`";
        refuse!("there is nothing to run: name a recipe or give a --step, {example}");
    }
    let mut outputs = Outputs::new(work, &recipe, seeds.as_ref(), monitor)?;
    outputs.check_against(&recipe, work)?;
    warn_of_likely_mistakes(work, &recipe);
    let backend = open_checked_backend(work.backend, &recipe, monitor)?;
    outputs.check_backend(&backend)?;

    if let Some(seeds) = seeds {
        return run_seeds(recipe, seeds, &backend, work, outputs);
    }
    if let Some(report) = run_seed(&recipe, &backend, work, &mut outputs)? {
        print(report)?;
    }
    outputs.finish()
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

/// Runs each seed in turn. A seed that fails is reported, and the others still run.
fn run_seeds(
    mut recipe: Recipe,
    seeds: &RangeInclusive<u64>,
    backend: &Backend,
    work: &Work,
    mut outputs: Outputs,
) -> Result<()> {
    let mut failures = 0u64;
    let mut has_machine_failed = false;
    for seed in seeds.clone() {
        recipe.seed = seed;
        // The first seed's files were checked with everything else.
        let checked = if seed == *seeds.start() { Ok(()) } else { outputs.check_replaceable(&recipe) };
        match checked.and_then(|()| run_seed(&recipe, backend, work, &mut outputs)) {
            Ok(Some(report)) => print(report)?,
            Ok(None) => {}
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => {
                note(format_args!("error: seed {seed}: {error}"));
                failures += 1;
                has_machine_failed |= !matches!(error, Error::Input(_));
            }
        }
    }
    outputs.finish()?;
    if failures == 0 {
        return Ok(());
    }
    let message = format!("{failures} of the seeds failed");
    Err(if has_machine_failed { Error::system(message) } else { Error::input(message) })
}

/// Runs the recipe and writes its files. Gives the report to print, if there is `--json` or no output.
fn run_seed(
    recipe: &Recipe,
    backend: &Backend,
    work: &Work,
    outputs: &mut Outputs,
) -> Result<Option<String>> {
    let monitor = &outputs.exporter.options.monitor.clone();
    let mut world = World::planned(recipe, outputs.plan.size, backend, monitor)?;
    // Work that is still queued must not count towards the first step's time.
    block_on(backend.finish())?;
    let count = recipe.steps().iter().filter(|step| step.enabled()).count();
    let mut report = if work.json || work.outputs.is_empty() { Some(Report::default()) } else { None };
    let steps = recipe.steps().iter().enumerate().filter(|(_, step)| step.enabled());
    for (number, (index, step)) in (1..).zip(steps) {
        monitor.check()?;
        let label = format!("step {number} of {count}, {}", step.op());
        let time = with_progress(label, monitor, || block_on(world.apply_at(index, step)))?;
        world.timings.push((step.op(), time));
        for name in &outputs.releases[index] {
            if let Some(report) = &mut report {
                block_on(report.note_field(&mut world, name))?;
            }
            world.release(name);
        }
    }
    for warning in world.warnings()? {
        note(format_args!("warning: {warning}"));
    }
    let view = outputs.view(work, &world.plan)?;
    outputs.write(recipe, &mut world, &view)?;
    let Some(report) = report else { return Ok(None) };
    let (json, text) = block_on(report.finish(&mut world))?;
    Ok(Some(if work.json { json.to_string() } else { text }))
}
