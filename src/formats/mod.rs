//! Writing layers to files. Each file is written whole or not at all.

mod cells;
mod dungeon;
mod file;
mod height;
mod png;

use std::path::Path;

#[cfg(feature = "cli")]
pub(crate) use file::{check_writable, write_whole};
#[cfg(feature = "render")]
pub(crate) use png::save_rgb;

use crate::error::refuse;
use crate::{Layer, Monitor, Recipe, Result, World};

/// Choices that some formats offer.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The heights of codes 0 and 65,535 in a 16-bit file. `None` takes the lowest and the highest.
    pub range: Option<[f64; 2]>,
    /// Writes only the rectangle that holds the live cells.
    pub crop: bool,
    /// Lets another thread abandon the file.
    pub monitor: Monitor,
}

/// The extensions of the files that a layer can be written as.
pub fn extensions(layer: Layer) -> &'static [&'static str] {
    match layer {
        Layer::Height => &["tif", "tiff", "png"],
        Layer::Cells => &["rle", "png"],
        Layer::Dungeon => &["json", "png"],
    }
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Writes a layer in the format that the path's extension names.
pub fn save(world: &mut World, layer: Layer, path: impl AsRef<Path>, options: &Options) -> Result<()> {
    let (path, monitor) = (path.as_ref(), &options.monitor);
    match (layer, extension(path).as_str()) {
        (Layer::Height, "tif" | "tiff") => {
            let heights = world.heights()?;
            file::write_whole(path, monitor, |out| height::tiff(&heights, out))
        }
        (Layer::Height, "png") => {
            let range = options.range.map_or_else(|| world.height_range(), Ok)?;
            let heights = world.heights()?;
            file::write_whole(path, monitor, |out| height::png(&heights, range, out))
        }
        (Layer::Cells, "rle") => {
            let (automaton, generation) = (world.automaton, world.generation());
            let grid = world.cells()?;
            file::write_whole(path, monitor, |out| {
                cells::rle(&grid, automaton, generation, options.crop, out)
            })
        }
        (Layer::Cells, "png") => {
            let grid = world.cells()?;
            file::write_whole(path, monitor, |out| cells::png(&grid, options.crop, out))
        }
        (Layer::Dungeon, format @ ("json" | "png")) => {
            let Some(map) = world.dungeon() else {
                refuse!("there is no dungeon to write to {}", path.display())
            };
            file::write_whole(path, monitor, |out| match format {
                "json" => dungeon::json(map, world.seed(), out),
                _ => dungeon::png(map, out),
            })
        }
        _ => refuse!(
            "cannot write {}: its extension must be one of {}",
            path.display(),
            extensions(layer).join(", ")
        ),
    }
}

/// Writes a recipe as TOML.
pub fn save_recipe(recipe: &Recipe, path: impl AsRef<Path>) -> Result<()> {
    use std::io::Write;
    file::write_whole(path.as_ref(), &Monitor::default(), |out| write!(out, "{recipe}"))
}
