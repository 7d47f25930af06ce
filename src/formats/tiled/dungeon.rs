//! A dungeon or a cave as a Tiled map.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Value, json};

use super::{Contents, Map, companion, object, properties, reference};
use crate::art::tiles::{Face, lock_colour};
use crate::base::{Result, Transaction, refuse};
use crate::formats::json::Streamed;
use crate::formats::{Notes, Options, png};
use crate::model::dungeon::{Dungeon, Rect};
use crate::ops::Layer;

/// The size of the tiles' picture, and how the map names it.
fn picture(path: &Path, options: &Options, out: &mut Transaction) -> Result<([u32; 2], String)> {
    let tileset = &options.tileset;
    if let Some((size, image)) = tileset.check(&options.files)?.zip(tileset.image.as_ref()) {
        let from_map = options.files.relative(image, &path.with_file_name(""));
        let name = reference(from_map.as_deref().map_or(image, Path::new));
        if name.contains(char::is_control) {
            refuse!("a map cannot name {name:?}, which has a control character: rename it");
        }
        return Ok((size, name));
    }
    let beside = companion(Layer::Dungeon, path, options).expect("it has no image");
    let image = tileset.generated();
    out.write(&beside, |out| png::write_image(out, &image, None))?;
    Ok((image.size, reference(beside.file_name().unwrap_or_default().as_ref())))
}

pub fn dungeon(
    map: &Dungeon,
    seed: u64,
    path: &Path,
    options: &Options,
    out: &mut Transaction,
) -> Result<Notes> {
    let side = options.tileset.tile_size;
    let ([width, height], image) = picture(path, options, out)?;
    let data =
        (0..map.height).flat_map(|y| (0..map.width).map(move |x| options.tileset.gid(Face::of(map, x, y))));
    let pixels = |tiles: [u32; 4]| tiles.map(|tiles| f64::from(tiles * side));
    let square = |kind: &str, [x, y]: [u32; 2], more| object(kind, "", pixels([x, y, 1, 1]), more);
    let lock_at: HashMap<_, _> = map.locks.iter().map(|lock| lock.door).zip(0..).collect();
    let of_lock = |index: usize| {
        let [red, green, blue] = lock_colour(index);
        properties([("lock", index.into()), ("colour", format!("#{red:02x}{green:02x}{blue:02x}").into())])
    };
    let mut neighbours = vec![Vec::new(); map.rooms.len()];
    for (from, to) in map.links.iter().flat_map(|[a, b]| [(a, b), (b, a)]) {
        neighbours[*from as usize].push(*to);
    }
    let room = |(index, room): (usize, &Rect)| {
        let links = Vec::from_iter(neighbours[index].iter().map(u32::to_string)).join(",");
        let more = properties([("index", index.into()), ("links", links.into())]);
        object("room", "", pixels([room.x, room.y, room.w, room.h]), more)
    };
    let door =
        |at: &[u32; 2]| square("door", *at, lock_at.get(at).map_or(Value::Null, |lock| of_lock(*lock)));
    let end = |(kind, at)| square(kind, at, json!({ "name": kind }));
    let keys = map.locks.iter().enumerate().map(|(index, lock)| square("key", lock.key, of_lock(index)));
    let tileset = json!({
        "name": "tiles", "tilewidth": side, "tileheight": side, "tilecount": (width / side) * (height / side),
        "columns": width / side, "image": image, "imagewidth": width, "imageheight": height,
    });
    let mut tiled =
        Map::new([map.width, map.height, side], tileset, properties([("seed", seed.to_string().into())]));
    let grid = json!({ "type": "tilelayer", "name": "tiles", "width": map.width, "height": map.height });
    tiled.add(grid, Contents::Data(Streamed::new(data)));
    tiled.add_objects("rooms", "#6aa0ff", map.rooms.iter().enumerate().map(room));
    tiled.add_objects("doors", "#ffb050", map.doors.iter().map(door));
    tiled.add_objects("spawn", "#46dc78", [("start", map.start), ("exit", map.exit)].into_iter().map(end));
    tiled.add_objects("keys", "#ffe030", keys);
    tiled.save(path, out)
}
