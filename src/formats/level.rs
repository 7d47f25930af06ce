//! Levels as a picture and as sprites.

use std::path::Path;

use super::png::save_image;
use super::{Bitmap, Options};
use crate::art::{Canvas, Rock, SpriteCache};
use crate::base::Result;
use crate::compute::{Backend, Executor};
use crate::model::level::Level;

const MAX_PICTURE_SIDE: u32 = 4096;

/// The whole field: a pixel a unit, or less if that would not fit in `room`.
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
