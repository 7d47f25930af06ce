//! PGM and Terragen files, and the formats that are refused by name.
//!
//! The files are written by GDAL or typed out here, from heights that are known. A refusal must suggest a
//! command that converts the file, and that command is run.

use rayon::prelude::*;

use crate::elevation_support::{ascii_grid, assert_refused, assert_survives_damage, import};
use crate::support::{Folder, assert_near, stderr};

/// The heights of the grid that [`with_grid`] writes.
const HEIGHTS: [f64; 6] = [1.0, 2.0, 3.0, 40.0, 50.0, 250.0];

/// A new folder with [`HEIGHTS`] in the Esri ASCII grid `a.asc`.
fn with_grid() -> Folder {
    let folder = Folder::new();
    folder.write("a.asc", ascii_grid([0.0, 0.0], &["1 2 3", "40 50 250"]));
    folder
}

#[test]
fn a_pgm_holds_codes_up_to_its_white_in_any_of_its_forms() {
    let folder = with_grid();
    for (kind, white) in [("Byte", 255), ("UInt16", 65_535)] {
        folder
            .tool(&format!("gdal_translate -q -of PNM -ot {kind} --config GDAL_PAM_ENABLED NO a.asc a.pgm"));
        let ground = import(&folder, &format!("file=a.pgm high={}", f64::from(white) / 4.0));
        assert_eq!((ground.size, ground.heights), ([3, 2], HEIGHTS.map(|code| code / 4.0).into()), "{kind}");
    }
    let text = "P2\n# GIMP\n3 2 # sides\n1000\n10 13 32\n35 500 1000\n";
    let forms: [Vec<u8>; 5] = [
        text.into(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        b"P5 3 2 1000\n\0\x0a\0\x0d\0\x20\0\x23\x01\xf4\x03\xe8".into(),
        b"P5\r\n#a\r\n3 2\r\n1000\r\n\0\x0a\0\x0d\0\x20\0\x23\x01\xf4\x03\xe8\r\n".into(),
    ];
    for bytes in forms {
        folder.write("a.pgm", &bytes);
        assert_eq!(import(&folder, "file=a.pgm high=1000").heights, [10.0, 13.0, 32.0, 35.0, 500.0, 1000.0]);
    }
    // These pixels are the bytes of a line's end, a space and a comment's mark.
    folder.write("a.pnm", "P5 2 2 64\n\n #\r");
    assert_eq!(import(&folder, "file=a.pnm").heights, [10.0, 32.0, 35.0, 13.0]);
    assert_eq!(folder.json("run --backend cpu a.pnm")["height"]["max"], 35.0);
}

#[test]
fn a_damaged_pgm_is_refused_with_its_fault() {
    let folder = Folder::new();
    for (text, mention) in [
        ("", "it is empty"),
        ("P5 2 2 255\nabc", "needs 4"),
        ("P5 2 2 255\nabcdefgh", "8 bytes"),
        ("P2 2 2 9\n1 2 3", "3 numbers"),
        ("P2 2 2 9\n1 2 3 10", "above 9"),
        ("P2 2 2 9\n1 2 3 -4", "`-4`"),
        ("P2 2 2 70000\n1 2 3 4", "65535"),
        ("P5 99999 2 255\n", "16385"),
    ] {
        folder.write("a.pgm", text);
        assert_refused(&folder, "file=a.pgm", &[mention]);
    }
    folder.write("a.pgm", "P5\n#c\n2 2\n255\nabcd");
    assert_survives_damage(&folder, "a.pgm", "file=a.pgm");
}

#[test]
fn a_terragen_file_has_true_heights_its_cell_size_and_north_up() {
    let folder = with_grid();
    let range = "-co MINUSERPIXELVALUE=0 -co MAXUSERPIXELVALUE=250";
    folder.tool(&format!("gdal_translate -q -of Terragen -ot Float32 -a_srs EPSG:32632 {range} a.asc a.ter"));
    let ground = import(&folder, "file=a.ter");
    assert_eq!((ground.size, ground.cell_size, &*ground.warnings), ([3, 2], 10.0, ""));
    assert_near(&ground.heights, &HEIGHTS, 0.01, "GDAL's file");
    assert_survives_damage(&folder, "a.ter", "file=a.ter");

    // With no SCAL a unit is 30 m. The scale is 16384 and the base is -2.
    let bytes = b"TERRAGENTERRAIN SIZE\x01\0\0\0CRAD\0\x10\xc7\x45CRVM\0\0\0\0ALTW\0\x40\xfe\xff\0\0\x04\0\xfc\xff\x10\0EOF ";
    folder.write("b.TER", bytes);
    let ground = import(&folder, "file=b.TER");
    assert_eq!((ground.cell_size, ground.heights), (30.0, vec![-90.0, 60.0, -60.0, -30.0]));
    folder.write("b.TER", &bytes[..bytes.len() - 6]);
    folder.refuses("run b.TER", &["3 heights", "needs 4"]);
}

#[test]
fn a_format_that_is_not_read_is_named_with_a_command_that_converts_it() {
    let cases = [
        ("netCDF", "b.nc", "NetCDF"),
        ("netCDF -co FORMAT=NC4", "b.nc", "NetCDF-4"),
        ("netCDF", "b.grd", "NetCDF"),
        ("DTED", "b.dt0", "DTED"),
        ("VRT", "b.vrt", "VRT"),
        ("ERS", "b.ers", "ER Mapper"),
        ("GPKG", "b.gpkg", "GeoPackage"),
        ("JP2OpenJPEG -co REVERSIBLE=YES -co QUALITY=100", "b.jp2", "JPEG 2000"),
    ];
    cases.par_iter().for_each(|(driver, file, name)| {
        // DTED takes only a whole degree, of 121 points a side at its coarsest.
        let folder = Folder::new();
        let heights = Vec::from_iter((0..121 * 121).map(|index| f64::from(index % 977)));
        let numbers = Vec::from_iter(heights.iter().map(f64::to_string)).join(" ");
        let header = format!("ncols 121\nnrows 121\nxllcenter 6\nyllcenter 0\ncellsize {}", 1.0 / 120.0);
        folder.write("a.asc", format!("{header}\n{numbers}"));
        folder.tool(&format!("gdal_translate -q -ot Int16 -a_srs EPSG:4326 -of {driver} a.asc {file}"));
        let run = format!("run {file}");
        folder.refuses(&run, &[name, "gdal_translate"]);
        let message = stderr(&folder.command(&run).output().unwrap());
        let suggested_command = message.split('`').nth(1).unwrap();
        folder.tool(&suggested_command.replace('"', "'"));
        assert_eq!(import(&folder, "file=b.deflate.tif").heights, heights, "{driver}");
    });
    let folder = Folder::new();
    folder.write("a.laz", "LASF\0\0");
    folder.refuses("run a.laz", &["LAS point cloud", "PDAL"]);
    folder.write("a.unknown", [0, 1, 2, 3]);
    folder.refuses("run a.unknown", &["not a PNG", "gdal_translate"]);
}
