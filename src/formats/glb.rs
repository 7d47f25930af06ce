//! The ground as a textured binary glTF: right-handed, +Y up, with north at -Z and the middle at the origin.

use std::io::Write;
use std::path::Path;

use glam::{Vec2, Vec3};
use serde_json::json;

use super::Options;
use super::maps::MapKind;
use super::terrain::Ground;
use crate::base::{Error, Fixed, Key, Result, Size};

const TEXTURE_SIDES: [u32; 2] = [1024, 4096];
/// The mean colours of the viewer's grass, slope and rock.
const COLOURS: [Vec3; 3] =
    [Vec3::new(92.0, 122.0, 56.0), Vec3::new(128.0, 122.0, 86.0), Vec3::new(142.0, 134.0, 122.0)];
// glTF's codes.
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;
const CLAMP_TO_EDGE: u32 = 33071;

/// The same shape, with this many points on its longer side.
fn scaled(size: Size, longer: u32) -> Size {
    let [width, height] = [size.width, size.height]
        .map(|side| 1 + ((side - 1) * (longer - 1) / (size.width.max(size.height) - 1)).max(1));
    Size { width, height }
}

async fn texture(mut ground: Ground) -> Result<Vec<u8>> {
    let size = ground.heights.size;
    let splat = ground.map(MapKind::Splat).await?;
    let key = Key::new(0, "grain", 0);
    let weights = splat.read().await?;
    let mut png = Vec::new();
    let row = |(y, row): (u32, &[i32])| {
        let pixel = |(x, word): (u32, &i32)| {
            let share = |(colour, weight): (&Vec3, u8)| colour * f32::from(weight) / 255.0;
            let colour: Vec3 = COLOURS.iter().zip(word.to_le_bytes()).map(share).sum();
            let grain: u32 = (0..3).map(|octave| key.hash(x >> octave, y >> octave, octave) >> 28).sum();
            (colour * (0.91 + 0.004 * grain as f32)).to_array().map(|channel| channel as u8)
        };
        Vec::from_iter((0..).zip(row).flat_map(pixel))
    };
    let rows = (0..).zip(weights.signed().chunks_exact(size.width as usize)).map(row);
    super::png::write(&mut png, [size.width, size.height], super::png::RGB, rows)
        .map_err(|error| Error::System(error.to_string()))?;
    Ok(png)
}

/// Each vertex's position, normal and texture coordinates.
async fn vertices(ground: Ground) -> Result<Vec<[f32; 8]>> {
    let Size { width, height } = ground.heights.size;
    let raw = ground.heights.read().await?;
    let last = Vec2::new(width as f32, height as f32) - 1.0;
    let spacing = ground.spacing.as_vec2();
    let position = |x: u32, y: u32| {
        let place = (Vec2::new(x as f32, y as f32) - 0.5 * last) * spacing;
        Vec3::new(place.x, Fixed(raw.signed()[(y * width + x) as usize]).to_f64() as f32, place.y)
    };
    let vertex = |(x, y): (u32, u32)| {
        let east = position((x + 1).min(width - 1), y) - position(x.saturating_sub(1), y);
        let south = position(x, (y + 1).min(height - 1)) - position(x, y.saturating_sub(1));
        let at = position(x, y);
        let normal = south.cross(east).normalize_or(Vec3::Y);
        [at.x, at.y, at.z, normal.x, normal.y, normal.z, x as f32 / last.x, y as f32 / last.y]
    };
    Ok((0..height).flat_map(|y| (0..width).map(move |x| (x, y))).map(vertex).collect())
}

pub async fn save(ground: &Ground, path: &Path, options: &Options) -> Result<()> {
    let grid = ground.heights.size;
    let longer = grid.width.max(grid.height);
    let mesh @ Size { width, height } = scaled(grid, options.mesh.unwrap_or(longer.min(513)).clamp(2, 4097));
    let vertices = vertices(ground.at_size(mesh).await?).await?;
    let texels = scaled(grid, longer.clamp(TEXTURE_SIDES[0], TEXTURE_SIDES[1]));
    let image = texture(ground.at_size(texels).await?).await?;
    let corners = (0..height - 1).flat_map(|y| (0..width - 1).map(move |x| y * width + x));
    let indices =
        Vec::from_iter(corners.flat_map(|at| [at, at + width, at + width + 1, at, at + width + 1, at + 1]));
    let bound = |pick: fn(Vec3, Vec3) -> Vec3| {
        vertices.iter().map(|vertex| Vec3::from_slice(vertex)).reduce(pick).unwrap_or_default().to_array()
    };

    let parts: [&[u8]; 3] = [bytemuck::cast_slice(&vertices), bytemuck::cast_slice(&indices), &image];
    let [vertex_bytes, index_bytes, image_bytes] = parts.map(<[u8]>::len);
    let length = vertex_bytes + index_bytes + image_bytes;
    let attribute = |offset: u32, kind: &str| {
        let count = vertices.len();
        json!({ "bufferView": 0, "byteOffset": offset, "componentType": FLOAT, "count": count, "type": kind })
    };
    let attributes = json!({ "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2 });
    let surface = json!({ "baseColorTexture": { "index": 0 }, "metallicFactor": 0 });
    let corners =
        json!({ "bufferView": 1, "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" });
    let mut positions = attribute(0, "VEC3");
    positions["min"] = json!(bound(Vec3::min));
    positions["max"] = json!(bound(Vec3::max));
    let document = json!({
        "asset": { "version": "2.0", "generator": "terrakiln" },
        "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0, "name": "terrain" }],
        "meshes": [{ "primitives": [{ "attributes": attributes, "indices": 3, "material": 0 }] }],
        "materials": [{ "name": "ground", "pbrMetallicRoughness": surface }],
        "textures": [{ "source": 0, "sampler": 0 }],
        "samplers": [{ "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE }],
        "images": [{ "bufferView": 2, "mimeType": "image/png" }],
        "accessors": [positions, attribute(12, "VEC3"), attribute(24, "VEC2"), corners],
        "bufferViews": [
            { "buffer": 0, "byteLength": vertex_bytes, "byteStride": 32, "target": VERTICES },
            { "buffer": 0, "byteOffset": vertex_bytes, "byteLength": index_bytes, "target": INDICES },
            { "buffer": 0, "byteOffset": vertex_bytes + index_bytes, "byteLength": image_bytes },
        ],
        "buffers": [{ "byteLength": length }],
    });
    // Both chunks are padded to whole words.
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let padded = length.next_multiple_of(4);
    let word = |n: usize| (n as u32).to_le_bytes();
    let head = [*b"glTF", word(2), word(28 + text.len() + padded), word(text.len()), *b"JSON"];
    let before: [&[u8]; 4] = [head.as_flattened(), &text, &word(padded), b"BIN\0"];
    let mut pieces = before.into_iter().chain(parts).chain([&[0; 3][..padded - length]]);
    options.write(path, |out| pieces.try_for_each(|piece| out.write_all(piece)))
}
