//! A floor of a dungeon or a cave as a Tiled map.
//!
//! The tile layers come first. `tiles` has a tile for each place, `scenery` draws over those to suit their neighbours,
//! and `fixtures` has the stairs, locks, keys and sconces. A place with several fixtures has the others in `fixtures_2`
//! and so on. Then come the object layers, which a game reads: `rooms`, `doors`, `spawn`, `keys`, `prefabs`, `markers`
//! and `things`.

use std::rc::Rc;

use serde_json::{Value, json};

use super::contents::{marker, things};
use super::labels::Labels;
use super::map::Map;
use super::object_ids::ObjectIds;
use super::parts::{merged, object, properties};
use super::tileset::tileset;
use super::write_map;
use crate::art::tiles::{DoorKind, Dressing};
use crate::base::{Choice, Result};
use crate::dungeon::flow::syntax::quoted;
use crate::dungeon::references::Part;
use crate::dungeon::{Dungeon, Prefab, Rect, RoomRole};
use crate::formats::Notes;
use crate::formats::dungeon::{floor_of, seed_of};
use crate::formats::format::Job;
use crate::formats::palette::{Palette, hex};

/// The opacity of the rectangles of rooms and prefabs, over the generated tiles. They would otherwise show in the rock
/// around a room that is no rectangle.
const RECTANGLE_OPACITY: f64 = 0.05;

pub async fn save(job: Job<'_>) -> Result<Notes> {
    let floor = &*floor_of(&job)?;
    let Job { world, path, options, mut out, .. } = job;
    let palette = &Palette::new(path, options, &mut out)?;
    let dressing = &Dressing::of(floor);
    let ids = &ObjectIds::of(dressing);
    let objects = Objects { floor, dressing, palette, ids, labels: Labels::of(floor, ids) };

    let mut own = vec![("seed", seed_of(floor, world.seed()).into())];
    if let Some([number, count]) = floor.floor {
        own.extend([("floor", number.into()), ("floors", count.into())]);
    }
    let size = [floor.width, floor.height];
    let mut map =
        Map::new(size, palette.tile_size, tileset(palette, &options.tileset, path)?, properties(own));
    add_tile_layers(&mut map, dressing, palette);
    objects.add_layers(&mut map);
    let mut notes = write_map(&map, path, &mut out)?;
    notes.extend(palette.warnings(std::slice::from_ref(dressing)));
    out.commit(path)?;
    notes.extend(palette.sheet_note(path));
    Ok(notes)
}

fn add_tile_layers<'a>(map: &mut Map<'a>, floor: &'a Dressing, palette: &'a Palette) {
    let places = || floor.map.area().positions();
    map.add_tiles("tiles", places().map(|at| palette.tile_gid(floor, at)));

    if palette.is_built_in() || palette.has_corner_set() {
        let scenery = map.add_tiles("scenery", places().map(|at| palette.scenery_gid(floor, at)));
        if palette.has_corner_set() {
            let [tile_width, tile_height] = palette.tile_size;
            scenery.head["offsetx"] = json!(tile_width / 2);
            scenery.head["offsety"] = json!(tile_height / 2);
        }
    }

    let fixtures = Rc::new(palette.fixture_gids(floor));
    for depth in 0..fixtures.values().map(Vec::len).max().unwrap_or(0) {
        let name = if depth == 0 { "fixtures".into() } else { format!("fixtures_{}", depth + 1) };
        let fixtures = fixtures.clone();
        let gid = move |at| fixtures.get(&at).and_then(|pile| pile.get(depth)).copied().unwrap_or(0);
        map.add_tiles(&name, places().map(gid));
    }
}

/// What is needed to make the objects of a floor's map.
struct Objects<'a> {
    floor: &'a Dungeon,
    dressing: &'a Dressing<'a>,
    palette: &'a Palette,
    ids: &'a ObjectIds,
    labels: Labels<'a>,
}

impl Objects<'_> {
    /// Adds the object layers, in the order that [`ObjectIds`] counts on.
    fn add_layers<'m>(&'m self, map: &mut Map<'m>) {
        let Self { floor, palette, ids, .. } = *self;
        let opacity = if palette.is_built_in() { RECTANGLE_OPACITY } else { 1.0 };
        let rooms = map.add_objects("rooms", "#6aa0ff", self.rooms());
        rooms.head["opacity"] = json!(opacity);
        map.add_objects("doors", "#ffb050", self.doors());
        let ends = [self.end(Part::Start, "start", floor.start), self.end(Part::Exit, "exit", floor.exit)];
        map.add_objects("spawn", "#46dc78", ends.into_iter());
        map.add_objects("keys", "#ffe030", self.keys());
        let prefabs = map.add_objects("prefabs", "#d080ff", self.prefabs());
        prefabs.head["opacity"] = json!(opacity);

        let markers = floor.prefabs.iter().flat_map(|prefab| &prefab.markers);
        let markers = Vec::from_iter(markers.map(|each| marker(each, palette, ids)));
        if !markers.is_empty() {
            map.add_objects("markers", "#60e0e0", markers.into_iter());
        }
        debug_assert_eq!(map.next_object_id(), ids.first_thing, "the layers are in the order of the ids");
        map.add_objects("things", "#ff6a6a", things(floor, palette, ids));
    }

    /// An object that covers one tile. `more` has its other keys.
    fn square(&self, kind: &str, [x, y]: [u32; 2], more: Value) -> Value {
        object(kind, "", self.palette.in_pixels(Rect { x, y, w: 1, h: 1 }), more)
    }

    fn rooms(&self) -> impl ExactSizeIterator<Item = Value> {
        let mut neighbours = vec![Vec::new(); self.floor.rooms.len()];
        for &[one, other] in &self.floor.links {
            neighbours[one as usize].push(other);
            neighbours[other as usize].push(one);
        }
        self.floor.roles().into_iter().enumerate().map(move |(index, RoomRole { role, depth })| {
            let links = Vec::from_iter(neighbours[index].iter().map(u32::to_string)).join(",");
            let own = [
                ("index", index.into()),
                ("links", links.into()),
                ("role", json!(role)),
                ("depth", depth.into()),
            ];
            let name = self.floor.room_name(index).unwrap_or_default();
            let room = object("room", name, self.palette.in_pixels(self.floor.rooms[index]), properties(own));
            self.labels.put_on(Part::Room(index), room)
        })
    }

    fn doors(&self) -> impl ExactSizeIterator<Item = Value> {
        self.floor.doors.iter().enumerate().map(|(index, at)| {
            self.labels.put_on(Part::Door(index), self.square("door", *at, self.door_properties(*at)))
        })
    }

    /// The custom properties that say which keys a door needs, and whether it is secret or one-way.
    fn door_properties(&self, at: [u32; 2]) -> Value {
        let keyring = &self.dressing.keyring;
        let numbers = keyring.opening(at);
        let mut own = Vec::new();
        if let Some(first) = numbers.first() {
            own.extend(self.key_properties(*first));
        }
        let names =
            Vec::from_iter(numbers.iter().filter_map(|number| keyring.keys[*number].name).map(quoted));
        if numbers.len() > 1 || !names.is_empty() {
            own.push(("locks", Vec::from_iter(numbers.iter().map(usize::to_string)).join(",").into()));
            own.push(("keys", names.join(",").into()));
        }
        let DoorKind { is_secret, heading } = self.dressing.door_kind(at);
        own.extend(is_secret.then_some(("secret", true.into())));
        own.extend(heading.map(|heading| ("one_way", heading.name().into())));
        properties(own)
    }

    /// The custom properties that the key with this number shares with its doors.
    fn key_properties(&self, number: usize) -> [(&'static str, Value); 2] {
        [("lock", number.into()), ("colour", hex(self.dressing.keyring.keys[number].colour).into())]
    }

    /// The start or the exit, whose name and type are both `kind`.
    fn end(&self, part: Part, kind: &str, at: [u32; 2]) -> Value {
        self.labels.put_on(part, self.square(kind, at, json!({ "name": kind })))
    }

    fn keys(&self) -> impl ExactSizeIterator<Item = Value> {
        self.dressing.keyring.keys.iter().enumerate().map(|(number, key)| {
            let name = json!({ "name": key.name.unwrap_or_default() });
            self.square("key", key.at, merged(name, properties(self.key_properties(number))))
        })
    }

    fn prefabs(&self) -> impl ExactSizeIterator<Item = Value> {
        self.floor.prefabs.iter().enumerate().map(|(index, Prefab { name, area, mirrored, turns, .. })| {
            let own = properties([("mirrored", json!(mirrored)), ("turns", json!(turns))]);
            self.labels
                .put_on(Part::Prefab(index), object("prefab", name, self.palette.in_pixels(*area), own))
        })
    }
}
