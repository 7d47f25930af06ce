//! Writing layers to files. Each file is written whole or not at all.

mod cells;
mod dungeon;
mod file;
mod film;
mod gif;
mod glb;
mod height;
mod json;
mod level;
mod png;
mod recipe;
#[cfg(feature = "cli")]
pub(crate) mod sheet;
mod terrain;
mod tiled;
mod tmx;

use std::path::Path;

#[cfg(feature = "cli")]
pub(crate) use file::{check_writable, write_whole};
#[cfg(feature = "cli")]
pub(crate) use film::filmed_step;
pub use film::save_film;
#[cfg(feature = "cli")]
pub(crate) use height::check_tiles;
#[cfg(feature = "render")]
pub(crate) use png::save_rgb;
pub use recipe::save_recipe;
#[cfg(feature = "viewer")]
pub(crate) use recipe::save_with_levels;
pub use tiled::Tileset;

use crate::error::refuse;
use crate::{Error, Layer, Monitor, Result, World};

/// What a file or a folder is to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// One of the four layers.
    Layer(Layer),
    /// A folder with a picture of each of a level's asteroids.
    Sprites,
    /// The ground's normals, with green towards the north.
    Normal,
    /// 1 less the normal's upward part: black where the ground is level, and white where it is sheer.
    Slope,
    /// The viewer's weights of grass, slope and rock, as red, green and blue.
    Splat,
    /// The area that drains through each point, on a log scale.
    Flow,
    /// A folder for Unreal's landscape import.
    Unreal,
    /// A folder for Unity's terrain import.
    Unity,
    /// A folder for Godot's Terrain3D.
    Godot,
}

impl From<Layer> for Content {
    fn from(layer: Layer) -> Self {
        Self::Layer(layer)
    }
}

/// Each content's name, the layer that it is made from, and its files' extensions: none for a folder.
pub(crate) const CONTENTS: &[(Content, &str, Layer, &[&str])] = &[
    (
        Content::Layer(Layer::Height),
        "height",
        Layer::Height,
        &["tif", "tiff", "exr", "png", "r16", "raw", "glb"],
    ),
    (Content::Layer(Layer::Cells), "cells", Layer::Cells, &["rle", "cells", "png"]),
    (Content::Layer(Layer::Dungeon), "dungeon", Layer::Dungeon, &["json", "tmx", "tmj", "png"]),
    (Content::Layer(Layer::Level), "level", Layer::Level, &["json", "tmx", "tmj", "png"]),
    (Content::Sprites, "sprites", Layer::Level, &[]),
    (Content::Normal, "normal", Layer::Height, &["png"]),
    (Content::Slope, "slope", Layer::Height, &["png"]),
    (Content::Splat, "splat", Layer::Height, &["png"]),
    (Content::Flow, "flow", Layer::Height, &["png"]),
    (Content::Unreal, "unreal", Layer::Height, &[]),
    (Content::Unity, "unity", Layer::Height, &[]),
    (Content::Godot, "godot", Layer::Height, &[]),
];

impl Content {
    pub(crate) fn facts(self) -> (&'static str, Layer, &'static [&'static str]) {
        let &(_, name, layer, extensions) =
            CONTENTS.iter().find(|row| row.0 == self).expect("all are listed");
        (name, layer, extensions)
    }
}

/// Choices that some formats offer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The heights of codes 0 and 65,535 in a 16-bit file. `None` takes the lowest and the highest.
    pub range: Option<[f64; 2]>,
    /// Writes only the rectangle that holds the live cells.
    pub crop: bool,
    /// The most pixels, across and down, of a GIF or of a level's picture.
    pub resolution: Option<[u32; 2]>,
    /// The most frames in a GIF of cells, after the first.
    pub frames: u32,
    /// The tiles, across and down, that a heightmap or a map is cut into.
    pub tiles: [u32; 2],
    /// Whether neighbouring tiles both hold the row or column between them.
    pub shared_edges: bool,
    /// The vertices along the longer side of a `.glb`, up to 4097. `None` takes the grid's, up to 513.
    pub mesh: Option<u32>,
    /// The tiles of a dungeon's Tiled map.
    pub tileset: Tileset,
    /// Lets another thread abandon the file.
    pub monitor: Monitor,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            range: None,
            crop: false,
            resolution: None,
            frames: 200,
            tiles: [1, 1],
            shared_edges: true,
            mesh: None,
            tileset: Tileset::default(),
            monitor: Monitor::default(),
        }
    }
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Writes a layer, or something made from one, in the format that the path's extension names.
/// Gives anything that the user should be told.
pub fn save(
    world: &mut World,
    content: impl Into<Content>,
    path: impl AsRef<Path>,
    options: &Options,
) -> Result<Vec<String>> {
    let (content, path, monitor) = (content.into(), path.as_ref(), &options.monitor);
    let ((name, _, extensions), format) = (content.facts(), extension(path));
    if !extensions.is_empty() && !extensions.contains(&format.as_str()) {
        refuse!("cannot write {}: its extension must be one of {}", path.display(), extensions.join(", "));
    }
    let missing = || Error::Input(format!("there is no {name} to write to {}", path.display()));
    match content {
        Content::Layer(Layer::Cells) => {
            let (automaton, generation, grid) = (world.lineage.latest, world.generation(), world.cells()?);
            file::write_whole(path, monitor, |out| match &*format {
                "rle" => cells::rle(&grid, automaton, generation, options.crop, out),
                "cells" => cells::plaintext(&grid, automaton, generation, options.crop, out),
                _ => cells::png(&grid, options.crop, out),
            })
        }
        Content::Layer(Layer::Dungeon) => match (&*format, world.dungeon().ok_or_else(missing)?) {
            ("json", map) => file::write_whole(path, monitor, |out| dungeon::json(map, world.seed(), out)),
            ("png", map) => file::write_whole(path, monitor, |out| dungeon::png(map, out)),
            (_, map) => tiled::dungeon(map, world.seed(), path, options),
        },
        Content::Layer(Layer::Level) => match (&*format, world.level().ok_or_else(missing)?) {
            ("json", field) => file::write_whole(path, monitor, |out| json::write(field, out)),
            ("png", field) => {
                let (size, pixels) = level::picture(field, &world.backend, options.resolution)?;
                png::save_rgb(path, size, &pixels, monitor)
            }
            (_, field) => tiled::level(field, &world.backend, path, options),
        },
        Content::Sprites => {
            let field = world.level().ok_or_else(missing)?;
            file::make_folder(path)
                .and_then(|()| level::sprites(field, &world.backend, path, monitor).map(drop))
        }
        _ => return terrain::save(world, content, path, options),
    }?;
    let suffix = match content {
        Content::Layer(Layer::Dungeon) if options.tileset.image.is_none() => Some(".tiles.png"),
        Content::Layer(Layer::Level) => Some(".sprites"),
        _ => None,
    };
    let beside = suffix.filter(|_| format.starts_with("tm")).map(|suffix| tiled::companion(path, suffix).0);
    Ok(Vec::from_iter(beside.map(|beside| format!("  and {}, which it needs beside it", beside.display()))))
}
