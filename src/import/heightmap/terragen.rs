//! Terragen's terrain file, `.ter`.
//!
//! After the signature come chunks, each a name of four letters and little-endian numbers. A chunk does not state its
//! length.
//!
//! | chunk | holds |
//! |---|---|
//! | `SIZE` | the points on the shorter side, less one, in 16 bits and 16 of padding |
//! | `XPTS`, `YPTS` | the points on each side, likewise, if the sides differ |
//! | `SCAL` | three floats: the metres in a terrain unit eastwards, northwards and upwards. Points are one unit apart. |
//! | `CRAD`, `CRVM` | four bytes each, on the planet's curve, which only rendering uses |
//! | `ALTW` | a scale, a base and then every point, all in 16 signed bits, with the south row first |
//!
//! A point's height in terrain units is `base + number * scale / 65536`.

use glam::{DAffine2, DVec2, DVec3};

use super::GeoKeys;
use super::input::{Input, checked_size};
use super::samples::Samples;
use crate::base::{Result, Size, refuse};

/// The bytes that every Terragen terrain starts with.
pub const SIGNATURE: &[u8] = b"TERRAGENTERRAIN ";
/// The metres in a terrain unit, in a file with no `SCAL`.
const DEFAULT_UNIT: f64 = 30.0;

/// Takes the next `N` bytes of the header from the front of `rest`.
fn take<const N: usize>(rest: &mut &[u8]) -> Result<[u8; N]> {
    let Some((taken, after)) = rest.split_first_chunk() else {
        refuse!("this Terragen file ends before its heights");
    };
    *rest = after;
    Ok(*taken)
}

/// Takes a 16-bit count and its two bytes of padding.
fn take_count(rest: &mut &[u8]) -> Result<u32> {
    let [low, high, _, _] = take(rest)?;
    Ok(u16::from_le_bytes([low, high]).into())
}

/// Takes a 32-bit float.
fn take_float(rest: &mut &[u8]) -> Result<f64> {
    Ok(f32::from_le_bytes(take(rest)?).into())
}

/// What the chunks before `ALTW` say.
struct Header {
    size: Size,
    /// The metres in a terrain unit eastwards, northwards and upwards.
    metres: DVec3,
}

/// Takes the chunks before `ALTW`, and that chunk's name.
fn take_header(rest: &mut &[u8]) -> Result<Header> {
    let mut side = None;
    let mut width = None;
    let mut height = None;
    let mut metres = DVec3::splat(DEFAULT_UNIT);
    loop {
        match &take::<4>(rest)? {
            b"SIZE" => side = Some(take_count(rest)? + 1),
            b"XPTS" => width = Some(take_count(rest)?),
            b"YPTS" => height = Some(take_count(rest)?),
            b"SCAL" => metres = DVec3::new(take_float(rest)?, take_float(rest)?, take_float(rest)?),
            b"CRAD" | b"CRVM" => {
                take::<4>(rest)?;
            }
            b"ALTW" => break,
            other => refuse!(
                "this Terragen file has an unknown chunk, `{}`, before its heights",
                other.escape_ascii()
            ),
        }
    }
    let (Some(width), Some(height)) = (width.or(side), height.or(side)) else {
        refuse!("this Terragen file has no SIZE chunk");
    };
    let size = checked_size(width, height)?;
    if !metres.is_finite() || metres.min_element() <= 0.0 {
        refuse!("its scale is {metres} m, and each part must be above 0");
    }
    Ok(Header { size, metres })
}

/// Reads a file that starts with [`SIGNATURE`], as true heights in metres.
pub(super) fn read(bytes: Vec<u8>, _: &Input) -> Result<Samples> {
    let rest = &mut &bytes[SIGNATURE.len()..];
    let Header { size, metres } = take_header(rest)?;
    let scale = f64::from(i16::from_le_bytes(take(rest)?));
    let base = f64::from(i16::from_le_bytes(take(rest)?));
    let Some(numbers) = rest.as_chunks().0.get(..size.area()) else {
        refuse!("it holds {} heights, and its header's {size} needs {}", rest.len() / 2, size.area());
    };
    let height =
        |bytes: &[u8; 2]| (base + f64::from(i16::from_le_bytes(*bytes)) * scale / 65_536.0) * metres.z;
    let mut samples = Samples::new(size, numbers.iter().map(|bytes| height(bytes) as f32).collect(), None);
    samples.flip_rows();
    samples.transform = Some(DAffine2::from_scale(DVec2::new(metres.x, -metres.y)));
    samples.keys = GeoKeys::local();
    samples.unit = Some(1.0);
    Ok(samples)
}
