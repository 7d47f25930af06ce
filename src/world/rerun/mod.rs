//! Running a recipe again after an edit, without the steps that the edit does not reach.
//!
//! [`Reruns`] keeps two things from one run to the next:
//!
//! | kept | is | saves |
//! |---|---|---|
//! | a snapshot | a whole world, part-way through a recipe | going through the steps before the first that changed |
//! | a result | what one op made of its inputs | running a later op whose inputs have not changed |
//!
//! From the best snapshot on, the world takes each step as it does in any run. It plans it, enters its part and lays
//! the lakes, rivers and roads again. Only where it would run an op does it first look for that op's result, as
//! `reuse.rs` describes. So the world that comes out is the one that a run from scratch gives.

mod memory;
mod results;
mod reuse;
mod snapshots;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;

pub use memory::level_bytes;
pub(super) use reuse::{Origins, Reuse};
pub use snapshots::{are_same_run, divisible_generations};

use super::World;
use crate::base::Result;
use crate::ops::StepTitle;
use crate::recipe::{Recipe, Step};
use memory::Holdings;
use results::Results;
use snapshots::{Position, Snapshots};

/// A snapshot is taken after any step, once this much work has been done since the last.
const SNAPSHOT_INTERVAL: Duration = Duration::from_millis(400);
/// A snapshot is taken after each of this many steps at the end of a recipe, however quick they are.
const RECENT_STEPS: usize = 48;
/// A long run of Life also has a snapshot at the last multiple of this many generations, so that stepping back is quick.
const CHECKPOINT_GENERATIONS: u32 = 128;

/// What earlier runs have left for later ones. Clones share it.
#[derive(Clone, Default)]
pub struct Reruns {
    results: Arc<Mutex<Results>>,
    snapshots: Arc<Mutex<Snapshots>>,
}

/// A function that is given a step's index and the step.
pub type StepWatcher<'a> = &'a dyn Fn(usize, &Step);

/// How a run is to be made.
#[derive(Clone, Copy, Default)]
pub struct Terms<'a> {
    /// Whether the world is wanted only for a moment, as for a small picture. Such a run takes no snapshots, so that
    /// it pushes out none that the next edit needs.
    pub is_aside: bool,
    /// Is called before each step, with the step's index.
    pub on_step: Option<StepWatcher<'a>>,
}

/// A finished run.
pub struct Rerun {
    pub world: World,
    /// The ops that were run, in order. The results of all others were used again.
    pub ran: Vec<StepTitle>,
}

/// Whether the steps of `done` would give the same result under the top-level settings of `recipe`.
fn settings_agree(done: &Recipe, recipe: &Recipe) -> bool {
    let reads_sea_level = || done.enabled_steps().any(|step| step.effects().reads_sea_level);
    done.grid_size().ok() == recipe.grid_size().ok()
        && done.seed == recipe.seed
        && done.cell_size() == recipe.cell_size()
        && done.states_cell_size() == recipe.states_cell_size()
        && (done.sea_level() == recipe.sea_level() || !reads_sea_level())
}

/// The number of steps at the start of two recipes that make the same in both.
pub fn shared_steps(a: &Recipe, b: &Recipe) -> usize {
    if settings_agree(a, b) { snapshots::same_at_start(a.steps(), b.steps()) } else { 0 }
}

/// Whether two recipes differ in nothing that needs a run.
pub fn give_same_world(a: &Recipe, b: &Recipe) -> bool {
    let count = a.steps().len();
    count == b.steps().len()
        && settings_agree(a, b)
        && snapshots::same_at_start(a.steps(), b.steps()) == count
}

impl Reruns {
    /// Forgets everything, as is needed when the backend changes.
    pub fn clear(&self) {
        *self.results.lock() = Results::default();
        *self.snapshots.lock() = Snapshots::default();
    }

    /// Lowers the limit on the results' memory, so that a test reaches it on a small grid.
    #[cfg(test)]
    pub fn limit_results(&self, bytes: usize) {
        self.results.lock().max_bytes = Some(bytes);
    }

    /// Takes a snapshot of a world that is the result of `steps`.
    pub fn keep(&self, steps: Vec<Step>, world: &World) {
        let held_anyway = self.results.lock().holdings();
        self.snapshots.lock().add(steps, world, &held_anyway);
    }

    /// Takes `start`, which is a recipe's world before its first step, through `steps`, which are all of that recipe's or
    /// its first few.
    pub async fn run(&self, start: World, steps: &[Step], terms: Terms<'_>) -> Result<Rerun> {
        Ok(self.run_within(Duration::MAX, start, steps, terms).await?.expect("its patience has no limit"))
    }

    /// As [`Reruns::run`], but gives up with `None` before an op that would take the run past its `patience`, judging by
    /// what ops took before. Painting materials does not count. [`Duration::MAX`] is no limit.
    pub async fn run_within(
        &self,
        patience: Duration,
        start: World,
        steps: &[Step],
        terms: Terms<'_>,
    ) -> Result<Option<Rerun>> {
        let resumed = self.snapshots.lock().resume(&start, steps);
        let (position, mut world) = resumed.unwrap_or((Position::default(), start));
        world.keeps_weights = true;
        world.reuse = Some(Reuse::new(self.results.clone(), patience));
        let outcome = self.go_on(&mut world, position, steps, terms).await;
        let reuse = world.reuse.take().expect("it was set above");
        if reuse.has_given_up {
            return Ok(None);
        }
        outcome?;
        world.note_saturation().await?;
        if !terms.is_aside {
            self.results.lock().in_use = Holdings::of_world(&world);
        }
        Ok(Some(Rerun { world, ran: reuse.ran }))
    }

    /// Takes a world from its `position` to the end of `steps`, and takes snapshots on the way.
    async fn go_on(
        &self,
        world: &mut World,
        position: Position,
        steps: &[Step],
        terms: Terms<'_>,
    ) -> Result<()> {
        let mut last_snapshot = Instant::now();
        for (index, step) in steps.iter().enumerate().skip(position.steps) {
            world.executor.monitor.report(0, 1)?;
            if let Some(on_step) = terms.on_step {
                on_step(index, step);
            }
            if let Some(total) = divisible_generations(step) {
                let mut done = if index == position.steps { position.generations } else { 0 };
                let checkpoint = total.saturating_sub(1) / CHECKPOINT_GENERATIONS * CHECKPOINT_GENERATIONS;
                if checkpoint > done {
                    run_generations(world, index, step, done, checkpoint).await?;
                    if !terms.is_aside {
                        self.keep([&steps[..index], &[step.running_for(checkpoint)?]].concat(), world);
                    }
                    done = checkpoint;
                }
                run_generations(world, index, step, done, total).await?;
            } else {
                world.apply_numbered(index, step).await?;
            }
            let is_due = index + RECENT_STEPS >= steps.len() || last_snapshot.elapsed() > SNAPSHOT_INTERVAL;
            if is_due && index + 1 < steps.len() && !terms.is_aside {
                self.keep(steps[..=index].to_vec(), world);
                last_snapshot = Instant::now();
            }
        }
        Ok(())
    }
}

/// Runs a stretch of the generations of the step at `index`: from when `done` are done until `total` are.
async fn run_generations(world: &mut World, index: usize, step: &Step, done: u32, total: u32) -> Result<()> {
    // Each stretch warns of the parameters that the step ignores, and the step should do so once.
    let numbered = step.warnings().into_iter().map(|warning| warning.about_step(step.title(index).number));
    world.state.withdraw_warnings(&Vec::from_iter(numbered));
    world.apply_numbered(index, &step.running_for(total - done)?).await
}
