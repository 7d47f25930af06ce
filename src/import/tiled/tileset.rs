//! A tileset: one sheet that is cut into tiles, or a collection in which each tile has a picture of its own.

use std::collections::HashMap;
use std::path::Path;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::gid::{Flips, MAX_TILE_ID};
use super::object::{Object, Point};
use super::project::Project;
use super::properties::{self, Property};
use super::wang::{WangColour, WangSet};
use super::{Document, Relink, either_class, loose, picture, word, xml};
use crate::base::{Files, Result};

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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objectalignment: Option<Alignment>,
    /// How far from its place each tile is drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tileoffset: Option<Point<i32>>,
    /// `preserve-aspect-fit` if a tile keeps its proportions in an object of another shape.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fillmode: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transformations: Option<Transformations>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<Property>,
    /// Every tile of a collection, or those of a sheet that have more than a picture.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tiles: Vec<Tile>,
    /// The index in `tiles` of each id, which [`Tileset::complete`] fills in.
    #[serde(skip)]
    pub(super) tile_indices: HashMap<u32, usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub wangsets: Vec<WangSet>,
    /// The terrain types of Tiled before 1.5, which [`Tileset::complete`] turns into a Wang set.
    #[serde(skip_serializing)]
    pub terrains: Vec<WangColour>,
    /// The keys that only other programs need.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

impl Document for Tileset {
    const KIND: &str = "tileset";
    type Xml = xml::Tileset;
}

/// The picture of a sheet, or of a tile in a collection.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Picture {
    /// The path of its file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "loose::number_if_any")]
    pub imagewidth: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "loose::number_if_any")]
    pub imageheight: Option<u32>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Tile {
    #[serde(deserialize_with = "loose::tile_id")]
    pub id: u32,
    #[serde(skip_serializing_if = "String::is_empty", deserialize_with = "loose::text")]
    pub r#type: String,
    #[serde(skip_serializing_if = "String::is_empty", deserialize_with = "loose::text")]
    pub class: String,
    /// How often the tile is drawn among those that suit alike, which is 1 if this is left out.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "loose::number")]
    pub probability: Option<f64>,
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
    /// The keys that only other programs need, such as `animation`.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

/// The layer of objects that a tile may have.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct CollisionShapes {
    pub objects: Vec<Object>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<Property>,
    /// The keys that only other programs need.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

/// Which point of a tile object is at its `x` and `y`.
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
    #[serde(alias = "@hflip", deserialize_with = "loose::flag")]
    hflip: bool,
    #[serde(alias = "@vflip", deserialize_with = "loose::flag")]
    vflip: bool,
    #[serde(alias = "@rotate", deserialize_with = "loose::flag")]
    rotate: bool,
    /// Whether a tile is flipped or turned only where none suits as it was drawn.
    #[serde(alias = "@preferuntransformed", deserialize_with = "loose::flag")]
    pub preferuntransformed: bool,
}

impl Transformations {
    pub fn allows(self, flips: Flips) -> bool {
        if self.rotate {
            // Quarter turns of one mirror image give all the others.
            return flips.is_rotation() || self.hflip || self.vflip;
        }
        !flips.diagonal && (self.hflip || !flips.horizontal) && (self.vflip || !flips.vertical)
    }
}

/// A width and a height, if both are known. Tiled saves 0 for the size of a picture that it could not load.
fn known_size(width: Option<u32>, height: Option<u32>) -> Option<[u32; 2]> {
    let size = [width?, height?];
    if size.contains(&0) { None } else { Some(size) }
}

impl Picture {
    /// The width and height in pixels, if they are known.
    pub fn size(&self) -> Option<[u32; 2]> {
        known_size(self.imagewidth, self.imageheight)
    }

    fn measure(&mut self, files: &Files, folder: &Path) {
        if self.size().is_none()
            && let Some(image) = &self.image
            && let Some([width, height]) = picture::measure(files, &folder.join(image))
        {
            self.imagewidth = Some(width);
            self.imageheight = Some(height);
        }
    }

    fn relink(&mut self, new_path: Relink) -> Result<()> {
        if let Some(image) = &mut self.image {
            *image = new_path(image)?;
        }
        Ok(())
    }
}

impl Tile {
    pub fn class(&self) -> Option<&str> {
        either_class(&self.class, &self.r#type)
    }

    /// The width and height in pixels of a tile that has a picture of its own, if they are known.
    fn size(&self) -> Option<[u32; 2]> {
        known_size(self.width, self.height).or(self.picture.size())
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

    /// Reads a tileset's own file. Its paths stay relative to that file.
    pub fn read(files: &Files, path: &Path) -> Result<Self> {
        let mut tileset: Self = super::read(files, path)?;
        for key_of_file in ["type", "version", "tiledversion", "editorsettings"] {
            tileset.other.shift_remove(key_of_file);
        }
        tileset.complete(files, &path.with_file_name(""));
        Ok(tileset)
    }

    /// Works out what Tiled would on loading the tileset, whose paths are relative to `folder`: the sizes of its
    /// pictures, the count of its tiles, a Wang set for its terrain types, and the types of its classes' members.
    pub(super) fn complete(&mut self, files: &Files, folder: &Path) {
        self.tiles.retain(|tile| tile.id < MAX_TILE_ID);
        self.tile_indices = self.tiles.iter().enumerate().map(|(index, tile)| (tile.id, index)).collect();
        let project = Project::around(files, folder);
        self.picture.measure(files, folder);
        project.add_types(&mut self.properties);
        for tile in &mut self.tiles {
            tile.picture.measure(files, folder);
            project.add_types(&mut tile.properties);
        }
        self.count_tiles();
        if self.is_collection() {
            self.fit_largest_tile();
        }
        if !self.terrains.is_empty() {
            self.wangsets.push(WangSet::of_terrains(std::mem::take(&mut self.terrains), &self.tiles));
        }
    }

    /// Fills in `tilecount` and `columns`, where they are not known and can be.
    fn count_tiles(&mut self) {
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

    /// Fills in a collection's `tilewidth` and `tileheight`, if they are left out.
    fn fit_largest_tile(&mut self) {
        if self.tilewidth == 0 || self.tileheight == 0 {
            for [width, height] in self.tiles.iter().filter_map(Tile::size) {
                self.tilewidth = self.tilewidth.max(width);
                self.tileheight = self.tileheight.max(height);
            }
        }
    }

    /// How many tiles of a `side` fit in a `length` of the sheet. Tiled needs no margin after the last.
    fn tiles_along(&self, length: u32, side: u32) -> u64 {
        let [length, side, margin, spacing] = [length, side, self.margin, self.spacing].map(u64::from);
        if side == 0 { 0 } else { (length + spacing).saturating_sub(margin) / (side + spacing) }
    }

    /// Changes every path that the tileset holds.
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

    pub fn is_collection(&self) -> bool {
        self.picture.image.is_none()
    }

    /// The sheet's picture, and then those of the tiles.
    pub fn pictures(&self) -> impl Iterator<Item = &Picture> {
        [&self.picture].into_iter().chain(self.tiles.iter().map(|tile| &tile.picture))
    }

    pub fn tile(&self, id: u32) -> Option<&Tile> {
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
        let class = word(class);
        Some(self.tiles.iter().find(|tile| tile.class().is_some_and(|own| word(own) == class))?.id)
    }

    /// The width and height of a tile, in pixels.
    pub fn tile_size(&self, id: u32) -> [u32; 2] {
        if self.is_collection()
            && let Some(size) = self.tile(id).and_then(Tile::size)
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

    /// The point of a tile object that is at its `x` and `y`, in fractions of its size from its top-left corner.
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
