//! Walking the floor, and choosing the start and the exit.

use std::collections::{HashSet, VecDeque};

use super::placement::Kept;
use super::{Dungeon, Rect, Tile};

pub const UNREACHED: u32 = u32::MAX;

/// How far the floor is from the start, with every door open.
pub struct Distances {
    /// For each tile.
    pub steps: Vec<u32>,
    /// The tiles that were reached, nearest first.
    pub order: Vec<u32>,
}

impl Distances {
    /// A tile's share of the longest walk.
    pub fn depth(&self, index: usize) -> f64 {
        let longest = self.order.last().map_or(0, |last| self.steps[*last as usize]);
        f64::from(self.steps[index].min(longest)) / f64::from(longest.max(1))
    }
}

impl Dungeon {
    /// Visits the floor, nearest first. What `visit` returns for a tile is passed to it for the tiles beyond.
    pub(super) fn walk(&self, from: usize, mut visit: impl FnMut(usize, u32) -> u32) {
        let mut open = Vec::from_iter(self.tiles.iter().map(|tile| *tile != Tile::Solid));
        let mut queue = VecDeque::from([(from as u32, 0)]);
        open[from] = false;
        while let Some((index, mark)) = queue.pop_front() {
            let mark = visit(index as usize, mark);
            for next in self.beside(index as usize) {
                if std::mem::take(&mut open[next]) {
                    queue.push_back((next as u32, mark));
                }
            }
        }
    }

    pub(super) fn distances(&self) -> Distances {
        let mut distances = Distances { steps: vec![UNREACHED; self.tiles.len()], order: Vec::new() };
        self.walk(self.index(self.start), |index, steps| {
            distances.steps[index] = steps;
            distances.order.push(index as u32);
            steps + 1
        });
        distances
    }

    /// The furthest of the tiles that rank highest, if any ranks above 0.
    fn furthest_from(&self, from: usize, rank: impl Fn(usize) -> u8) -> Option<usize> {
        let mut best = (1, None);
        self.walk(from, |index, _| {
            let rank = rank(index);
            best = if rank >= best.0 { (rank, Some(index)) } else { best };
            0
        });
        best.1
    }

    /// The middle of the room that a tile is in. A cave's tiles and a hall's stay where they are.
    pub(super) fn middle(&self, index: usize) -> [u32; 2] {
        if self.rooms.is_empty() || self.tiles[index] != Tile::Room {
            return self.place(index);
        }
        let centred = |index: usize, step: isize| {
            let is_floor = |steps: isize| self.tiles[index.wrapping_add_signed(steps)] == Tile::Room;
            let reach = |step: isize| (1..).take_while(|n| is_floor(n * step)).count() as isize;
            index.wrapping_add_signed((reach(step) - reach(-step)).div_euclid(2) * step)
        };
        self.place([1, self.width as isize].into_iter().fold(index, centred))
    }

    /// Puts the ends that are not `given` far from the other, outside the prefabs if it can, and the exit in `exits`.
    pub(super) fn choose_ends(
        &mut self,
        given: [Option<[u32; 2]>; 2],
        exits: Rect,
        kept: &Kept,
    ) -> Option<()> {
        let objects = HashSet::<_>::from_iter(self.things.iter().map(|thing| self.index(thing.at)));
        let rank = |index: usize| match self.tiles[index] {
            Tile::Room if kept.has(index) => u8::from(!objects.contains(&index)),
            Tile::Room => 2,
            _ => 0,
        };
        let is_anywhere = exits == self.area();
        let exit_rank =
            |index: usize| if is_anywhere || exits.holds(self.place(index)) { rank(index) } else { 0 };
        let [start, exit] = given.map(|end| end.map(|at| self.index(at)));
        let first = exit.or_else(|| self.tiles.iter().position(|tile| *tile == Tile::Room))?;
        let start = start.or_else(|| self.furthest_from(first, rank))?;
        let ends = [start, exit.or_else(|| self.furthest_from(start, exit_rank))?];
        let middle = |end: usize, rank: &dyn Fn(usize) -> u8| {
            let middle = Some(self.middle(ends[end])).filter(|at| rank(self.index(*at)) > 0);
            given[end].or(middle).unwrap_or(self.place(ends[end]))
        };
        [self.start, self.exit] = [middle(0, &rank), middle(1, &exit_rank)];
        if self.start == self.exit {
            [self.start, self.exit] = ends.map(|end| self.place(end));
        }
        Some(())
    }
}
