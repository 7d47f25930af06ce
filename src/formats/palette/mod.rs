//! Which tile of its tileset a dungeon's Tiled map or LDtk project puts where.
//!
//! The tileset is either generated, with a tile for each [`Face`], or the user's. If the user's has a Wang set, each wall
//! is chosen to match the rock around it. That rock is given as a byte, with a bit for each neighbour: bit 0 is the north,
//! and the others follow clockwise, so that the odd bits are the corners.
//!
//! A tile is named by its *gid*, as in Tiled: 1 more than its id, with bits at the top that flip it. 0 is no tile.

mod fixtures;
mod warnings;

use std::path::{Path, PathBuf};

pub use fixtures::kind_of;

use super::format::{Paths, companion, companion_note};
use super::tileset::{FLOOR, UserTileset};
use super::{Forecast, Options, Tileset, signature};
use crate::art::tiles::{self, Dressing, FACES, Face, variety};
use crate::base::{Files, Result, Transaction};
use crate::import::tiled::{CORNERS, WallSet, WallTile};

/// The weight of a tile whose probability is 0, so that it is drawn only where nothing else suits.
const MIN_WEIGHT: f64 = 1e-9;

/// What follows a map's name in that of its generated tile sheet.
const SHEET_SUFFIX: &str = ".tiles.png";
/// How much more a wrong edge of a wall counts than a wrong corner. One wrong edge is worse than all four corners.
const EDGE_PENALTY: u32 = 4;

/// A map's tileset, with what is needed to choose its tiles.
pub struct Palette {
    /// The width and height of a cell of the map's grid, in pixels.
    pub tile_size: [u32; 2],
    /// The tile's id for each of [`FACES`], or for just the first six if the tileset is the user's.
    pub ids: Vec<u32>,
    /// The user's tileset, or `None` if the tiles are generated.
    pub user_tileset: Option<UserTileset>,
    /// For each of the 256 ways that rock can lie around a place, the Wang set's tiles that suit it best. It is empty
    /// if there is no Wang set.
    walls: Vec<Vec<WallTile>>,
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

/// The tiles of a Wang set that best suit each of the 256 ways that rock can lie around a place.
fn best_walls(set: Option<&WallSet>) -> Vec<Vec<WallTile>> {
    set.into_iter().flat_map(|set| (0..=255).map(|rock| best_tiles(set, rock))).collect()
}

/// The gid of a tile of a Wang set, with the bits that turn or flip it.
fn flipped_gid(tile: &WallTile) -> u32 {
    (1 + tile.id) | tile.flips.gid_bits()
}

/// A colour as maps write it, such as `#ffc41e`.
pub fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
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

/// The files of a map: its own, and its tile sheet unless the user has given a tileset.
pub fn map_paths(path: &Path, _: &Forecast, options: &Options) -> Result<Paths> {
    let mut paths = Paths::one(path);
    if options.tileset.image.is_none() {
        paths.shared.push(generated_sheet_path(path));
    }
    Ok(paths)
}

/// Whether a file is the sheet that these options generate, with no signature, as older releases wrote it.
pub fn is_unsigned_sheet(files: &Files, path: &Path, wanted: &Tileset) -> bool {
    if !path.to_string_lossy().ends_with(SHEET_SUFFIX) || !matches!(wanted.open(files), Ok(None)) {
        return false;
    }
    let ids = built_in_ids(wanted);
    let is_sheet_of = |ids| signature::is_unsigned_png_of(&tiles::sheet(wanted.tile_size, ids), files, path);
    is_sheet_of(&ids[..Face::FIRST_OF_FLOWS.id() as usize]) || is_sheet_of(&ids)
}

impl Palette {
    /// The palette for a map at `path`. If the user has given no tileset, this writes the generated sheet beside the
    /// map.
    pub fn new(path: &Path, options: &Options, out: &mut Transaction) -> Result<Self> {
        let wanted = &options.tileset;
        if let Some(own) = wanted.open(&Files::default())? {
            let (tile_size, ids) = (own.cell_size, own.ids.into());
            let walls = best_walls(own.walls.as_ref());
            return Ok(Self { tile_size, ids, user_tileset: Some(own), walls });
        }
        let side = wanted.tile_size;
        let ids = built_in_ids(wanted);
        let beside = generated_sheet_path(path);
        out.write(&beside, |out| signature::write_png(out, &tiles::sheet(side, &ids), &beside))?;
        Ok(Self { tile_size: [side; 2], ids, user_tileset: None, walls: Vec::new() })
    }

    /// The width and height of the generated sheet, in pixels.
    pub fn generated_sheet_size(&self) -> [u32; 2] {
        tiles::sheet_size(self.tile_size[0], &self.ids)
    }

    /// The note that names the generated sheet of the map at `path`, if it has one.
    pub fn sheet_note(&self, path: &Path) -> Option<String> {
        self.is_built_in().then(|| companion_note(&generated_sheet_path(path)))
    }

    /// Stops using those tiles of the user's Wang set whose x and y are swapped, as a quarter turn needs.
    pub fn drop_turned_tiles(&mut self) {
        if let Some(set) = self.user_tileset.as_mut().and_then(|own| own.walls.as_mut()) {
            set.tiles.retain(|tile| !tile.flips.diagonal);
            self.walls = best_walls(Some(set));
        }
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
    pub fn tile_gid(&self, floor: &Dressing, at: [u32; 2]) -> u32 {
        self.plain_gid(Face::of(floor.map, at), floor, at)
    }

    /// The gid for one of the six plain faces at a place. Rock comes from the user's Wang set, if there is one.
    fn plain_gid(&self, face: Face, floor: &Dressing, at: [u32; 2]) -> u32 {
        let is_by_neighbours = self.wang_set().is_some()
            && (face == Face::Wall
                || (face == Face::Solid && self.user_tileset.as_ref().is_some_and(|own| !own.names_solid)));
        if is_by_neighbours {
            let wall = self.wall(floor.rock_around(at), at);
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
    pub fn scenery_gid(&self, floor: &Dressing, at: [u32; 2]) -> u32 {
        if self.user_tileset.is_none() {
            return floor.scenery(at).map_or(0, |face| 1 + self.ids[face.id() as usize]);
        }
        // A corner set's tile has this place at its north-west corner, and three neighbours at the others.
        let is_rock = |(dx, dy, bit): (i64, i64, u8)| u8::from(floor.looks_like_rock(at, dx, dy)) << bit;
        match [(1, 0, 1), (1, 1, 3), (0, 1, 5), (0, 0, 7)].into_iter().map(is_rock).sum() {
            0 => 0,
            rock => flipped_gid(self.wall(rock, at)),
        }
    }

    /// The gid of a place where one layer must show it: its generated scenery if it has any, or else its plain tile.
    pub fn ground_gid(&self, floor: &Dressing, at: [u32; 2]) -> u32 {
        if self.is_built_in() {
            1 + self.ids[floor.ground(at).id() as usize]
        } else {
            self.tile_gid(floor, at)
        }
    }

    /// Whether the tiles are generated, and not the user's.
    pub fn is_built_in(&self) -> bool {
        self.user_tileset.is_none()
    }
}
