//! Where a file's ground lies and how large it is: its orientation, cell size, units and coordinate system.
//!
//! GDAL places the inputs, and `gdalinfo` reads the place back from our outputs. EPSG:32632 is a UTM zone in metres,
//! EPSG:2263 is in US survey feet, EPSG:4326 is in degrees and EPSG:3857 is Web Mercator. A `+6360` puts heights in feet.

use serde_json::Value;

use super::{Outcome, folder_with_grid, grid, rough, run_on_cpu, translate};
use crate::elevation_support::gdal_info;
use crate::support::{assert_near, flattened, imported};

#[test]
fn north_is_up_and_west_is_left_whichever_way_the_file_runs() {
    let (folder, _) = folder_with_grid([40, 30], rough);
    // Each case gives the map coordinates of the file's first corner and its last, and the heights that are
    // then expected.
    let cases: [(_, &dyn Fn(usize, usize) -> f64); 3] = [
        ("0 0 1200 900", &|x, y| rough(x, 29 - y)),
        ("1200 900 0 0", &|x, y| rough(39 - x, y)),
        ("1200 0 0 900", &|x, y| rough(39 - x, 29 - y)),
    ];
    for (corners, expected) in cases {
        translate(&folder, &format!("-a_srs EPSG:32632 -a_ullr {corners} a.asc b.tif"));
        assert_near(&imported(&folder.path("b.tif"), ""), &grid([40, 30], expected), 0.0, corners);
        folder.run("run --backend cpu b.tif -o c.tif");
        assert_eq!(
            flattened(&gdal_info(&folder, "c.tif")["geoTransform"]),
            [0.0, 30.0, 0.0, 900.0, 0.0, -30.0]
        );
    }
}

#[test]
fn the_cell_size_is_the_files_own_in_metres() {
    let (folder, _) = folder_with_grid([41, 41], |x, _| 25.0 * x as f64);
    let utm = "-a_srs EPSG:32632";
    let degrees = "-a_ullr 10 60.0205 10.041 59.9795";
    // At 60° north a degree of longitude is 55.80 km, and one of latitude 111.41.
    for (options, arguments, size, cell_size, top, warning) in [
        (utm, "", [41, 41], 30.0, 1000.0, ""),
        (utm, "--size 81", [81, 81], 15.0, 1000.0, ""),
        (utm, "--cell-size 1", [41, 41], 1.0, 1000.0, ""),
        (utm, "--size 81x41", [81, 41], 15.0, 1000.0, "81x81 would keep its shape"),
        ("-a_srs EPSG:32632 -a_ullr 0 820 410 0", "", [41, 81], 10.0, 1000.0, "resampled to 41x81"),
        ("-a_srs EPSG:32632 -a_ullr 0 820 410 0", "--cell-size 1", [41, 41], 1.0, 1000.0, ""),
        (&format!("-a_srs EPSG:4326 {degrees}"), "", [41, 81], 55.71, 1000.0, "55.80 by 111.41"),
        (degrees, "", [41, 81], 55.71, 1000.0, "taken as degrees"),
        ("-a_srs EPSG:3857 -a_ullr 0 8400353 1230 8399123", "", [41, 41], 15.0, 1000.0, ""),
        ("-a_srs EPSG:2263", "", [41, 41], 9.144, 1000.0, "unit=feet"),
        ("-a_srs EPSG:2263+6360", "", [41, 41], 9.144, 304.8, "turned into metres"),
        ("-a_srs EPSG:2263+6360", "--cell-size 30", [41, 41], 30.0, 1000.0, "not metres"),
        ("-a_srs '+proj=longlat +R=3396190' -a_ullr 0 0.0205 0.041 -0.0205", "", [41, 41], 59.27, 1000.0, ""),
    ] {
        translate(&folder, &format!("{options} a.asc b.tif"));
        let got = run_on_cpu(&folder, &format!("b.tif {arguments}"));
        let what = format!("{options} {arguments}");
        assert_eq!(got.size, size, "{what}");
        assert_near(&[got.cell_size, got.highest], &[cell_size, top], 0.01, &what);
        assert!(got.messages.contains(warning), "{what}: {}", got.messages);
        assert_eq!(got.messages.contains("warning"), !warning.is_empty(), "{what}: {}", got.messages);
    }
    assert_near(
        &[run_on_cpu(&folder, "--step 'import file=a.asc unit=feet'").highest],
        &[304.8],
        0.001,
        "feet",
    );

    for (options, name) in [("-of AAIGrid", "c.asc"), ("-co PROFILE=BASELINE -co TFW=YES", "c.tif")] {
        translate(&folder, &format!("-a_srs EPSG:2263 {options} a.asc {name}"));
        assert_near(&[run_on_cpu(&folder, name).cell_size], &[9.144], 0.001, name);
    }
    folder.write("N59E010.hgt", vec![1; 2 * 1201 * 1201]);
    let Outcome { size, cell_size, .. } = run_on_cpu(&folder, "N59E010.hgt");
    assert!(size == [1201, 2361] && (cell_size - 47.2).abs() < 0.02, "{size:?} of {cell_size}");
}

#[test]
fn steps_and_a_saved_recipe_use_the_files_cell_size() {
    let (folder, _) = folder_with_grid([41, 41], rough);
    let digest = |arguments: &str| folder.json(&format!("run --backend cpu {arguments}"))["height"].clone();
    let own = digest("a.asc --step thermal -o a.toml");
    assert_eq!(own, digest("a.asc --step thermal --cell-size 30"));
    assert_eq!(own, digest("a.toml"));
    let old = digest("a.asc --step thermal --cell-size 1 -o a.toml");
    assert!(old != own && old == digest("a.toml"));
}

#[test]
fn a_tiff_keeps_the_system_and_the_place_of_its_import() {
    let (folder, _) = folder_with_grid([41, 31], rough);
    let laea = "'+proj=laea +lat_0=40 +lon_0=20 +x_0=7 +ellps=GRS80'";
    for options in [
        "-a_srs EPSG:32632",
        "-a_srs EPSG:32632 -mo AREA_OR_POINT=Point",
        "-a_srs EPSG:2263+6360",
        "-a_srs EPSG:4326 -a_ullr 10 60.031 10.041 60",
        &format!("-a_srs {laea}"),
    ] {
        translate(&folder, &format!("{options} a.asc b.tif"));
        // The coordinates of the middles of the first pixel and the last, from what `gdalinfo` says.
        let ends = |info: &Value| {
            let transform = flattened(&info["geoTransform"]);
            let size = flattened(&info["size"]);
            let at = |x: f64, y: f64| [transform[0] + x * transform[1], transform[3] + y * transform[5]];
            [at(0.5, 0.5), at(size[0] - 0.5, size[1] - 0.5)].concat()
        };
        let system = |info: &Value| info["coordinateSystem"]["proj4"].as_str().unwrap().to_owned();
        let original = gdal_info(&folder, "b.tif");
        for arguments in ["--cell-size 1", "--cell-size 1 --size 121x91 --step erode"] {
            folder.run(&format!("run --backend cpu b.tif {arguments} -o c.tif"));
            folder.run(&format!("run --backend cpu b.tif {arguments} -o c.tif --tiles 2x2"));
            let [whole, first, last] =
                ["c.tif", "c_x0_y0.tif", "c_x1_y1.tif"].map(|name| gdal_info(&folder, name));
            assert_eq!([system(&whole), system(&last)], [system(&original), system(&original)]);
            assert_near(&ends(&whole), &ends(&original), 1e-7, options);
            assert_near(&[&ends(&first)[..2], &ends(&last)[2..]].concat(), &ends(&original), 1e-7, options);
            assert_near(&ends(&first)[2..], &ends(&last)[..2], 1e-7, options);
        }
    }
    folder.run("run --backend cpu --step noise -o nowhere.tif");
    assert!(
        gdal_info(&folder, "nowhere.tif")["coordinateSystem"]["wkt"].as_str().unwrap().starts_with("ENGCRS")
    );
}

#[test]
fn files_beside_a_heightmap_place_it() {
    let (folder, _) = folder_with_grid([41, 41], |x, _| x as f64);
    let codes = "-a_srs EPSG:2263 -ot UInt16 -a_nodata none";
    for (options, name, more) in [
        ("-a_srs EPSG:2263 -co PROFILE=BASELINE", "b.tif", ""),
        (&format!("{codes} -co PROFILE=BASELINE -co TFW=YES"), "c.tif", "high=1000"),
        (&format!("{codes} -of PNG"), "d.png", "high=1000"),
        (&format!("{codes} -of PNG -co WORLDFILE=YES"), "e.png", "high=1000"),
    ] {
        translate(&folder, &format!("{options} a.asc {name}"));
        let placed = run_on_cpu(&folder, &format!("--step 'import file={name} {more}' -o out.tif"));
        assert_near(&[placed.cell_size], &[9.144], 0.001, name);
        let [theirs, ours] = [name, "out.tif"].map(|name| gdal_info(&folder, name));
        assert_eq!(theirs["geoTransform"], ours["geoTransform"], "{name}");
        assert!(ours["coordinateSystem"]["proj4"].as_str().unwrap().contains("us-ft"), "{name}");
        let plain = run_on_cpu(&folder, name);
        assert_near(&[plain.cell_size, plain.highest], &[9.144, 40.0], 0.001, name);
        let codes = run_on_cpu(&folder, &format!("--step 'import file={name} numbers=codes'"));
        assert!(
            more.is_empty() || (codes.cell_size == 1.0 && codes.messages.contains("give low and high")),
            "{name}"
        );
    }
    translate(&folder, "-a_srs EPSG:32632 a.asc f.tif");
    folder.tool("gdal_edit.py -ro -a_ullr 0 205 205 0 f.tif");
    assert_eq!(run_on_cpu(&folder, "f.tif").cell_size, 5.0);
    assert!(
        run_on_cpu(&folder, "f.tif -o f.tif").messages.contains("f.tif.aux.xml described an earlier file")
    );
    assert_eq!(run_on_cpu(&folder, "f.tif").cell_size, 5.0);
    folder.write("a.prj", "+proj=utm +zone=32\n");
    assert!(run_on_cpu(&folder, "a.asc").messages.contains(".prj is not well-known text"));
}

#[test]
fn units_are_converted_or_doubted_and_the_latest_import_gives_the_place() {
    let (folder, _) = folder_with_grid([41, 41], |x, _| 25.0 * x as f64);
    for (unit, top, warning) in [("dm", 100.0, "into metres"), ("fathom", 1000.0, "`fathom`")] {
        translate(&folder, "-a_srs EPSG:32632 -a_ullr 0 1230 1230 0 a.asc b.tif");
        folder.tool(&format!("gdal_edit.py -units {unit} b.tif"));
        let Outcome { highest, messages, .. } = run_on_cpu(&folder, "b.tif");
        assert!(highest == top && messages.contains(warning), "{highest}: {messages}");
    }
    assert!(run_on_cpu(&folder, "--step 'import file=a.asc unit=feet'").messages.contains("steps as metres"));
    folder.run("run --backend cpu a.asc --step 'import file=b.tif' -o c.tif");
    assert_eq!(gdal_info(&folder, "c.tif")["geoTransform"], gdal_info(&folder, "b.tif")["geoTransform"]);
}

#[test]
fn a_stamp_in_feet_is_turned_into_metres_as_an_import_is() {
    let (folder, _) = folder_with_grid([9, 9], |_, _| 1000.0);
    translate(&folder, "-a_srs EPSG:2263+6360 a.asc feet.tif");
    assert_near(
        &[run_on_cpu(&folder, "--size 9 --step 'stamp file=feet.tif'").highest],
        &[304.8],
        0.001,
        "the stamp",
    );
}
