//! What every format's reader is given along with a file's bytes, and the errors that the readers share.

use std::fmt::Display;
use std::path::Path;

use super::ReadSettings;
use crate::base::{Error, Files, Result, Size, refuse};

/// A heightmap file that is being read.
pub(super) struct Input<'a> {
    /// Where the file's sidecars are looked for. For a file in a zip, this holds the zip's other files.
    pub files: &'a Files,
    /// The file's path, or the one that it would have once unpacked.
    pub path: &'a Path,
    /// Whether the file came out of a zip or a gzip, so that no other program would find it at `path`.
    pub is_packed: bool,
    /// Whether the file is to be joined to other tiles.
    pub is_one_of_several: bool,
    pub settings: &'a ReadSettings<'a>,
}

impl Input<'_> {
    /// The end of a message, which gives the GDAL command that converts this file to a TIFF that we read.
    pub fn conversion_advice(&self) -> String {
        let converted = self.path.with_extension("deflate.tif");
        let [from, to] = [self.path, &converted].map(Path::display);
        let first = if self.is_packed { "unpack it, and " } else { "" };
        format!("{first}convert it with `gdal_translate -co COMPRESS=DEFLATE \"{from}\" \"{to}\"`")
    }
}

/// The error for a file that a decoder rejects. `format` is what the message calls the file, such as "PNG".
pub fn damaged(format: &str, error: impl Display) -> Error {
    Error::input(format!("this {format} cannot be read: {error}"))
}

/// The size that a file states, unless no heightmap can have it. Readers call this before they decode any pixels,
/// so that a damaged header cannot make them take a great deal of memory.
pub fn checked_size(width: impl TryInto<i64>, height: impl TryInto<i64>) -> Result<Size> {
    let width = width.try_into().unwrap_or(i64::MAX);
    let height = height.try_into().unwrap_or(i64::MAX);
    let max_side = i64::from(Size::MAX_HEIGHTS_SIDE);
    if width.min(height) < 2 || width.max(height) > max_side {
        refuse!("it is {width}x{height}, and a heightmap's sides must be from 2 to {max_side}");
    }
    Size::new(width, height)
}
