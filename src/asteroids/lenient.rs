//! Deserialisers that accept a level's JSON as editors and scripts rewrite it, for use with `deserialize_with`.

use serde::de::{Deserialize, Deserializer, Error as _, IntoDeserializer};
use serde_json::Value;

/// Reads a whole number from 0, which may be written as 5 or as 5.0.
pub fn whole_number<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    let number = f64::deserialize(from)?;
    if f64::from(number as u32) != number {
        return Err(D::Error::custom(format!("{number} is not a whole number from 0")));
    }
    Ok(number as u32)
}

/// Reads `null`, or a number as [`whole_number`] does.
pub fn whole_number_or_null<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    match Option::<f64>::deserialize(from)? {
        Some(number) => whole_number(number.into_deserializer()).map(Some),
        None => Ok(None),
    }
}

/// Reads a string as it is, and any other value, such as a number, as its JSON text.
pub fn text<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    match Value::deserialize(from)? {
        Value::String(text) => Ok(text),
        other => Ok(other.to_string()),
    }
}
