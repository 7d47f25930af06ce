//! Every height file that we write reads back with its shape, its heights, its cell size and its way up.
//!
//! Each is imported with no parameters, and compared with the world that it came from. GDAL reads the TIFFs'
//! places.

use serde_json::{Value, json};

use crate::support::{Folder, assert_near, field, flattened, heights, importing, stderr, world};

/// The steps of the exported world, which has heights from -50 to 900 and the field `wet`.
const STEPS: [&str; 3] = ["noise", "remap low=-50 high=900", "noise field=wet height=7"];
/// A little more than half of one of the 65,535 codes that span 950 m.
const HALF_A_CODE: f64 = 0.0075;

/// Runs [`STEPS`] with a cell size of 40 and further `arguments`, and returns the command's messages.
fn export(folder: &Folder, arguments: &str) -> String {
    let steps = crate::support::step_options(&STEPS);
    stderr(&folder.run(&format!("run --backend cpu --cell-size 40 {steps} {arguments}")))
}

/// Checks what a plain `import` makes of a file.
fn assert_reads_as(folder: &Folder, name: &str, size: [u32; 2], cell_size: f64, expected: &[f64]) {
    let mut back = importing("", &folder.path(name), "");
    assert_eq!(([back.size().width(), back.size().height()], back.cell_size()), (size, cell_size), "{name}");
    assert_near(&heights(&mut back), expected, HALF_A_CODE, name);
}

/// What `gdalinfo` says of a file, as JSON.
fn gdal_info(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.tool(&format!("gdalinfo -json {name}"))).unwrap()
}

#[test]
fn whole_files_fields_and_tiles_read_back_in_every_format() {
    let folder = Folder::new();
    // 64 by 16 points would also fill a square.
    let mut made = world("size = [64, 16]\ncell_size = 40", &STEPS);
    let [ground, wet] = [heights(&mut made), field(&mut made, "wet")];
    let south_east = Vec::from_iter(ground.chunks(64).skip(7).flat_map(|row| &row[31..]).copied());
    for format in ["tif", "exr", "png", "r16", "raw"] {
        export(&folder, &format!("--size 64x16 -o a.{format} -o field:wet=wet.{format}"));
        export(&folder, &format!("--size 64x16 --tiles 2x2 -o a.{format}"));
        assert_reads_as(&folder, &format!("a.{format}"), [64, 16], 40.0, &ground);
        assert_reads_as(&folder, &format!("wet.{format}"), [64, 16], 40.0, &wet);
        assert_reads_as(&folder, &format!("a_x1_y1.{format}"), [33, 9], 40.0, &south_east);
        assert_eq!(importing("", &folder.path(&format!("a.{format}")), "").warnings().unwrap(), []);
    }
    let tile = gdal_info(&folder, "a_x1_y1.tif");
    assert_eq!(flattened(&tile["geoTransform"]), [30.5 * 40.0, 40.0, 0.0, -6.5 * 40.0, 0.0, -40.0]);
    assert!(tile["coordinateSystem"]["wkt"].as_str().unwrap().contains("metre"));
}

#[test]
fn each_engines_height_file_reads_back() {
    let folder = Folder::new();
    for (engine, file, side) in
        [("unreal", "height.png", 127), ("unity", "height.raw", 65), ("godot", "height.exr", 50)]
    {
        export(&folder, &format!("--size {side} -o {engine}={engine}"));
        let expected = heights(&mut world(&format!("size = {side}\ncell_size = 40"), &STEPS));
        assert_reads_as(&folder, &format!("{engine}/{file}"), [side; 2], 40.0, &expected);
    }
    // Unity's ground is square, so this has cells of 40 by 20 m, which are made square again as it is read.
    export(&folder, "--size 65x33 -o unity=oblong");
    let back = folder.json("run --backend cpu oblong/height.raw");
    assert_eq!((&back["size"], &back["cell_size"]), (&json!([129, 65]), &json!(20.0)));
}

#[test]
fn a_tiff_has_the_cell_size_of_its_run_until_another_program_rescales_it() {
    let folder = Folder::new();
    let cell_size =
        |name: &str| folder.json(&format!("run --backend cpu {name}"))["cell_size"].as_f64().unwrap();
    folder.run("run --backend cpu --size 8 --cell-size 0.01 --step noise -o fine.tif");
    assert_eq!(cell_size("fine.tif"), 0.01, "these are not degrees");
    folder.run("run --backend cpu fine.tif --cell-size 3 -o again.tif");
    assert_eq!(cell_size("again.tif"), 3.0);

    folder.tool("gdal_translate -q -a_srs EPSG:32632 -a_ullr 0 240 240 0 again.tif utm.tif");
    assert_eq!(cell_size("utm.tif"), 30.0);
    folder.run("run --backend cpu utm.tif --cell-size 5 -o model.tif");
    assert_eq!(
        (cell_size("model.tif"), &gdal_info(&folder, "model.tif")["geoTransform"][1]),
        (5.0, &json!(30.0))
    );
}

#[test]
fn what_gis_programs_left_beside_an_earlier_file_is_not_applied_to_ours() {
    let folder = Folder::new();
    let aux = "<PAMDataset><GeoTransform>0,7,0,0,0,7</GeoTransform>\
               <PAMRasterBand band=\"1\"><Scale>3</Scale></PAMRasterBand></PAMDataset>";
    let world_file = "9\n0\n0\n9\n0\n0\n";
    let feet = r#"LOCAL_CS["Local",UNIT["foot",0.3048]]"#;
    let stale = [
        ("a.tif.aux.xml", aux),
        ("a.png.aux.xml", aux),
        ("a.tfw", world_file),
        ("a.pgw", world_file),
        ("a.tif.msk", "a mask"),
        ("a.prj", feet),
    ];
    let expected = heights(&mut world("size = 9\ncell_size = 40", &STEPS));
    let write_stale_files = || {
        for (name, text) in stale {
            folder.write(name, text);
        }
    };
    for kept_as in ["old", "old2"] {
        write_stale_files();
        assert!(
            export(&folder, "--size 9 -o a.tif -o a.png").contains("a.tif.aux.xml described an earlier file")
        );
        assert_eq!(folder.text(&format!("a.tif.aux.xml.{kept_as}")), aux);
    }
    assert_eq!(folder.text("a.prj"), feet, "a.prj may belong to an a.asc, so it is left");
    assert_eq!(gdal_info(&folder, "a.tif")["geoTransform"][1], 40.0);
    assert!(gdal_info(&folder, "a.png")["geoTransform"].is_null());

    // The stale files would also be there if our file had been copied over the earlier one.
    write_stale_files();
    for name in ["a.tif", "a.png"] {
        assert_reads_as(&folder, name, [9, 9], 40.0, &expected);
        assert!(stderr(&folder.run(&format!("run --backend cpu {name}"))).contains(".aux.xml was ignored"));
    }
}

#[test]
fn a_raw_files_description_outlasts_sculpting_and_not_another_size() {
    let folder = Folder::new();
    export(&folder, "--size 8x2 -o a.r16");
    folder.write("a.r16", [255; 32]);
    assert_reads_as(&folder, "a.r16", [8, 2], 40.0, &[900.0; 16]);
    folder.write("a.r16", [255; 18]);
    assert_reads_as(&folder, "a.r16", [3, 3], 1.0, &[64.0; 9]);
}

#[test]
fn a_version_1_recipe_keeps_its_codes() {
    let folder = Folder::new();
    export(&folder, "--size 9 -o a.png");
    folder.write("old.toml", "version = 1\n[[step]]\nop = 'import'\nfile = 'a.png'\n");
    let report = folder.json("run --backend cpu old.toml");
    assert_eq!(
        json!([report["height"]["min"], report["height"]["max"], report["cell_size"]]),
        json!([0.0, 64.0, 1.0])
    );
}
