//! Dungeons as JSON and PNG, and levels as a picture and as sprites.

use std::io::{self, Write};
use std::path::Path;

use serde_json::json;

use super::png::save_image;
use super::{Bitmap, Options};
use crate::art::{Canvas, Rock, SpriteCache, tiles};
use crate::base::Result;
use crate::compute::{Backend, Executor};
use crate::model::dungeon::{Dungeon, Tile};
use crate::model::level::Level;

const MAX_PICTURE_SIDE: u32 = 4096;

pub fn dungeon_json(map: &Dungeon, seed: u64, out: impl Write) -> io::Result<()> {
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

/// Writes `asteroid_ID.png` for each body, a pixel a unit and centred on its origin, and gives their sizes.
pub async fn sprites(
    level: &Level,
    backend: &Backend,
    folder: &Path,
    options: &Options,
) -> Result<Vec<[u32; 2]>> {
    options.files.make_folder(folder)?;
    let mut executor = Executor::new(backend, &options.monitor)?;
    let mut sizes = Vec::new();
    for (rock, body) in Rock::all(level).into_iter().zip(&level.asteroids) {
        let image = rock.paint(1.0, &mut executor).await?;
        save_image(&image, &folder.join(format!("asteroid_{}.png", body.id)), options)?;
        sizes.push(image.size);
    }
    Ok(sizes)
}
