//! Procedural terrain, cellular automata, dungeons and asteroid levels, with the same bytes on every GPU and on the CPU.
//!
//! A [`Recipe`] is a size, a seed and a list of [`Step`]s. Running it on a [`Backend`] gives a [`World`],
//! whose layers are [`Heights`], [`Cells`], a [`Dungeon`] and a [`Level`].
//!
//! ```
//! use terrakiln::{Backend, Recipe, World, steps};
//!
//! let mut recipe: Recipe = "size = 129\nseed = 7".parse()?;
//! recipe.push(steps::fault().count(200).build()?)?;
//! recipe.push("smooth passes=4".parse()?)?;
//!
//! let mut world = World::run(&recipe, &Backend::auto())?;
//! let mut twin = World::run(&recipe, &Backend::Cpu)?;
//! println!("the centre is at {}", world.heights()?.get(64, 64));
//! assert_eq!(world.heights()?, twin.heights()?);
//! # Ok::<(), terrakiln::Error>(())
//! ```
//!
//! [`steps`] builds steps and lists the ops, [`Inputs`] starts a world from your own data, and [`formats`] writes files.
//!
//! # Features
//!
//! With default features off, the crate is the generators and [`formats`], running on the CPU.
//!
//! | feature | adds |
//! |---|---|
//! | `wgpu` | the GPU backend: `Gpu`, `Backend::Gpu` and `FieldBuffer`. `Gpu::from_device` runs on your own device |
//! | `render` | pictures of a world with no window, in `render` and `export`. It implies `wgpu` |
//! | `cli` | the `terrakiln` program. It implies `render` |
//! | `viewer` | the program's window. It implies `cli` |
#![warn(missing_docs)]
#![deny(unsafe_code)]
// Some items are used only by optional features. The build with the viewer has those, and so still finds dead code.
#![cfg_attr(not(feature = "viewer"), allow(dead_code, unused_imports))]

mod art;
mod asteroids;
mod automata;
mod base;
#[cfg(any(feature = "cli", all(feature = "web", target_family = "wasm")))]
mod bench;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod compute;
mod dungeon;
#[cfg(feature = "render")]
mod export;
pub mod formats;
mod formula;
mod import;
mod ops;
mod params;
mod platform;
mod recipe;
#[cfg(feature = "render")]
pub mod render;
mod self_test;
mod terrain;
#[cfg(all(test, feature = "cli"))]
mod tests;
#[cfg(feature = "cli")]
mod tuning;
#[cfg(any(feature = "viewer", all(feature = "web", target_family = "wasm")))]
mod viewer;
#[cfg(all(feature = "web", target_family = "wasm"))]
#[doc(hidden)]
pub mod web;
mod world;

pub use base::{Cause, Cells, Error, Heights, Monitor, Problem, Result, Size, Warning, WarningKind};
pub use compute::Backend;
#[cfg(feature = "wgpu")]
pub use compute::Gpu;
pub use dungeon::{
    Dungeon, Label, Lock, Marker, NamedKey, OneWayDoor, Prefab, Rect, Role, RoomRole, Thing, Tile,
};
#[cfg(feature = "render")]
pub use export::{ExportSettings, export};
pub use formula::Quantity;
pub use level::Level;
pub use ops::Layer;
pub use recipe::{Climate, Recipe, Step, Variable, steps};
pub use terrain::site::Site;
/// The version of wgpu whose device [`Gpu::from_device`] takes.
#[cfg(feature = "wgpu")]
pub use wgpu;
#[cfg(feature = "wgpu")]
pub use world::FieldBuffer;
pub use world::{Inputs, World};

/// Runs the examples on the manual's library page as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
mod manual {}

/// Asteroid levels. A level holds exactly what was asked for, or else building it fails with a message that names what
/// did not fit.
pub mod level {
    pub use crate::asteroids::{Asteroid, Damage, Debris, Entity, Event, Level, Resource};
    pub use crate::world::Builder;
}
