//! The graph of a floor's rooms and halls, worked out from its tiles.

use std::collections::{BTreeMap, BTreeSet};

use terrakiln::{Dungeon, Tile};

use super::walking::{Place, beside, index, tile_at, tiles, walk};

/// Which room each tile is in, and which rooms the halls join. A room is known by its index in the map's list.
pub struct Rooms<'a> {
    map: &'a Dungeon,
    /// The room of each of the map's tiles, if it is a room's floor.
    room_of_tile: Vec<Option<u32>>,
    /// For each tile of a hall or a door, the rooms that its hall touches, in order.
    hall_ends: BTreeMap<Place, Vec<u32>>,
    /// Each pair of rooms that a hall joins, with the lower first.
    links: BTreeSet<Vec<u32>>,
}

impl<'a> Rooms<'a> {
    /// Finds the graph, and checks that it is the one in the map's `links`.
    pub fn of(map: &'a Dungeon) -> Self {
        let room_of_tile = vec![None; map.tiles.len()];
        let mut rooms = Self { map, room_of_tile, hall_ends: BTreeMap::new(), links: BTreeSet::new() };
        for (number, area) in (0..).zip(&map.rooms) {
            for place in tiles(area).filter(|place| tile_at(map, *place) == Tile::Room) {
                assert_eq!(rooms.at(place), None, "two rooms share {place:?}");
                rooms.room_of_tile[index(map, place)] = Some(number);
            }
        }
        for door in &map.doors {
            if !rooms.hall_ends.contains_key(door) {
                rooms.add_hall(*door);
            }
        }
        assert_eq!(rooms.links, map.links.iter().map(|[a, b]| vec![*a.min(b), *a.max(b)]).collect());
        assert_eq!(map.links.len(), rooms.links.len(), "a link is listed twice");
        rooms
    }

    /// Follows the hall that starts at a door, and records the rooms that it touches.
    fn add_hall(&mut self, door: Place) {
        let hall = walk(self.map, door, |_, tile| tile != Tile::Room);
        let mut touched = BTreeSet::new();
        for (place, _) in &hall {
            for room in beside(*place).into_iter().filter_map(|next| self.at(next)) {
                // A hall of two tiles has only one door, since doors never stand side by side.
                let is_door = tile_at(self.map, *place) == Tile::Door;
                assert!(is_door || hall.len() == 2, "a hall opens on a room at {place:?}, with no door");
                touched.insert(room);
            }
        }
        let ends = Vec::from_iter(touched);
        for (place, _) in &hall {
            self.hall_ends.insert(*place, ends.clone());
        }
        // A door inside a prefab touches only that one room.
        if ends.len() > 1 {
            assert!(self.links.insert(ends), "the hall at {door:?} joins the same rooms as another");
        }
    }

    /// The room whose floor is at a place, if any is.
    pub fn at(&self, place: Place) -> Option<u32> {
        self.room_of_tile[index(self.map, place)]
    }

    /// The rooms at the ends of the hall that a door belongs to.
    pub fn joined_by(&self, door: Place) -> &[u32] {
        &self.hall_ends[&door]
    }

    /// The rooms that a hall joins to `room`.
    pub fn neighbours(&self, room: u32) -> Vec<u32> {
        let links = self.links.iter().filter(|link| link.contains(&room));
        links.map(|link| if link[0] == room { link[1] } else { link[0] }).collect()
    }
}
