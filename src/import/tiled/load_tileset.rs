//! Loading a tileset, and working out what its file leaves out, as Tiled does when it opens one.

use std::path::Path;

use serde_json::Map;

use super::document;
use super::gid::MAX_TILE_ID;
use super::project::Project;
use super::tile::TileEntry;
use super::tileset::Tileset;
use super::wang::{WangColour, WangSet, WangTile};
use crate::base::{Files, Result};

/// The keys that describe a tileset's file and not the tileset, and that a map which embeds it must not have.
const KEYS_OF_FILE: [&str; 4] = ["type", "version", "tiledversion", "editorsettings"];

impl Tileset {
    /// Reads a tileset's own file. Its paths stay relative to that file.
    pub fn read(files: &Files, path: &Path) -> Result<Self> {
        let mut tileset: Self = document::read(files, path)?;
        for key in KEYS_OF_FILE {
            tileset.other.shift_remove(key);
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
            let terrains = std::mem::take(&mut self.terrains);
            self.wangsets.push(wang_set_of_terrains(terrains, &self.tiles));
        }
    }

    /// Fills in a collection's `tilewidth` and `tileheight`, if they are left out.
    fn fit_largest_tile(&mut self) {
        if self.tilewidth == 0 || self.tileheight == 0 {
            for [width, height] in self.tiles.iter().filter_map(TileEntry::size) {
                self.tilewidth = self.tilewidth.max(width);
                self.tileheight = self.tileheight.max(height);
            }
        }
    }
}

/// The corner set that Tiled makes of terrain types, which it had in place of Wang sets before version 1.5.
fn wang_set_of_terrains(mut terrains: Vec<WangColour>, tiles: &[TileEntry]) -> WangSet {
    // Other programs' loaders insist on these keys, which a terrain type lacks.
    for terrain in &mut terrains {
        terrain.other.entry("color").or_insert("#ff0000".into());
        terrain.other.entry("probability").or_insert(1.into());
        terrain.other.entry("tile").or_insert((-1).into());
    }
    let mut wangtiles = Vec::new();
    for tile in tiles {
        let Ok(corners) = <[i32; 4]>::try_from(tile.terrain.as_slice()) else { continue };
        // Terrain types count from 0 with -1 for none, and colours from 1 with 0 for none.
        let [north_west, north_east, south_west, south_east] =
            corners.map(|index| u32::try_from(index).map_or(0, |index| index + 1));
        let wangid = vec![0, north_east, 0, south_east, 0, south_west, 0, north_west];
        wangtiles.push(WangTile { tileid: tile.id, wangid });
    }
    WangSet {
        name: "Terrains".into(),
        r#type: "corner".into(),
        colors: terrains,
        wangtiles,
        properties: Vec::new(),
        is_of_terrains: true,
        other: Map::from_iter([("tile".into(), (-1).into())]),
    }
}
