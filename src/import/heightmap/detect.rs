//! Detecting which format a file is in, and so which reader takes it.
//!
//! A format is told by its signature where it has one, and otherwise by its extension. The difficulty is *bare
//! numbers*: a RAW file has no header and may start with any bytes, including another format's signature. So
//! the evidence is weighed from the surest to the least sure:
//!
//! 1. a signature of six bytes or more, which bare numbers never start with;
//! 2. an extension that means bare numbers, such as `.r16`;
//! 3. a signature of four bytes;
//! 4. a parameter or a `.hdr` that says that the file is bare numbers;
//! 5. a shorter signature, or text that looks like a grid.

use std::path::Path;

use super::input::Input;
use super::samples::Samples;
use super::unsupported::UnsupportedFormat;
use super::{ascii_grid, exr, hdr, pgm, pictures, raw, sidecars, terragen, tiff, xyz};
use crate::base::archive::unpacked_name;
use crate::base::{Error, Files, Result, files, refuse};

/// The extensions of bare numbers that need no header. [`hdr::ALWAYS_DESCRIBED`] has those of the ones that do.
const RAW_EXTENSIONS: [&str; 4] = ["raw", "r8", "r16", "r32"];
/// The extensions that ENVI and the USGS give to numbers with a `.hdr`, and that other kinds of file have too.
const SOMETIMES_DESCRIBED: [&str; 5] = ["", "dat", "bin", "img", "dem"];
/// The extensions of formats that state their own size, and that are seldom used for anything but heights.
const GRID_EXTENSIONS: [&str; 6] = ["tif", "tiff", "exr", "asc", "xyz", "pgm"];
/// The extensions of formats that state their own size, and that often hold something other than heights.
const GENERAL_EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "bmp", "tga", "webp", "csv"];

/// The bytes at the start of a file that are searched for a NUL, which no text has.
const PROBED_BYTES: usize = 1024;

/// A function that decodes the bytes of one format.
type Reader = fn(Vec<u8>, &Input) -> Result<Samples>;

/// The extension under any `.gz` or `.zip`, in lower case.
fn extension(path: &Path) -> String {
    files::extension(&unpacked_name(path))
}

/// Whether a file's name is that of an elevation model. A picture's is not, since it may only be a preview.
pub fn is_named_as_elevation(path: &Path) -> bool {
    let extension = &*extension(path);
    [&RAW_EXTENSIONS[..], &hdr::ALWAYS_DESCRIBED, &GRID_EXTENSIONS, &["hgt", "ter"]]
        .iter()
        .any(|list| list.contains(&extension))
}

/// Whether a file's name says by itself that the file is read as a heightmap.
pub fn is_named_as_heightmap(path: &Path) -> bool {
    is_named_as_elevation(path) || GENERAL_EXTENSIONS.contains(&&*extension(path))
}

/// Whether a file's content or its `.hdr` shows it to be an elevation model of a kind that we read.
pub(super) fn holds_elevation(files: &Files, path: &Path, bytes: &[u8]) -> bool {
    // Files with the header's stem and any other extension are its previews and statistics.
    let is_described = SOMETIMES_DESCRIBED.contains(&&*extension(path)) && hdr::exists(files, path);
    is_described || pgm::has_signature(bytes) || ascii_grid::has_header(bytes) || xyz::has_points(bytes)
}

/// Whether a file whose name says nothing is better read as a heightmap than as a Life pattern, which is always text.
pub fn is_likely_heightmap(files: &Files, path: &Path, bytes: &[u8]) -> bool {
    // An even number of bytes is probed, since the text may be UTF-16.
    let is_binary = files::text(&bytes[..bytes.len().min(PROBED_BYTES) & !1]).contains('\0');
    is_binary
        || sidecars::is_sidecar(path)
        || holds_elevation(files, path, bytes)
        || UnsupportedFormat::of(path, bytes).is_some()
        || hdr::exists(files, path)
}

/// The reader of a format whose signature is so long that bare numbers never start with it.
fn by_long_signature(bytes: &[u8]) -> Option<Reader> {
    match bytes {
        [0x89, b'P', b'N', b'G', b'\r', b'\n', ..] => Some(pictures::png),
        _ if bytes.starts_with(terragen::SIGNATURE) => Some(terragen::read),
        _ => None,
    }
}

/// The reader of a format whose signature has four bytes, which bare numbers seldom start with.
fn by_medium_signature(bytes: &[u8]) -> Option<Reader> {
    match bytes {
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Some(tiff::read),
        [0x76, 0x2f, 0x31, 0x01, ..] => Some(exr::read),
        _ => None,
    }
}

/// The reader of a picture whose signature is too short to tell it from bare numbers, or that has none.
fn by_short_signature(bytes: &[u8], extension: &str) -> Option<Reader> {
    match (bytes, extension) {
        ([0xff, 0xd8, 0xff, ..], _) => Some(pictures::jpeg),
        ([b'B', b'M', ..] | [b'R', b'I', b'F', b'F', ..], _) | (_, "tga") => Some(pictures::bmp_tga_or_webp),
        _ => None,
    }
}

/// Whether an extension is that of a format that states its own size.
fn states_size(extension: &str) -> bool {
    GRID_EXTENSIONS.contains(&extension) || GENERAL_EXTENSIONS.contains(&extension)
}

/// Whether a file with this extension is read as bare numbers with no header or parameter to say so.
fn is_raw(extension: &str) -> bool {
    RAW_EXTENSIONS.contains(&extension) || ["hgt", "bin"].contains(&extension)
}

impl Input<'_> {
    /// Chooses the reader for this file, which holds these bytes.
    pub(super) fn reader(&self, bytes: &[u8]) -> Result<Reader> {
        let extension = &*files::extension(self.path);
        if let Some(reader) = self.reader_of_sized_format(bytes, extension)? {
            if let Some(name) = self.settings.layout.first_given() {
                let remedy = "to resample it, give the grid a size";
                let message = format!("{name} is only for RAW files, and this file states its own; {remedy}");
                return Err(Error::input(message).about_parameter(name));
            }
            Ok(reader)
        } else if !self.may_be_bare(bytes, extension) {
            Err(self.refusal(bytes))
        } else if extension == "hgt" || states_size(extension) {
            // A `.hdr` beside a file with such a name is for some other file.
            Ok(raw::read)
        } else {
            Ok(hdr::read)
        }
    }

    /// Whether the user gave any of the parameters that describe a RAW file.
    fn has_raw_parameter(&self) -> bool {
        self.settings.layout.first_given().is_some()
    }

    /// The reader, if the file is in a format that states its own size. `None` if it may be bare numbers.
    fn reader_of_sized_format(&self, bytes: &[u8], extension: &str) -> Result<Option<Reader>> {
        if let Some(reader) = by_long_signature(bytes) {
            Ok(Some(reader))
        } else if is_raw(extension) {
            Ok(None)
        } else if let Some(reader) = by_medium_signature(bytes) {
            Ok(Some(reader))
        } else if self.is_declared_bare(extension) {
            Ok(None)
        } else if let Some(reader) = by_short_signature(bytes, extension) {
            Ok(Some(reader))
        } else if sidecars::is_sidecar(self.path) {
            // A header or a world file is text, and must not be taken for a grid.
            refuse!("a .{extension} is only read beside the heightmap that it describes: name that file")
        } else {
            Ok(self.text_reader(bytes, extension))
        }
    }

    /// Whether the step's parameters or a header say that the file is bare numbers, and its extension allows that.
    fn is_declared_bare(&self, extension: &str) -> bool {
        (self.has_raw_parameter() && !states_size(extension))
            || (hdr::ALWAYS_DESCRIBED.contains(&extension) && hdr::exists(self.files, self.path))
    }

    /// The reader, if the file is in a format that starts with text.
    fn text_reader(&self, bytes: &[u8], extension: &str) -> Option<Reader> {
        let is_named_as_table = ["xyz", "csv", "tsv", "txt", "asc"].contains(&extension);
        if pgm::has_signature(bytes) {
            Some(pgm::read)
        } else if ascii_grid::has_header(bytes) {
            Some(ascii_grid::read)
        } else if is_named_as_table || (!self.has_raw_parameter() && xyz::has_points(bytes)) {
            Some(xyz::read)
        } else {
            None
        }
    }

    /// Whether a file that does not state its size is read as bare numbers.
    fn may_be_bare(&self, bytes: &[u8], extension: &str) -> bool {
        if is_raw(extension) || hdr::ALWAYS_DESCRIBED.contains(&extension) || self.has_raw_parameter() {
            return true;
        }
        // A header counts for more than an unsupported format's extension, such as `.img`, and for less than its signature.
        !states_size(extension)
            && UnsupportedFormat::by_signature(bytes).is_none()
            && hdr::exists(self.files, self.path)
    }

    /// The error for a file that no reader takes.
    fn refusal(&self, bytes: &[u8]) -> Error {
        match UnsupportedFormat::of(self.path, bytes) {
            Some(format) => format.refusal(self),
            None if bytes.is_empty() => Error::input("it is empty"),
            None => Error::input(format!(
                "it is not a PNG, TIFF, EXR, JPEG, BMP, TGA, WebP, PGM, Terragen, Esri ASCII or XYZ file; for bare \
                 numbers, put their .hdr beside them, name them .raw, .r16 or .hgt, or give bits; otherwise {}",
                self.conversion_advice()
            )),
        }
    }
}
