//! Importing heightmaps, and exporting them with their normal, slope and splat maps, as tiles and as meshes.
//!
//! Imports are compared with the stored samples' expected heights. Exports are read back, or are made from a
//! ramp whose normals and slopes are known. A *code* is one of the 65,536 values of a 16-bit heightmap.

use crate::support::{
    Folder, assert_near, flattened, heights, imported, importing, ramp, samples, stderr, world,
};

#[test]
fn every_sample_gives_its_expected_heights() {
    for (path, expected) in samples("height") {
        if expected["heights"].is_null() {
            Folder::new().refuses(
                &format!("run '{}'", path.display()),
                &[&format!("{} bytes", path.metadata().unwrap().len()), "width and height"],
            );
            continue;
        }
        assert_near(
            &imported(&path, expected["with"].as_str().unwrap_or("")),
            &flattened(&expected["heights"]),
            0.001,
            &path.to_string_lossy(),
        );
    }
}

#[test]
fn each_format_round_trips_to_its_precision() {
    let folder = Folder::new();
    folder.run("run --size 37x21 --step noise --step 'remap low=-5 high=90' -o a.tif -o a.exr -o a.png -o a.r16 -o a.raw");
    let expected = heights(&mut world("size = [37, 21]", &["noise", "remap low=-5 high=90"]));
    let codes = "low=-5 high=90";
    let half_a_code = 0.52 * 95.0 / 65_535.0;
    // Without the files that describe them, the step's parameters must say everything.
    for name in ["a.r16.info.json", "a.raw.info.json"] {
        std::fs::remove_file(folder.path(name)).unwrap();
    }
    for (name, parameters, within) in [
        ("tif", "", 0.0),
        ("exr", "", 0.0),
        ("png", codes, half_a_code),
        ("r16", &format!("{codes} width=37"), half_a_code),
        ("raw", &format!("{codes} height=21"), half_a_code),
    ] {
        assert_near(&imported(&folder.path(&format!("a.{name}")), parameters), &expected, within, name);
    }
}

#[test]
fn what_is_assumed_or_mended_is_said_and_what_cannot_be_is_refused() {
    let folder = Folder::new();
    folder.write(
        "N46E007.hgt",
        [-7i16, 20, 30, 20, -32_768, 40, 30, 40, 8848].map(i16::to_be_bytes).as_flattened(),
    );
    assert_eq!(
        imported(&folder.path("N46E007.hgt"), ""),
        [-7.0, 20.0, 30.0, 20.0, 30.0, 40.0, 30.0, 40.0, 8848.0]
    );
    folder.run("run --backend cpu --step dungeon -o colour.png");
    for (file, warnings) in [("N46E007.hgt", &["voids", ": 1"]), ("colour.png", &["8 bits", "colour"])] {
        let messages = stderr(&folder.run(&format!("run --backend cpu {file}")));
        assert!(warnings.iter().all(|warning| messages.contains(warning)), "{messages}");
    }
    ramp(&folder, 3, [40_000.0, 0.0]);
    folder.refuses("run ramp.r32", &["80000", "low and high"]);
    let stretched = heights(&mut importing("size = [5, 2]", &folder.path("ramp.r32"), "high=8"));
    assert_eq!(stretched[..5], [0.0, 2.0, 4.0, 6.0, 8.0]);
    assert!(
        stderr(&folder.run("run --backend cpu --size 85 --step noise --range 1,2 -o a.tif -o a.png"))
            .contains("clipped")
    );
    folder.refuses("run --step 'import file=a.tif width=85'", &["width is only for RAW"]);
    folder.write("cut.png", &folder.read("colour.png")[..900]);
    folder.refuses("run cut.png", &["cut.png", "cannot be read"]);
}

#[test]
fn maps_of_a_ramp_have_its_normal_slope_and_weights_on_both_backends() {
    let folder = Folder::new();
    for (east, south) in [(0.0f32, 0.0f32), (1.0, 0.0), (-1.5, 3.0), (0.0, -40.0)] {
        ramp(&folder, 9, [east, south]);
        let length = (east * east + south * south + 4.0).sqrt();
        let slope = 1.0 - 2.0 / length;
        let (grass, rock) = ((1.0 - slope / 0.2).max(0.0), ((slope - 0.2) * 2.0).clamp(0.0, 1.0));
        let normal = [-east, south, 2.0].map(|part| 0.5 + 0.5 * part / length);
        for backend in ["cpu", "gpu"] {
            let outputs = "-o normal=normal.png -o slope=slope.png -o splat=splat.png";
            folder.run(&format!("run ramp.r32 --cell-size 2 --backend {backend} {outputs}"));
            for (name, pixel) in
                [("normal", &normal[..]), ("slope", &[slope]), ("splat", &[grass, 1.0 - grass - rock, rock])]
            {
                let got = Vec::from_iter(folder.png(&format!("{name}.png")).1.into_iter().map(f64::from));
                assert_near(
                    &got,
                    &Vec::from_iter(pixel.repeat(81).into_iter().map(|part| f64::from(255.0 * part))),
                    1.0,
                    name,
                );
            }
        }
    }
}

#[test]
fn flow_gathers_downhill_with_or_without_erosion() {
    let folder = Folder::new();
    ramp(&folder, 65, [0.0, -1.0]);
    for erosion in ["", "--step erode"] {
        folder.run(&format!("run ramp.r32 --backend gpu {erosion} -o flow=a.png"));
        // The greatest high byte in each row of the 16-bit flow map.
        let brightest = Vec::from_iter(
            folder.png("a.png").1.chunks(130).map(|row| *row.iter().step_by(2).max().unwrap()),
        );
        assert!(brightest[0] < 100 && brightest[8] < brightest[32] && brightest[64] > 230, "{brightest:?}");
    }
}

#[test]
fn tiles_are_cut_from_one_field_with_or_without_shared_edges() {
    let folder = Folder::new();
    for (side, option) in [(33, ""), (32, "--no-shared-edges")] {
        let run = format!("run --backend cpu --size {side} --step noise -o a.png -o normal=n.png");
        folder.run(&run);
        folder.run(&format!("{run} --tiles 4x2 {option}"));
        for (name, bytes) in [("a", 2), ("n", 3)] {
            let (whole, pixels) = folder.png(&format!("{name}.png"));
            for (x, y) in (0..4).flat_map(|x| [(x, 0), (x, 1)]) {
                let (info, tile) = folder.png(&format!("{name}_x{x}_y{y}.png"));
                assert_eq!([info.width, info.height], [8 + side % 2, 16 + side % 2]);
                let whole_rows = pixels.chunks(whole.line_size).skip(16 * y);
                for (row, whole_row) in tile.chunks(info.line_size).zip(whole_rows) {
                    assert!(whole_row[8 * x * bytes..].starts_with(row), "{name}_x{x}_y{y}");
                }
            }
        }
    }
}

#[test]
fn a_glb_is_a_textured_mesh_that_faces_up_with_north_at_minus_z() {
    let folder = Folder::new();
    ramp(&folder, 33, [0.0, 0.5]);
    folder.run("run ramp.r32 --cell-size 2 --mesh-error 0 -o a.glb");
    let file = gltf::Gltf::from_slice(&folder.read("a.glb")).unwrap();
    let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
    let reader = primitive.reader(|_| file.blob.as_deref());
    let points = Vec::from_iter(reader.read_positions().unwrap().map(glam::Vec3::from));
    assert_eq!(
        (points.len(), points[0].to_array(), points[33 * 33 - 1].to_array()),
        (33 * 33, [-32.0, 0.0, -32.0], [32.0, 16.0, 32.0])
    );
    let corners =
        Vec::from_iter(reader.read_indices().unwrap().into_u32().map(|index| points[index as usize]));
    assert_eq!(corners.len(), 6 * 32 * 32);
    // The ramp is a plane, so every triangle must face the way of any inner vertex's normal.
    let normal = glam::Vec3::from(reader.read_normals().unwrap().nth(40).unwrap());
    for triangle in corners.chunks(3) {
        let facing = (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]).normalize();
        assert!(facing.distance(normal) < 1e-5, "{triangle:?}");
    }
    let texture = primitive.material().pbr_metallic_roughness().base_color_texture().unwrap().texture();
    let gltf::image::Source::View { view, .. } = texture.source().source() else { panic!("not embedded") };
    folder.write("texture.png", &file.blob.as_ref().unwrap()[view.offset()..][..view.length()]);
    assert_eq!(folder.png("texture.png").0.width, 1024);
}

#[test]
fn a_users_own_textures_colour_the_view() {
    let folder = Folder::new();
    folder.run("run --backend cpu --size 8 --step 'cells density=0' -o black.png");
    let textures = "--textures black.png,black.png,black.png";
    folder.run(&format!("run --size 16 --step reset --flat --resolution 16x16 {textures} -o view=a.png"));
    assert!(folder.png("a.png").1.iter().all(|channel| *channel < 8));
}
