//! Places that are chosen by walking: the start, the exit and the keys.

use std::collections::{HashMap, VecDeque};

use super::halls::Path;
use super::{Dungeon, Lock, Tile};

impl Dungeon {
    /// Visits the floor, nearest first. What `visit` returns for a tile is passed to it for the tiles beyond.
    pub(super) fn walk(&self, from: usize, mut visit: impl FnMut(usize, u32) -> Option<u32>) {
        let mut open = Vec::from_iter(self.tiles.iter().map(|tile| *tile != Tile::Solid));
        let mut queue = VecDeque::from([(from as u32, 0)]);
        open[from] = false;
        while let Some((index, mark)) = queue.pop_front() {
            let Some(mark) = visit(index as usize, mark) else { continue };
            for next in self.beside(index as usize) {
                if std::mem::take(&mut open[next]) {
                    queue.push_back((next as u32, mark));
                }
            }
        }
    }

    fn furthest_from(&self, from: usize) -> usize {
        let mut furthest = from;
        self.walk(from, |index, _| {
            furthest = if self.tiles[index] == Tile::Room { index } else { furthest };
            Some(0)
        });
        furthest
    }

    /// The middle of the room that a tile is in. A cave's tiles and a hall's stay where they are.
    fn middle(&self, index: usize) -> [u32; 2] {
        if self.rooms.is_empty() || self.tiles[index] != Tile::Room {
            return self.place(index);
        }
        let reach = |step: isize| {
            (1..).take_while(|n| self.tiles[index.wrapping_add_signed(n * step)] == Tile::Room).count()
                as isize
        };
        let shift = |step: isize| (reach(step) - reach(-step)).div_euclid(2) * step;
        self.place(index.wrapping_add_signed(shift(1) + shift(self.width as isize)))
    }

    pub(super) fn choose_ends(&mut self) {
        let first = self.tiles.iter().position(|tile| *tile == Tile::Room).expect("there is floor");
        let start = self.furthest_from(first);
        let ends = [start, self.furthest_from(start)];
        [self.start, self.exit] = ends.map(|end| self.middle(end));
        if self.start == self.exit {
            [self.start, self.exit] = ends.map(|end| self.place(end));
        }
    }

    /// Locks the first door met of each of these halls. Its key goes deep in the zone that the lock before it opens.
    pub(super) fn hide_keys<'a>(&mut self, halls: impl Iterator<Item = &'a Path>) -> Option<()> {
        let ends = halls
            .enumerate()
            .flat_map(|(hall, path)| [path[0], path[path.len() - 1]].map(|at| (self.index(at), hall)));
        let hall_at: HashMap<_, _> = ends.collect();
        if hall_at.is_empty() {
            return Some(());
        }
        let mut met = vec![false; hall_at.len()];
        let mut doors = Vec::new();
        // For each zone, its furthest tiles of a hall and of a room.
        let mut deepest = vec![[None; 2]];
        let taken = [self.start, self.exit].map(|at| self.index(at));
        let has_an_end = |index: usize| taken.contains(&self.index(self.middle(index)));
        let is_corner = |index: usize| {
            self.beside(index).iter().filter(|other| self.tiles[**other] != Tile::Room).count() >= 2
        };
        self.walk(taken[0], |index, zone| {
            match self.tiles[index] {
                // A zone with no place for a key yet takes in the hall, and the far door is locked instead.
                Tile::Door if let Some(hall) = hall_at.get(&index).filter(|hall| !met[**hall]) => {
                    let is_first_of_two =
                        self.beside(index).iter().any(|other| taken[0] == *other) && deepest[0] == [None; 2];
                    if !is_first_of_two {
                        met[*hall] = true;
                        doors.push(self.place(index));
                        deepest.push([None; 2]);
                        return Some(doors.len() as u32);
                    }
                }
                Tile::Room if is_corner(index) && !has_an_end(index) => {
                    deepest[zone as usize][1] = Some(index)
                }
                Tile::Room | Tile::Hall if !taken.contains(&index) => deepest[zone as usize][0] = Some(index),
                _ => {}
            }
            Some(zone)
        });
        let key = |[other, corner]: [Option<usize>; 2]| {
            corner.map(|corner| self.middle(corner)).or(other.map(|index| self.place(index)))
        };
        let lock = |(door, zone)| Some(Lock { door, key: key(zone)? });
        let locks: Option<Vec<_>> = doors.into_iter().zip(deepest).map(lock).collect();
        self.locks = locks.filter(|locks| 2 * locks.len() == hall_at.len())?;
        Some(())
    }
}
