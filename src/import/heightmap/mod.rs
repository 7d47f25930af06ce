//! Reading heightmaps and elevation models. Nothing is guessed silently: what is assumed or mended becomes a warning.
//!
//! [`Heightmap::open`] takes each file through these steps:
//!
//! | step | module |
//! |---|---|
//! | The file is unpacked, if it is compressed. | [`tiles`] |
//! | Its format is detected, and that format's reader gives its numbers as [`samples::Samples`]. | [`detect`] |
//! | Its whole numbers are judged to be codes or true heights. | [`scaling`] |
//! | It is placed on the Earth, by what it says and what its sidecars say. | [`placement`] |
//! | Several files are joined into one ground. | [`mosaic`] |
//! | The voids are filled. | [`voids`] |
//! | The numbers become fixed-point heights. | [`scaling`] |
//!
//! The readers are [`pictures`], [`tiff`], [`exr`], [`pgm`], [`terragen`], [`ascii_grid`], [`xyz`], [`hdr`] and [`raw`].
//!
//! # Terms
//!
//! - *True heights* are numbers in a unit of length, such as metres.
//! - *Codes* are whole numbers from 0 to a *full scale*, such as 65,535, that stand for a range of heights. The
//!   greys of a picture are codes.
//! - A *void* is a point that has no height. A file marks one with a *no-data value*, and here it is NaN.
//! - A *band* is one channel of a raster. Heights are taken from the first.
//! - A *sidecar* is a file that lies beside a heightmap and describes it, such as a `.prj` or a `.hdr`.
//! - A *signature* is the first bytes of a file that identify its format.
//! - A file *of ours* is one that terrakiln wrote, and that records its own scale.

mod ascii_grid;
mod band;
mod columns;
mod decimal;
mod description;
mod detect;
mod exr;
mod geokeys;
mod georeference;
mod geotiff;
mod hdr;
mod input;
mod keywords;
mod mosaic;
mod no_data;
mod pgm;
mod pictures;
mod placement;
mod raw;
mod recorded_scale;
mod samples;
mod scaling;
mod settings;
pub mod sidecars;
mod system;
mod terragen;
mod tiff;
mod tiles;
mod units;
mod unsupported;
mod voids;
mod wkt;
mod xyz;

use std::path::{Path, PathBuf};

pub use description::{Description, ENGINE_MANIFEST};
pub use detect::{is_likely_heightmap, is_named_as_elevation, is_named_as_heightmap};
pub use geokeys::GeoKeys;
pub use georeference::Georeference;
pub use geotiff::GDAL_METADATA;
pub use recorded_scale::RecordedScale;
pub use settings::{Bits, ByteOrder, Encoding, Numbers, RawLayout, ReadPurpose, ReadSettings, Unit};
pub use units::UNIT_NAMES;
pub use voids::Fill;

use crate::base::{Error, Files, Fixed, Grid, Result};
use mosaic::Mosaic;
use tiles::ElevationTile;

/// The heights that were read from a file, or from several adjacent tiles.
pub struct Heightmap {
    /// What messages call the file, or the tiles, that it was read from.
    pub name: String,
    /// A fixed-point height for each point, with no voids left.
    pub heights: Grid,
    /// Where the ground lies and how large it is, if the file or its sidecars say.
    pub georeference: Option<Georeference>,
    /// What was assumed or mended in reading it. Each is a clause to follow `name`, such as "it has 3 bands".
    pub warnings: Vec<String>,
}

impl Heightmap {
    /// Reads one file, or several adjacent tiles as one ground. There must be at least one path.
    pub fn open(files: &Files, paths: &[PathBuf], settings: &ReadSettings) -> Result<Self> {
        let mut mosaic = Mosaic::default();
        for path in paths {
            tiles::read(files, path, paths.len() > 1, settings, &mut |tile| mosaic.add(tile))
                .map_err(|error| blame_file(error, path))?;
        }
        // The first file stands for them all in an error about the whole ground.
        let first = &paths[0];
        let ElevationTile { name, samples } = mosaic.join().map_err(|error| blame_file(error, first))?;
        samples.into_heights(&name, settings).map_err(|error| blame_file(error.at(&name), first))
    }

    /// The metres in one unit of the heights, if that is not 1. The file's cell size is in metres, so the heights
    /// must be multiplied by this to match it.
    pub fn metres_per_height_unit(&self) -> Option<f64> {
        let georeference = self.georeference.as_ref()?;
        // A cell size that we recorded is already in the unit of the heights.
        if georeference.recorded_cell_size.is_some() {
            return None;
        }
        georeference.height_unit.filter(|metres| *metres != 1.0)
    }

    /// The heights, each multiplied by `factor`.
    pub fn scaled(&self, factor: f64) -> Grid {
        let scale = |raw: &i32| Fixed::new(Fixed(*raw).to_f64() * factor).0 as u32;
        Grid { words: self.heights.signed().iter().map(scale).collect(), ..self.heights }
    }
}

/// Marks an error as the fault of the file at `path`, unless it is the fault of one of the step's parameters.
fn blame_file(error: Error, path: &Path) -> Error {
    let is_about_parameter = error.problem().is_some_and(|problem| problem.parameter().is_some());
    if is_about_parameter { error } else { error.about_file(path) }
}
