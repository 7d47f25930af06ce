//! The `<tileset>` element of Tiled's XML and its tiles. It is the root of a `.tsx` file, and is also found in
//! maps and templates.
//!
//! Attributes that we have no use for are read too, so that a tileset keeps them when we embed it in a map that
//! we write.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::object::Object;
use super::properties::Properties;
use super::wang::{TerrainTypes, WangSets};
use super::{converted, is_visible, without_nulls};
use crate::import::tiled::loose;
use crate::import::tiled::object::Point;
use crate::import::tiled::picture::Picture;
use crate::import::tiled::tile::{self, CollisionShapes};
use crate::import::tiled::tileset::{self, Alignment, Transformations};

/// A `<tileset>`. [`tileset::Tileset`] says what its fields mean.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tileset {
    #[serde(rename = "@firstgid", deserialize_with = "loose::number")]
    firstgid: Option<u32>,
    #[serde(rename = "@source")]
    source: Option<String>,
    #[serde(rename = "@name")]
    name: String,
    #[serde(rename = "@class")]
    class: Option<String>,
    #[serde(rename = "@tilewidth", deserialize_with = "loose::number")]
    tilewidth: u32,
    #[serde(rename = "@tileheight", deserialize_with = "loose::number")]
    tileheight: u32,
    #[serde(rename = "@margin", deserialize_with = "loose::number")]
    margin: u32,
    #[serde(rename = "@spacing", deserialize_with = "loose::number")]
    spacing: u32,
    #[serde(rename = "@tilecount", deserialize_with = "loose::number")]
    tilecount: u64,
    #[serde(rename = "@columns", deserialize_with = "loose::number")]
    columns: u32,
    #[serde(rename = "@objectalignment")]
    objectalignment: Option<Alignment>,
    #[serde(rename = "@tilerendersize")]
    tilerendersize: Option<String>,
    #[serde(rename = "@fillmode")]
    fillmode: Option<String>,
    #[serde(rename = "@backgroundcolor")]
    backgroundcolor: Option<String>,
    image: Image,
    tileoffset: Option<Point<i32>>,
    grid: Option<Grid>,
    transformations: Option<Transformations>,
    properties: Vec<Properties>,
    tile: Vec<TileEntry>,
    terraintypes: TerrainTypes,
    wangsets: WangSets,
}

/// An `<image>`: the picture of a sheet, or of a tile in a collection.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Image {
    #[serde(rename = "@source")]
    source: Option<String>,
    #[serde(rename = "@width", deserialize_with = "loose::number_if_any")]
    width: Option<u32>,
    #[serde(rename = "@height", deserialize_with = "loose::number_if_any")]
    height: Option<u32>,
    /// The colour that is drawn as transparent, with or without a `#`.
    #[serde(rename = "@trans")]
    trans: Option<String>,
}

/// The grid that Tiled's editor draws over a tile.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Grid {
    #[serde(alias = "@orientation")]
    orientation: String,
    #[serde(alias = "@width", deserialize_with = "loose::number")]
    width: u32,
    #[serde(alias = "@height", deserialize_with = "loose::number")]
    height: u32,
}

/// A tileset's `<tile>`. [`tile::TileEntry`] says what its fields mean.
#[derive(Default, Deserialize)]
#[serde(default)]
struct TileEntry {
    #[serde(rename = "@id", deserialize_with = "loose::tile_id")]
    id: u32,
    #[serde(rename = "@type")]
    r#type: String,
    #[serde(rename = "@class")]
    class: String,
    #[serde(rename = "@probability", deserialize_with = "loose::number")]
    probability: Option<f64>,
    /// Four indices of terrain types with commas between them, of which any may be blank.
    #[serde(rename = "@terrain")]
    terrain: String,
    #[serde(rename = "@x", deserialize_with = "loose::number")]
    x: Option<u32>,
    #[serde(rename = "@y", deserialize_with = "loose::number")]
    y: Option<u32>,
    #[serde(rename = "@width", deserialize_with = "loose::number")]
    width: Option<u32>,
    #[serde(rename = "@height", deserialize_with = "loose::number")]
    height: Option<u32>,
    image: Image,
    properties: Vec<Properties>,
    objectgroup: Option<ObjectGroup>,
    animation: Option<Animation>,
}

/// A tile's `<objectgroup>`, which holds its collision shapes.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ObjectGroup {
    #[serde(rename = "@id", deserialize_with = "loose::number")]
    id: Option<u32>,
    #[serde(rename = "@name")]
    name: String,
    #[serde(rename = "@draworder")]
    draworder: Option<String>,
    #[serde(rename = "@visible")]
    visible: Option<String>,
    properties: Vec<Properties>,
    object: Vec<Object>,
}

/// A tile's `<animation>`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Animation {
    frame: Vec<Frame>,
}

/// One `<frame>` of an animation, which shows the tile whose id is `tileid`.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Frame {
    #[serde(alias = "@tileid", deserialize_with = "loose::number")]
    tileid: i64,
    /// How long the frame is shown, in milliseconds.
    #[serde(alias = "@duration", deserialize_with = "loose::number")]
    duration: u32,
}

impl From<Tileset> for tileset::Tileset {
    fn from(xml: Tileset) -> Self {
        let transparent =
            xml.image.trans.as_ref().map(|colour| format!("#{}", colour.trim_start_matches('#')));
        Self {
            firstgid: xml.firstgid,
            source: xml.source,
            name: xml.name,
            tilewidth: xml.tilewidth,
            tileheight: xml.tileheight,
            margin: xml.margin,
            spacing: xml.spacing,
            tilecount: xml.tilecount,
            columns: xml.columns,
            picture: xml.image.into(),
            objectalignment: xml.objectalignment,
            tileoffset: xml.tileoffset,
            fillmode: xml.fillmode,
            transformations: xml.transformations,
            properties: Properties::joined(xml.properties),
            tiles: converted(xml.tile),
            wangsets: converted(xml.wangsets.wangset),
            terrains: converted(xml.terraintypes.terrain),
            other: without_nulls(json!({
                "class": xml.class,
                "tilerendersize": xml.tilerendersize,
                "backgroundcolor": xml.backgroundcolor,
                "transparentcolor": transparent,
                "grid": xml.grid,
            })),
            ..Self::default()
        }
    }
}

impl From<Image> for Picture {
    fn from(xml: Image) -> Self {
        Self { image: xml.source, imagewidth: xml.width, imageheight: xml.height }
    }
}

impl From<TileEntry> for tile::TileEntry {
    fn from(xml: TileEntry) -> Self {
        let frames = xml.animation.map(|animation| animation.frame);
        Self {
            id: xml.id,
            r#type: xml.r#type,
            class: xml.class,
            probability: xml.probability,
            picture: xml.image.into(),
            width: xml.width,
            height: xml.height,
            properties: Properties::joined(xml.properties),
            objectgroup: xml.objectgroup.map(Into::into),
            terrain: xml.terrain.split(',').map(|index| index.trim().parse().unwrap_or(-1)).collect(),
            other: without_nulls(json!({ "x": xml.x, "y": xml.y, "animation": frames })),
        }
    }
}

impl From<ObjectGroup> for CollisionShapes {
    fn from(xml: ObjectGroup) -> Self {
        // The XML leaves out what loaders of the JSON insist on.
        let other = without_nulls(json!({
            "type": "objectgroup",
            "id": xml.id,
            "name": xml.name,
            "draworder": xml.draworder.as_deref().unwrap_or("topdown"),
            "visible": is_visible(xml.visible).unwrap_or(true),
            "opacity": 1,
            "x": 0,
            "y": 0,
        }));
        Self { objects: converted(xml.object), properties: Properties::joined(xml.properties), other }
    }
}
