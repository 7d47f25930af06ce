//! Formats that we recognise but do not read. A file in one of them is refused with the format's name, and with
//! advice on how to convert it to one that we do read.

use std::path::Path;

use super::input::Input;
use crate::base::{Error, files};

/// How a format is turned into one that we read.
#[derive(Clone, Copy)]
enum Remedy {
    /// GDAL converts the file's one grid.
    Translate,
    /// GDAL converts the file, and must be told if it holds several grids.
    TranslateEach,
    /// The file holds scattered points, which GDAL does not read.
    Rasterise,
    /// The file is an archive, which another program must unpack.
    Unpack,
}

/// A format that is refused by name.
pub struct UnsupportedFormat {
    /// What a message calls a file of this format.
    name: &'static str,
    /// The bytes that such a file may start with.
    signatures: &'static [&'static [u8]],
    /// The extensions that such a file may have, in lower case.
    extensions: &'static [&'static str],
    remedy: Remedy,
}

/// Makes a row of [`FORMATS`].
const fn format(
    name: &'static str,
    signatures: &'static [&'static [u8]],
    extensions: &'static [&'static str],
    remedy: Remedy,
) -> UnsupportedFormat {
    UnsupportedFormat { name, signatures, extensions, remedy }
}

/// Every format that is refused by name. If two share a signature or an extension, the first is named.
const FORMATS: &[UnsupportedFormat] = &[
    format("a NetCDF file", &[b"CDF\x01", b"CDF\x02", b"CDF\x05"], &["nc", "nc4"], Remedy::TranslateEach),
    format(
        "an HDF5 or NetCDF-4 file",
        &[b"\x89HDF\r\n"],
        &["h5", "he5", "hdf5", "bag"],
        Remedy::TranslateEach,
    ),
    format("an HDF4 file", &[b"\x0e\x03\x13\x01"], &["hdf"], Remedy::TranslateEach),
    format(
        "a GeoPackage or MBTiles file",
        &[b"SQLite format 3\0"],
        &["gpkg", "mbtiles"],
        Remedy::TranslateEach,
    ),
    format("a DTED file", &[b"UHL1"], &["dt0", "dt1", "dt2"], Remedy::Translate),
    format("a GDAL VRT file", &[b"<VRTDataset"], &["vrt"], Remedy::Translate),
    format("an Erdas Imagine file", &[b"EHFA_HEADER_TAG"], &["img"], Remedy::Translate),
    format("a JPEG 2000 file", &[b"\0\0\0\x0cjP  ", b"\xff\x4f\xff\x51"], &["jp2", "j2k"], Remedy::Translate),
    format("a USGS DEM file", &[], &["dem"], Remedy::Translate),
    format("part of an Arc/Info binary grid", &[], &["adf"], Remedy::Translate),
    format("a Surfer grid", &[b"DSAA", b"DSBB", b"DSRB"], &[], Remedy::Translate),
    format("a grid with the extension .grd", &[], &["grd"], Remedy::Translate),
    format("an ER Mapper raster", &[b"DatasetHeader"], &["ers"], Remedy::Translate),
    format("an ISIS cube", &[b"Object = IsisCube"], &["cub"], Remedy::Translate),
    format("a PDS raster", &[b"PDS_VERSION_ID"], &["lbl"], Remedy::Translate),
    format("a ZMap grid", &[], &["zmap"], Remedy::Translate),
    format("a SAGA grid", &[], &["sdat"], Remedy::Translate),
    format("an Idrisi raster", &[], &["rst"], Remedy::Translate),
    format("a Binary Terrain file", &[b"binterr"], &["bt"], Remedy::Translate),
    format("an HF2 heightfield", &[b"HF2\0"], &["hf2"], Remedy::Translate),
    format("a Leveller heightfield", &[b"trrn"], &[], Remedy::Translate),
    format("a GRIB file", &[b"GRIB"], &["grb", "grb2", "grib", "grib2"], Remedy::Translate),
    format("a colour PPM picture", &[b"P6\n", b"P6 ", b"P6\r"], &[], Remedy::Translate),
    format("a LAS point cloud", &[b"LASF"], &["las", "laz"], Remedy::Rasterise),
    format("a tar archive", &[], &["tar", "tgz"], Remedy::Unpack),
    format("a 7-Zip archive", &[b"7z\xbc\xaf"], &[], Remedy::Unpack),
    format("a RAR archive", &[b"Rar!\x1a"], &[], Remedy::Unpack),
    format("a bzip2 archive", &[], &["bz2"], Remedy::Unpack),
    format("an xz archive", &[b"\xfd7zXZ"], &[], Remedy::Unpack),
];

impl UnsupportedFormat {
    /// The format whose signature these bytes start with.
    pub fn by_signature(bytes: &[u8]) -> Option<&'static Self> {
        FORMATS.iter().find(|format| format.signatures.iter().any(|signature| bytes.starts_with(signature)))
    }

    /// A file's format by its signature, or else by its extension.
    pub fn of(path: &Path, bytes: &[u8]) -> Option<&'static Self> {
        let extension = &*files::extension(path);
        Self::by_signature(bytes)
            .or_else(|| FORMATS.iter().find(|format| format.extensions.contains(&extension)))
    }

    /// The error that names this format, and says how to convert the file.
    pub(super) fn refusal(&self, input: &Input) -> Error {
        let remedy = match self.remedy {
            Remedy::Translate => input.conversion_advice(),
            Remedy::TranslateEach => {
                format!(
                    "{}; if it holds several grids, add -sds for a TIFF of each",
                    input.conversion_advice()
                )
            }
            Remedy::Rasterise => {
                "put its points on a grid with PDAL or QGIS, and save that as a GeoTIFF".into()
            }
            Remedy::Unpack => "unpack it, and name the heightmap in it".into(),
        };
        Error::input(format!("it is {}, which terrakiln does not read: {remedy}", self.name))
    }
}
