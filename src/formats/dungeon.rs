//! Dungeons as JSON and PNG.

use std::io::{self, Write};

use serde::Serialize;

use crate::{Dungeon, Rect, Tile};

#[derive(Serialize)]
struct File<'a> {
    version: u32,
    seed: String,
    width: u32,
    height: u32,
    tiles: Vec<String>,
    leaves: &'a [Rect],
    rooms: &'a [Rect],
    links: &'a [[u32; 2]],
}

pub fn json(dungeon: &Dungeon, seed: u64, mut out: impl Write) -> io::Result<()> {
    let Dungeon { width, height, leaves, rooms, links, .. } = dungeon;
    let text = |row: &[Tile]| row.iter().map(|tile| char::from(*tile as u8)).collect();
    let tiles = dungeon.tiles.chunks_exact(*width as usize).map(text).collect();
    let file = File {
        version: 1,
        seed: seed.to_string(),
        width: *width,
        height: *height,
        tiles,
        leaves,
        rooms,
        links,
    };
    serde_json::to_writer_pretty(&mut out, &file)?;
    writeln!(out)
}

/// A map with up to 16 pixels to a tile, fewer as it grows.
pub fn png(dungeon: &Dungeon, out: impl Write) -> io::Result<()> {
    let scale = (4096 / dungeon.width.max(dungeon.height)).clamp(1, 16);
    let row = |pixel_y: u32| {
        let (y, down) = (i64::from(pixel_y / scale), pixel_y % scale);
        let tile_pixels = move |x: i64| {
            let tile = dungeon.tile(x, y);
            let colour: [u8; 3] = match tile {
                Tile::Room => [226, 203, 160],
                Tile::Hall => [190, 132, 94],
                Tile::Solid if dungeon.is_wall(x, y) => [92, 100, 118],
                Tile::Solid => [20, 24, 33],
            };
            let [wall_west, wall_north] =
                [(x - 1, y), (x, y - 1)].map(|(x, y)| dungeon.tile(x, y) == Tile::Solid);
            (0..scale).flat_map(move |across| {
                let shadowed = (wall_west && across < scale / 4) || (wall_north && down < scale / 4);
                let percent = match tile {
                    Tile::Solid => 100,
                    _ if shadowed => 70,
                    _ if scale >= 8 && (across == 0 || down == 0) => 88,
                    _ => 100,
                };
                colour.map(|channel| (u32::from(channel) * percent / 100) as u8)
            })
        };
        (0..dungeon.width.into()).flat_map(tile_pixels).collect::<Vec<_>>()
    };
    let size = [dungeon.width * scale, dungeon.height * scale];
    super::png::write(out, size, super::png::RGB, (0..size[1]).map(row))
}
