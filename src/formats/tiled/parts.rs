//! The small parts of a Tiled map, as its JSON has them: objects and their custom properties.

use serde_json::{Value, json};

/// A custom property. A list or a class becomes its JSON as text, since PyTMX refuses both and Tiled before 1.12 drops a
/// list. PyTMX also refuses a property that is named like an attribute.
pub fn property(name: &str, value: Value) -> Value {
    let (kind, value) = match value {
        Value::Bool(_) => ("bool", value),
        Value::Number(_) => (if value.is_f64() { "float" } else { "int" }, value),
        Value::String(_) => ("string", value),
        other => ("string", other.to_string().into()),
    };
    json!({ "name": name, "type": kind, "value": value })
}

/// The keys that give an object or a map these custom properties, from their names and values.
pub fn properties<'a>(pairs: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    with_properties(pairs.into_iter().map(|(name, value)| property(name, value)).collect())
}

/// The keys that give an object or a map these custom properties, each of which [`property`] has made.
pub fn with_properties(properties: Vec<Value>) -> Value {
    if properties.is_empty() { Value::Null } else { json!({ "properties": properties }) }
}

/// The JSON object `base`, with the keys of `more` added or replaced. A null `more` adds nothing.
pub fn merged(mut base: Value, more: Value) -> Value {
    if let (Value::Object(base), Value::Object(more)) = (&mut base, more) {
        base.extend(more);
    }
    base
}

/// An object whose type is `kind`, with its rectangle in pixels. `more` has its other keys.
pub fn object(kind: &str, name: &str, [x, y, width, height]: [f64; 4], more: Value) -> Value {
    let object = json!({
        "name": name, "type": kind, "x": x, "y": y, "width": width, "height": height, "rotation": 0, "visible": true,
    });
    merged(object, more)
}
