//! Every sprite of a level in one picture, with the JSON that TexturePacker made usual.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use super::{Notes, signature};
use crate::art::{Icon, Image, SpriteCache};
use crate::asteroids::{Group, Level};
use crate::base::{Result, Transaction};
use crate::compute::Backend;

/// Clear pixels between frames, so that filtering takes nothing from a neighbour.
const GAP: u32 = 2;
/// A larger thing's icon is to be stretched.
const LARGEST_ICON: f64 = 512.0;

/// The picture and its JSON, whichever was named.
pub fn paths(named: &Path) -> [PathBuf; 2] {
    ["png", "json"].map(|own| {
        if crate::base::files::extension(named) == own { named.into() } else { named.with_extension(own) }
    })
}

/// Each frame's icon, and the largest radius that it stands for.
fn icons(level: &Level) -> BTreeMap<String, (Icon, f64)> {
    let entities = level.entities.iter().map(|item| {
        (format!("entity_{}", item.rule), Icon::Entity(level.style(Group::Entity, &item.rule)), item.radius)
    });
    let resources = level.resources.iter().map(|item| {
        (
            format!("resource_{}", item.kind),
            Icon::Gem(level.style(Group::Resource, &item.kind).colour),
            item.radius,
        )
    });
    let debris = level
        .debris
        .iter()
        .map(|item| (format!("debris_{}", item.kind), Icon::of_debris(&item.kind), item.radius));
    let mut icons = BTreeMap::from([("ship".into(), (Icon::Ship, level.ship_radius))]);
    for (name, icon, radius) in entities.chain(resources).chain(debris) {
        let (_, largest) = icons.entry(name).or_insert((icon, radius));
        *largest = largest.max(radius);
    }
    icons
}

/// Puts them on shelves, the tallest first. Gives the picture's size, and each one's corner.
fn packed(sizes: &[[u32; 2]]) -> ([u32; 2], Vec<[u32; 2]>) {
    let area: u64 = sizes.iter().map(|[w, h]| u64::from((w + GAP) * (h + GAP))).sum();
    let widest = sizes.iter().map(|[w, _]| w + 2 * GAP).max().unwrap_or(1);
    let width = widest.max(area.isqrt() as u32).next_power_of_two();
    let mut order = Vec::from_iter(0..sizes.len());
    order.sort_by_key(|index| std::cmp::Reverse(sizes[*index][1]));
    let mut corners = vec![[0; 2]; sizes.len()];
    let [mut x, mut y, mut bottom] = [GAP; 3];
    for index in order {
        let [w, h] = sizes[index].map(|side| side + GAP);
        if x + w > width {
            [x, y] = [GAP, bottom];
        }
        corners[index] = [x, y];
        x += w;
        bottom = bottom.max(y + h);
    }
    ([width, bottom], corners)
}

pub async fn save(level: &Level, backend: &Backend, path: &Path, out: &mut Transaction) -> Result<Notes> {
    let (rocks, pitch) = SpriteCache::new(backend)?.rocks(level, 1.0).await?;
    let rocks =
        level.asteroids.iter().zip(rocks).map(|(body, image)| (format!("asteroid_{}", body.id), image, None));
    let icons = icons(level).into_iter().map(|(name, (icon, radius))| {
        let pixels_a_radius = 2.0 * f64::from(icon.margin());
        let side = (pixels_a_radius * radius / pitch).ceil().clamp(2.0, LARGEST_ICON);
        (name, Arc::new(icon.draw_at(side as u32)), Some(side / pixels_a_radius))
    });
    let sprites = Vec::from_iter(rocks.chain(icons));
    let (size, corners) = packed(&Vec::from_iter(sprites.iter().map(|(_, image, _)| image.size)));
    let mut atlas = Image { size, pixels: crate::base::zeroed(size[0] as usize * size[1] as usize)? };
    let mut frames = json!({});
    for ((name, image, radius), [x, y]) in sprites.iter().zip(corners) {
        let [w, h] = image.size;
        for (row, pixels) in (y..).zip(image.pixels.chunks_exact(w as usize)) {
            atlas.pixels[(row * size[0] + x) as usize..][..pixels.len()].copy_from_slice(pixels);
        }
        frames[name] = json!({
            "frame": { "x": x, "y": y, "w": w, "h": h }, "rotated": false, "trimmed": false,
            "spriteSourceSize": { "x": 0, "y": 0, "w": w, "h": h }, "sourceSize": { "w": w, "h": h },
            "pivot": { "x": 0.5, "y": 0.5 },
        });
        radius.iter().for_each(|radius| frames[name]["radius"] = (*radius).into());
    }
    let [picture, list] = paths(path);
    let meta = json!({
        "app": "terrakiln", "image": picture.file_name().unwrap_or_default().to_string_lossy(), "format": "RGBA8888",
        "size": { "w": size[0], "h": size[1] }, "scale": (1.0 / pitch).to_string(),
    });
    out.write(&picture, |out| signature::write_png(out, &atlas, &picture))?;
    let facts = signature::signed_json(json!({ "frames": frames, "meta": meta }), &list);
    out.write(&list, |out| Ok(serde_json::to_writer_pretty(out, &facts)?))?;
    let other = if picture == path { list } else { picture };
    let shrunk =
        (pitch > 1.0).then(|| format!("  note: a pixel is {pitch} units, since the asteroids are so many"));
    Ok([format!("  and {}, which it needs beside it", other.display())].into_iter().chain(shrunk).collect())
}
