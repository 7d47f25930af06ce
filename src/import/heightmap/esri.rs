//! Esri's ASCII grid.

use glam::{DAffine2, DVec2};

use super::band::is_no_data;
use super::{Input, Samples, checked_size};
use crate::base::{Result, files, refuse, unknown};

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
/// Esri's default.
const NO_DATA: f64 = -9999.0;

pub fn has_header(bytes: &[u8]) -> bool {
    let start = files::text(&bytes[..bytes.len().min(256)]);
    start.split_whitespace().next().is_some_and(|word| KEYS.contains(&&*word.to_lowercase()))
}

/// With a decimal point or a decimal comma.
pub fn number(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| word.replace(',', ".").parse().ok())
}

pub fn read(bytes: Vec<u8>, _: &Input) -> Result<Samples> {
    let text = files::text(&bytes);
    let value = |word: &str| match number(word) {
        Some(value) => Ok(value),
        None if word == "null" || word == "*" => Ok(f64::NAN),
        None => refuse!("{}: `{word:.40}` is not a number", files::position(&text, word)),
    };
    let mut words = text.split_whitespace().peekable();
    let mut header = [None; KEYS.len()];
    while let Some(key) = words.next_if(|word| word.starts_with(char::is_alphabetic) && value(word).is_err())
    {
        let Some(index) = KEYS.iter().position(|known| known.eq_ignore_ascii_case(key)) else {
            refuse!("{}: {}", files::position(&text, key), unknown("key", key, &KEYS));
        };
        header[index] = words.next().map(value).transpose()?;
    }
    let [columns, rows, west, south, west_middle, south_middle, step, across, down, no_data] = header;
    let (Some(columns), Some(rows), Some(across), Some(down)) =
        (columns, rows, across.or(step), down.or(step))
    else {
        refuse!("its header must give ncols, nrows, and cellsize or dx and dy");
    };
    let size = checked_size(columns as i64, rows as i64)?;
    let no_data = no_data.unwrap_or(NO_DATA) as f32;
    let height = |word| {
        value(word).map(|value| if is_no_data(value as f32, no_data) { f32::NAN } else { value as f32 })
    };
    let values: Vec<f32> = words.map(height).collect::<Result<_>>()?;
    if values.len() != size.area() {
        refuse!("it holds {} numbers, and its header's {size} needs {}", values.len(), size.area());
    }
    let west = west.or(west_middle.map(|middle| middle - across / 2.0)).unwrap_or(0.0);
    let south = south.or(south_middle.map(|middle| middle - down / 2.0)).unwrap_or(0.0);
    let corner = DAffine2::from_translation(DVec2::new(west, south + rows * down));
    let transform = Some(corner * DAffine2::from_scale(DVec2::new(across, -down)));
    Ok(Samples { transform, ..Samples::new(size, values, None) })
}
