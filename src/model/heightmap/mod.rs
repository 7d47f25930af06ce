//! Reading heightmaps. Nothing is guessed silently: what is assumed or mended becomes a warning.

mod description;
mod esri;
mod exr;
mod geokeys;
mod georeference;
mod geotiff;
mod header;
mod pictures;
mod raw;
mod samples;
pub mod sidecars;
mod tiff;
mod voids;
mod xyz;

use std::path::Path;

pub use description::{Description, ENGINE_MANIFEST};
pub use geokeys::GeoKeys;
pub use georeference::Georeference;
pub use geotiff::{GDAL_METADATA, RecordedScale, UNIT_NAMES};
pub use pictures::Encoding;
pub use raw::{Bits, ByteOrder, RawLayout};
pub use voids::Fill;

use crate::base::{Error, Files, Fixed, Grid, Result, Size, choice, files, refuse};
use samples::Samples;

/// The extensions that say by themselves that a file is a heightmap.
pub const EXTENSIONS: [&str; 17] = [
    "png", "tif", "tiff", "exr", "raw", "r16", "r8", "r32", "hgt", "jpg", "jpeg", "bmp", "tga", "webp",
    "asc", "xyz", "csv",
];

/// Those of other elevation formats, which are refused with a remedy.
const FOREIGN_EXTENSIONS: [&str; 17] = [
    "adf", "bil", "bt", "dem", "dt0", "dt1", "dt2", "flt", "gpkg", "grd", "hdf", "img", "jp2", "nc", "sdat",
    "ter", "vrt",
];

/// Whether a file that has none of [`EXTENSIONS`] is a heightmap all the same.
pub fn is_likely(extension: &str, bytes: &[u8]) -> bool {
    FOREIGN_EXTENSIONS.contains(&extension) || esri::has_header(bytes) || xyz::has_points(bytes)
}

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
    pub heights: Grid,
    pub georeference: Option<Georeference>,
    pub warnings: Vec<String>,
}

/// A file being read, and the way to those that describe it.
struct Input<'a> {
    files: &'a Files,
    path: &'a Path,
    settings: &'a Settings<'a>,
}

type Reader = fn(Vec<u8>, &Input) -> Result<Samples>;

fn damaged(format: &str, error: impl std::fmt::Display) -> Error {
    Error::Input(format!("this {format} cannot be read: {error}"))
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
    pub fn open(files: &Files, path: &Path, settings: &Settings) -> Result<Self> {
        let input = Input { files, path, settings };
        let bytes = files.read(path, files::MAX_BYTES)?;
        let samples = input.reader(&bytes).and_then(|read| read(bytes, &input));
        let map = samples.and_then(|mut samples| {
            samples.interpret(settings, input.has_world_place());
            input.locate(&mut samples)?;
            samples.into_heights(settings)
        });
        map.map_err(|error| error.at(path.display()))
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

impl Input<'_> {
    fn reader(&self, bytes: &[u8]) -> Result<Reader> {
        let extension = &*files::extension(self.path);
        let raw_option = self.settings.layout.first_given();
        let is_raw = ["raw", "r8", "r16", "r32", "bin", "hgt"].contains(&extension);
        let reader: Reader = match (bytes, extension) {
            ([0x89, b'P', b'N', b'G', b'\r', b'\n', ..], _) => pictures::png,
            _ if is_raw => return Ok(raw::read),
            ([b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..], _) => tiff::read,
            ([0x76, 0x2f, 0x31, 0x01, ..], _) => exr::read,
            // The marks that follow are too short to tell a file from bare numbers.
            _ if raw_option.is_some() && !EXTENSIONS.contains(&extension) => return Ok(raw::read),
            ([0xff, 0xd8, 0xff, ..], _) => pictures::jpeg,
            ([b'B', b'M', ..] | [b'R', b'I', b'F', b'F', ..], _) | (_, "tga") => pictures::other,
            _ if esri::has_header(bytes) => esri::read,
            (_, "xyz" | "csv" | "tsv" | "txt" | "asc") => xyz::read,
            _ if raw_option.is_some() => return Ok(raw::read),
            _ if xyz::has_points(bytes) => xyz::read,
            _ => refuse!(
                "it is not a PNG, TIFF, EXR, JPEG, BMP, TGA, WebP, Esri ASCII or XYZ file; for bare numbers, \
                 name it .raw, .r16 or .hgt, or give bits; otherwise {}",
                self.conversion()
            ),
        };
        let remedy = "to resample it, give the grid a size";
        let refusal = |name| refuse!("{name} is only for RAW files, and this file states its own; {remedy}");
        raw_option.map_or(Ok(reader), refusal)
    }

    /// The remedy for a file that GDAL reads and we do not.
    fn conversion(&self) -> String {
        let converted = self.path.with_extension("deflate.tif");
        let [from, to] = [self.path, &converted].map(Path::display);
        format!("convert it with `gdal_translate -co COMPRESS=DEFLATE \"{from}\" \"{to}\"`")
    }
}
