//! What a world holds about its cellular automaton, besides the field `cells`.

use crate::automata::{Automaton, Board};
use crate::base::{Result, Size};
use crate::compute::Executor;

/// The cells while they are in tiles, and what they have been through.
#[derive(Clone, Default)]
pub struct Automata {
    board: Option<Board>,
    history: History,
}

/// The rules that the cells have run under, and for how long.
#[derive(Clone, Default)]
pub struct History {
    /// The cells' generation, counted from 0 or from the one that their pattern file states.
    pub generation: u64,
    /// The rule and edges that the cells last ran under, whether in `life` or in `islands`.
    pub latest: Automaton,
    /// The rule and edges that `life` takes where it gives none: those of the latest `life` or `pattern` step.
    /// An `islands` step does not change these.
    pub defaults: Automaton,
    /// The rule and edges that the cells were laid down with, whatever has run since. `life inherit=false` takes these.
    pub original: Automaton,
    /// Whether the cells are on the unbounded plane only because no step has given them edges.
    pub is_plane_assumed: bool,
    /// The number of generations that have run in the field `cells`, by the fast kernel for Life-like rules, and not in
    /// tiles.
    pub generations_on_grid: u64,
    /// What `generations_on_grid` was at the latest census, which counts the regions that are still changing.
    pub census_generation: u64,
}

impl Automata {
    /// The cells, if they are in tiles. If not, they are in the field `cells`.
    pub fn board(&self) -> Option<&Board> {
        self.board.as_ref()
    }

    pub fn board_mut(&mut self) -> Option<&mut Board> {
        self.board.as_mut()
    }

    pub(super) fn set_board(&mut self, board: Board) {
        self.board = Some(board);
    }

    /// Drops the tiles, so that the field `cells` is all that there is of the cells.
    pub fn discard_board(&mut self) {
        self.board = None;
    }

    /// Gets the board ready to run under the latest rule and edges, on a grid of this size. Returns a message for
    /// each change that this made to the cells.
    pub async fn prepare_board(&mut self, executor: &mut Executor, size: Size) -> Result<Vec<String>> {
        let board = self.board.as_mut().expect("the cells are in tiles");
        board.prepare(executor, &self.history.latest, size).await
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn history_mut(&mut self) -> &mut History {
        &mut self.history
    }

    /// Drops the tiles and goes back to generation 0 of Life, for a step that lays down new cells.
    pub fn start_again(&mut self) {
        *self = Self::default();
    }
}
