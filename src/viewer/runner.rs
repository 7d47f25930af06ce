//! Keeping the world on screen in step with the recipe. The work is done on another thread.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::snapshots::{Snapshots, progress};
use crate::recipe::Op;
use crate::world::Contents;
use crate::{Backend, Error, Monitor, Recipe, Result, World};

/// Shorter work than this finishes though it is out of date, so that a slider shows something as it moves.
const PATIENCE: Duration = Duration::from_millis(400);
/// Long runs of Life are also kept at the last multiple of this, for stepping back.
const CHECKPOINT: u32 = 128;
/// Steps at the end of a long recipe that are each kept.
const RECENT_STEPS: usize = 48;

/// Work on another thread, which can be watched and cancelled.
pub struct Task<T> {
    thread: Option<JoinHandle<Result<T>>>,
    pub monitor: Monitor,
    pub label: Arc<Mutex<String>>,
    pub started: Instant,
}

impl<T: Send + 'static> Task<T> {
    pub fn start(work: impl FnOnce(&Monitor, &Mutex<String>) -> Result<T> + Send + 'static) -> Self {
        let (monitor, label) = (Monitor::default(), Arc::<Mutex<String>>::default());
        let shared = (monitor.clone(), label.clone());
        Self {
            thread: Some(std::thread::spawn(move || work(&shared.0, &shared.1))),
            monitor,
            label,
            started: Instant::now(),
        }
    }

    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    pub fn wait(mut self) -> Result<T> {
        let joined = self.thread.take().and_then(|thread| thread.join().ok());
        joined.unwrap_or_else(|| Err(Error::System("the work stopped on an internal error".into())))
    }
}

impl<T> Drop for Task<T> {
    /// A thread that outlived the device would crash its driver.
    fn drop(&mut self) {
        if let Some(thread) = self.thread.take() {
            self.monitor.cancel();
            let _ = thread.join();
        }
    }
}

pub struct Runner {
    pub world: World,
    /// What `world` is the result of.
    pub shown: Recipe,
    pub task: Option<(Task<World>, Recipe)>,
    snapshots: Arc<Mutex<Snapshots>>,
}

pub fn same(a: &Recipe, b: &Recipe) -> bool {
    a.steps().len() == b.steps().len() && progress(a, b) == Some((b.steps().len(), 0))
}

impl Runner {
    pub fn new(backend: &Backend) -> Result<Self> {
        let shown = Recipe::default();
        Ok(Self { world: World::run(&shown, backend)?, shown, task: None, snapshots: Arc::default() })
    }

    pub fn shows(&self, recipe: &Recipe) -> bool {
        self.task.is_none() && same(&self.shown, recipe)
    }

    /// Works towards `recipe`, and says whether a new world has arrived. An error is that recipe's.
    pub fn follow(&mut self, recipe: &Recipe) -> Result<bool> {
        let mut arrived = false;
        if let Some((task, target)) = self.task.take_if(|(task, _)| task.is_finished()) {
            match task.wait() {
                Ok(world) => (self.world, self.shown, arrived) = (world, target, true),
                Err(error) if same(&target, recipe) => return Err(error),
                Err(_) => {}
            }
        }
        (self.world.sea_level, self.world.climate) = (recipe.sea_level(), recipe.climate);
        match &self.task {
            Some((task, target)) if task.started.elapsed() > PATIENCE && !same(target, recipe) => {
                task.monitor.cancel()
            }
            None if !same(&self.shown, recipe) => {
                let (snapshots, backend, target) =
                    (self.snapshots.clone(), self.world.backend.clone(), recipe.clone());
                // With no room for a copy, the run just starts from further back.
                let _ = snapshots.lock().add(self.shown.clone(), &self.world);
                self.task = Some((
                    Task::start(move |monitor, label| run(&target, &backend, &snapshots, monitor, label)),
                    recipe.clone(),
                ));
            }
            _ => {}
        }
        Ok(arrived)
    }
}

fn run(
    recipe: &Recipe,
    backend: &Backend,
    snapshots: &Mutex<Snapshots>,
    monitor: &Monitor,
    label: &Mutex<String>,
) -> Result<World> {
    Contents::plan(recipe)?;
    let resumed = snapshots.lock().resume(recipe, monitor)?;
    let ((first, mut generations), mut world) =
        resumed.map_or_else(|| World::start(recipe, backend, monitor).map(|world| ((0, 0), world)), Ok)?;
    let (steps, mut kept) = (recipe.steps(), Instant::now());
    let keep = |world: &World, count: usize, part: Option<crate::Step>| {
        let mut done = recipe.clone();
        done.size = Some(world.size());
        done.steps.splice(count.., part);
        let _ = snapshots.lock().add(done, world);
    };
    for (index, step) in steps.iter().enumerate().skip(first) {
        monitor.report(0, 1)?;
        *label.lock() = format!("step {} of {}, {}", index + 1, steps.len(), step.op());
        if step.is(Op::Life) && step.enabled() {
            let total = step.values.whole("steps");
            let checkpoint = total.saturating_sub(1) / CHECKPOINT * CHECKPOINT;
            if checkpoint > generations {
                world.apply(&step.running_for(checkpoint - generations))?;
                keep(&world, index, Some(step.running_for(checkpoint)));
            }
            world.apply_timed(&step.running_for(total - std::mem::take(&mut generations).max(checkpoint)))?;
        } else {
            world.apply_timed(step)?;
        }
        if index + 1 < steps.len() && (index + RECENT_STEPS >= steps.len() || kept.elapsed() > PATIENCE) {
            keep(&world, index + 1, None);
            kept = Instant::now();
        }
    }
    world.warnings = world.warnings()?;
    Ok(world)
}
