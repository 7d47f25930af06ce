//! One floor as a level. Its layers are made only as they are written, so that a large one is never held whole.

use std::iter::empty;

use serde::Serialize;
use serde_json::{Value, json};

use super::definitions::Definitions;
use super::entities::{Entity, EntityId, entities_of};
use super::layers::{Layer, grid_value};
use super::parts::{iid, with_defaults};
use super::sheet::{GridTile, Sheet};
use crate::art::tiles::{Dressing, Face};
use crate::formats::dungeon::seed_of;
use crate::formats::json::Streamed;
use crate::formats::palette::Palette;

/// The gap between one level and the next below it in the editor's view of the world, in tiles.
const LEVEL_GAP: u32 = 4;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Level<'a> {
    /// All of the level's keys but its layers.
    #[serde(flatten)]
    head: Value,
    layer_instances: Vec<LayerInstance<'a>>,
}

/// One layer of a level. It has all three lists, and fills the one of its type.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct LayerInstance<'a> {
    #[serde(flatten)]
    head: Value,
    int_grid_csv: Streamed<'a, u8>,
    grid_tiles: Streamed<'a, GridTile>,
    entity_instances: Streamed<'a, Value>,
}

/// What all the levels of a project are made with.
pub struct LevelWriter<'a> {
    pub definitions: &'a Definitions<'a>,
    pub palette: &'a Palette,
    pub sheet: &'a Sheet,
    pub world_iid: String,
    pub recipe_seed: u64,
}

/// A floor, with its place in the project.
#[derive(Clone, Copy)]
struct PlacedFloor<'a> {
    floor: &'a Dressing<'a>,
    /// The floor's digest, from which its iids are made.
    digest: &'a str,
    uid: usize,
    /// The y of the level's top in the world, in pixels.
    top: u64,
}

impl PlacedFloor<'_> {
    /// The iid of the floor's level, layer or entity that has this name.
    fn iid(&self, name: &str) -> String {
        // Two floors of a tiny dungeon can be alike, so the floor's number counts too.
        iid(self.digest, &format!("{} {name}", self.floor.map.number()))
    }
}

impl<'a> LevelWriter<'a> {
    /// The level that has this index in the project. `digest` is its floor's.
    pub fn level(&'a self, index: usize, floor: &'a Dressing<'a>, digest: &'a str) -> Level<'a> {
        let map = floor.map;
        let side = self.sheet.side;
        let top = index as u64 * u64::from((map.height + LEVEL_GAP) * side);
        let placed = PlacedFloor { floor, digest, uid: self.definitions.first_level_uid + index, top };

        let [number, count] = map.floor.unwrap_or([1, 1]);
        let values = [Value::from(seed_of(map, self.recipe_seed)), number.into(), count.into()];
        let fields = self.definitions.level_fields.iter().zip(&values);
        let head = json!({
            "identifier": format!("Floor_{number}"), "iid": placed.iid("level"), "uid": placed.uid, "worldY": top,
            "pxWid": map.width * side, "pxHei": map.height * side,
            "fieldInstances": Value::from_iter(fields.map(|(field, value)| field.instance(value, &|_| None))),
        });
        let mut entities = entities_of(floor, self.palette);
        let layers = self.definitions.layers.iter().map(|&layer| {
            let own = entities.extract_if(.., |entity| entity.class.kind.layer() == layer).collect();
            self.layer(layer, placed, own)
        });
        Level { head: with_defaults("level", head), layer_instances: layers.collect() }
    }

    fn layer(
        &'a self,
        layer: Layer,
        placed: PlacedFloor<'a>,
        entities: Vec<Entity<'a>>,
    ) -> LayerInstance<'a> {
        let map = placed.floor.map;
        let side = self.sheet.side;
        let head = json!({
            "__identifier": layer.identifier(), "__type": layer.kind(), "__cWid": map.width, "__cHei": map.height,
            "__gridSize": side, "__pxTotalOffsetX": layer.offset(side), "__pxTotalOffsetY": layer.offset(side),
            "__tilesetDefUid": layer.tileset(), "__tilesetRelPath": layer.tileset().map(|_| &self.sheet.path),
            "iid": placed.iid(layer.identifier()), "levelId": placed.uid, "layerDefUid": layer.uid(),
        });
        let int_grid_csv = match layer {
            Layer::Grid => Streamed::new(map.area().positions().map(|at| grid_value(Face::of(map, at)))),
            _ => Streamed::new(empty()),
        };
        let tiles =
            self.gids(layer, placed.floor).map(move |(at, gid)| self.sheet.tile(gid, placed.floor, at));
        LayerInstance {
            head: with_defaults("layer", head),
            int_grid_csv,
            grid_tiles: Streamed::new(tiles),
            entity_instances: Streamed::new(
                entities.into_iter().map(move |entity| self.entity(&entity, placed)),
            ),
        }
    }

    /// The column and row of each tile of a layer, with its gid. The tiles of one cell come lowest first.
    fn gids(&self, layer: Layer, floor: &'a Dressing<'a>) -> Box<dyn Iterator<Item = ([u32; 2], u32)> + 'a> {
        let palette = self.palette;
        let places = floor.map.area().positions();
        match layer {
            Layer::Ground => Box::new(places.map(move |at| (at, palette.ground_gid(floor, at)))),
            Layer::Corners => Box::new(
                places.map(move |at| (at, palette.scenery_gid(floor, at))).filter(|(_, gid)| *gid != 0),
            ),
            Layer::Fixtures => {
                let mut piles = palette.fixture_gids(floor);
                Box::new(
                    places.flat_map(move |at| {
                        piles.remove(&at).into_iter().flatten().map(move |gid| (at, gid))
                    }),
                )
            }
            Layer::Entities | Layer::Areas | Layer::Grid => Box::new(empty()),
        }
    }

    fn entity(&self, entity: &Entity<'a>, placed: PlacedFloor) -> Value {
        let resolve = |pointer: &Value| {
            let (id, kind) = EntityId::of_pointer(pointer, placed.floor)?;
            Some(json!({
                "entityIid": placed.iid(&id.to_string()), "layerIid": placed.iid(kind.layer().identifier()),
                "levelIid": placed.iid("level"), "worldIid": self.world_iid,
            }))
        };
        let definition = &self.definitions.entities[&entity.class];
        definition.instance(entity, placed.iid(&entity.id.to_string()), self.sheet.side, placed.top, &resolve)
    }
}
