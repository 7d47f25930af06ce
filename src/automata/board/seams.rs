//! The ghost tiles that stand beyond the edges of a grid that is joined to itself.
//!
//! A kernel knows nothing of topology: it reads a tile's eight neighbours. Where a neighbour is not wholly on
//! the grid, the kernel is given a *ghost tile*, which is filled before each round with copies of the cells
//! from across the seam.

use glam::{I64Vec2, IVec2};
use rustc_hash::FxHashMap;

use crate::automata::step::{SeamCopy, Stepper, TileLayout};
use crate::automata::{Area, Topology};
use crate::base::Size;

/// How to fill a tile that is not wholly on the grid, as far beyond the grid as a round reads.
#[derive(Clone, Default)]
pub struct Ghost {
    /// The copies that fill it, each with the position of the tile that it reads. Their words are counted
    /// from the start of each tile, since slots are not known here.
    pub copies: Vec<(IVec2, SeamCopy)>,
    /// The positions of the tiles that the copies read, each once.
    pub sources: Vec<IVec2>,
    /// The tile that it is an exact copy of, if there is one. That tile is then read in its place.
    pub copy_of: Option<IVec2>,
}

/// The ghost tiles of one grid, which are worked out as they are first needed.
#[derive(Clone)]
pub struct Seams {
    topology: Topology,
    size: Size,
    layout: TileLayout,
    /// The cells that exist.
    grid: Area,
    /// How many cells beyond the grid a round reads.
    reach: i64,
    ghosts: FxHashMap<IVec2, Ghost>,
}

impl Seams {
    pub fn new(stepper: &Stepper) -> Self {
        let Stepper { ref automaton, size, layout, .. } = *stepper;
        let topology = automaton.topology;
        let reach = (stepper.depth() * automaton.rule.range()).into();
        Self { topology, size, layout, grid: topology.area(size), reach, ghosts: FxHashMap::default() }
    }

    /// The cells of a square of tiles, which starts at the tile `first` and is `tiles` across.
    fn cells(&self, first: IVec2, tiles: i64) -> Area {
        let side = self.layout.side as i64;
        Area::new(first.as_i64vec2() * side, I64Vec2::splat(tiles * side))
    }

    /// Whether this tile or any of its neighbours is a ghost.
    pub fn is_near(&self, tile: IVec2) -> bool {
        !self.grid.contains(self.cells(tile - 1, 3))
    }

    /// The ghost at a position in tiles, or `None` if that tile is wholly on the grid.
    pub fn ghost(&mut self, tile: IVec2) -> Option<&Ghost> {
        if !self.grid.contains(self.cells(tile, 1)) && !self.ghosts.contains_key(&tile) {
            self.ghosts.insert(tile, self.trace(tile));
        }
        self.ghosts.get(&tile)
    }

    /// Works out a ghost, by cutting it into blocks that are each one word wide and come from one tile.
    fn trace(&self, tile: IVec2) -> Ghost {
        let side = self.layout.side as i64;
        let word = |cell: I64Vec2| {
            self.layout.word((cell.x & (side - 1)) as usize, (cell.y & (side - 1)) as usize) as u32
        };
        let mut ghost = Ghost::default();
        let read = Area { low: self.grid.low - self.reach, high: self.grid.high + self.reach };
        let mut remaining = vec![self.cells(tile, 1).intersection(read)];
        while let Some(area @ Area { low, high }) = remaining.pop() {
            if area.is_empty() {
                continue;
            }
            let (source, run) = self.topology.source(low, self.size);
            let room = I64Vec2::new(32 - (source.x & 31).max(low.x & 31), side - (source.y & (side - 1)));
            let taken = area.extent().min(run).min(room);
            let copy = SeamCopy {
                from: word(source),
                to: word(low),
                rows: taken.y as u32,
                rotation: ((low.x - source.x) & 31) as u32,
                mask: u32::MAX >> (32 - taken.x) << (low.x & 31),
            };
            ghost.copies.push(((source >> i64::from(side.ilog2())).as_ivec2(), copy));
            remaining.push(Area { low: low + I64Vec2::new(0, taken.y), high });
            remaining.push(Area { low: low + I64Vec2::new(taken.x, 0), high: high.with_y(low.y + taken.y) });
        }
        ghost.sources = ghost.copies.iter().map(|(source, _)| *source).collect();
        ghost.sources.sort_unstable_by_key(IVec2::to_array);
        ghost.sources.dedup();
        let is_in_place = ghost.copies.iter().all(|(_, copy)| copy.from == copy.to && copy.rotation == 0);
        if is_in_place && ghost.sources.len() <= 1 {
            ghost.copy_of = Some(ghost.sources.first().copied().unwrap_or(tile));
        }
        ghost
    }
}
