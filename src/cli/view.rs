//! `terrakiln view`.

use super::args::{BackendChoice, Work};
use super::output::Outputs;
use super::{note, print};
use crate::base::{Monitor, Result};
use crate::export::USUAL_RESOLUTION;
use crate::ops::cells::pattern::PutPattern;
use crate::viewer::{self, Closed, Start};
use crate::world::World;

pub fn view(work: &Work, monitor: &Monitor) -> Result<()> {
    let (recipe, is_recipe) = work.recipe()?;
    let recipe = if is_recipe || work.recipe.is_none() { recipe } else { viewer::with_best_options(recipe)? };
    // Which layers exist is known only on quitting, as keys add steps.
    let outputs = Outputs::new(work, &recipe, None, monitor)?;
    let mut view = work.look.view(outputs.plan.changed.last().copied());
    view.flat |= !is_recipe && work.steps.is_empty() && viewer::is_best_flat(&recipe);
    // The plane is seen only from above, and so is a pattern that has just been put on a terrain.
    let ends_with_pattern =
        recipe.enabled_steps().next_back().is_some_and(|last| last.get::<PutPattern>().is_some());
    view.flat |= ends_with_pattern || (!recipe.cell_settings().ends.all() && viewer::is_best_flat(&recipe));
    let start = Start {
        recipe,
        path: work.recipe.clone().filter(|_| is_recipe),
        view,
        window_size: work.look.resolution.unwrap_or(USUAL_RESOLUTION),
        on_cpu: work.backend == BackendChoice::Cpu,
        options: outputs.exporter.options.clone(),
        textures: outputs.exporter.textures.clone(),
    };
    viewer::run(start, |closed| finish(closed, outputs, work, monitor))
}

fn finish(closed: Closed, mut outputs: Outputs, work: &Work, monitor: &Monitor) -> Result<()> {
    let Closed { recipe, world, backend, view, kept_at, failure } = closed;
    if let Some(kept_at) = kept_at {
        let offered = "will be offered at the next start";
        note(match kept_at {
            Ok(path) if path.starts_with(std::env::temp_dir().join("terrakiln")) => {
                format!("unsaved work is kept in {}: open it from there", path.display())
            }
            Ok(path) => format!("unsaved work is kept in {}, and {offered}", path.display()),
            Err(error) => format!("unsaved work could not be kept ({error}), so here it is:\n{recipe}"),
        });
    }
    failure.map_or_else(|| monitor.check(), Err)?;
    if work.outputs.is_empty() && !work.json {
        return Ok(());
    }
    let run = || {
        let mut world = World::start(&recipe, &backend, monitor)?;
        pollster::block_on(world.apply_all(&recipe)).map(|()| world)
    };
    let mut world = world.map_or_else(run, Ok)?;
    outputs.write(&recipe, &mut world, &view).and_then(|()| outputs.finish())?;
    if work.json { print(world.summary()?) } else { Ok(()) }
}
