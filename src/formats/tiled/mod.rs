//! Maps for the Tiled editor, as XML (`.tmx`) or JSON (`.tmj`).
//!
//! A map is built as Tiled's JSON, and the XML is written from that. Its layers are made only as they are written, so
//! that a large map is never held whole. These are Tiled's terms:
//!
//! - A *tile layer* is a grid of *gids*. A gid is 0 for no tile, or else 1 more than a tile's id in the map's one
//!   tileset, with bits at the top that flip the tile.
//! - An *object layer* is a list of shapes, placed in pixels. A *tile object* is one that is drawn as a tile.
//! - A *Wang set* gives each of some tiles a colour at each edge or corner, so that tiles can be chosen to match
//!   their neighbours. A *corner set* colours only corners.

mod contents;
pub mod dungeon;
mod labels;
pub mod level;
mod map;
mod object_ids;
mod parts;
mod tileset;
mod tmx;

use std::path::Path;

use super::format::companion;
use super::{Notes, json};
use crate::base::files::extension;
use crate::base::{Result, Transaction};

/// A path as a map gives it. With a colon in its first part, it would be read as a URL or a drive.
fn path_text(path: &Path) -> String {
    let text = path.to_string_lossy();
    let is_ambiguous = path.is_relative() && text.split('/').next().is_some_and(|first| first.contains(':'));
    if is_ambiguous { format!("./{text}") } else { text.into() }
}

/// Writes a map as JSON or as XML, by the path's extension.
fn write_map(map: &map::Map, path: &Path, out: &mut Transaction) -> Result<Notes> {
    if extension(path) == "tmj" {
        out.write(path, |out| json::write(map, out))?;
        return Ok(Notes::new());
    }
    out.write(path, |out| tmx::write(map, out))
}
