//! Which cells of a Tiled map are wall, floor and door.
//!
//! A tile's class says what it is, or else its layer's name, or else its tileset's Wang set. A higher layer covers a
//! lower, and a tile of which nothing is known is decoration. A layer with an offset has its tiles in the cells under
//! their middles.
//!
//! Two terms are Tiled's. A *gid* numbers a tile across all of a map's tilesets. A *Wang set* says which terrain
//! lies at each corner or edge of a tile.

use std::collections::HashMap;

use glam::{DVec2, I64Vec2};

use crate::base::{Result, refuse};
use crate::dungeon::MAX_SIDE;
use crate::dungeon::template::Cell;
use crate::import::tiled::{CORNERS, Scene, Tileset, WallSet, normalised_name};

/// What a tile of a Tiled map stands for in a prefab.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    /// Wall where it is beside floor, and otherwise outside.
    Rock,
    Is(Cell),
}

const FLOOR: Meaning = Meaning::Is(Cell::Floor);
const WALL: Meaning = Meaning::Is(Cell::Wall);
const DOOR: Meaning = Meaning::Is(Cell::Door);

/// The meaning of a tile's class or a layer's name, which may be plural.
fn meaning(name: &str) -> Option<Meaning> {
    Some(match normalised_name(name).trim_end_matches('s') {
        "solid" | "rock" => Meaning::Rock,
        "wall" => WALL,
        "floor" | "ground" | "hall" => FLOOR,
        "door" | "side_door" => DOOR,
        _ => return None,
    })
}

/// What a map's tilesets say of each gid.
#[derive(Default)]
struct Legend {
    by_class: HashMap<u32, Meaning>,
    by_wang_set: HashMap<u32, Meaning>,
}

impl Legend {
    /// Records the meanings of a tileset's tiles, whose gids start at `first_gid`.
    fn add(&mut self, first_gid: u32, tileset: &Tileset) {
        // Users have maps on a tileset that terrakiln wrote without classes. Its tiles are known by their order.
        let is_our_sheet = tileset.picture.image.as_ref().is_some_and(|image| image.ends_with(".tiles.png"));
        if is_our_sheet && tileset.name == "tiles" && tileset.tiles.is_empty() {
            self.by_class.extend((first_gid..).zip([Meaning::Rock, WALL, FLOOR, FLOOR, DOOR, DOOR]));
        }
        for tile in &tileset.tiles {
            if let Some(meaning) = tile.class().and_then(meaning) {
                self.by_class.insert(first_gid.saturating_add(tile.id), meaning);
            }
        }
        // Wang sets that do not say what is wall are for something else.
        let Ok(Some(set)) = WallSet::of(tileset, None, None) else { return };
        for tile in set.tiles {
            // Only a corner set shows floor by having no wall. In the others that may be a lone pillar.
            if tile.walls != 0 {
                self.by_wang_set.insert(first_gid + tile.id, WALL);
            } else if set.counted == CORNERS {
                self.by_wang_set.insert(first_gid + tile.id, FLOOR);
            }
        }
    }

    /// The meaning of a tile, on a layer whose name has the meaning `of_layer`.
    fn meaning(&self, gid: u32, of_layer: Option<Meaning>) -> Option<Meaning> {
        if of_layer == Some(DOOR) {
            return of_layer;
        }
        self.by_class.get(&gid).copied().or(of_layer).or(self.by_wang_set.get(&gid).copied())
    }
}

/// The nearest whole number of cells to an offset in pixels. `None` for half a cell, to the nearest pixel: the tiles of
/// such a layer lie between the cells, as a corner set's scenery does, and are decoration.
fn whole_cells(offset: DVec2, cell_size: DVec2) -> Option<I64Vec2> {
    let cells = (offset / cell_size).round();
    let rest = (offset - cells * cell_size).abs();
    let is_between = rest.cmpgt(DVec2::ZERO) & rest.cmpge(cell_size / 2.0 - 0.5);
    if is_between.any() { None } else { Some(cells.as_ivec2().as_i64vec2()) }
}

/// The cells of a map that have a meaning, by their columns and rows in Tiled.
pub struct Cells {
    /// Each cell's meaning, and the index in `layer_names` of the layer that gave it.
    known: HashMap<I64Vec2, (Meaning, usize)>,
    layer_names: Vec<String>,
    /// The least column and row.
    pub low: I64Vec2,
    /// The greatest column and row.
    high: I64Vec2,
    /// Where the top-left corner of cell 0, 0 is drawn, in the map's pixels.
    pub origin: DVec2,
}

impl Cells {
    /// Reads a map's tile layers. Returns `None` if they show no wall, floor or door.
    pub fn of(scene: &Scene) -> Result<Option<Self>> {
        let mut legend = Legend::default();
        for (first_gid, tileset) in &scene.tilesets {
            legend.add(*first_gid, tileset);
        }
        // If every layer that has a tile has an offset, the grid is the lowest one's.
        let offsets = Vec::from_iter(scene.tile_layers.iter().map(|(_, offset)| *offset));
        let grid =
            if offsets.is_empty() || offsets.contains(&DVec2::ZERO) { DVec2::ZERO } else { offsets[0] };
        let mut cells = Self {
            known: HashMap::new(),
            layer_names: scene.tile_layers.iter().map(|(layer, _)| layer.name.clone()).collect(),
            low: I64Vec2::MAX,
            high: I64Vec2::MIN,
            origin: grid,
        };
        let mut first_floor = None;
        let mut has_unknown_tiles = Vec::new();
        for (index, (layer, offset)) in scene.tile_layers.iter().enumerate() {
            let Some(shift) = whole_cells(offset - grid, scene.cell_size) else { continue };
            let of_layer = meaning(&layer.name);
            let mut is_all_known = true;
            for (at, gid) in layer.tiles()? {
                let Some(meaning) = legend.meaning(gid, of_layer) else {
                    is_all_known = false;
                    continue;
                };
                if meaning == FLOOR {
                    first_floor.get_or_insert(gid);
                }
                cells.put(at + shift, meaning, index)?;
            }
            // Decoration on a layer with an offset may hang over the outside.
            if !is_all_known && *offset == grid {
                has_unknown_tiles.push(layer);
            }
        }
        for layer in has_unknown_tiles {
            if let Some((I64Vec2 { x, y }, _)) = layer.tiles()?.find(|(at, _)| !cells.known.contains_key(at))
            {
                let remedy = "give it the class wall, floor or door, or draw on layers with those names";
                refuse!("nothing says what the tile at {x}, {y} of layer `{}` is: {remedy}", layer.name);
            }
        }
        // A tileset's offset moves the floor's tiles off their cells. The user places objects on the floor as Tiled
        // draws it, so the origin from which objects are measured moves by the same number of pixels.
        if let Some(gid) = first_floor {
            cells.origin += scene.displacement(gid);
        }
        Ok(if cells.known.is_empty() { None } else { Some(cells) })
    }

    /// Gives a cell the meaning of its tile on a layer. That replaces a lower layer's meaning, unless it was a door.
    fn put(&mut self, at: I64Vec2, meaning: Meaning, layer: usize) -> Result<()> {
        self.low = self.low.min(at);
        self.high = self.high.max(at);
        if (self.high - self.low).max_element() >= MAX_SIDE.into() {
            refuse!(OverLimit: "it has a side of more than {MAX_SIDE} tiles, which is larger than any map");
        }
        if self.meaning_at(at) != Some(DOOR) {
            self.known.insert(at, (meaning, layer));
        }
        Ok(())
    }

    fn meaning_at(&self, at: I64Vec2) -> Option<Meaning> {
        Some(self.known.get(&at)?.0)
    }

    /// The numbers of columns and rows that the cells span.
    pub fn size(&self) -> [u32; 2] {
        (self.high - self.low + 1).as_uvec2().into()
    }

    /// The column and row in Tiled of a place that is counted from `low`.
    fn in_map(&self, [x, y]: [u32; 2]) -> I64Vec2 {
        self.low + I64Vec2::new(x.into(), y.into())
    }

    /// The cell at a place that is counted from `low`.
    pub fn get(&self, place: [u32; 2]) -> Cell {
        let at = self.in_map(place);
        let mut around = (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| at + I64Vec2::new(dx, dy)));
        match self.meaning_at(at) {
            Some(Meaning::Is(cell)) => cell,
            Some(Meaning::Rock) if around.any(|other| self.meaning_at(other) == Some(FLOOR)) => Cell::Wall,
            _ => Cell::Outside,
        }
    }

    /// Says where a place that is counted from `low` is, as Tiled counts, for a message.
    pub fn locate(&self, place: [u32; 2]) -> String {
        let at @ I64Vec2 { x, y } = self.in_map(place);
        match self.known.get(&at) {
            Some((_, layer)) => format!("{x}, {y} (as layer `{}` has it)", self.layer_names[*layer]),
            None => format!("{x}, {y}"),
        }
    }
}
