//! Reading single values as loosely as Tiled does. Scripts and other editors write `16.0` or `"16"` for 16, `1` for true,
//! and -1 or a blank for a size that they do not know.
//!
//! Each function is for a field's `deserialize_with`, and reads a value of JSON or an attribute of XML alike.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// The type of a field that holds a number. Its default stands for a number that is left out.
pub trait Number: Default {
    /// The nearest value of this type. `None` if the number is out of its range.
    fn nearest(number: f64) -> Option<Self>;
}

impl Number for f64 {
    fn nearest(number: f64) -> Option<Self> {
        Some(number)
    }
}

impl Number for i64 {
    fn nearest(number: f64) -> Option<Self> {
        number.is_finite().then_some(number.round() as Self)
    }
}

impl Number for i32 {
    fn nearest(number: f64) -> Option<Self> {
        i64::nearest(number)?.try_into().ok()
    }
}

impl Number for u32 {
    fn nearest(number: f64) -> Option<Self> {
        i64::nearest(number)?.try_into().ok()
    }
}

impl Number for u64 {
    fn nearest(number: f64) -> Option<Self> {
        i64::nearest(number)?.try_into().ok()
    }
}

impl<T: Number> Number for Option<T> {
    fn nearest(number: f64) -> Option<Self> {
        T::nearest(number).map(Some)
    }
}

/// The number that a value holds or spells. `None` if it is blank, or out of the type's range.
fn number_in<T: Number, E: Error>(value: &Value) -> Result<Option<T>, E> {
    let number = match value {
        Value::Null => return Ok(None),
        Value::String(text) if text.trim().is_empty() => return Ok(None),
        Value::String(text) => text.trim().parse().ok(),
        _ => value.as_f64(),
    };
    number.map(T::nearest).ok_or_else(|| E::custom(format_args!("{value} is not a number")))
}

/// Reads a number. A number that is blank or out of range counts as left out.
pub fn number<'de, D: Deserializer<'de>, T: Number>(from: D) -> Result<T, D::Error> {
    Ok(number_in(&Value::deserialize(from)?)?.unwrap_or_default())
}

/// Reads a number that is not needed, such as the size of a picture that can be measured. Any other value counts as
/// left out.
pub fn number_if_any<'de, D: Deserializer<'de>, T: Number>(from: D) -> Result<T, D::Error> {
    let number = number_in::<T, D::Error>(&Value::deserialize(from)?);
    Ok(number.ok().flatten().unwrap_or_default())
}

/// Reads a tile's id. An id that is blank or negative becomes one that no tile can have, since 0 is a real
/// tile's.
pub fn tile_id<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    Ok(number_in(&Value::deserialize(from)?)?.unwrap_or(u32::MAX))
}

/// Reads an object's gid. A program that keeps gids in signed integers writes a flipped tile's as negative.
pub fn gid<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    let gid: Option<i64> = number(from)?;
    Ok(gid.map(|gid| gid as u32))
}

/// Reads the terrain types at a tile's corners. A corner that is blank or out of range has -1, which is none.
pub fn terrain<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<i32>, D::Error> {
    let corners = Vec::<Value>::deserialize(from)?;
    corners.iter().map(|corner| Ok(number_in(corner)?.unwrap_or(-1))).collect()
}

/// Reads the colours of a tile in a Wang set, and skips any that is not a number. A list that is then too short is
/// refused if its set is used.
pub fn wang_colours<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u32>, D::Error> {
    let Value::Array(colours) = Value::deserialize(from)? else { return Ok(Vec::new()) };
    Ok(colours.iter().filter_map(|colour| number_in::<_, D::Error>(colour).ok()?).collect())
}

/// Reads a flag, which is set unless it is false, 0 or blank.
pub fn flag<'de, D: Deserializer<'de>, T: From<bool>>(from: D) -> Result<T, D::Error> {
    let is_set = match Value::deserialize(from)? {
        Value::Bool(is_set) => is_set,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !["", "0", "false"].contains(&text.trim().to_lowercase().as_str()),
        other => return Err(D::Error::custom(format_args!("{other} is not true or false"))),
    };
    Ok(is_set.into())
}

/// Reads a name or a class, which a script may have written as a number.
pub fn text<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    match Value::deserialize(from)? {
        Value::Null => Ok(String::new()),
        Value::String(text) => Ok(text),
        Value::Number(number) => Ok(number.to_string()),
        other => Err(D::Error::custom(format_args!("{other} is not text"))),
    }
}
