//! What a tileset's Wang sets say about walls.
//!
//! A dungeon has only wall and floor, so one set and one colour are chosen. Each tile then becomes a byte, with a bit for
//! each edge and corner that is wall, clockwise from the north edge.

use std::collections::{HashMap, HashSet};

use super::gid::{Flips, MAX_TILE_ID};
use super::tileset::Tileset;
use super::wang::{WangSet, WangTile};
use super::word;
use crate::base::{Result, refuse};

/// The bits of a tile's four edges.
const EDGES: u8 = 0b0101_0101;
/// The bits of a tile's four corners.
pub const CORNERS: u8 = !EDGES;

/// A set or a colour is of wall if its name holds one of these.
const WALL_WORDS: &[&str] = &["wall", "rock", "solid"];
/// A set or a colour is of floor if its name holds one of these.
const FLOOR_WORDS: &[&str] = &["floor", "ground"];

fn says(name: &str, words: &[&str]) -> bool {
    let name = word(name);
    words.iter().any(|each| name.contains(each))
}

impl WangSet {
    /// The colours whose names hold one of the words.
    fn colours_named(&self, words: &[&str]) -> Vec<u32> {
        (1..)
            .zip(&self.colors)
            .filter(|(_, colour)| says(&colour.name, words))
            .map(|(index, _)| index)
            .collect()
    }

    /// The colour of a tile that has just one.
    fn only_colour(&self, id: Option<u32>) -> Option<u32> {
        let tile = self.wangtiles.iter().find(|tile| Some(tile.tileid) == id)?;
        let mut colours = tile.wangid.iter().copied().filter(|colour| *colour != 0);
        let first = colours.next()?;
        if colours.all(|colour| colour == first) { Some(first) } else { None }
    }
}

/// The colour that tells wall from floor.
#[derive(Clone, Copy)]
enum Telling {
    /// This colour is wall.
    Wall(u32),
    /// Everything but this colour is wall.
    Floor(u32),
}

/// Chooses the set and the colour that say what is wall, by the surest sign that there is.
fn choose(sets: &[WangSet], wall_tile: Option<u32>) -> Option<(&WangSet, Telling)> {
    if let Some((set, colour)) = sets.iter().find_map(|set| Some((set, set.only_colour(wall_tile)?)))
        && !set.colours_named(FLOOR_WORDS).contains(&colour)
    {
        return Some((set, Telling::Wall(colour)));
    }
    let named = |words| sets.iter().find_map(|set| Some((set, *set.colours_named(words).first()?)));
    if let Some((set, colour)) = named(WALL_WORDS) {
        return Some((set, Telling::Wall(colour)));
    }
    if let Some((set, colour)) = named(FLOOR_WORDS)
        && set.colors.len() <= 2
    {
        return Some((set, Telling::Floor(colour)));
    }
    let mut sets = sets.iter().filter(|set| !set.is_of_terrains);
    let is_alone = sets.clone().count() == 1;
    let set = sets.find(|set| set.colors.len() == 1 && (is_alone || says(&set.name, WALL_WORDS)))?;
    Some((set, if says(&set.name, FLOOR_WORDS) { Telling::Floor(1) } else { Telling::Wall(1) }))
}

/// A Wang set, as far as it tells wall from floor.
pub struct WallSet {
    /// The bits of the places that count: the edges, the corners or both.
    pub counted: u8,
    /// The tiles as they were drawn, and then any that are turned or flipped.
    pub tiles: Vec<WallTile>,
}

#[derive(Clone, Copy)]
pub struct WallTile {
    pub id: u32,
    pub flips: Flips,
    /// The bits of the places that are wall, once the tile is flipped.
    pub walls: u8,
    /// How often the tile is drawn among those that suit alike.
    pub probability: f64,
}

impl WallSet {
    /// The walls of a tileset, given any tiles that are known to be all wall and all floor. `None` if it has no Wang
    /// set. Terrain types that say nothing of walls are taken to be for something else.
    pub fn of(tileset: &Tileset, wall_tile: Option<u32>, floor_tile: Option<u32>) -> Result<Option<Self>> {
        let sets = &tileset.wangsets;
        let Some((set, telling)) = choose(sets, wall_tile) else {
            if sets.iter().all(|set| set.is_of_terrains) {
                return Ok(None);
            } else if sets.iter().any(|set| set.colors.is_empty() && !set.wangtiles.is_empty()) {
                refuse!("its Wang set is in a form from before Tiled 1.5: save it again with a later one");
            }
            refuse!(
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
        let is_foreign = |colour: &u32| match telling {
            Telling::Wall(wall) => {
                !floors.is_empty() && !floors.contains(colour) && ![0, wall].contains(colour)
            }
            Telling::Floor(_) => false,
        };
        let is_wall = |colour: u32| match telling {
            Telling::Wall(wall) => colour == wall,
            Telling::Floor(floor) => colour != floor,
        };
        let probabilities: HashMap<u32, f64> =
            tileset.tiles.iter().filter_map(|tile| Some((tile.id, tile.probability?))).collect();
        let mut tiles = Vec::new();
        for WangTile { tileid: id, wangid } in &set.wangtiles {
            if *id >= MAX_TILE_ID || wangid.len() != 8 {
                refuse!("tile {id} of its Wang set `{}` needs a valid id and eight colours", set.name);
            }
            if wangid.iter().any(is_foreign) {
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
        let held: HashSet<u8> = drawn.iter().map(|tile| tile.walls).collect();
        for flips in Flips::all().skip(1).filter(|flips| allowed.allows(*flips)) {
            for tile in &drawn {
                let [width, height] = tileset.tile_size(tile.id);
                let leaves_its_cell = flips.diagonal && width != height;
                let walls = flips.apply(tile.walls);
                let is_needless = allowed.preferuntransformed && held.contains(&walls);
                if !leaves_its_cell && !is_needless {
                    self.tiles.push(WallTile { flips, walls, ..*tile });
                }
            }
        }
    }
}
