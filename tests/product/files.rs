//! Each output is read back by code other than its writer, and its decoded values are checked.

use crate::support::{Folder, assert_near, heights_of, imported, world};

#[test]
fn a_tiff_holds_the_true_heights_from_the_north() {
    let folder = Folder::new();
    folder.run("run --size 37x21 --step 'fault count=30' -o a.tif");
    let mut decoder = tiff::decoder::Decoder::new(std::io::Cursor::new(folder.read("a.tif"))).unwrap();
    assert_eq!(decoder.dimensions().unwrap(), (37, 21));
    let tiff::decoder::DecodingResult::F32(samples) = decoder.read_image().unwrap() else {
        panic!("not f32")
    };
    let mut world = world("size = [37, 21]", &["fault count=30"]);
    assert_eq!(
        samples,
        Vec::from_iter(world.heights().unwrap().raw().iter().map(|raw| *raw as f32 / 65536.0))
    );
}

#[test]
fn a_height_png_spans_the_range_in_16_bits() {
    let folder = Folder::new();
    let codes = |arguments: &str| {
        folder.run(&format!("run --backend cpu --size 37x21 {arguments} -o a.png"));
        Vec::from_iter(
            folder.png("a.png").1.chunks(2).map(|pair| f64::from(u16::from_be_bytes([pair[0], pair[1]]))),
        )
    };
    let mut world = world("size = [37, 21]", &["random"]);
    for (option, [low, high]) in [("", world.height_range().unwrap()), ("--range -1,4", [-1.0, 4.0])] {
        let code = |raw: &i32| {
            ((f64::from(*raw) / 65536.0 - low) / (high - low) * 65535.0).round().clamp(0.0, 65535.0)
        };
        assert_eq!(
            codes(&format!("--step random {option}")),
            Vec::from_iter(world.heights().unwrap().raw().iter().map(code))
        );
    }
    assert_eq!(codes("--step 'random min=3 max=3'"), [0.0; 37 * 21]);
}

#[test]
fn a_cells_png_is_a_pixel_a_cell_and_crops_to_the_live_ones() {
    let folder = Folder::new();
    let mut world = world("size = [75, 41]", &["cells density=0.003"]);
    let cells = world.cells().unwrap();
    let live: Vec<_> =
        (0..41).flat_map(|y| (0..75).map(move |x| [x, y])).filter(|[x, y]| cells.get(*x, *y)).collect();
    let corner = [0, 1].map(|axis| live.iter().map(|cell| cell[axis]).min().unwrap());
    assert_ne!(corner, [0, 0]);
    for (option, [left, top]) in [("", [0, 0]), ("--crop", corner)] {
        folder.run(&format!("run --size 75x41 --step 'cells density=0.003' -o a.png {option}"));
        let (info, pixels) = folder.png("a.png");
        let white = (0..).zip(pixels).filter(|(_, grey)| *grey == 255);
        assert_eq!(
            Vec::from_iter(white.map(|(at, _)| [left + at % info.width, top + at / info.width])),
            live
        );
    }
}

/// A bounded grid's RLE, run on by Golly, must end as the same run does here.
#[test]
fn golly_carries_on_from_our_rle() {
    let folder = Folder::new();
    let body =
        |name| folder.text(name).lines().filter(|line| !line.starts_with(['#', 'x'])).collect::<String>();
    for rule in ["B3/S23", "B36/S23", "B3678/S34678", "B2/S"] {
        for edges in ["wrap", "dead"] {
            let life = format!("run --size 91x64 --step cells --step 'life rule={rule} edges={edges}");
            folder.run(&format!("{life} steps=0' --backend cpu -o start.rle"));
            folder.run(&format!("{life} steps=48' --backend gpu --crop -o ours.rle"));
            assert!(folder.text("start.rle").lines().all(|line| line.len() <= 70));
            let mut golly = std::process::Command::new("bgolly");
            golly
                .args(["-q", "-q", "-m", "48", "-o"])
                .args(["golly.rle", "start.rle"].map(|name| folder.path(name)));
            assert!(golly.output().expect("scripts/test installs bgolly").status.success());
            assert_eq!(body("ours.rle"), body("golly.rle"), "{rule}, {edges}");
        }
    }
}

#[test]
fn a_bare_file_gets_the_layer_that_changed_last() {
    let folder = Folder::new();
    for (steps, layer) in [
        ("--step cells --step smooth", "height"),
        ("--step fault --step cells", "cells"),
        ("--step cells --step dungeon", "dungeon"),
    ] {
        folder.run(&format!("run --backend cpu {steps} -o bare.PNG -o {layer}=named.png"));
        assert!(folder.read("bare.PNG") == folder.read("named.png"), "{layer}");
    }
}

#[test]
fn a_dungeons_json_and_png_agree() {
    let folder = Folder::new();
    folder.run("run --step 'dungeon width=41 height=30' --seed 7 -o a.json -o a.png");
    let map: serde_json::Value = serde_json::from_slice(&folder.read("a.json")).unwrap();
    assert_eq!((&map["version"], &map["seed"], &map["width"]), (&1.into(), &"7".into(), &41.into()));
    let (info, pixels) = folder.png("a.png");
    let scale = info.width as usize / 41;
    for (y, row) in map["tiles"].as_array().unwrap().iter().enumerate() {
        for (x, tile) in row.as_str().unwrap().chars().enumerate() {
            let red = pixels[(y * scale + scale - 1) * info.line_size + 3 * (x * scale + scale - 1)];
            assert!(tile == '+' || (red < 100) == (tile == '#'), "({x}, {y})");
        }
    }
}

#[test]
fn a_view_has_the_resolution_and_follows_the_camera() {
    let folder = Folder::new();
    let mut seen = Vec::new();
    for options in
        ["", "--flat", "--edges", "--yaw -100", "--pitch 60", "--zoom 2", "--offset 0.3,0,0", "--sea-level 0"]
    {
        folder.run(&format!("run --size 64 --step fault -o view=a.png --resolution 120x70 {options}"));
        let (info, pixels) = folder.png("a.png");
        assert_eq!([info.width, info.height], [120, 70]);
        assert!(!seen.contains(&pixels), "{options}");
        seen.push(pixels);
    }
}

/// A PNG's bytes without its text chunk, if it has one.
pub fn without_text(png: &[u8]) -> Vec<u8> {
    // The chunk follows the 8 bytes of the signature and the 25 of the header, and has 12 around its text.
    let (head, rest) = png.split_at(33);
    let length = u32::from_be_bytes(*rest.first_chunk().unwrap()) as usize;
    [head, if &rest[4..8] == b"tEXt" { &rest[length + 12..] } else { rest }].concat()
}

fn digest(bytes: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
}

/// The digests are of the decoded samples. The last two pictures are large enough for the quicker compressions.
#[test]
fn a_png_small_or_large_has_the_pixels_that_it_always_had() {
    let folder = Folder::new();
    for (arguments, expected) in [
        ("--size 131x70 --step noise -o a.png", "6ca9d0c7a43c96e9"),
        ("--size 131x70 --step noise -o normal=a.png", "be2c8280c840ddb5"),
        ("--size 131x70 --step cells -o a.png", "5aeda3ab0e7076a0"),
        ("--size 700x400 --step noise -o splat=a.png", "7f131a27de4a64c2"),
        ("--size 3100 --step 'noise octaves=3' -o a.png", "8f696cd20394e3f4"),
        ("--size 2400 --step 'noise octaves=3' -o normal=a.png", "6b874807148791c5"),
    ] {
        folder.run(&format!("run --backend cpu {arguments}"));
        assert_eq!(digest(&folder.png("a.png").1), expected, "{arguments}");
    }
}

/// The digests are of the palette, and of each frame's delay and decoded indices.
#[test]
fn a_gif_has_the_frames_that_it_always_had() {
    let folder = Folder::new();
    for (arguments, expected) in [("scrap-job", "22a22c74b657b198"), ("--step dungeon", "fe5f535daecb3666")] {
        folder.run(&format!("run --backend cpu {arguments} --resolution 300x200 -o a.gif"));
        let file = folder.read("a.gif");
        let mut decoder = gif::Decoder::new(&file[..]).unwrap();
        let mut decoded = decoder.global_palette().unwrap().to_vec();
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            decoded.extend(frame.delay.to_le_bytes());
            decoded.extend_from_slice(&frame.buffer);
        }
        assert_eq!(digest(&decoded), expected, "{arguments}");
    }
}

#[test]
fn an_exr_holds_the_true_heights_whether_it_is_compressed_or_not() {
    let folder = Folder::new();
    // The last size is too small to gain by compression, so its block is stored as it is.
    for [width, height] in [[301, 533], [128, 128], [2, 2]] {
        let run = format!("run --backend cpu --size {width}x{height} --step noise");
        folder.run(&format!("{run} -o zipped.exr"));
        folder.run(&format!("{run} -o plain.exr -o godot=godot --fast-exr"));
        let expected = heights_of(&format!("size = [{width}, {height}]"), &["noise"]);
        for name in ["zipped.exr", "plain.exr", "godot/height.exr"] {
            assert_near(&imported(&folder.path(name), ""), &expected, 0.0, name);
        }
        let pixel_bytes = 12 * width * height;
        assert!(folder.read("plain.exr").len() > pixel_bytes);
        assert!(folder.read("godot/height.exr").len() > pixel_bytes);
        assert_eq!(folder.read("zipped.exr").len() < pixel_bytes, width > 2);
    }
}
