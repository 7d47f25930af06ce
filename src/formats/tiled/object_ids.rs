//! The ids of a dungeon's objects in its Tiled map, which the references between them must hold.

use serde_json::{Map, Value, json};

use super::parts::property;
use crate::art::tiles::Dressing;
use crate::dungeon::references::{self, Part};

/// The id of the first object of each kind. The others of that kind follow it in order.
pub struct ObjectIds {
    first_room: u64,
    first_door: u64,
    /// The id of the start, which the exit follows.
    start: u64,
    first_prefab: u64,
    /// The id of each prefab's first marker.
    first_markers: Vec<u64>,
    pub first_thing: u64,
}

impl ObjectIds {
    /// Counts from 1 in the order of the map's layers: rooms, doors, stairs, keys, prefabs, markers and things.
    pub fn of(floor: &Dressing) -> Self {
        let map = floor.map;
        let first_room = 1;
        let first_door = first_room + map.rooms.len() as u64;
        let start = first_door + map.doors.len() as u64;
        let first_key = start + 2;
        let first_prefab = first_key + floor.keyring.keys.len() as u64;
        let mut next = first_prefab + map.prefabs.len() as u64;
        let mut first_markers = Vec::new();
        for prefab in &map.prefabs {
            first_markers.push(next);
            next += prefab.markers.len() as u64;
        }
        Self { first_room, first_door, start, first_prefab, first_markers, first_thing: next }
    }

    /// The id of the object to which a reference points. Tiled takes 0 for none.
    fn id(&self, pointer: &Value) -> Value {
        let id = match Part::of_pointer(pointer) {
            Some(Part::Room(index)) => self.first_room + index as u64,
            Some(Part::Door(index)) => self.first_door + index as u64,
            Some(Part::Start) => self.start,
            Some(Part::Exit) => self.start + 1,
            Some(Part::Prefab(index)) => self.first_prefab + index as u64,
            Some(Part::Marker { prefab, index }) => {
                self.first_markers.get(prefab).map_or(0, |first| first + index as u64)
            }
            Some(Part::Thing(index)) => self.first_thing + index as u64,
            None => 0,
        };
        id.into()
    }

    /// A thing's, a marker's or a label's properties as the map holds them, with an id for each reference.
    pub fn properties(&self, own: &Map<String, Value>) -> Vec<Value> {
        let mut properties = Vec::new();
        for (name, value) in own {
            if let Some(pointer) = references::target_of(value) {
                properties.push(json!({ "name": name, "type": "object", "value": self.id(pointer) }));
            } else {
                let mut value = value.clone();
                references::replace(&mut value, &mut |pointer| self.id(pointer));
                properties.push(property(name, value));
            }
        }
        properties
    }
}
