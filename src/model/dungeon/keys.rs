//! Which doors are locked, and where their keys lie.

use std::collections::{HashMap, HashSet};

use super::graph::Graph;
use super::halls::Path;
use super::{Dungeon, Lock, Tile};
use crate::base::choice;

choice! {
    #[non_exhaustive]
    pub enum Keys { Any = "any", Far = "far" }
}

impl Dungeon {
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
        let is_corner = |index: usize| self.count_beside(index, Tile::Room) <= 2;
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
                        return doors.len() as u32;
                    }
                }
                Tile::Room if is_corner(index) && !has_an_end(index) => {
                    deepest[zone as usize][1] = Some(index)
                }
                Tile::Room | Tile::Hall if !taken.contains(&index) => deepest[zone as usize][0] = Some(index),
                _ => {}
            }
            zone
        });
        let key = |[other, corner]: [Option<usize>; 2]| {
            corner.map(|corner| self.middle(corner)).or(other.map(|index| self.place(index)))
        };
        let lock = |(door, zone)| Some(Lock { door, key: key(zone)? });
        let locks: Option<Vec<_>> = doors.into_iter().zip(deepest).map(lock).collect();
        self.locks = locks.filter(|locks| 2 * locks.len() == hall_at.len())?;
        Some(())
    }

    /// Moves each key to a room that is well away from its door, in the latest zone that has one.
    pub(super) fn move_keys(&mut self, halls: &[Path], keys: Keys) -> Option<()> {
        let graph = Graph::new(self);
        let ends =
            halls.iter().enumerate().flat_map(|(hall, path)| [(path[0], hall), (path[path.len() - 1], hall)]);
        let hall_at: HashMap<_, _> = ends.collect();
        let locked = Vec::from_iter(self.locks.iter().map(|lock| hall_at[&lock.door]));
        let zones = zones(&graph, self.room_holding(self.start)?, &locked);
        let mut taken =
            HashSet::<_>::from_iter(self.things.iter().map(|thing| thing.at).chain([self.start, self.exit]));
        let exit = self.room_holding(self.exit);
        let mut busy = HashSet::from([self.room_holding(self.start)]);
        for (lock, hall) in locked.into_iter().enumerate() {
            let is_far = |room: &u32| {
                keys == Keys::Any
                    || !self.links[hall].iter().any(|end| graph.is_within(*room, *end, usize::MAX, 1))
            };
            let merit = |room: &u32| {
                let away = self.rooms[*room as usize].off_centre(self.locks[lock].door);
                (!busy.contains(&Some(*room)), graph.0[*room as usize].len() == 1, away)
            };
            let spot = |room: u32| {
                let area = self.rooms[room as usize];
                let free = self.floor_of(area).filter(|at| !taken.contains(at));
                Some((room, free.min_by_key(|at| area.off_centre(*at))?))
            };
            let among = |is_allowed: &dyn Fn(&u32) -> bool| {
                zones[..=lock].iter().rev().find_map(|zone| {
                    let mut rooms = Vec::from_iter(zone.iter().copied().filter(is_far).filter(is_allowed));
                    rooms.sort_by_key(merit);
                    rooms.into_iter().rev().find_map(spot)
                })
            };
            let (room, key) = among(&|room| Some(*room) != exit).or_else(|| among(&|_| true))?;
            self.locks[lock].key = key;
            taken.insert(key);
            busy.insert(Some(room));
        }
        Some(())
    }
}

/// The rooms that are open at the start, and those that each of the `locked` halls adds.
fn zones(graph: &Graph, start: u32, locked: &[usize]) -> Vec<Vec<u32>> {
    let zone_past: HashMap<_, _> = locked.iter().zip(1..).collect();
    let mut zones = vec![Vec::new(); locked.len() + 1];
    let mut seen = vec![false; graph.0.len()];
    let mut frontier = vec![(start, 0)];
    while let Some((room, zone)) = frontier.pop() {
        if !std::mem::replace(&mut seen[room as usize], true) {
            zones[zone].push(room);
            let onward = graph.0[room as usize].iter();
            frontier.extend(onward.map(|(next, hall)| (*next, *zone_past.get(hall).unwrap_or(&zone))));
        }
    }
    zones
}
