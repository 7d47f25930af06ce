//! Which tiles exist, where they are kept, and which of them are awake.

use std::collections::BTreeMap;

use glam::{I64Vec2, IVec2};
use rustc_hash::FxHashMap;

use super::seams::{Ghost, Seams};
use crate::automata::Area;
use crate::automata::step::{Item, Layout, Report, Round, Stepper};
use crate::automata::tile_map::MOST_WORDS;
use crate::base::{Result, refuse};

/// The slot that is always empty, and stands for every tile that does not exist.
pub const EMPTY: u32 = 0;
/// A tile sleeps by what two rounds show, so after any change that many take them all.
const SETTLING_ROUNDS: u8 = 2;

/// A tile's live cells, in one pool.
#[derive(Clone, Copy, Default)]
pub struct Live {
    /// As in a [`Report`].
    reach: [u16; 4],
    pub population: u32,
}

impl Live {
    pub fn area(self, side: i64) -> Area {
        let [west, north, east, south] = self.reach.map(i64::from);
        Area { low: side - I64Vec2::new(west, north), high: I64Vec2::new(east, south) }
    }
}

#[derive(Clone, Default)]
struct Tile {
    at: IVec2,
    /// Its own slot and its neighbours', from the north-west. All are [`EMPTY`] if the slot holds no tile.
    around: [u32; 9],
    live: [Live; 2],
    /// While it is awake, the cells that the next round may change, as in a [`Report`].
    stale: [u16; 4],
}

fn offset(direction: usize) -> IVec2 {
    IVec2::new(direction as i32 % 3 - 1, direction as i32 / 3 - 1)
}

#[derive(Clone)]
pub struct Index {
    layout: Layout,
    pub most_tiles: usize,
    /// By slot.
    tiles: Vec<Tile>,
    slots: FxHashMap<IVec2, u32>,
    /// Slots that are empty in both pools.
    free: Vec<u32>,
    /// Which of a tile's `live` is the latest.
    latest: usize,
    /// A bit for each slot.
    awake: Vec<u64>,
    /// The last round's tiles, and where each changed.
    stepped: Vec<(u32, [u32; 4])>,
    settling_rounds: u8,
    /// The cells that exist, and the tiles.
    grid: [Area; 2],
    /// How far from the border life may come from nothing, in tiles.
    spontaneous: i64,
    seams: Option<Seams>,
    /// Slots for the tiles that stand beyond a seam, which are filled afresh for each round.
    ghosts: Vec<u32>,
}

impl Index {
    pub fn new(layout: Layout, most_tiles: usize) -> Self {
        Self {
            layout,
            most_tiles,
            tiles: vec![Tile::default()],
            slots: FxHashMap::default(),
            free: Vec::new(),
            latest: 0,
            awake: vec![0],
            stepped: Vec::new(),
            settling_rounds: SETTLING_ROUNDS,
            grid: [Area::EMPTY; 2],
            spontaneous: 0,
            seams: None,
            ghosts: Vec::new(),
        }
    }

    pub fn start(&mut self, stepper: &Stepper) {
        let Stepper { automaton, size, layout, .. } = stepper;
        let cells = automaton.topology.area(*size);
        let shift = i64::from(layout.side.ilog2());
        self.grid = [cells, Area { low: cells.low >> shift, high: ((cells.high - 1) >> shift) + 1 }];
        self.spontaneous = match automaton.topology {
            topology if !automaton.rule.is_quiescent() && !topology.is_unbounded() => i64::MAX,
            // The last tile may be a sliver.
            topology => 2 * i64::from(topology.has_live_edges()),
        };
        self.seams = automaton.topology.is_joined().then(|| Seams::new(stepper));
        self.awake.fill(0);
        self.stepped.clear();
        self.forget();
    }

    pub fn slots_used(&self) -> usize {
        self.tiles.len()
    }

    pub fn is_mostly_free(&self) -> bool {
        self.free.len() > 4096 + 3 * self.slots.len()
    }

    /// The slot and place of each tile that has live cells.
    pub fn live(&self) -> impl Iterator<Item = (u32, IVec2, Live)> {
        let tiles = (0..).zip(&self.tiles).map(|(slot, tile)| (slot, tile.at, tile.live[self.latest]));
        tiles.filter(|(.., live)| live.population > 0)
    }

    fn take_slot(&mut self) -> Result<u32> {
        if let Some(slot) = self.free.pop() {
            return Ok(slot);
        }
        if self.tiles.len() >= self.most_tiles {
            let Self { most_tiles, layout: Layout { side, .. }, .. } = self;
            let limit = format!("the cells need more than the limit of {most_tiles} tiles of {side}x{side}");
            let is_adapters = self.most_tiles < MOST_WORDS / self.layout.tile_words();
            refuse!(
                "{limit}{}",
                if is_adapters { " on this adapter: the CPU backend holds more" } else { "" }
            );
        }
        self.tiles.push(Tile::default());
        self.awake.resize(self.tiles.len().div_ceil(64), 0);
        Ok(self.tiles.len() as u32 - 1)
    }

    fn slot(&self, at: IVec2) -> u32 {
        self.slots.get(&at).copied().unwrap_or(EMPTY)
    }

    /// Makes the tile, if it does not exist.
    pub fn slot_for(&mut self, at: IVec2) -> Result<u32> {
        if let Some(slot) = self.slots.get(&at) {
            return Ok(*slot);
        }
        let side = self.layout.side as i64;
        if Area::PLANE.intersection(Area::new(at.as_i64vec2() * side, I64Vec2::splat(side))).is_empty() {
            refuse!(
                "the cells have reached the limit of the plane, {} from the grid's corner",
                Area::PLANE.high.x
            );
        }
        let slot = self.take_slot()?;
        self.slots.insert(at, slot);
        let around = std::array::from_fn(|direction| self.slot(at + offset(direction)));
        self.tiles[slot as usize] = Tile { at, around, ..Tile::default() };
        self.link(around, slot);
        Ok(slot)
    }

    /// Tells tiles what now lies in their middle.
    fn link(&mut self, around: [u32; 9], slot: u32) {
        for (direction, neighbour) in around.into_iter().enumerate().filter(|(_, slot)| *slot != EMPTY) {
            self.tiles[neighbour as usize].around[8 - direction] = slot;
        }
    }

    pub fn note(&mut self, slot: u32, report: &Report) {
        let live = Live { reach: report.live.map(|reach| reach as u16), population: report.population };
        self.tiles[slot as usize].live[self.latest] = live;
    }

    /// Says that the other pool no longer holds what two rounds ago would have.
    pub fn forget(&mut self) {
        self.settling_rounds = SETTLING_ROUNDS;
    }

    pub fn is_settling(&self) -> bool {
        self.settling_rounds > 0
    }

    /// Whether most of the grid's tiles are awake, and most of their rows.
    pub fn is_busy(&self, awake: usize) -> bool {
        let extent = self.grid[1].extent();
        let side = self.layout.side;
        let rows =
            self.tiles.iter().map(|tile| usize::from(tile.stale[1] + tile.stale[3]).saturating_sub(side));
        extent.x * extent.y < awake as i64 * 4 / 3 + 1 && 4 * rows.sum::<usize>() >= 3 * awake * side
    }

    fn mark(&mut self, slot: u32, stale: [u16; 4]) {
        self.awake[slot as usize / 64] |= 1 << (slot % 64);
        let own = &mut self.tiles[slot as usize].stale;
        *own = std::array::from_fn(|side| own[side].max(stale[side]));
    }

    fn whole(&self) -> [u16; 4] {
        [self.layout.side as u16; 4]
    }

    fn wake_at(&mut self, at: IVec2, stale: [u16; 4]) -> Result<()> {
        if self.grid[1].contains(Area::new(at.as_i64vec2(), I64Vec2::ONE)) {
            let slot = self.slot_for(at)?;
            self.mark(slot, stale);
        }
        Ok(())
    }

    /// Wakes the cells within `reach` of a rectangle in this tile.
    fn wake_around(&mut self, slot: u32, [west, north, east, south]: [u32; 4], reach: u32) -> Result<()> {
        let side = self.layout.side as u32;
        // What it covers of the tile before, of this one and of the one after, along an axis.
        let spans = |back: u32, on: u32| {
            let [back, on] = [back + reach, on + reach];
            [
                [back.saturating_sub(side), side],
                [back.min(side), on.min(side)],
                [side, on.saturating_sub(side)],
            ]
        };
        let [columns, rows] = [spans(west, east), spans(north, south)];
        let Tile { at, around, .. } = self.tiles[slot as usize];
        let is_near_seam = self.seams.as_ref().is_some_and(|seams| seams.is_near(at));
        for (row, [north, south]) in rows.into_iter().enumerate().filter(|(_, [a, b])| a * b > 0) {
            for (column, [west, east]) in columns.into_iter().enumerate().filter(|(_, [a, b])| a * b > 0) {
                let stale = [west as u16, north as u16, east as u16, south as u16];
                let direction = 3 * row + column;
                if is_near_seam {
                    self.wake_across_seams(at + offset(direction), stale)?;
                }
                match around[direction] {
                    EMPTY => self.wake_at(at + offset(direction), stale)?,
                    neighbour => self.mark(neighbour, stale),
                }
            }
        }
        Ok(())
    }

    /// The cells that see a change across a seam are those that are seen from it.
    fn wake_across_seams(&mut self, at: IVec2, stale: [u16; 4]) -> Result<()> {
        match self.seams.as_mut().and_then(|seams| seams.ghost(at)) {
            Some(&Ghost { whole: Some(source), .. }) => self.wake_at(source, stale),
            Some(ghost) => {
                ghost.sources.clone().into_iter().try_for_each(|source| self.wake_at(source, self.whole()))
            }
            None => Ok(()),
        }
    }

    /// Wakes the tiles of a bounded grid up to so many from its border.
    fn wake_border(&mut self, depth: i64) -> Result<()> {
        let I64Vec2 { x: width, y: height } = self.grid[1].high;
        let is_near = |at: i64, length: i64| at.min(length - 1 - at) < depth;
        for y in 0..if depth > 0 { height } else { 0 } {
            let mut columns = (0..width).filter(|x| is_near(*x, width) || is_near(y, height));
            columns.try_for_each(|x| self.wake_at(IVec2::new(x as i32, y as i32), self.whole()))?;
        }
        Ok(())
    }

    /// Finds the tiles that a round which reaches so far must step, and counts them.
    pub fn wake(&mut self, reach: u32) -> Result<usize> {
        if self.is_settling() {
            self.wake_border(self.spontaneous)?;
            for slot in 1..self.tiles.len() {
                let Tile { around, live, .. } = &self.tiles[slot];
                let live = live.map(|live| live.reach.map(u32::from));
                if around[4] != EMPTY && live != [[0; 4]; 2] {
                    self.mark(slot as u32, self.whole());
                }
                if live[self.latest] != [0; 4] {
                    self.wake_around(slot as u32, live[self.latest], reach)?;
                }
            }
        } else {
            for index in 0..self.stepped.len() {
                let (slot, changed) = self.stepped[index];
                if changed != [0; 4] {
                    self.wake_around(slot, changed, reach)?;
                }
            }
        }
        for index in 0..self.stepped.len() {
            self.free_if_idle(self.stepped[index].0);
        }
        Ok(self.awake.iter().map(|bits| bits.count_ones() as usize).sum())
    }

    fn free_if_idle(&mut self, slot: u32) {
        let Tile { at, around, live, .. } = self.tiles[slot as usize];
        let is_awake = self.awake[slot as usize / 64] >> (slot % 64) & 1 == 1;
        if !is_awake && live[0].population + live[1].population == 0 && around[4] != EMPTY {
            self.link(around, EMPTY);
            self.tiles[slot as usize] = Tile::default();
            self.slots.remove(&at);
            self.free.push(slot);
        }
    }

    /// Fills a round with the tiles that are awake, or with all of a bounded grid's.
    pub fn list(&mut self, round: &mut Round, takes_all: bool) -> Result<()> {
        self.wake_border(if takes_all { i64::MAX } else { 0 })?;
        round.items.clear();
        round.strips.clear();
        let side = self.layout.side as i64;
        for (word, mut bits) in (0..).zip(self.awake.iter().copied()) {
            while bits != 0 {
                let slot = 64 * word + bits.trailing_zeros();
                bits &= bits - 1;
                let Tile { at, around, stale, .. } = self.tiles[slot as usize];
                let [west, north, east, south] = stale.map(u32::from);
                let stale = [side as u32 - west, side as u32 - north, east, south];
                let near = |cell: I64Vec2| {
                    (cell - at.as_i64vec2() * side)
                        .clamp(I64Vec2::splat(-side), I64Vec2::splat(2 * side))
                        .as_ivec2()
                };
                let [low, high] = [near(self.grid[0].low), near(self.grid[0].high)];
                round.items.push(Item { around, slot, inside: [low.x, low.y, high.x, high.y], stale });
            }
        }
        let Some(mut seams) = self.seams.take() else { return Ok(()) };
        let joined = self.join(round, &mut seams);
        self.seams = Some(seams);
        joined
    }

    /// Has the items read what lies across the seams.
    fn join(&mut self, round: &mut Round, seams: &mut Seams) -> Result<()> {
        let mut filled = BTreeMap::new();
        let length = self.layout.tile_words() as u32;
        for item in &mut round.items {
            let at = self.tiles[item.slot as usize].at;
            for direction in 0..if seams.is_near(at) { 9 } else { 0 } {
                let at = at + offset(direction);
                let Some(ghost) = seams.ghost(at) else { continue };
                item.around[direction] = match (ghost.whole, filled.get(&at.to_array())) {
                    (Some(source), _) => self.slot(source),
                    (_, Some(slot)) => *slot,
                    _ => {
                        if filled.len() == self.ghosts.len() {
                            let slot = self.take_slot()?;
                            self.ghosts.push(slot);
                        }
                        let slot = self.ghosts[filled.len()];
                        round.strips.extend(ghost.strips.iter().map(|&(source, mut strip)| {
                            strip.from += self.slot(source) * length;
                            strip.to += slot * length;
                            strip
                        }));
                        *filled.entry(at.to_array()).or_insert(slot)
                    }
                };
            }
        }
        Ok(())
    }

    pub fn end_round(&mut self, round: &Round, reports: &[Report], times: u32) {
        self.latest ^= times as usize % 2;
        self.awake.fill(0);
        self.stepped.clear();
        round.items.iter().for_each(|item| self.tiles[item.slot as usize].stale = [0; 4]);
        self.settling_rounds = self.settling_rounds.saturating_sub(1);
        if times > 1 && !round.items.is_empty() {
            // Nothing is known of them, so each counts as full until it has been stepped twice more.
            let unknown = Live { reach: self.whole(), population: 1 };
            round.items.iter().for_each(|item| self.tiles[item.slot as usize].live = [unknown; 2]);
            return self.forget();
        }
        for (item, report) in round.items.iter().zip(reports) {
            self.note(item.slot, report);
            self.stepped.push((item.slot, report.changed));
        }
    }
}
