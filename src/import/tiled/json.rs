//! Parsing Tiled's JSON, as any version of Tiled or a script saved it.
//!
//! The text is parsed into a tree of values, rewritten by [`normalise`] into the layout that today's Tiled
//! saves, and only then read into our structs.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::located;

/// The keys that hold lists of JSON objects.
const LISTS: [&str; 12] = [
    "chunks",
    "colors",
    "layers",
    "objects",
    "polygon",
    "polyline",
    "properties",
    "terrains",
    "tiles",
    "tilesets",
    "wangsets",
    "wangtiles",
];

/// Parses a document of the `expected` kind, such as `map`, or says why the text is not one.
pub fn parse<T: DeserializeOwned>(text: &str, expected: &str) -> Result<T, String> {
    let mut root: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
    if !root.is_object() {
        return Err("it is not a JSON object".into());
    }
    if let Some(kind @ ("map" | "tileset" | "template")) = root["type"].as_str()
        && kind != expected
    {
        return Err(format!("it is a {kind}"));
    }
    normalise(&mut root);
    serde_path_to_error::deserialize(root).map_err(|error| located(error.path(), error.inner()))
}

/// Gives JSON the one layout that the structs have. Scripts write `null` for what is absent, `{}` for an empty list
/// and 5.0 for 5, and Tiled before 1.2 kept tiles and properties in tables. The values of properties stay as they are.
fn normalise(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                normalise(item);
            }
        }
        Value::Object(object) => {
            object.retain(|key, value| !is_absent(key, value));
            list_tiles(object);
            list_properties(object);
            for (key, value) in object {
                if let Value::Array(items) = value
                    && LISTS.contains(&key.as_str())
                {
                    items.retain(|item| !item.is_null());
                }
                if key != "properties" {
                    normalise(value);
                }
            }
        }
        Value::Number(number) => {
            if let Some(float) = number.as_f64()
                && float.fract() == 0.0
                && float.abs() <= f64::from(u32::MAX)
            {
                *number = (float as i64).into();
            }
        }
        _ => {}
    }
}

/// Whether a key's value says nothing: it is `null`, or is empty and of the wrong kind. Lua and PHP have one type for
/// lists and tables, so their scripts write either for an empty one.
fn is_absent(key: &str, value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Object(table) => table.is_empty() && (LISTS.contains(&key) || key == "terrain"),
        Value::Array(list) => list.is_empty() && key == "objectgroup",
        _ => false,
    }
}

/// Removes and returns the table under a key. If something else is there it stays, and the result is empty.
fn take_table(object: &mut Map<String, Value>, key: &str) -> Map<String, Value> {
    if object.get(key).is_some_and(Value::is_object)
        && let Some(Value::Object(table)) = object.shift_remove(key)
    {
        return table;
    }
    Map::new()
}

/// Turns a tileset's tables of tiles and of their properties, which are keyed by id, into one list of tiles.
fn list_tiles(tileset: &mut Map<String, Value>) {
    let mut by_id = take_table(tileset, "tiles");
    for (table, key) in [("tileproperties", "properties"), ("tilepropertytypes", "propertytypes")] {
        for (id, value) in take_table(tileset, table) {
            if let Value::Object(tile) = by_id.entry(id).or_insert(json!({})) {
                tile.insert(key.into(), value);
            }
        }
    }
    let mut tiles = Vec::new();
    for (id, tile) in by_id {
        if let (Ok(id), Value::Object(mut tile)) = (id.parse::<u32>(), tile) {
            tile.insert("id".into(), id.into());
            tiles.push(tile);
        }
    }
    if !tiles.is_empty() {
        tileset.entry("tiles").or_insert(tiles.into());
    }
}

/// Turns a table of properties and a table of their types into one list.
fn list_properties(object: &mut Map<String, Value>) {
    let types = take_table(object, "propertytypes");
    let mut properties = Vec::new();
    for (name, value) in take_table(object, "properties") {
        properties.push(json!({ "name": name, "type": types.get(&name), "value": value }));
    }
    if !properties.is_empty() {
        object.insert("properties".into(), properties.into());
    }
}
