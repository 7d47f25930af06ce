//! Wang sets, as they are saved.
//!
//! A Wang set gives each of its tiles a colour at eight places: its edges and corners, clockwise from the north edge.
//! Colours count from 1, and 0 is none.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::loose;
use super::properties::Property;
use super::tileset::Tile;

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct WangSet {
    #[serde(deserialize_with = "loose::text")]
    pub name: String,
    /// `corner` or `edge` if only those places count, or else `mixed`.
    #[serde(skip_serializing_if = "String::is_empty", deserialize_with = "loose::text")]
    pub r#type: String,
    pub colors: Vec<WangColour>,
    pub wangtiles: Vec<WangTile>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<Property>,
    /// Whether the set was made from the terrain types of Tiled before 1.5.
    #[serde(skip)]
    pub is_of_terrains: bool,
    /// The keys that only other programs need.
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
    /// The keys that only other programs need.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct WangTile {
    #[serde(deserialize_with = "loose::tile_id")]
    pub tileid: u32,
    /// The colour at each of the tile's eight places.
    #[serde(deserialize_with = "loose::wang_colours")]
    pub wangid: Vec<u32>,
}

impl WangSet {
    /// The corner set that Tiled makes of a tileset's terrain types.
    pub fn of_terrains(mut terrains: Vec<WangColour>, tiles: &[Tile]) -> Self {
        // Loaders insist on these keys, which a terrain type lacks.
        for terrain in &mut terrains {
            terrain.other.entry("color").or_insert("#ff0000".into());
            terrain.other.entry("probability").or_insert(1.into());
            terrain.other.entry("tile").or_insert((-1).into());
        }
        let mut wangtiles = Vec::new();
        for tile in tiles {
            let Ok(corners) = <[i32; 4]>::try_from(tile.terrain.as_slice()) else { continue };
            let [north_west, north_east, south_west, south_east] =
                corners.map(|index| u32::try_from(index).map_or(0, |index| index + 1));
            let wangid = vec![0, north_east, 0, south_east, 0, south_west, 0, north_west];
            wangtiles.push(WangTile { tileid: tile.id, wangid });
        }
        Self {
            name: "Terrains".into(),
            r#type: "corner".into(),
            colors: terrains,
            wangtiles,
            properties: Vec::new(),
            is_of_terrains: true,
            other: Map::from_iter([("tile".into(), (-1).into())]),
        }
    }
}
