//! Finds the rules that a loaded floor breaks.
//!
//! A generated floor is one region, has everything on floor of its own, and has locks that can be opened. Without a
//! flow, its locks are needed too. With one, its exit needs no secret door, and no one-way door leads into a trap.
//! A file that was edited by hand may break any of that. It is still loaded, with a warning.

use std::collections::{HashMap, HashSet};

use super::disjoint_sets::DisjointSets;
use super::walk::UNREACHED;
use super::{Dungeon, Lock, OneWayDoor, Tile};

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
        let mut gates =
            self.secret_doors.iter().chain(self.one_way_doors.iter().map(|one_way| &one_way.door));
        if let Some(at) = gates.find(|at| self.tile_at(**at) != Tile::Door) {
            flaws.push(format!("the secret or one-way door at {at:?} is no door in the tiles"));
        }
        // A flow may put a lock on a short cut.
        if !self.has_flow()
            && let Some(lock) = self.needless_lock()
        {
            flaws.push(format!("the lock at {:?} can be walked around", lock.door));
        }
        let is_reached = self.reach_with_keys(&[]);
        if let Some(Lock { key, .. }) = self.locks.iter().find(|lock| !is_reached[self.index(lock.key)]) {
            flaws.push(format!("a key cannot be reached, at {key:?}"));
        }
        let exit = self.index(self.exit);
        if !self.secret_doors.is_empty()
            && is_reached[exit]
            && !self.reach_with_keys(&self.secret_doors)[exit]
        {
            flaws.push("the exit cannot be reached without a secret door".into());
        }
        if let Some(one_way) = self.stranding_door() {
            flaws.push(format!("the one-way door at {:?} strands the player", one_way.door));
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
        // A named key may open several locks, and counts once.
        let named_keys = HashSet::<_>::from_iter(self.keys.iter().map(|key| key.at));
        positions.extend(self.keys.iter().map(|key| key.at));
        positions.extend(self.locks.iter().map(|lock| lock.key).filter(|at| !named_keys.contains(at)));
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

    /// The index of the tile from which each one-way door opens, by the door's own index.
    fn opening_sides(&self) -> HashMap<usize, usize> {
        self.one_way_doors
            .iter()
            .map(|one_way| (self.index(one_way.door), self.index(one_way.from)))
            .collect()
    }

    /// For each tile, whether a player can stand on it who starts at the start, picks up each key on the way, and
    /// passes none of the `unfound` doors.
    fn reach_with_keys(&self, unfound: &[[u32; 2]]) -> Vec<bool> {
        // Both maps are by a tile's index. A door may have several locks, and a key may open several doors.
        let mut shut_locks = HashMap::<usize, usize>::new();
        let mut doors_of_keys = HashMap::<usize, Vec<usize>>::new();
        for lock in &self.locks {
            *shut_locks.entry(self.index(lock.door)).or_default() += 1;
            doors_of_keys.entry(self.index(lock.key)).or_default().push(self.index(lock.door));
        }
        // A door that is not found is like one with a lock that has no key.
        for door in unfound {
            *shut_locks.entry(self.index(*door)).or_default() += 1;
        }
        let opening_sides = self.opening_sides();
        let start = self.index(self.start);
        let mut is_seen = vec![false; self.tiles.len()];
        let mut is_reached = is_seen.clone();
        is_seen[start] = true;
        let mut frontier = vec![start];
        while let Some(index) = frontier.pop() {
            if self.tiles[index] == Tile::Solid || shut_locks.get(&index).is_some_and(|locks| *locks > 0) {
                continue;
            }
            is_reached[index] = true;
            for door in doors_of_keys.remove(&index).unwrap_or_default() {
                shut_locks.entry(door).and_modify(|locks| *locks -= 1);
                // Go back to a door that was shut when it was first met.
                if is_seen[door] {
                    frontier.push(door);
                }
            }
            for next in self.neighbours(index) {
                if !is_seen[next] && opening_sides.get(&next).is_none_or(|side| *side == index) {
                    is_seen[next] = true;
                    frontier.push(next);
                }
            }
        }
        is_reached
    }

    /// The first one-way door beyond which there is no way to the exit, even with every key and secret.
    fn stranding_door(&self) -> Option<&OneWayDoor> {
        let opening_sides = self.opening_sides();
        // The search goes backwards from the exit, so it leaves a one-way door only by the side that opens it.
        let mut leads_to_exit = vec![false; self.tiles.len()];
        let mut frontier = vec![self.index(self.exit)];
        while let Some(index) = frontier.pop() {
            if self.tiles[index] != Tile::Solid && !std::mem::replace(&mut leads_to_exit[index], true) {
                match opening_sides.get(&index) {
                    Some(side) => frontier.push(*side),
                    None => frontier.extend(self.neighbours(index)),
                }
            }
        }
        let is_stranded = |index: &usize| self.tiles[*index] != Tile::Solid && !leads_to_exit[*index];
        self.one_way_doors
            .iter()
            .find(|one_way| self.neighbours(self.index(one_way.door)).iter().any(is_stranded))
    }
}
