//! Unreal 5's New Landscape dialog, after `FLandscapeTiledImage`, `ChooseBestComponentSizeForImport`,
//! `OnCreateButtonClicked` and `LandscapeDataAccess`.

use glam::DVec2;

use super::{Exported, Landscape, Patch};
use crate::support::Folder;

/// The rows of a 16-bit grey PNG.
fn codes(folder: &Folder, name: &str) -> Vec<Vec<u16>> {
    let (info, bytes) = folder.png(name);
    let row = |bytes: &[u8]| bytes.as_chunks().0.iter().map(|pair| u16::from_be_bytes(*pair)).collect();
    bytes.chunks(2 * info.width as usize).map(row).collect()
}

/// The heightmap, or its tiles laid end to end. Unreal finds tiles by their names, and takes all to have one size.
fn joined_codes(folder: &Folder) -> Vec<Vec<u16>> {
    if folder.path("e/height.png").exists() {
        return codes(folder, "e/height.png");
    }
    let name = |x: usize, y: usize| format!("e/height_x{x}_y{y}.png");
    let first = codes(folder, &name(0, 0));
    let mut rows = Vec::new();
    for y in (0..).take_while(|y| folder.path(&name(0, *y)).exists()) {
        let mut band = vec![Vec::new(); first.len()];
        for x in (0..).take_while(|x| folder.path(&name(*x, y)).exists()) {
            let tile = codes(folder, &name(x, y));
            assert_eq!([tile[0].len(), tile.len()], [first[0].len(), first.len()]);
            for (row, part) in band.iter_mut().zip(tile) {
                row.extend(part);
            }
        }
        rows.extend(band);
    }
    rows
}

/// Builds the landscape as Unreal would, in centimetres, and checks that Unreal takes its size with no
/// padding.
fn import(exported: &Exported) -> Landscape {
    let codes = joined_codes(&exported.folder);
    let quads = [codes[0].len() - 1, codes.len() - 1];
    // A quad is a cell. A landscape is up to 256 square components each way, and a component is one or two
    // sections.
    let mut components = [7, 15, 31, 63, 127, 255].into_iter().flat_map(|section| [section, 2 * section]);
    assert!(
        components.any(|each| quads.iter().all(|side| side.is_multiple_of(each) && side / each <= 256)),
        "Unreal would pad {quads:?} quads"
    );

    // The dialog ties the Y scale to the X scale, and halves the quads as whole numbers to find the corner.
    let location = DVec2::from(["location_x", "location_y"].map(|key| exported.number(key)));
    let corner = location - DVec2::from(quads.map(|side| (side / 2) as f64)) * exported.number("scale_x");
    // The user then gives the landscape its own Y scale.
    let step = DVec2::from(["scale_x", "scale_y"].map(|key| exported.number(key)));
    let [location_z, scale_z] = ["location_z", "scale_z"].map(|key| exported.number(key));
    let height = |code: &u16| location_z + (f64::from(*code) - 32_768.0) / 128.0 * scale_z;
    let rows = codes.iter().map(|row| row.iter().map(height).collect()).collect();
    Landscape {
        patches: vec![Patch { corner, step, rows }],
        corners: [corner, corner + DVec2::from(quads.map(|side| side as f64)) * step],
        height_last: |position| position,
        unit: 100.0,
        // This is about a fifth of a 16-bit code.
        tolerance: 0.0005,
    }
}

#[test]
fn objects_and_lines_land_on_unreals_landscape() {
    for (size, arguments) in [
        ([65, 65], ""),
        ([65, 65], "--tiles 2x2"),
        ([80, 50], "--tiles 3x2 --range 40,110"),
        ([80, 50], "--engine-size 64"),
    ] {
        let exported = Exported::new("unreal", size, arguments);
        exported.assert_lands_on(&import(&exported));
    }
}

#[test]
fn a_tile_size_whose_sum_unreal_does_not_take_is_refused_with_ones_that_it_does() {
    let folder = Folder::new();
    let run = "run --backend cpu --size 65 --step noise --tiles 2x2 -o unreal=e --engine-size";
    // Two tiles of 127 make 253 quads. Two of 123 make 35 sections of 7, and two of 128 make one of 255.
    folder.refuses(&format!("{run} 127"), &["127", "end to end", "123, 128"]);
    folder.run(&format!("{run} 123"));
    assert_eq!(joined_codes(&folder).len(), 246);
}
