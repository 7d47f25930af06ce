//! A dungeon's tileset as its Tiled map holds it, and where that map's objects lie in pixels.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DVec2, UVec2};
use serde_json::{Value, json};

use super::path_text;
use crate::art::tiles::{COLUMNS, FACES, Face};
use crate::base::files::extension;
use crate::base::{Files, Result, refuse};
use crate::dungeon::Rect;
use crate::formats::Tileset;
use crate::formats::palette::{Palette, generated_sheet_path};
use crate::formats::tileset::UserTileset;
use crate::import::tiled::rebased;

/// The tileset of the map at the path `map`, as that map's JSON holds it. `wanted` is what the user asked for.
pub fn tileset(palette: &Palette, wanted: &Tileset, map: &Path) -> Result<Value> {
    let Some((own, file)) = palette.user_tileset.as_ref().zip(wanted.image.as_ref()) else {
        return Ok(generated(palette, map));
    };
    let from_map = |file: &Path| {
        let relative = Files::default().relative(file, &map.with_file_name(""));
        let name = path_text(relative.as_deref().map_or(file, Path::new));
        if name.contains(char::is_control) {
            refuse!(Output: "a map cannot name {name:?}, which has a control character: rename it");
        }
        Ok(name)
    };
    // XML names a tileset, so that edits to it carry over. JSON holds it, since Phaser reads no other.
    if wanted.is_tiled_file() && extension(map) == "tmx" {
        return Ok(json!({ "source": from_map(file)? }));
    }
    let mut embedded = own.tileset.clone();
    embedded.relink(&|path| {
        let target = file.with_file_name("").join(path);
        // A property may name a file that has not been made yet.
        if Files::default().exists(&target) { from_map(&target) } else { Ok(rebased(path, &from_map(file)?)) }
    })?;
    Ok(json!(embedded))
}

/// The tileset whose sheet is generated beside the map.
fn generated(palette: &Palette, map: &Path) -> Value {
    let ids = &palette.ids;
    let [side, _] = palette.tile_size;
    let [width, height] = palette.generated_sheet_size();
    // Where faces share a tile, the first of them gives it its class.
    let classes = FACES.iter().zip(ids).rev().filter_map(|(face, id)| Some((*id, face.class()?)));
    let classes = BTreeMap::from_iter(classes).into_iter();
    json!({
        "name": "tiles", "tilewidth": side, "tileheight": side, "margin": 0, "spacing": 0, "tilecount": COLUMNS * (height / side),
        "columns": COLUMNS, "image": path_text(generated_sheet_path(map).file_name().unwrap_or_default().as_ref()),
        "imagewidth": width, "imageheight": height,
        "tiles": Vec::from_iter(classes.map(|(id, class)| json!({ "id": id, "type": class }))), "wangsets": wang_sets(ids),
    })
}

/// The Wang sets of the built-in walls, so that Tiled's terrain brush can draw more.
fn wang_sets(ids: &[u32]) -> Value {
    let set = |(name, of_cave): (&str, bool)| {
        let tiles = FACES.iter().zip(ids).filter_map(|(face, id)| match *face {
            Face::Edge { cave, rock } if cave == of_cave && rock != 0 => {
                Some(json!({ "tileid": id, "wangid": Vec::from_iter((0..8).map(|bit| rock >> bit & 1)) }))
            }
            _ => None,
        });
        let colour = json!({ "name": "wall", "color": "#7a7a96", "tile": -1, "probability": 1 });
        json!({ "name": name, "type": "mixed", "tile": -1, "colors": [colour], "wangtiles": Vec::from_iter(tiles) })
    };
    [("walls", false), ("cave walls", true)].map(set).into()
}

impl Palette {
    /// The `x`, `y`, width and height in pixels of a tile object that has its tile's own size, and its middle on a cell.
    /// A tileset's offset moves the floor as far as the object, so it is not made up for.
    pub(super) fn tile_object_place(&self, gid: u32, at: [u32; 2]) -> [f64; 4] {
        let cell = UVec2::from(self.tile_size).as_dvec2();
        let (size, anchor) = match &self.user_tileset {
            Some(UserTileset { tileset, .. }) => {
                (UVec2::from(tileset.tile_size(gid - 1)).as_dvec2(), tileset.anchor())
            }
            // The built-in tiles hang from their bottom-left corners, which is Tiled's default.
            None => (cell, DVec2::Y),
        };
        let top_left = UVec2::from(at).as_dvec2() * cell + ((cell - size) / 2.0).floor();
        let place = top_left + anchor * size;
        [place.x, place.y, size.x, size.y]
    }

    /// The `x`, `y`, width and height in pixels of a rectangle of tiles.
    pub(super) fn in_pixels(&self, Rect { x, y, w, h }: Rect) -> [f64; 4] {
        let [across, down] = self.tile_size;
        [x * across, y * down, w * across, h * down].map(f64::from)
    }
}
