//! An asteroid level as a Tiled map.

use std::path::Path;

use glam::DVec2;
use serde_json::{Value, json};

use super::{Map, companion, merged, object, properties, reference};
use crate::asteroids::{Asteroid, Debris, Entity, Level};
use crate::base::{Result, Transaction, turn};
use crate::compute::Backend;
use crate::formats::{Notes, Options, sprites};
use crate::ops::Layer;

const LEVEL_TILE: u32 = 16;

pub async fn level(
    level: &Level,
    backend: &Backend,
    path: &Path,
    options: &Options,
    out: &mut Transaction,
) -> Result<Notes> {
    let folder = companion(Layer::Level, path, options).expect("it is a map");
    let name = reference(folder.file_name().unwrap_or_default().as_ref());
    let sizes = sprites::save(level, backend, &folder, options, out).await?;
    let tile = |(index, (body, [width, height])): (usize, (&Asteroid, &[u32; 2]))| {
        let image = format!("{name}/{}", sprites::name(body.id));
        json!({ "id": index, "image": image, "imagewidth": width, "imageheight": height })
    };
    let body = |(index, body): (usize, &Asteroid)| {
        // A tile object hangs from its bottom-left corner, and turns about it.
        let [width, height] = sizes[index].map(f64::from);
        let corner =
            DVec2::from(body.position) + turn(body.rotation).rotate(0.5 * DVec2::new(-width, height));
        let own =
            [("asteroid", body.id.into()), ("size", json!(body.size)), ("cluster", body.cluster.into())];
        let more =
            merged(json!({ "gid": index + 1, "rotation": body.rotation.to_degrees() }), properties(own));
        object("asteroid", &body.kind, [corner.x, corner.y, width, height], more)
    };
    let pieces =
        level.asteroids.iter().flat_map(|body| body.colliders.iter().map(move |piece| (body, piece)));
    let collider = |(body, piece): (&Asteroid, &Vec<[f64; 2]>)| {
        let polygon = Vec::from_iter(piece.iter().map(|[x, y]| json!({ "x": x, "y": y })));
        let shape = json!({ "rotation": body.rotation.to_degrees(), "polygon": polygon });
        let more = merged(shape, properties([("asteroid", body.id.into())]));
        object("collider", "", [body.position[0], body.position[1], 0.0, 0.0], more)
    };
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
    let spawn = disc("spawn", "spawn", level.spawn, level.ship_radius, Value::Null);

    let [width, height] = [0, 1].map(|axis| sizes.iter().map(|size| size[axis]).max().unwrap_or(1));
    let tiles = Vec::from_iter(level.asteroids.iter().zip(&sizes).enumerate().map(tile));
    let tileset = json!({
        "margin": 0, "spacing": 0, "name": "asteroids", "tilewidth": width, "tileheight": height, "tilecount": tiles.len(),
        "columns": 0, "tiles": tiles,
    });
    let own = [
        ("seed", json!(level.seed)),
        ("level_width", level.width.into()),
        ("level_height", level.height.into()),
    ];
    let size = [level.width.div_ceil(LEVEL_TILE), level.height.div_ceil(LEVEL_TILE)];
    let mut map = Map::new(
        size,
        [LEVEL_TILE; 2],
        tileset,
        merged(json!({ "backgroundcolor": "#0c0f1c" }), properties(own)),
    );
    map.add_objects("asteroids", "#a0a0a4", level.asteroids.iter().enumerate().map(body));
    map.add_objects("collision", "#ff5060", Vec::from_iter(pieces).into_iter().map(collider))["opacity"] =
        0.25.into();
    map.add_objects("resources", "#46c8ff", Vec::from_iter(resources).into_iter());
    map.add_objects("debris", "#c08050", level.debris.iter().map(debris));
    map.add_objects("entities", "#ffcd46", level.entities.iter().map(entity));
    map.add_objects("spawn", "#46dc78", [spawn].into_iter());
    map.save(path, out)
}
