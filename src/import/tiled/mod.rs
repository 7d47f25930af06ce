//! Reading Tiled's maps, tilesets and templates.
//!
//! Tiled saves each of them as XML or as JSON. The structs here have the layout of its JSON, so serde reads that into
//! them and writes a tileset back for a map to embed. `xml` has structs with the layout of the XML, which convert to
//! these, so that nothing later knows which form a file had.
//!
//! A [`Scene`] is a map as Tiled shows it, with its tilesets and templates loaded and its objects' places worked out.
//! A [`WallSet`] is what a tileset's Wang sets say about walls.

mod gid;
mod json;
mod loose;
mod map;
mod object;
mod picture;
mod project;
mod properties;
mod scene;
mod tileset;
mod walls;
mod wang;
mod xml;

use std::fmt::Display;
use std::path::{Component, Path, PathBuf};

use serde::de::DeserializeOwned;

pub use gid::Flips;
pub use properties::plain_values;
pub use scene::{Scene, ShownObject};
pub use tileset::{Picture, Tileset};
pub use walls::{CORNERS, WallSet, WallTile};

use crate::base::{Error, Files, Result, files, refuse};

/// The most bytes that one of Tiled's files may hold.
const MAX_BYTES: u64 = 64 << 20;

/// What one of Tiled's files holds.
trait Document: DeserializeOwned {
    /// The name of the XML's root element, which is also the JSON's `type`.
    const KIND: &str;
    /// The struct that has the layout of the XML.
    type Xml: DeserializeOwned + Into<Self>;
}

/// Reads a file of XML or JSON, as its extension says.
fn read<T: Document>(storage: &Files, path: &Path) -> Result<T> {
    let text = storage.read_text(path, MAX_BYTES)?;
    let document = match files::extension(path).as_str() {
        "tmx" | "tsx" | "tx" | "xml" => xml::parse(&text),
        "tmj" | "tsj" | "tj" | "json" => json::parse(&text),
        _ => refuse!("{} is not a {} of Tiled's: its extension is none of Tiled's", path.display(), T::KIND),
    };
    document
        .map_err(|cause| Error::input(format!("{} is not a {} of Tiled's: {cause}", path.display(), T::KIND)))
}

/// Puts the path to a value, such as `layers[1].objects[0].x`, before what is wrong with it.
fn located(path: &serde_path_to_error::Path, cause: impl Display) -> String {
    if path.iter().len() == 0 { cause.to_string() } else { format!("at {path}: {cause}") }
}

/// A name as it is compared, whatever its case and the space around it.
pub fn word(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '-'], "_")
}

/// The class of an object or a tile. Tiled 1.9 saves it as `class`, and versions before and after as `type`.
fn either_class<'a>(class: &'a str, r#type: &'a str) -> Option<&'a str> {
    [class, r#type].into_iter().find(|name| !name.is_empty())
}

/// Whether a path in one of Tiled's files is relative to that file, and is not blank, absolute or a URL.
fn is_relative(path: &str) -> bool {
    let has_drive = path.as_bytes().get(1) == Some(&b':');
    !(path.is_empty() || path.starts_with('/') || has_drive || path.contains("://"))
}

/// Takes a `path` that is relative to `file`, and makes it relative to the folder from which `file` is named.
/// As in Tiled, `..` cancels the name before it, whatever is on the disk.
pub fn rebased(path: &str, file: &str) -> String {
    if !is_relative(path) {
        return path.into();
    }
    let mut whole = PathBuf::new();
    for part in Path::new(file).with_file_name("").join(path).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if whole.file_name().is_some() => _ = whole.pop(),
            _ => whole.push(part),
        }
    }
    whole.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// A function that gives a new path in place of one that a file holds.
type Relink<'a> = &'a dyn Fn(&str) -> Result<String>;
