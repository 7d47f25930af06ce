//! 2D asteroid levels for a space mining game, built to a budget.
//!
//! The [`budget`] says exactly how many asteroids, blasts, entities and resources the level must hold, by their names
//! in a [`catalogue`]. Some things may be there from the start, as its [`fixtures`]. [`LevelBuilder`] spends the rest around
//! those, in four stages:
//!
//! 1. **Asteroids** are placed in clusters (`clusters`), or edge to edge in a belt, a ring or a channel (`walls`).
//! 2. **Destruction** cuts craters out of their outlines (`blasts`). After each blast, a rigid-body simulation pushes
//!    the asteroids around until they rest (`physics`).
//! 3. **Entities**, such as containers and stations, go in open space, with the ship's spawn point and the craters'
//!    debris (`entities`). A flood fill checks that the ship can fly to every entity (`routes`).
//! 4. **Resources** go inside the asteroids that the ship can reach (`resources`), at depths that are read from each
//!    asteroid's signed distance field ([`depth`]).
//!
//! Each stage places things by rejection sampling: it draws places until one is free, and relaxes its preferences as
//! the failures mount. How far it has relaxed them is its *strain*, from 0 to 1. If something still does not fit, the
//! level is started again with other random numbers, and after the last attempt the error names what did not fit.
//! Attempts are counted and never timed, so a seed gives the same level on every machine.
//!
//! Lengths are in *units*, each of which is a pixel at the usual scale, and y points down. A *body* is an asteroid,
//! or a piece that has broken off one. The *field* is the level's rectangle.

mod blasts;
mod bodies;
pub mod budget;
mod builder;
mod carve;
pub mod catalogue;
mod clusters;
pub mod colliders;
pub mod contents;
pub mod depth;
mod draft;
#[cfg(any(feature = "viewer", feature = "web"))]
pub mod edit;
mod entities;
mod file;
pub mod fixtures;
pub mod geometry;
pub mod layout;
mod lenient;
pub mod lists;
pub mod loot;
mod model;
mod physics;
pub mod pins;
mod resources;
pub mod review;
mod routes;
mod space;
mod walls;

pub use builder::LevelBuilder;
pub use model::{Asteroid, Damage, Debris, Entity, Group, Level, Resource, Style};

/// The most bodies that a level may hold, and likewise the most entities and the most resources.
pub const MAX_THINGS: usize = 10_000;

/// One thing that happened as a level was built. Whatever an event added is the last of its list in the level. Things with
/// a fixed place are there before the first event.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// An asteroid was placed.
    Asteroid,
    /// A crater was cut.
    Crater {
        /// The gun's position in world space. For a charge, this is the same as `at`.
        from: [f64; 2],
        /// The crater's centre, in world space.
        at: [f64; 2],
        /// The crater's radius, in units.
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
    /// Something did not fit, and all but its fixed things were removed for another attempt.
    Restarted,
}

impl Event {
    /// The seconds for which an animation of the building shows this event.
    pub(crate) fn playback_seconds(self) -> f32 {
        match self {
            Self::Moved => 1.0 / physics::TICKS_PER_SECOND,
            // This is a charge. A fan of bullets has many craters, so each of those is brief.
            Self::Crater { from, at, .. } if from == at => 0.3,
            Self::Spawn | Self::Restarted => 0.4,
            Self::Asteroid | Self::Entity | Self::Crater { .. } => 0.08,
            Self::Debris | Self::Resource => 0.04,
        }
    }
}
