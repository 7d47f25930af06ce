//! Maps for the Tiled editor. A map is built as its JSON, and the XML is written from that.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use glam::DVec2;
use serde_json::{Value, json};

use super::{Options, layout};
use crate::art::Image;
use crate::art::tiles::{Face, lock_colour};
use crate::base::files::extension;
use crate::base::{Error, Files, Result, files, refuse};
use crate::compute::Backend;
use crate::model::dungeon::{Dungeon, Rect};
use crate::model::level::geometry::turn;
use crate::model::level::{Debris, Entity, Level};

const LEVEL_TILE: u32 = 16;

/// A user's own tiles, in place of the generated ones.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tileset {
    /// A PNG of square tiles, with no margin or spacing. `None` generates one.
    pub image: Option<PathBuf>,
    /// A tile's side in pixels.
    pub tile_size: u32,
    /// The ids, from 0 as Tiled shows them, of [`Tileset::NAMES`].
    pub ids: [u32; 6],
}

impl Tileset {
    /// Rock, rock beside floor, a room, a hall, a door in a north or south wall, and one in a west or east wall.
    pub const NAMES: [&str; 6] = ["solid", "wall", "floor", "hall", "door", "side_door"];
    const FACES: [Face; 6] =
        [Face::Solid, Face::Wall, Face::Floor, Face::Hall, Face::Door(false), Face::Door(true)];

    /// The size of the user's image, if it holds every id.
    pub(crate) fn check(&self, files: &Files) -> Result<Option<[u32; 2]>> {
        let side = self.tile_size;
        let last = self.ids.into_iter().max().unwrap_or(0);
        if !(1..=256).contains(&side) || last > 4095 && self.image.is_none() {
            refuse!("a tile's size must be from 1 to 256, and a generated tileset's ids at most 4095");
        }
        let Some(path) = &self.image else { return Ok(None) };
        let mut decoder = png::Decoder::new(io::Cursor::new(files.read(path, files::MAX_BYTES)?));
        let path = path.display();
        let not_png = |error| Error::Input(format!("{path} is not a PNG: {error}"));
        let header = decoder.read_header_info().map_err(not_png)?;
        let count = u64::from(header.width / side) * u64::from(header.height / side);
        if u64::from(last) >= count {
            let held = format!("{count} tiles of {side} pixels, with ids from 0");
            refuse!("{path} holds {held}, and so has no tile {last}");
        }
        Ok(Some([header.width, header.height]))
    }

    /// Eight tiles to a row, each at its id.
    fn generated(&self) -> Image {
        let side = self.tile_size as usize;
        let rows = self.ids.into_iter().max().unwrap_or(0) as usize / 8 + 1;
        let mut pixels = vec![[0; 4]; 8 * rows * side * side];
        for (face, id) in Self::FACES.into_iter().zip(self.ids.map(|id| id as usize)).rev() {
            for (y, row) in face.draw(self.tile_size).pixels.chunks_exact(side).enumerate() {
                pixels[((id / 8 * side + y) * 8 + id % 8) * side..][..side].copy_from_slice(row);
            }
        }
        Image { size: [8 * self.tile_size, (rows * side) as u32], pixels }
    }
}

impl Default for Tileset {
    fn default() -> Self {
        Self { image: None, tile_size: 16, ids: [0, 1, 2, 3, 4, 5] }
    }
}

/// A file or folder beside the map and named after it, and its name alone.
pub fn companion(map: &Path, suffix: &str) -> (PathBuf, String) {
    let name = format!("{}{suffix}", map.file_stem().unwrap_or_default().to_string_lossy());
    (map.with_file_name(&name), name)
}

/// Custom properties, as a part of what has them.
fn properties<const N: usize>(pairs: [(&str, Value); N]) -> Value {
    let property = |(name, value): (&str, Value)| {
        let number = if value.is_u64() { "int" } else { "float" };
        json!({ "name": name, "type": if value.is_string() { "string" } else { number }, "value": value })
    };
    json!({ "properties": Vec::from(pairs.map(property)) })
}

fn merged(mut base: Value, more: Value) -> Value {
    if let (Value::Object(base), Value::Object(more)) = (&mut base, more) {
        base.extend(more);
    }
    base
}

fn object(kind: &str, name: &str, [x, y, width, height]: [f64; 4], more: Value) -> Value {
    let place = json!({ "name": name, "type": kind, "x": x, "y": y, "width": width, "height": height });
    merged(merged(place, json!({ "rotation": 0, "visible": true })), more)
}

fn objects(name: &str, colour: &str, objects: impl IntoIterator<Item = Value>) -> Value {
    let objects = Vec::from_iter(objects);
    json!({ "type": "objectgroup", "name": name, "color": colour, "draworder": "index", "objects": objects })
}

/// Numbers the layers and objects.
fn map_of([width, height, side]: [u32; 3], tileset: Value, layers: Vec<Value>, more: Value) -> Value {
    let common = |(id, layer): (u32, Value)| {
        merged(json!({ "id": id, "x": 0, "y": 0, "opacity": 1, "visible": true }), layer)
    };
    let mut layers = Vec::from_iter((1..).zip(layers).map(common));
    let mut next_object = 1;
    for object in layers.iter_mut().filter_map(|layer| layer.get_mut("objects")?.as_array_mut()).flatten() {
        object["id"] = next_object.into();
        next_object += 1;
    }
    let map = json!({
        "type": "map", "version": "1.8", "orientation": "orthogonal", "renderorder": "right-down",
        "infinite": false, "width": width, "height": height, "tilewidth": side, "tileheight": side,
        "nextlayerid": layers.len() + 1, "nextobjectid": next_object,
    });
    let tileset = merged(json!({ "firstgid": 1, "margin": 0, "spacing": 0 }), tileset);
    let mut map = merged(map, more);
    map["tilesets"] = json!([tileset]);
    map["layers"] = layers.into();
    map
}

fn save(map: Value, path: &Path, options: &Options) -> Result<()> {
    options.write(path, |out| match extension(path).as_str() {
        "tmj" => super::json::write(&map, out),
        _ => super::tmx::write(&map, out),
    })
}

pub fn dungeon(map: &Dungeon, seed: u64, path: &Path, options: &Options) -> Result<()> {
    let tileset = &options.tileset;
    let side = tileset.tile_size;
    let ([width, height], image) = match tileset.check(&options.files)?.zip(tileset.image.as_ref()) {
        Some((size, image)) => {
            let from_map = options.files.relative(image, &path.with_file_name(""));
            (size, from_map.unwrap_or_else(|| image.display().to_string()))
        }
        None => {
            let (beside, name) = companion(path, ".tiles.png");
            let image = tileset.generated();
            super::png::save_image(&image, &beside, options).map(|()| (image.size, name))?
        }
    };
    let id = |face: Face| {
        tileset.ids[Tileset::FACES.iter().position(|other| *other == face).expect("not a mark")] + 1
    };
    let data =
        Vec::from_iter((0..map.height).flat_map(|y| (0..map.width).map(move |x| id(Face::of(map, x, y)))));
    let pixels = |tiles: [u32; 4]| tiles.map(|tiles| f64::from(tiles * side));
    let square = |kind: &str, [x, y]: [u32; 2], more| object(kind, "", pixels([x, y, 1, 1]), more);
    let lock_at: HashMap<_, _> = map.locks.iter().map(|lock| lock.door).zip(0..).collect();
    let of_lock = |index: usize| {
        let [red, green, blue] = lock_colour(index);
        properties([("lock", index.into()), ("colour", format!("#{red:02x}{green:02x}{blue:02x}").into())])
    };
    let mut neighbours = vec![Vec::new(); map.rooms.len()];
    for (from, to) in map.links.iter().flat_map(|[a, b]| [(a, b), (b, a)]) {
        neighbours[*from as usize].push(to.to_string());
    }
    let room = |(index, room): (usize, &Rect)| {
        let more = properties([("index", index.into()), ("links", neighbours[index].join(",").into())]);
        object("room", "", pixels([room.x, room.y, room.w, room.h]), more)
    };
    let door =
        |at: &[u32; 2]| square("door", *at, lock_at.get(at).map_or(Value::Null, |lock| of_lock(*lock)));
    let end = |(kind, at)| square(kind, at, json!({ "name": kind }));
    let keys = map.locks.iter().enumerate().map(|(index, lock)| square("key", lock.key, of_lock(index)));
    let grid = json!({ "width": map.width, "height": map.height, "data": data });
    let layers = vec![
        merged(json!({ "type": "tilelayer", "name": "tiles" }), grid),
        objects("rooms", "#6aa0ff", map.rooms.iter().enumerate().map(room)),
        objects("doors", "#ffb050", map.doors.iter().map(door)),
        objects("spawn", "#46dc78", [("start", map.start), ("exit", map.exit)].map(end)),
        objects("keys", "#ffe030", keys),
    ];
    let tileset = json!({
        "name": "tiles", "tilewidth": side, "tileheight": side, "tilecount": (width / side) * (height / side),
        "columns": width / side, "image": image, "imagewidth": width, "imageheight": height,
    });
    let more = properties([("seed", seed.to_string().into())]);
    save(map_of([map.width, map.height, side], tileset, layers, more), path, options)
}

pub async fn level(level: &Level, backend: &Backend, path: &Path, options: &Options) -> Result<()> {
    let (folder, name) = companion(path, ".sprites");
    let sizes = layout::sprites(level, backend, &folder, options).await?;
    let mut tiles = Vec::new();
    let mut bodies = Vec::new();
    let mut colliders = Vec::new();
    for (index, (body, [width, height])) in level.asteroids.iter().zip(&sizes).enumerate() {
        let image = format!("{name}/asteroid_{}.png", body.id);
        tiles.push(json!({ "id": index, "image": image, "imagewidth": width, "imageheight": height }));
        // A tile object hangs from its bottom-left corner, and turns about it.
        let [width, height] = [*width, *height].map(f64::from);
        let corner =
            DVec2::from(body.position) + turn(body.rotation).rotate(0.5 * DVec2::new(-width, height));
        let rotation = body.rotation.to_degrees();
        let id = || ("asteroid", body.id.into());
        let own = properties([id(), ("size", json!(body.size)), ("cluster", body.cluster.into())]);
        let more = merged(json!({ "gid": index + 1, "rotation": rotation }), own);
        bodies.push(object("asteroid", &body.kind, [corner.x, corner.y, width, height], more));
        colliders.extend(body.colliders.iter().map(|piece| {
            let polygon = Vec::from_iter(piece.iter().map(|[x, y]| json!({ "x": x, "y": y })));
            let more = merged(json!({ "rotation": rotation, "polygon": polygon }), properties([id()]));
            object("collider", "", [body.position[0], body.position[1], 0.0, 0.0], more)
        }));
    }
    let disc = |kind: &str, name: &str, [x, y]: [f64; 2], radius: f64, more| {
        let bounds = [x - radius, y - radius, 2.0 * radius, 2.0 * radius];
        object(kind, name, bounds, merged(json!({ "ellipse": true }), more))
    };
    let resources = level.resources.iter().filter_map(|item| {
        let more = properties([("asteroid", item.asteroid.into()), ("depth", item.depth.into())]);
        let centre = level.asteroid(item.asteroid)?.to_world(item.offset);
        Some(disc("resource", &item.kind, centre, item.radius, more))
    });
    let debris = |item: &Debris| disc("debris", &item.kind, item.position, item.radius, Value::Null);
    let entity = |item: &Entity| disc("entity", &item.rule, item.position, item.radius, Value::Null);
    let layers = vec![
        objects("asteroids", "#a0a0a4", bodies),
        merged(objects("collision", "#ff5060", colliders), json!({ "opacity": 0.25 })),
        objects("resources", "#46c8ff", resources),
        objects("debris", "#c08050", level.debris.iter().map(debris)),
        objects("entities", "#ffcd46", level.entities.iter().map(entity)),
        objects("spawn", "#46dc78", [disc("spawn", "spawn", level.spawn, level.ship_radius, Value::Null)]),
    ];
    let [width, height] = [0, 1].map(|axis| sizes.iter().map(|size| size[axis]).max().unwrap_or(1));
    let tileset = json!({
        "name": "asteroids", "tilewidth": width, "tileheight": height, "tilecount": tiles.len(),
        "columns": 0, "tiles": tiles,
    });
    let own = [("seed", json!(level.seed)), ("width", level.width.into()), ("height", level.height.into())];
    let size = [level.width.div_ceil(LEVEL_TILE), level.height.div_ceil(LEVEL_TILE), LEVEL_TILE];
    let more = merged(json!({ "backgroundcolor": "#0c0f1c" }), properties(own));
    save(map_of(size, tileset, layers, more), path, options)
}
