//! The sizes and the numbers for Unreal's New Landscape dialog.
//!
//! A landscape is a grid of square components, all of one size, so each side has a whole number of components' quads and
//! one point more. Unreal pads a heightmap of any other size.
//!
//! Unreal 5 reads tiles as one heightmap. It lays them end to end, with no shared edge, and takes them all to be as large
//! as the first. So it is their sum that must be a landscape's size.

use std::path::Path;

use glam::{DVec2, DVec3, UVec2};
use serde_json::json;

use super::surface::Diagonal;
use super::{Conventions, Layout, Settings};
use crate::base::{Result, Size, refuse};
use crate::formats::raster::{Encoding, TOP_CODE};
use crate::formats::tiling::Tiling;
use crate::formats::{Notes, Options};

pub(super) const CONVENTIONS: Conventions = Conventions {
    height_file: "height.png",
    // Unreal's normal maps have green towards the south.
    normal_encoding: Encoding::ColourWithGreenInverted,
    colour_encoding: Encoding::Colour,
    diagonal: Diagonal::NorthWestToSouthEast,
    directions: DVec3::AXES,
    turn: 360.0,
    axes_in_words: "x east, y south, z up, from the north-west corner; yaw in degrees",
    // A data table takes its first column as the row's unique name.
    numbers_csv_rows: true,
};

/// The sides, in points, that Epic recommends.
const RECOMMENDED_SIDES: [u32; 7] = [127, 253, 505, 1009, 2017, 4033, 8129];
/// The quads along a component's side, which is one or two sections of 7, 15, 31, 63, 127 or 255.
const COMPONENT_QUADS: [u32; 12] = [7, 14, 15, 30, 31, 62, 63, 126, 127, 254, 255, 510];
/// The most components along a side that Unreal 5 takes.
const MAX_COMPONENTS: u32 = 256;
/// The most components along a side that Unreal 4 takes, and that a recommended size has.
const MAX_RECOMMENDED_COMPONENTS: u32 = 32;

/// Unreal's unit is the centimetre, and our lengths are taken to be metres.
const CENTIMETRES_PER_METRE: f64 = 100.0;
/// The 16-bit code that lies at the height of the landscape's location.
const MIDDLE_CODE: f64 = 32_768.0;
/// How many codes make one centimetre, at a Z scale of 1.
const CODES_PER_CENTIMETRE: f64 = 128.0;

/// Chooses a landscape's size for a grid of size `from`, and cuts it into equal tiles.
pub(super) fn layout(from: Size, options: &Options) -> Result<Layout> {
    let tiles = UVec2::from(options.tiles);
    let size = match options.engine_size {
        Some(tile_side) => chosen_size(from, tiles, tile_side)?,
        None => default_size(from, tiles)?,
    };
    Ok(Layout { size, padded_size: size, tiling: Tiling::new(size, options.tiles, false) })
}

/// The next size that loses no detail. It is a recommended one unless there are tiles, which few of those divide into.
fn default_size(from: Size, tiles: UVec2) -> Result<Size> {
    let mut wanted = from.sides();
    let mut divisors = tiles;
    if tiles == UVec2::ONE {
        let [.., largest] = RECOMMENDED_SIDES;
        wanted =
            wanted.map(|side| RECOMMENDED_SIDES.into_iter().find(|next| *next >= side).unwrap_or(largest));
    } else if from.width == from.height {
        // A square grid stays square if both counts of tiles divide both sides.
        let common = (1..=tiles.y).map(|times| times * tiles.x).find(|count| count.is_multiple_of(tiles.y));
        divisors = UVec2::splat(common.unwrap_or(tiles.element_product()));
    }
    let Some(size) = best_size(wanted, divisors, |_| true).or_else(|| best_size(wanted, tiles, |_| true))
    else {
        refuse!("no size that unreal takes can be cut into {}x{} equal tiles: use fewer", tiles.x, tiles.y);
    };
    Ok(size)
}

/// The size at which the longer side of each tile has `tile_side` points.
fn chosen_size(from: Size, tiles: UVec2, tile_side: u32) -> Result<Size> {
    let tile_spans = from.spans() / tiles.as_dvec2();
    let longer = usize::from(tile_spans.y > tile_spans.x);
    let size_for = |tile_side: u32| {
        let side = tile_side.checked_mul(tiles[longer]).filter(|side| *side >= 2)?;
        let spans = from.spans() * f64::from(side - 1) / from.spans()[longer];
        let wanted = (spans + 1.0).round().as_uvec2().max(2 * tiles);
        best_size(wanted, tiles, |sides| sides[longer] == side)
    };
    if let Some(size) = size_for(tile_side) {
        return Ok(size);
    }

    let most = Size::MAX_HEIGHTS_SIDE / tiles[longer];
    let is_taken = |side: &u32| size_for(*side).is_some();
    let below = (2..tile_side.min(most + 1)).rev().find(is_taken);
    let above = (tile_side..=most).find(is_taken);
    let mut others = Vec::from_iter(below.into_iter().chain(above));
    let mut tiled = format!(" for each of {}x{} tiles, which it lays end to end", tiles.x, tiles.y);
    if tiles == UVec2::ONE {
        others = RECOMMENDED_SIDES.into();
        tiled.clear();
    }
    if others.is_empty() {
        refuse!("unreal takes no size{tiled}: use fewer");
    }
    let others = Vec::from_iter(others.iter().map(u32::to_string)).join(", ");
    refuse!("unreal does not take a size of {tile_side}{tiled}: give one such as {others}")
}

/// The landscape size that best holds `wanted` points, of those that `is_allowed` accepts and whose sides are multiples
/// of `divisors`. It prefers the size that loses the least detail, then one with few components, and then a small one.
fn best_size(wanted: UVec2, divisors: UVec2, is_allowed: impl Fn(UVec2) -> bool) -> Option<Size> {
    let candidates = COMPONENT_QUADS.into_iter().filter_map(|quads| {
        let width = next_side(quads, wanted.x, divisors.x)?;
        let height = next_side(quads, wanted.y, divisors.y)?;
        Some((quads, Size { width, height }))
    });
    let allowed = candidates.filter(|(_, size)| is_allowed(size.sides()));
    let (_, size) = allowed.min_by_key(|(quads, size)| {
        let points_lost = wanted.saturating_sub(size.sides()).element_sum();
        let components = size.sides().max_element() / quads;
        (points_lost, components.max(MAX_RECOMMENDED_COMPONENTS), size.area())
    })?;
    Some(size)
}

/// The first side of at least `wanted` points, or else the longest, that is a row of components of this many `quads` and
/// a multiple of `divisor`.
fn next_side(quads: u32, wanted: u32, divisor: u32) -> Option<u32> {
    let sides = (1..=MAX_COMPONENTS).map(|components| components * quads + 1);
    let mut sides = sides.filter(|side| *side <= Size::MAX_HEIGHTS_SIDE && side.is_multiple_of(divisor));
    sides.clone().find(|side| *side >= wanted).or_else(|| sides.next_back())
}

/// The dialog's numbers, which put the north-west corner at the origin. `spacing` is the distance between points and
/// `[min, max]` are the heights of the first and last codes, all in metres.
pub(super) fn settings(layout: &Layout, spacing: DVec2, [min, max]: [f64; 2]) -> Settings {
    let step = CENTIMETRES_PER_METRE * spacing;
    let centimetres_per_code = CENTIMETRES_PER_METRE * (max - min) / TOP_CODE;
    // The dialog's location is the landscape's centre, in whole quads from its corner. Its Y scale is tied to its X scale.
    let centre = (layout.size.spans() / 2.0).floor() * step.x;
    let dialog = json!({
        "location_x": centre.x,
        "location_y": centre.y,
        "location_z": CENTIMETRES_PER_METRE * min + MIDDLE_CODE * centimetres_per_code,
        "scale_x": step.x,
        "scale_y": step.y,
        "scale_z": CODES_PER_CENTIMETRE * centimetres_per_code,
    });

    let mut notes = Notes::new();
    // The engine keeps less precision than this, so two scales that are equal as 32-bit floats need no note.
    if step.x as f32 != step.y as f32 {
        notes.push(
            "  note: Unreal's dialog ties its Y scale to its X scale, and location_y allows for that: give it scale_x, \
             and set scale_y on the landscape once it is made"
                .into(),
        );
    }
    // Whether half of an odd count of quads is rounded down is a detail that may differ between Unreal's versions.
    if layout.size.spans() % 2.0 != DVec2::ZERO {
        notes.push(
            "  note: once the landscape is made, its own X and Y should be 0; set them so if they are half a quad off"
                .into(),
        );
    }
    let tiles = layout.tiling.tiles().map(|tile| {
        let mut facts = tile.facts(Path::new(CONVENTIONS.height_file));
        facts["position"] = json!((tile.corner() * step).to_array());
        facts
    });
    let tiles = tiles.collect();
    Settings { dialog, tiles, step, height_scale: CENTIMETRES_PER_METRE, north_west: DVec3::ZERO, notes }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether Unreal 5 finds components that fit exactly, by trying each section size with one section and with two.
    fn is_a_landscape(size: Size) -> bool {
        let quads = (3..=8).flat_map(|power| [1, 2].map(|sections| sections * ((1u32 << power) - 1)));
        let fits = |quads: u32, side: u32| (side - 1).is_multiple_of(quads) && (side - 1) / quads <= 256;
        quads.into_iter().any(|quads| fits(quads, size.width) && fits(quads, size.height))
    }

    #[test]
    fn every_default_size_is_a_landscape_of_equal_tiles_that_loses_no_detail() {
        let sides = [16, 100, 127, 513, 1025, 3601, 4097, 8129, 16_385];
        for (width, height) in sides.into_iter().flat_map(|width| sides.map(|height| (width, height))) {
            for tiles in [[1, 1], [2, 2], [2, 1], [3, 2], [4, 4], [7, 5], [8, 8]] {
                let from = Size { width, height };
                let Layout { size, tiling, .. } =
                    layout(from, &Options { tiles, ..Options::default() }).unwrap();
                let case = format!("{from} in {tiles:?} tiles became {size}");
                assert!(is_a_landscape(size), "{case}");
                let tile_size = (size.sides() / UVec2::from(tiles)).to_array();
                assert!(tiling.tiles().all(|tile| tile.size() == tile_size), "{case}");
                // The default for one file stops at the largest recommended side, and for tiles near our longest side.
                let most = if tiles == [1, 1] { 8129 } else { 14_000 };
                assert!(size.sides().cmpge(from.sides().min(UVec2::splat(most))).all(), "{case}");
                assert!(width != height || size.width == size.height, "{case}");
            }
        }
    }
}
