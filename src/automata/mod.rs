//! Cellular automata: their rules and surfaces, the patterns that people keep in files, and the tiles that run them.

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
