//! The sizes and the numbers for the importer of Godot's Terrain3D, and the files that only Godot needs.
//!
//! Terrain3D keeps its ground in square regions that share no edge. Its importer fills what an image leaves of a region
//! with height 0, which makes a cliff. So each file that it imports covers whole regions, in one of two ways:
//!
//! - A grid that has one point too many each way, as one of 2ⁿ+1 has, is resampled to fit.
//! - Any other grid keeps its points. Its last row and column are repeated to the end of their regions, and a control map
//!   marks that margin as a hole, which is not drawn and has no collision.
//!
//! The importer's position is in metres up to Terrain3D 1.0.2, and in points after it. The two agree while the vertex
//! spacing is 1, so the user is told to set the spacing after importing.

use std::f32::consts::TAU;
use std::io::Write;
use std::path::{Path, PathBuf};

use glam::{DVec2, DVec3, UVec2};
use serde_json::json;

use super::scenery::OBJECTS_CSV;
use super::surface::Diagonal;
use super::{Conventions, Layout, Settings};
use crate::base::{Files, Grid, Packing, Result, Size, Transaction, files, refuse};
use crate::formats::manifest::Listing;
use crate::formats::raster::{self, Encoding};
use crate::formats::tiling::Tiling;
use crate::formats::{Notes, Options};
use crate::import::heightmap::ENGINE_MANIFEST;

pub(super) const CONVENTIONS: Conventions = Conventions {
    height_file: "height.exr",
    normal_encoding: Encoding::Colour,
    // Terrain3D adds a colour map's alpha, less a half, to the ground's roughness.
    colour_encoding: Encoding::ColourWithAlpha(128),
    diagonal: Diagonal::NorthWestToSouthEast,
    directions: [DVec3::X, DVec3::Z, DVec3::Y],
    turn: -TAU,
    axes_in_words: "x east, y up, z south, with the north-west corner at import_position times vertex_spacing; \
                    yaw in radians",
    numbers_csv_rows: false,
};

/// The sides of a region, in points, in our order of preference. The first is Terrain3D's default.
const REGION_SIZES: [u32; 5] = [256, 128, MIN_REGION_SIZE, 512, 1024];
/// The side of Terrain3D's smallest region, in points.
const MIN_REGION_SIZE: u32 = 64;
/// How many regions there is room for, east or south of the origin.
const MAX_REGIONS: u32 = 16;
/// The longest side, in points. A square of this side is also the largest image that Godot loads.
const MAX_SIDE: u32 = 16_384;
/// The importer holds its position to this distance from the origin.
const FARTHEST_IMPORT_POSITION: i64 = 8192;

/// The least and the greatest `vertex_spacing`, in metres.
const SPACING_LIMITS: [f64; 2] = [0.25, 100.0];
/// The inspector of Terrain3D 1.0.2 rounds `vertex_spacing` to twentieths.
const SPACING_STEPS_PER_METRE: f64 = 20.0;
/// Godot's inspector rounds `import_scale` to thousandths.
const SCALE_STEPS: f64 = 1000.0;
/// Heights stay true if the spacing changes the ground's width by less than this fraction, which no slope would show.
const NEGLIGIBLE_CHANGE: f64 = 0.005;

/// The name of the control map, which holds a word of flags for each point.
const CONTROL: &str = "control.exr";
/// The bit of a control map that lets Terrain3D choose a point's textures. It is set in a new region.
const AUTOSHADER_BIT: u32 = 1;
/// The bit of a control map that makes a point a hole.
const HOLE_BIT: u32 = 1 << 2;
/// The import settings that make Godot leave a file as it is. Without them it takes a CSV for a translation table.
const KEEP_SETTINGS: &str = "[remap]\n\nimporter=\"keep\"\n";

/// Chooses the size for a grid of size `from`, and cuts it between regions.
pub(super) fn layout(from: Size, options: &Options) -> Result<Layout> {
    let tiles = UVec2::from(options.tiles);
    let longer = from.sides().max_element();
    let size = if let Some(tile_side) = options.engine_size {
        let tiles_along = tiles[usize::from(from.height > from.width)];
        let most = MAX_SIDE / tiles_along;
        if !(2..=most).contains(&tile_side) {
            refuse!("godot does not take a size of {tile_side}: give one from 2 to {most}");
        }
        from.scaled(tile_side * tiles_along)
    } else {
        let smaller = from.scaled((longer - 1).max(2));
        let fills_regions = region_size(smaller, tiles).is_ok_and(|region| !has_margin(smaller, region));
        if fills_regions || longer > MAX_SIDE { smaller } else { from }
    };
    let region = region_size(size, tiles)?;
    let [width, height] = regions(size, region).to_array();
    let padded = Tiling::new(Size { width, height }, options.tiles, false).magnified(region as usize);
    Ok(Layout { size, padded_size: padded.size(), tiling: padded.ending_at(size) })
}

/// How many regions a ground takes, across and down.
fn regions(size: Size, region: u32) -> UVec2 {
    size.sides().map(|side| side.div_ceil(region))
}

/// Whether a ground leaves part of its last regions empty.
fn has_margin(size: Size, region: u32) -> bool {
    size.sides() % region != UVec2::ZERO
}

/// The side of the regions, in points, for a ground of this size. It prefers a side that leaves no margin, then one that
/// gives equal tiles, and then one that is no larger than the ground needs.
fn region_size(size: Size, tiles: UVec2) -> Result<u32> {
    // Each tile needs a region with some ground in it, which takes two points.
    let fits = |region: &u32| {
        let with_ground = (size.sides() - 1).map(|cells| cells.div_ceil(*region));
        regions(size, *region).max_element() <= MAX_REGIONS && with_ground.cmpge(tiles).all()
    };
    let best = REGION_SIZES.into_iter().filter(fits).min_by_key(|region| {
        let has_unequal_tiles = regions(size, *region) % tiles != UVec2::ZERO;
        let excess = region.saturating_sub(size.sides().max_element().next_power_of_two());
        (has_margin(size, *region), has_unequal_tiles, excess)
    });
    let Some(region) = best else {
        let least = size.sides().max_element().div_ceil(MAX_REGIONS).next_power_of_two().max(MIN_REGION_SIZE);
        refuse!(
            "godot's {}x{} tiles do not fit a ground of {size}: each needs a region of its own, and this ground's \
             regions have at least {least} points a side; use fewer tiles",
            tiles.x,
            tiles.y
        );
    };
    Ok(region)
}

/// Whether there is a margin, which only a control map can hide.
fn needs_control_map(layout: &Layout) -> bool {
    layout.padded_size != layout.size
}

/// The importer's numbers. `spacing` is the distance between points, in metres.
pub(super) fn settings(layout: &Layout, spacing: DVec2) -> Result<Settings> {
    let mut notes = vec!["  note: import with a vertex_spacing of 1, and set it afterwards".to_owned()];
    let true_spacing = spacing[usize::from(layout.size.height > layout.size.width)];
    let [least, most] = SPACING_LIMITS;
    let vertex_spacing =
        (true_spacing.clamp(least, most) * SPACING_STEPS_PER_METRE).round() / SPACING_STEPS_PER_METRE;
    let mut import_scale = 1.0;
    let width_scale = vertex_spacing / true_spacing;
    if (width_scale - 1.0).abs() >= NEGLIGIBLE_CHANGE {
        import_scale = (width_scale * SCALE_STEPS).round().max(1.0) / SCALE_STEPS;
        let kind = if (least..=most).contains(&true_spacing) { "note" } else { "warning" };
        notes.push(format!(
            "  {kind}: Terrain3D's spacing is from {least} to {most} in steps of 0.05, and not {true_spacing}, so \
             these settings keep the shape at {import_scale} times the size"
        ));
    }

    // The ground moves west or north of the origin only as far as it must, for its last tile to be in the importer's reach.
    let origin = layout.tiling.0.each_ref().map(|cuts| {
        let last_start = cuts.last().map_or(0, |cut| cut.start as i64);
        (FARTHEST_IMPORT_POSITION - last_start).min(0)
    });
    let mut dialog = json!({
        "region_size": region_size(layout.size, layout.tiling.counts().into())?,
        "import_position": origin,
        "import_scale": import_scale,
        "height_offset": 0,
        "vertex_spacing": vertex_spacing,
        // The material's default background is a plain at height 0, with a cliff up to the regions.
        "world_background": "None",
    });
    if needs_control_map(layout) {
        dialog["control_file_name"] = CONTROL.into();
        notes.push(format!(
            "  note: import {CONTROL} too, which hides the margin that fills the last regions"
        ));
    }
    if !layout.tiling.is_whole() {
        notes.push(format!("  note: {ENGINE_MANIFEST} has each tile's own import_position"));
    }
    let tiles = layout.tiling.tiles().map(|tile| {
        let import_position = [0, 1].map(|axis| origin[axis] + tile.area[axis].start as i64);
        let mut facts = tile.facts(Path::new(CONVENTIONS.height_file));
        facts["position"] = json!(import_position.map(|points| points as f64 * vertex_spacing));
        facts["import_position"] = json!(import_position);
        facts
    });
    Ok(Settings {
        dialog,
        tiles: tiles.collect(),
        step: DVec2::splat(vertex_spacing),
        height_scale: import_scale,
        north_west: DVec3::new(origin[0] as f64, 0.0, origin[1] as f64) * vertex_spacing,
        notes,
    })
}

/// The files that [`save_extras`] would write.
pub(super) fn extra_paths(layout: &Layout, folder: &Path, files: &Files) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    if needs_control_map(layout) {
        paths.extend(layout.tiling.paths(&folder.join(CONTROL)));
    }
    if may_write_csv_settings(folder, files) {
        paths.push(csv_settings_path(folder));
    }
    paths
}

/// Writes the control map if there is a margin to hide, and the import settings of the objects' CSV.
pub(super) fn save_extras(layout: &Layout, folder: &Path, out: &mut Transaction) -> Result<Notes> {
    if needs_control_map(layout) {
        raster::save(
            &control_map(layout)?,
            Encoding::ExrBits,
            &folder.join(CONTROL),
            &layout.padded_tiling(),
            out,
        )?;
    }
    let path = csv_settings_path(folder);
    let mut notes = Notes::new();
    if may_write_csv_settings(folder, &out.files) {
        out.write(&path, |out| out.write_all(KEEP_SETTINGS.as_bytes()))?;
    } else if asks_for_translation(&path, &out.files) {
        notes.push(format!(
            "  warning: {} makes Godot take the objects for translations: delete it and export again",
            path.display()
        ));
    }
    Ok(notes)
}

/// Terrain3D's control word for each point of the files: a new region's on the ground, and a hole beyond it.
fn control_map(layout: &Layout) -> Result<Grid> {
    let mut control = Grid::zeros(layout.padded_size, Packing::WORD)?;
    control.words.fill(AUTOSHADER_BIT | HOLE_BIT);
    let rows = control.words.chunks_exact_mut(control.size.width as usize);
    for row in rows.take(layout.size.height as usize) {
        row[..layout.size.width as usize].fill(AUTOSHADER_BIT);
    }
    Ok(control)
}

/// The file in which Godot keeps the import settings of the objects' CSV.
fn csv_settings_path(folder: &Path) -> PathBuf {
    folder.join(OBJECTS_CSV).with_added_extension("import")
}

/// Whether the CSV has no import settings, or has ours unchanged. Any others are Godot's or the user's, and stay.
fn may_write_csv_settings(folder: &Path, files: &Files) -> bool {
    let path = csv_settings_path(folder);
    if !files.exists(&path) {
        return true;
    }
    // While another run commits, its files and its manifest disagree for a moment.
    let _lock = files.storage.lock(folder);
    Listing::read(files, &folder.join(ENGINE_MANIFEST)).has_unchanged(files, &path)
}

/// Whether a file of Godot's import settings names the importer of translation tables.
fn asks_for_translation(settings: &Path, files: &Files) -> bool {
    // Only a plain file has a digest. Reading a pipe would wait for its writer.
    files.storage.digest(settings).is_ok()
        && files
            .read_text(settings, files::MAX_INPUT_BYTES)
            .is_ok_and(|text| text.contains("\"csv_translation\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// These grids are too large to export in a test, so this checks their numbers against the importer's limits.
    #[test]
    fn every_tile_of_a_large_ground_is_whole_regions_within_the_importers_reach() {
        let sides = [4096, 4097, 4100, 8129, 8193, 12_000, 16_384, 16_385];
        for (width, height) in sides.into_iter().flat_map(|width| sides.map(|height| (width, height))) {
            for tiles in [[1, 1], [2, 2], [3, 1], [4, 4], [4, 3]] {
                let from = Size { width, height };
                let layout = layout(from, &Options { tiles, ..Options::default() }).unwrap();
                let settings = settings(&layout, DVec2::splat(30.0)).unwrap();
                let region = settings.dialog["region_size"].as_i64().unwrap();
                assert!(from.sides().max_element() - layout.size.sides().max_element() <= 1);
                for (tile, facts) in layout.padded_tiling().tiles().zip(&settings.tiles) {
                    for (axis, range) in tile.area.iter().enumerate() {
                        let case = format!("{from} in {tiles:?} tiles: {facts}");
                        let position = facts["import_position"][axis].as_i64().unwrap();
                        let [start, side] = [range.start, range.len()].map(|points| points as i64);
                        assert!(position % region == 0 && side % region == 0 && side <= 16_384, "{case}");
                        assert!(position.abs() <= 8192, "{case}");
                        assert!(-16 * region <= position && position + side <= 16 * region, "{case}");
                        // Objects are placed from `north_west`, so the tiles must be too.
                        let corner = settings.north_west[2 * axis];
                        assert_eq!(corner + 30.0 * start as f64, 30.0 * position as f64, "{case}");
                    }
                }
            }
        }
    }
}
