//! The host's record of a board's tiles: which exist, where they are stored, and which the next round must
//! step.
//!
//! A tile is stored in a *slot*, which has the same number in both pools. A tile's nine *neighbours* are the
//! three by three tiles around it, itself included, numbered row by row from the north-west.
//!
//! Each round calls [`TileIndex::wake`], [`TileIndex::list`] and [`TileIndex::end_round`], in that order.

mod waking;

use std::collections::BTreeMap;

use glam::{I64Vec2, IVec2};
use rustc_hash::FxHashMap;

use super::seams::Seams;
use crate::automata::Area;
use crate::automata::step::{Round, Stepper, TileLayout, TileReport, WorkItem};
use crate::automata::tile_map::MAX_WORDS;
use crate::base::{Result, refuse};

/// The slot that is always empty, and stands for every tile that does not exist.
pub const EMPTY_SLOT: u32 = 0;
/// A tile sleeps if it is as it was two rounds ago. So after any change from outside, this many rounds step
/// every tile that has or is near a live cell.
const SETTLING_ROUNDS: u8 = 2;
/// A tile's own number among its nine neighbours.
const ITSELF: usize = 4;
/// The number of free slots that never makes a board worth packing into smaller pools.
const TOLERATED_FREE_SLOTS: usize = 4096;

/// What is known of a tile's live cells in one pool.
#[derive(Clone, Copy, Default)]
pub struct LiveCells {
    /// The rectangle that holds the live cells, as reaches: see [`TileReport`].
    reach: [u16; 4],
    pub population: u32,
}

impl LiveCells {
    /// The rectangle that holds the live cells, from the corner of a tile with this side.
    pub fn area(self, side: i64) -> Area {
        let [west, north, east, south] = self.reach.map(i64::from);
        Area { low: side - I64Vec2::new(west, north), high: I64Vec2::new(east, south) }
    }
}

/// What the host knows of the tile in one slot.
#[derive(Clone, Default)]
struct TileRecord {
    /// The tile's position, in tiles.
    at: IVec2,
    /// The slots of the tile's nine neighbours. All are [`EMPTY_SLOT`] if this slot holds no tile.
    neighbours: [u32; 9],
    /// The tile's live cells in each pool. [`TileIndex::latest`] says which entry is the newer.
    live: [LiveCells; 2],
    /// While the tile is awake, the rectangle of cells that the next round may change, as reaches: see
    /// [`TileReport`].
    stale: [u16; 4],
}

/// The offset, in tiles, of the neighbour with this number.
fn neighbour_offset(direction: usize) -> IVec2 {
    IVec2::new(direction as i32 % 3 - 1, direction as i32 / 3 - 1)
}

/// The record of a board's tiles.
#[derive(Clone)]
pub struct TileIndex {
    layout: TileLayout,
    /// The number of slots that the backend has room for.
    pub max_tiles: usize,
    /// The record of each slot.
    tiles: Vec<TileRecord>,
    /// The slot of each tile that exists, by its position in tiles.
    slots: FxHashMap<IVec2, u32>,
    /// Slots that are empty in both pools.
    free: Vec<u32>,
    /// Which entry of [`TileRecord::live`] is of the newer pool.
    latest: usize,
    /// A bit for each slot, which is set if the next round must step its tile.
    awake: Vec<u64>,
    /// The slots that the last round stepped, each with the rectangle that changed in it, as reaches.
    stepped: Vec<(u32, [u32; 4])>,
    /// The number of rounds until tiles may sleep again: see [`SETTLING_ROUNDS`].
    settling_rounds: u8,
    /// The cells that exist on the surface.
    grid_cells: Area,
    /// The tiles that hold any of those cells.
    grid_tiles: Area,
    /// How many tiles in from the border a cell may be born with no live cell near it: beside a live wall, or
    /// anywhere under a rule by which empty space comes alive.
    spontaneous_depth: i64,
    /// The seams, if the surface is joined to itself.
    seams: Option<Seams>,
    /// The slots that are set aside for ghost tiles, which are filled afresh for each round.
    ghost_slots: Vec<u32>,
}

impl TileIndex {
    pub fn new(layout: TileLayout, max_tiles: usize) -> Self {
        Self {
            layout,
            max_tiles,
            tiles: vec![TileRecord::default()],
            slots: FxHashMap::default(),
            free: Vec::new(),
            latest: 0,
            awake: vec![0],
            stepped: Vec::new(),
            settling_rounds: SETTLING_ROUNDS,
            grid_cells: Area::EMPTY,
            grid_tiles: Area::EMPTY,
            spontaneous_depth: 0,
            seams: None,
            ghost_slots: Vec::new(),
        }
    }

    /// Takes on the stepper's surface and rule, and forgets which tiles were asleep.
    pub fn start(&mut self, stepper: &Stepper) {
        let Stepper { automaton, size, layout, .. } = stepper;
        let cells = automaton.topology.area(*size);
        let shift = i64::from(layout.side.ilog2());
        self.grid_cells = cells;
        self.grid_tiles = Area { low: cells.low >> shift, high: ((cells.high - 1) >> shift) + 1 };
        self.spontaneous_depth = if !automaton.rule.is_quiescent() && !automaton.topology.is_unbounded() {
            i64::MAX
        } else if automaton.topology.has_live_edges() {
            // The last tile may be a sliver, so a wall may reach the one before it too.
            2
        } else {
            0
        };
        self.seams = automaton.topology.is_joined().then(|| Seams::new(stepper));
        self.awake.fill(0);
        self.stepped.clear();
        self.distrust_history();
    }

    /// The number of slots that the pools must have, free ones included.
    pub fn slots_used(&self) -> usize {
        self.tiles.len()
    }

    /// Whether so many slots are free that the board is worth packing into smaller pools.
    pub fn is_mostly_free(&self) -> bool {
        self.free.len() > TOLERATED_FREE_SLOTS + 3 * self.slots.len()
    }

    /// The slot, the position in tiles and the live cells of each tile that has any.
    pub fn live(&self) -> impl Iterator<Item = (u32, IVec2, LiveCells)> {
        let tiles = (0..).zip(&self.tiles).map(|(slot, tile)| (slot, tile.at, tile.live[self.latest]));
        tiles.filter(|(.., live)| live.population > 0)
    }

    /// A free slot, or else a new one.
    fn take_slot(&mut self) -> Result<u32> {
        if let Some(slot) = self.free.pop() {
            return Ok(slot);
        }
        if self.tiles.len() >= self.max_tiles {
            let Self { max_tiles, layout: TileLayout { side, .. }, .. } = self;
            let limit = format!("the cells need more than the limit of {max_tiles} tiles of {side}x{side}");
            let is_adapters_limit = self.max_tiles < MAX_WORDS / self.layout.tile_words();
            let hint = if is_adapters_limit { " on this adapter: the CPU backend holds more" } else { "" };
            refuse!(OverLimit: "{limit}{hint}");
        }
        self.tiles.push(TileRecord::default());
        self.awake.resize(self.tiles.len().div_ceil(64), 0);
        Ok(self.tiles.len() as u32 - 1)
    }

    /// The slot of the tile at a position, or [`EMPTY_SLOT`] if there is no tile there.
    fn slot(&self, at: IVec2) -> u32 {
        self.slots.get(&at).copied().unwrap_or(EMPTY_SLOT)
    }

    /// The slot of the tile at a position. The tile is made if it does not exist.
    pub fn slot_for(&mut self, at: IVec2) -> Result<u32> {
        if let Some(slot) = self.slots.get(&at) {
            return Ok(*slot);
        }
        let side = self.layout.side as i64;
        if Area::PLANE.intersection(Area::new(at.as_i64vec2() * side, I64Vec2::splat(side))).is_empty() {
            refuse!(
                OverLimit: "the cells have reached the limit of the plane, {} from the grid's corner",
                Area::PLANE.high.x
            );
        }
        let slot = self.take_slot()?;
        self.slots.insert(at, slot);
        let neighbours = std::array::from_fn(|direction| self.slot(at + neighbour_offset(direction)));
        self.tiles[slot as usize] = TileRecord { at, neighbours, ..TileRecord::default() };
        self.link(neighbours, slot);
        Ok(slot)
    }

    /// Tells each of these neighbours that the tile in their middle is now in `slot`.
    fn link(&mut self, neighbours: [u32; 9], slot: u32) {
        for (direction, neighbour) in neighbours.into_iter().enumerate() {
            if neighbour != EMPTY_SLOT {
                let opposite = 8 - direction;
                self.tiles[neighbour as usize].neighbours[opposite] = slot;
            }
        }
    }

    /// Records a tile's live cells in the newer pool.
    pub fn record(&mut self, slot: u32, report: &TileReport) {
        let live = LiveCells { reach: report.live.map(|reach| reach as u16), population: report.population };
        self.tiles[slot as usize].live[self.latest] = live;
    }

    /// Says that the older pool no longer shows what the next round would give, so that no tile may sleep for
    /// now.
    pub fn distrust_history(&mut self) {
        self.settling_rounds = SETTLING_ROUNDS;
    }

    /// Whether tiles may not sleep yet: see [`SETTLING_ROUNDS`].
    pub fn is_settling(&self) -> bool {
        self.settling_rounds > 0
    }

    /// The rectangle of all of a tile's cells, as reaches.
    fn whole_tile(&self) -> [u16; 4] {
        [self.layout.side as u16; 4]
    }

    /// Fills a round with the tiles that are awake. With `takes_all`, it first wakes all of a bounded grid's.
    pub fn list(&mut self, round: &mut Round, takes_all: bool) -> Result<()> {
        if takes_all {
            self.wake_border(i64::MAX)?;
        }
        round.items.clear();
        round.seam_copies.clear();
        let side = self.layout.side as i64;
        for (word, mut bits) in (0..).zip(self.awake.iter().copied()) {
            while bits != 0 {
                let slot = 64 * word + bits.trailing_zeros();
                bits &= bits - 1;
                let TileRecord { at, neighbours, stale, .. } = self.tiles[slot as usize];
                let [west, north, east, south] = stale.map(u32::from);
                let stale = [side as u32 - west, side as u32 - north, east, south];
                // A round reads no further than the neighbouring tiles, so a further edge need not be exact.
                let from_corner = |cell: I64Vec2| {
                    (cell - at.as_i64vec2() * side)
                        .clamp(I64Vec2::splat(-side), I64Vec2::splat(2 * side))
                        .as_ivec2()
                };
                let [low, high] = [from_corner(self.grid_cells.low), from_corner(self.grid_cells.high)];
                round.items.push(WorkItem {
                    neighbours,
                    slot,
                    inside: [low.x, low.y, high.x, high.y],
                    stale,
                });
            }
        }
        let Some(mut seams) = self.seams.take() else { return Ok(()) };
        let joined = self.read_across_seams(round, &mut seams);
        self.seams = Some(seams);
        joined
    }

    /// Points each item's neighbours beyond a seam at the slots that hold their cells, and lists the copies
    /// that fill the ghost tiles.
    fn read_across_seams(&mut self, round: &mut Round, seams: &mut Seams) -> Result<()> {
        // The slot of each ghost tile that this round fills, by its position.
        let mut filled = BTreeMap::new();
        let tile_words = self.layout.tile_words() as u32;
        for item in &mut round.items {
            let at = self.tiles[item.slot as usize].at;
            if !seams.is_near(at) {
                continue;
            }
            for direction in 0..9 {
                let at = at + neighbour_offset(direction);
                let Some(ghost) = seams.ghost(at) else { continue };
                item.neighbours[direction] = match (ghost.copy_of, filled.get(&at.to_array())) {
                    (Some(source), _) => self.slot(source),
                    (_, Some(slot)) => *slot,
                    _ => {
                        if filled.len() == self.ghost_slots.len() {
                            let slot = self.take_slot()?;
                            self.ghost_slots.push(slot);
                        }
                        let slot = self.ghost_slots[filled.len()];
                        round.seam_copies.extend(ghost.copies.iter().map(|&(source, mut copy)| {
                            copy.from += self.slot(source) * tile_words;
                            copy.to += slot * tile_words;
                            copy
                        }));
                        *filled.entry(at.to_array()).or_insert(slot)
                    }
                };
            }
        }
        Ok(())
    }

    /// Records the outcome of a round that was run `times` over. There are `reports` only for a single run.
    pub fn end_round(&mut self, round: &Round, reports: &[TileReport], times: u32) {
        self.latest ^= times as usize % 2;
        self.awake.fill(0);
        self.stepped.clear();
        for item in &round.items {
            self.tiles[item.slot as usize].stale = [0; 4];
        }
        self.settling_rounds = self.settling_rounds.saturating_sub(1);
        if times > 1 && !round.items.is_empty() {
            // Nothing is known of these tiles, so each counts as full until it has been stepped twice more.
            let unknown = LiveCells { reach: self.whole_tile(), population: 1 };
            for item in &round.items {
                self.tiles[item.slot as usize].live = [unknown; 2];
            }
            self.distrust_history();
            return;
        }
        for (item, report) in round.items.iter().zip(reports) {
            self.record(item.slot, report);
            self.stepped.push((item.slot, report.changed));
        }
    }
}
