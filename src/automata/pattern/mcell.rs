//! MCell's format, in which every line starts with `#`.

use super::rle::{Letters, walk_runs};
use super::{Format, Header, Sink, lines, no_pattern, syntax_error};
use crate::automata::rule::MOST_STATES;
use crate::automata::{Area, Edges, Topology};
use crate::base::{Result, Size};

/// The text, and its rule's states.
pub struct MCell<'a>(&'a str, u32);

/// What follows the key, on each line that has it.
fn values<'a>(text: &'a str, key: &str) -> impl Iterator<Item = &'a str> {
    lines(text).filter_map(move |line| {
        let (own, value) = line.split_once(char::is_whitespace)?;
        own.eq_ignore_ascii_case(key).then_some(value.trim_start())
    })
}

impl<'a> MCell<'a> {
    /// Whether a file of nothing but `#` lines is one, though its first line may be lost.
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
        let cells =
            Self(text, header.states().unwrap_or(if header.rule.is_some() { MOST_STATES } else { 2 }));
        if let Some(board) = values(text, "#BOARD").next() {
            let size: Size = board.parse().map_err(|error| syntax_error(text, board, error))?;
            let wraps = values(text, "#WRAP").next().is_some_and(|wrap| wrap != "0");
            header.grid = Topology::from(if wraps { Edges::Wrap } else { Edges::Dead }).suffix(size);
            let Area { low, high } = cells.measure()?.bounds.or_zero();
            let grid = size.sides().as_i64vec2();
            // Where Golly puts it, unless that would cut it.
            header.position = Some(((grid + 1 - (high - low)) / 2).min(grid - high) - grid / 2);
        }
        Ok((cells, header))
    }
}

impl Format for MCell<'_> {
    fn walk(&self, sink: &mut impl Sink) -> Result<()> {
        walk_runs(self.0, values(self.0, "#L"), Letters::MCell(self.1), sink)
    }
}
