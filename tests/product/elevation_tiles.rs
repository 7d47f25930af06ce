//! Several tiles imported as one ground. The tiles are tiny grids whose joined heights can be written out,
//! and GDAL's own mosaic is the oracle for their place.

use serde_json::json;
use terrakiln::{Recipe, steps};

use crate::elevation_support::{ascii_grid, assert_refused, gdal_info, import, zipped};
use crate::support::{Folder, assert_near, stderr};

/// The parameter that imports both files of [`with_two_tiles`].
const BOTH: &str = "file=['west.asc','east.asc']";

/// A new folder with `west.asc` and `east.asc`, which lie side by side. Each row of the two together is 1 to
/// 6.
fn with_two_tiles() -> Folder {
    let folder = Folder::new();
    folder.write("west.asc", ascii_grid([0.0, 0.0], &["1 2 3", "1 2 3"]));
    folder.write("east.asc", ascii_grid([30.0, 0.0], &["4 5 6", "4 5 6"]));
    folder
}

#[test]
fn tiles_in_any_order_make_the_ground_that_gdal_makes() {
    let folder = with_two_tiles();
    let ground = import(&folder, BOTH);
    assert_eq!((ground.size, ground.cell_size, &*ground.warnings), ([6, 2], 10.0, ""));
    assert_eq!(ground.heights, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0].repeat(2));

    folder.write("north.asc", ascii_grid([0.0, 20.0], &["9 8 7 6 5 4", "3 1 4 1 5 9"]));
    folder.tool("gdalbuildvrt -q all.vrt west.asc east.asc north.asc");
    folder.tool("gdal_translate -q all.vrt gdal.tif");
    folder.run("run --backend cpu east.asc north.asc west.asc -o one.tif");
    folder.run("run --backend cpu north.asc west.asc east.asc -o other.tif");
    assert_eq!(folder.read("one.tif"), folder.read("other.tif"));
    assert_eq!(import(&folder, "file=one.tif").heights, import(&folder, "file=gdal.tif").heights);
    assert_eq!(gdal_info(&folder, "one.tif")["geoTransform"], gdal_info(&folder, "gdal.tif")["geoTransform"]);
}

#[test]
fn our_own_tiff_tiles_join_into_the_ground_that_they_were_cut_from() {
    let folder = Folder::new();
    for edges in ["", "--no-shared-edges"] {
        let run = "run --backend cpu --size 9x7 --cell-size 2.5 --step random";
        folder.run(&format!("{run} -o whole.tif"));
        folder.run(&format!("{run} --tiles 2x2 {edges} -o a.tif"));
        let joined = import(&folder, "file=['a_x1_y1.tif','a_x0_y0.tif','a_x1_y0.tif','a_x0_y1.tif']");
        assert_eq!(joined, import(&folder, "file=whole.tif"), "{edges}");
    }
}

#[test]
fn voids_and_ranges_are_of_the_whole_ground_and_not_of_each_tile() {
    let folder = with_two_tiles();
    let stretched = import(&folder, &format!("{BOTH} low=0 high=50"));
    assert_eq!(stretched.heights[..6], [0.0, 10.0, 20.0, 30.0, 40.0, 50.0]);
    folder.write("west.asc", ascii_grid([0.0, 0.0], &["1 2 -9999", "1 2 -9999"]));
    assert_near(&import(&folder, BOTH).heights[..6], &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 0.001, "the seam");
}

#[test]
fn a_missing_tile_is_a_void_and_an_overlap_that_disagrees_draws_a_warning() {
    let folder = with_two_tiles();
    folder.write("east.asc", ascii_grid([50.0, 0.0], &["6 7 8", "6 7 8"]));
    let ground = import(&folder, BOTH);
    assert_near(&ground.heights[..8], &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0], 0.001, "the gap");
    assert!(ground.warnings.contains("no tile covers 4 of the 8x2 points"), "{}", ground.warnings);

    folder.write("east.asc", ascii_grid([20.0, 0.0], &["-9999 4 5", "3.5 4 5"]));
    for files in [BOTH, "file=['east.asc','west.asc']"] {
        let ground = import(&folder, files);
        assert_eq!(ground.heights, [1.0, 2.0, 3.0, 4.0, 5.0, 1.0, 2.0, 3.5, 4.0, 5.0]);
        assert!(ground.warnings.contains("differ by up to 0.5"), "{}", ground.warnings);
    }
}

#[test]
fn tiles_that_do_not_fit_together_are_refused_with_the_reason() {
    let east = |corner| ascii_grid(corner, &["4 5 6", "4 5 6"]);
    let utm =
        |zone: u32, heights: &str| format!("Projection UTM\nDatum WGS84\nZone {zone}\nZunits {heights}");
    for (grid, projection, mention) in [
        (east([35.0, 0.0]), utm(32, "NO"), "0.50 of a pixel"),
        (east([30.0, 0.0]).replace("cellsize 10", "cellsize 5"), utm(32, "NO"), "10 by 10 and 5 by 5"),
        (east([0.0, 0.0]), utm(32, "NO"), "the same ground"),
        (east([900.0, 0.0]), utm(32, "NO"), "not neighbours"),
        (east([9e6, 0.0]), utm(32, "NO"), "16385"),
        (east([30.0, 0.0]), utm(33, "NO"), "different coordinate systems"),
        (east([30.0, 0.0]), utm(32, "FEET"), "different units"),
    ] {
        let folder = with_two_tiles();
        folder.write("west.prj", utm(32, "METERS"));
        folder.write("east.asc", grid);
        folder.write("east.prj", projection);
        assert_refused(&folder, BOTH, &["west.asc", "east.asc", mention]);
    }
    let folder = with_two_tiles();
    folder.write("a.pgm", "P2 2 2 9 1 2 3 4");
    assert_refused(&folder, "file=['west.asc','a.pgm']", &["a.pgm", "where it lies"]);
    assert_refused(&folder, "file=['west.asc','lost.asc']", &["cannot read", "lost.asc"]);
    assert_refused(&folder, "file=[]", &["a path, or a list of paths"]);
    assert_refused(&folder, "file=[west.asc,east.asc]", &["need quotes"]);
    folder.write("a.rle", "3o!");
    folder.refuses("run west.asc a.rle", &["a.rle is not a heightmap"]);
    folder.refuses("run west.asc --step smooth radius=2", &["unexpected argument `radius=2`", "quotes"]);
    folder.refuses("run valley west.asc", &["unexpected argument `west.asc`"]);
}

#[test]
fn a_second_import_of_a_neighbour_says_how_to_join_them() {
    let folder = with_two_tiles();
    let messages = |second: &str| {
        stderr(&folder.run(&format!("run --backend cpu west.asc --step 'import file={second}'")))
    };
    assert!(messages("east.asc").contains("to join tiles, list them in one step"));
    assert!(!messages("west.asc field=copy").contains("warning"));
}

#[test]
fn a_list_of_files_is_saved_with_its_paths_right_and_one_file_stays_plain() {
    let one = steps::import().file("a.tif".as_ref()).build().unwrap();
    assert_eq!(one.values()["file"], json!("a.tif"));
    let two = steps::import().files(&["west.asc", "east.asc"]).build().unwrap();
    assert_eq!(two.values()["file"], json!(["west.asc", "east.asc"]));

    let folder = with_two_tiles();
    std::fs::create_dir(folder.path("saved")).unwrap();
    folder.run("run --backend cpu west.asc east.asc -o saved/a.toml");
    let saved = Recipe::open(folder.path("saved/a.toml")).unwrap();
    assert_eq!(saved.steps()[0].values()["file"], json!(["../west.asc", "../east.asc"]));
    assert_eq!(folder.json("run --backend cpu saved/a.toml")["size"], json!([6, 2]));
}

#[test]
fn no_tile_of_a_list_is_replaced_by_an_output_that_was_not_named() {
    let folder = Folder::new();
    folder.run("run --backend cpu --size 9 --step random --tiles 2x1 -o a.tif");
    let before = folder.read("a_x1_y0.tif");
    std::fs::rename(folder.path("a_x0_y0.tif"), folder.path("west.tif")).unwrap();
    let step = r#"--step 'import file=["west.tif","a_x1_y0.tif"]' --step smooth"#;
    folder.refuses(&format!("run --backend cpu {step} --tiles 2x1 -o a.tif"), &["a_x1_y0.tif"]);
    assert_eq!(folder.read("a_x1_y0.tif"), before);
}

#[test]
fn each_tile_has_its_own_undeclared_mark_for_voids() {
    let folder = Folder::new();
    // The header names another value, so that -9999 is undeclared too.
    let grid = |east, row| {
        ascii_grid([east, 0.0], &[row, row]).replace("cellsize 10", "cellsize 10\nNODATA_value 99")
    };
    for (west, east) in [("5 -32768 5", "5 -9999 5"), ("5 -32768 5", "-9999 -9999 -9999")] {
        folder.write("west.asc", grid(0.0, west));
        folder.write("east.asc", grid(30.0, east));
        let ground = import(&folder, BOTH);
        assert_near(&ground.heights, &[5.0; 12], 0.001, east);
        assert!(ground.warnings.contains("in east.asc, -9999 lies far below"), "{}", ground.warnings);
    }
    // One file has one mark, and a second draws a warning.
    folder.write("west.asc", grid(0.0, "5 -32768 -9999"));
    let ground = import(&folder, "file=west.asc");
    assert!(ground.heights[2] == -9999.0 && ground.warnings.contains("lowest height is -9999"), "{ground:?}");
}

#[test]
fn a_tile_with_no_system_does_not_hide_that_two_others_differ() {
    let folder = with_two_tiles();
    folder.write("north.asc", ascii_grid([0.0, 20.0], &["1 2 3", "1 2 3"]));
    folder.write("west.prj", "Projection UTM\nDatum WGS84\nZone 32");
    folder.write("east.prj", "Projection UTM\nDatum WGS84\nZone 33");
    for files in ["file=['north.asc','west.asc','east.asc']", "file=['west.asc','north.asc','east.asc']"] {
        assert_refused(&folder, files, &["west.asc", "east.asc", "different coordinate systems"]);
    }
}

#[test]
fn systems_are_refused_for_their_codes_and_only_doubted_for_their_names() {
    let folder = with_two_tiles();
    let system = |name: &str, code: &str| {
        format!(r#"PROJCS["{name}",UNIT["metre",1,AUTHORITY["EPSG","9001"]]{code}]"#)
    };
    let zone_32 = r#",AUTHORITY["EPSG","32632"]"#;
    folder.write("west.prj", system("WGS 84 / UTM zone 32N", zone_32));

    folder.write("east.prj", system("WGS_1984_UTM_Zone_32N", ""));
    let ground = import(&folder, BOTH);
    assert!(ground.size == [6, 2] && ground.warnings.contains("`WGS_1984_UTM_Zone_32N`"), "{ground:?}");
    folder.write("east.prj", system("WGS_1984_UTM_Zone_32N", zone_32));
    assert_eq!(import(&folder, BOTH).warnings, "");
    folder.write("east.prj", system("WGS 84 / UTM zone 33N", r#",ID["EPSG",32633]"#));
    assert_refused(&folder, BOTH, &["different coordinate systems"]);
}

#[test]
fn an_unsigned_tile_of_open_sea_holds_heights_as_its_neighbour_does() {
    let folder = Folder::new();
    let header =
        |west| format!("ncols 2\nnrows 2\nnbits 16\nbyteorder I\ncellsize 10\nxllcorner {west}\nyllcorner 0");
    folder.write("sea.bil", [0; 8]);
    folder.write("sea.hdr", header(0));
    folder.write("land.bil", [7, 0, 8, 0].repeat(2));
    folder.write("land.hdr", header(20));
    let members = ["sea.bil", "sea.hdr", "land.bil", "land.hdr"].map(|name| (name, folder.read(name)));
    folder.write("coast.zip", zipped(&members.each_ref().map(|(name, bytes)| (*name, &bytes[..]))));
    for files in ["file=['sea.bil','land.bil']", "file=['land.bil','sea.bil']", "file=coast.zip"] {
        let ground = import(&folder, files);
        assert_eq!((ground.cell_size, ground.heights), (10.0, [0.0, 0.0, 7.0, 8.0].repeat(2)), "{files}");
        assert_eq!(ground.warnings.matches("taken as heights").count(), 1, "{}", ground.warnings);
    }
    assert!(import(&folder, "file=sea.bil").warnings.contains("taken as codes"));

    folder.write("land.bil", [0xff; 8]);
    assert_refused(&folder, "file=['sea.bil','land.bil']", &["land.bil", "taken as codes", "low and high"]);
}
