//! The land as a binary glTF: right-handed, +Y up, with north at -Z and the middle at the origin.

mod document;
mod mesh;
mod objects;
mod water;

use std::io;
use std::path::Path;

use glam::{UVec2, Vec2, Vec3};
use serde_json::json;

use super::ground::Ground;
use super::tiling::{Tile, Tiling};
use super::{Options, png};
use crate::art::land::Land;
use crate::art::maps::MapKind;
use crate::base::{Grid, Result, Size, Transaction};
use document::Document;
use mesh::Mesh;
use water::Water;

const TEXTURE_SIDES: [u32; 2] = [1024, 4096];

/// A size near `grid.scaled(longer)` that divides into the tiles.
fn divisible(grid: Size, longer: u32, counts: [u32; 2]) -> Size {
    let most = Size::MAX_HEIGHTS_SIDE - 1;
    let spans = grid.scaled(longer.min(most + 1)).sides() - 1;
    let [width, height] = [0, 1]
        .map(|axis| 1 + spans[axis].next_multiple_of(counts[axis]).min(most / counts[axis] * counts[axis]));
    Size { width, height }
}

/// Tiles are cut from one mesh and always share their edges, so they meet with no crack.
pub async fn save(
    ground: &Ground,
    land: &mut Land,
    path: &Path,
    options: &Options,
    out: &mut Transaction,
) -> Result<Tiling> {
    let grid = ground.heights.size;
    let counts = options.tiles;
    let longer = grid.width.max(grid.height);
    let tile_spans = (grid.spans() / UVec2::from(counts).as_dvec2()).max_element();
    // The whole's longer side, if a tile's has this many points.
    let whole = |side: u32| 1 + (f64::from((side - 1) * (longer - 1)) / tile_spans).round() as u32;
    let mesh_side = options.mesh.map_or(longer.min(whole(513)), |side| whole(side.clamp(2, 4097)));
    let coarse = ground.at_size(divisible(grid, mesh_side, counts)).await?;
    let heights = coarse.heights.read().await?;
    let texels = divisible(grid, longer.min(whole(TEXTURE_SIDES[1])).max(TEXTURE_SIDES[0]), counts);
    let mut fine = ground.at_size(texels).await?;
    let colour = fine.fitted(land.coats().await?.colour(&mut land.executor).await?).await?;
    let normals = fine.fitted(ground.at_size(grid).await?.map(MapKind::Normal).await?).await?;
    let maps = [&*colour.read().await?, &*normals.read().await?];
    let water = Water::of(land, &fine, heights.size).await?;
    let stands = land.stands().await?;
    let bridges = land.bridges();

    let tiling = Tiling::new(heights.size, counts, true);
    for (tile, texels) in tiling.tiles().zip(Tiling::new(texels, counts, true).tiles()) {
        let mesh = &Mesh { heights: &heights, spacing: coarse.spacing.as_vec2(), tile: &tile };
        out.write(&tile.path(path), |out| {
            let mut document = Document::new();
            add_ground(&mut document, mesh, maps, &texels)?;
            water.add(&mut document, mesh, &texels)?;
            objects::add(&mut document, mesh, &stands);
            objects::add_bridges(&mut document, mesh, &bridges);
            document.write(out)
        })?;
    }
    Ok(tiling)
}

/// East, along the ground.
fn tangent(normal: Vec3) -> Vec3 {
    Vec3::X.reject_from_normalized(normal).normalize_or(Vec3::Y)
}

/// The ground's normals as they lie to the mesh's own, which is how glTF takes them.
fn normal_map(mesh: &Mesh, normals: &Grid, texels: &Tile) -> io::Result<Vec<u8>> {
    let of_mesh = Vec::from_iter(mesh.points().map(|at| mesh.normal(at)));
    let quads = mesh.quads();
    let step = quads.as_vec2() / (UVec2::from(texels.size()) - 1).as_vec2();
    let texel = |at: Vec2, word: i32| {
        let corner = (at * step).as_uvec2().min(quads - 1);
        let share = at * step - corner.as_vec2();
        let [north, south] = [corner.y, corner.y + 1].map(|y| {
            let west = (y * (quads.x + 1) + corner.x) as usize;
            of_mesh[west].lerp(of_mesh[west + 1], share.x)
        });
        let up = north.lerp(south, share.y).normalize_or(Vec3::Y);
        let [east, north, height, _] = word.to_le_bytes().map(|byte| f32::from(byte) - 127.5);
        let normal = Vec3::new(east, height, -north).normalize_or(Vec3::Y);
        [tangent(up), up.cross(tangent(up)), up].map(|axis| (127.5 * normal.dot(axis) + 128.0) as u8)
    };
    let row = |(y, row): (u16, &[i32])| {
        Vec::from_iter((0u16..).zip(row).flat_map(|(x, word)| texel(Vec2::new(x.into(), y.into()), *word)))
    };
    let mut bytes = Vec::new();
    png::write(
        &mut bytes,
        texels.size(),
        png::RGB,
        (0..).zip(texels.rows(normals.signed(), normals.size)).map(row),
    )
    .map(|()| bytes)
}

fn add_ground(
    document: &mut Document,
    mesh: &Mesh,
    [colour, normals]: [&Grid; 2],
    texels: &Tile,
) -> io::Result<()> {
    let mut picture = Vec::new();
    let rgb =
        |row: &[i32]| Vec::from_iter(row.iter().flat_map(|word| word.to_le_bytes().into_iter().take(3)));
    png::write(&mut picture, texels.size(), png::RGB, texels.rows(colour.signed(), colour.size).map(rgb))?;
    let material = json!({
        "name": "ground",
        "pbrMetallicRoughness": { "baseColorTexture": document.texture("colour", &picture), "metallicFactor": 0 },
        "normalTexture": document.texture("normal", &normal_map(mesh, normals, texels)?),
    });
    let mut attributes = mesh.attributes(document, mesh.points(), |at| [mesh.position(at), mesh.normal(at)]);
    attributes["TANGENT"] =
        document.per_vertex(mesh.points().map(|at| tangent(mesh.normal(at)).extend(1.0).to_array())).into();
    let indices = document.indices(&mesh.triangles(|_| true));
    let primitive = json!({ "attributes": attributes, "indices": indices, "material": document.add("materials", material) });
    document.show("terrain", primitive);
    Ok(())
}
