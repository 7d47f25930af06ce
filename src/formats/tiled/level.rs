//! An asteroid level as a Tiled map.
//!
//! The map has only object layers, and a pixel is one of the level's units. Its tileset is the asteroids' sprites,
//! which are written to a folder beside it.

use std::path::{Path, PathBuf};

use glam::DVec2;
use serde_json::{Map as Table, Value, json};

use super::map::Map;
use super::parts::{merged, object, properties};
use super::{companion, path_text, write_map};
use crate::asteroids::contents::CONTENTS_KEY;
use crate::asteroids::{Asteroid, Entity, Level};
use crate::base::{Result, unit_vector};
use crate::formats::format::{Job, Paths, companion_note};
use crate::formats::{Forecast, Notes, Options, sprites};

/// The side of a cell of the map's grid, in pixels. Tiled needs a grid, though nothing here is placed on it.
const CELL_SIDE: u32 = 16;
/// The opacity of the collision polygons, at which the sprites show through them.
const COLLISION_OPACITY: f64 = 0.25;

fn sprite_folder(map: &Path) -> PathBuf {
    companion(map, ".sprites")
}

/// The map's file and its sprites.
pub fn paths(path: &Path, forecast: &Forecast, options: &Options) -> Result<Paths> {
    Ok(Paths { own: vec![path.into()], ..sprites::paths(&sprite_folder(path), forecast, options)? })
}

pub async fn save(mut job: Job<'_>) -> Result<Notes> {
    let level = job.world.level().ok_or_else(|| job.missing_layer())?;
    let folder = sprite_folder(job.path);
    let sprite_sizes = sprites::write(level, job.world.backend(), &folder, job.options, &mut job.out).await?;
    let mut notes = write_map(&map_of(level, &folder, &sprite_sizes), job.path, &mut job.out)?;
    job.out.commit(job.path)?;
    notes.push(companion_note(&folder));
    Ok(notes)
}

/// The level's map. `sprite_sizes` has the size in pixels of each asteroid's picture in the `folder`.
fn map_of<'a>(level: &'a Level, folder: &Path, sprite_sizes: &'a [[u32; 2]]) -> Map<'a> {
    let own = [
        ("seed", json!(level.seed)),
        ("level_width", level.width.into()),
        ("level_height", level.height.into()),
    ];
    let more = merged(json!({ "backgroundcolor": "#0c0f1c" }), properties(own));
    let size = [level.width.div_ceil(CELL_SIDE), level.height.div_ceil(CELL_SIDE)];
    let mut map = Map::new(size, [CELL_SIDE; 2], tileset(level, folder, sprite_sizes), more);

    let asteroids = level.asteroids.iter().enumerate();
    let asteroids = asteroids.map(|(index, asteroid)| asteroid_object(asteroid, index, sprite_sizes[index]));
    map.add_objects("asteroids", "#a0a0a4", asteroids);

    let mut pieces = Vec::new();
    for asteroid in &level.asteroids {
        pieces.extend(asteroid.colliders.iter().map(|piece| (asteroid, piece)));
    }
    let colliders = pieces.into_iter().map(|(asteroid, piece)| collider_object(asteroid, piece));
    let collision = map.add_objects("collision", "#ff5060", colliders);
    collision.head["opacity"] = json!(COLLISION_OPACITY);

    let mut resources = Vec::new();
    for item in &level.resources {
        if let Some(asteroid) = level.asteroid(item.asteroid) {
            let own = with_users(
                vec![("asteroid", item.asteroid.into()), ("depth", item.depth.into())],
                item.properties(),
            );
            resources.push(disc("resource", &item.kind, asteroid.to_world(item.offset), item.radius, own));
        }
    }
    map.add_objects("resources", "#46c8ff", resources.into_iter());

    let debris =
        level.debris.iter().map(|item| disc("debris", &item.kind, item.position, item.radius, Value::Null));
    map.add_objects("debris", "#c08050", debris);
    map.add_objects("entities", "#ffcd46", level.entities.iter().map(entity_object));
    let spawn = disc("spawn", "spawn", level.spawn, level.ship_radius, Value::Null);
    map.add_objects("spawn", "#46dc78", [spawn].into_iter());
    map
}

/// A collection of images with a tile for each asteroid, whose id is the asteroid's index.
fn tileset(level: &Level, folder: &Path, sprite_sizes: &[[u32; 2]]) -> Value {
    let folder_name = path_text(folder.file_name().unwrap_or_default().as_ref());
    let mut tiles = Vec::new();
    for (index, (asteroid, [width, height])) in level.asteroids.iter().zip(sprite_sizes).enumerate() {
        let image = format!("{folder_name}/{}", sprites::name(asteroid.id));
        tiles.push(json!({ "id": index, "image": image, "imagewidth": width, "imageheight": height }));
    }
    let [width, height] = [0, 1].map(|axis| sprite_sizes.iter().map(|size| size[axis]).max().unwrap_or(1));
    json!({
        "margin": 0, "spacing": 0, "name": "asteroids", "tilewidth": width, "tileheight": height,
        "tilecount": tiles.len(), "columns": 0, "tiles": tiles,
    })
}

/// The tile object of the asteroid with this index.
fn asteroid_object(asteroid: &Asteroid, index: usize, sprite_size: [u32; 2]) -> Value {
    // A tile object hangs from its bottom-left corner, and turns about it.
    let [width, height] = sprite_size.map(f64::from);
    let corner = DVec2::from(asteroid.position)
        + unit_vector(asteroid.rotation).rotate(0.5 * DVec2::new(-width, height));
    let own = vec![
        ("asteroid", asteroid.id.into()),
        ("size", json!(asteroid.size)),
        ("cluster", asteroid.cluster.into()),
    ];
    let more = merged(
        json!({ "gid": index + 1, "rotation": asteroid.rotation.to_degrees() }),
        with_users(own, asteroid.properties()),
    );
    object("asteroid", &asteroid.kind, [corner.x, corner.y, width, height], more)
}

/// An entity's object. Its contents are a property, as their JSON.
fn entity_object(entity: &Entity) -> Value {
    let contents = entity.extra.get(CONTENTS_KEY).map(|contents| (CONTENTS_KEY, contents.clone()));
    let more = with_users(Vec::from_iter(contents), entity.properties());
    disc("entity", &entity.rule, entity.position, entity.radius, more)
}

/// The keys that give an object terrakiln's `own` properties and then the user's. Where both have a name, the user's value
/// is the one that is written.
fn with_users<'a>(mut own: Vec<(&'a str, Value)>, users: Option<&'a Table<String, Value>>) -> Value {
    if let Some(users) = users {
        own.retain(|(name, _)| !users.contains_key(*name));
        own.extend(users.iter().map(|(name, value)| (name.as_str(), value.clone())));
    }
    properties(own)
}

/// The polygon of one convex piece of an asteroid, whose corners are in the asteroid's own axes.
fn collider_object(asteroid: &Asteroid, corners: &[[f64; 2]]) -> Value {
    let polygon = Vec::from_iter(corners.iter().map(|[x, y]| json!({ "x": x, "y": y })));
    let shape = json!({ "rotation": asteroid.rotation.to_degrees(), "polygon": polygon });
    let more = merged(shape, properties([("asteroid", asteroid.id.into())]));
    let [x, y] = asteroid.position;
    object("collider", "", [x, y, 0.0, 0.0], more)
}

/// A round object with its centre at `[x, y]`. `more` has its other keys.
fn disc(kind: &str, name: &str, [x, y]: [f64; 2], radius: f64, more: Value) -> Value {
    let bounds = [x - radius, y - radius, 2.0 * radius, 2.0 * radius];
    object(kind, name, bounds, merged(json!({ "ellipse": true }), more))
}
