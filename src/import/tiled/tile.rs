//! What a tileset says about one of its tiles, as it is saved.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::loose;
use super::names::either_class;
use super::object::Object;
use super::picture::{Picture, known_size};
use super::properties::Property;

/// One entry in a tileset's list of tiles.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, expecting = "struct Tile")]
pub struct TileEntry {
    /// The tile's number within its tileset, from 0.
    #[serde(deserialize_with = "loose::tile_id")]
    pub id: u32,
    /// The tile's class, as every Tiled but 1.9 saves it. Read it with [`TileEntry::class`].
    #[serde(skip_serializing_if = "String::is_empty", deserialize_with = "loose::text")]
    pub r#type: String,
    /// The tile's class, as Tiled 1.9 saves it.
    #[serde(skip_serializing_if = "String::is_empty", deserialize_with = "loose::text")]
    pub class: String,
    /// The tile's weight in a random choice among the tiles that fit a cell. It is 1 if this is left out.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "loose::number")]
    pub probability: Option<f64>,
    /// The tile's own picture, in a collection.
    #[serde(flatten)]
    pub picture: Picture,
    /// The width in pixels of the part of its picture that the tile shows, if that is not all.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "loose::number")]
    pub width: Option<u32>,
    /// The height in pixels of the part of its picture that the tile shows, if that is not all.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "loose::number")]
    pub height: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<Property>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objectgroup: Option<CollisionShapes>,
    /// Indices into the tileset's `terrains`, or -1, at the north-west, north-east, south-west and south-east corners.
    #[serde(skip_serializing, deserialize_with = "loose::terrain")]
    pub terrain: Vec<i32>,
    /// The keys that we only pass on for other programs, such as `animation`.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

/// The objects that a user has drawn on a tile, usually as its collision shapes.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct CollisionShapes {
    pub objects: Vec<Object>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<Property>,
    /// The keys that we only pass on for other programs.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

impl TileEntry {
    /// The tile's class, if it has one.
    pub fn class(&self) -> Option<&str> {
        either_class(&self.class, &self.r#type)
    }

    /// The width and height in pixels of a tile that has a picture of its own, if they are known.
    pub(super) fn size(&self) -> Option<[u32; 2]> {
        known_size(self.width, self.height).or(self.picture.size())
    }
}
