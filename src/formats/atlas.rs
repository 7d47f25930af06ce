//! A texture atlas: every sprite of a level in one picture, with a list of where each is.
//!
//! The list is TexturePacker's JSON hash, which Phaser and PixiJS read. It calls each sprite's rectangle a *frame*.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::format::{Job, Paths, companion_note};
use super::{Forecast, Notes, Options, signature};
use crate::art::{Icon, Image, SpriteCache};
use crate::asteroids::{Group, Level};
use crate::base::files::extension;
use crate::base::{Result, SharedSort, zeroed};

/// Clear pixels between frames, so that filtering takes nothing from a neighbour.
const GAP: u32 = 2;
/// The longest side of an icon, in pixels. A game stretches the icon of anything larger.
const MAX_ICON_SIDE: f64 = 512.0;

/// One picture in the atlas.
struct Sprite {
    name: String,
    image: Arc<Image>,
    /// For an icon, the pixels in the radius of the thing that it shows.
    radius: Option<f64>,
}

/// The atlas's file with this extension. The user may have named either the picture or the list.
fn path_of(named: &Path, wanted: &str) -> PathBuf {
    if extension(named) == wanted { named.into() } else { named.with_extension(wanted) }
}

pub fn paths(named: &Path, _: &Forecast, _: &Options) -> Result<Paths> {
    Ok(Paths { own: vec![path_of(named, "png"), path_of(named, "json")], ..Paths::default() })
}

/// The icons that a level needs, by their frames' names. Each comes with the largest radius that it stands for.
fn icons(level: &Level) -> BTreeMap<String, (Icon, f64)> {
    let mut icons = BTreeMap::from([("ship".into(), (Icon::Ship, level.ship_radius))]);
    let mut add = |name: String, icon: Icon, radius: f64| {
        let (_, largest) = icons.entry(name).or_insert((icon, radius));
        *largest = largest.max(radius);
    };
    for entity in &level.entities {
        let icon = Icon::Entity(level.style(Group::Entity, &entity.rule));
        add(format!("entity_{}", entity.rule), icon, entity.radius);
    }
    for resource in &level.resources {
        let icon = Icon::Gem(level.style(Group::Resource, &resource.kind).colour);
        add(format!("resource_{}", resource.kind), icon, resource.radius);
    }
    for debris in &level.debris {
        add(format!("debris_{}", debris.kind), Icon::of_debris(&debris.kind), debris.radius);
    }
    icons
}

/// Packs rectangles of these sizes in rows, the tallest first. Gives the picture's size, and the top-left corner of each
/// rectangle, all in pixels.
fn pack(sizes: &[[u32; 2]]) -> ([u32; 2], Vec<[u32; 2]>) {
    let area: u64 = sizes.iter().map(|[width, height]| u64::from((width + GAP) * (height + GAP))).sum();
    let widest = sizes.iter().map(|[width, _]| width + 2 * GAP).max().unwrap_or(1);
    let atlas_width = widest.max(area.isqrt() as u32).next_power_of_two();
    let mut order = Vec::from_iter(0..sizes.len());
    order.order_by_key(|index| std::cmp::Reverse(sizes[*index][1]));
    let mut corners = vec![[0; 2]; sizes.len()];
    let [mut x, mut y] = [GAP; 2];
    let mut bottom = GAP;
    for index in order {
        let [width, height] = sizes[index].map(|side| side + GAP);
        if x + width > atlas_width {
            [x, y] = [GAP, bottom];
        }
        corners[index] = [x, y];
        x += width;
        bottom = bottom.max(y + height);
    }
    ([atlas_width, bottom], corners)
}

/// Puts the sprites into one picture, and gives it with the JSON's `frames`.
fn compose(sprites: &[Sprite]) -> Result<(Image, Value)> {
    let (size, corners) = pack(&Vec::from_iter(sprites.iter().map(|sprite| sprite.image.size)));
    let mut atlas = Image { size, pixels: zeroed(size[0] as usize * size[1] as usize)? };
    let mut frames = json!({});
    for (Sprite { name, image, radius }, [x, y]) in sprites.iter().zip(corners) {
        let [width, height] = image.size;
        for (row, pixels) in (y..).zip(image.pixels.chunks_exact(width as usize)) {
            atlas.pixels[(row * size[0] + x) as usize..][..pixels.len()].copy_from_slice(pixels);
        }
        frames[name] = json!({
            "frame": { "x": x, "y": y, "w": width, "h": height },
            "rotated": false,
            "trimmed": false,
            "spriteSourceSize": { "x": 0, "y": 0, "w": width, "h": height },
            "sourceSize": { "w": width, "h": height },
            "pivot": { "x": 0.5, "y": 0.5 },
        });
        if let Some(radius) = radius {
            frames[name]["radius"] = json!(radius);
        }
    }
    Ok((atlas, frames))
}

pub async fn save(mut job: Job<'_>) -> Result<Notes> {
    let level = job.world.level().ok_or_else(|| job.missing_layer())?;
    let (rocks, units_per_pixel) = SpriteCache::new(job.world.backend())?.rock_images(level, 1.0).await?;
    let mut sprites = Vec::new();
    for (asteroid, image) in level.asteroids.iter().zip(rocks) {
        sprites.push(Sprite { name: format!("asteroid_{}", asteroid.id), image, radius: None });
    }
    for (name, (icon, radius)) in icons(level) {
        let side_in_radii = 2.0 * f64::from(icon.margin());
        let side = (side_in_radii * radius / units_per_pixel).ceil().clamp(2.0, MAX_ICON_SIDE);
        sprites.push(Sprite {
            name,
            image: Arc::new(icon.draw_at(side as u32)),
            radius: Some(side / side_in_radii),
        });
    }
    let (atlas, frames) = compose(&sprites)?;

    let picture = path_of(job.path, "png");
    let list = path_of(job.path, "json");
    let meta = json!({
        "app": "terrakiln",
        "image": picture.file_name().unwrap_or_default().to_string_lossy(),
        "format": "RGBA8888",
        "size": { "w": atlas.size[0], "h": atlas.size[1] },
        "scale": (1.0 / units_per_pixel).to_string(),
    });
    job.out.write(&picture, |out| signature::write_png(out, &atlas, &picture))?;
    let facts = signature::signed_json(json!({ "frames": frames, "meta": meta }), &list);
    job.out.write(&list, |out| Ok(serde_json::to_writer_pretty(out, &facts)?))?;
    job.out.commit(job.path)?;

    let mut notes = vec![companion_note(if picture == job.path { &list } else { &picture })];
    if units_per_pixel > 1.0 {
        notes.push(format!("  note: a pixel is {units_per_pixel} units, since the asteroids are so many"));
    }
    Ok(notes)
}
