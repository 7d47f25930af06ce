//! The index of a board that is on the CPU: which tiles exist, where they are stored, and which the next round must
//! step.
//!
//! A tile is stored in a *slot*, which has the same number in both pools. A tile's nine *neighbours* are the
//! three by three tiles around it, itself included, numbered row by row from the north-west.
//!
//! Each round calls [`TileIndex::wake`], [`TileIndex::list`] and [`TileIndex::end_round`], in that order.

mod running;
mod waking;

use std::collections::BTreeMap;

use glam::{I64Vec2, IVec2};
use rustc_hash::FxHashMap;

use super::history::{History, LiveCells, LiveTile};
use super::pool::{is_mostly_free, refuse_position, refuse_slot};
use super::seams::Seams;
use crate::automata::Area;
use crate::automata::step::{Round, Stepper, TileLayout, TileReport, WorkItem};
use crate::base::Result;

/// The slot that is always empty, and stands for every tile that does not exist.
pub const EMPTY_SLOT: u32 = 0;
/// A tile's own number among its nine neighbours.
const ITSELF: usize = 4;

/// What the host knows of the tile in one slot.
#[derive(Clone, Default)]
struct TileRecord {
    /// The tile's position, in tiles.
    at: IVec2,
    /// The slots of the tile's nine neighbours. All are [`EMPTY_SLOT`] if this slot holds no tile.
    neighbours: [u32; 9],
    /// The tile's live cells in each pool. [`History::latest`] says which entry is the newer.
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
    max_tiles: usize,
    /// The record of each slot.
    tiles: Vec<TileRecord>,
    /// The slot of each tile that exists, by its position in tiles.
    slots: FxHashMap<IVec2, u32>,
    /// Slots that are empty in both pools.
    free: Vec<u32>,
    history: History,
    /// A bit for each slot, which is set if the next round must step its tile.
    awake: Vec<u64>,
    /// The slots that the last round stepped, each with the rectangle that changed in it, as reaches.
    stepped: Vec<(u32, [u32; 4])>,
    /// The cells that exist on the surface.
    grid_cells: Area,
    /// The tiles that hold any of those cells.
    grid_tiles: Area,
    /// As [`Stepper::spontaneous_depth`].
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
            history: History::NEW,
            awake: vec![0],
            stepped: Vec::new(),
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
        self.spontaneous_depth = stepper.spontaneous_depth().into();
        self.seams = automaton.topology.is_joined().then(|| Seams::new(stepper));
        self.awake.fill(0);
        self.stepped.clear();
        self.history.distrust();
    }

    /// The number of slots that the pools must have, free ones included.
    pub fn slots_used(&self) -> usize {
        self.tiles.len()
    }

    /// Whether so many slots are free that the board is worth packing into smaller pools.
    pub fn is_mostly_free(&self) -> bool {
        is_mostly_free(self.free.len(), self.slots.len())
    }

    /// The tiles that have live cells.
    pub fn live(&self) -> impl Iterator<Item = LiveTile> {
        let tiles =
            (0..).zip(&self.tiles).map(|(slot, tile)| (slot, tile.at, tile.live[self.history.latest]));
        tiles.filter(|(.., live)| live.population > 0)
    }

    /// A free slot, or else a new one.
    fn take_slot(&mut self) -> Result<u32> {
        if let Some(slot) = self.free.pop() {
            return Ok(slot);
        }
        if self.tiles.len() >= self.max_tiles {
            return refuse_slot(self.layout, self.max_tiles);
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
            return refuse_position();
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
        self.tiles[slot as usize].live[self.history.latest] = live;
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
        self.history.add_rounds(times, round.generations);
        self.awake.fill(0);
        self.stepped.clear();
        for item in &round.items {
            self.tiles[item.slot as usize].stale = [0; 4];
        }
        if times > 1 && !round.items.is_empty() {
            // Nothing is known of these tiles, so each counts as full until it has been stepped twice more.
            let unknown = LiveCells { reach: self.whole_tile(), population: 1 };
            for item in &round.items {
                self.tiles[item.slot as usize].live = [unknown; 2];
            }
            self.history.distrust();
            return;
        }
        for (item, report) in round.items.iter().zip(reports) {
            self.record(item.slot, report);
            self.stepped.push((item.slot, report.changed));
        }
    }
}
