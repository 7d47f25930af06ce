//! Building a level in stages, and starting again when something does not fit.

use std::collections::VecDeque;

use super::budget::Budget;
use super::clusters::Clusters;
use super::colliders::LIMIT_KEY;
use super::physics::Simulation;
use super::{Asteroid, Attempt, Draft, Event, Failure, Level, blasts, carve, entities, no_fit, resources};
use crate::base::{Error, Key, Monitor, Result};
use crate::compute::{Backend, Executor};

const MOST_ATTEMPTS: u32 = 12;

enum Stage {
    /// With the bodies of the latest cluster that are still to be added.
    Asteroids(Clusters, VecDeque<Asteroid>),
    /// With the number of blasts that are over, and the latest one's craters and simulation.
    Destruction(usize, VecDeque<Event>, Option<Simulation>),
    /// With the finished level, whose debris, entities and resources are handed over one at a time.
    Populating(Box<Level>),
    Over,
}

pub struct LevelBuilder {
    budget: Budget,
    key: Key,
    executor: Executor,
    attempt: u32,
    draft: Draft,
    stage: Stage,
}

impl LevelBuilder {
    pub fn new(budget: Budget, key: Key, backend: &Backend) -> Result<Self> {
        let executor = Executor::new(backend, &Monitor::default())?;
        let draft = Draft::new(&budget, key.child(0));
        let stage = Stage::Asteroids(Clusters::new(&budget, 0), VecDeque::new());
        Ok(Self { budget, key, executor, attempt: 0, draft, stage })
    }

    /// The level so far.
    pub fn level(&self) -> &Level {
        &self.draft.level
    }

    /// How much of this attempt is done, and of how much. A blast is about the work of ten bodies.
    pub fn progress(&self) -> [u32; 2] {
        let bodies = self.budget.bodies();
        let total = bodies + 10 * self.budget.blasts.len() as u32;
        match self.stage {
            Stage::Asteroids(..) => [bodies.min(self.level().asteroids.len() as u32), total],
            Stage::Destruction(blasts, ..) => [bodies + 10 * blasts as u32, total],
            Stage::Populating(_) | Stage::Over => [total; 2],
        }
    }

    /// `None` once the level is finished, or has failed.
    pub async fn next(&mut self) -> Result<Option<Event>> {
        let error = match self.advance().await {
            Ok(event) => return Ok(event),
            Err(Failure::NoFit(_)) if self.attempt + 1 < self.attempts() => {
                self.attempt += 1;
                self.draft = Draft::new(&self.budget, self.key.child(self.attempt));
                self.stage = Stage::Asteroids(Clusters::new(&self.budget, self.attempt), VecDeque::new());
                return Ok(Some(Event::Restarted));
            }
            Err(Failure::NoFit(message)) => Error::input(message),
            Err(Failure::Other(error)) => error,
        };
        self.stage = Stage::Over;
        Err(error)
    }

    async fn advance(&mut self) -> Attempt<Option<Event>> {
        let Self { budget, draft, stage, executor, .. } = self;
        loop {
            match stage {
                Stage::Asteroids(clusters, waiting) => {
                    if let Some(asteroid) = waiting.pop_front() {
                        draft.add(asteroid);
                        return Ok(Some(Event::Asteroid));
                    }
                    match clusters.next(draft, budget)? {
                        Some(cluster) => *waiting = cluster.into(),
                        None => *stage = Stage::Destruction(0, VecDeque::new(), None),
                    }
                }
                Stage::Destruction(_, craters, _) if !craters.is_empty() => return Ok(craters.pop_front()),
                Stage::Destruction(_, _, running @ Some(_)) => {
                    let moving = running.as_mut().is_some_and(|simulation| simulation.tick(draft));
                    if running.take_if(|_| !moving).is_some_and(|simulation| !simulation.finish(draft)) {
                        let remedy = "make the level larger, or ask for less destruction";
                        no_fit!("the pieces from a blast did not fit: {remedy}");
                    }
                    return Ok(Some(Event::Moved));
                }
                Stage::Destruction(done, craters, running) if *done < budget.blasts.len() => {
                    let blast = budget.blasts[*done];
                    *done += 1;
                    if draft.rng.chance(blast.chance) {
                        let (events, pushes) = blasts::blast(draft, budget, blast)?;
                        *craters = events.into();
                        *running = Some(Simulation::new(draft, &pushes));
                    }
                }
                Stage::Destruction(..) => {
                    let is_limited = draft.level.extra.contains_key(LIMIT_KEY);
                    for index in 0..draft.level.asteroids.len() {
                        let Asteroid { outline, colliders, .. } = &draft.level.asteroids[index];
                        if is_limited {
                            draft.level.asteroids[index].colliders = draft.level.colliders_of(outline);
                        } else if colliders.is_empty() {
                            draft.level.asteroids[index].colliders = carve::convex_pieces(outline);
                        }
                    }
                    let reachable = entities::populate(draft, budget)?;
                    resources::seed(draft, &budget.resources, &reachable, executor).await?;
                    *stage = Stage::Populating(Box::new(Level {
                        debris: std::mem::take(&mut draft.level.debris),
                        entities: std::mem::take(&mut draft.level.entities),
                        resources: std::mem::take(&mut draft.level.resources),
                        ..Level::default()
                    }));
                    return Ok(Some(Event::Spawn));
                }
                Stage::Populating(all) => {
                    fn hand_over<T: Clone>(all: &[T], shown: &mut Vec<T>, event: Event) -> Option<Event> {
                        shown.push(all.get(shown.len())?.clone());
                        Some(event)
                    }
                    return Ok(hand_over(&all.debris, &mut draft.level.debris, Event::Debris)
                        .or_else(|| hand_over(&all.entities, &mut draft.level.entities, Event::Entity))
                        .or_else(|| hand_over(&all.resources, &mut draft.level.resources, Event::Resource)));
                }
                Stage::Over => return Ok(None),
            }
        }
    }

    /// Fewer for a large budget, so that one which cannot be met still fails within seconds.
    fn attempts(&self) -> u32 {
        let work = self.budget.bodies() as usize + 10 * self.budget.blasts.len() + self.budget.entities.len();
        let area = self.draft.space.extent.element_product() / 1e5;
        ((3000.0 / (work as f64 + area)) as u32).clamp(1, MOST_ATTEMPTS)
    }
}
