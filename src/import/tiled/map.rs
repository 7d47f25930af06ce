//! A map and its layers, as they are saved.
//!
//! A map is a stack of layers. A *tile layer* has a gid for each cell of the map's grid, an *object layer* has
//! objects, and a *group* has more layers. A finite map keeps a tile layer's gids as one rectangle, and an
//! infinite map as any number of rectangles, called *chunks*.
//!
//! The gids of a rectangle run in rows from the north. They are saved as a list, as CSV text, or as base64 of
//! little-endian 32-bit words, which may be compressed with zlib, gzip or zstd.

use std::io::Read;

use base64::Engine;
use glam::I64Vec2;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::gid::without_flips;
use super::loose;
use super::object::Object;
use super::tileset::Tileset;
use crate::base::{Result, refuse};

/// The contents of a map's file.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Map {
    /// The shape of the grid, such as `orthogonal` or `isometric`.
    pub orientation: String,
    /// The width of a cell of the grid, in pixels.
    #[serde(deserialize_with = "loose::number")]
    pub tilewidth: f64,
    /// The height of a cell of the grid, in pixels.
    #[serde(deserialize_with = "loose::number")]
    pub tileheight: f64,
    /// The map's tilesets, each either embedded or given as the path of its own file.
    pub tilesets: Vec<Tileset>,
    /// The layers, from the lowest.
    pub layers: Vec<Layer>,
}

/// A layer of tiles or of objects, or a group of layers.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    /// The kind of layer, such as `tilelayer`. If this is blank, the layer's contents say.
    pub r#type: String,
    #[serde(deserialize_with = "loose::text")]
    pub name: String,
    /// Whether the layer is shown, which it is if this is left out.
    #[serde(deserialize_with = "loose::flag")]
    pub visible: Option<bool>,
    /// How far east the layer is drawn, in pixels, from the group that it is in.
    #[serde(deserialize_with = "loose::number")]
    pub offsetx: f64,
    /// How far south the layer is drawn, in pixels, from the group that it is in.
    #[serde(deserialize_with = "loose::number")]
    pub offsety: f64,
    /// How gids that are saved as text are encoded: `base64`, or anything else for CSV.
    pub encoding: String,
    /// How gids in base64 are compressed: `zlib`, `gzip` or `zstd`, or anything else for not at all.
    pub compression: String,
    /// The tiles of a finite map.
    #[serde(flatten)]
    pub whole: Chunk,
    /// The tiles of an infinite map.
    pub chunks: Option<Vec<Chunk>>,
    pub objects: Vec<Object>,
    /// The layers of a group, from the lowest.
    pub layers: Vec<Layer>,
}

/// A rectangle of a layer's tiles. Its place and size are in cells.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Chunk {
    #[serde(deserialize_with = "loose::number")]
    pub x: f64,
    #[serde(deserialize_with = "loose::number")]
    pub y: f64,
    #[serde(deserialize_with = "loose::number")]
    pub width: u32,
    #[serde(deserialize_with = "loose::number")]
    pub height: u32,
    /// The gids, in rows from the north. Layers of other kinds have none.
    pub data: Option<Data>,
}

/// The gids of a chunk, as they are saved.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Data {
    Gids(Vec<u32>),
    /// CSV or base64, as the layer's `encoding` says.
    Encoded(String),
    /// Anything else, which is refused by its layer's name if that layer is shown.
    Damaged(IgnoredAny),
}

impl Layer {
    /// The rectangles of tiles that this layer has, which is none unless it is a tile layer.
    fn chunks(&self) -> &[Chunk] {
        // Some programs write every key for every kind of layer, with an empty `data` where there are no tiles.
        if ["objectgroup", "imagelayer", "group"].contains(&self.r#type.as_str()) {
            return &[];
        }
        match &self.chunks {
            Some(chunks) => chunks,
            None if self.whole.data.is_some() => std::slice::from_ref(&self.whole),
            None => &[],
        }
    }

    /// How many cells the layer says that it has, empty ones included.
    pub fn cell_count(&self) -> u64 {
        self.chunks().iter().map(Chunk::cell_count).fold(0, u64::saturating_add)
    }

    /// Whether no cell has a tile. A damaged layer does not count as empty.
    pub fn is_empty(&self) -> bool {
        self.tiles().is_ok_and(|mut tiles| tiles.next().is_none())
    }

    /// The column, the row and the unflipped gid of each cell that has a tile.
    pub fn tiles(&self) -> Result<impl Iterator<Item = (I64Vec2, u32)>> {
        let mut decoded = Vec::new();
        for chunk in self.chunks() {
            match self.gids(chunk) {
                Some(gids) if gids.len() as u64 == chunk.cell_count() => decoded.push((chunk, gids)),
                _ => refuse!(BadFile: "the tiles of layer {:?} are damaged", self.name),
            }
        }
        let cells = decoded.into_iter().flat_map(|(chunk, gids)| {
            (0..).zip(gids).map(|(index, gid)| (chunk.place(index), without_flips(gid)))
        });
        Ok(cells.filter(|(_, gid)| *gid != 0))
    }

    /// Decodes the gids of one of the layer's chunks. `None` if they are missing or damaged.
    fn gids(&self, chunk: &Chunk) -> Option<Vec<u32>> {
        match chunk.data.as_ref()? {
            Data::Gids(gids) => Some(gids.clone()),
            Data::Encoded(text) if self.encoding == "base64" => self.unpack(text, chunk.cell_count()),
            Data::Encoded(text) => text.split(',').map(|gid| gid.trim().parse().ok()).collect(),
            Data::Damaged(_) => None,
        }
    }

    /// Decodes base64 and decompresses it. It stops one gid past `count`, which is enough to show that there are more.
    fn unpack(&self, text: &str, count: u64) -> Option<Vec<u32>> {
        let text = String::from_iter(text.split_whitespace());
        let packed = &*base64::engine::general_purpose::STANDARD.decode(text).ok()?;
        let reader: Box<dyn Read> = match self.compression.as_str() {
            "zlib" => Box::new(flate2::read::ZlibDecoder::new(packed)),
            "gzip" => Box::new(flate2::read::GzDecoder::new(packed)),
            "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(packed).ok()?),
            _ => Box::new(packed),
        };
        let mut bytes = Vec::new();
        reader.take(4 * (count + 1)).read_to_end(&mut bytes).ok()?;
        Some(bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect())
    }
}

impl Chunk {
    /// How many cells the chunk says that it has.
    fn cell_count(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// The column and row in the layer of the cell at an index of `data`.
    fn place(&self, index: i64) -> I64Vec2 {
        let width = i64::from(self.width);
        let corner = glam::dvec2(self.x, self.y).as_ivec2().as_i64vec2();
        corner + I64Vec2::new(index % width, index / width)
    }
}
