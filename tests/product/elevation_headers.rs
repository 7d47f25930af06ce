//! Files of bare numbers with ENVI's or Esri's `.hdr`, Arc/Info's `.prj`, and values that mean no data.
//!
//! The files are written by GDAL or typed out here, from heights that are known. GDAL also reads back the
//! place of what we export from them.

use rayon::prelude::*;

use crate::elevation_support::{ascii_grid, assert_refused, assert_survives_damage, gdal_info, import};
use crate::support::{Folder, assert_near, flattened};

/// The rows of the grid that most tests use, as text.
const ROWS: [&str; 2] = ["1 2 3", "40 50 120"];
/// The heights in [`ROWS`].
const HEIGHTS: [f64; 6] = [1.0, 2.0, 3.0, 40.0, 50.0, 120.0];
/// An ENVI header for 3 by 2 signed 16-bit numbers, with the low byte first.
const ENVI: &str = "ENVI\nsamples = 3\nlines = 2\nbands = 1\ndata type = 2\nbyte order = 0\n";

fn little_endian(numbers: &[i16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// A new folder whose `a.raw` holds [`HEIGHTS`] as 16-bit numbers, and whose `a.hdr` is `header`.
fn with_raw(header: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.raw", little_endian(&HEIGHTS.map(|height| height as i16)));
    folder.write("a.hdr", header);
    folder
}

#[test]
fn what_gdal_writes_with_a_header_has_its_heights_and_its_place() {
    let bands = "-b 1 -b mask -b mask";
    let cases = [
        ("b.raw", "-of ENVI -ot Int16".to_owned()),
        ("b.raw", "-of ENVI -ot UInt16 -co SUFFIX=ADD".into()),
        ("b.dat", format!("-of ENVI -ot Float64 {bands} -co INTERLEAVE=BIP")),
        ("b.img", format!("-of ENVI -ot Int32 {bands} -co INTERLEAVE=BIL")),
        ("b", format!("-of ENVI -ot Float32 {bands} -co INTERLEAVE=BSQ")),
        (
            "b.raw",
            "-of ENVI -ot UInt16 -scale 0 1 20 22 -a_scale 0.5 -a_offset -10 --config GDAL_PAM_ENABLED NO"
                .into(),
        ),
        ("b.bil", format!("-of EHdr -ot Int16 {bands}")),
        ("b.bil", "-of EHdr -ot UInt16 -scale 0 1 20 22 -a_scale 0.5 -a_offset -10".into()),
        ("b.flt", "-of EHdr -ot Float32".into()),
    ];
    cases.par_iter().for_each(|(name, options)| {
        let folder = Folder::new();
        folder.write("a.asc", ascii_grid([0.0, 0.0], &ROWS));
        folder.tool(&format!("gdal_translate -q -a_srs EPSG:32632 {options} a.asc {name}"));
        folder.run(&format!("run --backend cpu {name} -o out.tif"));
        let ground = import(&folder, "file=out.tif");
        assert_eq!(
            (ground.size, ground.cell_size, ground.heights),
            ([3, 2], 10.0, HEIGHTS.into()),
            "{options}"
        );
        let written = gdal_info(&folder, "out.tif");
        assert_eq!(flattened(&written["geoTransform"]), [500_000.0, 10.0, 0.0, 4_000_020.0, 0.0, -10.0]);
        assert!(written["coordinateSystem"]["proj4"].as_str().unwrap().contains("+zone=32"), "{options}");
    });
}

#[test]
fn a_raw_file_takes_its_shape_and_its_sign_from_its_header() {
    let folder = Folder::new();
    let numbers = [-40, -30, -20, -10, 0, 10, 20, 30, -35, -25, -15, -5, 5, 15, 25, 35];
    folder.write("Envi.RAW", little_endian(&numbers));
    let header =
        "\u{feff}ENVI\r\ndescription = {\r\n lines = 9}\r\n; samples = 4\r\nSamples  = 8\r\nlines = 2\r\n";
    folder.write("ENVI.HDR", format!("{header}data type = 2\r\nbyte order = 0\r\n"));
    let ground = import(&folder, "file=Envi.RAW");
    assert_eq!((ground.size, ground.heights, &*ground.warnings), ([8, 2], numbers.map(f64::from).into(), ""));
}

#[test]
fn esris_header_gives_byte_order_padding_and_either_kind_of_corner() {
    let folder = Folder::new();
    let big = |numbers: &[i16]| Vec::from_iter(numbers.iter().flat_map(|number| number.to_be_bytes()));
    let floats = Vec::from_iter(HEIGHTS.iter().flat_map(|height| (*height as f32).to_le_bytes()));
    let middle = "ULXMAP 105\nULYMAP 215\nXDIM 10\nYDIM 10\nBYTEORDER M\nNBITS 16\nNODATA -9999";
    for (name, header, bytes) in [
        ("a.bil", format!("{middle}\nSKIPBYTES 2\nTOTALROWBYTES 8"), big(&[7, 1, 2, 3, 7, 40, 50, 120, 7])),
        ("a.bip", format!("{middle}\nNBANDS 2"), big(&[1, 7, 2, 7, 3, 7, 40, 7, 50, 7, 120, 7])),
        (
            "a.bsq",
            format!("{middle}\nNBANDS 2\nBANDGAPBYTES 2"),
            big(&[1, 2, 3, 40, 50, 120, 0, 7, 7, 7, 7, 7, 7]),
        ),
        ("a.flt", "xllcorner 100\nyllcorner 200\ncellsize 10,0\nbyteorder LSBFIRST".into(), floats.clone()),
        ("a.flt", "xllcenter 105\nyllcenter 205\ncellsize 10\nbyteorder LSBFIRST".into(), floats),
    ] {
        folder.write(name, bytes);
        folder.write("a.hdr", format!("NROWS 2\nncols\t3\n{header}\n"));
        // The tile joins its neighbour only if it lies exactly beside it.
        folder.write("east.asc", "ncols 2\nnrows 2\nxllcorner 130\nyllcorner 200\ncellsize 10\n4 5\n6 7");
        let ground = import(&folder, &format!("file=['{name}','east.asc']"));
        assert_eq!(ground.heights, [1.0, 2.0, 3.0, 4.0, 5.0, 40.0, 50.0, 120.0, 6.0, 7.0], "{header}");
    }
}

#[test]
fn envis_map_info_gives_the_place_and_the_units_that_gdal_reads() {
    let cases = [
        ("UTM, 2.5, 1.5, 500000, 4000000, 30, 30, 33, South, WGS-84, units=Meters", 30.0, "+zone=33 +south"),
        ("UTM, 1, 1, 500000, 4000000, 30, 30, 12, North, North America 1983, rotation=20", 30.0, "NAD83"),
        ("Geographic Lat/Lon, 1, 1, 36, 1, 1, 1, WGS-84, units=Seconds", 30.9, "longlat"),
        ("State Plane (NAD 83), 1, 1, 1000, 2000, 10, 10, 3104, units=Feet", 3.048, ""),
    ];
    cases.par_iter().for_each(|(map_info, cell_size, system)| {
        let folder = with_raw(&format!("{ENVI}map info = {{{map_info}}}\n"));
        let report = folder.json("run --backend cpu a.raw -o out.tif");
        assert_near(&[report["cell_size"].as_f64().unwrap()], &[*cell_size], cell_size / 500.0, map_info);
        let [theirs, ours] = ["a.raw", "out.tif"].map(|name| gdal_info(&folder, name));
        assert_near(&flattened(&ours["geoTransform"]), &flattened(&theirs["geoTransform"]), 1e-9, map_info);
        assert!(ours["coordinateSystem"].to_string().contains(system), "{map_info}");
    });
}

#[test]
fn codes_that_gdal_stretched_for_an_engine_are_still_codes() {
    let folder = with_raw(&format!(
        "{}map info = {{Arbitrary, 1, 1, 0, 0, 5, 5}}",
        ENVI.replace("= 2\nbyte", "= 12\nbyte")
    ));
    folder.write("a.raw", little_endian(&[0, 0, 0, -1, -1, -1]));
    let plain = import(&folder, "file=a.raw");
    assert!(plain.heights[5] == 64.0 && plain.warnings.contains("give low and high"), "{plain:?}");
    let ranged = import(&folder, "file=a.raw low=100 high=900");
    assert_eq!((ranged.heights[0], ranged.heights[5], ranged.cell_size), (100.0, 900.0, 5.0));
}

#[test]
fn a_header_that_is_for_another_file_is_not_applied() {
    let folder = with_raw(ENVI);
    let given = import(&folder, "file=a.raw width=2 numbers=heights");
    assert!(given.size == [2, 3] && given.warnings.contains("a.hdr was ignored"), "{given:?}");

    folder.run("run --backend cpu --size 2x3 --step random -o a.raw");
    let ours = import(&folder, "file=a.raw");
    assert!(ours.size == [2, 3] && ours.warnings.contains("a.hdr was ignored"), "{ours:?}");

    folder.write("b.raw", [0; 8]);
    folder.write("b.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n");
    assert_eq!(import(&folder, "file=b.raw").size, [2, 2]);
    folder.write("b.bil", [0; 12]);
    folder.write("b.hdr", "nrows 2\nncols 3\n");
    assert_eq!(
        ["b.raw", "b.bil"].map(|name| import(&folder, &format!("file={name}")).size),
        [[2, 2], [3, 2]]
    );
}

#[test]
fn a_header_that_is_missing_or_wrong_is_named() {
    for (header, mentions) in [
        (ENVI.replace("lines = 2", "lines = 3"), ["18 bytes", "has 12"]),
        (ENVI.replace("type = 2", "type = 1"), ["6 bytes", "has 12"]),
        (ENVI.replace("type = 2", "type = 6"), ["a.hdr", "data type is 6"]),
        (ENVI.replace("lines = 2", ""), ["a.hdr", "`lines`"]),
        (ENVI.replace("bands = 1", "bands = 0"), ["a.hdr", "0 bands"]),
        (ENVI.replace("samples = 3", "samples = 4000000000"), ["a.hdr", "16385"]),
        (format!("{ENVI}map info = {{UTM, 1, 1, east"), ["map info", "`east`"]),
        ("nrows 2\nncols 3\nnbits 4".into(), ["a.hdr", "4 bits"]),
        (String::new(), ["a.hdr was ignored", "12 bytes"]),
        ("nrows 2\nncols -3".into(), ["ncols", "-3"]),
        ("nrows 2\nncols 3\nbyteorder VMS_FLOAT".into(), ["byteorder", "LSBFIRST"]),
    ] {
        assert_refused(&with_raw(&header), "file=a.raw", &mentions);
    }
    let folder = with_raw(ENVI);
    folder.write("b.flt", [0; 16]);
    folder.refuses("run b.flt", &["b.hdr", "missing"]);
    folder.refuses("run a.hdr", &["a.hdr", "name that file"]);
    folder.write("a.prj", "Projection UTM");
    folder.refuses("run a.prj", &["a.prj", "name that file"]);

    folder.write("a.hdr", format!("{ENVI}header offset = 0\nmap info = {{UTM,1,1,5,4,3,3,1,North,WGS-84}}"));
    assert_survives_damage(&folder, "a.hdr", "file=a.raw");
    folder.write("a.hdr", "nrows 2\nncols 3\nnbands 1\nnbits 16\nskipbytes 0\nbandrowbytes 6\nxdim 1");
    assert_survives_damage(&folder, "a.hdr", "file=a.raw");
}

#[test]
fn no_data_is_a_void_however_it_was_rounded() {
    let folder = Folder::new();
    for (declared, stored) in [
        ("-3.40282e+38", "-3.4028234663852885981e+38"),
        ("-3.4028234663852885981e+38", "-3.4e38"),
        ("3.40282e+38", "3.4028234663852885981e+38"),
        ("1.70141e+38", "1.701410009187828e+38"),
        ("-1.79769e+308", "-1.7976931348623157e+308"),
        ("-2.14748e+09", "-2147483648"),
        ("-1e+07", "-9999999"),
        ("-9999", "9.969209968386869e+36"),
    ] {
        let grid = ascii_grid([0.0, 0.0], &[&format!("1.5 2 {stored}"), "4 5 6"]);
        folder.write("a.asc", grid.replace("cellsize 10", &format!("cellsize 10\nNODATA_value {declared}")));
        let ground = import(&folder, "file=a.asc");
        assert_eq!(ground.heights, [1.5, 2.0, 4.0, 4.0, 5.0, 6.0], "{declared}");
        assert_eq!(ground.warnings, "a.asc: voids were filled from their neighbours: 1");
    }
    folder.write("a.asc", ascii_grid([0.0, 0.0], &["1 2 -888888", "4 5 6"]));
    assert_refused(&folder, "file=a.asc", &["-a_nodata -888888"]);

    let folder = with_raw(&format!("{ENVI}data ignore value = 3"));
    assert_eq!(import(&folder, "file=a.raw").heights[2], 61.0);
}

#[test]
fn an_arc_info_projection_gives_the_units_of_the_cells_and_of_the_heights() {
    let folder = Folder::new();
    folder.write("a.asc", ascii_grid([0.0, 0.0], &["1000 2000 3000", "4000 5000 6000"]));
    let state_plane = "Projection    STATEPLANE\nFipszone      3601\nDatum         NAD83\nZunits        FEET\n\
                       Units         FEET\nSpheroid      GRS1980\nXshift        0.0\nYshift        0.0\nParameters\n";
    let utm = "\u{feff}PROJECTION UTM\r\nZONE 33\r\nDATUM WGS84\r\nUNITS METERS\r\nYSHIFT 10000000.0\r\n";
    for (projection, cell_size, range) in [
        (state_plane.to_owned(), 3.048, [304.8, 1828.8]),
        (state_plane.replace("Zunits        FEET", "Zunits METERS"), 3.048, [1000.0, 6000.0]),
        (state_plane.replace("FEET", "100.0"), 0.1, [10.0, 60.0]),
        (format!("{utm}ZUNITS NO"), 10.0, [1000.0, 6000.0]),
        (format!("{utm}ZUNITS FEET"), 10.0, [304.8, 1828.8]),
    ] {
        folder.write("a.prj", &projection);
        let ground = import(&folder, "file=a.asc");
        let got = [ground.cell_size, ground.heights[0], ground.heights[5]];
        assert_near(&got, &[cell_size, range[0], range[1]], 0.0001, &projection);
    }
    folder.run("run --backend cpu a.asc -o out.tif");
    assert!(gdal_info(&folder, "out.tif")["coordinateSystem"].to_string().contains("+zone=33 +south"));

    folder.write("a.prj", "Projection UTM\nUnits CUBITS");
    assert!(import(&folder, "file=a.asc").warnings.contains("`cubits` is not a unit"));

    folder.write("a.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 3\n1 2 3 4");
    folder.write("a.prj", "Projection GEOGRAPHIC\nUnits DS\nZunits METERS");
    assert_near(&[import(&folder, "file=a.asc").cell_size], &[92.77], 0.01, "seconds of arc");
}

#[test]
fn a_header_that_gives_only_the_unit_of_heights_leaves_the_system_to_the_prj() {
    let folder = Folder::new();
    let header = "nrows 2\nncols 2\nnbits 16\npixeltype signedint\nbyteorder I\nxdim 0.0003\nydim 0.0003";
    folder.write("a.bil", little_endian(&[1000; 4]));
    folder.write("a.hdr", format!("{header}\nzunits FEET"));
    folder.write("a.prj", r#"GEOGCS["GCS_WGS_1984",UNIT["Degree",0.0174532925199433]]"#);
    let ground = import(&folder, "file=a.bil");
    assert_near(&[ground.cell_size, ground.heights[0]], &[33.4, 304.8], 0.01, "degrees and feet");
    assert_eq!(ground.warnings, "a.bil: its heights were turned into metres, at 0.3048 to its unit");
}

#[test]
fn without_its_header_a_flt_is_floats_and_a_bil_has_16_bits() {
    let folder = Folder::new();
    folder.write("a.flt", Vec::from_iter(HEIGHTS.iter().flat_map(|height| (*height as f32).to_le_bytes())));
    assert_eq!(import(&folder, "file=a.flt width=3").heights, HEIGHTS);
    for name in ["b.bil", "b.bip", "b.bsq"] {
        folder.write(name, little_endian(&HEIGHTS.map(|height| height as i16)));
        assert_refused(&folder, &format!("file={name}"), &["b.hdr", "bits"]);
        assert_eq!(import(&folder, &format!("file={name} width=3 numbers=heights")).heights, HEIGHTS);
    }
}

#[test]
fn a_header_applies_to_a_raw_file_of_ours_once_that_has_changed() {
    let folder = with_raw(ENVI);
    let changed = folder.read("a.raw");
    folder.run("run --backend cpu --size 2x3 --step random -o a.raw");
    folder.write("a.raw", changed);
    let ground = import(&folder, "file=a.raw");
    assert_eq!((ground.size, ground.heights), ([3, 2], HEIGHTS.into()));
}
