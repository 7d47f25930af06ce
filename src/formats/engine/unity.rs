//! The sizes and the numbers for Unity's Import Raw dialog, and the splat map for its Terrain Tools.
//!
//! Each tile is a terrain of its own. It is square, has 2ⁿ+1 points a side, and shares its edges with its neighbours.

use std::path::Path;

use glam::{DVec2, DVec3, UVec2};
use serde_json::json;

use super::surface::Diagonal;
use super::{Conventions, Layout, Settings};
use crate::base::{Result, Size, Transaction, refuse};
use crate::compute::{Executor, Field, ResampleBytes};
use crate::formats::raster::{self, Encoding};
use crate::formats::tiling::Tiling;
use crate::formats::{Notes, Options};

pub(super) const CONVENTIONS: Conventions = Conventions {
    height_file: "height.raw",
    normal_encoding: Encoding::Colour,
    colour_encoding: Encoding::Colour,
    diagonal: Diagonal::SouthWestToNorthEast,
    directions: [DVec3::X, DVec3::NEG_Z, DVec3::Y],
    turn: 360.0,
    axes_in_words: "x east, y up, z north, from the south-west corner; yaw in degrees",
    numbers_csv_rows: false,
};

/// The heightmap resolutions that a terrain may have.
const SIDES: [u32; 8] = [33, 65, 129, 257, 513, 1025, 2049, 4097];

/// Chooses the side of each terrain, for a grid of size `from`.
pub(super) fn layout(from: Size, options: &Options) -> Result<Layout> {
    let tiles = UVec2::from(options.tiles);
    let fits = |side: &u32| joined(*side, tiles).sides().max_element() <= Size::MAX_HEIGHTS_SIDE;
    let tile_side = match options.engine_size {
        Some(side) if SIDES.contains(&side) => side,
        Some(side) => {
            let sides = SIDES.map(|side| side.to_string()).join(", ");
            refuse!("unity does not take a size of {side}: give one such as {sides}");
        }
        None => {
            // The default is the next side that loses no detail, or else the largest that fits.
            let wanted = (from.spans() / tiles.as_dvec2()).max_element().ceil() as u32 + 1;
            let mut fitting = SIDES.into_iter().filter(fits);
            fitting.clone().find(|side| *side >= wanted).or_else(|| fitting.next_back()).unwrap_or(SIDES[0])
        }
    };
    let size = joined(tile_side, tiles);
    if !fits(&tile_side) {
        let most = Size::MAX_HEIGHTS_SIDE;
        refuse!("unity's tiles would come to {size}, and the limit is {most}: use fewer or smaller");
    }
    Ok(Layout { size, padded_size: size, tiling: Tiling::new(size, options.tiles, true) })
}

/// The size of a grid of square tiles that share their edges.
fn joined(tile_side: u32, tiles: UVec2) -> Size {
    let [width, height] = (tiles * (tile_side - 1) + 1).to_array();
    Size { width, height }
}

/// The points along each side of one terrain.
fn resolution(layout: &Layout) -> u32 {
    layout.tiling.0[0][0].len() as u32
}

/// The dialog's numbers for each terrain. `spacing` is the distance between points and `[min, max]` are the heights of
/// the first and last codes, all in metres.
pub(super) fn settings(layout: &Layout, spacing: DVec2, [min, max]: [f64; 2]) -> Settings {
    let extent = spacing * f64::from(resolution(layout) - 1);
    let dialog = json!({
        "depth": "Bit 16",
        "resolution": resolution(layout),
        "byte_order": "Windows",
        "flip_vertically": false,
        "terrain_size_x": extent.x,
        "terrain_size_y": max - min,
        "terrain_size_z": extent.y,
        "position_y": min,
    });
    let tiles = layout.tiling.tiles().map(|tile| {
        // A terrain is placed by its south-west corner.
        let rows_to_the_south = layout.size.height as usize - tile.area[1].end;
        let mut facts = tile.facts(Path::new(CONVENTIONS.height_file));
        facts["position"] = json!([tile.corner().x * spacing.x, rows_to_the_south as f64 * spacing.y]);
        facts
    });
    let north_west = DVec3::Z * layout.size.spans().y * spacing.y;
    Settings {
        dialog,
        tiles: tiles.collect(),
        step: spacing,
        height_scale: 1.0,
        north_west,
        notes: Notes::new(),
    }
}

/// Writes each terrain's splat map as Terrain Tools takes it: 2ⁿ pixels a side, with a fourth layer's weight in alpha.
///
/// The terrain's shader puts the centres of the outer pixels on the terrain's edges, as resampling does.
pub(super) async fn save_splat(
    layout: &Layout,
    splat: &Field,
    executor: &mut Executor,
    path: &Path,
    out: &mut Transaction,
) -> Result<()> {
    let tiles = layout.tiling.counts();
    let size = joined(resolution(layout) - 1, tiles.into());
    let resampled = executor.make(&ResampleBytes, &[splat], size).await?;
    let tiling = Tiling::new(size, tiles, true);
    raster::save(&*resampled.read().await?, Encoding::ColourWithAlpha(0), path, &tiling, out)
}
