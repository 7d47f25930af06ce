//! Finds the rules that a loaded floor breaks.
//!
//! A generated floor is one region, has everything on floor of its own, and has locks that are needed and can be
//! opened. A file that was edited by hand need not. It is still loaded, with a warning.

use std::collections::{HashMap, HashSet};

use super::disjoint_sets::DisjointSets;
use super::walk::UNREACHED;
use super::{Dungeon, Lock, Tile};

impl Dungeon {
    /// A warning that names each rule which the floor breaks, with one example, or `None` if it breaks none.
    pub(crate) fn review(&self) -> Option<String> {
        let mut flaws = Vec::new();
        if let Some(at) = self.unreachable_floor() {
            flaws.push(format!("the floor at {at:?} cannot be reached"));
        }
        let occupied = self.occupied_positions();
        if let Some(at) = occupied.iter().find(|at| matches!(self.tile_at(**at), Tile::Solid | Tile::Door)) {
            flaws.push(format!("what stands at {at:?} is not on floor"));
        }
        let mut seen = HashSet::new();
        if let Some(at) = occupied.iter().find(|at| !seen.insert(**at)) {
            flaws.push(format!("two things share {at:?}"));
        }
        if let Some(lock) = self.locks.iter().find(|lock| self.tile_at(lock.door) != Tile::Door) {
            flaws.push(format!("the lock at {:?} has no door", lock.door));
        }
        if let Some(lock) = self.needless_lock() {
            flaws.push(format!("the lock at {:?} can be walked around", lock.door));
        }
        if !self.can_reach_every_key() {
            flaws.push("a key cannot be reached".into());
        }
        if flaws.is_empty() {
            return None;
        }
        Some(format!("the dungeon breaks its rules: {}", flaws.join("; ")))
    }

    /// The first position of floor that cannot be walked to from the start, even with every door open.
    fn unreachable_floor(&self) -> Option<[u32; 2]> {
        let steps = self.distances().steps;
        self.area()
            .positions()
            .find(|at| self.tile_at(*at) != Tile::Solid && steps[self.index(*at)] == UNREACHED)
    }

    /// The position of each thing, key and flight of stairs. A start and an exit on the same tile count once.
    fn occupied_positions(&self) -> Vec<[u32; 2]> {
        let mut positions = Vec::from_iter(self.things.iter().map(|thing| thing.at));
        positions.extend(self.locks.iter().map(|lock| lock.key));
        positions.push(self.start.min(self.exit));
        if self.start != self.exit {
            positions.push(self.start.max(self.exit));
        }
        positions
    }

    /// The first lock whose door can be walked around while every lock is shut.
    fn needless_lock(&self) -> Option<&Lock> {
        let locked = HashSet::<_>::from_iter(self.locks.iter().map(|lock| self.index(lock.door)));
        let is_open = |index: &usize| self.tiles[*index] != Tile::Solid && !locked.contains(index);
        let mut regions = DisjointSets::new(self.tiles.len());
        for index in (0..self.tiles.len()).filter(is_open) {
            for next in self.neighbours(index).into_iter().filter(is_open) {
                regions.union([index as u32, next as u32]);
            }
        }
        self.locks.iter().find(|lock| {
            let open_sides = self.neighbours(self.index(lock.door)).into_iter().filter(is_open);
            let sides = Vec::from_iter(open_sides.map(|side| regions.find(side as u32)));
            sides.len() > 1 && sides.iter().all(|region| *region == sides[0])
        })
    }

    /// Whether a player who starts at the start, and picks up each key on the way, can collect them all.
    fn can_reach_every_key(&self) -> bool {
        // Both maps are by a tile's index. An edited file may have two locks on a door, or two keys on a tile.
        let mut shut_locks = HashMap::<usize, usize>::new();
        let mut doors_of_keys = HashMap::<usize, Vec<usize>>::new();
        for lock in &self.locks {
            *shut_locks.entry(self.index(lock.door)).or_default() += 1;
            doors_of_keys.entry(self.index(lock.key)).or_default().push(self.index(lock.door));
        }
        let start = self.index(self.start);
        let mut is_seen = vec![false; self.tiles.len()];
        is_seen[start] = true;
        let mut frontier = vec![start];
        while let Some(index) = frontier.pop() {
            if self.tiles[index] == Tile::Solid || shut_locks.get(&index).is_some_and(|locks| *locks > 0) {
                continue;
            }
            for door in doors_of_keys.remove(&index).unwrap_or_default() {
                shut_locks.entry(door).and_modify(|locks| *locks -= 1);
                // Go back to a door that was shut when it was first met.
                if is_seen[door] {
                    frontier.push(door);
                }
            }
            for next in self.neighbours(index) {
                if !is_seen[next] {
                    is_seen[next] = true;
                    frontier.push(next);
                }
            }
        }
        doors_of_keys.is_empty()
    }
}
