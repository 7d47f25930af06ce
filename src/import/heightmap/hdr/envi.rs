//! ENVI's header, which has `key = value` lines and lists in braces:
//!
//! ```text
//! ENVI
//! samples = 1201
//! lines = 1201
//! bands = 1
//! data type = 2
//! interleave = bsq
//! byte order = 0
//! map info = {UTM, 1, 1, 400000, 5100000, 30, 30, 32, North, WGS-84}
//! ```
//!
//! `samples` is the width, and `lines` the height. `map info` places the grid, with entries whose meanings go
//! by their positions. The constants below name those positions.

use glam::{DAffine2, DMat2, DVec2};

use super::layout::{Header, Interleave, NumberKind, Padding};
use crate::base::{Result, refuse};
use crate::import::heightmap::band::{Band, Scaling};
use crate::import::heightmap::input::checked_size;
use crate::import::heightmap::keywords::{Keywords, number};
use crate::import::heightmap::system::System;
use crate::import::heightmap::units::{FOOT, metres_in};
use crate::import::heightmap::{ByteOrder, GeoKeys};

/// The index in `map info` of the projection's name.
const PROJECTION: usize = 0;
/// The index in `map info` of a pixel's column and row, which are counted from 1.
const TIE_PIXEL: usize = 1;
/// The index in `map info` of the two coordinates of that pixel's outer corner.
const TIE_COORDINATES: usize = 3;
/// The index in `map info` of a pixel's two sides.
const PIXEL_SIZE: usize = 5;
/// The index in `map info` of the datum of longitude and latitude, which have no zone.
const GEOGRAPHIC_DATUM: usize = 7;
/// The index in `map info` of a projection's zone.
const ZONE: usize = 7;
/// The index in `map info` of a UTM zone's `North` or `South`.
const HEMISPHERE: usize = 8;
/// The index in `map info` of a UTM zone's datum.
const PROJECTED_DATUM: usize = 9;

/// The kind of number, and its length in bytes, that a code of `data type` stands for.
fn number_type(code: u64) -> Result<(NumberKind, u64)> {
    Ok(match code {
        1 => (NumberKind::Unsigned, 1),
        2 => (NumberKind::Signed, 2),
        3 => (NumberKind::Signed, 4),
        4 => (NumberKind::Float, 4),
        5 => (NumberKind::Float, 8),
        12 => (NumberKind::Unsigned, 2),
        13 => (NumberKind::Unsigned, 4),
        14 => (NumberKind::Signed, 8),
        15 => (NumberKind::Unsigned, 8),
        _ => refuse!("its data type is {code}, and heights must be real numbers: 1 to 5, or 12 to 15"),
    })
}

/// A list such as `{30, 30, units=Meters}`, in lower case.
struct List {
    /// The key whose value the list is, for errors.
    key: &'static str,
    /// The entries that have no name, in their order.
    entries: Vec<String>,
    /// The entries that have a name, with that name.
    named: Vec<(String, String)>,
}

impl List {
    /// The list that is the value of `key`, if the header has that key.
    fn of(keywords: &Keywords, key: &'static str) -> Option<Self> {
        let mut list = Self { key, entries: Vec::new(), named: Vec::new() };
        for entry in keywords.word(key)?.split(',') {
            match entry.split_once('=') {
                Some((name, value)) => list.named.push((name.trim().into(), value.trim().into())),
                None => list.entries.push(entry.trim().into()),
            }
        }
        Some(list)
    }

    /// The entry at an index, or empty text if the list is shorter.
    fn entry(&self, index: usize) -> &str {
        self.entries.get(index).map_or("", String::as_str)
    }

    fn number(&self, index: usize) -> Result<f64> {
        number(self.key, self.entry(index))
    }

    /// The numbers at an index and the next.
    fn pair(&self, index: usize) -> Result<DVec2> {
        Ok(DVec2::new(self.number(index)?, self.number(index + 1)?))
    }

    /// The value of the entry `name=value`, if there is one.
    fn named(&self, name: &str) -> Option<&str> {
        self.named.iter().find(|(other, _)| other == name).map(|(_, value)| value.as_str())
    }

    /// The metres in the unit that the list's `units` entry names, or 1 if it has no such entry.
    fn metres(&self) -> Result<f64> {
        Ok(match self.named("units").unwrap_or("meters") {
            "km" | "kilometers" => 1000.0,
            "yards" => 3.0 * FOOT,
            "miles" => 5280.0 * FOOT,
            "nautical miles" => 1852.0,
            unit if let Some(metres) = metres_in(unit) => metres,
            unit => refuse!("in {}, `{unit:.40}` is not a unit of length", self.key),
        })
    }
}

/// The transform that `map info` gives.
fn transform(map: &List) -> Result<DAffine2> {
    let pixel = map.pair(TIE_PIXEL)?;
    let coordinates = map.pair(TIE_COORDINATES)?;
    let step = map.pair(PIXEL_SIZE)?;
    let degrees = match map.named("rotation") {
        Some(word) => number(map.key, word)?,
        None => 0.0,
    };
    let (sine, cosine) = libm::sincos(degrees.to_radians());
    // GDAL writes a half turn to mean only that the south row comes first, so x is not reversed.
    let directions = if degrees.abs() == 180.0 {
        DMat2::IDENTITY
    } else {
        DMat2::from_cols_array(&[cosine, sine, sine, -cosine])
    };
    let steps = DAffine2::from_mat2_translation(DMat2::from_diagonal(step) * directions, coordinates);
    Ok(steps * DAffine2::from_translation(1.0 - pixel))
}

/// The coordinate system: that of the header's well-known text if it has any, or else the one that `map info`
/// names.
fn system(map: &List, wkt: Option<&str>) -> Result<Option<System>> {
    let stated = wkt.map(GeoKeys::of_wkt).filter(|keys| !keys.is_empty());
    let name = map.entry(PROJECTION);
    if name.starts_with("geographic") {
        let named = System::geographic(map.entry(GEOGRAPHIC_DATUM), map.named("units").unwrap_or("degrees"))?;
        return Ok(Some(System { keys: stated.unwrap_or(named.keys), ..named }));
    }
    if let Some(keys) = stated {
        return Ok(Some(keys.into()));
    }
    if name == "arbitrary" && map.named("units").is_none() {
        return Ok(None);
    }
    let zone = map.entry(ZONE).parse::<i16>().ok();
    // A southern zone is negative.
    let zone = if map.entry(HEMISPHERE) == "south" { zone.map(i16::saturating_neg) } else { zone };
    Ok(Some(System::projected(name, zone, map.entry(PROJECTED_DATUM), map.metres()?)))
}

/// The transform from pixels to coordinates and the coordinate system, from `map info` or else from `pixel
/// size`.
fn place(keywords: &Keywords) -> Result<(Option<DAffine2>, Option<System>)> {
    if let Some(map) = List::of(keywords, "map info") {
        return Ok((Some(transform(&map)?), system(&map, keywords.text("coordinate system string"))?));
    }
    let Some(size) = List::of(keywords, "pixel size") else { return Ok((None, None)) };
    let steps = size.pair(0)? * size.metres()? * DVec2::new(1.0, -1.0);
    Ok((Some(DAffine2::from_scale(steps)), Some(GeoKeys::local().into())))
}

/// Reads an ENVI header from its keywords.
pub fn header(keywords: &Keywords) -> Result<Header> {
    let size = checked_size(keywords.required_count("samples")?, keywords.required_count("lines")?)?;
    let (kind, number_bytes) = number_type(keywords.required_count("data type")?)?;
    let byte_order = match keywords.count("byte order")? {
        None => None,
        Some(0) => Some(ByteOrder::Little),
        Some(1) => Some(ByteOrder::Big),
        Some(other) => refuse!("its byte order is {other}, and must be 0 or 1"),
    };
    let of_first_band = |key| List::of(keywords, key).map(|list| list.number(0)).transpose();
    let gain = of_first_band("data gain values")?.unwrap_or(1.0);
    let offset = of_first_band("data offset values")?.unwrap_or(0.0);
    let no_data = keywords.number("data ignore value")?.map(|value| value as f32);
    let (transform, system) = place(keywords)?;
    Ok(Header {
        size,
        bands: keywords.count("bands")?.unwrap_or(1),
        kind,
        number_bytes,
        byte_order,
        skipped_bytes: keywords.count("header offset")?.unwrap_or(0),
        interleave: Interleave::named(keywords.word("interleave").as_deref().unwrap_or("bsq"))?,
        padding: Padding::default(),
        band: Band { no_data, scaling: Some(Scaling { scale: gain, offset }), ..Band::default() },
        transform,
        system,
    })
}
