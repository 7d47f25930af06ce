//! Bare numbers that a text header beside them describes: `.bil`, `.bip`, `.bsq`, `.flt`, and a `.raw` that
//! GDAL wrote.
//!
//! The header is a `.hdr` file, which gives the grid's size, the type and order of its numbers, and its place.
//! ENVI and Esri each have a header of that name, in different words. [`envi`] and [`esri`] read them into one
//! [`Header`], by which this module takes the first band from the file.
//!
//! Signed numbers and floats are true heights. Unsigned ones may be codes or heights, as those of a plain TIFF
//! may, since GDAL is also used to stretch heights for game engines.

mod envi;
mod esri;
mod layout;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::input::Input;
use super::keywords::Keywords;
use super::samples::Samples;
use super::{ByteOrder, raw};
use crate::base::{Error, Files, Result, digest, files, refuse};
use layout::Header;

/// The extensions of bare numbers that always come with a header.
pub(super) const ALWAYS_DESCRIBED: [&str; 4] = ["bil", "bip", "bsq", "flt"];

/// The keywords of a `.hdr`, and whose form of header they are.
enum Dialect {
    Envi(Keywords),
    Esri(Keywords),
    /// A file that is neither ENVI's header nor Esri's. Radiance's pictures have the same extension.
    Unknown,
}

/// The path and the keywords of the header of the file at `path`. A header is named `NAME.EXTENSION.hdr` or
/// `NAME.hdr`, in any letter case.
fn find(files: &Files, path: &Path) -> Result<Option<(PathBuf, Dialect)>> {
    let folder = files.storage.list(&path.with_file_name(""));
    let beside = |wanted: PathBuf| {
        let name = wanted.file_name()?;
        let matches =
            folder.iter().filter(|other| other.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name)));
        // A folder is listed in no fixed order, so the choice between spellings must not rest on it.
        matches.min_by_key(|other| (other.file_stem() != wanted.file_stem(), *other))
    };
    let own = beside(path.with_added_extension("hdr"));
    let Some(source) = own.or_else(|| beside(path.with_extension("hdr"))) else { return Ok(None) };
    let text = files.read_text(source, files::MAX_INPUT_BYTES)?;
    let envi = Keywords::of_envi(&text);
    let esri = Keywords::of_esri(&text);
    let dialect = if text.trim_start().starts_with("ENVI") || envi.text("samples").is_some() {
        Dialect::Envi(envi)
    } else if esri.text("ncols").or(esri.text("nrows")).is_some() {
        // `dem.hdr` is for `dem.bil`, and not for a `dem.raw` that was made from it.
        let has_sibling = ALWAYS_DESCRIBED.iter().any(|other| beside(path.with_extension(other)).is_some());
        if own.is_none() && has_sibling && !ALWAYS_DESCRIBED.contains(&&*files::extension(path)) {
            return Ok(None);
        }
        Dialect::Esri(esri)
    } else {
        Dialect::Unknown
    };
    Ok(Some((source.clone(), dialect)))
}

/// Whether an ENVI or an Esri header lies beside a file.
pub fn exists(files: &Files, path: &Path) -> bool {
    matches!(find(files, path), Ok(Some((_, Dialect::Envi(_) | Dialect::Esri(_)))))
}

/// Reads bare numbers by their extension and the step's parameters. `warning` says why a header was ignored, if
/// one was.
fn read_undescribed(bytes: Vec<u8>, input: &Input, warning: Option<String>) -> Result<Samples> {
    let needs_header = ALWAYS_DESCRIBED.contains(&&*files::extension(input.path));
    if needs_header && input.settings.layout.first_given().is_none() {
        let header = input.path.with_extension("hdr");
        let problem = warning.unwrap_or_else(|| format!("its header, {}, is missing", header.display()));
        refuse!("{problem}: to read it without an ENVI or Esri header, give its width, height and bits");
    }
    let mut samples = raw::read(bytes, input).map_err(|error| match &warning {
        Some(warning) => error.at(warning),
        None => error,
    })?;
    if let Some(warning) = warning {
        samples.warnings.push(warning);
    }
    Ok(samples)
}

/// Reads bare numbers by the header beside them, or as a RAW file if no header applies.
pub(super) fn read(bytes: Vec<u8>, input: &Input) -> Result<Samples> {
    let Some((source, dialect)) = find(input.files, input.path)? else {
        return read_undescribed(bytes, input, None);
    };
    let source = source.display();
    let layout = &input.settings.layout;
    let ignored = |reason: &str| Some(format!("{source} was ignored, since {reason}"));
    let written_digest = input.raw_record().and_then(|record| record.digest);
    if written_digest.is_some_and(|written| written == digest(&[&bytes])) {
        return read_undescribed(bytes, input, ignored("terrakiln wrote this file with its own scale"));
    }
    // A byte order alone only corrects the header.
    if let Some(name) = layout.first_given().filter(|name| *name != "byte_order") {
        return read_undescribed(bytes, input, ignored(&format!("{name} is given")));
    }
    let length = bytes.len() as u64;
    let header = match dialect {
        Dialect::Envi(keywords) => envi::header(&keywords),
        Dialect::Esri(keywords) => esri::header(&keywords, input.path, length),
        Dialect::Unknown => return read_undescribed(bytes, input, ignored("it is not ENVI's or Esri's")),
    };
    let in_header = |error: Error| error.at(format_args!("its header {source}"));
    let mut header = header.map_err(in_header)?;
    header.check_length(length).map_err(in_header)?;
    header.band.read_aux_xml(input)?;

    Ok(read_described(&bytes, header, layout.byte_order, &source))
}

/// Takes the first band of a file whose length fits its header. `given_order` is the user's byte order, which
/// overrides the header's, and `source` is what warnings call the header.
fn read_described(
    bytes: &[u8],
    header: Header,
    given_order: Option<ByteOrder>,
    source: &dyn Display,
) -> Samples {
    let order = given_order.or(header.byte_order);
    let mut samples = header.first_band(bytes, order.unwrap_or(ByteOrder::Little));
    if order.is_none() && header.number_bytes > 1 {
        let remedy = "if it reads as noise, give byte_order=big";
        samples
            .warnings
            .push(format!("{source} gives no byte order, so little-endian was assumed: {remedy}"));
    }
    if header.bands > 1 {
        samples.warnings.push(format!("it has {} bands, and the first was taken", header.bands));
    }
    let spare = bytes.len() as u64 - header.needed_bytes();
    if spare > 0 {
        samples
            .warnings
            .push(format!("its last {spare} bytes are more than {source} describes, and were left out"));
    }
    if let Some(warning) = header.band.warning {
        samples.warnings.push(warning);
    }
    samples.is_gis_format = true;
    samples.unit = header.band.unit;
    samples.transform = header.transform;
    if let Some(system) = header.system {
        samples.transform = header.transform.map(|transform| system.convert(transform));
        samples.unit = samples.unit.or(system.height_unit);
        samples.keys = system.keys;
    }
    samples
}
