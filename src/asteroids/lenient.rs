//! Deserialisers that accept a level's JSON and a catalogue as people and scripts write them, for `deserialize_with`.

use serde::de::{Deserialize, Deserializer, Error as _, IntoDeserializer};
use serde_json::{Map, Value};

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

/// Reads `[least, most]`, or one whole number that is both.
pub fn number_or_range<'de, D: Deserializer<'de>>(from: D) -> Result<[u32; 2], D::Error> {
    let value = Value::deserialize(from)?;
    let ends = match value.as_array().map(Vec::as_slice) {
        Some([least, most]) => [least, most],
        _ => [&value; 2],
    };
    match ends.map(|end| whole_number(end).ok()) {
        [Some(least), Some(most)] => Ok([least, most]),
        _ => Err(D::Error::custom(format!("{value} is not a whole number from 0, or [least, most]"))),
    }
}

/// Reads a catalogue's table of properties as JSON, in which a date is text.
pub fn properties<'de, D: Deserializer<'de>>(from: D) -> Result<Map<String, Value>, D::Error> {
    let mut table = Map::deserialize(from)?;
    table.values_mut().try_for_each(tidy_property).map_err(D::Error::custom)?;
    Ok(table)
}

/// Turns each date in a value into text, and refuses what the level's JSON could not hold as it was meant.
fn tidy_property(value: &mut Value) -> Result<(), &'static str> {
    /// The only key of the table as which the TOML parser hands over a date.
    const DATE_KEY: &str = "$__toml_private_datetime";
    match value {
        // This is what an infinite number has become.
        Value::Null => Err("a property cannot be inf or nan, since JSON has no such number"),
        Value::Array(entries) => entries.iter_mut().try_for_each(tidy_property),
        Value::Object(table) if table.len() == 1 && table.contains_key("formula") => {
            Err("a catalogue has no variables: give a property with a formula in the recipe's entry")
        }
        Value::Object(table) => match table.remove(DATE_KEY) {
            Some(date) => {
                *value = date;
                Ok(())
            }
            None => table.values_mut().try_for_each(tidy_property),
        },
        Value::Bool(_) | Value::Number(_) | Value::String(_) => Ok(()),
    }
}
