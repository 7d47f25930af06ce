//! A floor of a dungeon or a cave as JSON, and as a picture.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::format::{Job, commit_file};
use super::json::{self, Streamed};
use super::{Notes, png};
use crate::art::tiles;
use crate::base::{Result, refuse};
use crate::dungeon::{Dungeon, Lock, NamedKey, OneWayDoor, Prefab, Rect, RoomRole, Thing, Tile};

/// The longest side of a floor's picture, in pixels, unless the floor has more tiles than that.
const MAX_PICTURE_SIDE: u32 = 4096;
/// The side of a tile in a picture that has room for it, in pixels.
const MAX_TILE_SIDE: u32 = 16;

/// One entry of a file's `rooms`.
#[derive(Serialize)]
struct Room<'a> {
    #[serde(flatten)]
    area: Rect,
    #[serde(flatten)]
    role: RoomRole,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
}

/// One entry of a file's `locks`.
#[derive(Serialize)]
struct NamedLock<'a> {
    #[serde(flatten)]
    lock: Lock,
    /// The name of the lock's key.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
}

/// The lists that only a floor with a flow has.
#[derive(Serialize)]
struct FlowLists<'a> {
    /// Always true. It tells a reader that these keys, and the rooms' names, are not a designer's own.
    has_flow: bool,
    keys: &'a [NamedKey],
    secret_doors: &'a [[u32; 2]],
    one_way_doors: &'a [OneWayDoor],
}

/// A floor's JSON, with its keys in their order. The manual's page on dungeons says what each holds.
#[derive(Serialize)]
struct DungeonFile<'a> {
    version: u32,
    seed: &'a str,
    width: u32,
    height: u32,
    tiles: Streamed<'a, String>,
    leaves: &'a [Rect],
    rooms: Vec<Room<'a>>,
    doors: &'a [[u32; 2]],
    links: &'a [[u32; 2]],
    start: [u32; 2],
    exit: [u32; 2],
    locks: Vec<NamedLock<'a>>,
    #[serde(flatten)]
    flow: Option<FlowLists<'a>>,
    prefabs: &'a [Prefab],
    things: &'a [Thing],
    floor: u32,
    floors: u32,
}

/// The number of the floor that a file is to hold, of those in `floors`. A file holds only one, and the others must not
/// be dropped unasked, so one of several must be `wanted`. `other_remedy` starts the advice that is given if none is.
pub fn chosen_floor(
    floors: RangeInclusive<u32>,
    wanted: Option<u32>,
    path: &Path,
    other_remedy: &str,
) -> Result<u32> {
    let (first, last) = floors.into_inner();
    let path = path.display();
    match wanted {
        Some(floor) if (first..=last).contains(&floor) => Ok(floor),
        Some(floor) if first == last => {
            refuse!(Output: "cannot write {path}: there is no floor {floor}, only floor {first}")
        }
        Some(floor) => {
            refuse!(Output: "cannot write {path}: there is no floor {floor}, only {first} to {last}")
        }
        None if first == last => Ok(first),
        None => {
            refuse!(Output: "{path} can hold one of the {last} floors: {other_remedy}choose one with the option `floor`")
        }
    }
}

/// The floor that a job is to write.
pub fn floor_of(job: &Job) -> Result<Arc<Dungeon>> {
    let numbers = job.world.floor_numbers().ok_or_else(|| job.missing_layer())?;
    let number = chosen_floor(numbers, job.options.floor, job.path, "")?;
    job.world.floor(number).cloned().ok_or_else(|| job.missing_layer())
}

/// The seed that a floor's file states: that of the file which the floor was loaded from, or else the recipe's.
pub fn seed_of(map: &Dungeon, recipe_seed: u64) -> String {
    match map.loaded.as_ref().and_then(|json| json.get("seed")) {
        Some(Value::String(seed)) => seed.clone(),
        Some(seed) => seed.to_string(),
        None => recipe_seed.to_string(),
    }
}

pub async fn save_json(job: Job<'_>) -> Result<Notes> {
    let map = floor_of(&job)?;
    let seed = seed_of(&map, job.world.seed());
    commit_file(job.out, job.path, |out| write_json(&map, &seed, out))
}

fn write_json(map: &Dungeon, seed: &str, out: impl Write) -> io::Result<()> {
    let Dungeon { width, height, start, exit, .. } = *map;
    let Dungeon { leaves, doors, links, keys, secret_doors, one_way_doors, prefabs, things, .. } = map;
    let text = |row: &[Tile]| String::from_iter(row.iter().map(|tile| char::from(*tile as u8)));
    let tiles = Streamed::new(map.tiles.chunks_exact(width as usize).map(text));
    let room = |(index, role)| Room { area: map.rooms[index], role, name: map.room_name(index) };
    let rooms = map.roles().into_iter().enumerate().map(room).collect();
    let locks = map.locks.iter().map(|&lock| NamedLock { lock, name: map.key_name(lock.key) }).collect();
    let [floor, floors] = map.floor.unwrap_or([1, 1]);
    let file = DungeonFile {
        version: Dungeon::VERSION,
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
        flow: map.has_flow().then_some(FlowLists { has_flow: true, keys, secret_doors, one_way_doors }),
        prefabs,
        things,
        floor,
        floors,
    };
    let Some(loaded) = &map.loaded else { return json::write(&file, out) };
    let mut file = serde_json::to_value(file)?;
    keep_extra_keys(&mut file, loaded);
    json::write(&file, out)
}

/// Adds to `own` the keys, at any depth, that only the `loaded` JSON has. What a user added to a file so survives loading
/// and saving it.
fn keep_extra_keys(own: &mut Value, loaded: &Value) {
    match (own, loaded) {
        (Value::Object(own), Value::Object(loaded)) => {
            for (key, value) in loaded {
                let own = own.entry(key).or_insert_with(|| value.clone());
                keep_extra_keys(own, value);
            }
        }
        (Value::Array(own), Value::Array(loaded)) => {
            for (own, loaded) in own.iter_mut().zip(loaded) {
                keep_extra_keys(own, loaded);
            }
        }
        _ => {}
    }
}

/// The side of a tile, in pixels, at which a floor's picture fits in this width and height. It is at least 1.
pub fn tile_side(map: &Dungeon, [width, height]: [u32; 2]) -> u32 {
    (width / map.width).min(height / map.height).clamp(1, MAX_TILE_SIDE)
}

pub async fn save_png(job: Job<'_>) -> Result<Notes> {
    let map = floor_of(&job)?;
    let (size, rows) = tiles::picture_rows(&map, tile_side(&map, [MAX_PICTURE_SIDE; 2]));
    commit_file(job.out, job.path, |out| png::write(out, size, png::RGB, rows))
}
