//! Reading the maps, tilesets and templates of Tiled, the 2D level editor.
//!
//! | file | holds | XML | JSON |
//! |---|---|---|---|
//! | map | layers of tiles and of freely placed objects, and the list of tilesets that they use | `.tmx` | `.tmj` |
//! | tileset | the tiles' pictures, classes and properties, and how the tiles fit together | `.tsx` | `.tsj` |
//! | template | one object, of which maps hold instances | `.tx` | `.tj` |
//!
//! The structs here have the layout of Tiled's JSON, so serde reads that into them, and writes a tileset back for a
//! map to embed. [`xml`] has structs with the layout of the XML, which convert to these, so that nothing later knows
//! which form a file had.
//!
//! A [`Scene`] is a map as Tiled shows it, with its tilesets and templates loaded and its objects' places worked out.
//! A [`WallSet`] is what a tileset's Wang sets say about walls.
//!
//! # Terms
//!
//! - A tile's *id* numbers it within its tileset, from 0. Its *gid* numbers it among all of a map's tilesets: see
//!   [`gid`].
//! - A *class* is a name that a user gives to a tile or an object, such as `door`.
//! - A *Wang set* says which terrain each tile shows at its edges and corners: see [`wang`].

mod document;
mod gid;
mod json;
mod load_tileset;
mod loose;
mod map;
mod names;
mod object;
mod paths;
mod picture;
mod project;
mod properties;
mod scene;
mod template;
mod tile;
mod tileset;
mod walls;
mod wang;
mod xml;

use std::fmt::Display;

pub use gid::{Flips, without_flips};
pub use names::normalised_name;
pub use paths::rebased;
pub use picture::Picture;
pub use properties::plain_values;
pub use scene::{Scene, ShownObject};
pub use tileset::Tileset;
pub use walls::{CORNERS, WallSet, WallTile};

/// The most bytes that one of Tiled's files may hold: 64 MiB.
const MAX_BYTES: u64 = 64 << 20;

/// A parser's message: the path to a value, such as `layers[1].objects[0].x`, and then what is wrong with it.
fn located(path: &serde_path_to_error::Path, cause: impl Display) -> String {
    if path.iter().len() == 0 { cause.to_string() } else { format!("at {path}: {cause}") }
}
