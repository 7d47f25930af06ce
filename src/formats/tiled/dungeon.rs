//! A floor of a dungeon or a cave as a Tiled map.
//!
//! The tile layers come first. `tiles` has a tile for each place, `scenery` draws over those to suit their neighbours,
//! and `fixtures` has the stairs, locks, keys and sconces. Then come the object layers, which a game reads: `rooms`,
//! `doors`, `spawn`, `keys`, `prefabs`, `markers` and `things`.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Value, json};

use super::contents::{marker, things};
use super::labels::Labels;
use super::map::Map;
use super::object_ids::ObjectIds;
use super::palette::{Palette, generated_sheet_path};
use super::parts::{object, properties};
use super::write_map;
use crate::art::tiles::{Face, lock_colour};
use crate::base::Result;
use crate::dungeon::references::Part;
use crate::dungeon::{Dungeon, Prefab, Rect, RoomRole};
use crate::formats::dungeon::{floor_of, seed_of};
use crate::formats::format::{Job, Paths, companion_note};
use crate::formats::{Forecast, Notes, Options};

/// The opacity of the rectangles of rooms and prefabs, over the generated tiles. They would otherwise show in the rock
/// around a room that is no rectangle.
const RECTANGLE_OPACITY: f64 = 0.05;

/// The map's file, and its tile sheet unless the user has given a tileset.
pub fn paths(path: &Path, _: &Forecast, options: &Options) -> Result<Paths> {
    let mut paths = Paths::one(path);
    if options.tileset.image.is_none() {
        paths.shared.push(generated_sheet_path(path));
    }
    Ok(paths)
}

pub async fn save(job: Job<'_>) -> Result<Notes> {
    let floor = &*floor_of(&job)?;
    let Job { world, path, options, mut out, .. } = job;
    let palette = &Palette::new(path, options, &mut out)?;
    let ids = &ObjectIds::of(floor);
    let objects = Objects { floor, palette, ids, labels: Labels::of(floor, ids) };

    let mut own = vec![("seed", seed_of(floor, world.seed()).into())];
    if let Some([number, count]) = floor.floor {
        own.extend([("floor", number.into()), ("floors", count.into())]);
    }
    let size = [floor.width, floor.height];
    let mut map = Map::new(size, palette.tile_size, palette.tileset.clone(), properties(own));
    add_tile_layers(&mut map, floor, palette);
    objects.add_layers(&mut map);
    let mut notes = write_map(&map, path, &mut out)?;
    notes.extend(palette.warnings(floor));
    out.commit(path)?;
    if palette.is_built_in() {
        notes.push(companion_note(&generated_sheet_path(path)));
    }
    Ok(notes)
}

fn add_tile_layers<'a>(map: &mut Map<'a>, floor: &'a Dungeon, palette: &'a Palette) {
    let places = || floor.area().positions();
    map.add_tiles("tiles", places().map(|at| palette.tile_gid(floor, at)));

    if palette.is_built_in() || palette.has_corner_set() {
        let scenery = map.add_tiles("scenery", places().map(|at| palette.scenery_gid(floor, at)));
        if palette.has_corner_set() {
            let [tile_width, tile_height] = palette.tile_size;
            scenery.head["offsetx"] = json!(tile_width / 2);
            scenery.head["offsety"] = json!(tile_height / 2);
        }
    }

    let fixtures = fixture_gids(floor, palette);
    if !fixtures.is_empty() {
        let gid =
            move |at| fixtures.get(&at).copied().or_else(|| sconce_gid(floor, palette, at)).unwrap_or(0);
        map.add_tiles("fixtures", places().map(gid));
    }
}

/// The gids of the stairs, the locks and the keys, and of the doors if scenery covers them, by their places.
fn fixture_gids(floor: &Dungeon, palette: &Palette) -> HashMap<[u32; 2], u32> {
    let mut faces = Vec::new();
    if palette.has_corner_set() {
        faces.extend(floor.doors.iter().map(|at| (*at, Face::of(floor, *at))));
    }
    faces.extend(Face::marks(floor));

    let mut gids = HashMap::new();
    for (at, face) in faces {
        let class = match face {
            Face::Lock(_) => "lock",
            Face::Key(_) => "key",
            _ => face.class().unwrap_or_default(),
        };
        if let Some(gid) = palette.figure_gid(face, class) {
            gids.insert(at, gid);
        }
    }
    gids
}

/// The gid of the sconce on a wall, if it has one. Only the generated tiles have sconces.
fn sconce_gid(floor: &Dungeon, palette: &Palette, at: [u32; 2]) -> Option<u32> {
    if !palette.is_built_in() {
        return None;
    }
    palette.figure_gid(Face::sconce(floor, at)?, "")
}

/// What is needed to make the objects of a floor's map.
struct Objects<'a> {
    floor: &'a Dungeon,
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
            let room = object("room", "", self.palette.in_pixels(self.floor.rooms[index]), properties(own));
            self.labels.put_on(Part::Room(index), room)
        })
    }

    fn doors(&self) -> impl ExactSizeIterator<Item = Value> {
        let lock_at: HashMap<_, _> = self.floor.locks.iter().map(|lock| lock.door).zip(0..).collect();
        self.floor.doors.iter().enumerate().map(move |(index, at)| {
            let own = lock_at.get(at).map_or(Value::Null, |lock| lock_properties(*lock));
            self.labels.put_on(Part::Door(index), self.square("door", *at, own))
        })
    }

    /// The start or the exit, whose name and type are both `kind`.
    fn end(&self, part: Part, kind: &str, at: [u32; 2]) -> Value {
        self.labels.put_on(part, self.square(kind, at, json!({ "name": kind })))
    }

    fn keys(&self) -> impl ExactSizeIterator<Item = Value> {
        self.floor
            .locks
            .iter()
            .enumerate()
            .map(|(index, lock)| self.square("key", lock.key, lock_properties(index)))
    }

    fn prefabs(&self) -> impl ExactSizeIterator<Item = Value> {
        self.floor.prefabs.iter().enumerate().map(|(index, Prefab { name, area, mirrored, turns, .. })| {
            let own = properties([("mirrored", json!(mirrored)), ("turns", json!(turns))]);
            self.labels
                .put_on(Part::Prefab(index), object("prefab", name, self.palette.in_pixels(*area), own))
        })
    }
}

/// The custom properties that a locked door and its key both have. `index` is the lock's.
fn lock_properties(index: usize) -> Value {
    let [red, green, blue] = lock_colour(index);
    properties([("lock", index.into()), ("colour", format!("#{red:02x}{green:02x}{blue:02x}").into())])
}
