//! An asteroid level as JSON, and as a picture.

use super::format::{Job, commit_file};
use super::{Bitmap, Notes, json, png};
use crate::art::{Canvas, SpriteCache};
use crate::asteroids::Level;
use crate::base::Result;
use crate::compute::Backend;

/// The longest side of a level's picture, in pixels, if no resolution is given.
const MAX_DEFAULT_SIDE: u32 = 4096;

pub async fn save_json(job: Job<'_>) -> Result<Notes> {
    let level = job.world.level().ok_or_else(|| job.missing_layer())?;
    commit_file(job.out, job.path, |out| json::write(level, out))
}

pub async fn save_png(job: Job<'_>) -> Result<Notes> {
    let level = job.world.level().ok_or_else(|| job.missing_layer())?;
    let Bitmap { size, pixels } = picture(level, job.world.backend(), job.options.resolution).await?;
    commit_file(job.out, job.path, |out| png::write_rgb(out, size, &pixels))
}

/// Draws a whole level, to fit in `max_size` pixels. With no `max_size`, a pixel is a unit unless the level is very large.
pub async fn picture(level: &Level, backend: &Backend, max_size: Option<[u32; 2]>) -> Result<Bitmap> {
    let default_size = [level.width, level.height].map(|side| side.min(MAX_DEFAULT_SIDE));
    let mut canvas = Canvas::new(level, max_size.unwrap_or(default_size));
    let sprites = SpriteCache::new(backend)?.sprites(level, &[], canvas.units_per_pixel()).await?;
    Ok(Bitmap { size: canvas.size(), pixels: canvas.draw(&sprites) })
}
