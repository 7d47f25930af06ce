//! MCell's format, in which every line starts with `#` and a key.
//!
//! `#RULE` or `#GOLLY` gives the rule. `#BOARD` gives a grid's size, and `#WRAP` whether it is a torus. The
//! `#L` lines together hold the cells, in runs much like RLE's.

use super::rle::{Letters, walk_runs};
use super::{Header, PatternReader, RunSink, lines, no_pattern, syntax_error};
use crate::automata::rule::MAX_STATES;
use crate::automata::{Area, Edges, Topology};
use crate::base::{Result, Size};

/// An MCell file whose header has been read.
pub struct MCell<'a> {
    text: &'a str,
    /// The number of states of the file's rule.
    states: u32,
}

/// What follows the key, on each line that has it.
fn values<'a>(text: &'a str, key: &str) -> impl Iterator<Item = &'a str> {
    lines(text).filter_map(move |line| {
        let (own, value) = line.split_once(char::is_whitespace)?;
        own.eq_ignore_ascii_case(key).then_some(value.trim_start())
    })
}

impl<'a> MCell<'a> {
    /// Whether the text has an `#L` line, which marks it as MCell even if its first line has been lost.
    pub fn has_cells(text: &str) -> bool {
        values(text, "#L").next().is_some()
    }

    pub fn new(text: &'a str) -> Result<(Self, Header)> {
        let mut header = Header::default();
        if let Some(rule) = values(text, "#GOLLY").chain(values(text, "#RULE")).next() {
            header.read_rule(text, rule)?;
        }
        if !Self::has_cells(text) {
            return Err(no_pattern());
        }
        // A rule that must be looked for may have any number of states.
        let states = header.states().unwrap_or(if header.rule.is_some() { MAX_STATES } else { 2 });
        let cells = Self { text, states };
        if let Some(board) = values(text, "#BOARD").next() {
            let size: Size = board.parse().map_err(|error| syntax_error(text, board, error))?;
            let wraps = values(text, "#WRAP").next().is_some_and(|wrap| wrap != "0");
            header.grid = Topology::from(if wraps { Edges::Wrap } else { Edges::Dead }).suffix(size);
            let Area { low, high } = cells.summary()?.bounds.or_zero();
            let grid = size.sides().as_i64vec2();
            // The pattern goes where Golly puts it, unless part of it would then be off the grid.
            header.position = Some(((grid + 1 - (high - low)) / 2).min(grid - high) - grid / 2);
        }
        Ok((cells, header))
    }
}

impl PatternReader for MCell<'_> {
    fn walk(&self, sink: &mut impl RunSink) -> Result<()> {
        walk_runs(self.text, values(self.text, "#L"), Letters::MCell { states: self.states }, sink)
    }
}
