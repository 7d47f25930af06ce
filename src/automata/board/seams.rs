//! What stands beyond the edges of a grid that is joined to itself.

use glam::{I64Vec2, IVec2};
use rustc_hash::FxHashMap;

use crate::automata::step::{Layout, Stepper, Strip};
use crate::automata::{Area, Topology};
use crate::base::Size;

/// A tile that is not wholly on the grid, as far beyond it as a round reads.
#[derive(Clone, Default)]
pub struct Ghost {
    /// The tile that each comes from. Their words are counted from the tiles' own starts.
    pub strips: Vec<(IVec2, Strip)>,
    pub sources: Vec<IVec2>,
    /// The tile that it is a plain copy of, if there is one.
    pub whole: Option<IVec2>,
}

#[derive(Clone)]
pub struct Seams {
    topology: Topology,
    size: Size,
    layout: Layout,
    grid: Area,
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

    /// The cells of so many tiles each way.
    fn cells(&self, first: IVec2, tiles: i64) -> Area {
        let side = self.layout.side as i64;
        Area::new(first.as_i64vec2() * side, I64Vec2::splat(tiles * side))
    }

    pub fn is_near(&self, tile: IVec2) -> bool {
        !self.grid.contains(self.cells(tile - 1, 3))
    }

    /// `None` for a tile that is wholly on the grid.
    pub fn ghost(&mut self, tile: IVec2) -> Option<&Ghost> {
        if !self.grid.contains(self.cells(tile, 1)) && !self.ghosts.contains_key(&tile) {
            self.ghosts.insert(tile, self.trace(tile));
        }
        self.ghosts.get(&tile)
    }

    fn trace(&self, tile: IVec2) -> Ghost {
        let side = self.layout.side as i64;
        let word = |cell: I64Vec2| {
            self.layout.word((cell.x & (side - 1)) as usize, (cell.y & (side - 1)) as usize) as u32
        };
        let mut ghost = Ghost::default();
        let read = Area { low: self.grid.low - self.reach, high: self.grid.high + self.reach };
        let mut left = vec![self.cells(tile, 1).intersection(read)];
        while let Some(area @ Area { low, high }) = left.pop() {
            if area.is_empty() {
                continue;
            }
            let (source, run) = self.topology.source(low, self.size);
            let room = I64Vec2::new(32 - (source.x & 31).max(low.x & 31), side - (source.y & (side - 1)));
            let taken = area.extent().min(run).min(room);
            let strip = Strip {
                from: word(source),
                to: word(low),
                rows: taken.y as u32,
                turn: ((low.x - source.x) & 31) as u32,
                bits: u32::MAX >> (32 - taken.x) << (low.x & 31),
            };
            ghost.strips.push(((source >> i64::from(side.ilog2())).as_ivec2(), strip));
            left.push(Area { low: low + I64Vec2::new(0, taken.y), high });
            left.push(Area { low: low + I64Vec2::new(taken.x, 0), high: high.with_y(low.y + taken.y) });
        }
        ghost.sources = ghost.strips.iter().map(|(source, _)| *source).collect();
        ghost.sources.sort_unstable_by_key(IVec2::to_array);
        ghost.sources.dedup();
        let is_in_place = ghost.strips.iter().all(|(_, strip)| strip.from == strip.to && strip.turn == 0);
        ghost.whole =
            (is_in_place && ghost.sources.len() <= 1).then(|| ghost.sources.first().copied().unwrap_or(tile));
        ghost
    }
}
