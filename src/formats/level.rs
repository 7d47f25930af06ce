//! Levels as a picture and as sprites.

use std::path::Path;

use super::png::save_image;
use crate::art::{Canvas, Studio};
use crate::{Backend, Level, Monitor, Result};

const MAX_PICTURE_SIDE: u32 = 4096;

/// The size and pixels of the whole field: a pixel a unit, or less if that would not fit in `room`.
pub fn picture(level: &Level, backend: &Backend, room: Option<[u32; 2]>) -> Result<([u32; 2], Vec<[u8; 3]>)> {
    let mut canvas = Canvas::new(
        level,
        room.unwrap_or([level.width, level.height].map(|side| side.min(MAX_PICTURE_SIDE))),
    );
    let sprites = Studio::new(backend).sprites(level, &[], canvas.pitch())?;
    Ok((canvas.size(), canvas.draw(&sprites)))
}

/// Writes `asteroid_ID.png` for each body, a pixel a unit and centred on its origin, and gives their sizes.
pub fn sprites(level: &Level, backend: &Backend, folder: &Path, monitor: &Monitor) -> Result<Vec<[u32; 2]>> {
    let stencils = backend.stencils();
    let save = |(rock, body): (crate::art::Rock, &crate::level::Asteroid)| {
        let image = rock.paint(1.0, stencils.as_ref())?;
        save_image(&image, &folder.join(format!("asteroid_{}.png", body.id)), monitor).map(|()| image.size)
    };
    crate::art::Rock::all(level).into_iter().zip(&level.asteroids).map(save).collect()
}
