//! Dungeons as JSON and PNG, and levels as a picture.

use std::io::{self, Write};

use serde::Serialize;

use super::Bitmap;
use super::json::Streamed;
use crate::art::{Canvas, SpriteCache, tiles};
use crate::base::Result;
use crate::compute::Backend;
use crate::model::dungeon::{Dungeon, Lock, Rect, Tile};
use crate::model::level::Level;

const MAX_PICTURE_SIDE: u32 = 4096;

#[derive(Serialize)]
struct DungeonFile<'a> {
    version: u32,
    seed: String,
    width: u32,
    height: u32,
    tiles: Streamed<'a, String>,
    leaves: &'a [Rect],
    rooms: &'a [Rect],
    doors: &'a [[u32; 2]],
    links: &'a [[u32; 2]],
    start: [u32; 2],
    exit: [u32; 2],
    locks: &'a [Lock],
}

pub fn dungeon_json(map: &Dungeon, seed: u64, out: impl Write) -> io::Result<()> {
    let Dungeon { width, height, start, exit, .. } = *map;
    let Dungeon { leaves, rooms, doors, links, locks, .. } = map;
    let text = |row: &[Tile]| String::from_iter(row.iter().map(|tile| char::from(*tile as u8)));
    let tiles = Streamed::new(map.tiles.chunks_exact(width as usize).map(text));
    let seed = seed.to_string();
    let file = DungeonFile {
        version: 1,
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
    };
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
