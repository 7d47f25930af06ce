//! Levels as JSON, as a picture and as sprites.

use std::io::{self, Write};
use std::path::Path;

use png::{BitDepth, ColorType};

use super::file::write_whole;
use crate::art::{Canvas, Image, Studio};
use crate::{Backend, Level, Monitor, Result};

const MAX_PICTURE_SIDE: u32 = 4096;

/// One line for each key, and for each entry of a list of things, which suits both an editor and a diff.
pub fn json(content: &impl serde::Serialize, mut out: impl Write) -> io::Result<()> {
    let serde_json::Value::Object(keys) = serde_json::to_value(content)? else { unreachable!("a struct") };
    for (index, (key, value)) in keys.iter().enumerate() {
        write!(out, "{}\n  {}: ", if index == 0 { "{" } else { "," }, serde_json::to_string(key)?)?;
        match value
            .as_array()
            .filter(|list| list.first().is_some_and(|first| first.is_object() || first.is_string()))
        {
            Some(list) => write!(
                out,
                "[\n    {}\n  ]",
                Vec::from_iter(list.iter().map(ToString::to_string)).join(",\n    ")
            )?,
            None => write!(out, "{value}")?,
        }
    }
    writeln!(out, "\n}}")
}

/// The size and pixels of the whole field: a pixel a unit, or less if that would not fit in `room`.
pub fn picture(level: &Level, backend: &Backend, room: Option<[u32; 2]>) -> Result<([u32; 2], Vec<[u8; 3]>)> {
    let mut canvas = Canvas::new(
        level,
        room.unwrap_or([level.width, level.height].map(|side| side.min(MAX_PICTURE_SIDE))),
    );
    let sprites = Studio::new(backend).sprites(level, &[], canvas.pitch())?;
    Ok((canvas.size(), canvas.draw(&sprites)))
}

pub fn save_image(image: &Image, path: &Path, monitor: &Monitor) -> Result<()> {
    let rows = image.pixels.chunks_exact(image.size[0] as usize).map(<[_]>::as_flattened);
    write_whole(path, monitor, |out| {
        super::png::write(out, image.size, (ColorType::Rgba, BitDepth::Eight), rows)
    })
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
