//! What a tileset's Wang sets say about walls.
//!
//! A dungeon has only wall and floor, so one set is chosen, and one of its colours that tells the two apart.
//! Each tile then becomes a byte, with a bit for each edge and corner that is wall, clockwise from the north
//! edge in the lowest bit.
//!
//! The choice goes by the first of these signs that there is:
//!
//! 1. the colour of a tile that is known to be all wall, unless that colour is named as floor;
//! 2. a colour that is named as wall;
//! 3. a colour that is named as floor, in a set of at most two colours;
//! 4. a set of one colour, if it is the only set or is named as wall.

use std::collections::{HashMap, HashSet};

use super::gid::{Flips, MAX_TILE_ID};
use super::names::normalised_name;
use super::tileset::Tileset;
use super::wang::{WangSet, WangTile};
use crate::base::{Result, refuse};

/// The bits of a tile's four edges.
const EDGES: u8 = 0b0101_0101;
/// The bits of a tile's four corners.
pub const CORNERS: u8 = !EDGES;

/// A set or a colour is named as wall if its name holds one of these.
const WALL_WORDS: &[&str] = &["wall", "rock", "solid"];
/// A set or a colour is named as floor if its name holds one of these.
const FLOOR_WORDS: &[&str] = &["floor", "ground"];

/// Whether a name holds any of the words, whatever its letter case.
fn contains_any(name: &str, words: &[&str]) -> bool {
    let name = normalised_name(name);
    words.iter().any(|each| name.contains(each))
}

impl WangSet {
    /// The colours whose names hold one of the words.
    fn colours_named(&self, words: &[&str]) -> Vec<u32> {
        (1..)
            .zip(&self.colors)
            .filter(|(_, colour)| contains_any(&colour.name, words))
            .map(|(index, _)| index)
            .collect()
    }

    /// The colour of the tile with this id, if the tile is in the set and has just one colour.
    fn only_colour(&self, id: Option<u32>) -> Option<u32> {
        let tile = self.wangtiles.iter().find(|tile| Some(tile.tileid) == id)?;
        let mut colours = tile.wangid.iter().copied().filter(|colour| *colour != 0);
        let first = colours.next()?;
        if colours.all(|colour| colour == first) { Some(first) } else { None }
    }
}

/// The colour that tells wall from floor.
#[derive(Clone, Copy)]
enum KeyColour {
    /// This colour is wall.
    Wall(u32),
    /// Everything but this colour is wall.
    Floor(u32),
}

/// Chooses the set and the colour that tell wall from floor, by the signs that the module's comment lists.
/// `wall_tile` is the id of a tile that is known to be all wall.
fn choose(sets: &[WangSet], wall_tile: Option<u32>) -> Option<(&WangSet, KeyColour)> {
    if let Some((set, colour)) = sets.iter().find_map(|set| Some((set, set.only_colour(wall_tile)?)))
        && !set.colours_named(FLOOR_WORDS).contains(&colour)
    {
        return Some((set, KeyColour::Wall(colour)));
    }
    let named = |words| sets.iter().find_map(|set| Some((set, *set.colours_named(words).first()?)));
    if let Some((set, colour)) = named(WALL_WORDS) {
        return Some((set, KeyColour::Wall(colour)));
    }
    if let Some((set, colour)) = named(FLOOR_WORDS)
        && set.colors.len() <= 2
    {
        return Some((set, KeyColour::Floor(colour)));
    }
    let mut sets = sets.iter().filter(|set| !set.is_of_terrains);
    let is_alone = sets.clone().count() == 1;
    let set = sets.find(|set| set.colors.len() == 1 && (is_alone || contains_any(&set.name, WALL_WORDS)))?;
    Some((set, if contains_any(&set.name, FLOOR_WORDS) { KeyColour::Floor(1) } else { KeyColour::Wall(1) }))
}

/// A Wang set, as far as it tells wall from floor.
pub struct WallSet {
    /// The bits of the places that count: the edges, the corners or both.
    pub counted: u8,
    /// The tiles as they were drawn, and then any that are turned or flipped.
    pub tiles: Vec<WallTile>,
}

/// One tile of a [`WallSet`], in one orientation.
#[derive(Clone, Copy)]
pub struct WallTile {
    /// The tile's id in its tileset.
    pub id: u32,
    pub flips: Flips,
    /// The bits of the places that are wall, once the tile is flipped.
    pub walls: u8,
    /// The tile's weight in a random choice among the tiles that have the same walls.
    pub probability: f64,
}

impl WallSet {
    /// The walls of a tileset, given any tiles that are known to be all wall and all floor. `None` if it has no Wang
    /// set. Terrain types that say nothing of walls are taken to be for something else.
    pub fn of(tileset: &Tileset, wall_tile: Option<u32>, floor_tile: Option<u32>) -> Result<Option<Self>> {
        let sets = &tileset.wangsets;
        let Some((set, key_colour)) = choose(sets, wall_tile) else {
            if sets.iter().all(|set| set.is_of_terrains) {
                return Ok(None);
            } else if sets.iter().any(|set| set.colors.is_empty() && !set.wangtiles.is_empty()) {
                refuse!(BadFile: "its Wang set is in a form from before Tiled 1.5: save it again with a later one");
            }
            refuse!(BadFile:
                "its Wang sets do not say what is wall: name a colour `wall`, or give a tile that is all wall that class or id"
            );
        };
        let counted = match set.r#type.as_str() {
            "corner" => CORNERS,
            "edge" => EDGES,
            _ => u8::MAX,
        };
        let mut floors = set.colours_named(FLOOR_WORDS);
        floors.extend(set.only_colour(floor_tile));
        // Of a set with water or lava too, only the tiles of wall and floor will do.
        let is_other_terrain = |colour: &u32| match key_colour {
            KeyColour::Wall(wall) => {
                !floors.is_empty() && !floors.contains(colour) && ![0, wall].contains(colour)
            }
            KeyColour::Floor(_) => false,
        };
        let is_wall = |colour: u32| match key_colour {
            KeyColour::Wall(wall) => colour == wall,
            KeyColour::Floor(floor) => colour != floor,
        };
        let probabilities: HashMap<u32, f64> =
            tileset.tiles.iter().filter_map(|tile| Some((tile.id, tile.probability?))).collect();
        let mut tiles = Vec::new();
        for WangTile { tileid: id, wangid } in &set.wangtiles {
            if *id >= MAX_TILE_ID || wangid.len() != 8 {
                refuse!(BadFile: "tile {id} of its Wang set `{}` needs a valid id and eight colours", set.name);
            }
            if wangid.iter().any(is_other_terrain) {
                continue;
            }
            let walls: u8 = (0..8).filter(|place| is_wall(wangid[*place])).map(|place| 1 << place).sum();
            let probability = probabilities.get(id).copied().unwrap_or(1.0);
            tiles.push(WallTile { id: *id, flips: Flips::default(), walls: walls & counted, probability });
        }
        Ok(if tiles.is_empty() { None } else { Some(Self { counted, tiles }) })
    }

    /// Adds each tile turned and flipped, in every way that the tileset allows.
    pub fn add_transformed(&mut self, tileset: &Tileset) {
        let allowed = tileset.transformations.unwrap_or_default();
        let drawn = self.tiles.clone();
        let drawn_walls: HashSet<u8> = drawn.iter().map(|tile| tile.walls).collect();
        for flips in Flips::all().skip(1).filter(|flips| allowed.allows(*flips)) {
            for tile in &drawn {
                let [width, height] = tileset.tile_size(tile.id);
                let leaves_its_cell = flips.diagonal && width != height;
                let walls = flips.apply(tile.walls);
                let is_needless = allowed.preferuntransformed && drawn_walls.contains(&walls);
                if !leaves_its_cell && !is_needless {
                    self.tiles.push(WallTile { flips, walls, ..*tile });
                }
            }
        }
    }
}
