//! Esri's header for a `.bil`, `.bip`, `.bsq` or `.flt`, which has a key and a value on each line:
//!
//! ```text
//! NCOLS      1201
//! NROWS      1201
//! NBITS      16
//! PIXELTYPE  SIGNEDINT
//! BYTEORDER  I
//! ULXMAP     400015
//! ULYMAP     5099985
//! XDIM       30
//! YDIM       30
//! ```
//!
//! Only `ncols` and `nrows` are needed. Where the type of the numbers is left out, it is inferred as GDAL
//! infers it.

use std::path::Path;

use glam::{DAffine2, DVec2};

use super::layout::{Header, Interleave, NumberKind, Padding};
use crate::base::{Result, files, refuse};
use crate::import::heightmap::ByteOrder;
use crate::import::heightmap::band::Band;
use crate::import::heightmap::input::checked_size;
use crate::import::heightmap::keywords::Keywords;
use crate::import::heightmap::system::System;

/// The value, as a number, of the first of these keys that the header gives.
fn first_number(keywords: &Keywords, keys: &[&str]) -> Result<Option<f64>> {
    for key in keys {
        if let Some(number) = keywords.number(key)? {
            return Ok(Some(number));
        }
    }
    Ok(None)
}

/// The transform, if the header gives a place or a cell size. A `.bil` gives the middle of its north-west pixel, and a
/// `.flt` the middle or the outer corner of its south-west one.
fn transform(keywords: &Keywords, rows: f64) -> Result<Option<DAffine2>> {
    let across = first_number(keywords, &["xdim", "cellsize"])?;
    let down = first_number(keywords, &["ydim", "cellsize"])?;
    let step = DVec2::new(across.or(down).unwrap_or(1.0), down.or(across).unwrap_or(1.0));
    let west = match first_number(keywords, &["ulxmap", "xllcenter"])? {
        Some(middle) => Some(middle - step.x / 2.0),
        None => keywords.number("xllcorner")?,
    };
    let north_middle = keywords.number("ulymap")?;
    let south_middle = keywords.number("yllcenter")?;
    let south = keywords.number("yllcorner")?;
    let north = if let Some(middle) = north_middle {
        Some(middle + step.y / 2.0)
    } else if let Some(middle) = south_middle {
        Some(middle + (rows - 0.5) * step.y)
    } else {
        south.map(|south| south + rows * step.y)
    };
    if [across, down, west, north] == [None; 4] {
        return Ok(None);
    }
    let corner = DVec2::new(west.unwrap_or(0.0), north.unwrap_or(rows * step.y));
    Ok(Some(DAffine2::from_translation(corner) * DAffine2::from_scale(DVec2::new(step.x, -step.y))))
}

/// The byte order, if the header gives one. `I` is for Intel, which is little-endian, and `M` for Motorola.
fn byte_order(keywords: &Keywords) -> Result<Option<ByteOrder>> {
    Ok(match keywords.word("byteorder").as_deref() {
        None => None,
        Some("i" | "intel" | "l" | "lsbfirst") => Some(ByteOrder::Little),
        Some("m" | "motorola" | "msbfirst") => Some(ByteOrder::Big),
        Some(other) => refuse!("its byteorder is `{other:.40}`, and must be I, M, LSBFIRST or MSBFIRST"),
    })
}

/// Reads the header of the file at `path`, which is `length` bytes long.
pub fn header(keywords: &Keywords, path: &Path, length: u64) -> Result<Header> {
    let size = checked_size(keywords.required_count("ncols")?, keywords.required_count("nrows")?)?;
    let bands = keywords.count("nbands")?.unwrap_or(1);
    let skipped_bytes = keywords.count("skipbytes")?.unwrap_or(0);
    let no_data = first_number(keywords, &["nodata", "nodata_value"])?;
    let extension = files::extension(path);

    let stated_bits = keywords.count("nbits")?;
    let bytes_by_length = length.saturating_sub(skipped_bytes) / (size.area() as u64 * bands).max(1);
    let bits = stated_bits.unwrap_or(if extension == "flt" { 32 } else { 8 * bytes_by_length.max(1) });
    let kind = match keywords.word("pixeltype") {
        Some(word) if word.starts_with("unsigned") => NumberKind::Unsigned,
        Some(word) if word.starts_with("signed") => NumberKind::Signed,
        Some(word) if word.starts_with("float") => NumberKind::Float,
        Some(word) => refuse!("its pixeltype is `{word:.40}`, and must be SIGNEDINT, UNSIGNEDINT or FLOAT"),
        None if bits >= 32 && (extension == "flt" || stated_bits.is_none()) => NumberKind::Float,
        None if no_data.is_some_and(|value| value < 0.0) => NumberKind::Signed,
        None => NumberKind::Unsigned,
    };
    if !matches!((kind, bits), (_, 32 | 64) | (NumberKind::Signed | NumberKind::Unsigned, 8 | 16)) {
        refuse!("its numbers have {bits} bits: whole ones must have 8, 16, 32 or 64, and floats 32 or 64");
    }

    let usual_layout = if ["bip", "bsq"].contains(&&*extension) { &extension } else { "bil" };
    let padding = Padding {
        band_row: keywords.count("bandrowbytes")?.unwrap_or(0),
        whole_row: keywords.count("totalrowbytes")?.unwrap_or(0),
        band_gap: keywords.count("bandgapbytes")?.unwrap_or(0),
    };
    Ok(Header {
        size,
        bands,
        kind,
        number_bytes: bits / 8,
        byte_order: byte_order(keywords)?,
        skipped_bytes,
        interleave: Interleave::named(keywords.word("layout").as_deref().unwrap_or(usual_layout))?,
        padding,
        band: Band { no_data: no_data.map(|value| value as f32), ..Band::default() },
        transform: transform(keywords, size.height.into())?,
        // Some publishers put the keywords of an Arc/Info `.prj` in the header.
        system: System::of_arc_info(keywords)?,
    })
}
