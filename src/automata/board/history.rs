//! What a board's pools say of its past, which decides whether tiles may sleep.

use glam::{I64Vec2, IVec2};

use crate::automata::Area;

/// A tile sleeps if it is as it was two rounds ago. So after any change from outside, this many rounds step
/// every tile that has or is near a live cell.
const SETTLING_ROUNDS: u8 = 2;

/// What is known of a tile's live cells in one pool.
#[derive(Clone, Copy, Default)]
pub struct LiveCells {
    /// The rectangle that holds the live cells, as reaches: see [`TileReport`](crate::automata::step::TileReport).
    pub reach: [u16; 4],
    pub population: u32,
}

impl LiveCells {
    /// The rectangle that holds the live cells, from the corner of a tile with this side.
    pub fn area(self, side: i64) -> Area {
        let [west, north, east, south] = self.reach.map(i64::from);
        Area { low: side - I64Vec2::new(west, north), high: I64Vec2::new(east, south) }
    }
}

/// A tile that has live cells: its slot, its position in tiles, and those cells.
pub type LiveTile = (u32, IVec2, LiveCells);

/// The latest rounds of a board.
#[derive(Clone, Copy)]
pub struct History {
    /// An index keeps two [`LiveCells`] for a tile, one for each pool. This says which is of the newer pool.
    pub latest: usize,
    /// The number of generations in the latest round. Tiles may sleep only through rounds of one length.
    round_length: u32,
    /// The number of rounds until tiles may sleep again: see [`SETTLING_ROUNDS`].
    settling_rounds: u8,
}

impl History {
    /// The history of a board that has run no round.
    pub const NEW: Self = Self { latest: 0, round_length: 0, settling_rounds: SETTLING_ROUNDS };

    /// Says that the older pool no longer shows what the next round would give, so that no tile may sleep for now.
    pub fn distrust(&mut self) {
        self.settling_rounds = SETTLING_ROUNDS;
    }

    /// Whether the board is *settling* in a next round of so many generations, so that no tile may sleep in it.
    pub fn is_settling(self, generations: u32) -> bool {
        self.settling_rounds > 0 || self.round_length != generations
    }

    /// Records that some rounds have been run, each of so many generations.
    pub fn add_rounds(&mut self, rounds: u32, generations: u32) {
        if std::mem::replace(&mut self.round_length, generations) != generations {
            self.distrust();
        }
        self.settling_rounds = u32::from(self.settling_rounds).saturating_sub(rounds) as u8;
        self.latest ^= rounds as usize % 2;
    }
}
