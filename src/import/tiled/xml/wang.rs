//! The `<wangsets>` element, and the `<terraintypes>` that Tiled saved in its place before 1.5.

use serde::Deserialize;
use serde_json::json;

use super::properties::Properties;
use super::{converted, without_nulls};
use crate::import::tiled::{loose, wang};

/// A tileset's `<wangsets>`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct WangSets {
    pub wangset: Vec<WangSet>,
}

/// A tileset's `<terraintypes>`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TerrainTypes {
    pub terrain: Vec<WangColour>,
}

/// A `<wangset>`. [`wang::WangSet`] says what its fields mean.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct WangSet {
    #[serde(rename = "@name")]
    name: String,
    #[serde(rename = "@class")]
    class: Option<String>,
    #[serde(rename = "@type")]
    r#type: String,
    /// The id of the tile that stands for the set in the editor, or -1.
    #[serde(rename = "@tile", deserialize_with = "loose::number")]
    tile: Option<i64>,
    properties: Vec<Properties>,
    wangcolor: Vec<WangColour>,
    wangtile: Vec<WangTile>,
}

/// A `<wangcolor>` or a `<terrain>`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct WangColour {
    #[serde(rename = "@name")]
    name: String,
    #[serde(rename = "@class")]
    class: Option<String>,
    #[serde(rename = "@color")]
    color: Option<String>,
    /// The id of the tile that stands for the colour in the editor, or -1.
    #[serde(rename = "@tile", deserialize_with = "loose::number")]
    tile: Option<i64>,
    #[serde(rename = "@probability", deserialize_with = "loose::number")]
    probability: Option<f64>,
    properties: Vec<Properties>,
}

/// A `<wangtile>`, which gives the colours of one tile.
#[derive(Default, Deserialize)]
#[serde(default)]
struct WangTile {
    #[serde(rename = "@tileid", deserialize_with = "loose::tile_id")]
    tileid: u32,
    /// Eight colours, with commas between them.
    #[serde(rename = "@wangid")]
    wangid: String,
}

impl From<WangSet> for wang::WangSet {
    fn from(xml: WangSet) -> Self {
        Self {
            name: xml.name,
            r#type: xml.r#type,
            colors: converted(xml.wangcolor),
            wangtiles: converted(xml.wangtile),
            properties: Properties::joined(xml.properties),
            is_of_terrains: false,
            other: without_nulls(json!({ "class": xml.class, "tile": xml.tile })),
        }
    }
}

impl From<WangColour> for wang::WangColour {
    fn from(xml: WangColour) -> Self {
        let other = json!({ "class": xml.class, "color": xml.color, "tile": xml.tile, "probability": xml.probability });
        Self { name: xml.name, properties: Properties::joined(xml.properties), other: without_nulls(other) }
    }
}

impl From<WangTile> for wang::WangTile {
    fn from(xml: WangTile) -> Self {
        // A colour that is not a number is skipped. A list that is then too short is refused if its set is used.
        let wangid = xml.wangid.split(',').filter_map(|colour| colour.trim().parse().ok()).collect();
        Self { tileid: xml.tileid, wangid }
    }
}
