//! Reading heightmaps. Nothing is guessed silently: what is assumed or mended becomes a warning.
//!
//! | step | module |
//! |---|---|
//! | A file is unpacked, if it is compressed. | [`tiles`] |
//! | Its format is told, and that format's reader gives its numbers as [`Samples`]. | [`kinds`] |
//! | It is put on the ground, by what it says and what the files beside it say. | [`sidecars`] |
//! | Several files are joined into one ground. | [`mosaic`] |
//! | The voids are filled, and the numbers become heights. | [`samples`] |

mod band;
mod description;
mod esri;
mod exr;
mod foreign;
mod geokeys;
mod georeference;
mod geotiff;
mod hdr;
mod header;
mod keywords;
mod kinds;
mod mosaic;
mod pgm;
mod pictures;
mod raw;
mod samples;
pub mod sidecars;
mod system;
mod terragen;
mod tiff;
mod tiles;
mod voids;
mod xyz;

use std::path::{Path, PathBuf};

pub use band::UNIT_NAMES;
pub use description::{Description, ENGINE_MANIFEST};
pub use geokeys::GeoKeys;
pub use georeference::Georeference;
pub use geotiff::{GDAL_METADATA, RecordedScale};
pub use kinds::{is_likely, is_named_as_elevation, is_named_as_heightmap};
pub use pictures::Encoding;
pub use raw::{Bits, ByteOrder, RawLayout};
pub use voids::Fill;

use crate::base::{Error, Files, Fixed, Grid, Result, Size, choice, refuse};
use mosaic::Mosaic;
use samples::Samples;
use tiles::Tile;

choice! {
    #[non_exhaustive]
    pub enum Unit { Metres = "metres", Feet = "feet" }
}

choice! {
    /// What the whole numbers of a picture or a RAW file stand for.
    #[non_exhaustive]
    pub enum Numbers { Auto = "auto", Codes = "codes", Heights = "heights" }
}

/// What a file is read as. A clear pixel is 0 in a stamp and in a mask, and keeps its grey in the ground.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Ground,
    Stamp,
    Mask,
}

/// What the user says of a file.
pub struct Settings<'a> {
    pub purpose: Purpose,
    /// The heights that its numbers are stretched to.
    pub range: [f64; 2],
    /// Whether the user gave each end. A file of true heights is stretched only if so.
    pub given: [bool; 2],
    pub numbers: Numbers,
    pub layout: RawLayout,
    pub encoding: Encoding,
    pub channel: Option<&'a str>,
    pub unit: Option<Unit>,
    pub fill: Fill,
}

pub struct Heightmap {
    /// What messages call the file, or the tiles, that it was read from.
    pub name: String,
    pub heights: Grid,
    pub georeference: Option<Georeference>,
    pub warnings: Vec<String>,
}

/// A file being read, and the way to those that describe it.
struct Input<'a> {
    files: &'a Files,
    /// The file's path, or the one that it would have once unpacked.
    path: &'a Path,
    /// Whether the file came out of a zip or a gzip, so that no other program would find it at `path`.
    is_packed: bool,
    /// Whether the file is to be joined to other tiles.
    is_one_of_several: bool,
    settings: &'a Settings<'a>,
}

fn damaged(format: &str, error: impl std::fmt::Display) -> Error {
    Error::input(format!("this {format} cannot be read: {error}"))
}

/// Refuses an image before any of it is decoded.
fn checked_size(width: impl TryInto<i64>, height: impl TryInto<i64>) -> Result<Size> {
    let width = width.try_into().unwrap_or(i64::MAX);
    let height = height.try_into().unwrap_or(i64::MAX);
    let most = i64::from(Size::MAX_HEIGHTS_SIDE);
    if width.min(height) < 2 || width.max(height) > most {
        refuse!("it is {width}x{height}, and a heightmap's sides must be from 2 to {most}");
    }
    Size::new(width, height)
}

impl Heightmap {
    /// Reads one file, or several adjacent tiles as one ground. There must be at least one path.
    pub fn open(files: &Files, paths: &[PathBuf], settings: &Settings) -> Result<Self> {
        let mut mosaic = Mosaic::default();
        for path in paths {
            tiles::read(files, path, paths.len() > 1, settings, &mut |tile| mosaic.add(tile))?;
        }
        let Tile { name, samples } = mosaic.join()?;
        samples.into_heights(&name, settings).map_err(|error| error.at(&name))
    }

    /// Metres in a unit of the heights, if they must be converted to match the file's cell size.
    pub fn foreign_unit(&self) -> Option<f64> {
        let ground = self.georeference.as_ref().filter(|ground| ground.recorded_cell_size.is_none())?;
        ground.height_unit.filter(|metres| *metres != 1.0)
    }

    /// The heights, each multiplied by `factor`.
    pub fn scaled(&self, factor: f64) -> Grid {
        let scale = |raw: &i32| Fixed::new(Fixed(*raw).to_f64() * factor).0 as u32;
        Grid { words: self.heights.signed().iter().map(scale).collect(), ..self.heights }
    }
}
