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

/// A level while it is being built. Until it is finished, a body's id is also its index in the level and in `space`.
pub struct Draft {
    pub level: Level,
    /// The solids of the level's bodies, debris and entities, in that order.
    pub space: Space,
    pub rng: Rng,
    /// The indices in the level's `damage` of the craters that will leave debris.
    pub craters_with_debris: Vec<usize>,
    /// The middle of each choke point. The first bodies of the level flank them, two to each.
    pub chokes: Vec<DVec2>,
    /// Discs that cover the ways through the choke points and along a channel, which nothing may enter. A level of
    /// clusters has none.
    pub lanes: Option<Space>,
}

impl Draft {
    /// An empty level, whose random numbers will come from `key`.
    pub fn new(budget: &Budget, key: Key) -> Self {
        let level = budget.empty_level.clone();
        Self {
            space: Space::of(&level),
            level,
            rng: key.rng(),
            craters_with_debris: Vec::new(),
            chokes: Vec::new(),
            lanes: None,
        }
    }

    /// Whether a solid reaches into a way that must stay open.
    pub fn blocks_a_lane(&self, solid: &Solid) -> bool {
        self.lanes.as_ref().is_some_and(|lanes| lanes.near(solid, 0.0).next().is_some())
    }

    /// Whether the body with this index is one of the two beside a choke point. Those never move.
    pub fn flanks_a_choke(&self, body: usize) -> bool {
        body < 2 * self.chokes.len()
    }

    /// Adds a body to the level, and gives it the next id. No debris or entity may have been added yet.
    pub fn add_body(&mut self, body: Asteroid) {
        let id = self.level.asteroids.len() as u32;
        self.space.push(Solid::of(&body));
        self.level.asteroids.push(Asteroid { id, ..body });
    }
}
