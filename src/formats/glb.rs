//! The ground as a textured binary glTF: right-handed, +Y up, with north at -Z and the middle at the origin.

use std::io::{self, Write};
use std::path::Path;

use glam::{UVec2, Vec2, Vec3};
use serde_json::json;

use super::Options;
use super::ground::Ground;
use super::maps::MapKind;
use super::tiling::{Tile, Tiling};
use crate::base::{Fixed, Grid, Key, Result, Size, Transaction};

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

/// A size near `grid.scaled(longer)` that divides into the tiles.
fn divisible(grid: Size, longer: u32, counts: [u32; 2]) -> Size {
    let most = Size::MAX_HEIGHTS_SIDE - 1;
    let spans = grid.scaled(longer.min(most + 1)).sides() - 1;
    let [width, height] = [0, 1]
        .map(|axis| 1 + spans[axis].next_multiple_of(counts[axis]).min(most / counts[axis] * counts[axis]));
    Size { width, height }
}

fn texture(weights: &Grid, tile: &Tile) -> io::Result<Vec<u8>> {
    let key = Key::new(0, "grain", 0);
    let corner = tile.corner().as_uvec2();
    let mut png = Vec::new();
    let row = |(y, row): (u32, &[i32])| {
        let pixel = |(x, word): (u32, &i32)| {
            let share = |(colour, weight): (&Vec3, u8)| colour * f32::from(weight) / 255.0;
            let colour: Vec3 = COLOURS.iter().zip(word.to_le_bytes()).map(share).sum();
            let grain: u32 = (0..3).map(|octave| key.hash(x >> octave, y >> octave, octave) >> 28).sum();
            (colour * (0.91 + 0.004 * grain as f32)).to_array().map(|channel| channel as u8)
        };
        Vec::from_iter((corner.x..).zip(row).flat_map(pixel))
    };
    let rows = (corner.y..).zip(tile.rows(weights.signed(), weights.size)).map(row);
    super::png::write(&mut png, tile.size(), super::png::RGB, rows).map(|()| png)
}

/// Each vertex's position, normal and texture coordinates. The first two are those of the whole ground.
fn vertices(heights: &Grid, spacing: Vec2, tile: &Tile) -> Vec<[f32; 8]> {
    let Size { width, height } = heights.size;
    let last = heights.size.spans().as_vec2();
    let position = |x: u32, y: u32| {
        let place = (Vec2::new(x as f32, y as f32) - 0.5 * last) * spacing;
        Vec3::new(place.x, Fixed(heights.signed()[(y * width + x) as usize]).to_f64() as f32, place.y)
    };
    let vertex = |(x, y): (u32, u32)| {
        let east = position((x + 1).min(width - 1), y) - position(x.saturating_sub(1), y);
        let south = position(x, (y + 1).min(height - 1)) - position(x, y.saturating_sub(1));
        let at = position(x, y);
        let normal = south.cross(east).normalize_or(Vec3::Y);
        let share = (Vec2::new(x as f32, y as f32) - tile.corner().as_vec2())
            / (UVec2::from(tile.size()) - 1).as_vec2();
        [at.x, at.y, at.z, normal.x, normal.y, normal.z, share.x, share.y]
    };
    let [columns, rows] = &tile.area;
    rows.clone().flat_map(|y| columns.clone().map(move |x| (x as u32, y as u32))).map(vertex).collect()
}

/// Tiles are cut from one mesh and always share their edges, so they meet with no crack.
pub async fn save(ground: &Ground, path: &Path, options: &Options, out: &mut Transaction) -> Result<Tiling> {
    let grid = ground.heights.size;
    let counts = options.tiles;
    let longer = grid.width.max(grid.height);
    let tile_spans = (grid.spans() / UVec2::from(counts).as_dvec2()).max_element();
    // The whole's longer side, if a tile's has this many points.
    let whole = |side: u32| 1 + (f64::from((side - 1) * (longer - 1)) / tile_spans).round() as u32;
    let mesh_side = options.mesh.map_or(longer.min(whole(513)), |side| whole(side.clamp(2, 4097)));
    let mesh = ground.at_size(divisible(grid, mesh_side, counts)).await?;
    let heights = mesh.heights.read().await?;
    let texels = divisible(grid, longer.min(whole(TEXTURE_SIDES[1])).max(TEXTURE_SIDES[0]), counts);
    let splat = ground.at_size(texels).await?.map(MapKind::Splat).await?;
    let weights = splat.read().await?;
    let tiling = Tiling::new(heights.size, counts, true);
    for (tile, texels) in tiling.tiles().zip(Tiling::new(texels, counts, true).tiles()) {
        let vertices = vertices(&heights, mesh.spacing.as_vec2(), &tile);
        out.write(&tile.path(path), |out| write(&vertices, tile.size(), &texture(&weights, &texels)?, out))?;
    }
    Ok(tiling)
}

fn write(
    vertices: &[[f32; 8]],
    [width, height]: [u32; 2],
    image: &[u8],
    mut out: impl Write,
) -> io::Result<()> {
    let corners = (0..height - 1).flat_map(|y| (0..width - 1).map(move |x| y * width + x));
    let indices =
        Vec::from_iter(corners.flat_map(|at| [at, at + width, at + width + 1, at, at + width + 1, at + 1]));
    let bound = |pick: fn(Vec3, Vec3) -> Vec3| {
        vertices.iter().map(|vertex| Vec3::from_slice(vertex)).reduce(pick).unwrap_or_default().to_array()
    };

    let parts: [&[u8]; 3] = [bytemuck::cast_slice(vertices), bytemuck::cast_slice(&indices), image];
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
    pieces.try_for_each(|piece| out.write_all(piece))
}
