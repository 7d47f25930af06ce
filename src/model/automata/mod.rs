//! Cellular automata: their rules, and the patterns that people keep in files.

mod pattern;
mod rule;

pub use pattern::Pattern;
pub use rule::{Edges, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Automaton {
    pub rule: Rule,
    pub edges: Edges,
}

impl Default for Automaton {
    fn default() -> Self {
        Self { rule: Rule::LIFE, edges: Edges::Wrap }
    }
}
