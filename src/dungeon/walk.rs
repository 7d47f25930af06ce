//! Breadth-first walks over a map's floor, which measure distances on foot and choose the start and the exit.

use std::collections::{HashSet, VecDeque};

use super::prefab_mask::PrefabMask;
use super::{Dungeon, Ends, Rect, Tile};

/// The number of steps to a tile that cannot be reached, such as rock.
pub const UNREACHED: u32 = u32::MAX;

/// How far each tile is from the start on foot, with every lock and secret door open.
/// One-way doors are passed only their own way.
pub struct Distances {
    /// For each tile, the number of steps from the start, or [`UNREACHED`].
    pub steps: Vec<u32>,
    /// The indices of the tiles that can be reached, in order of distance.
    pub nearest_first: Vec<u32>,
}

impl Distances {
    /// A tile's distance from the start, as a fraction of the longest walk from there.
    pub fn depth(&self, index: usize) -> f64 {
        let longest = self.nearest_first.last().map_or(0, |last| self.steps[*last as usize]);
        f64::from(self.steps[index].min(longest)) / f64::from(longest.max(1))
    }
}

/// How well a tile suits the start or the exit, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Suitability {
    Unsuitable,
    /// Free floor in a prefab, which is used only if there is no other.
    PrefabFloor,
    /// The floor of an ordinary room or of a cave.
    OpenFloor,
}

impl Dungeon {
    /// Calls `visit` for each tile that can be walked to from the index `from`, nearest first. It is given the tile's
    /// index, and the number that it returned for the tile from which this one was reached, or 0 for the first.
    pub(super) fn walk(&self, from: usize, mut visit: impl FnMut(usize, u32) -> u32) {
        let mut is_unvisited = Vec::from_iter(self.tiles.iter().map(|tile| *tile != Tile::Solid));
        let mut queue = VecDeque::from([(from as u32, 0)]);
        // Each one-way door is shut until the walk comes to the tile from which it opens. These are that tile and the door.
        let mut one_ways = Vec::from_iter(
            self.one_way_doors.iter().map(|one_way| [one_way.from, one_way.door].map(|at| self.index(at))),
        );
        one_ways.retain(|[_, door]| std::mem::take(&mut is_unvisited[*door]) && *door != from);
        one_ways.sort_unstable();
        is_unvisited[from] = false;
        while let Some((index, inherited)) = queue.pop_front() {
            let passed_on = visit(index as usize, inherited);
            let first = one_ways.partition_point(|[tile, _]| *tile < index as usize);
            for [_, door] in one_ways[first..].iter().take_while(|[tile, _]| *tile == index as usize) {
                is_unvisited[*door] = true;
            }
            for next in self.neighbours(index as usize) {
                if std::mem::take(&mut is_unvisited[next]) {
                    queue.push_back((next as u32, passed_on));
                }
            }
        }
    }

    /// Measures every tile's distance from the start.
    pub(super) fn distances(&self) -> Distances {
        let mut distances = Distances { steps: vec![UNREACHED; self.tiles.len()], nearest_first: Vec::new() };
        self.walk(self.index(self.start), |index, steps| {
            distances.steps[index] = steps;
            distances.nearest_first.push(index as u32);
            steps + 1
        });
        distances
    }

    /// The index of the furthest on foot of the most suitable tiles, or `None` if all are unsuitable.
    fn furthest_from(&self, from: usize, suitability_of: impl Fn(usize) -> Suitability) -> Option<usize> {
        let mut best = Suitability::PrefabFloor;
        let mut furthest = None;
        self.walk(from, |index, _| {
            let suitability = suitability_of(index);
            if suitability >= best {
                best = suitability;
                furthest = Some(index);
            }
            0
        });
        furthest
    }

    /// The position of the middle of the room that a tile is in, found by centring the tile between the walls of its
    /// row and then of its column. A tile of a cave or a hall stays where it is.
    pub(super) fn middle_of_room(&self, index: usize) -> [u32; 2] {
        if self.rooms.is_empty() || self.tiles[index] != Tile::Room {
            return self.position(index);
        }
        // `stride` is the difference between the indices of neighbours along the line.
        let centred = |index: usize, stride: isize| {
            let is_floor = |offset: isize| self.tiles[index.wrapping_add_signed(offset)] == Tile::Room;
            let to_wall = |stride: isize| (1..).take_while(|steps| is_floor(steps * stride)).count() as isize;
            index.wrapping_add_signed((to_wall(stride) - to_wall(-stride)).div_euclid(2) * stride)
        };
        let centred_in_row = centred(index, 1);
        self.position(centred(centred_in_row, self.width as isize))
    }

    /// Sets the start and the exit. Returns `None` if there is no tile for one of them.
    ///
    /// An end that is not `settled` goes in the middle of the room furthest on foot from the other, outside the prefabs
    /// if it can. If neither is settled, the start is the furthest from the first tile of floor. The exit stays in
    /// `exit_area`.
    pub(super) fn choose_ends(
        &mut self,
        settled: Ends,
        exit_area: Rect,
        prefab_mask: &PrefabMask,
    ) -> Option<()> {
        let occupied = HashSet::<_>::from_iter(self.things.iter().map(|thing| self.index(thing.at)));
        let suits_start = |index: usize| match self.tiles[index] {
            Tile::Room if !prefab_mask.covers(index) => Suitability::OpenFloor,
            Tile::Room if !occupied.contains(&index) => Suitability::PrefabFloor,
            _ => Suitability::Unsuitable,
        };
        let may_exit_anywhere = exit_area == self.area();
        let suits_exit = |index: usize| {
            if may_exit_anywhere || exit_area.contains(self.position(index)) {
                suits_start(index)
            } else {
                Suitability::Unsuitable
            }
        };

        let start_tile = match (settled.start, settled.exit) {
            (Some(start), _) => self.index(start),
            (None, Some(exit)) => self.furthest_from(self.index(exit), suits_start)?,
            (None, None) => {
                let first_floor = self.tiles.iter().position(|tile| *tile == Tile::Room)?;
                self.furthest_from(first_floor, suits_start)?
            }
        };
        let exit_tile = match settled.exit {
            Some(exit) => self.index(exit),
            None => self.furthest_from(start_tile, suits_exit)?,
        };

        let centred = |index: usize, suitability_of: &dyn Fn(usize) -> Suitability| {
            let middle = self.middle_of_room(index);
            if suitability_of(self.index(middle)) == Suitability::Unsuitable {
                self.position(index)
            } else {
                middle
            }
        };
        let mut start = settled.start.unwrap_or_else(|| centred(start_tile, &suits_start));
        let mut exit = settled.exit.unwrap_or_else(|| centred(exit_tile, &suits_exit));
        // Two ends in one room cannot both have its middle.
        if start == exit {
            start = self.position(start_tile);
            exit = self.position(exit_tile);
        }
        self.start = start;
        self.exit = exit;
        Some(())
    }
}
