//! Heights in pictures: the formats that GDAL writes, terrain-RGB encodings, and an EXR's channels.

use super::{folder_with_grid, run_on_cpu, translate};
use crate::support::{Folder, assert_near, imported, samples};

#[test]
fn pictures_and_text_from_gdal_give_their_heights() {
    let (folder, numbers) = folder_with_grid([70, 50], |x, y| (2 * x + y) as f64);
    for (options, name, more, within) in [
        ("-of XYZ", "b.xyz", "", 0.0),
        ("-of XYZ -co COLUMN_SEPARATOR=, -co ADD_HEADER_LINE=YES", "b.csv", "", 0.0),
        ("-of AAIGrid", "b.asc", "", 0.0),
        ("-ot Byte -of BMP", "b.bmp", "high=255", 0.0),
        ("-ot Byte -of JPEG -co QUALITY=98", "b.jpg", "high=255", 2.0),
        ("-ot Byte -of WEBP -b 1 -b 1 -b 1 -co LOSSLESS=YES", "b.webp", "high=255", 0.0),
    ] {
        translate(&folder, &format!("-a_nodata none {options} a.asc {name}"));
        assert_near(&imported(&folder.path(name), more), &numbers, within, name);
    }
}

#[test]
fn terrain_rgb_is_decoded_on_request_and_suspected_otherwise() {
    let folder = Folder::new();
    let mut encoder = png::Encoder::new(std::fs::File::create(folder.path("a.png")).unwrap(), 2, 2);
    encoder.set_color(png::ColorType::Rgb);
    let pixels = [128, 0, 0, 128, 1, 128, 127, 255, 0, 162, 144, 64];
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    assert_eq!(imported(&folder.path("a.png"), "encoding=terrarium"), [0.0, 1.5, -1.0, 8848.25]);
    assert!(run_on_cpu(&folder, "a.png").messages.contains("encoding=mapbox or terrarium"));
    assert!(
        run_on_cpu(&folder, "--step 'import file=a.png encoding=terrarium'")
            .messages
            .contains("give cell_size")
    );
    folder.run("run --backend cpu --step noise -o grey.png");
    folder.refuses("run --step 'import file=grey.png encoding=mapbox'", &["red, green and blue"]);
}

#[test]
fn an_exrs_channel_can_be_named() {
    let (path, _) =
        samples("elevation").into_iter().find(|(path, _)| path.ends_with("with-normal-pass.exr")).unwrap();
    assert!(imported(&path, "channel=ViewLayer.Normal.Y").iter().all(|part| part.abs() <= 1.0));
    let run = format!("run --step 'import file=\"{}\" channel=ViewLayer.Normal.W'", path.display());
    Folder::new().refuses(&run, &["ViewLayer.Normal.W", "ViewLayer.Normal.Y"]);
}
