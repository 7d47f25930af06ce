//! Running recipes in the background, so that the world on screen keeps up with the one that is asked for.
//!
//! There is one run at a time. It starts from the snapshot that is furthest along its recipe, and adds snapshots as it
//! goes. The old world stays on screen until the run ends.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;

use super::snapshots::{Position, Snapshots, divisible_generations, give_same_world};
use super::task::{Progress, Task};
use crate::base::{Monitor, Result};
use crate::compute::Backend;
use crate::ops::Layer;
use crate::recipe::{Recipe, Step};
use crate::self_test::{Fallback, fallback_for};
use crate::world::World;

/// A run that is out of date is cancelled only once it has taken this long, so that a slider shows something as it
/// moves.
const CANCEL_AFTER: Duration = Duration::from_millis(400);
/// A snapshot is taken after any step, once this much work has been done since the last.
const SNAPSHOT_INTERVAL: Duration = Duration::from_millis(400);
/// A snapshot is taken after each of this many steps at the end of a recipe, however quick they are.
const RECENT_STEPS: usize = 48;
/// A long run of Life also has a snapshot at the last multiple of this many generations, so that stepping back is quick.
const CHECKPOINT_GENERATIONS: u32 = 128;

/// A run under way.
struct Run {
    task: Task<World>,
    recipe: Recipe,
    /// Whether the run was started to follow a drag.
    is_preview: bool,
}

/// The world on screen, and the run that will replace it.
pub struct Runner {
    world: World,
    recipe: Recipe,
    is_preview: bool,
    run: Option<Run>,
    snapshots: Arc<Mutex<Snapshots>>,
}

impl Runner {
    /// A runner with the empty recipe's world, and no snapshots.
    pub fn new(backend: &Backend) -> Result<Self> {
        let recipe = Recipe::default();
        let world = World::start(&recipe, backend, &Monitor::default())?;
        Ok(Self { world, recipe, is_preview: false, run: None, snapshots: Arc::default() })
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn into_world(self) -> World {
        self.world
    }

    /// The recipe that the world is the result of.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// Whether the world was made to follow a drag, and so may be on a coarser grid.
    pub fn is_preview(&self) -> bool {
        self.is_preview
    }

    pub fn last_changed_layer(&self) -> Option<Layer> {
        self.world.plan.changed.last().copied()
    }

    /// Whether there is a run whose result has not been taken yet.
    pub fn is_running(&self) -> bool {
        self.run.is_some()
    }

    /// Whether a run has ended, so that [`Runner::follow`] has a world or an error to take.
    pub fn has_result(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.task.is_finished())
    }

    /// Whether the world is the result of `recipe`, with no run under way.
    pub fn rests_at(&self, recipe: &Recipe) -> bool {
        !self.is_running() && give_same_world(&self.recipe, recipe)
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.run.as_ref().map(|run| run.task.progress())
    }

    /// Takes the result of a run that has ended, and starts or cancels one as `target` needs. Returns whether a new
    /// world has arrived, or the error of a run of `target` itself.
    pub fn follow(&mut self, target: &Recipe, is_preview: bool) -> Result<bool> {
        let has_arrived = self.take_result(target)?;
        // These only affect how the world is drawn, so they need no run.
        self.world.sea_level = target.sea_level();
        self.world.climate = target.climate;
        self.world.take_variables(target);
        if let Some(run) = &self.run {
            // If one preview cancelled another, nothing would be shown until the pointer stopped.
            let must_finish = run.is_preview && is_preview;
            let progress = run.task.progress();
            if progress.started.elapsed() > CANCEL_AFTER
                && !must_finish
                && !give_same_world(&run.recipe, target)
            {
                progress.monitor.cancel();
            }
        } else if give_same_world(&self.recipe, target) {
            self.is_preview = is_preview;
        } else {
            self.start(target, is_preview);
        }
        Ok(has_arrived)
    }

    /// Shows the world of a run that has ended, and returns whether there was one. The error of a run that is out
    /// of date is ignored.
    fn take_result(&mut self, target: &Recipe) -> Result<bool> {
        let Some(run) = self.run.take_if(|run| run.task.is_finished()) else { return Ok(false) };
        match run.task.wait() {
            Ok(world) => {
                self.world = world;
                self.recipe = run.recipe;
                self.is_preview = run.is_preview;
                Ok(true)
            }
            Err(error) if give_same_world(&run.recipe, target) => Err(error),
            Err(_) => Ok(false),
        }
    }

    fn start(&mut self, target: &Recipe, is_preview: bool) {
        self.snapshots.lock().add(self.recipe.clone(), &self.world);
        let snapshots = self.snapshots.clone();
        let backend = self.world.backend().clone();
        let recipe = target.clone();
        let task = Task::start(async move |progress| run(&recipe, &backend, &snapshots, &progress).await);
        self.run = Some(Run { task, recipe: target.clone(), is_preview });
    }

    /// Applies `part`, a run of some generations, to the world at once, with no task and no snapshot. The last step
    /// of the world's recipe, and of its `twin` in the document, is lengthened by the generations that were run.
    pub async fn extend_last_run(&mut self, part: &Step, twin: &mut Recipe) -> Result<()> {
        let before = self.world.generation();
        let outcome = self.world.apply_async(part).await;
        let added = match outcome {
            Ok(_) => divisible_generations(part).unwrap_or(0),
            // At a limit the cells stay as they were after the last generation that fitted.
            Err(_) => (self.world.generation() - before) as u32,
        };
        for recipe in [twin, &mut self.recipe] {
            let last = recipe.steps.last_mut().expect("the last step is a run");
            let so_far = divisible_generations(last).expect("the last step is a run");
            *last = last.running_for(so_far + added)?;
        }
        outcome
    }
}

/// Runs a recipe from the best snapshot, and adds snapshots on the way.
async fn run(
    recipe: &Recipe,
    backend: &Backend,
    snapshots: &Mutex<Snapshots>,
    progress: &Progress,
) -> Result<World> {
    let empty_world = |backend: &Backend| -> Result<World> {
        let mut world = World::start(recipe, backend, &progress.monitor)?;
        world.keeps_weights = true;
        Ok(world)
    };
    let fresh = empty_world(backend)?;
    let (cell_settings, scope) = (fresh.cell_settings.clone(), fresh.scope.clone());
    let resumed = snapshots.lock().resume(recipe, &progress.monitor);
    let (mut start, mut world) = resumed.unwrap_or((Position::default(), fresh));
    progress.set_label("checking the GPU".into());
    if let Some(Fallback { backend, warning }) =
        fallback_for(recipe, world.backend(), &progress.monitor).await?
    {
        // A later run must not resume on the backend that has failed.
        *snapshots.lock() = Snapshots::default();
        (start, world) = (Position::default(), empty_world(&backend)?);
        world.state.add_warning(warning);
    }
    world.cell_settings = cell_settings;
    world.scope = scope;
    world.sea_level = recipe.sea_level();

    // Keeps a world that is the result of `whole_steps`, and then perhaps of a part of the next.
    let take_snapshot = |world: &World, whole_steps: usize, part: Option<Step>| {
        let mut done = recipe.clone();
        done.size = Some(world.size());
        done.steps.splice(whole_steps.., part);
        snapshots.lock().add(done, world);
    };
    let count = recipe.steps().len();
    let mut last_snapshot = Instant::now();
    for (index, step) in recipe.steps().iter().enumerate().skip(start.steps) {
        progress.monitor.report(0, 1)?;
        progress.set_label(format!("step {} of {count}, {}", index + 1, step.op()));
        if let Some(total) = divisible_generations(step) {
            let mut done = if index == start.steps { start.generations } else { 0 };
            let checkpoint = total.saturating_sub(1) / CHECKPOINT_GENERATIONS * CHECKPOINT_GENERATIONS;
            if checkpoint > done {
                world.apply_async(&step.running_for(checkpoint - done)?).await?;
                take_snapshot(&world, index, Some(step.running_for(checkpoint)?));
                done = checkpoint;
            }
            world.apply_timed_async(&step.running_for(total - done)?).await?;
        } else {
            world.apply_at(index, step).await?;
        }
        let is_recent = index + RECENT_STEPS >= count;
        if index + 1 < count && (is_recent || last_snapshot.elapsed() > SNAPSHOT_INTERVAL) {
            take_snapshot(&world, index + 1, None);
            last_snapshot = Instant::now();
        }
    }
    world.note_saturation().await?;
    Ok(world)
}
