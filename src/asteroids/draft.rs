//! The state that the stages of one attempt at a level share, and the ways in which an attempt can fail.

use glam::DVec2;

use super::budget::Budget;
use super::geometry::Solid;
use super::space::Space;
use super::{Asteroid, Level};
use crate::base::{Error, Key, Rng};

/// Why an attempt ended before its level was finished.
pub enum Failure {
    /// Something did not fit, as the message says. The level is tried again with other random numbers.
    NoFit(String),
    /// What was added cut the ship off from a fixture, as the message says. The next attempt keeps a way to each open.
    CutOff(String),
    /// Any other error, such as a lost GPU. That is never tried again, or a seed's level would depend on the machine.
    Other(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

/// The result of a stage, or of a part of one.
pub type StageResult<T> = Result<T, Failure>;

/// Returns a [`Failure::NoFit`] with a formatted message.
macro_rules! no_fit {
    ($($message:tt)*) => { return Err($crate::asteroids::draft::Failure::NoFit(format!($($message)*))) };
}
pub(super) use no_fit;

/// A level while it is being built.
pub struct Draft {
    pub level: Level,
    /// The solids of the level's bodies, each at the body's index. From stage 3 on, those of its debris and then of its
    /// entities follow them.
    pub space: Space,
    pub rng: Rng,
    /// The indices in the level's `damage` of the craters that will leave debris.
    pub craters_with_debris: Vec<usize>,
    /// The number of bodies that are fixtures. They are the level's first.
    pub fixed_body_count: usize,
    /// The middle of each new choke point. The first bodies after the fixtures flank them, two to each.
    pub chokes: Vec<DVec2>,
    /// Discs that cover the ways through the choke points, along a channel and to any fixtures, which nothing may enter.
    pub lanes: Space,
    /// Discs around the fixtures that are not bodies, which no body may enter.
    pub moats: Space,
    /// The id of the next body.
    next_id: u32,
}

impl Draft {
    /// A level with only its fixtures, whose random numbers will come from `key`. With `keeps_routes`, a lane leads to each
    /// fixture that the ship must reach.
    pub fn new(budget: &Budget, key: Key, keeps_routes: bool) -> Self {
        let level = budget.fixtures.level.clone();
        let mut space = Space::empty(level.extent());
        level.asteroids.iter().for_each(|body| space.push(Solid::of(body)));
        Self {
            space,
            rng: key.rng(),
            craters_with_debris: Vec::new(),
            fixed_body_count: level.asteroids.len(),
            chokes: Vec::new(),
            lanes: budget.fixtures.lanes(keeps_routes),
            moats: budget.fixtures.moats(),
            next_id: level.unused_id(),
            level,
        }
    }

    /// Whether a solid reaches into a way that must stay open.
    pub fn blocks_a_lane(&self, solid: &Solid) -> bool {
        self.lanes.has_any_near(solid, 0.0)
    }

    /// Whether a body's solid reaches into a lane or a moat.
    pub fn is_in_the_way(&self, body: &Solid) -> bool {
        self.blocks_a_lane(body) || self.moats.has_any_near(body, 0.0)
    }

    /// Whether a new body's solid is in bounds, `gap` units from all other bodies, and in nothing's way.
    pub fn has_room_for_body(&self, body: &Solid, gap: f64) -> bool {
        self.space.has_room(body, gap) && !self.is_in_the_way(body)
    }

    /// Whether the body with this index never moves, because it is a fixture or one of the two beside a choke point.
    pub fn is_anchored(&self, body: usize) -> bool {
        body < self.fixed_body_count + 2 * self.chokes.len()
    }

    /// Adds a body to the level, and gives it the next id. Stage 3 must not have begun.
    pub fn add_body(&mut self, body: Asteroid) {
        self.space.push(Solid::of(&body));
        self.level.asteroids.push(Asteroid { id: self.next_id, ..body });
        self.next_id += 1;
    }
}
