//! A Tiled map as its JSON, which numbers its layers and objects as they are added.

use serde::Serialize;
use serde_json::{Value, json};

use super::parts::merged;
use crate::formats::json::Streamed;

/// What a layer holds. Each variant's name is its key in the JSON.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Contents<'a> {
    /// The gid of each tile, row by row from the top.
    Data(Streamed<'a, u32>),
    Objects(Streamed<'a, Value>),
}

#[derive(Serialize)]
pub struct MapLayer<'a> {
    /// All of the layer's keys but its contents.
    #[serde(flatten)]
    pub head: Value,
    #[serde(flatten)]
    pub contents: Contents<'a>,
}

/// A map with one tileset. It can be written once.
#[derive(Serialize)]
pub struct Map<'a> {
    /// All of the map's keys but its layers.
    #[serde(flatten)]
    pub head: Value,
    /// The layers, from the one that is drawn first.
    pub layers: Vec<MapLayer<'a>>,
}

impl<'a> Map<'a> {
    /// A map with no layers. Its size is in tiles, and a tile's size is in pixels. `more` has its other keys.
    pub fn new([width, height]: [u32; 2], tile_size: [u32; 2], tileset: Value, more: Value) -> Self {
        let head = json!({
            "type": "map", "version": "1.8", "tiledversion": "1.8.2", "orientation": "orthogonal",
            "renderorder": "right-down", "infinite": false, "width": width, "height": height,
            "tilewidth": tile_size[0], "tileheight": tile_size[1], "nextlayerid": 1, "nextobjectid": 1,
        });
        let mut head = merged(head, more);
        head["tilesets"] = json!([merged(json!({ "firstgid": 1 }), tileset)]);
        Self { head, layers: Vec::new() }
    }

    /// Takes `count` ids from the counter that the map keeps under this key, and gives the first.
    fn take_ids(&mut self, counter: &str, count: usize) -> u64 {
        let first = self.head[counter].as_u64().expect("a counter");
        self.head[counter] = (first + count as u64).into();
        first
    }

    /// The id that the next object will get.
    pub fn next_object_id(&self) -> u64 {
        self.head["nextobjectid"].as_u64().expect("a counter")
    }

    fn add_layer(&mut self, head: Value, contents: Contents<'a>) -> &mut MapLayer<'a> {
        let id = self.take_ids("nextlayerid", 1);
        let head = merged(json!({ "id": id, "x": 0, "y": 0, "opacity": 1, "visible": true }), head);
        self.layers.push_mut(MapLayer { head, contents })
    }

    /// Adds a tile layer of the map's size, over those that it has.
    pub fn add_tiles(&mut self, name: &str, gids: impl Iterator<Item = u32> + 'a) -> &mut MapLayer<'a> {
        let head = json!({ "type": "tilelayer", "name": name, "width": self.head["width"], "height": self.head["height"] });
        self.add_layer(head, Contents::Data(Streamed::new(gids)))
    }

    /// Adds an object layer over those that the map has, and gives its objects the next ids. Tiled draws their
    /// outlines in `colour`.
    pub fn add_objects(
        &mut self,
        name: &str,
        colour: &str,
        objects: impl ExactSizeIterator<Item = Value> + 'a,
    ) -> &mut MapLayer<'a> {
        let ids = self.take_ids("nextobjectid", objects.len())..;
        let numbered = ids.zip(objects).map(|(id, object)| merged(object, json!({ "id": id })));
        let head = json!({ "type": "objectgroup", "name": name, "color": colour, "draworder": "index" });
        self.add_layer(head, Contents::Objects(Streamed::new(numbered)))
    }
}
