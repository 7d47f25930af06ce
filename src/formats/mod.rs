//! Writing layers to files. Each file is written whole or not at all.

mod animation;
mod blocking;
mod cells;
mod gif;
mod glb;
mod height;
mod json;
mod layout;
pub(crate) mod maps;
mod png;
mod recipe;
#[cfg(feature = "cli")]
pub(crate) mod sheet;
mod terrain;
mod tiled;
mod tmx;

use std::io;
use std::path::Path;

use bytemuck::TransparentWrapper;

use crate::base::files::{Output, extension};
use crate::base::{Cells, Error, Files, Monitor, Result, refuse};
use crate::ops::{CELLS, Layer};
use crate::world::World;

pub(crate) use animation::{animated_step, write_animation};
pub use blocking::{save, save_film, save_recipe};
pub(crate) use height::check_tiles;
pub(crate) use png::save_rgb;
pub(crate) use recipe::write_recipe;
pub use tiled::Tileset;

/// Anything that the user should be told about what was written.
type Notes = Vec<String>;
/// A picture's size and pixels.
type Bitmap = ([u32; 2], gif::Pixels);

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

/// What is known of a content.
pub(crate) struct Facts {
    pub content: Content,
    pub name: &'static str,
    /// What it is made from.
    pub layer: Layer,
    /// None for a folder.
    pub extensions: &'static [&'static str],
}

const fn row(content: Content, name: &'static str, layer: Layer, extensions: &'static [&str]) -> Facts {
    Facts { content, name, layer, extensions }
}

pub(crate) const CONTENTS: &[Facts] = &[
    row(
        Content::Layer(Layer::Height),
        "height",
        Layer::Height,
        &["tif", "tiff", "exr", "png", "r16", "raw", "glb"],
    ),
    row(Content::Layer(Layer::Cells), "cells", Layer::Cells, &["rle", "cells", "png"]),
    row(Content::Layer(Layer::Dungeon), "dungeon", Layer::Dungeon, &["json", "tmx", "tmj", "png"]),
    row(Content::Layer(Layer::Level), "level", Layer::Level, &["json", "tmx", "tmj", "png"]),
    row(Content::Sprites, "sprites", Layer::Level, &[]),
    row(Content::Normal, "normal", Layer::Height, &["png"]),
    row(Content::Slope, "slope", Layer::Height, &["png"]),
    row(Content::Splat, "splat", Layer::Height, &["png"]),
    row(Content::Flow, "flow", Layer::Height, &["png"]),
    row(Content::Unreal, "unreal", Layer::Height, &[]),
    row(Content::Unity, "unity", Layer::Height, &[]),
    row(Content::Godot, "godot", Layer::Height, &[]),
];

impl Content {
    pub(crate) fn facts(self) -> &'static Facts {
        CONTENTS.iter().find(|row| row.content == self).expect("all are listed")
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
    pub(crate) files: Files,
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
            files: Files::default(),
        }
    }
}

impl Options {
    fn write(&self, path: &Path, content: impl FnOnce(&mut Output) -> io::Result<()>) -> Result<()> {
        self.files.write(path, &self.monitor, content)
    }
}

pub(crate) async fn write(
    world: &mut World,
    content: Content,
    path: &Path,
    options: &Options,
) -> Result<Notes> {
    let Facts { name, extensions, .. } = content.facts();
    let format = extension(path);
    if !extensions.is_empty() && !extensions.contains(&format.as_str()) {
        refuse!("cannot write {}: its extension must be one of {}", path.display(), extensions.join(", "));
    }
    let missing = || Error::Input(format!("there is no {name} to write to {}", path.display()));
    match content {
        Content::Layer(Layer::Cells) => {
            let history = world.state.history;
            let grid = world.read(CELLS).await?;
            let grid = Cells::wrap_ref(&*grid);
            options.write(path, |out| match &*format {
                "rle" => cells::rle(grid, history, options.crop, out),
                "cells" => cells::plaintext(grid, history, options.crop, out),
                _ => cells::png(grid, options.crop, out),
            })
        }
        Content::Layer(Layer::Dungeon) => match (&*format, world.dungeon().ok_or_else(missing)?) {
            ("json", map) => options.write(path, |out| layout::dungeon_json(map, world.seed(), out)),
            ("png", map) => options.write(path, |out| layout::dungeon_png(map, out)),
            (_, map) => tiled::dungeon(map, world.seed(), path, options),
        },
        Content::Layer(Layer::Level) => match (&*format, world.level().ok_or_else(missing)?) {
            ("json", field) => options.write(path, |out| json::write(field, out)),
            ("png", field) => {
                let (size, pixels) = layout::picture(field, world.backend(), options.resolution).await?;
                png::save_rgb(path, size, &pixels, options)
            }
            (_, field) => tiled::level(field, world.backend(), path, options).await,
        },
        Content::Sprites => {
            let field = world.level().ok_or_else(missing)?;
            layout::sprites(field, world.backend(), path, options).await.map(drop)
        }
        _ => return terrain::save(world, content, path, options).await,
    }?;
    let suffix = match content {
        Content::Layer(Layer::Dungeon) if options.tileset.image.is_none() => Some(".tiles.png"),
        Content::Layer(Layer::Level) => Some(".sprites"),
        _ => None,
    };
    let beside = suffix.filter(|_| format.starts_with("tm")).map(|suffix| tiled::companion(path, suffix).0);
    Ok(Vec::from_iter(beside.map(|beside| format!("  and {}, which it needs beside it", beside.display()))))
}
