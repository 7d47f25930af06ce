//! Asteroid levels: exactly what was asked for, or a message that names what did not fit.

mod blasts;
pub(crate) mod budget;
pub(crate) mod carve;
pub(crate) mod catalogue;
mod clusters;
#[cfg(feature = "viewer")]
pub(crate) mod edit;
mod entities;
mod file;
pub(crate) mod geometry;
mod model;
mod physics;
mod resources;
pub(crate) mod review;
mod routes;
mod space;

use std::collections::VecDeque;

pub use model::{Asteroid, Damage, Debris, Entity, Level, Resource};
pub(crate) use model::{Group, Style};

use crate::error::refuse;
use crate::random::{Dice, Key};
use crate::recipe::Op;
use crate::stencil::Stencils;
use crate::{Backend, Error, Result, Step};
use budget::Budget;
use clusters::Clusters;
use geometry::Solid;
use physics::Simulation;
use space::Space;

/// Bodies, entities or resources in a level.
const MAX_THINGS: usize = 10_000;
const MOST_ATTEMPTS: u32 = 12;

/// One thing that happened as a level was built. What was added is the last of its list.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// An asteroid was placed.
    Asteroid,
    /// A crater was cut.
    Crater {
        /// The gun, or for a charge the crater itself.
        from: [f64; 2],
        /// Where it hit, in world space.
        at: [f64; 2],
        /// The crater's size.
        radius: f64,
    },
    /// The simulation advanced by a thirtieth of a second.
    Moved,
    /// The ship's starting place was chosen.
    Spawn,
    /// A piece of debris was placed.
    Debris,
    /// An entity was placed.
    Entity,
    /// A resource was placed.
    Resource,
    /// Something did not fit, and the level was emptied for another attempt.
    Restarted,
}

impl Event {
    /// How long it is shown for, in slow motion.
    pub(crate) fn seconds(self) -> f32 {
        match self {
            Self::Moved => 1.0 / physics::TICKS_PER_SECOND,
            Self::Crater { from, at, .. } if from == at => 0.3,
            Self::Spawn | Self::Restarted => 0.4,
            Self::Asteroid | Self::Entity | Self::Crater { .. } => 0.08,
            Self::Debris | Self::Resource => 0.04,
        }
    }
}

/// What the stages work on. While a level is built, an asteroid's id is its index and its solid's.
struct Site {
    level: Level,
    space: Space,
    dice: Dice,
    /// Craters that will leave debris.
    craters: Vec<usize>,
}

impl Site {
    fn new(budget: &Budget, key: Key) -> Self {
        Self {
            level: budget.empty.clone(),
            space: Space::of(&budget.empty),
            dice: key.dice(),
            craters: Vec::new(),
        }
    }

    fn add(&mut self, asteroid: Asteroid) {
        let id = self.level.asteroids.len();
        self.space.put(id, Solid::of(&asteroid));
        self.level.asteroids.push(Asteroid { id: id as u32, ..asteroid });
    }
}

enum Stage {
    /// With the bodies of the latest cluster that are still to be added.
    Asteroids(Clusters, VecDeque<Asteroid>),
    /// With the number of blasts that are over, and the latest one's craters and simulation.
    Destruction(usize, VecDeque<Event>, Option<Simulation>),
    /// With the finished level, whose furnishings are handed over one at a time.
    Furnishing(Box<Level>),
    Over,
}

/// Builds a level an [`Event`] at a time, on the caller's thread. It ends as the step run at once does.
///
/// ```
/// use terrakiln::{Backend, level::Builder};
///
/// let mut builder = Builder::new(&"level".parse()?, 7, &Backend::Cpu)?;
/// while let Some(event) = builder.next() {
///     println!("{:?}: {} bodies", event?, builder.level().asteroids.len());
/// }
/// # Ok::<(), terrakiln::Error>(())
/// ```
pub struct Builder {
    budget: Budget,
    key: Key,
    stencils: Box<dyn Stencils>,
    attempt: u32,
    site: Site,
    stage: Stage,
}

impl Builder {
    /// Starts on a `level` step, in a recipe with that seed. A budget that plainly cannot be met is refused here.
    pub fn new(step: &Step, seed: u64, backend: &Backend) -> Result<Self> {
        if !step.is(Op::Level) || step.values.has("file") {
            refuse!("only a level step with no file is built, and this is not one");
        }
        let (budget, key) = (Budget::new(step, seed)?, Key::of(step, seed));
        let (site, stage) =
            (Site::new(&budget, key.child(0)), Stage::Asteroids(Clusters::new(&budget, 0), VecDeque::new()));
        Ok(Self { budget, key, stencils: backend.stencils(), attempt: 0, site, stage })
    }

    /// The level so far.
    pub fn level(&self) -> &Level {
        &self.site.level
    }

    fn advance(&mut self) -> Result<Option<Event>> {
        let Self { budget, site, stage, .. } = self;
        loop {
            match stage {
                Stage::Asteroids(clusters, waiting) => match waiting.pop_front() {
                    Some(asteroid) => {
                        site.add(asteroid);
                        return Ok(Some(Event::Asteroid));
                    }
                    None => match clusters.next(site, budget)? {
                        Some(cluster) => *waiting = cluster.into(),
                        None => *stage = Stage::Destruction(0, VecDeque::new(), None),
                    },
                },
                Stage::Destruction(_, craters, _) if !craters.is_empty() => return Ok(craters.pop_front()),
                Stage::Destruction(_, _, running @ Some(_)) => {
                    let moving = running.as_mut().is_some_and(|simulation| simulation.tick(site));
                    if running.take_if(|_| !moving).is_some_and(|simulation| !simulation.finish(site)) {
                        refuse!(
                            "the pieces from a blast did not fit: make the level larger, or ask for less destruction"
                        );
                    }
                    return Ok(Some(Event::Moved));
                }
                Stage::Destruction(done, craters, running) if *done < budget.blasts.len() => {
                    let blast = budget.blasts[*done];
                    *done += 1;
                    if site.dice.chance(blast.chance) {
                        let (events, pushes) = blasts::blast(site, budget, blast)?;
                        (*craters, *running) = (events.into(), Some(Simulation::new(site, &pushes)));
                    }
                }
                Stage::Destruction(..) => {
                    let bare =
                        site.level.asteroids.iter_mut().filter(|asteroid| asteroid.colliders.is_empty());
                    bare.for_each(|asteroid| asteroid.colliders = carve::convex_pieces(&asteroid.outline));
                    let reachable = entities::furnish(site, budget)?;
                    resources::seed(site, &budget.resources, &reachable, self.stencils.as_ref())?;
                    let Level { debris, entities, resources, .. } = &mut site.level;
                    let (debris, entities, resources) =
                        (std::mem::take(debris), std::mem::take(entities), std::mem::take(resources));
                    *stage = Stage::Furnishing(Box::new(Level {
                        debris,
                        entities,
                        resources,
                        ..Level::default()
                    }));
                    return Ok(Some(Event::Spawn));
                }
                Stage::Furnishing(all) => {
                    fn hand_over<T: Clone>(all: &[T], shown: &mut Vec<T>, event: Event) -> Option<Event> {
                        shown.push(all.get(shown.len())?.clone());
                        Some(event)
                    }
                    return Ok(hand_over(&all.debris, &mut site.level.debris, Event::Debris)
                        .or_else(|| hand_over(&all.entities, &mut site.level.entities, Event::Entity))
                        .or_else(|| hand_over(&all.resources, &mut site.level.resources, Event::Resource)));
                }
                Stage::Over => return Ok(None),
            }
        }
    }

    /// Fewer for a large budget, so that one which cannot be met still fails within seconds.
    fn attempts(&self) -> u32 {
        let work = self.budget.bodies() as usize + 10 * self.budget.blasts.len() + self.budget.entities.len();
        let area = self.site.space.extent.element_product() / 1e5;
        ((3000.0 / (work as f64 + area)) as u32).clamp(1, MOST_ATTEMPTS)
    }
}

impl Iterator for Builder {
    type Item = Result<Event>;

    fn next(&mut self) -> Option<Result<Event>> {
        match self.advance() {
            Err(Error::Input(_)) if self.attempt + 1 < self.attempts() => {
                self.attempt += 1;
                self.site = Site::new(&self.budget, self.key.child(self.attempt));
                self.stage = Stage::Asteroids(Clusters::new(&self.budget, self.attempt), VecDeque::new());
                Some(Ok(Event::Restarted))
            }
            Err(error) => {
                self.stage = Stage::Over;
                Some(Err(error))
            }
            Ok(event) => event.map(Ok),
        }
    }
}
