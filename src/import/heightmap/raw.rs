//! Files of bare numbers, which state nothing about themselves: RAW and SRTM.
//!
//! Both are one number for each point, in rows from the north, with no header.
//!
//! | extension | numbers |
//! |---|---|
//! | `.r8` | unsigned 8-bit codes |
//! | `.raw`, `.r16` | unsigned 16-bit codes, little-endian |
//! | `.r32`, `.flt` | 32-bit floats, little-endian, which are true heights |
//! | `.hgt` | SRTM's signed 16-bit metres, big-endian, with -32768 for a void |
//!
//! The step's parameters override the bits and the byte order. The size comes from our own record of the file, or
//! else from the parameters, or else the grid is taken to be square. An SRTM tile covers one degree each way, and
//! its name gives its south-west point, as in `N46E007.hgt`.

use glam::{DAffine2, DVec2};

use super::description::RawRecord;
use super::input::{Input, checked_size};
use super::samples::Samples;
use super::{Bits, ByteOrder, GeoKeys};
use crate::base::{Error, Result, Size, digest, files};

/// SRTM's no-data value.
const SRTM_VOID: i16 = i16::MIN;
/// The numbers of rows that an SRTM tile may have: with a point every three seconds of arc, and every second.
const SRTM_ROWS: [u32; 2] = [1201, 3601];
/// A file needs more points than this for its roughness to say anything about its byte order.
const FEW_POINTS: usize = 256;
/// A file's byte order is doubted if its high bytes are more than this many times as rough as its low bytes.
const MAX_ROUGHNESS_RATIO: u64 = 4;

/// The longitude and latitude of a tile's south-west point, from a name that starts as `N46E007` does.
fn srtm_corner(name: &str) -> Option<DVec2> {
    let degrees = |part: &str, positive: char, negative: char| {
        let number: u8 = part.strip_prefix([positive, negative])?.parse().ok()?;
        let sign = if part.starts_with(positive) { 1.0 } else { -1.0 };
        Some(f64::from(number) * sign)
    };
    let latitude = degrees(name.get(..3)?, 'N', 'S')?;
    let longitude = degrees(name.get(3..7)?, 'E', 'W')?;
    Some(DVec2::new(longitude, latitude))
}

/// Gives an SRTM tile the place that its file's name says, or a warning if the name says none.
fn locate_srtm(samples: &mut Samples, input: &Input) {
    let name = input.path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    let Some(south_west) = (0..name.len()).find_map(|start| srtm_corner(name.get(start..)?)) else {
        samples.warnings.push("its name does not give its place, as N46E007 would: give cell_size".into());
        return;
    };
    let step = DVec2::new(1.0, -1.0) / samples.size.spans();
    // The middles of the outer pixels lie on the whole degrees.
    let outer_corner = south_west + DVec2::Y - step / 2.0;
    samples.transform = Some(DAffine2::from_translation(outer_corner) * DAffine2::from_scale(step));
    samples.keys = GeoKeys::wgs84();
}

/// Our record of a 16-bit file, if it fits the file's length and any sides that the user gave.
fn fitting_record(bytes: &[u8], input: &Input, warnings: &mut Vec<String>) -> Option<RawRecord> {
    let record = input.raw_record()?;
    let layout = &input.settings.layout;
    let source = record.source.display();
    let width = record.description.width;
    let height = record.description.height;
    let agrees =
        layout.width.is_none_or(|given| given == width) && layout.height.is_none_or(|given| given == height);
    if !agrees || 2 * u128::from(width) * u128::from(height) != bytes.len() as u128 {
        warnings.push(format!("{source} describes a file of {width}x{height}, and was ignored"));
        return None;
    }
    if record.digest.as_ref().is_some_and(|written| *written != digest(&[bytes])) {
        warnings.push(format!(
            "it has changed since {source} was written, and was still read with the size and range in that"
        ));
    }
    Some(record)
}

/// The size of a file of `length` bytes whose numbers have this many `bits`. A side that is not known is worked out
/// from the other, and if neither is known the grid is square.
fn size_of_file(length: usize, bits: usize, width: Option<u32>, height: Option<u32>) -> Result<Size> {
    let count = length / (bits / 8);
    let [width, height] = match (width, height) {
        (Some(width), Some(height)) => [width as usize, height as usize],
        (Some(width), None) => [width as usize, count / width as usize],
        (None, Some(height)) => [count / height as usize, height as usize],
        (None, None) => [count.isqrt(); 2],
    };
    if width * height * (bits / 8) != length {
        return Err(wrong_length(length, bits, width, height));
    }
    checked_size(width, height)
}

/// The error for a file whose `length` in bytes is not that of the grid that was tried. It names any number of bits
/// at which the file would be square.
fn wrong_length(length: usize, bits: usize, width: usize, height: usize) -> Error {
    let takes =
        |width: usize, height: usize| format!("{width}x{height} takes {}", width * height * (bits / 8));
    let tried = format!("at {bits} bits, {} and {}", takes(width, height), takes(width + 1, height + 1));
    let mut square_at = Vec::new();
    for other_bits in [32, 16, 8] {
        let number_bytes = other_bits / 8;
        if length > 3 && (length / number_bytes).isqrt().pow(2) * number_bytes == length {
            square_at.push(format!("bits={other_bits}"));
        }
    }
    let mut remedy = String::from("give its width and height, and its bits if need be");
    if !square_at.is_empty() {
        remedy += &format!("; it would be square at {}", square_at.join(" or "));
    }
    Error::input(format!("its length of {length} bytes fits no size that was tried ({tried}): {remedy}"))
}

/// Whether 16-bit numbers seem to be in the other byte order than `order`. Ground changes little from point to
/// point, so its high bytes are far smoother than its low bytes.
fn seems_byte_swapped(bytes: &[u8], order: ByteOrder) -> bool {
    // The sum of the changes in one of the two bytes, from each number to the next.
    let roughness = |byte: usize| {
        let every_other = |first: usize| bytes.iter().skip(first).step_by(2);
        every_other(byte)
            .zip(every_other(byte + 2))
            .map(|(one, next)| u64::from(one.abs_diff(*next)))
            .sum::<u64>()
    };
    let (high_byte, low_byte) = if order == ByteOrder::Big { (0, 1) } else { (1, 0) };
    bytes.len() / 2 > FEW_POINTS && roughness(high_byte) > MAX_ROUGHNESS_RATIO * roughness(low_byte)
}

/// Reads bare numbers, by the file's extension and the step's parameters.
pub(super) fn read(bytes: Vec<u8>, input: &Input) -> Result<Samples> {
    let extension = &*files::extension(input.path);
    let layout = &input.settings.layout;
    let is_srtm = extension == "hgt";
    let bits: usize = match (layout.bits, extension) {
        (Some(Bits::Eight), _) | (None, "r8") => 8,
        (Some(Bits::ThirtyTwo), _) | (None, "r32" | "flt") => 32,
        (Some(Bits::Sixteen) | None, _) => 16,
    };
    let order = layout.byte_order.unwrap_or(if is_srtm { ByteOrder::Big } else { ByteOrder::Little });

    let mut warnings = Vec::new();
    let may_be_ours = bits == 16 && order == ByteOrder::Little && !is_srtm;
    let record = if may_be_ours { fitting_record(&bytes, input, &mut warnings) } else { None };
    let size = match &record {
        Some(RawRecord { description, .. }) => checked_size(description.width, description.height)?,
        None => size_of_file(bytes.len(), bits, layout.width, layout.height)?,
    };

    let number = |bytes: &[u8]| match (order.word(bytes) as u32, bits) {
        (word, 32) => f32::from_bits(word),
        (word, 16) if is_srtm && word as i16 == SRTM_VOID => f32::NAN,
        (word, 16) if is_srtm => (word as i16).into(),
        (word, _) => word as f32,
    };
    let holds_codes = bits < 32 && !is_srtm;
    let full_scale = holds_codes.then(|| f64::from((1 << bits) - 1));
    let values = bytes.chunks_exact(bits / 8).map(number).collect();
    let mut samples = Samples { warnings, ..Samples::new(size, values, full_scale) };

    if let Some(record) = record {
        if record.is_south_first {
            samples.flip_rows();
        }
        samples.description = Some(record.description);
        return Ok(samples);
    }
    if is_srtm && SRTM_ROWS.contains(&size.height) {
        locate_srtm(&mut samples, input);
    }
    if bits == 16 && layout.byte_order.is_none() && seems_byte_swapped(&bytes, order) {
        let other = if order == ByteOrder::Big { "little" } else { "big" };
        samples.warnings.push(format!("it reads as noise, and would not with byte_order={other}"));
    }
    Ok(samples)
}
