//! Checks a floor of a dungeon or a cave against the step that asked for it.
//!
//! It works from the floor's tiles and uses none of the generator's code, so it is an independent oracle. It walks
//! the floor from the start, rebuilds the graph of rooms, plays the locks, and then checks each prefab, thing, key
//! and room's role. It panics at the first fault. The loops and locks of a `flow` are left to `flow_checker`.
//!
//! The step is given as JSON, so the defaults of its parameters are written out again here. An *entry* is one item
//! of the step's `prefabs` or `things`. A place's *depth* is its walking distance from the start, as a fraction of
//! the greatest such distance on the floor.

mod leaves;
mod prefabs;
mod rooms;
pub mod walking;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use terrakiln::{Dungeon, Prefab, Tile};

use leaves::check_leaves;
use prefabs::check_prefab;
use rooms::Rooms;
use walking::{Place, beside, solve, tile_at, tiles, walk, walk_from_start};

/// A cave has no rooms, so there a thing is "at the start" if it is within this many steps of it.
const NEAR_CAVE_START: u32 = 4;
/// The most by which a room's stated depth may be wrong. Depths are rounded to three decimal places.
const DEPTH_TOLERANCE: f64 = 6e-4;

/// The items of a list in a JSON object. There are none if the list is left out.
fn entries<'a>(object: &'a Value, list: &str) -> impl Iterator<Item = &'a Value> {
    object[list].as_array().into_iter().flatten()
}

/// The value of a step's whole-number parameter, or 0 if it is left out.
fn count_of(step: &Value, parameter: &str) -> usize {
    step[parameter].as_u64().unwrap_or(0) as usize
}

/// How many of an entry belong on a `floor`, counted from 1, of a dungeon with `floor_count` floors.
fn count_on(entry: &Value, floor: usize, floor_count: usize) -> usize {
    // `floors` is one floor or a range of them. A negative floor counts up from the lowest, which is -1.
    let range_end = |end: usize, default: i64| {
        let floors = &entry["floors"];
        let given = floors.as_i64().or(floors[end].as_i64()).unwrap_or(default);
        let number = if given < 0 { floor_count as i64 + 1 + given } else { given };
        number as usize
    };
    let first = range_end(0, 1);
    let last = range_end(1, -1);
    let every = entry["every"].as_u64().unwrap_or(1) as usize;
    if !(first..=last).step_by(every).any(|each| each == floor) {
        return 0;
    }
    let count = entry["count"].as_f64().unwrap_or(1.0);
    let per_floor = entry["per_floor"].as_f64().unwrap_or(0.0);
    (count + per_floor * (floor - first) as f64) as usize
}

/// A floor that is being checked, with what has been worked out from its tiles.
struct Floor<'a> {
    map: &'a Dungeon,
    /// The step that asked for the floor.
    step: &'a Value,
    /// The floor's number, from 1.
    number: usize,
    /// The walking distance from the start to each open tile, in steps.
    distances: BTreeMap<Place, u32>,
    /// The greatest of those distances.
    longest: u32,
    /// The graph of rooms. A cave has none.
    rooms: Option<Rooms<'a>>,
}

/// Checks `map`, which is the floor with this `number`, from 1, of those that `step` made.
pub fn check(map: &Dungeon, step: &Value, number: usize) {
    let distances = BTreeMap::from_iter(walk_from_start(map));
    let longest = *distances.values().max().unwrap();
    let rooms = if map.rooms.is_empty() { None } else { Some(Rooms::of(map)) };
    let floor = Floor { map, step, number, distances, longest, rooms };

    floor.check_tiles();
    if step["flow"].is_null() {
        assert_eq!(floor.loop_count(), count_of(step, "loops"), "the number of loops");
        solve(map, count_of(step, "locks") as u32);
    }
    floor.check_occupied_tiles();
    floor.check_prefabs();
    floor.check_things();
    if let Some(rooms) = &floor.rooms {
        check_leaves(map, step);
        floor.check_prefab_names();
        if step["keys"] == "far" {
            floor.check_keys_are_far(rooms);
        }
        floor.check_roles(rooms);
    }
}

impl Floor<'_> {
    fn tile(&self, at: Place) -> Tile {
        tile_at(self.map, at)
    }

    /// The depth of a place that is `distance` steps from the start.
    fn depth(&self, distance: u32) -> f64 {
        f64::from(distance) / f64::from(self.longest)
    }

    /// The number of halls beyond those that it takes to join the rooms. It is 0 in a cave.
    fn loop_count(&self) -> usize {
        self.map.links.len() - self.map.rooms.len().saturating_sub(1)
    }

    /// How many of an entry belong on this floor.
    fn expected_count(&self, entry: &Value) -> usize {
        count_on(entry, self.number, count_of(self.step, "floors").max(1))
    }

    /// Checks that every open tile can be reached, and that the list of doors has each door tile once.
    fn check_tiles(&self) {
        let open_count = self.map.tiles.iter().filter(|tile| **tile != Tile::Solid).count();
        assert_eq!(self.distances.len(), open_count, "the floor is split");
        let doors = BTreeSet::from_iter(self.distances.keys().filter(|at| self.tile(**at) == Tile::Door));
        assert_eq!(doors, BTreeSet::from_iter(&self.map.doors));
        assert_eq!(doors.len(), self.map.doors.len(), "a door is listed twice");
    }

    /// Checks that each thing, key and stair has a tile of floor to itself.
    fn check_occupied_tiles(&self) {
        let mut occupied = vec![self.map.start, self.map.exit];
        occupied.extend(self.map.things.iter().map(|thing| thing.at));
        if self.map.keys.is_empty() {
            occupied.extend(self.map.locks.iter().map(|lock| lock.key));
        } else {
            // A flow lists its keys apart from its locks, since a key may open several locks or none.
            occupied.extend(self.map.keys.iter().map(|key| key.at));
        }
        for at in &occupied {
            assert!(matches!(self.tile(*at), Tile::Room | Tile::Hall), "{at:?} is not floor");
        }
        assert_eq!(BTreeSet::from_iter(&occupied).len(), occupied.len(), "two things share a tile");
    }

    /// Checks that each entry of `prefabs` is placed the right number of times, and as it was drawn.
    fn check_prefabs(&self) {
        for entry in entries(self.step, "prefabs") {
            let mut count = 0;
            for (number, prefab) in self.map.prefabs.iter().enumerate() {
                if entry["name"] == prefab.name {
                    check_prefab(self.map, entry, number);
                    count += 1;
                }
            }
            assert_eq!(count, self.expected_count(entry), "{entry}");
        }
    }

    /// Checks that each room of a flow is the prefab of its name, if the floor has one. It may be another prefab only
    /// if that one's `where` is the start or the exit.
    fn check_prefab_names(&self) {
        let room_name = |prefab: &Prefab| self.map.room_name(prefab.room.unwrap() as usize);
        for entry in entries(self.step, "prefabs")
            .filter(|entry| entry["where"] != "start" && entry["where"] != "exit")
        {
            let name = entry["name"].as_str().unwrap();
            let copies = Vec::from_iter(self.map.prefabs.iter().filter(|prefab| prefab.name == name));
            let is_in_flow = self.map.room_names.iter().flatten().any(|room| room == name);
            let expected = if is_in_flow && !copies.is_empty() { vec![name] } else { Vec::new() };
            assert_eq!(
                Vec::from_iter(copies.into_iter().filter_map(room_name)),
                expected,
                "the rooms of {entry}"
            );
        }
    }

    /// Checks that each entry of `things` is placed the right number of times, at its depth and on its kind of spot.
    fn check_things(&self) {
        for entry in entries(self.step, "things") {
            let loose = self.map.things.iter().filter(|thing| thing.prefab.is_none());
            let places =
                Vec::from_iter(loose.filter(|thing| entry["name"] == thing.name).map(|thing| thing.at));
            assert_eq!(places.len(), self.expected_count(entry), "{entry}");

            let depths =
                entry["depth"][0].as_f64().unwrap_or(0.0)..=entry["depth"][1].as_f64().unwrap_or(1.0);
            let spot = entry["where"].as_str().unwrap_or("any");
            for at in places {
                assert!(depths.contains(&self.depth(self.distances[&at])), "the depth of {entry} at {at:?}");
                assert!(self.is_spot(spot, at), "{entry} at {at:?}");
                if let Some(name) = entry["room"].as_str() {
                    let room = self.rooms.as_ref().and_then(|rooms| rooms.at(at)).unwrap();
                    assert_eq!(self.map.room_name(room as usize), Some(name), "the room of {entry}");
                }
            }
        }
    }

    /// Whether a place is the kind of `spot` that a thing's `where` names.
    fn is_spot(&self, spot: &str, at: Place) -> bool {
        let Self { map, distances, .. } = self;
        let [west, east, north, south] = beside(at).map(|next| self.tile(next) == Tile::Solid);
        match (spot, &self.rooms) {
            ("hall", _) => self.tile(at) == Tile::Hall,
            ("wall", _) => west || east || north || south,
            ("corner", _) => (west || east) && (north || south),
            ("start", Some(rooms)) => rooms.at(at) == rooms.at(map.start),
            ("exit", Some(rooms)) => rooms.at(at) == rooms.at(map.exit),
            ("dead_end", Some(rooms)) => {
                let has_stairs = [rooms.at(map.start), rooms.at(map.exit)].contains(&rooms.at(at));
                rooms.neighbours(rooms.at(at).unwrap()).len() == 1 && !has_stairs
            }
            ("start", None) => distances[&at] <= NEAR_CAVE_START,
            // In a cave, a dead end is a tile from which every step leads back towards the start.
            ("dead_end", None) => beside(at).iter().all(|next| distances.get(next) < distances.get(&at)),
            _ => self.tile(at) == Tile::Room,
        }
    }

    /// Checks that no key is in a room at either end of its door's hall, or in a neighbour of one.
    fn check_keys_are_far(&self, rooms: &Rooms) {
        for lock in &self.map.locks {
            let key_room = rooms.at(lock.key).unwrap();
            for &end in rooms.joined_by(lock.door) {
                assert!(end != key_room && !rooms.neighbours(end).contains(&key_room), "{lock:?}");
            }
        }
    }

    /// Checks the depth and the role that the map states for each room.
    fn check_roles(&self, rooms: &Rooms) {
        let map = self.map;
        for (room, stated) in (0..).zip(map.roles()) {
            let is_inside = |at: Place| rooms.at(at) == Some(room);
            let inside = tiles(&map.rooms[room as usize]).filter(|at| is_inside(*at));
            let nearest = inside.map(|at| self.distances[&at]).min().unwrap();
            assert!((stated.depth - self.depth(nearest)).abs() < DEPTH_TOLERANCE, "the depth of room {room}");

            let role = json!(stated.role);
            if is_inside(map.start) {
                assert_eq!(role, "start");
            } else if is_inside(map.exit) {
                assert_eq!(role, "exit");
            } else if rooms.neighbours(room).len() == 1 {
                assert_eq!(role, "dead_end");
            } else if self.loop_count() == 0 && map.prefabs.is_empty() {
                // With no loops, a room is on the path just if the exit cannot be reached without it.
                let around = walk(map, map.start, |at, _| !is_inside(at));
                let can_be_avoided = around.iter().any(|(at, _)| *at == map.exit);
                assert_eq!(role, if can_be_avoided { "side" } else { "path" });
            } else {
                assert!(role == "path" || role == "side", "room {room} is {role}");
            }
        }
    }
}
