//! Keeping the world on screen in step with the recipe. The work is a task.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;

use super::snapshots::{Snapshots, divisible, same};
use super::task::{Progress, Task};
use crate::base::{Monitor, Result};
use crate::compute::Backend;
use crate::recipe::{Recipe, Step};
use crate::world::World;

/// Shorter work than this finishes though it is out of date, so that a slider shows something as it moves.
const SHORT_WORK: Duration = Duration::from_millis(400);
/// Long runs of Life are also kept at the last multiple of this, for stepping back.
const CHECKPOINT: u32 = 128;
/// Steps at the end of a long recipe that are each kept.
const RECENT_STEPS: usize = 48;

pub struct Runner {
    pub world: World,
    /// What `world` is the result of.
    pub shown: Recipe,
    /// Whether that was run to follow a drag.
    pub is_preview: bool,
    /// With the same two of what it will give.
    pub task: Option<(Task<World>, Recipe, bool)>,
    snapshots: Arc<Mutex<Snapshots>>,
}

impl Runner {
    pub fn new(backend: &Backend) -> Result<Self> {
        let shown = Recipe::default();
        let world = World::start(&shown, backend, &Monitor::default())?;
        Ok(Self { world, shown, is_preview: false, task: None, snapshots: Arc::default() })
    }

    /// Works towards `recipe`, and says whether a new world has arrived. An error is that recipe's.
    pub fn follow(&mut self, recipe: &Recipe, is_preview: bool) -> Result<bool> {
        let mut arrived = false;
        if let Some((task, target, was_preview)) = self.task.take_if(|(task, ..)| task.is_finished()) {
            match task.wait() {
                Ok(world) => {
                    self.world = world;
                    self.shown = target;
                    self.is_preview = was_preview;
                    arrived = true;
                }
                Err(error) if same(&target, recipe) => return Err(error),
                Err(_) => {}
            }
        }
        self.world.sea_level = recipe.sea_level();
        self.world.climate = recipe.climate;
        if let Some((task, target, was_preview)) = &self.task {
            // A preview that was always cancelled would show nothing until the pointer stopped.
            let is_long = task.progress.started.elapsed() > SHORT_WORK && !(*was_preview && is_preview);
            if is_long && !same(target, recipe) {
                task.progress.monitor.cancel();
            }
        } else if !same(&self.shown, recipe) {
            self.snapshots.lock().add(self.shown.clone(), &self.world);
            let snapshots = self.snapshots.clone();
            let backend = self.world.backend().clone();
            let target = recipe.clone();
            let task = Task::start(async move |progress| run(&target, &backend, &snapshots, &progress).await);
            self.task = Some((task, recipe.clone(), is_preview));
        } else {
            self.is_preview = is_preview;
        }
        Ok(arrived)
    }
}

async fn run(
    recipe: &Recipe,
    backend: &Backend,
    snapshots: &Mutex<Snapshots>,
    progress: &Progress,
) -> Result<World> {
    let mut fresh = World::start(recipe, backend, &progress.monitor)?;
    fresh.keeps_weights = true;
    let resumed = snapshots.lock().resume(recipe, &progress.monitor);
    let cell_settings = fresh.cell_settings.clone();
    let ((first, mut generations), mut world) = resumed.unwrap_or(((0, 0), fresh));
    world.cell_settings = cell_settings;
    world.sea_level = recipe.sea_level();
    let steps = recipe.steps();
    let mut kept = Instant::now();
    let keep = |world: &World, count: usize, part: Option<Step>| {
        let mut done = recipe.clone();
        done.size = Some(world.size());
        done.steps.splice(count.., part);
        snapshots.lock().add(done, world);
    };
    for (index, step) in steps.iter().enumerate().skip(first) {
        progress.monitor.report(0, 1)?;
        *progress.label.lock() = format!("step {} of {}, {}", index + 1, steps.len(), step.op());
        if let Some(total) = divisible(step) {
            let checkpoint = total.saturating_sub(1) / CHECKPOINT * CHECKPOINT;
            if checkpoint > generations {
                world.apply_async(&step.running_for(checkpoint - generations)?).await?;
                keep(&world, index, Some(step.running_for(checkpoint)?));
            }
            let left = total - std::mem::take(&mut generations).max(checkpoint);
            world.apply_timed_async(&step.running_for(left)?).await?;
        } else {
            world.apply_at(index, step).await?;
        }
        if index + 1 < steps.len() && (index + RECENT_STEPS >= steps.len() || kept.elapsed() > SHORT_WORK) {
            keep(&world, index + 1, None);
            kept = Instant::now();
        }
    }
    world.note_saturation().await?;
    Ok(world)
}
