//! Parameters that are colours, in the three ways that users write them.

use toml_edit::Item;

use super::item::number;
use crate::formula::Quantity;

/// Red, green and blue, in sRGB.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour(pub [u8; 3]);

/// Reads `"#rrggbb"`, three fractions from 0 to 1, or three bytes. Numbers that could be either are fractions.
pub(super) fn read(item: &Item) -> Option<Colour> {
    if let Some(text) = item.as_str() {
        let digits = text.trim().strip_prefix('#')?;
        if digits.len() != 6 || digits.starts_with('+') {
            return None;
        }
        let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        return Some(Colour([red, green, blue]));
    }
    let parts: Option<Vec<f64>> = item.as_array()?.iter().map(|part| number(&part.clone().into())).collect();
    Colour::of_parts(parts?.try_into().ok()?)
}

impl Colour {
    /// The colour of three fractions from 0 to 1, or of three bytes. Numbers that could be either are fractions.
    pub fn of_parts(parts: [f64; 3]) -> Option<Self> {
        if parts.iter().all(|part| (0.0..=1.0).contains(part)) {
            Some(Self(parts.map(|fraction| (fraction * 255.0).round() as u8)))
        } else if parts.iter().all(|part| (0.0..=255.0).contains(part) && part.fract() == 0.0) {
            Some(Self(parts.map(|byte| byte as u8)))
        } else {
            None
        }
    }
}

impl From<Colour> for Quantity {
    /// A colour as bytes, unless those would be taken for fractions.
    fn from(Colour(bytes): Colour) -> Self {
        let full = if bytes.iter().all(|byte| *byte <= 1) { 255.0 } else { 1.0 };
        Self::Colour(bytes.map(|byte| f64::from(byte) / full))
    }
}

/// Writes a colour as a list of bytes, unless that would be read back as fractions.
pub(super) fn to_toml(Colour(bytes): Colour) -> toml_edit::Value {
    match bytes {
        [red @ ..=1, green @ ..=1, blue @ ..=1] => format!("#{red:02}{green:02}{blue:02}").into(),
        _ => toml_edit::Array::from_iter(bytes.map(i64::from)).into(),
    }
}
