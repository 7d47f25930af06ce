//! Draws a planar graph in a rectangle, with straight edges that do not cross and with its nodes evenly spread.
//!
//! The graph is shrunk to one node, by merging neighbours (`merging`). The merges are then undone, a round at a time (`growth`).
//! Each puts a node a short way from the one that it was merged into, in a direction that makes no edge cross. After
//! each round the nodes push one another apart (`forces`), and none ever passes through an edge. So the drawing's
//! outline settles while it has few nodes, and the later rounds move nodes only a little.
//!
//! All the arithmetic is exactly rounded, so a drawing is the same on every machine.

mod additions;
mod forces;
mod growth;
mod merging;
#[cfg(test)]
mod tests;

pub use forces::{Drawing, Pin};
pub use growth::Growth;
