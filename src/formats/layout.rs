//! Dungeons as JSON and PNG, and levels as a picture.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;

use super::Bitmap;
use super::json::Streamed;
use crate::art::{Canvas, SpriteCache, tiles};
use crate::asteroids::Level;
use crate::base::Result;
use crate::compute::Backend;
use crate::dungeon::{Dungeon, Lock, Prefab, Rect, RoomRole, Thing, Tile};

const MAX_PICTURE_SIDE: u32 = 4096;

#[derive(Serialize)]
struct Room {
    #[serde(flatten)]
    area: Rect,
    #[serde(flatten)]
    role: RoomRole,
}

#[derive(Serialize)]
struct DungeonFile<'a> {
    version: u32,
    seed: &'a str,
    width: u32,
    height: u32,
    tiles: Streamed<'a, String>,
    leaves: &'a [Rect],
    rooms: Vec<Room>,
    doors: &'a [[u32; 2]],
    links: &'a [[u32; 2]],
    start: [u32; 2],
    exit: [u32; 2],
    locks: &'a [Lock],
    prefabs: &'a [Prefab],
    things: &'a [Thing],
    floor: u32,
    floors: u32,
}

/// Adds the keys that only the `loaded` JSON has.
fn keep_extras(own: &mut Value, loaded: &Value) {
    match (own, loaded) {
        (Value::Object(own), Value::Object(loaded)) => {
            loaded
                .iter()
                .for_each(|(key, value)| keep_extras(own.entry(key).or_insert_with(|| value.clone()), value));
        }
        (Value::Array(own), Value::Array(loaded)) => {
            own.iter_mut().zip(loaded).for_each(|(own, loaded)| keep_extras(own, loaded))
        }
        _ => {}
    }
}

/// That of the file which it was loaded from, if it was.
pub fn seed_of(map: &Dungeon, recipes: u64) -> String {
    let loaded = map.loaded.as_ref().and_then(|json| json.get("seed"));
    loaded.map_or(recipes.to_string(), |seed| seed.as_str().map_or_else(|| seed.to_string(), str::to_owned))
}

pub fn dungeon_json(map: &Dungeon, seed: &str, out: impl Write) -> io::Result<()> {
    let Dungeon { width, height, start, exit, .. } = *map;
    let Dungeon { leaves, doors, links, locks, prefabs, things, .. } = map;
    let text = |row: &[Tile]| String::from_iter(row.iter().map(|tile| char::from(*tile as u8)));
    let tiles = Streamed::new(map.tiles.chunks_exact(width as usize).map(text));
    let rooms = map.rooms.iter().zip(map.roles()).map(|(area, role)| Room { area: *area, role }).collect();
    let [floor, floors] = map.floor.unwrap_or([1, 1]);
    let version = Dungeon::VERSION;
    let file = DungeonFile {
        version,
        seed,
        width,
        height,
        tiles,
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
        floors,
    };
    let Some(loaded) = &map.loaded else { return super::json::write(&file, out) };
    let mut file = serde_json::to_value(file)?;
    keep_extras(&mut file, loaded);
    super::json::write(&file, out)
}

/// Pixels to a tile: 16, or fewer if the map would not fit in `room`.
pub fn tile_side(map: &Dungeon, [width, height]: [u32; 2]) -> u32 {
    (width / map.width).min(height / map.height).clamp(1, 16)
}

pub fn dungeon_png(map: &Dungeon, out: impl Write) -> io::Result<()> {
    let (size, rows) = tiles::rows(map, tile_side(map, [4096; 2]));
    super::png::write(out, size, super::png::RGB, rows)
}

/// A level's whole field: a pixel a unit, or less if that would not fit in `room`.
pub async fn picture(level: &Level, backend: &Backend, room: Option<[u32; 2]>) -> Result<Bitmap> {
    let whole = [level.width, level.height].map(|side| side.min(MAX_PICTURE_SIDE));
    let mut canvas = Canvas::new(level, room.unwrap_or(whole));
    let sprites = SpriteCache::new(backend)?.sprites(level, &[], canvas.pitch()).await?;
    Ok((canvas.size(), canvas.draw(&sprites)))
}
