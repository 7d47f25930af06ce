//! Esri's ASCII grid, usually named `.asc`.
//!
//! The file is a header of keys and values, and then the heights in rows from the north, all parted by white
//! space:
//!
//! ```text
//! ncols         3
//! nrows         2
//! xllcorner     400000
//! yllcorner     5100000
//! cellsize      30
//! NODATA_value  -9999
//! 512.5 514.0 -9999
//! 510.0 511.5 513.0
//! ```
//!
//! `xllcorner` and `yllcorner` give the outer corner of the south-west pixel, or `xllcenter` and `yllcenter`
//! give its middle. `dx` and `dy` may stand for `cellsize`. Keys may be in any order and any letter case.

use glam::{DAffine2, DVec2};

use super::decimal;
use super::input::{Input, checked_size};
use super::no_data::is_no_data;
use super::samples::Samples;
use crate::base::{Result, files, refuse, unknown};

/// The keys that a header may have, in lower case.
const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];
/// The no-data value of a file that declares none, as Esri specifies it.
const DEFAULT_NO_DATA: f64 = -9999.0;
/// The bytes at the start of a file that are searched for its first word.
const PROBED_BYTES: usize = 256;

/// Whether a file's first word is one of the header's keys.
pub fn has_header(bytes: &[u8]) -> bool {
    let start = files::text(&bytes[..bytes.len().min(PROBED_BYTES)]);
    start.split_whitespace().next().is_some_and(|word| KEYS.contains(&&*word.to_lowercase()))
}

/// The value of each of [`KEYS`], if the header gives it.
#[derive(Default)]
struct Header([Option<f64>; KEYS.len()]);

impl Header {
    /// The value of `key`, which must be one of [`KEYS`].
    fn get(&self, key: &str) -> Option<f64> {
        self.0[KEYS.iter().position(|known| *known == key).expect("the key is listed")]
    }

    /// One coordinate of the grid's outer south-west corner, from the key for the corner or the key for the middle
    /// of its pixel, whose side is `step`. It is 0 if neither is given.
    fn edge(&self, corner_key: &str, middle_key: &str, step: f64) -> f64 {
        let from_middle = self.get(middle_key).map(|middle| middle - step / 2.0);
        self.get(corner_key).or(from_middle).unwrap_or(0.0)
    }
}

/// Parses a `word` of the file's `text`. The words `null` and `*` are voids.
fn number(text: &str, word: &str) -> Result<f64> {
    match decimal::parse(word) {
        Some(value) => Ok(value),
        None if word == "null" || word == "*" => Ok(f64::NAN),
        None => refuse!("{}: `{word:.40}` is not a number", files::position(text, word)),
    }
}

/// Reads an ASCII grid, whose numbers are true heights.
pub(super) fn read(bytes: Vec<u8>, _: &Input) -> Result<Samples> {
    let text = files::text(&bytes);
    let mut words = text.split_whitespace().peekable();
    let mut header = Header::default();
    // `nan` and `null` start with a letter too, and are heights.
    let is_key = |word: &&str| word.starts_with(char::is_alphabetic) && number(&text, word).is_err();
    while let Some(key) = words.next_if(is_key) {
        let Some(index) = KEYS.iter().position(|known| known.eq_ignore_ascii_case(key)) else {
            refuse!("{}: {}", files::position(&text, key), unknown("key", key, &KEYS));
        };
        header.0[index] = words.next().map(|word| number(&text, word)).transpose()?;
    }
    let across = header.get("dx").or(header.get("cellsize"));
    let down = header.get("dy").or(header.get("cellsize"));
    let (Some(columns), Some(rows), Some(across), Some(down)) =
        (header.get("ncols"), header.get("nrows"), across, down)
    else {
        refuse!("its header must give ncols, nrows, and cellsize or dx and dy");
    };
    let size = checked_size(columns as i64, rows as i64)?;

    let no_data = header.get("nodata_value").unwrap_or(DEFAULT_NO_DATA) as f32;
    let mut values = Vec::new();
    for word in words {
        let value = number(&text, word)? as f32;
        values.push(if is_no_data(value, no_data) { f32::NAN } else { value });
    }
    if values.len() != size.area() {
        refuse!("it holds {} numbers, and its header's {size} needs {}", values.len(), size.area());
    }

    let west = header.edge("xllcorner", "xllcenter", across);
    let south = header.edge("yllcorner", "yllcenter", down);
    let corner = DAffine2::from_translation(DVec2::new(west, south + rows * down));
    let transform = Some(corner * DAffine2::from_scale(DVec2::new(across, -down)));
    Ok(Samples { transform, ..Samples::new(size, values, None) })
}
