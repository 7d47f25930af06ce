//! Heightmaps and patterns that are zipped or gzipped. The archives are made here from small known grids, and
//! each must read as its unpacked files would, or be refused with the cause.

use crate::elevation_support::{ascii_grid, assert_refused, gzipped, import, zipped};
use crate::support::Folder;

/// An Esri ASCII grid of 3 by 2 points, which is the western tile where there are two.
fn west() -> Vec<u8> {
    ascii_grid([0.0, 0.0], &["1 2 3", "1 2 3"]).into()
}

#[test]
fn srtm_tiles_are_read_as_they_are_handed_out_and_share_their_edge() {
    const SIDE: usize = 1201;
    let tile = |first_column: usize| {
        let row = Vec::from_iter((0..SIDE).flat_map(|x| ((first_column + x) as i16).to_be_bytes()));
        row.repeat(SIDE)
    };
    let folder = Folder::new();
    let members: [(&str, &[u8]); 3] = [
        ("srtm/N00E179.hgt", &tile(0)),
        ("__MACOSX/srtm/._N00E179.hgt", b"attributes"),
        ("srtm/.DS_Store", b"attributes"),
    ];
    folder.write("N00E179.SRTMGL3.hgt.zip", zipped(&members));
    folder.write("n00w180.HGT.GZ", gzipped(&tile(SIDE - 1)));
    // The two lie on either side of the 180th meridian. With 9 columns, the middle one is their shared edge.
    let run = "run --backend cpu --size 9x5 n00w180.HGT.GZ N00E179.SRTMGL3.hgt.zip -o out.tif";
    let cell_size = folder.json(run)["cell_size"].as_f64().unwrap();
    assert!((cell_size - 111_315.0 / 4.0).abs() < 1.0, "{cell_size}");
    let row = Vec::from_iter((0..9).map(|column| f64::from(300 * column)));
    assert_eq!(import(&folder, "file=out.tif").heights, row.repeat(5));
}

#[test]
fn a_packed_file_is_read_with_its_sidecars_as_if_it_were_unpacked() {
    let folder = Folder::new();
    let numbers = [1, 0, 2, 0, 3, 0, 1, 0, 2, 0, 3, 0];
    let header = b"ncols 3\nnrows 2\nnbits 16\npixeltype signedint\nbyteorder I\nxdim 10\nydim 10";
    let projection = b"Projection UTM\nUnits 0.5\nZunits 0.25";
    let members: [(&str, &[u8]); 5] = [
        ("dem/A.BIL", &numbers),
        ("dem/A.HDR", header),
        ("dem/A.PRJ", projection),
        ("dem/preview.jpg", b"a picture"),
        ("readme.txt", b"Elevation of the hill"),
    ];
    folder.write("download.ZIP", zipped(&members));
    folder.write("b.bil.gz", gzipped(&numbers));
    folder.write("b.hdr", header);
    folder.write("b.prj", projection);
    folder.write("c.gz", gzipped(&west()));
    folder.write("c.prj", projection);
    // A browser may unpack a download and keep its name.
    folder.write("c.asc.gz", west());
    folder.write("d.zip", zipped(&[("d.txt", &west()), ("d.prj", projection), ("readme.txt", b"A hill")]));
    for name in ["download.ZIP", "b.bil.gz", "c.gz", "c.asc.gz", "d.zip"] {
        let report = folder.json(&format!("run --backend cpu {name}"));
        assert_eq!(
            [&report["cell_size"], &report["height"]["min"], &report["height"]["max"]],
            [20.0, 4.0, 12.0]
        );
    }
    assert!(import(&folder, "file=download.ZIP").warnings.contains("also holds dem/preview.jpg"));
}

#[test]
fn a_zip_of_tiles_is_one_ground_and_a_zip_of_ours_keeps_its_range() {
    let folder = Folder::new();
    let east = ascii_grid([30.0, 0.0], &["4 5 6", "4 5 6"]);
    folder.write("tiles.zip", zipped(&[("east.asc", east.as_bytes()), ("west.asc", &west())]));
    assert_eq!(import(&folder, "file=tiles.zip").heights, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0].repeat(2));

    folder.run("run --backend cpu tiles.zip -o a.r16");
    let [raw, record] = ["a.r16", "a.r16.info.json"].map(|name| folder.read(name));
    folder.write("a.zip", zipped(&[("a.r16", &raw), ("a.r16.info.json", &record)]));
    assert_eq!(import(&folder, "file=a.zip"), import(&folder, "file=a.r16"));
}

#[test]
fn bare_numbers_that_start_as_gzip_does_are_still_numbers() {
    let folder = Folder::new();
    folder.write("a.r16", [0x1f, 0x8b, 0x08, 0x8b, 0, 0, 0, 0]);
    assert_eq!(import(&folder, "file=a.r16").size, [2, 2]);
}

#[test]
fn a_zip_of_one_pattern_is_that_pattern() {
    let folder = Folder::new();
    let blinker = b"x = 3, y = 1\n3o!";
    folder.write("one.zip", zipped(&[("a.rle", blinker), ("__MACOSX/._a.rle", b"attributes")]));
    assert_eq!(folder.json("run --backend cpu one.zip")["cells"]["population"], 3);
    folder.write("two.zip", zipped(&[("a.rle", blinker), ("b.rle", blinker)]));
    folder.refuses("run two.zip", &["a.rle, b.rle", "unpack it"]);
    folder.write("ground.zip", zipped(&[("a.pgm", b"P2 2 2 9 1 2 3 4")]));
    folder.refuses("run --step 'pattern file=ground.zip'", &["a.pgm is a heightmap", "`import`"]);
}

/// A zip of these members whose directory gives each the same false length.
fn with_stated_length(members: &[(&str, &[u8])], length: u32) -> Vec<u8> {
    // The offset of the unpacked length in an entry of the zip's directory, in bytes.
    const LENGTH_AT: usize = 24;
    let mut bytes = zipped(members);
    for start in 0..bytes.len() {
        if bytes[start..].starts_with(b"PK\x01\x02") {
            bytes[start + LENGTH_AT..][..4].copy_from_slice(&length.to_le_bytes());
        }
    }
    bytes
}

#[test]
fn an_archive_that_is_damaged_too_large_or_of_something_else_is_refused_with_the_cause() {
    let folder = Folder::new();
    let whole = zipped(&[("a.asc", &west())]);
    let mut altered = whole.clone();
    altered[50] ^= 1;
    // A gzip file's last four bytes state its length.
    let stating_3_gib = |packed: &[u8]| [&packed[..packed.len() - 4], &(3u32 << 30).to_le_bytes()].concat();
    let cases = [
        ("a.zip", whole[..whole.len() - 30].into(), "zip cannot be read"),
        ("a.zip", altered, "zip cannot be read"),
        ("N45E006.hgt.zip", b"<html>Log in</html>".into(), "zip cannot be read"),
        ("a.zip", with_stated_length(&[("a.asc", &west())], 20), "zip cannot be read"),
        ("a.zip", with_stated_length(&[("a.asc", &west())], 3 << 30), "2 GiB"),
        ("a.zip", with_stated_length(&[("a.asc", b"1"), ("b.asc", b"2"), ("c.asc", b"3")], 1 << 30), "2 GiB"),
        ("a.zip", zipped(&[]), "holds no file"),
        ("a.zip", zipped(&[("notes.pdf", b"%PDF"), ("a.hgt.zip", &whole)]), "a.hgt.zip, notes.pdf"),
        ("a.zip", zipped(&[("a.nc", b"CDF\x01")]), "unpack it, and convert it with `gdal_translate"),
        ("a.zip", zipped(&[("a.asc", &west()[..70])]), "a.zip/a.asc"),
        ("a.asc.gz", gzipped(&west())[..40].into(), "gzip data is damaged"),
        ("a.asc.gz", stating_3_gib(&gzipped(&west())[..40]), "gzip data is damaged"),
        ("a.asc.gz", stating_3_gib(&gzipped(&vec![0; 1 << 20]).repeat(40)), "2 GiB"),
        ("a.tar.gz", gzipped(&[0; 1024]), "tar archive"),
    ];
    for (name, bytes, mention) in cases {
        folder.write(name, bytes);
        assert_refused(&folder, &format!("file={name}"), &[name, mention]);
        folder.refuses(&format!("run {name} -o out.tif"), &[name, mention]);
    }
}

#[test]
fn a_format_that_is_not_read_comes_last_in_a_zip() {
    let folder = Folder::new();
    folder.run("run --backend cpu --size 4 --step random -o height.png");
    let picture = folder.read("height.png");
    folder.write("a.zip", zipped(&[("height.png", &picture), ("README.rst", b"A hill")]));
    assert_eq!(import(&folder, "file=a.zip").heights, import(&folder, "file=height.png").heights);

    folder.write("a.zip", zipped(&[("a.nc", b"CDF\x01"), ("README.rst", b"A hill")]));
    assert_refused(&folder, "file=a.zip", &["NetCDF"]);

    // With a header, these extensions are not those of Erdas and of the USGS's text format.
    for name in ["a.img", "a.dem"] {
        folder
            .write("a.zip", zipped(&[(name, &[1; 6]), ("a.hdr", b"ncols 3\nnrows 2"), ("a.png", &picture)]));
        assert_eq!(import(&folder, "file=a.zip").size, [3, 2], "{name}");
    }
}

#[test]
fn a_zip_whose_models_are_not_tiles_says_to_unpack_it() {
    let folder = Folder::new();
    folder.write("a.zip", zipped(&[("a_dem.asc", &west()), ("a_num.asc", &west())]));
    assert_refused(&folder, "file=a.zip", &["a_dem.asc", "a_num.asc", "unpack it and name that file"]);
}

#[test]
fn a_zip_of_too_many_files_is_refused_with_the_limit() {
    let folder = Folder::new();
    let names = Vec::from_iter((0..4097).map(|number| number.to_string()));
    folder.write("a.zip", zipped(&Vec::from_iter(names.iter().map(|name| (name.as_str(), &b""[..])))));
    assert_refused(&folder, "file=a.zip", &["4097 files", "4096", "unpack it"]);
}
