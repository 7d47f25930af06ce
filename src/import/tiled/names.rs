//! The names and classes that users give to layers, tiles, objects and colours.

/// A name in the form in which names are compared: trimmed, in lower case, and with `_` for each space or hyphen.
pub fn normalised_name(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '-'], "_")
}

/// The class of an object or a tile, if it has one. Tiled 1.9 saves it as `class`, and versions before and after
/// as `type`.
pub fn either_class<'a>(class: &'a str, r#type: &'a str) -> Option<&'a str> {
    [class, r#type].into_iter().find(|name| !name.is_empty())
}
