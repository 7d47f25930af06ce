//! A film of a level or of a dungeon's floor being built, as the viewer plays it back.

use std::path::Path;

use crate::art::{Canvas, SpriteCache, tiles};
use crate::base::Result;
use crate::compute::Backend;
use crate::dungeon::Dungeon;
use crate::formats::gif::{FRAME_TIME, palette_of, record};
use crate::formats::{Bitmap, Options, dungeon};
use crate::ops::playback::Playback;
use crate::recipe::Step;

/// The longest film, in seconds. A playback that would take longer is sped up.
const MAX_SECONDS: f32 = 30.0;
/// The colour of the lines that partition a dungeon, which are shown until it is finished.
const CUT_COLOUR: [u8; 3] = [70, 225, 255];

/// Writes the film of a step that can be played back, to fit in `max_size` pixels.
pub async fn write(
    step: &Step,
    seed: u64,
    backend: &Backend,
    path: &Path,
    max_size: [u32; 2],
    options: &Options,
) -> Result<()> {
    let floor = match step.floor_numbers() {
        Some(floors) => dungeon::chosen_floor(floors, options.floor, path, "")?,
        None => 1,
    };
    // One playback is run to its end first, which gives the film's length and its colours.
    let mut finished = step.playback(seed, backend)?.with_floor(floor);
    let mut playback = step.playback(seed, backend)?.with_floor(floor);
    let seconds = finished.skip_to_the_end().await?;
    let seconds_per_frame = (seconds / MAX_SECONDS).max(1.0) * f32::from(FRAME_TIME) / 100.0;
    let frame_count = (seconds / seconds_per_frame).ceil() as u32;

    let mut canvas = finished.level().map(|level| Canvas::new(level, max_size));
    let is_level = canvas.is_some();
    let mut cache = SpriteCache::new(backend)?;
    let mut draw = async |playback: &Playback| -> Result<Bitmap> {
        if let (Some(level), Some(canvas)) = (playback.level(), &mut canvas) {
            let sprites = cache.sprites(level, &playback.flashes, canvas.units_per_pixel()).await?;
            return Ok(Bitmap { size: canvas.size(), pixels: canvas.draw(&sprites) });
        }
        let map = playback.dungeon().expect("a playback is of a level or of a dungeon");
        Ok(draw_dungeon(map, !playback.finished, max_size))
    };
    let Bitmap { size, pixels: mut colours } = draw(&finished).await?;
    colours.extend((0..=u8::MAX).map(flash_colour));
    colours.push(CUT_COLOUR);

    let mut frames_done = 0;
    let next_frame = async || {
        if playback.finished {
            return Ok(None);
        }
        options.monitor.report(frames_done.min(frame_count), frame_count)?;
        options.monitor.yield_now().await?;
        frames_done += 1;
        playback.advance(seconds_per_frame).await?;
        Ok(Some(draw(&playback).await?.pixels))
    };
    // Only a level has a dark sky, which needs dithering.
    record(path, options, size, palette_of(colours), is_level, next_frame).await
}

/// A colour that a flash may have, from black through orange to near white as `heat` rises. The finished level has no
/// flashes, so these are added to its colours.
fn flash_colour(heat: u8) -> [u8; 3] {
    let whiteness = heat.saturating_sub(200);
    [heat, heat / 3 * 2 + whiteness, heat / 4 + 3 * whiteness]
}

fn draw_dungeon(map: &Dungeon, shows_cuts: bool, max_size: [u32; 2]) -> Bitmap {
    let side = dungeon::tile_side(map, max_size);
    let (size, rows) = tiles::picture_rows(map, side);
    let bytes: Vec<u8> = rows.flatten().collect();
    let mut pixels: Vec<[u8; 3]> = bytemuck::cast_slice(&bytes).to_vec();
    if shows_cuts {
        for cut in &map.cuts {
            // A cut is a rectangle with no width or no height, which is drawn one pixel thick.
            let width = (cut.w * side).max(1) as usize;
            let height = (cut.h * side).max(1);
            for y in cut.y * side..cut.y * side + height {
                pixels[(y * size[0] + cut.x * side) as usize..][..width].fill(CUT_COLOUR);
            }
        }
    }
    Bitmap { size, pixels }
}
