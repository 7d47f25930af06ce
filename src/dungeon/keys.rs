//! Chooses the door of each locked hall, and the place of its key.
//!
//! The locked halls divide the map into *zones*. Zone 0 holds the start, and zone `n + 1` is what lock `n` opens.
//! Locks are numbered in the order in which a walk from the start meets them, and the key of lock `n` is in one of
//! zones 0 to `n`. So the locks can always be opened in order.
//!
//! [`Dungeon::locks_for`] puts each key at the far end of zone `n`, which may be next to its door.
//! [`Dungeon::move_keys`] can then move it to a room well away from the door.

use std::collections::{HashMap, HashSet};

use super::floors::{Attempt, Misfit};
use super::graph::RoomGraph;
use super::halls::Hall;
use super::{Dungeon, Keys, Lock, Tile, steps_between};
use crate::base::SharedSort;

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

/// The indices of the tiles of a zone that are furthest from the start and could take a key.
#[derive(Clone, Copy, Default, PartialEq)]
struct FurthestTiles {
    /// A corner of a room whose middle holds neither the start nor the exit. The key would go in that middle.
    corner: Option<usize>,
    /// Any other tile of a room or a hall, for a zone with no such room.
    other: Option<usize>,
}

impl Dungeon {
    /// A lock for each of these halls, on the door that a walk from the start meets first, with its key at the far end
    /// of the zone that the lock before it opens. Returns `None` if a zone has no place for a key.
    pub(super) fn locks_for<'a>(&self, halls: impl Iterator<Item = &'a Hall>) -> Option<Vec<Lock>> {
        let mut hall_ending_at = HashMap::new();
        for (hall, tiles) in halls.enumerate() {
            hall_ending_at.insert(self.index(tiles[0]), hall);
            hall_ending_at.insert(self.index(tiles[tiles.len() - 1]), hall);
        }
        if hall_ending_at.is_empty() {
            return Some(Vec::new());
        }
        let start = self.index(self.start);
        let stairs = [start, self.index(self.exit)];
        let is_corner = |index: usize| self.count_beside(index, Tile::Room) <= 2;
        let has_stairs = |index: usize| stairs.contains(&self.index(self.middle_of_room(index)));

        let mut is_locked = vec![false; hall_ending_at.len()];
        let mut doors = Vec::new();
        let mut zones = vec![FurthestTiles::default()];
        self.walk(start, |index, zone| {
            match self.tiles[index] {
                Tile::Door if let Some(&hall) = hall_ending_at.get(&index) => {
                    // If the start's zone has no place for a key yet, it takes in the hall, whose far door is locked.
                    let is_too_soon =
                        zones[0] == FurthestTiles::default() && self.neighbours(index).contains(&start);
                    if !is_locked[hall] && !is_too_soon {
                        is_locked[hall] = true;
                        doors.push(self.position(index));
                        zones.push(FurthestTiles::default());
                        return doors.len() as u32;
                    }
                }
                Tile::Room if is_corner(index) && !has_stairs(index) => {
                    zones[zone as usize].corner = Some(index)
                }
                Tile::Room | Tile::Hall if !stairs.contains(&index) => {
                    zones[zone as usize].other = Some(index)
                }
                _ => {}
            }
            zone
        });
        // Each hall has two ends, and must have been given a lock.
        if 2 * doors.len() != hall_ending_at.len() {
            return None;
        }
        let mut locks = Vec::new();
        for (door, furthest) in doors.into_iter().zip(zones) {
            let key = match furthest.corner {
                Some(corner) => self.middle_of_room(corner),
                None => self.position(furthest.other?),
            };
            locks.push(Lock { door, key });
        }
        Some(locks)
    }

    /// Moves each key to a room as far from its door as `rule` asks, in the latest zone that has one. `halls` is in the
    /// order of `links`. Returns whether every key has such a room.
    pub(super) async fn move_keys(
        &mut self,
        halls: &[Hall],
        rule: Keys,
        attempt: &Attempt<'_>,
    ) -> Result<bool, Misfit> {
        let mut hall_ending_at = HashMap::new();
        for (hall, tiles) in halls.iter().enumerate() {
            hall_ending_at.insert(tiles[0], hall);
            hall_ending_at.insert(tiles[tiles.len() - 1], hall);
        }
        let locked_halls = Vec::from_iter(self.locks.iter().map(|lock| hall_ending_at[&lock.door]));
        let graph = RoomGraph::new(self);
        let Some(start_room) = self.room_holding(self.start) else { return Ok(false) };
        let mut search = KeySearch {
            map: self,
            rule,
            zones: rooms_of_each_zone(&graph, start_room, &locked_halls),
            graph,
            locked_halls,
            exit_room: self.room_holding(self.exit),
            taken_tiles: self.things.iter().map(|thing| thing.at).chain([self.start, self.exit]).collect(),
            used_rooms: HashSet::from([start_room]),
        };
        let mut keys = Vec::new();
        for lock in 0..self.locks.len() {
            // The search for one key may look at every room.
            attempt.spend(self.rooms.len()).await?;
            let Some(key) = search.place_key(lock) else { return Ok(false) };
            keys.push(key);
        }
        for (lock, key) in self.locks.iter_mut().zip(keys) {
            lock.key = key;
        }
        Ok(true)
    }
}

/// The state of [`Dungeon::move_keys`]. A `lock` is an index into the map's `locks`.
struct KeySearch<'a> {
    map: &'a Dungeon,
    rule: Keys,
    graph: RoomGraph,
    /// The hall of each lock.
    locked_halls: Vec<usize>,
    /// The rooms of each zone.
    zones: Vec<Vec<u32>>,
    exit_room: Option<u32>,
    /// The positions of the things, the stairs and the keys so far.
    taken_tiles: HashSet<[u32; 2]>,
    /// The rooms that hold the start or a key.
    used_rooms: HashSet<u32>,
}

/// A place for a key.
struct KeySite {
    room: u32,
    at: [u32; 2],
}

impl KeySearch<'_> {
    /// Chooses the position of a lock's key. At each distance, the exit's room is used only if no other will do.
    fn place_key(&mut self, lock: usize) -> Option<[u32; 2]> {
        let KeySite { room, at } = self.rule.distances().iter().find_map(|&halls| {
            let is_away = |room: u32| self.is_away(lock, room, halls);
            self.best_site(lock, |room| is_away(room) && Some(room) != self.exit_room)
                .or_else(|| self.best_site(lock, is_away))
        })?;
        self.taken_tiles.insert(at);
        self.used_rooms.insert(room);
        Some(at)
    }

    /// Whether at least this many halls lie between a room and both rooms that a lock's hall joins.
    fn is_away(&self, lock: usize, room: u32, halls: u32) -> bool {
        let ends = self.map.links[self.locked_halls[lock]];
        halls == 0 || !ends.iter().any(|end| self.graph.is_within(room, *end, halls - 1))
    }

    /// A site for a lock's key in an allowed room of the latest zone that has one. An unused room is preferred, then a
    /// dead end, and then the room furthest from the door.
    fn best_site(&self, lock: usize, is_allowed: impl Fn(u32) -> bool) -> Option<KeySite> {
        let door = self.map.locks[lock].door;
        let merit = |room: &u32| {
            let is_unused = !self.used_rooms.contains(room);
            let is_dead_end = self.graph.edges(*room).len() == 1;
            (is_unused, is_dead_end, self.map.rooms[*room as usize].distance_from_centre(door))
        };
        self.zones[..=lock].iter().rev().find_map(|zone| {
            let mut rooms = Vec::from_iter(zone.iter().copied().filter(|room| is_allowed(*room)));
            rooms.order_by_key(merit);
            rooms.into_iter().rev().find_map(|room| self.site_in(lock, room))
        })
    }

    /// The free tile of a room on which a lock's key would lie, which is usually the nearest to the middle.
    fn site_in(&self, lock: usize, room: u32) -> Option<KeySite> {
        let area = self.map.rooms[room as usize];
        let free = self.map.floor_of(area).filter(|at| !self.taken_tiles.contains(at));
        let at = if self.rule == Keys::Auto && !self.is_away(lock, room, 1) {
            // The room opens onto the locked hall, so only its far side is any walk from the door.
            let door = self.map.locks[lock].door;
            free.max_by_key(|at| steps_between(*at, door))?
        } else {
            free.min_by_key(|at| area.distance_from_centre(*at))?
        };
        Some(KeySite { room, at })
    }
}

/// The rooms that are open from the start, and then those that each of the `locked_halls` adds.
fn rooms_of_each_zone(graph: &RoomGraph, start_room: u32, locked_halls: &[usize]) -> Vec<Vec<u32>> {
    let zone_beyond: HashMap<_, _> = locked_halls.iter().zip(1..).collect();
    let mut zones = vec![Vec::new(); locked_halls.len() + 1];
    let mut is_seen = vec![false; graph.room_count()];
    let mut frontier = vec![(start_room, 0)];
    while let Some((room, zone)) = frontier.pop() {
        if is_seen[room as usize] {
            continue;
        }
        is_seen[room as usize] = true;
        zones[zone].push(room);
        for edge in graph.edges(room) {
            frontier.push((edge.room, *zone_beyond.get(&edge.hall).unwrap_or(&zone)));
        }
    }
    zones
}
