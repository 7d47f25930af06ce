//! Dungeons as JSON and PNG.

use std::io::{self, Write};

use serde_json::json;

use crate::art::tiles;
use crate::model::dungeon::{Dungeon, Tile};

pub fn json(map: &Dungeon, seed: u64, out: impl Write) -> io::Result<()> {
    let text = |row: &[Tile]| String::from_iter(row.iter().map(|tile| char::from(*tile as u8)));
    let content = json!({
        "version": 1, "seed": seed.to_string(), "width": map.width, "height": map.height,
        "tiles": Vec::from_iter(map.tiles.chunks_exact(map.width as usize).map(text)),
        "leaves": map.leaves, "rooms": map.rooms, "doors": map.doors, "links": map.links,
        "start": map.start, "exit": map.exit, "locks": map.locks,
    });
    super::json::write(&content, out)
}

/// Pixels to a tile: 16, or fewer if the map would not fit in `room`.
pub fn tile_side(map: &Dungeon, [width, height]: [u32; 2]) -> u32 {
    (width / map.width).min(height / map.height).clamp(1, 16)
}

pub fn png(map: &Dungeon, out: impl Write) -> io::Result<()> {
    let (size, rows) = tiles::rows(map, tile_side(map, [4096; 2]));
    super::png::write(out, size, super::png::RGB, rows)
}
