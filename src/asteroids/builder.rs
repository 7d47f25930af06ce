//! Runs the stages of building a level, and starts again when something does not fit.
//!
//! The builder is a state machine that stops after each [`Event`], so that one piece of code serves a plain run, a
//! progress bar and an animation. Work that is done all at once, such as a cluster or all the entities, is queued and
//! then added to the level an event at a time.

use std::collections::VecDeque;

use super::budget::Budget;
use super::clusters::Clusters;
use super::colliders::VERTEX_LIMIT_KEY;
use super::draft::{Draft, Failure, StageResult, no_fit};
use super::fixtures::{Fixtures, Origin};
use super::layout::Layout;
use super::physics::Simulation;
use super::{Asteroid, Debris, Entity, Event, Level, Resource, blasts, carve, entities, resources, walls};
use crate::base::{Cause, Error, Key, Monitor, Result};
use crate::compute::{Backend, Executor};

/// The most attempts at a level, however small it is.
const MAX_ATTEMPTS: u32 = 12;
/// The work that all of a level's attempts may take together, where placing one asteroid or entity is 1. It makes a
/// budget that cannot be met fail within seconds.
const TOTAL_WORK: f64 = 3000.0;
/// The work of one blast and its simulation.
const WORK_PER_BLAST: u32 = 10;
/// The area of field, in square units, whose search for routes counts as 1 of work.
const AREA_PER_WORK: f64 = 1e5;

/// What an attempt is doing.
enum Stage {
    Placing(Placing),
    Destruction(Destruction),
    /// The level is finished, and the last things in it are being added.
    Revealing(Revealing),
    /// The last attempt has failed.
    Failed,
}

/// Stage 1, which places the asteroids.
struct Placing {
    clusters: Clusters,
    /// The asteroids that have places, but have not been added to the level yet.
    waiting: VecDeque<Asteroid>,
}

impl Placing {
    fn new(budget: &Budget, attempt: u32) -> Self {
        Self { clusters: Clusters::new(budget, attempt), waiting: VecDeque::new() }
    }

    /// Adds the next asteroid to the level. Returns `None` once all are there.
    fn advance(&mut self, draft: &mut Draft, budget: &Budget) -> StageResult<Option<Event>> {
        if self.waiting.is_empty() {
            if budget.layout == Layout::Clusters {
                self.waiting = self.clusters.next(draft, budget)?.unwrap_or_default().into();
            } else if draft.level.asteroids.len() == draft.fixed_body_count
                && !budget.lists.asteroids.is_empty()
            {
                // Walls are arranged all at once.
                self.waiting = walls::arrange(draft, budget)?.into();
            }
        }
        let Some(asteroid) = self.waiting.pop_front() else { return Ok(None) };
        draft.add_body(asteroid);
        Ok(Some(Event::Asteroid))
    }
}

/// Stage 2, which sets off the blasts.
#[derive(Default)]
struct Destruction {
    /// The number of the budget's blasts that have been started or skipped.
    blasts_begun: usize,
    /// The latest blast's craters, which are cut but have not been reported yet.
    craters: VecDeque<Event>,
    /// The latest blast's simulation, while anything moves.
    simulation: Option<Simulation>,
}

impl Destruction {
    /// Reports the next crater, or simulates the next tick. Returns `None` once every blast is over.
    fn advance(&mut self, draft: &mut Draft, budget: &Budget) -> StageResult<Option<Event>> {
        while self.simulation.is_none() {
            let Some(&blast) = budget.lists.blasts.get(self.blasts_begun) else { return Ok(None) };
            self.blasts_begun += 1;
            if draft.rng.chance(blast.chance) {
                let outcome = blasts::set_off(draft, budget, blast)?;
                self.craters = outcome.craters.into();
                self.simulation = Some(Simulation::new(draft, &outcome.pushes));
            }
        }
        if let Some(crater) = self.craters.pop_front() {
            return Ok(Some(crater));
        }
        if let Some(simulation) = &mut self.simulation
            && !simulation.tick(draft)
        {
            if !simulation.settle(draft) {
                let remedy = "make the level larger, or ask for less destruction";
                no_fit!("the pieces from a blast did not fit: {remedy}");
            }
            self.simulation = None;
        }
        Ok(Some(Event::Moved))
    }
}

/// What stages 3 and 4 placed, taken out of the level so that it can be put back an event at a time.
struct Revealing {
    debris: VecDeque<Debris>,
    entities: VecDeque<Entity>,
    resources: VecDeque<Resource>,
}

impl Revealing {
    /// Takes out all but the things of `fixed`, which is the level as it started.
    fn take_from(level: &mut Level, fixed: &Level) -> Self {
        Self {
            debris: level.debris.split_off(fixed.debris.len()).into(),
            entities: level.entities.split_off(fixed.entities.len()).into(),
            resources: level.resources.split_off(fixed.resources.len()).into(),
        }
    }

    /// Puts the next thing back in the level. Returns `None` once all are there.
    fn advance(&mut self, level: &mut Level) -> Option<Event> {
        if let Some(debris) = self.debris.pop_front() {
            level.debris.push(debris);
            Some(Event::Debris)
        } else if let Some(entity) = self.entities.pop_front() {
            level.entities.push(entity);
            Some(Event::Entity)
        } else {
            level.resources.push(self.resources.pop_front()?);
            Some(Event::Resource)
        }
    }
}

/// Builds a level to a budget, one [`Event`] at a time.
pub struct LevelBuilder {
    budget: Budget,
    /// The key from which the random numbers of all attempts come.
    key: Key,
    /// Runs the kernel that makes the asteroids' depth fields.
    executor: Executor,
    /// The number of attempts that have failed.
    attempt: u32,
    draft: Draft,
    stage: Stage,
}

impl LevelBuilder {
    /// A builder whose level has only its fixtures. The budget must have been checked.
    pub fn new(budget: Budget, key: Key, backend: &Backend) -> Result<Self> {
        let executor = Executor::new(backend, &Monitor::default())?;
        // A level that gets only one attempt cannot wait to see whether its fixtures are cut off.
        let draft = Draft::new(&budget, key.child(0), allowed_attempts(&budget) == 1);
        let stage = Stage::Placing(Placing::new(&budget, 0));
        Ok(Self { budget, key, executor, attempt: 0, draft, stage })
    }

    /// The level so far.
    pub fn level(&self) -> &Level {
        &self.draft.level
    }

    /// The work that this attempt has done, and its work in all.
    pub fn progress(&self) -> [u32; 2] {
        let asteroids = self.budget.lists.asteroid_count();
        let total = asteroids + WORK_PER_BLAST * self.budget.lists.blasts.len() as u32;
        let done = match &self.stage {
            Stage::Placing(_) => {
                asteroids.min((self.level().asteroids.len() - self.draft.fixed_body_count) as u32)
            }
            Stage::Destruction(destruction) => asteroids + WORK_PER_BLAST * destruction.blasts_begun as u32,
            Stage::Revealing(_) | Stage::Failed => total,
        };
        [done, total]
    }

    /// Builds until the next event. Returns `None` once the level is finished, or after an error has been returned.
    pub async fn next(&mut self) -> Result<Option<Event>> {
        let error = match self.advance().await {
            Ok(event) => return Ok(event),
            Err(failure @ (Failure::NoFit(_) | Failure::CutOff(_)))
                if self.attempt + 1 < allowed_attempts(&self.budget) =>
            {
                self.restart(matches!(failure, Failure::CutOff(_)));
                return Ok(Some(Event::Restarted));
            }
            Err(Failure::NoFit(message) | Failure::CutOff(message)) => {
                Error::input(message).because(Cause::DoesNotFit)
            }
            Err(Failure::Other(error)) => error,
        };
        self.stage = Stage::Failed;
        Err(error)
    }

    /// Lets a monitor cancel the building between two events, as well as at them.
    pub fn watch_with(&mut self, monitor: &Monitor) {
        self.executor.monitor = monitor.clone();
    }

    /// Starts the next attempt. With `keeps_routes`, it leaves a way open to each fixture that the ship must reach.
    fn restart(&mut self, keeps_routes: bool) {
        self.attempt += 1;
        self.draft = Draft::new(&self.budget, self.key.child(self.attempt), keeps_routes);
        self.stage = Stage::Placing(Placing::new(&self.budget, self.attempt));
    }

    /// Runs this attempt until its next event, moving on to the next stage when one is done.
    async fn advance(&mut self) -> StageResult<Option<Event>> {
        let Self { budget, draft, stage, executor, .. } = self;
        loop {
            match stage {
                Stage::Placing(placing) => match placing.advance(draft, budget)? {
                    Some(event) => return Ok(Some(event)),
                    None => *stage = Stage::Destruction(Destruction::default()),
                },
                Stage::Destruction(destruction) => {
                    if let Some(event) = destruction.advance(draft, budget)? {
                        return Ok(Some(event));
                    }
                    finish_colliders(&mut draft.level, &budget.fixtures);
                    let is_reachable = entities::populate(draft, budget, &executor.monitor).await?;
                    resources::place_all(draft, budget, &is_reachable, executor).await?;
                    *stage = Stage::Revealing(Revealing::take_from(&mut draft.level, &budget.fixtures.level));
                    return Ok(Some(Event::Spawn));
                }
                Stage::Revealing(revealing) => return Ok(revealing.advance(&mut draft.level)),
                Stage::Failed => return Ok(None),
            }
        }
    }
}

/// The number of attempts that a level gets. A larger budget or field gets fewer.
fn allowed_attempts(Budget { lists, fixtures, .. }: &Budget) -> u32 {
    let placing =
        lists.asteroid_count() as usize + WORK_PER_BLAST as usize * lists.blasts.len() + lists.entities.len();
    let searching = fixtures.level.extent().element_product() / AREA_PER_WORK;
    ((TOTAL_WORK / (placing as f64 + searching)) as u32).clamp(1, MAX_ATTEMPTS)
}

/// Gives every body but a file's its colliders, now that its outline is final. Those that the simulation made have no limit
/// on their vertices, so they are kept only if the level has none. A file that states no limit has Box2D's.
fn finish_colliders(level: &mut Level, fixtures: &Fixtures) {
    let has_limit = level.extra.contains_key(VERTEX_LIMIT_KEY) || fixtures.file.is_some();
    for index in
        (0..level.asteroids.len()).filter(|index| fixtures.origin_of_body(*index) != Some(Origin::File))
    {
        let Asteroid { outline, colliders, .. } = &level.asteroids[index];
        if has_limit {
            level.asteroids[index].colliders = level.colliders_of(outline);
        } else if colliders.is_empty() {
            level.asteroids[index].colliders = carve::convex_pieces(outline);
        }
    }
}
