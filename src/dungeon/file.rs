//! Reading a floor's JSON back.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::graph::Parts;
use super::walk::UNREACHED;
use super::{Dungeon, Lock, MAX_SIDE, Prefab, Rect, Thing, Tile};
use crate::base::{Error, Files, Result, files, refuse};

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
    floor: Option<u32>,
    floors: Option<u32>,
}

/// Editors and scripts write 5 as 5.0. A thing's properties stay as they are.
fn with_whole_numbers(value: &Value) -> Value {
    let entry = |(key, value): (&String, &Value)| {
        (key.clone(), if key == "properties" { value.clone() } else { with_whole_numbers(value) })
    };
    match value {
        Value::Array(list) => list.iter().map(with_whole_numbers).collect(),
        Value::Object(keys) => keys.iter().map(entry).collect(),
        _ => {
            value.as_f64().filter(|n| f64::from(*n as u32) == *n).map_or(value.clone(), |n| (n as u32).into())
        }
    }
}

fn tiles_of(rows: &[String]) -> Result<Dungeon> {
    let [width, height] = [rows.first().map_or(0, |row| row.chars().count()), rows.len()];
    if width.min(height) < 3 || width.max(height) > MAX_SIDE as usize {
        refuse!("its tiles are {width}x{height}, and each side must be from 3 to {MAX_SIDE}");
    }
    let mut map = Dungeon::solid(width as u32, height as u32);
    for (y, row) in (0..).zip(rows) {
        if row.chars().count() != width {
            refuse!("its tiles are ragged: row {y} is {} long, and row 0 is {width}", row.chars().count());
        }
        for (x, character) in (0..).zip(row.chars()) {
            match [Tile::Solid, Tile::Room, Tile::Hall, Tile::Door]
                .into_iter()
                .find(|tile| char::from(*tile as u8) == character)
            {
                Some(tile) if tile == Tile::Solid || map.inner().holds([x, y]) => map.set([x, y], tile),
                Some(_) => refuse!("the tile at [{x}, {y}] is on the border, which must be solid"),
                None => refuse!("the tile at [{x}, {y}] is {character:?}, and must be one of # . , +"),
            }
        }
    }
    Ok(map)
}

impl Dungeon {
    pub(crate) const VERSION: u32 = 1;

    /// Reads a floor's JSON.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Files::default(), path.as_ref())
    }

    pub(crate) fn read(files: &Files, path: &Path) -> Result<Self> {
        Self::parse(&files.read_text(path, files::MAX_BYTES)?).map_err(|error| error.in_file(&path))
    }

    /// Whether some JSON is meant as a dungeon's, and not a level's.
    pub(crate) fn is_json(text: &str) -> bool {
        let is_one =
            |keys: HashMap<String, IgnoredAny>| keys.contains_key("tiles") || keys.contains_key("leaves");
        // One that an edit has broken should still get a dungeon's error.
        serde_json::from_str(text).map_or_else(|_| text.contains("\"tiles\""), is_one)
    }

    fn parse(text: &str) -> Result<Self> {
        let not_a_dungeon = |error| Error::input(format!("this is not a dungeon's JSON: {error}"));
        let mut json: serde_json::Map<String, Value> = serde_json::from_str(text).map_err(not_a_dungeon)?;
        if let Some(version) =
            json.get("version").filter(|version| version.as_f64() != Some(Self::VERSION.into()))
        {
            refuse!(
                "version {version} is unknown to this terrakiln, which reads dungeon version {}",
                Self::VERSION
            );
        }
        let Some(rows) = json.shift_remove("tiles") else {
            refuse!("this is not a dungeon's JSON: it has no tiles")
        };
        let map = tiles_of(&Vec::deserialize(rows).map_err(not_a_dungeon)?)?;
        let json = Value::Object(json);
        for (key, side) in [("width", map.width), ("height", map.height)] {
            if json.get(key).is_some_and(|stated| stated.as_f64() != Some(side.into())) {
                refuse!("its {key} is {}, and that of its tiles is {side}", json[key]);
            }
        }
        let Lists { leaves, rooms, mut doors, links, start, exit, locks, prefabs, things, floor, floors } =
            Lists::deserialize(with_whole_numbers(&json)).map_err(not_a_dungeon)?;
        // The tiles say where the doors are, and the list only in what order.
        let mut unlisted = BTreeSet::from_iter(map.area().places().filter(|at| map.at(*at) == Tile::Door));
        let listed_doors = doors.clone();
        doors.retain(|door| unlisted.remove(door));
        doors.extend(unlisted);
        let cuts = leaves.iter().flat_map(|leaf| [Rect { w: 0, ..*leaf }, Rect { h: 0, ..*leaf }]).collect();
        let floor = floor.zip(floors).map(<[_; 2]>::from).filter(|[floor, _]| *floor > 0);
        let mut map = Self {
            leaves,
            rooms,
            doors,
            links,
            start,
            exit,
            locks,
            prefabs,
            things,
            floor,
            cuts,
            loaded: Some(json),
            ..map
        };
        map.check()?;
        map.load_references(&listed_doors)?;
        Ok(map)
    }

    /// Refuses what could not be drawn.
    fn check(&self) -> Result<()> {
        let locks = self.locks.iter().flat_map(|lock| [("a lock's door", lock.door), ("a key", lock.key)]);
        let things = self.things.iter().map(|thing| (&*thing.name, thing.at));
        let mut places =
            [("the start", self.start), ("the exit", self.exit)].into_iter().chain(locks).chain(things);
        if let Some((what, at)) = places.find(|(_, at)| !self.inner().holds(*at)) {
            refuse!(
                "{what} is at {at:?}, which is not inside the border of the {}x{} map",
                self.width,
                self.height
            );
        }
        let markers = self.prefabs.iter().flat_map(|prefab| &prefab.markers).map(|marker| &marker.area);
        let prefabs = self.prefabs.iter().map(|prefab| &prefab.area).chain(markers);
        let mut areas = self.leaves.iter().chain(&self.rooms).chain(prefabs);
        let overhangs = |area: &&Rect| {
            area.x.saturating_add(area.w) > self.width || area.y.saturating_add(area.h) > self.height
        };
        if let Some(Rect { x, y, w, h }) = areas.find(overhangs) {
            refuse!("the {w}x{h} leaf, room, prefab or marker at [{x}, {y}] is not all in the map");
        }
        if self.rooms.iter().map(|room| u64::from(room.w * room.h)).sum::<u64>() > 2 * self.tiles.len() as u64
        {
            refuse!("its rooms lie on one another, and cover the map more than twice");
        }
        match self.links.iter().flatten().find(|room| **room as usize >= self.rooms.len()) {
            Some(room) => {
                refuse!("a link names room {room}, and there are {}, counted from 0", self.rooms.len())
            }
            None => Ok(()),
        }
    }

    /// Whether every lock can be opened, by one who picks up each key that can be reached.
    fn can_be_solved(&self) -> bool {
        let mut shut = HashMap::<usize, usize>::new();
        let mut keys = HashMap::<usize, Vec<usize>>::new();
        for lock in &self.locks {
            *shut.entry(self.index(lock.door)).or_default() += 1;
            keys.entry(self.index(lock.key)).or_default().push(self.index(lock.door));
        }
        let mut is_met = vec![false; self.tiles.len()];
        let mut frontier = vec![self.index(self.start)];
        is_met[frontier[0]] = true;
        while let Some(index) = frontier.pop() {
            if self.tiles[index] == Tile::Solid || shut.get(&index).is_some_and(|locks| *locks > 0) {
                continue;
            }
            for door in keys.remove(&index).into_iter().flatten() {
                shut.entry(door).and_modify(|locks| *locks -= 1);
                frontier.extend(is_met[door].then_some(door));
            }
            frontier.extend(
                self.beside(index).into_iter().filter(|next| !std::mem::replace(&mut is_met[*next], true)),
            );
        }
        keys.is_empty()
    }

    /// A lock whose door can be walked around, with every lock shut.
    fn needless_lock(&self) -> Option<&Lock> {
        let shut = HashSet::<_>::from_iter(self.locks.iter().map(|lock| self.index(lock.door)));
        let is_open = |index: &usize| self.tiles[*index] != Tile::Solid && !shut.contains(index);
        let mut parts = Parts::new(self.tiles.len());
        for index in (0..self.tiles.len()).filter(is_open) {
            self.beside(index)
                .into_iter()
                .filter(is_open)
                .for_each(|next| _ = parts.join([index as u32, next as u32]));
        }
        self.locks.iter().find(|lock| {
            let sides = Vec::from_iter(self.beside(self.index(lock.door)).into_iter().filter(is_open));
            sides.len() > 1
                && HashSet::<_>::from_iter(sides.iter().map(|side| parts.leader(*side as u32))).len() == 1
        })
    }

    /// Names each promise that an edit has broken, if any.
    pub(crate) fn review(&self) -> Option<String> {
        let keys = self.locks.iter().map(|lock| lock.key);
        let standing = Vec::from_iter(
            self.things
                .iter()
                .map(|thing| thing.at)
                .chain(keys)
                .chain(BTreeSet::from([self.start, self.exit])),
        );
        let distances = self.distances();
        let mut seen = HashSet::new();
        let flaws = [
            self.area()
                .places()
                .find(|at| self.at(*at) != Tile::Solid && distances.steps[self.index(*at)] == UNREACHED)
                .map(|at| format!("the floor at {at:?} cannot be reached")),
            standing
                .iter()
                .find(|at| matches!(self.at(**at), Tile::Solid | Tile::Door))
                .map(|at| format!("what stands at {at:?} is not on floor")),
            standing.iter().find(|at| !seen.insert(**at)).map(|at| format!("two things share {at:?}")),
            self.locks
                .iter()
                .find(|lock| self.at(lock.door) != Tile::Door)
                .map(|lock| format!("the lock at {:?} has no door", lock.door)),
            self.needless_lock().map(|lock| format!("the lock at {:?} can be walked around", lock.door)),
            (!self.can_be_solved()).then(|| "a key cannot be reached".into()),
        ];
        let flaws = Vec::from_iter(flaws.into_iter().flatten());
        (!flaws.is_empty()).then(|| format!("the dungeon breaks its rules: {}", flaws.join("; ")))
    }
}
