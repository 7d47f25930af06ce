//! Writing a world to files. An output's files are all written whole, or none is.
//!
//! An *output* is one thing that the user asks for: a [`Content`], such as the heights or a dungeon, and a path. The
//! path's extension chooses the format. One output may be many files, as a map with its tile sheet or an engine's
//! folder is. [`save`] writes an output, and [`Options`] holds the choices that some formats offer.

// To add a format, declare it in `catalogue.rs`. To add an option, declare it in `options.rs` and name it in the
// formats that read it. The command line's flags, help and warnings, and Python's keywords, follow from those two files.

mod animation;
mod atlas;
mod blocking;
mod catalogue;
mod cells;
mod content;
mod draped;
mod dungeon;
mod engine;
mod exr;
mod forecast;
mod format;
mod geotiff;
mod gif;
mod glb;
mod ground;
mod guard;
mod json;
mod ldtk;
#[cfg(feature = "cli")]
mod lettering;
mod level;
mod lzw;
mod manifest;
mod materials;
pub(crate) mod names;
pub(crate) mod options;
mod output;
mod palette;
mod placed;
pub(crate) mod png;
mod raster;
mod recipe;
mod report;
pub(crate) mod setting;
#[cfg(feature = "cli")]
pub(crate) mod sheet;
mod signature;
pub(crate) mod sprites;
mod terrain;
mod tiled;
mod tileset;
mod tiling;

pub use crate::base::Memory;
pub(crate) use animation::{animated_step, write_animation};
pub use blocking::{save, save_film, save_recipe};
pub(crate) use catalogue::{FORMATS, has_codes};
pub use content::Content;
pub(crate) use dungeon::chosen_floor;
pub(crate) use forecast::Forecast;
pub(crate) use format::{Format, Paths};
pub(crate) use guard::check_replaceable;
pub use options::{MeshObjects, Options};
pub(crate) use output::write;
pub(crate) use png::save_rgb;
pub(crate) use recipe::write_recipe;
pub(crate) use report::Report;
pub(crate) use setting::check_resolution;
pub use tileset::Tileset;
pub(crate) use tiling::check_tiles;

/// Lines that tell the user about what was written. Each is indented by two spaces, to follow the line that names the
/// output, and one that needs attention then starts with `warning: ` or `note: `.
type Notes = Vec<String>;

/// A picture with no transparency.
pub(crate) struct Bitmap {
    /// The width and height, in pixels.
    pub size: [u32; 2],
    /// The red, green and blue of each pixel, row by row from the top.
    pub pixels: Vec<[u8; 3]>,
}
