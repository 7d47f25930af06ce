//! `terrakiln view`, which opens the viewer, and writes the `-o` outputs when it is closed.

use super::backend::{BackendChoice, checked};
use super::outputs::Outputs;
use super::recipe_args::Opened;
use super::sweep::Sweep;
use super::work::Work;
use super::{note, print};
use crate::base::{Monitor, Result};
use crate::export::DEFAULT_RESOLUTION;
use crate::ops::cells::pattern::PutPattern;
use crate::viewer::{self, Closed, Start};
use crate::world::World;

pub fn view(work: &Work, monitor: &Monitor) -> Result<()> {
    let Opened { mut recipe, is_recipe_file } = work.recipe.open()?;
    if !is_recipe_file && work.recipe.file.is_some() {
        recipe = viewer::with_best_options(recipe)?;
    }
    // Which layers exist is known only on quitting, as keys add steps.
    let one_run = Sweep::new(&[], None)?;
    let outputs = Outputs::new(work, &one_run, monitor)?;
    let mut view = outputs.view(work, &outputs.prepare(work, &recipe, &one_run)?.plan)?;
    view.flat |= !is_recipe_file && work.recipe.steps.is_empty() && viewer::is_best_flat(&recipe);
    // The plane is seen only from above, and so is a pattern that has just been put on a terrain.
    let ends_with_pattern =
        recipe.enabled_steps().next_back().is_some_and(|last| last.get::<PutPattern>().is_some());
    view.flat |= ends_with_pattern || (!recipe.cell_settings().ends.all() && viewer::is_best_flat(&recipe));
    let start = Start {
        recipe,
        path: if is_recipe_file { work.recipe.file.clone() } else { None },
        view,
        window_size: outputs.exporter.options.resolution.unwrap_or(DEFAULT_RESOLUTION),
        on_cpu: work.backend == BackendChoice::Cpu,
        options: outputs.exporter.options.clone(),
        textures: outputs.exporter.textures.clone(),
    };
    viewer::run(start, |closed| finish(closed, outputs, work, monitor))
}

/// Tells the user where unsaved work was kept, and writes the outputs of the recipe as the viewer left it.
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
    if let Some(error) = failure {
        return Err(error);
    }
    monitor.check()?;
    if work.outputs.is_empty() && !work.json {
        return Ok(());
    }
    let mut world = match world {
        Some(world) => world,
        None => {
            let backend = checked(&backend, &recipe, monitor)?;
            let mut world = World::start(&recipe, &backend, monitor)?;
            pollster::block_on(world.apply_all(&recipe))?;
            world
        }
    };
    outputs.write(&recipe, &mut world, &view, &recipe.seed.to_string())?;
    outputs.finish()?;
    if work.json {
        print(world.summary()?)?;
    }
    Ok(())
}
