//! Wang sets, as they are saved. Tiled's editor calls them terrain sets.
//!
//! A Wang set says which tiles fit beside one another. It has a list of *colours*, each a kind of terrain such
//! as wall or floor. It gives each of its tiles a colour at eight places: the edges and corners, clockwise from
//! the north edge. Colours count from 1, and 0 is none.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::loose;
use super::properties::Property;

/// A list of colours, and the tiles that have them.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct WangSet {
    #[serde(deserialize_with = "loose::text")]
    pub name: String,
    /// Which of a tile's places count: `corner` for only its corners, `edge` for only its edges, or `mixed` for
    /// all.
    #[serde(skip_serializing_if = "String::is_empty", deserialize_with = "loose::text")]
    pub r#type: String,
    /// The colours. The first is colour 1.
    pub colors: Vec<WangColour>,
    pub wangtiles: Vec<WangTile>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<Property>,
    /// Whether the set was made from the terrain types of Tiled before 1.5.
    #[serde(skip)]
    pub is_of_terrains: bool,
    /// The keys that we only pass on for other programs.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

/// A colour of a Wang set, or a terrain type.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct WangColour {
    #[serde(deserialize_with = "loose::text")]
    pub name: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<Property>,
    /// The keys that we only pass on for other programs.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

/// The colours of one tile in a Wang set.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct WangTile {
    /// The tile's id in its tileset.
    #[serde(deserialize_with = "loose::tile_id")]
    pub tileid: u32,
    /// The colour at each of the tile's eight places.
    #[serde(deserialize_with = "loose::wang_colours")]
    pub wangid: Vec<u32>,
}
