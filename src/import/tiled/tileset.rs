//! A tileset, as it is saved, and the questions that maps ask of it.
//!
//! A tileset is of one of two kinds. A *sheet* is one picture that is cut into equal tiles, which are numbered
//! in rows from its top left. In a *collection*, each tile has a picture of its own.

use std::collections::HashMap;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::gid::{Flips, MAX_TILE_ID};
use super::loose;
use super::names::normalised_name;
use super::object::Point;
use super::paths::Relink;
use super::picture::Picture;
use super::properties::{self, Property};
use super::tile::TileEntry;
use super::wang::{WangColour, WangSet};
use crate::base::Result;

/// A tileset, in a file of its own or in a map. Its lengths are in pixels. It is written as a map embeds it.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Tileset {
    /// In a map or a template, the gid of the tile whose id is 0.
    #[serde(skip_serializing, deserialize_with = "loose::number")]
    pub firstgid: Option<u32>,
    /// In a map or a template, the path of the file that holds all the rest.
    #[serde(skip_serializing)]
    pub source: Option<String>,
    #[serde(deserialize_with = "loose::text")]
    pub name: String,
    /// The width of a sheet's tiles, or of a collection's widest.
    #[serde(deserialize_with = "loose::number")]
    pub tilewidth: u32,
    /// The height of a sheet's tiles, or of a collection's tallest.
    #[serde(deserialize_with = "loose::number")]
    pub tileheight: u32,
    /// The border around a sheet's tiles.
    #[serde(deserialize_with = "loose::number")]
    pub margin: u32,
    /// The gap between a sheet's tiles.
    #[serde(deserialize_with = "loose::number")]
    pub spacing: u32,
    /// How many tiles there are, or 0 if that is not known.
    #[serde(deserialize_with = "loose::number")]
    pub tilecount: u64,
    /// How many tiles are in a row of a sheet, or 0 if that is not known.
    #[serde(deserialize_with = "loose::number")]
    pub columns: u32,
    /// The sheet. A collection has none.
    #[serde(flatten)]
    pub picture: Picture,
    /// Which point of a tile lies at the origin of an object that shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objectalignment: Option<Alignment>,
    /// How far from its place each tile is drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tileoffset: Option<Point<i32>>,
    /// `preserve-aspect-fit` if a tile keeps its proportions in an object of another shape.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fillmode: Option<String>,
    /// The ways in which a Wang set may flip and turn the tiles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transformations: Option<Transformations>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<Property>,
    /// Every tile of a collection, or those of a sheet that have more than a picture.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tiles: Vec<TileEntry>,
    /// The index in `tiles` of each id, which [`Tileset::complete`] fills in.
    #[serde(skip)]
    pub(super) tile_indices: HashMap<u32, usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub wangsets: Vec<WangSet>,
    /// The terrain types of Tiled before 1.5, which [`Tileset::complete`] turns into a Wang set.
    #[serde(skip_serializing)]
    pub terrains: Vec<WangColour>,
    /// The keys that we only pass on for other programs.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

/// Which point of a tile's picture lies at the `x` and `y` of an object that shows the tile.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Alignment {
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
    #[serde(other)]
    Unspecified,
}

/// The ways in which a Wang set may use a tile, besides as it was drawn.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Transformations {
    /// Whether a tile may be mirrored from west to east.
    #[serde(alias = "@hflip", deserialize_with = "loose::flag")]
    hflip: bool,
    /// Whether a tile may be mirrored from north to south.
    #[serde(alias = "@vflip", deserialize_with = "loose::flag")]
    vflip: bool,
    /// Whether a tile may be given quarter turns.
    #[serde(alias = "@rotate", deserialize_with = "loose::flag")]
    rotate: bool,
    /// Whether a tile is flipped or turned only where none suits as it was drawn.
    #[serde(alias = "@preferuntransformed", deserialize_with = "loose::flag")]
    pub preferuntransformed: bool,
}

impl Transformations {
    /// Whether a tile may be used with these flips.
    pub fn allows(self, flips: Flips) -> bool {
        if self.rotate {
            // Quarter turns of one mirror image give all the others.
            return flips.is_rotation() || self.hflip || self.vflip;
        }
        !flips.diagonal && (self.hflip || !flips.horizontal) && (self.vflip || !flips.vertical)
    }
}

impl Tileset {
    /// A sheet that is cut into square tiles. Their `side`, the `margin` and the `spacing` are in pixels.
    pub fn of_sheet(name: &str, picture: Picture, side: u32, margin: u32, spacing: u32) -> Self {
        let mut tileset = Self {
            name: name.into(),
            tilewidth: side,
            tileheight: side,
            margin,
            spacing,
            picture,
            ..Self::default()
        };
        tileset.count_tiles();
        tileset
    }

    /// Fills in `tilecount` and `columns`, where they are not known and can be.
    pub(super) fn count_tiles(&mut self) {
        let mut count = if self.is_collection() { self.tiles.len() as u64 } else { 0 };
        if let Some([width, height]) = self.picture.size() {
            let columns = self.tiles_along(width, self.tilewidth);
            count = columns * self.tiles_along(height, self.tileheight);
            if self.columns == 0 {
                self.columns = columns as u32;
            }
        }
        if self.tilecount == 0 {
            self.tilecount = count;
        }
    }

    /// How many tiles of a `side` fit in a `length` of the sheet. Tiled needs no margin after the last.
    fn tiles_along(&self, length: u32, side: u32) -> u64 {
        let [length, side, margin, spacing] = [length, side, self.margin, self.spacing].map(u64::from);
        if side == 0 { 0 } else { (length + spacing).saturating_sub(margin) / (side + spacing) }
    }

    /// Replaces every path that the tileset holds with the one that `new_path` gives.
    pub fn relink(&mut self, new_path: Relink) -> Result<()> {
        self.picture.relink(new_path)?;
        properties::relink(&mut self.properties, new_path)?;
        for set in &mut self.wangsets {
            properties::relink(&mut set.properties, new_path)?;
            for colour in &mut set.colors {
                properties::relink(&mut colour.properties, new_path)?;
            }
        }
        for tile in &mut self.tiles {
            tile.picture.relink(new_path)?;
            properties::relink(&mut tile.properties, new_path)?;
            for object in tile.objectgroup.iter_mut().flat_map(|shapes| &mut shapes.objects) {
                properties::relink(&mut object.properties, new_path)?;
                if let Some(template) = &mut object.template {
                    *template = new_path(template)?;
                }
            }
        }
        Ok(())
    }

    /// Whether each tile has a picture of its own, so that there is no sheet.
    pub fn is_collection(&self) -> bool {
        self.picture.image.is_none()
    }

    /// The sheet's picture, and then those of the tiles.
    pub fn pictures(&self) -> impl Iterator<Item = &Picture> {
        [&self.picture].into_iter().chain(self.tiles.iter().map(|tile| &tile.picture))
    }

    /// The entry for the tile with this id. A sheet's tile that has nothing but its picture has no entry.
    pub fn tile(&self, id: u32) -> Option<&TileEntry> {
        self.tiles.get(*self.tile_indices.get(&id)?)
    }

    /// Whether there is a tile with this id. A sheet that could not be measured is trusted to have it.
    pub fn has_tile(&self, id: u32) -> bool {
        if id >= MAX_TILE_ID {
            false
        } else if self.is_collection() {
            self.tile(id).is_some()
        } else {
            u64::from(id) < self.tilecount || (self.tilecount == 0 && self.picture.size().is_none())
        }
    }

    /// The id of the first tile that has a class, however that is spelt.
    pub fn tile_of_class(&self, class: &str) -> Option<u32> {
        let class = normalised_name(class);
        Some(self.tiles.iter().find(|tile| tile.class().is_some_and(|own| normalised_name(own) == class))?.id)
    }

    /// The width and height of a tile, in pixels.
    pub fn tile_size(&self, id: u32) -> [u32; 2] {
        if self.is_collection()
            && let Some(size) = self.tile(id).and_then(TileEntry::size)
        {
            return size;
        }
        [self.tilewidth, self.tileheight]
    }

    /// How far from its place each tile is drawn, in pixels.
    pub fn tile_offset(&self) -> DVec2 {
        let Point { x, y } = self.tileoffset.unwrap_or_default();
        DVec2::new(x.into(), y.into())
    }

    /// The point of a tile that lies at the origin of an object that shows it, in fractions of the tile's size
    /// from its top-left corner.
    pub fn anchor(&self) -> DVec2 {
        match self.objectalignment.unwrap_or(Alignment::Unspecified) {
            Alignment::TopLeft => DVec2::new(0.0, 0.0),
            Alignment::Top => DVec2::new(0.5, 0.0),
            Alignment::TopRight => DVec2::new(1.0, 0.0),
            Alignment::Left => DVec2::new(0.0, 0.5),
            Alignment::Center => DVec2::new(0.5, 0.5),
            Alignment::Right => DVec2::new(1.0, 0.5),
            Alignment::BottomLeft | Alignment::Unspecified => DVec2::new(0.0, 1.0),
            Alignment::Bottom => DVec2::new(0.5, 1.0),
            Alignment::BottomRight => DVec2::new(1.0, 1.0),
        }
    }
}
