//! `terrakiln run`.

use pollster::block_on;

use super::args::{Batch, Work};
use super::backend::open_backend;
use super::output::Outputs;
use super::progress::with_progress;
use super::{note, print};
use crate::base::{Error, Monitor, Result, refuse};
use crate::compute::Backend;
use crate::formats::Report;
use crate::recipe::{Recipe, Step};
use crate::world::World;

pub fn run(Batch { work, seeds }: &Batch, monitor: &Monitor) -> Result<()> {
    let (mut recipe, _) = work.recipe()?;
    if work.recipe.is_none() && recipe.steps().is_empty() && work.outputs.is_empty() && !work.json {
        let example = "as in `terrakiln run peaks -o view=peaks.png`";
        refuse!("there is nothing to run: name a recipe or give a --step, {example}");
    }
    let many = seeds.is_some();
    let mut outputs = Outputs::new(work, &recipe, seeds.as_ref(), monitor)?;
    outputs.check_against(&recipe, work)?;
    let seeds = seeds.clone().unwrap_or(recipe.seed..=recipe.seed);
    if let Some(path) = work.recipe.as_ref().filter(|_| recipe.steps().is_empty()) {
        note(format_args!("warning: {} has no steps", path.display()));
    }
    let is_map = |step: &Step| step.effects().makes_map();
    if work.size.is_some() && !recipe.steps().is_empty() && recipe.steps().iter().all(is_map) {
        let remedy = "a dungeon, cave or level takes width and height in its step";
        note(format_args!("note: --size is of the heights and cells; {remedy}"));
    }
    let backend = open_backend(work.backend)?;
    outputs.check_backend(&backend)?;

    let mut failures = 0u64;
    let mut all_refused = true;
    let first_seed = *seeds.start();
    for seed in seeds {
        recipe.seed = seed;
        // The first seed's files were checked with everything else.
        let checked = if seed == first_seed { Ok(()) } else { outputs.check_replaceable(&recipe) };
        match checked.and_then(|()| run_one(&recipe, &backend, work, &mut outputs)) {
            Ok(line) => line.map_or(Ok(()), print)?,
            Err(error) if !many || matches!(error, Error::Cancelled) => return Err(error),
            Err(error) => {
                note(format_args!("error: seed {seed}: {error}"));
                failures += 1;
                all_refused &= matches!(error, Error::Input(_));
            }
        }
    }
    outputs.finish()?;
    let kind = if all_refused { Error::input } else { Error::system };
    if failures == 0 { Ok(()) } else { Err(kind(format!("{failures} of the seeds failed"))) }
}

/// Runs the recipe, writes its files and returns what should be printed.
fn run_one(recipe: &Recipe, backend: &Backend, work: &Work, outputs: &mut Outputs) -> Result<Option<String>> {
    let monitor = &outputs.exporter.options.monitor.clone();
    let mut world = World::planned(recipe, outputs.plan.size, backend, monitor)?;
    block_on(backend.finish())?;
    let count = recipe.enabled_steps().count();
    let mut report = (work.json || work.outputs.is_empty()).then(Report::default);
    let steps = recipe.steps().iter().enumerate().filter(|(_, step)| step.enabled());
    for (number, (index, step)) in (1..).zip(steps) {
        monitor.check()?;
        let label = format!("step {number} of {count}, {}", step.op());
        let time = with_progress(label, monitor, || block_on(world.apply_at(index, step)))?;
        world.timings.push((step.op(), time));
        for name in &outputs.releases[index] {
            report.as_mut().map_or(Ok(()), |report| block_on(report.note_field(&mut world, name)))?;
            world.release(name);
        }
    }
    world.warnings()?.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    let view = work.look.view(world.plan.changed.last().copied());
    outputs.write(recipe, &mut world, &view)?;
    let report = report.map(|report| block_on(report.finish(&mut world))).transpose()?;
    Ok(report.map(|(json, text)| if work.json { json.to_string() } else { text }))
}
