//! Asteroid levels: exactly what was asked for, or a message that names what did not fit.

mod blasts;
pub mod budget;
mod builder;
mod carve;
pub mod catalogue;
mod clusters;
pub mod colliders;
pub mod depth;
#[cfg(any(feature = "viewer", feature = "web"))]
pub mod edit;
mod entities;
mod file;
pub mod formation;
pub mod geometry;
mod model;
mod physics;
mod resources;
pub mod review;
mod routes;
mod space;

pub use builder::LevelBuilder;
pub use model::{Asteroid, Damage, Debris, Entity, Group, Level, Resource, Style};

use budget::Budget;
use geometry::Solid;
use glam::DVec2;
use space::Space;

use crate::base::{Error, Key, Result, Rng};

/// Bodies, entities or resources in a level.
pub const MAX_THINGS: usize = 10_000;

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

/// Why an attempt ended.
enum Failure {
    /// Only this is tried again. Another key after any other error would give another level on another machine.
    NoFit(String),
    Other(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

type Attempt<T> = Result<T, Failure>;

/// Returns a [`Failure::NoFit`] with a formatted message.
macro_rules! no_fit {
    ($($message:tt)*) => { return Err($crate::asteroids::Failure::NoFit(format!($($message)*))) };
}
use no_fit;

/// What the stages work on. While a level is built, an asteroid's id is its index and its solid's.
struct Draft {
    level: Level,
    space: Space,
    rng: Rng,
    /// Craters that will leave debris.
    craters: Vec<usize>,
    /// The middle of each choke point. The first bodies flank them, two to each, and do not move.
    chokes: Vec<DVec2>,
    /// The ways through those, which nothing may enter.
    lanes: Option<Space>,
}

impl Draft {
    fn new(budget: &Budget, key: Key) -> Self {
        let level = budget.empty.clone();
        Self {
            space: Space::of(&level),
            level,
            rng: key.rng(),
            craters: Vec::new(),
            chokes: Vec::new(),
            lanes: None,
        }
    }

    fn blocks_a_lane(&self, solid: &Solid) -> bool {
        self.lanes.as_ref().is_some_and(|lanes| lanes.near(solid, 0.0).next().is_some())
    }

    fn add(&mut self, asteroid: Asteroid) {
        let id = self.level.asteroids.len();
        self.space.put(id, Solid::of(&asteroid));
        self.level.asteroids.push(Asteroid { id: id as u32, ..asteroid });
    }
}
