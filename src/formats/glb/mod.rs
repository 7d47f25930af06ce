//! Writes the land as a binary glTF (`.glb`): right-handed, +Y up, with north at -Z and the middle at the origin.
//!
//! Each tile of the grid becomes one file, and is called a *patch*. Its ground is thinned to few triangles (`tin`),
//! most closely where `weights` says that errors show. A colour map and a normal map put back the detail
//! (`terrain`). The sea, lakes and rivers are meshes of their own (`water`, `lakes`), as are plants, rocks and
//! bridges (`objects`, `merged`). `document` holds the file while it is built.

mod document;
mod lakes;
mod merged;
mod objects;
mod patch;
mod terrain;
mod tin;
mod triangle;
mod water;
mod weights;

use std::ops::Range;
use std::path::Path;

use glam::{DVec2, UVec2};

use super::ground::Ground;
use super::tiling::Tiling;
use super::{MeshObjects, Notes, Options};
use crate::art::land::Land;
use crate::art::maps::MapKind;
use crate::base::{Fixed, Result, Size, Transaction, refuse};
use document::Document;
use patch::Patch;
use terrain::Terrain;
use tin::{Surface, Tin};
use water::Water;

/// The fewest texels along the whole land's longer side.
const MIN_TEXTURE_SIDE: u32 = 1024;
/// The most texels along a tile's longer side.
const MAX_TEXTURE_SIDE: u32 = 4096;
/// The default of the option `mesh`. A tile may have as many vertices as a grid with this many along its longer side.
const DEFAULT_MESH_SIDE: u32 = 513;
/// The greatest value of the option `mesh`.
const MAX_MESH_SIDE: u32 = 4097;
/// The default tolerance is at most this fraction of a cell's side.
const TOLERANCE_IN_CELLS: f64 = 0.02;
/// The default tolerance is at most this fraction of the range of heights.
const TOLERANCE_IN_RELIEF: f64 = 0.001;

/// Refuses options that no mesh can be made with.
pub fn check_options(options: &Options) -> Result<()> {
    if let Some(error) = options.mesh_error
        && !(0.0..f64::INFINITY).contains(&error)
    {
        refuse!("the option `mesh_error` cannot be {error}: give a length of 0 or more");
    }
    Ok(())
}

/// The vertical distance from the mesh, in lengths, under which a point is left out of the mesh.
fn tolerance(land: &Land, options: &Options) -> f64 {
    let [low, high] = land.extremes.map(Fixed::to_f64);
    let default = (TOLERANCE_IN_CELLS * land.cell_size).min(TOLERANCE_IN_RELIEF * (high - low));
    options.mesh_error.unwrap_or(default.max(Fixed(1).to_f64()))
}

/// The size of the grid whose number of points a tile's vertices may not pass. A tile is `tile_cells` across and down.
fn vertex_budget(tile_cells: DVec2, options: &Options) -> UVec2 {
    let default = if options.mesh_error.is_some() { MAX_MESH_SIDE } else { DEFAULT_MESH_SIDE };
    let longer = options.mesh.unwrap_or(default).clamp(2, MAX_MESH_SIDE);
    let cells = tile_cells * f64::from(longer - 1) / tile_cells.max_element();
    cells.round().as_uvec2().max(UVec2::ONE) + 1
}

/// The size of the whole land's textures. It is the grid's, unless that is too small or makes a tile's too large.
fn texture_size(grid: Size, tile_cells: DVec2) -> Size {
    let longer = grid.sides().max_element();
    let max_side = 1.0 + f64::from(MAX_TEXTURE_SIDE - 1) * f64::from(longer - 1) / tile_cells.max_element();
    grid.scaled(longer.min(max_side.round() as u32).max(MIN_TEXTURE_SIDE))
}

/// The parts of the textures that cover each tile of the grid.
fn texture_tiling(tiling: &Tiling, grid: Size, texture: Size) -> Tiling {
    Tiling([0, 1].map(|axis| {
        let [cells, texels] = [grid, texture].map(|size| size.sides()[axis] as usize - 1);
        let cover = |points: &Range<usize>| {
            points.start * texels / cells..((points.end - 1) * texels).div_ceil(cells) + 1
        };
        tiling.0[axis].iter().map(cover).collect()
    }))
}

/// Writes a file for each tile of `tiling`, whose tiles must share their edges.
pub async fn save(
    ground: &Ground,
    land: &mut Land,
    tiling: &Tiling,
    path: &Path,
    options: &Options,
    out: &mut Transaction,
) -> Result<Notes> {
    let grid = ground.heights.size;
    let tile_cells = grid.spans() / UVec2::from(options.tiles).as_dvec2();
    let tolerance = tolerance(land, options);
    let budget = vertex_budget(tile_cells, options);
    let texture = texture_size(grid, tile_cells);

    let mut at_texels = ground.at_size(texture).await?;
    let colours = at_texels.fitted(land.coats().await?.colour(&mut land.executor).await?).await?;
    let normals = at_texels.fitted(ground.at_size(grid).await?.map(MapKind::Normal).await?).await?;
    let terrain = Terrain {
        colours: &*colours.read().await?,
        normals: &*normals.read().await?,
        vertex_spacing: (tile_cells.max_element() as u32 / (budget.max_element() - 1)).max(1),
    };
    let heights = ground.heights.read().await?;
    let surface = Surface { heights: &heights, weights: &weights::of_ground(land, &heights).await? };
    let water = Water::of(land, &heights, &at_texels).await?;
    let stands = if options.mesh_objects == MeshObjects::None { Vec::new() } else { land.stands().await? };
    let object_count = stands.iter().map(|stand| stand.objects.len()).sum();
    let form = options.mesh_objects.for_count(object_count);
    let bridges = land.bridges();

    let mut vertices = 0;
    let mut greatest_distance = 0.0;
    for (tile, texels) in tiling.tiles().zip(texture_tiling(tiling, grid, texture).tiles()) {
        let first = tile.corner().as_uvec2();
        let patch = Patch {
            grid,
            cell_size: land.cell_size,
            corners: [first, first + UVec2::from(tile.size()) - 1],
            texels,
            texel_size: grid.spans() / texture.spans(),
        };
        let thinned = Tin::thinned(surface, patch.corners, tolerance, budget, &options.monitor).await?;
        vertices += thinned.vertex_count();
        greatest_distance = thinned.greatest_distance().max(greatest_distance);
        let shore_tolerance = tolerance / f64::from(weights::NEAR_WATER_OR_ROAD);
        let inland_water = water.inland_mesh(&patch, shore_tolerance, &options.monitor).await?;
        out.write(&tile.path(path), |out| {
            let mut document = Document::new();
            terrain.add(&mut document, &patch, &thinned)?;
            water.add(&mut document, &patch, &thinned, inland_water.as_ref())?;
            objects::add(&mut document, &patch, &thinned, &stands, form);
            objects::add_bridges(&mut document, &patch, &bridges);
            objects::add_sites(&mut document, &patch, &thinned, &land.sites);
            document.write(out)
        })?;
    }
    let mut notes = vec![format!(
        "  its ground has {vertices} vertices, and is at most {greatest_distance:.3} above or below the true heights"
    )];
    if options.mesh_error.is_some() && greatest_distance > tolerance + Fixed(1).to_f64() {
        notes.push(
            "  warning: it ran out of vertices first: raise the option `mesh`, or use the option `tiles`"
                .into(),
        );
    }
    if options.mesh_objects == MeshObjects::Auto && form == MeshObjects::Merged {
        notes.push(format!(
            "  its {object_count} objects are merged, as simple models: the option `mesh_objects` has other forms"
        ));
    }
    Ok(notes)
}
