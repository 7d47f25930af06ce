//! Reading and writing single TOML values, whatever parameter they belong to.

use toml_edit::{Item, Table, Value as Toml};

/// Up to this size, an `f64` with no fraction is exactly an integer, and is written as one.
const MAX_WRITTEN_AS_INTEGER: f64 = 1e15;

/// A number however it was typed: `5`, `5.0`, `"5"`, or `.5`, which TOML lacks.
pub fn number(item: &Item) -> Option<f64> {
    match item.as_value()? {
        Toml::Float(real) => Some(*real.value()),
        Toml::Integer(whole) => Some(*whole.value() as f64),
        Toml::String(text) => text.value().trim().parse().ok(),
        _ => None,
    }
}

/// A value typed on the command line: TOML if it parses as that, and otherwise text that needs no quotes.
pub fn typed_value(text: &str) -> Toml {
    text.parse().unwrap_or_else(|_| text.into())
}

/// A value as the user wrote it, without its comment, for a message to quote.
pub fn shown(item: &Item) -> String {
    match item.as_value() {
        Some(value) => value.clone().decorated("", "").to_string(),
        None => "a table".into(),
    }
}

/// Sets a table's key to a value, keeping the comments around the value that it replaces.
pub fn write(table: &mut Table, key: &str, mut value: Toml) {
    if let Some(old) = table.get(key).and_then(Item::as_value) {
        *value.decor_mut() = old.decor().clone();
    }
    table[key] = value.into();
}

/// A number as TOML. A whole one is written as `5`, and not as `5.0`.
pub fn real_to_toml(real: f64) -> Toml {
    if real.fract() == 0.0 && real.abs() < MAX_WRITTEN_AS_INTEGER {
        (real as i64).into()
    } else {
        real.into()
    }
}
