//! Which tile of its tileset a dungeon's map puts where.
//!
//! The tileset is either generated, with a tile for each [`Face`], or the user's. If the user's has a Wang set, each wall
//! is chosen to match the rock around it. That rock is given as a byte, with a bit for each neighbour: bit 0 is the north,
//! and the others follow clockwise, so that the odd bits are the corners.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glam::{DVec2, UVec2};
use serde_json::{Value, json};

use super::{companion, path_text};
use crate::art::tiles::{self, COLUMNS, FACES, Face, rock_around, variety};
use crate::base::files::extension;
use crate::base::{Files, Result, Transaction, refuse};
use crate::dungeon::{Dungeon, Rect};
use crate::formats::tileset::{FLOOR, UserTileset};
use crate::formats::{Notes, Options, Tileset, signature};
use crate::import::tiled::{CORNERS, WallSet, WallTile, rebased};

/// The weight of a tile whose probability is 0, so that it is drawn only where nothing else suits.
const MIN_WEIGHT: f64 = 1e-9;

/// What follows a map's name in that of its generated tile sheet.
const SHEET_SUFFIX: &str = ".tiles.png";
/// How much more a wrong edge of a wall counts than a wrong corner. One wrong edge is worse than all four corners.
const EDGE_PENALTY: u32 = 4;

/// A map's tileset, with what is needed to choose its tiles.
pub struct Palette {
    /// The tileset as the map's JSON holds it.
    pub tileset: Value,
    /// The width and height of a cell of the map's grid, in pixels.
    pub tile_size: [u32; 2],
    /// The tile's id for each of [`FACES`], or for just the first six if the tileset is the user's.
    ids: Vec<u32>,
    /// The user's tileset, or `None` if the tiles are generated.
    user_tileset: Option<UserTileset>,
    /// For each of the 256 ways that rock can lie around a place, the Wang set's tiles that suit it best. It is empty
    /// if there is no Wang set.
    walls: Vec<Vec<WallTile>>,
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

/// The tiles whose walls differ least from those wanted. An edge counts for more than a corner.
fn best_tiles(set: &WallSet, rock: u8) -> Vec<WallTile> {
    let mismatch = |tile: &WallTile| {
        let wrong = (tile.walls ^ rock) & set.counted;
        wrong.count_ones() + EDGE_PENALTY * (wrong & !CORNERS).count_ones()
    };
    let least = set.tiles.iter().map(mismatch).min();
    set.tiles.iter().filter(|tile| Some(mismatch(tile)) == least).copied().collect()
}

/// The gid of a tile of a Wang set, with the bits that turn or flip it.
fn flipped_gid(tile: &WallTile) -> u32 {
    (1 + tile.id) | tile.flips.gid_bits()
}

/// The id of each of [`FACES`] in the generated sheet. The user can move the first six, and the rest follow those.
fn built_in_ids(wanted: &Tileset) -> Vec<u32> {
    let last = wanted.ids.into_iter().max().unwrap_or(0).max(Tileset::NAMES.len() as u32 - 1);
    wanted.ids.into_iter().chain(last + 1..).take(FACES.len()).collect()
}

/// The file of the tile sheet that is generated for a map.
pub fn generated_sheet_path(map: &Path) -> PathBuf {
    companion(map, SHEET_SUFFIX)
}

/// Whether a file is the sheet that these options generate, with no signature, as older releases wrote it.
pub fn is_unsigned_sheet(files: &Files, path: &Path, wanted: &Tileset) -> bool {
    if !path.to_string_lossy().ends_with(SHEET_SUFFIX) || !matches!(wanted.open(files), Ok(None)) {
        return false;
    }
    signature::is_unsigned_png_of(&tiles::sheet(wanted.tile_size, &built_in_ids(wanted)), files, path)
}

impl Palette {
    /// The palette for a map at `path`. If the user has given no tileset, this writes the generated sheet beside the
    /// map.
    pub fn new(path: &Path, options: &Options, out: &mut Transaction) -> Result<Self> {
        let wanted = &options.tileset;
        if let Some((sheet, file)) = wanted.open(&Files::default())?.zip(wanted.image.as_ref()) {
            return Self::of_user_tileset(sheet, file, path, options);
        }
        let side = wanted.tile_size;
        let ids = built_in_ids(wanted);
        let image = tiles::sheet(side, &ids);
        let beside = generated_sheet_path(path);
        out.write(&beside, |out| signature::write_png(out, &image, &beside))?;
        // Where faces share a tile, the first of them gives it its class.
        let classes = FACES.iter().zip(&ids).rev().filter_map(|(face, id)| Some((*id, face.class()?)));
        let classes = BTreeMap::from_iter(classes).into_iter();
        let [width, height] = image.size;
        let tileset = json!({
            "name": "tiles", "tilewidth": side, "tileheight": side, "margin": 0, "spacing": 0, "tilecount": COLUMNS * (height / side),
            "columns": COLUMNS, "image": path_text(beside.file_name().unwrap_or_default().as_ref()),
            "imagewidth": width, "imageheight": height,
            "tiles": Vec::from_iter(classes.map(|(id, class)| json!({ "id": id, "type": class }))), "wangsets": wang_sets(&ids),
        });
        Ok(Self { tileset, tile_size: [side; 2], ids, user_tileset: None, walls: Vec::new() })
    }

    /// The palette for a user's tileset, which was read from `file`, and for a map at the path `map`.
    fn of_user_tileset(sheet: UserTileset, file: &Path, map: &Path, options: &Options) -> Result<Self> {
        let from_map = |file: &Path| {
            let relative = Files::default().relative(file, &map.with_file_name(""));
            let name = path_text(relative.as_deref().map_or(file, Path::new));
            if name.contains(char::is_control) {
                refuse!(Output: "a map cannot name {name:?}, which has a control character: rename it");
            }
            Ok(name)
        };
        // XML names a tileset, so that edits to it carry over. JSON holds it, since Phaser reads no other.
        let tileset = if options.tileset.is_tiled_file() && extension(map) == "tmx" {
            json!({ "source": from_map(file)? })
        } else {
            let mut embedded = sheet.tileset.clone();
            embedded.relink(&|path| {
                let target = file.with_file_name("").join(path);
                // A property may name a file that has not been made yet.
                if Files::default().exists(&target) {
                    from_map(&target)
                } else {
                    Ok(rebased(path, &from_map(file)?))
                }
            })?;
            json!(embedded)
        };
        let walls = sheet.walls.iter().flat_map(|set| (0..=255).map(|rock| best_tiles(set, rock))).collect();
        Ok(Self {
            tileset,
            tile_size: sheet.cell_size,
            ids: sheet.ids.into(),
            user_tileset: Some(sheet),
            walls,
        })
    }

    fn wang_set(&self) -> Option<&WallSet> {
        self.user_tileset.as_ref()?.walls.as_ref()
    }

    /// Whether the user's Wang set is a corner set. Such a set's tiles meet at the middles of the map's, so they are
    /// drawn in a layer of their own, half a tile to the south-east.
    pub fn has_corner_set(&self) -> bool {
        self.wang_set().is_some_and(|set| set.counted == CORNERS)
    }

    /// Picks one of the tiles that suit the rock around a place, by their probabilities. A place always gets the same.
    fn wall(&self, rock: u8, at: [u32; 2]) -> &WallTile {
        let best = &self.walls[usize::from(rock)];
        let weight = |tile: &WallTile| tile.probability.max(MIN_WEIGHT);
        let mut remaining = f64::from(variety(at)) / 2f64.powi(32) * best.iter().map(weight).sum::<f64>();
        for tile in best {
            remaining -= weight(tile);
            if remaining < 0.0 {
                return tile;
            }
        }
        &best[0]
    }

    /// The gid of a place in the `tiles` layer.
    pub fn tile_gid(&self, map: &Dungeon, at: [u32; 2]) -> u32 {
        let face = Face::of(map, at);
        let is_by_neighbours = self.wang_set().is_some()
            && (face == Face::Wall
                || (face == Face::Solid && self.user_tileset.as_ref().is_some_and(|own| !own.names_solid)));
        if is_by_neighbours {
            let wall = self.wall(rock_around(map, at), at);
            // A set that lacks a thin wall would give floor for it.
            if !self.is_floor(wall.id) {
                return flipped_gid(wall);
            }
        }
        1 + self.ids[face.id() as usize]
    }

    /// Whether the tile with this id is drawn as floor.
    fn is_floor(&self, id: u32) -> bool {
        id == self.ids[FLOOR] || (self.has_corner_set() && self.walls[0].iter().any(|tile| tile.id == id))
    }

    /// The gid of a place in the `scenery` layer, where 0 is no tile.
    pub fn scenery_gid(&self, map: &Dungeon, at @ [x, y]: [u32; 2]) -> u32 {
        if self.user_tileset.is_none() {
            return Face::scenery(map, at).map_or(0, |face| 1 + self.ids[face.id() as usize]);
        }
        // A corner set's tile has this place at its north-west corner, and three neighbours at the others.
        let is_rock = |(dx, dy, bit): (i64, i64, u8)| u8::from(map.is_rock_at([x, y], dx, dy)) << bit;
        match [(1, 0, 1), (1, 1, 3), (0, 1, 5), (0, 0, 7)].into_iter().map(is_rock).sum() {
            0 => 0,
            rock => flipped_gid(self.wall(rock, at)),
        }
    }

    /// The gid of something that stands on the map, such as stairs, a key or a thing, if there is a tile for it. In a
    /// user's tileset that is a tile of its `class`.
    pub fn figure_gid(&self, face: Face, class: &str) -> Option<u32> {
        let id = match &self.user_tileset {
            None => self.ids[face.id() as usize],
            Some(_) if matches!(face, Face::Door(_)) => self.ids[face.id() as usize],
            Some(own) => own.tileset.tile_of_class(class)?,
        };
        Some(1 + id)
    }

    /// The `x`, `y`, width and height in pixels of a tile object that has its tile's own size, and its middle on a cell.
    /// A tileset's offset moves the floor as far as the object, so it is not made up for.
    pub fn tile_object_place(&self, gid: u32, at: [u32; 2]) -> [f64; 4] {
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
    pub fn in_pixels(&self, Rect { x, y, w, h }: Rect) -> [f64; 4] {
        let [across, down] = self.tile_size;
        [x * across, y * down, w * across, h * down].map(f64::from)
    }

    /// Whether the tiles are generated, and not the user's.
    pub fn is_built_in(&self) -> bool {
        self.user_tileset.is_none()
    }

    /// The warnings about what the user's tileset lacks for this map.
    pub fn warnings(&self, map: &Dungeon) -> Notes {
        let mut warnings = Notes::new();
        let Some(tileset) = &self.user_tileset else { return warnings };
        if let Some(warning) = &tileset.warning {
            warnings.push(format!("  warning: {warning}"));
        }
        if let Some(set) = &tileset.walls {
            let count = self.count_missing_walls(set, map);
            let what = if set.counted == CORNERS { "ways that corners can be wall" } else { "walls" };
            if count > 0 {
                warnings.push(format!(
                    "  warning: the Wang set has no tile for {count} of the {what}, which get the nearest that it has"
                ));
            }
        }
        if !tileset.names_door && !map.doors.is_empty() {
            warnings.push("  warning: no tile has the class `door`, so doors look like floor".into());
        }
        warnings
    }

    /// How many of the map's walls have no exact tile in the set. For a corner set, it is how many arrangements of
    /// corners have none, whatever the map.
    fn count_missing_walls(&self, set: &WallSet, map: &Dungeon) -> usize {
        let mut has_tile = [false; 256];
        for tile in set.tiles.iter().filter(|tile| !self.is_floor(tile.id)) {
            has_tile[usize::from(tile.walls)] = true;
        }
        if set.counted == CORNERS {
            return (1..=255u8).filter(|rock| rock & !CORNERS == 0 && !has_tile[usize::from(*rock)]).count();
        }
        let walls = map.area().positions().filter(|at| Face::of(map, *at) == Face::Wall);
        walls.filter(|at| !has_tile[usize::from(rock_around(map, *at) & set.counted)]).count()
    }
}
