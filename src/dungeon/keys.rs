//! Which doors are locked, and where their keys lie.

use std::collections::{HashMap, HashSet};

use super::graph::Graph;
use super::halls::Path;
use super::{Dungeon, Lock, Tile};
use crate::base::choice;

choice! {
    /// How far a key lies from its door.
    #[non_exhaustive]
    pub enum Keys { Any = "any", Far = "far", Auto = "auto" }
}

/// A key is far from its door if this many halls lie between its room and both rooms that the door's hall joins.
const FAR_HALLS: u32 = 2;

impl Keys {
    /// The distances from its door, in halls, at which a key is tried, from the best to the least that will do.
    fn distances(self) -> &'static [u32] {
        match self {
            Self::Any => &[0],
            Self::Far => &[FAR_HALLS],
            Self::Auto => &[FAR_HALLS, 1, 0],
        }
    }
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
            let door = self.locks[lock].door;
            let is_away = |room: u32, halls: u32| {
                let is_nearer = |end: &u32| graph.is_within(room, *end, usize::MAX, halls - 1);
                halls == 0 || !self.links[hall].iter().any(is_nearer)
            };
            let merit = |room: &u32| {
                let away = self.rooms[*room as usize].off_centre(door);
                (!busy.contains(&Some(*room)), graph.0[*room as usize].len() == 1, away)
            };
            let spot = |room: u32| {
                let area = self.rooms[room as usize];
                let free = self.floor_of(area).filter(|at| !taken.contains(at));
                if keys == Keys::Auto && !is_away(room, 1) {
                    // The room opens onto the locked hall, so only its far side is any walk from the door.
                    return Some((
                        room,
                        free.max_by_key(|[x, y]| x.abs_diff(door[0]) + y.abs_diff(door[1]))?,
                    ));
                }
                Some((room, free.min_by_key(|at| area.off_centre(*at))?))
            };
            let among = |is_allowed: &dyn Fn(u32) -> bool| {
                zones[..=lock].iter().rev().find_map(|zone| {
                    let mut rooms = Vec::from_iter(zone.iter().copied().filter(|room| is_allowed(*room)));
                    rooms.sort_by_key(merit);
                    rooms.into_iter().rev().find_map(spot)
                })
            };
            let (room, key) = keys.distances().iter().find_map(|&halls| {
                among(&|room| is_away(room, halls) && Some(room) != exit)
                    .or_else(|| among(&|room| is_away(room, halls)))
            })?;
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
