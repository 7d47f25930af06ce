//! Dungeons that follow a *flow*: a designer's graph of named rooms, with the locks, secrets and one-way doors between
//! them.

mod graph;
pub mod ready;
pub mod syntax;

pub use graph::{Flow, Link, Room};
pub use syntax::Gate;
