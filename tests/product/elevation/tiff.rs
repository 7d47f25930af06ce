//! TIFFs of every sample type, compression and layout. GDAL converts one known grid, and each import must give it back.

use rayon::prelude::*;

use super::{Outcome, folder_with_grid, rough, run_on_cpu, translate};
use crate::support::{assert_near, imported, stderr};

#[test]
fn every_type_compression_and_layout_gives_the_same_heights() {
    let (folder, expected) = folder_with_grid([301, 270], rough);
    let layouts = ["", "-co TILED=YES", "-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=48 -co BIGTIFF=YES"];
    let mut cases = Vec::from(
        [
            "-of COG -co BLOCKSIZE=128",
            "-co NBITS=16",
            "-co COMPRESS=LZW -co PREDICTOR=3",
            "-ot UInt16 -co NBITS=12",
            "-ot Int16 -co ENDIANNESS=BIG -co COMPRESS=DEFLATE -co PREDICTOR=2",
            "-b 1 -b mask -co INTERLEAVE=BAND",
        ]
        .map(String::from),
    );
    for kind in ["Byte", "Int16", "UInt16", "Int32", "Float32", "Float64"] {
        for compression in ["NONE", "LZW", "DEFLATE", "ZSTD", "PACKBITS", "LERC"] {
            cases.extend(layouts.map(|layout| format!("-ot {kind} -co COMPRESS={compression} {layout}")));
        }
    }
    cases.par_iter().enumerate().for_each(|(index, options)| {
        translate(&folder, &format!("-a_srs EPSG:32632 -a_nodata none {options} a.asc {index}.tif"));
        assert_near(&imported(&folder.path(&format!("{index}.tif")), ""), &expected, 0.0, options);
    });
}

#[test]
fn what_is_not_read_is_named_with_a_command_that_converts_it() {
    let (folder, expected) = folder_with_grid([40, 30], rough);
    for (options, file, name) in [
        ("-co COMPRESS=LZMA", "b.tif", "LZMA"),
        ("-co COMPRESS=LERC -co ENDIANNESS=BIG", "b.tif", "LERC"),
        ("-of HFA", "b.img", "Erdas Imagine"),
    ] {
        translate(&folder, &format!("{options} a.asc {file}"));
        let run = format!("run {file}");
        folder.refuses(&run, &[name, "gdal_translate"]);
        let message = stderr(&folder.command(&run).output().unwrap());
        let suggested_command = message.split('`').nth(1).unwrap();
        folder.tool(&suggested_command.replace('"', "'"));
        assert_near(&imported(&folder.path("b.deflate.tif"), ""), &expected, 0.0, name);
    }
}

#[test]
fn scale_and_offset_count_wherever_gdal_keeps_them() {
    let (folder, numbers) = folder_with_grid([40, 30], rough);
    let expected = Vec::from_iter(numbers.iter().map(|number| number / 4.0 - 20.0));
    for (index, options) in
        ["-a_srs EPSG:32632", "-a_srs EPSG:32632+5773", "-co PROFILE=GeoTIFF"].into_iter().enumerate()
    {
        translate(
            &folder,
            &format!("-ot UInt16 -a_nodata none -a_scale 0.25 -a_offset -20 {options} a.asc {index}.tif"),
        );
        assert_near(&imported(&folder.path(&format!("{index}.tif")), ""), &expected, 0.0, options);
    }
}

#[test]
fn a_plain_16_bit_tiff_holds_metres_unless_it_reaches_beyond_any_mountain() {
    let (folder, metres) = folder_with_grid([9, 7], |x, y| (500 + 100 * x + y) as f64);
    let plain = "-ot UInt16 -a_nodata none -co PROFILE=BASELINE --config GDAL_PAM_ENABLED NO";
    translate(&folder, &format!("{plain} a.asc metres.tif"));
    translate(&folder, &format!("{plain} -scale 500 1306 0 65535 a.asc codes.tif"));
    assert_eq!(imported(&folder.path("metres.tif"), ""), metres);
    for (arguments, top, warning) in [
        ("metres.tif", 1306.0, "numbers=codes"),
        ("--size 9x7 --step 'stamp file=metres.tif width=8'", 1306.0, "numbers=codes"),
        ("--step 'import file=metres.tif numbers=codes'", 1306.0 * 64.0 / 65_535.0, ""),
        ("--step 'import file=metres.tif high=655.35'", 13.06, ""),
        ("codes.tif", 64.0, "numbers=heights"),
    ] {
        let Outcome { highest, messages, .. } = run_on_cpu(&folder, arguments);
        assert_near(&[highest], &[top], 0.01, arguments);
        assert!(messages.contains(warning), "{messages}");
        assert_eq!(messages.contains("warning"), !warning.is_empty(), "{messages}");
    }
}
