//! The `<map>` element of Tiled's XML, which is the root of a `.tmx` file, and its layers.
//!
//! A tile layer's gids are in its `<data>`, as encoded text or as one `<tile>` for each cell. In an infinite
//! map, `<data>` holds `<chunk>`s, and each of those holds its gids in the same way.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::object::Object;
use super::{Tileset, converted, is_visible};
use crate::import::tiled::{loose, map};

/// A `<map>`. [`map::Map`] says what its fields mean.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Map {
    #[serde(rename = "@orientation")]
    orientation: String,
    #[serde(rename = "@tilewidth", deserialize_with = "loose::number")]
    tilewidth: f64,
    #[serde(rename = "@tileheight", deserialize_with = "loose::number")]
    tileheight: f64,
    #[serde(rename = "@infinite", deserialize_with = "loose::flag")]
    infinite: bool,
    tileset: Vec<Tileset>,
    // The next two are listed to keep them out of `children`, so that an index in a message counts layers alone.
    #[serde(rename = "editorsettings")]
    _editorsettings: Vec<IgnoredAny>,
    #[serde(rename = "properties")]
    _properties: Vec<IgnoredAny>,
    #[serde(rename = "$value")]
    children: Vec<Child>,
}

/// An element in a map or a group. Layers of all kinds are read as one list, since their order counts.
#[derive(Deserialize)]
enum Child {
    #[serde(rename = "layer", alias = "objectgroup", alias = "group")]
    Layer(Box<Layer>),
    #[serde(other)]
    Other,
}

/// A `<layer>`, an `<objectgroup>` or a `<group>`. [`map::Layer`] says what its fields mean.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Layer {
    #[serde(rename = "@name")]
    name: String,
    #[serde(rename = "@visible")]
    visible: Option<String>,
    #[serde(rename = "@offsetx", deserialize_with = "loose::number")]
    offsetx: f64,
    #[serde(rename = "@offsety", deserialize_with = "loose::number")]
    offsety: f64,
    #[serde(rename = "@x", deserialize_with = "loose::number")]
    x: f64,
    #[serde(rename = "@y", deserialize_with = "loose::number")]
    y: f64,
    #[serde(rename = "@width", deserialize_with = "loose::number")]
    width: u32,
    #[serde(rename = "@height", deserialize_with = "loose::number")]
    height: u32,
    data: Option<Data>,
    object: Vec<Object>,
    /// The properties are listed to keep them out of `children`, so that an index in a message counts layers alone.
    #[serde(rename = "properties")]
    _properties: Vec<IgnoredAny>,
    #[serde(rename = "$value")]
    children: Vec<Child>,
}

/// A tile layer's `<data>`, which holds one of encoded text, cells or chunks.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Data {
    #[serde(rename = "@encoding")]
    encoding: String,
    #[serde(rename = "@compression")]
    compression: String,
    #[serde(rename = "$text")]
    text: String,
    tile: Vec<Cell>,
    chunk: Vec<Chunk>,
}

/// A `<chunk>`: one rectangle of an infinite map's tiles.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Chunk {
    #[serde(rename = "@x", deserialize_with = "loose::number")]
    x: f64,
    #[serde(rename = "@y", deserialize_with = "loose::number")]
    y: f64,
    #[serde(rename = "@width", deserialize_with = "loose::number")]
    width: u32,
    #[serde(rename = "@height", deserialize_with = "loose::number")]
    height: u32,
    #[serde(rename = "$text")]
    text: String,
    tile: Vec<Cell>,
}

/// A `<tile>` in a layer that has no `encoding`, which gives the gid of one cell.
#[derive(Deserialize)]
struct Cell {
    #[serde(rename = "@gid", default, deserialize_with = "loose::number")]
    gid: u32,
}

/// Converts the layers among the children of a map or a group, in their order.
fn layers(children: Vec<Child>, is_infinite: bool) -> Vec<map::Layer> {
    let mut layers = Vec::new();
    for child in children {
        if let Child::Layer(layer) = child {
            layers.push(convert_layer(*layer, is_infinite));
        }
    }
    layers
}

impl From<Map> for map::Map {
    fn from(xml: Map) -> Self {
        Self {
            orientation: xml.orientation,
            tilewidth: xml.tilewidth,
            tileheight: xml.tileheight,
            tilesets: converted(xml.tileset),
            layers: layers(xml.children, xml.infinite),
        }
    }
}

/// Converts one layer of any kind. `is_infinite` is whether its map is.
fn convert_layer(xml: Layer, is_infinite: bool) -> map::Layer {
    let mut layer = map::Layer {
        name: xml.name,
        visible: is_visible(xml.visible),
        offsetx: xml.offsetx,
        offsety: xml.offsety,
        objects: converted(xml.object),
        layers: layers(xml.children, is_infinite),
        ..map::Layer::default()
    };
    let Some(Data { encoding, compression, text, tile, chunk }) = xml.data else { return layer };
    layer.encoding = encoding;
    layer.compression = compression;
    // An empty layer of an infinite map has a size, and no chunks.
    let is_empty = is_infinite && tile.is_empty() && text.trim().is_empty();
    if is_empty || !chunk.is_empty() {
        layer.chunks = Some(converted(chunk));
    } else {
        layer.whole = Chunk { x: xml.x, y: xml.y, width: xml.width, height: xml.height, text, tile }.into();
    }
    layer
}

impl From<Chunk> for map::Chunk {
    fn from(xml: Chunk) -> Self {
        let data = if xml.tile.is_empty() {
            map::Data::Encoded(xml.text)
        } else {
            map::Data::Gids(xml.tile.iter().map(|tile| tile.gid).collect())
        };
        Self { x: xml.x, y: xml.y, width: xml.width, height: xml.height, data: Some(data) }
    }
}
