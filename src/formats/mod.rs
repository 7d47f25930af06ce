//! Writing layers to files. An output's files are all written whole, or none is.

mod animation;
mod atlas;
mod blocking;
mod cells;
mod draped;
mod engine;
mod exr;
mod forecast;
mod geotiff;
mod gif;
mod glb;
mod ground;
mod guard;
mod height;
mod json;
mod layout;
mod lzw;
mod manifest;
mod materials;
pub(crate) mod names;
mod placed;
pub(crate) mod png;
mod recipe;
mod report;
#[cfg(feature = "cli")]
pub(crate) mod sheet;
mod signature;
pub(crate) mod sprites;
mod terrain;
mod tiled;
mod tiling;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::base::files::extension;
use crate::base::{Error, Files, Monitor, Result, Transaction, refuse};
use crate::ops::Layer;
use crate::world::World;

pub use crate::base::Memory;
pub(crate) use animation::{animated_step, write_animation};
pub use blocking::{save, save_film, save_recipe};
pub(crate) use forecast::{Forecast, Written, written};
pub use glb::MeshObjects;
pub(crate) use guard::check_replaceable;
pub(crate) use png::save_rgb;
pub(crate) use recipe::write_recipe;
pub(crate) use report::Report;
pub(crate) use terrain::has_codes;
pub use tiled::Tileset;
pub(crate) use tiling::check_tiles;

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
    /// Weights of grass, slope and rock by the steepness alone, as red, green and blue.
    Splat,
    /// The area that drains through each point, on a log scale.
    Flow,
    /// A folder for Unreal's landscape import.
    Unreal,
    /// A folder for Unity's terrain import.
    Unity,
    /// A folder for Godot's Terrain3D.
    Godot,
    /// The ground's colour as the viewer shows it, unlit.
    Colour,
    /// A folder with each material's weights.
    Materials,
    /// The lines of rivers and roads.
    Lines,
    /// The objects that stand on the ground.
    Objects,
    /// One picture with every sprite of a level, and its JSON beside it.
    Atlas,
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
    /// Empty for a folder.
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
    row(Content::Atlas, "atlas", Layer::Level, &["png", "json"]),
    row(Content::Normal, "normal", Layer::Height, &["png"]),
    row(Content::Slope, "slope", Layer::Height, &["png"]),
    row(Content::Splat, "splat", Layer::Height, &["png"]),
    row(Content::Flow, "flow", Layer::Height, &["png"]),
    row(Content::Colour, "colour", Layer::Height, &["png"]),
    row(Content::Materials, "materials", Layer::Height, &[]),
    row(Content::Lines, "lines", Layer::Height, &["json"]),
    row(Content::Objects, "objects", Layer::Height, &["json", "csv"]),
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
    /// The heights of codes 0 and 65,535 in a 16-bit file. `None` takes the lowest and the highest, or 0 and 1
    /// for a named field that lies between them.
    pub range: Option<[f64; 2]>,
    /// The named field that is written in place of the heights.
    pub field: Option<String>,
    /// Writes only the rectangle that holds the live cells, on the grid and beyond it.
    pub crop: bool,
    /// The most pixels, across and down, of a GIF or of a level's picture.
    pub resolution: Option<[u32; 2]>,
    /// The most frames in a GIF of cells, after the first.
    pub frames: u32,
    /// The tiles, across and down, that a heightmap, a map, a mesh or an engine's files are cut into.
    pub tiles: [u32; 2],
    /// Whether neighbouring tiles of a heightmap or a map both hold the row or column between them. Meshes and engines'
    /// files are cut as their readers need.
    pub shared_edges: bool,
    /// Limits a `.glb`'s ground to as many vertices as a grid with this longer side, which is up to 4097. `None` takes
    /// 513, or 4097 if `mesh_error` is given.
    pub mesh: Option<u32>,
    /// How far above or below the heights a `.glb`'s ground may be. With 0 it keeps every point. `None` takes a
    /// fiftieth of a cell, or a thousandth of the range of heights if that is less.
    pub mesh_error: Option<f64>,
    /// How a `.glb` holds the objects that `scatter` placed.
    pub mesh_objects: MeshObjects,
    /// The longer side of an engine's heightmap, or of each of its tiles. `None` takes one near the grid's own that
    /// suits the engine.
    pub engine_size: Option<u32>,
    /// Compresses an EXR less and sooner. Its heights are the same.
    pub fast_exr: bool,
    /// Starts an RLE with the `#CXRLE` line from which Golly takes the generation. The command line, the web page and Python set it.
    pub extended_rle: bool,
    /// The tiles of a dungeon's Tiled map.
    pub tileset: Tileset,
    /// The floor of a dungeon that is written, from 1. It must be given if there are several.
    pub floor: Option<u32>,
    /// Lets another thread abandon the file.
    pub monitor: Monitor,
    /// Where it writes.
    pub(crate) files: Files,
    /// The run's other inputs and outputs, which must not be cleared as stale.
    pub(crate) kept: Vec<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            range: None,
            field: None,
            crop: false,
            resolution: None,
            frames: 200,
            tiles: [1, 1],
            shared_edges: true,
            mesh: None,
            mesh_error: None,
            mesh_objects: MeshObjects::default(),
            engine_size: None,
            fast_exr: false,
            extended_rle: false,
            tileset: Tileset::default(),
            floor: None,
            monitor: Monitor::default(),
            files: Files::default(),
            kept: Vec::new(),
        }
    }
}

impl Options {
    /// The same, with every file written to `memory` and none to the disk.
    ///
    /// ```
    /// use terrakiln::formats::{self, Memory, Options};
    /// use terrakiln::{Backend, Layer, World};
    ///
    /// let mut world = World::run(&"[[step]]\nop = 'dungeon'".parse()?, &Backend::Cpu)?;
    /// let memory = Memory::default();
    /// formats::save(&mut world, Layer::Dungeon, "map.tmx", &Options::default().writing_to(&memory))?;
    /// assert!(memory.take().keys().eq(["map.tiles.png", "map.tmx"].map(std::path::Path::new)));
    /// # Ok::<(), terrakiln::Error>(())
    /// ```
    pub fn writing_to(self, memory: &Memory) -> Self {
        Self { files: memory.into(), ..self }
    }
}

/// The floor that a file is to hold. It holds only one, and the others must not be dropped unasked.
/// `ways` are the caller's other ways to say which.
pub(crate) fn chosen_floor(
    floors: RangeInclusive<u32>,
    wanted: Option<u32>,
    path: &Path,
    ways: &str,
) -> Result<u32> {
    let (first, last) = floors.into_inner();
    let path = path.display();
    match wanted.or((first == last).then_some(first)) {
        Some(floor) if (first..=last).contains(&floor) => Ok(floor),
        Some(floor) if first == last => {
            refuse!("cannot write {path}: there is no floor {floor}, only floor {first}")
        }
        Some(floor) => refuse!("cannot write {path}: there is no floor {floor}, only {first} to {last}"),
        None => refuse!("{path} can hold one of the {last} floors: {ways}choose one with the option `floor`"),
    }
}

pub(crate) fn check_resolution([width, height]: [u32; 2]) -> Result<()> {
    const MAX_SIDE: u32 = 8192;
    if [width, height].iter().any(|side| !(1..=MAX_SIDE).contains(side)) {
        refuse!("resolution {width}x{height} is out of range: each side must be from 1 to {MAX_SIDE}");
    }
    Ok(())
}

pub(crate) async fn write(
    world: &mut World,
    content: Content,
    path: &Path,
    options: &Options,
) -> Result<Notes> {
    options.resolution.map_or(Ok(()), check_resolution)?;
    let Facts { name, extensions, .. } = content.facts();
    let format = extension(path);
    if !extensions.is_empty() && !extensions.contains(&format.as_str()) {
        refuse!("cannot write {}: its extension must be one of {}", path.display(), extensions.join(", "));
    }
    let missing = || Error::input(format!("there is no {name} to write to {}", path.display()));
    names::check_filled(&options.files, path)?;
    check_replaceable(content, path, &Forecast::of(world), options)?;
    // The user may save a file while this output is being made, so the guard looks again as it is committed.
    let guard = guard::Guard::new(content, path, options);
    let mut out = Transaction::new(&options.files, &options.monitor)
        .sparing(world.state.input_files(), path)
        .keeping(&options.kept)
        .checking(move |files, paths| guard.check(files, paths));
    let mut notes = Vec::new();
    match content {
        Content::Layer(Layer::Cells) => notes = cells::save(world, path, &format, options, &mut out).await?,
        Content::Layer(Layer::Dungeon) => {
            let floor = chosen_floor(world.floor_numbers().ok_or_else(missing)?, options.floor, path, "")?;
            let map = world.floor(floor).ok_or_else(missing)?;
            let seed = &layout::seed_of(map, world.seed());
            match &*format {
                "json" => out.write(path, |out| layout::dungeon_json(map, seed, out))?,
                "png" => out.write(path, |out| layout::dungeon_png(map, out))?,
                _ => notes = tiled::dungeon(map, seed, path, options, &mut out)?,
            }
        }
        Content::Layer(Layer::Level) => match (&*format, world.level().ok_or_else(missing)?) {
            ("json", field) => out.write(path, |out| json::write(field, out))?,
            ("png", field) => {
                let (size, pixels) = layout::picture(field, world.backend(), options.resolution).await?;
                out.write(path, |out| png::write_rgb(out, size, &pixels))?;
            }
            (_, field) => notes = tiled::level(field, world.backend(), path, options, &mut out).await?,
        },
        Content::Sprites => {
            sprites::save(world.level().ok_or_else(missing)?, world.backend(), path, options, &mut out)
                .await?;
        }
        Content::Atlas => {
            notes = atlas::save(world.level().ok_or_else(missing)?, world.backend(), path, &mut out).await?;
        }
        _ => return terrain::save(world, content, path, options, out).await,
    }
    out.commit(path)?;
    let beside =
        if let Content::Layer(layer) = content { tiled::companion(layer, path, options) } else { None };
    notes.extend(beside.map(|beside| format!("  and {}, which it needs beside it", beside.display())));
    Ok(notes)
}
