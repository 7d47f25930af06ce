//! Running recipes in the background, so that the world on screen keeps up with the one that is asked for.
//!
//! There is one run at a time. It runs only the ops whose results [`Reruns`] does not have. The old world stays on screen
//! until the run ends.
//!
//! A drag is first followed on the full grid. That run gives up before any op that would make it slow, and the rest of
//! the drag is then previewed on a coarser grid.

use std::time::Duration;

use super::task::{Progress, Task};
use super::wording;
use crate::base::{Monitor, Result};
use crate::compute::Backend;
use crate::ops::Layer;
use crate::recipe::{Recipe, Step};
use crate::self_test::{Fallback, fallback_for};
use crate::world::World;
use crate::world::rerun::{Rerun, Reruns, Terms, divisible_generations, give_same_world};

/// A run that is out of date is cancelled only once it has taken this long, so that a slider shows something as it
/// moves.
const CANCEL_AFTER: Duration = Duration::from_millis(400);
/// The longest that a drag's steps may take on the full grid. It leaves about a dozen new worlds a second.
const DRAG_PATIENCE: Duration = Duration::from_millis(60);

/// A run under way.
struct Run {
    /// It gives no world if it has found a drag too slow for the full grid.
    task: Task<Option<World>>,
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
    reruns: Reruns,
    /// The longest that a drag's steps may take on the full grid.
    pub(super) drag_patience: Duration,
    /// Whether the drag under way has been found to take longer.
    is_too_slow: bool,
}

impl Runner {
    /// A runner with the empty recipe's world.
    pub fn new(backend: &Backend) -> Result<Self> {
        let recipe = Recipe::default();
        let world = World::start(&recipe, backend, &Monitor::default())?;
        Ok(Self {
            world,
            recipe,
            is_preview: false,
            run: None,
            reruns: Reruns::default(),
            drag_patience: DRAG_PATIENCE,
            is_too_slow: false,
        })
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

    /// Whether the drag under way needs steps that are too slow to follow it on the full grid.
    pub fn is_too_slow(&self) -> bool {
        self.is_too_slow
    }

    /// What earlier runs have left, with a snapshot of the world on screen, which Life may have been played on.
    pub fn reruns(&self) -> Reruns {
        let mut world = self.world.fork(&Monitor::default());
        // The world on screen is drawn with the target's sea, and its steps ran with their own.
        world.sea_level = self.recipe.sea_level();
        self.reruns.keep(self.recipe.steps().to_vec(), &world);
        self.reruns.clone()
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
        self.is_too_slow &= is_preview;
        let was_too_slow = self.is_too_slow;
        let has_arrived = self.take_result(target, is_preview)?;
        if self.is_too_slow && !was_too_slow {
            // The next target will be on a coarser grid.
            return Ok(false);
        }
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
    fn take_result(&mut self, target: &Recipe, is_preview: bool) -> Result<bool> {
        let Some(run) = self.run.take_if(|run| run.task.is_finished()) else { return Ok(false) };
        match run.task.wait() {
            Ok(None) => {
                self.is_too_slow = is_preview;
                Ok(false)
            }
            Ok(Some(world)) => {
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
        let reruns = self.reruns();
        let patience = if is_preview && !self.is_too_slow { self.drag_patience } else { Duration::MAX };
        let backend = self.world.backend().clone();
        let recipe = target.clone();
        let task =
            Task::start(async move |progress| run(&recipe, &backend, &reruns, patience, &progress).await);
        self.run = Some(Run { task, recipe: target.clone(), is_preview });
    }

    /// Applies `run`, a step of some generations, to the world at once, with no task and no snapshot. The last step
    /// of the world's recipe, and of the `edited` one in the document, is lengthened by the generations that were run.
    pub async fn extend_last_run(&mut self, run: &Step, edited: &mut Recipe) -> Result<()> {
        let before = self.world.generation();
        let outcome = self.world.apply_async(run).await;
        let added = match outcome {
            Ok(_) => divisible_generations(run).unwrap_or(0),
            // At a limit the cells stay as they were after the last generation that fitted.
            Err(_) => (self.world.generation() - before) as u32,
        };
        for recipe in [edited, &mut self.recipe] {
            let last = recipe.steps.last_mut().expect("the last step is a run");
            let so_far = divisible_generations(last).expect("the last step is a run");
            *last = last.running_for(so_far + added)?;
        }
        outcome
    }
}

/// Runs a recipe, and gives its world; or `None` if that would take longer than `patience`.
async fn run(
    recipe: &Recipe,
    backend: &Backend,
    reruns: &Reruns,
    patience: Duration,
    progress: &Progress,
) -> Result<Option<World>> {
    let mut start = World::start(recipe, backend, &progress.monitor)?;
    progress.set_label("checking the GPU".into());
    if let Some(Fallback { backend, warning }) = fallback_for(recipe, backend, &progress.monitor).await? {
        // A later run must not resume on the backend that has failed.
        reruns.clear();
        start = World::start(recipe, &backend, &progress.monitor)?;
        start.state.add_warning(warning);
    }
    let count = recipe.steps().len();
    let on_step = |index: usize, step: &Step| {
        progress.set_label(format!("step {} of {count}, {}", index + 1, wording::title(step)))
    };
    let terms = Terms { is_aside: false, on_step: Some(&on_step) };
    Ok(reruns.run_within(patience, start, recipe.steps(), terms).await?.map(|Rerun { world, .. }| world))
}
