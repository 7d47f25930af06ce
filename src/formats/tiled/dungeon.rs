//! A floor of a dungeon or a cave as a Tiled map.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Value, json};

use super::contents::{marker, things};
use super::labels::Labels;
use super::object_ids::ObjectIds;
use super::palette::Palette;
use super::{Contents, Map, merged, object, properties};
use crate::art::tiles::{Face, lock_colour};
use crate::base::{Result, Transaction};
use crate::dungeon::references::Part;
use crate::dungeon::{Dungeon, Prefab, Rect, RoomRole};
use crate::formats::json::Streamed;
use crate::formats::{Notes, Options};

/// Of the layers of plain rectangles, which would otherwise show in the rock around a room that is no rectangle.
const FAINT: f64 = 0.05;

/// The gids of the stairs, the locks and the keys, and of the doors if scenery covers them.
fn fixtures(map: &Dungeon, palette: &Palette) -> HashMap<[u32; 2], u32> {
    let doors = map.doors.iter().filter(|_| palette.has_corner_set()).map(|at| (*at, Face::of(map, *at)));
    let class = |face| match face {
        Face::Lock(_) => "lock",
        Face::Key(_) => "key",
        _ => face.class().unwrap_or_default(),
    };
    doors
        .chain(Face::marks(map))
        .filter_map(|(at, face)| Some((at, palette.figure(face, class(face))?)))
        .collect()
}

pub fn dungeon(
    map: &Dungeon,
    seed: &str,
    path: &Path,
    options: &Options,
    out: &mut Transaction,
) -> Result<Notes> {
    let palette = &Palette::new(path, options, out)?;
    let [across, down] = palette.tile_size;
    let ids = &ObjectIds::of(map);
    let labels = Labels::of(map, ids);
    let pixels = |area| palette.in_pixels(area);
    let square =
        |kind: &str, [x, y]: [u32; 2], more| object(kind, "", pixels(Rect { x, y, w: 1, h: 1 }), more);
    let lock_at: HashMap<_, _> = map.locks.iter().map(|lock| lock.door).zip(0..).collect();
    let of_lock = |index: usize| {
        let [red, green, blue] = lock_colour(index);
        properties([("lock", index.into()), ("colour", format!("#{red:02x}{green:02x}{blue:02x}").into())])
    };
    let mut neighbours = vec![Vec::new(); map.rooms.len()];
    for (from, to) in map.links.iter().flat_map(|[a, b]| [(a, b), (b, a)]) {
        neighbours[*from as usize].push(*to);
    }
    let room = |(index, RoomRole { role, depth }): (usize, RoomRole)| {
        let links = Vec::from_iter(neighbours[index].iter().map(u32::to_string)).join(",");
        let own = [
            ("index", index.into()),
            ("links", links.into()),
            ("role", json!(role)),
            ("depth", depth.into()),
        ];
        labels.put_on(Part::Room(index), object("room", "", pixels(map.rooms[index]), properties(own)))
    };
    let door = |(index, at): (usize, &[u32; 2])| {
        let own = lock_at.get(at).map_or(Value::Null, |lock| of_lock(*lock));
        labels.put_on(Part::Door(index), square("door", *at, own))
    };
    let ends = [(Part::Start, "start", map.start), (Part::Exit, "exit", map.exit)];
    let end = |(part, kind, at)| labels.put_on(part, square(kind, at, json!({ "name": kind })));
    let keys = map.locks.iter().enumerate().map(|(index, lock)| square("key", lock.key, of_lock(index)));
    let prefab = |(index, Prefab { name, area, mirrored, turns, .. }): (usize, &Prefab)| {
        let own = properties([("mirrored", json!(mirrored)), ("turns", json!(turns))]);
        labels.put_on(Part::Prefab(index), object("prefab", name, pixels(*area), own))
    };
    let fixtures = fixtures(map, palette);
    let fixture = |at| {
        let sconce = || palette.figure(Face::sconce(map, at).filter(|_| palette.is_built_in())?, "");
        fixtures.get(&at).copied().or_else(sconce).unwrap_or(0)
    };

    let floor = map
        .floor
        .into_iter()
        .flat_map(|[floor, floors]| [("floor", floor.into()), ("floors", floors.into())]);
    let own = properties([("seed", seed.into())].into_iter().chain(floor));
    let mut tiled = Map::new([map.width, map.height], palette.tile_size, palette.tileset.clone(), own);
    let grid =
        |name: &str| json!({ "type": "tilelayer", "name": name, "width": map.width, "height": map.height });
    let places = || map.area().places();
    tiled.add(grid("tiles"), Contents::Data(Streamed::new(places().map(|at| palette.tile(map, at)))));
    let offset = palette.has_corner_set().then(|| json!({ "offsetx": across / 2, "offsety": down / 2 }));
    let scenery = merged(grid("scenery"), offset.into());
    let scenery_tiles = || Contents::Data(Streamed::new(places().map(|at| palette.scenery(map, at))));
    if palette.has_corner_set() {
        tiled.add(scenery.clone(), scenery_tiles());
    }
    let opacity = if palette.is_built_in() { FAINT } else { 1.0 };
    tiled.add_objects("rooms", "#6aa0ff", map.roles().into_iter().enumerate().map(room))["opacity"] =
        opacity.into();
    tiled.add_objects("doors", "#ffb050", map.doors.iter().enumerate().map(door));
    tiled.add_objects("spawn", "#46dc78", ends.into_iter().map(end));
    tiled.add_objects("keys", "#ffe030", keys);
    tiled.add_objects("prefabs", "#d080ff", map.prefabs.iter().enumerate().map(prefab))["opacity"] =
        opacity.into();
    // These come late, so that the first release's layers keep their numbers.
    if palette.is_built_in() {
        tiled.add(scenery, scenery_tiles());
    }
    if !fixtures.is_empty() {
        tiled.add(grid("fixtures"), Contents::Data(Streamed::new(places().map(fixture))));
    }

    let markers = map.prefabs.iter().flat_map(|prefab| &prefab.markers);
    let markers = Vec::from_iter(markers.map(|each| marker(each, palette, ids)));
    if !markers.is_empty() {
        tiled.add_objects("markers", "#60e0e0", markers.into_iter());
    }
    debug_assert_eq!(tiled.next_object_id(), ids.first_thing, "the layers are in the order of the ids");
    tiled.add_objects("things", "#ff6a6a", things(map, palette, ids));
    Ok([tiled.save(path, out)?, palette.warnings(map)].concat())
}
