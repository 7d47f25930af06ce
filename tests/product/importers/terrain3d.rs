//! Terrain3D's importer, after `importer.gd` and `Terrain3DData::import_images`, and Godot's import settings.
//!
//! Imports are made at a vertex spacing of 1, as the export says. Versions 1.0.2 and later then differ only for an image
//! that does not cover whole regions, or is beyond their limits, and both are checked here.

use glam::{DVec2, Vec3Swizzles};
use serde_json::json;

use super::{Exported, Landscape, Patch};
use crate::support::{Folder, flattened, stderr};

/// The value of a control word in a new region.
const DEFAULT_CONTROL: u32 = 1;
/// The bit of a control word that makes its point a hole, which is not drawn.
const HOLE_BIT: u32 = 4;

/// The rows of an EXR's red channel, for its whole data window, as Godot loads it.
fn red_rows(folder: &Folder, name: &str) -> Vec<Vec<f32>> {
    folder.exr_channels(name).remove("R").unwrap()
}

/// Checks that a colour map is the size of its heightmap, and that its alpha adds no roughness to the ground.
fn check_colour_map(folder: &Folder, name: &str, size: [usize; 2]) {
    let (info, pixels) = folder.png(name);
    assert_eq!([info.width, info.height].map(|side| side as usize), size);
    assert_eq!(info.color_type, png::ColorType::Rgba);
    let added_roughness = |pixel: &[u8]| 2.0 * (f64::from(pixel[3]) / 255.0 - 0.5);
    assert!(pixels.chunks(4).all(|pixel| added_roughness(pixel).abs() < 0.005));
}

/// Builds the ground as Terrain3D would, and checks that the export keeps to its limits. Terrain3D stores the
/// ground in square *regions*, and has a *control word* of flags for each point.
fn import(exported: &Exported) -> Landscape {
    let Exported { folder, facts, .. } = exported;
    let region = exported.number("region_size") as usize;
    assert!([64, 128, 256, 512, 1024, 2048].contains(&region));
    assert_eq!(facts["world_background"], "None", "any other draws a cliff round the regions");
    // The inspector rounds what is typed into it.
    let spacing = (exported.number("vertex_spacing") / 0.05).round().clamp(5.0, 2000.0) * 0.05;
    let scale = (exported.number("import_scale") / 0.001).round() * 0.001;

    let whole = json!([{ "name": "height.exr", "import_position": facts["import_position"] }]);
    let mut rows: Vec<Vec<f64>> = Vec::new();
    for tile in facts.get("tiles").unwrap_or(&whole).as_array().unwrap() {
        let name = tile["name"].as_str().unwrap();
        let heights = red_rows(folder, &format!("e/{name}"));
        let size = [heights[0].len(), heights.len()];
        let [left, top] = [0, 1].map(|axis| tile["import_position"][axis].as_u64().unwrap() as usize);
        for (start, side) in [left, top].into_iter().zip(size) {
            assert!(start.is_multiple_of(region) && side.is_multiple_of(region), "{name} would get a cliff");
            assert!(start <= 8192 && start + side <= 16 * region, "{name} is out of reach");
        }

        let colour_name = name.replace("height", "colour").replace("exr", "png");
        check_colour_map(folder, &format!("e/{colour_name}"), size);

        let control = facts.get("control_file_name").map(|whole| {
            let stem = whole.as_str().unwrap().trim_end_matches(".exr");
            red_rows(folder, &format!("e/{}", name.replace("height", stem)))
        });
        rows.resize(rows.len().max(top + size[1]), Vec::new());
        for (y, heights) in heights.iter().enumerate() {
            let row = &mut rows[top + y];
            assert_eq!(row.len(), left, "{name} does not meet its neighbour");
            for (x, height) in heights.iter().enumerate() {
                let word = control.as_ref().map_or(DEFAULT_CONTROL, |control| control[y][x].to_bits());
                assert_eq!(word & !HOLE_BIT, DEFAULT_CONTROL);
                let height = f64::from(*height) * scale + exported.number("height_offset");
                row.push(if word & HOLE_BIT == 0 { height } else { f64::NAN });
            }
        }
    }

    // Every point that is not a hole is drawn, so those points must fill a rectangle.
    let drawn_in = |row: &Vec<f64>| row.iter().filter(|height| !height.is_nan()).count();
    let drawn = [drawn_in(&rows[0]), rows.iter().filter(|row| drawn_in(row) > 0).count()];
    assert_eq!(rows.iter().map(drawn_in).sum::<usize>(), drawn[0] * drawn[1]);
    Landscape {
        patches: vec![Patch { corner: DVec2::ZERO, step: DVec2::splat(spacing), rows }],
        corners: [DVec2::ZERO, DVec2::from(drawn.map(|side| (side - 1) as f64)) * spacing],
        height_last: |position| position.xzy(),
        unit: scale,
        tolerance: 0.0005,
    }
}

#[test]
fn objects_and_lines_land_on_terrain3ds_regions() {
    for (size, arguments, has_margin) in [
        ([65, 65], "", false),
        ([129, 65], "--tiles 2x1", false),
        ([80, 50], "", true),
        ([140, 70], "--tiles 2x2", true),
        ([80, 50], "--engine-size 60", true),
    ] {
        let exported = Exported::new("godot", size, arguments);
        assert_eq!(exported.facts.get("control_file_name").is_some(), has_margin, "{}", exported.arguments);
        exported.assert_lands_on(&import(&exported));
    }
}

#[test]
fn a_side_of_more_than_16_regions_gets_larger_ones_and_tiles_too_small_for_one_are_refused() {
    let folder = Folder::new();
    folder.run("run --backend cpu --size 4160x64 --step random -o godot=e");
    let facts = folder.read_json("e/import.json");
    assert_eq!(folder.png("e/colour.png").0.width, 9 * 512);
    assert_eq!(flattened(&json!([facts["region_size"], facts["import_position"]])), [512.0, 0.0, 0.0]);
    folder.refuses("run --size 64 --step random --tiles 2x2 -o godot=small", &["2x2", "64 points", "fewer"]);
}

#[test]
fn godot_is_told_to_keep_the_csv_unless_it_has_settings_already() {
    const SETTINGS: &str = "e/objects.csv.import";
    let folder = Folder::new();
    let export = || stderr(&folder.run("run --backend cpu --size 16 --step noise -o godot=e"));
    for _ in 0..2 {
        export();
        assert_eq!(folder.text(SETTINGS), "[remap]\n\nimporter=\"keep\"\n");
    }

    // Godot adds settings for each picture, and rewrites the CSV's when the user chooses another importer.
    folder.write("e/height.exr.import", "Godot's");
    for (importer, draws_a_warning) in [("skip", false), ("csv_translation", true)] {
        let chosen = format!("[remap]\n\nimporter=\"{importer}\"\n");
        folder.write(SETTINGS, &chosen);
        for _ in 0..2 {
            assert_eq!(export().contains("objects.csv.import"), draws_a_warning);
            assert_eq!(folder.text(SETTINGS), chosen);
        }
    }
    assert_eq!(folder.text("e/height.exr.import"), "Godot's");
}
