//! Cellular automata: their rules, the surfaces that they run on, pattern files, and the engine that runs them.
//!
//! | module | holds |
//! |---|---|
//! | `rule` | rules of every family, their notations, and Golly's `.rule` files |
//! | `topology` | what lies beyond a grid's edges |
//! | `pattern` | readers for RLE and the other pattern formats |
//! | `tile_map` | sparse cells in the host's memory |
//! | `board` | sparse cells on a backend, and the choice of which tiles to step |
//! | `step` | the GPU kernels that step tiles, and their twins on the CPU |
//!
//! Cells are stored in *bit planes*. A `u32` holds one bit of the states of 32 cells side by side, with the
//! westmost in bit 0, and plane n holds bit n of each state. A cell is *live* if its state is not 0.
//!
//! Notations and file formats follow Golly, the Life simulator whose files most people have.

mod area;
mod board;
mod pattern;
pub mod rule;
pub mod step;
pub mod tile_map;
mod topology;

pub use area::Area;
pub use board::Board;
pub use pattern::{Pattern, write_runs};
pub use rule::{LifeLike, Rule, RuleName};
pub use tile_map::TileMap;
pub use topology::{Edges, Suffix, Topology};

/// A rule, and the surface that it runs on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton {
    pub rule: Rule,
    pub topology: Topology,
}

impl Default for Automaton {
    fn default() -> Self {
        Self { rule: Rule::default(), topology: Edges::Wrap.into() }
    }
}
