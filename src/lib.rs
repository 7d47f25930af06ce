//! Procedural terrain, cellular automata, dungeons and asteroid levels, with the same bytes on every GPU and on the CPU.
//!
//! A [`Recipe`] is a size, a seed and a list of [`Step`]s. Running it on a [`Backend`] gives a [`World`],
//! whose layers are [`Heights`], [`Cells`], a [`Dungeon`] and a [`Level`].
//!
//! ```
//! use terrakiln::{Backend, Recipe, World};
//!
//! let mut recipe: Recipe = "size = 129\nseed = 7".parse()?;
//! recipe.push("fault count=200".parse()?)?;
//! recipe.push("smooth passes=4".parse()?)?;
//!
//! let mut world = World::run(&recipe, &Backend::auto())?;
//! let mut twin = World::run(&recipe, &Backend::Cpu)?;
//! println!("the centre is at {}", world.heights()?.get(64, 64));
//! assert_eq!(world.heights()?, twin.heights()?);
//! # Ok::<(), terrakiln::Error>(())
//! ```
//!
//! With default features off, the crate is the generators and [`formats`] alone.
#![warn(missing_docs)]
#![forbid(unsafe_code)]

mod art;
mod backend;
#[cfg(feature = "cli")]
mod bench;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cpu;
mod dungeon;
mod error;
#[cfg(feature = "cli")]
mod export;
mod files;
pub mod formats;
mod gpu;
mod grid;
mod heightmap;
mod kernels;
pub mod level;
mod monitor;
mod pass;
mod pattern;
mod random;
mod recipe;
#[cfg(feature = "render")]
pub mod render;
mod stencil;
mod terrain;
mod uniform;
#[cfg(feature = "viewer")]
mod viewer;
mod world;

pub use backend::Backend;
pub use dungeon::{Dungeon, Lock, Rect, Tile};
pub use error::{Error, Result};
pub use gpu::Gpu;
pub use grid::{Cells, Heights, Size};
pub use level::Level;
pub use monitor::Monitor;
pub use recipe::{Climate, Layer, Recipe, Step};
pub use world::World;
