//! Reads a floor from the JSON that terrakiln writes, which a designer may have edited.
//!
//! The file is one object. Its `tiles` are a string for each row, with `#` for rock, `.` for a room's floor, `,` for a
//! hall's and `+` for a door. `start` and `exit` are required too. The other lists have the names of [`Dungeon`]'s
//! fields, and may be left out. Any other key is kept, to be written again.
//!
//! Only a file that could not be drawn is refused. One that breaks the generator's other rules is left to `review`.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{Dungeon, Lock, MAX_SIDE, NamedKey, OneWayDoor, Prefab, Rect, Thing, Tile, steps_between};
use crate::base::{Error, Files, Result, files, refuse};

/// The keys of a floor's JSON that are read into fields of [`Dungeon`], apart from its tiles and size.
#[derive(Deserialize)]
struct Lists {
    #[serde(default)]
    leaves: Vec<Rect>,
    #[serde(default)]
    rooms: Vec<Rect>,
    #[serde(default)]
    doors: Vec<[u32; 2]>,
    #[serde(default)]
    links: Vec<[u32; 2]>,
    start: [u32; 2],
    exit: [u32; 2],
    #[serde(default)]
    locks: Vec<Lock>,
    #[serde(default)]
    prefabs: Vec<Prefab>,
    #[serde(default)]
    things: Vec<Thing>,
    /// This floor's number, from 1.
    floor: Option<u32>,
    /// The number of floors in the dungeon.
    floors: Option<u32>,
}

/// The keys that are read only if a floor's JSON says `has_flow`. In any other file they would be a designer's own.
#[derive(Default, Deserialize)]
#[serde(default)]
struct FlowLists {
    rooms: Vec<Name>,
    locks: Vec<Name>,
    keys: Vec<NamedKey>,
    secret_doors: Vec<[u32; 2]>,
    one_way_doors: Vec<OneWayDoor>,
}

impl FlowLists {
    /// Refuses a key that `keys` and `locks` put in different places, since either may be the one that was meant.
    fn check_keys_agree(&self, locks: &[Lock]) -> Result<()> {
        let places: HashMap<&str, [u32; 2]> =
            self.keys.iter().map(|key| (key.name.as_str(), key.at)).collect();
        for (Lock { door, key }, Name { name }) in locks.iter().zip(&self.locks) {
            if let Some(name) = name
                && let Some(at) = places.get(name.as_str()).filter(|at| *at != key)
            {
                refuse!(
                    "the key `{name}` is at {at:?} in keys, and at {key:?} in the lock at {door:?}: change both"
                );
            }
        }
        Ok(())
    }
}

/// The name in one entry of a floor's `rooms` or `locks`.
#[derive(Deserialize)]
struct Name {
    name: Option<String>,
}

/// A copy of some JSON with each number such as 5.0, which editors and scripts write for 5, made an integer. Whatever
/// is under a `properties` key is the designer's own, and stays as it is.
fn with_whole_numbers(value: &Value) -> Value {
    let convert_entry = |(key, value): (&String, &Value)| {
        (key.clone(), if key == "properties" { value.clone() } else { with_whole_numbers(value) })
    };
    match value {
        Value::Array(list) => list.iter().map(with_whole_numbers).collect(),
        Value::Object(entries) => entries.iter().map(convert_entry).collect(),
        _ => match value.as_f64() {
            Some(number) if f64::from(number as u32) == number => (number as u32).into(),
            _ => value.clone(),
        },
    }
}

/// The tile that a character of the JSON's `tiles` stands for.
fn tile_of(character: char) -> Option<Tile> {
    let tiles = [Tile::Solid, Tile::Room, Tile::Hall, Tile::Door];
    tiles.into_iter().find(|tile| char::from(*tile as u8) == character)
}

/// A map with the tiles of these rows of characters, and nothing else.
fn map_of_rows(rows: &[String]) -> Result<Dungeon> {
    let width = rows.first().map_or(0, |row| row.chars().count());
    let height = rows.len();
    if width.min(height) < 3 || width.max(height) > MAX_SIDE as usize {
        refuse!("its tiles are {width}x{height}, and each side must be from 3 to {MAX_SIDE}");
    }
    let mut map = Dungeon::solid(width as u32, height as u32);
    for (y, row) in (0..).zip(rows) {
        if row.chars().count() != width {
            refuse!("its tiles are ragged: row {y} is {} long, and row 0 is {width}", row.chars().count());
        }
        for (x, character) in (0..).zip(row.chars()) {
            let Some(tile) = tile_of(character) else {
                refuse!("the tile at [{x}, {y}] is {character:?}, and must be one of # . , +");
            };
            if tile != Tile::Solid && !map.interior().contains([x, y]) {
                refuse!("the tile at [{x}, {y}] is on the border, which must be solid");
            }
            map.set([x, y], tile);
        }
    }
    Ok(map)
}

impl Dungeon {
    /// The `version` of the JSON that is written, and the only one that is read.
    pub(crate) const VERSION: u32 = 1;

    /// Reads a floor from a JSON file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Files::default(), path.as_ref())
    }

    /// Reads a floor from a JSON file among `files`.
    pub(crate) fn read(files: &Files, path: &Path) -> Result<Self> {
        Self::parse(&files.read_text(path, files::MAX_INPUT_BYTES)?).map_err(|error| error.in_file(path))
    }

    /// Whether some JSON is meant as a dungeon's, and not as an asteroid level's.
    pub(crate) fn is_json(text: &str) -> bool {
        match serde_json::from_str::<HashMap<String, IgnoredAny>>(text) {
            Ok(keys) => keys.contains_key("tiles") || keys.contains_key("leaves"),
            // A dungeon's file that an edit has broken should still get a dungeon's error.
            Err(_) => text.contains("\"tiles\""),
        }
    }

    fn parse(text: &str) -> Result<Self> {
        let not_a_dungeon = |error| Error::input(format!("this is not a dungeon's JSON: {error}"));
        let mut json: serde_json::Map<String, Value> = serde_json::from_str(text).map_err(not_a_dungeon)?;
        if let Some(version) = json.get("version")
            && version.as_f64() != Some(Self::VERSION.into())
        {
            let known = Self::VERSION;
            refuse!("version {version} is unknown to this terrakiln, which reads dungeon version {known}");
        }
        let Some(rows) = json.shift_remove("tiles") else {
            refuse!("this is not a dungeon's JSON: it has no tiles")
        };
        let tiles_only = map_of_rows(&Vec::deserialize(rows).map_err(not_a_dungeon)?)?;
        let json = Value::Object(json);
        for (key, side) in [("width", tiles_only.width), ("height", tiles_only.height)] {
            if json.get(key).is_some_and(|stated| stated.as_f64() != Some(side.into())) {
                refuse!("its {key} is {}, and that of its tiles is {side}", json[key]);
            }
        }

        let whole_json = with_whole_numbers(&json);
        let lists = Lists::deserialize(&whole_json).map_err(not_a_dungeon)?;
        let flow = if json["has_flow"] == true {
            FlowLists::deserialize(&whole_json).map_err(not_a_dungeon)?
        } else {
            FlowLists::default()
        };
        flow.check_keys_agree(&lists.locks)?;
        // The file has no BSP tree, but the west and north edges of its leaves draw the same lines.
        let cuts =
            lists.leaves.iter().flat_map(|leaf| [Rect { w: 0, ..*leaf }, Rect { h: 0, ..*leaf }]).collect();
        let floor = match (lists.floor, lists.floors) {
            (Some(floor), Some(floors)) if floor > 0 => Some([floor, floors]),
            _ => None,
        };
        let mut map = Self {
            leaves: lists.leaves,
            rooms: lists.rooms,
            doors: tiles_only.doors_in_order(&lists.doors),
            links: lists.links,
            start: lists.start,
            exit: lists.exit,
            locks: lists.locks,
            room_names: flow.rooms.into_iter().map(|room| room.name).collect(),
            keys: flow.keys,
            secret_doors: flow.secret_doors,
            one_way_doors: flow.one_way_doors,
            prefabs: lists.prefabs,
            things: lists.things,
            floor,
            cuts,
            loaded: Some(json),
            ..tiles_only
        };
        map.check_positions()?;
        map.check_areas()?;
        map.check_links()?;
        map.load_references(&lists.doors)?;
        Ok(map)
    }

    /// The position of each door tile. Those that are `listed` come first and in that order, so the tiles say where
    /// the doors are, and the list says only how they are numbered.
    fn doors_in_order(&self, listed: &[[u32; 2]]) -> Vec<[u32; 2]> {
        let mut unlisted =
            BTreeSet::from_iter(self.area().positions().filter(|at| self.tile_at(*at) == Tile::Door));
        let mut doors = Vec::new();
        for door in listed {
            if unlisted.remove(door) {
                doors.push(*door);
            }
        }
        doors.extend(unlisted);
        doors
    }

    /// Refuses stairs, a door, a key or a thing that is on or beyond the border.
    fn check_positions(&self) -> Result<()> {
        let Self { width, height, .. } = self;
        let stairs = [("the start", self.start), ("the exit", self.exit)];
        let locks = self.locks.iter().flat_map(|lock| [("a lock's door", lock.door), ("a key", lock.key)]);
        let things = self.things.iter().map(|thing| (&*thing.name, thing.at));
        let keys = self.keys.iter().map(|key| ("a key", key.at));
        let secrets = self.secret_doors.iter().map(|door| ("a secret door", *door));
        let one_ways = self.one_way_doors.iter().map(|one_way| ("a one-way door", one_way.door));
        for (what, at) in
            stairs.into_iter().chain(locks).chain(keys).chain(secrets).chain(one_ways).chain(things)
        {
            if !self.interior().contains(at) {
                refuse!("{what} is at {at:?}, which is not inside the border of the {width}x{height} map");
            }
        }
        for OneWayDoor { door, from } in &self.one_way_doors {
            if !self.area().contains(*from) || steps_between(*door, *from) != 1 {
                refuse!("the one-way door at {door:?} opens from {from:?}, which is not beside it");
            }
        }
        Ok(())
    }

    /// Refuses a rectangle that overhangs the map, and rooms that overlap so much that visiting them would be slow.
    fn check_areas(&self) -> Result<()> {
        let prefabs = self.prefabs.iter().map(|prefab| &prefab.area);
        let markers = self.prefabs.iter().flat_map(|prefab| &prefab.markers).map(|marker| &marker.area);
        for &Rect { x, y, w, h } in self.leaves.iter().chain(&self.rooms).chain(prefabs).chain(markers) {
            if x.saturating_add(w) > self.width || y.saturating_add(h) > self.height {
                refuse!("the {w}x{h} leaf, room, prefab or marker at [{x}, {y}] is not all in the map");
            }
        }
        let room_tiles: u64 = self.rooms.iter().map(|room| u64::from(room.w * room.h)).sum();
        if room_tiles > 2 * self.tiles.len() as u64 {
            refuse!("its rooms lie on one another, and cover the map more than twice");
        }
        Ok(())
    }

    /// Refuses a link to a room that does not exist.
    fn check_links(&self) -> Result<()> {
        let room_count = self.rooms.len();
        if let Some(room) = self.links.iter().flatten().find(|room| **room as usize >= room_count) {
            refuse!("a link names room {room}, and there are {room_count}, counted from 0");
        }
        Ok(())
    }
}
