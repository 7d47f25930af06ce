//! The folders that are exported for Unreal, Unity and Godot, and tiles of those folders, of meshes and of
//! 16-bit heights.
//!
//! The files are decoded, and compared with values worked out by hand or with the untiled export. `importers`
//! checks that each engine would build the right ground from them.

use serde_json::{Value, json};

use crate::support::{Folder, assert_near, flattened, heights, imported, ramp, stderr, world};

/// The `import.json` in the subfolder `export`, which has the numbers to type into the engine's importer.
fn facts(folder: &Folder, export: &str) -> Value {
    folder.read_json(&format!("{export}/import.json"))
}

/// The width and height of the heightmap that an `import.json` describes, in points.
fn size(facts: &Value) -> [u64; 2] {
    ["width", "height"].map(|key| facts[key].as_u64().unwrap())
}

#[test]
fn each_engine_gets_a_size_that_it_takes_its_way_up_and_its_numbers() {
    let folder = Folder::new();
    ramp(&folder, 101, [0.0, 0.5]);
    let messages =
        stderr(&folder.run("run ramp.r32 --cell-size 2 -o unreal=unreal -o unity=unity -o godot=godot"));
    let facts = |engine| facts(&folder, engine);
    for (engine, side, green_is_up) in [("unreal", 127, false), ("unity", 129, true), ("godot", 101, true)] {
        assert_eq!(
            ["width", "height", "min", "max"].map(|key| facts(engine)[key].as_f64().unwrap()),
            [side, side, 0, 50].map(f64::from)
        );
        assert_eq!(messages.contains(&format!("resampled to {side}x{side}")), side != 101);
        assert_eq!(
            folder.png(&format!("{engine}/normal.png")).1[1] > 128,
            green_is_up,
            "the ground faces north"
        );
        let weights =
            ["grass", "slope", "rock"].map(|name| folder.png(&format!("{engine}/weight_{name}.png")).1[500]);
        assert_eq!(weights.iter().sum::<u8>(), 255);
    }
    // The ramp rises 5000 cm over 65,535 codes, and Unreal's scale is the height of 128 codes.
    assert_eq!(facts("unreal")["scale_z"], json!(128.0 * 5000.0 / 65_535.0));
    assert_eq!(facts("unity")["terrain_size_x"], json!(200.0));
    assert_eq!(
        [folder.png("unreal/height.png").1[0], folder.read("unity/height.raw")[1]],
        [0, 255],
        "north first, and south first"
    );
    assert_eq!(imported(&folder.path("godot/height.exr"), "").last(), Some(&50.0));
}

#[test]
fn godot_gets_the_grid_as_it_is_with_a_spacing_that_it_takes() {
    let folder = Folder::new();
    for ([width, height], option) in [([600, 400], ""), ([257, 257], "--engine-size 257"), ([256, 256], "")] {
        folder.run(&format!(
            "run --backend cpu --size {width}x{height} --cell-size 3 --step noise -o godot=a -o a.exr {option}"
        ));
        assert_eq!(
            (size(&facts(&folder, "a")), &facts(&folder, "a")["vertex_spacing"]),
            ([width, height], &json!(3.0))
        );
        assert!(imported(&folder.path("a/height.exr"), "") == imported(&folder.path("a.exr"), ""));
    }
    // The last grid fills its region, so it has no margin and the earlier grids' control map is cleared.
    assert!(folder.exr_channels("a/height.exr") == folder.exr_channels("a.exr"));
    assert!(!folder.path("a/control.exr").exists());
    let messages = stderr(&folder.run("run --backend cpu --cell-size 400 --step noise -o godot=a"));
    assert!(messages.contains("0.25 to 100"), "{messages}");
    assert_eq!(
        ["vertex_spacing", "import_scale"].map(|key| facts(&folder, "a")[key].as_f64().unwrap()),
        [100.0, 0.25]
    );
}

#[test]
fn a_flat_field_has_a_scale_and_stands_at_its_height() {
    let folder = Folder::new();
    folder.run("run --backend cpu --size 33 --step 'random min=7 max=7' -o unreal=unreal -o unity=unity");
    let number = |engine, key| facts(&folder, engine)[key].as_f64().unwrap();
    assert!(number("unreal", "scale_z") > 0.0 && number("unity", "terrain_size_y") > 0.0);
    for codes in [folder.png("unreal/height.png").1, folder.read("unity/height.raw")] {
        assert!(codes.iter().all(|byte| *byte == 0));
    }
    // Unreal's code 0 lies 256 units of its scale below its location, in centimetres.
    assert_eq!(
        [number("unreal", "location_z") - 256.0 * number("unreal", "scale_z"), number("unity", "position_y")],
        [700.0, 7.0]
    );
}

#[test]
fn the_user_may_choose_the_engines_size_and_the_ground_keeps_its_extent() {
    let folder = Folder::new();
    let run = "run --backend cpu --size 1025 --cell-size 2 --step random";
    for (engine, side, key, expected) in [
        ("unreal", 1009, "scale_x", 204_800.0 / 1008.0),
        ("unity", 513, "terrain_size_x", 2048.0),
        ("godot", 257, "vertex_spacing", 8.0),
    ] {
        folder.run(&format!("{run} -o {engine}={engine} --engine-size {side}"));
        let facts = facts(&folder, engine);
        assert_eq!(
            (size(&facts), folder.png(&format!("{engine}/normal.png")).0.width.into()),
            ([side; 2], side)
        );
        assert_near(&flattened(&facts[key]), &[expected], 1e-9, engine);
    }
    folder.refuses(&format!("{run} -o unreal=a --engine-size 1000"), &["unreal", "1000", "1009"]);
    folder.refuses(&format!("{run} -o unity=a --engine-size 1009"), &["unity", "1009", "1025"]);
}

#[test]
fn an_engines_tiles_are_parts_of_its_whole_at_their_positions() {
    let folder = Folder::new();
    for (engine, side, tile_side, step) in
        [("unreal", 256, 128, 200), ("unity", 257, 129, 2), ("godot", 256, 128, 2)]
    {
        let run = format!("run --backend cpu --size {side} --cell-size 2 --step noise -o {engine}=");
        folder.run(&format!("{run}whole --engine-size {side}"));
        folder.run(&format!("{run}{engine} --tiles 2x2"));
        let facts = facts(&folder, engine);
        let tiles = facts["tiles"].as_array().unwrap();
        assert_eq!(tiles.len(), 4);
        let rows = |path: &str, side: usize| {
            Vec::from_iter(imported(&folder.path(path), "").chunks(side).map(Vec::from))
        };
        for (index, tile) in tiles.iter().enumerate() {
            let (name, [x, y]) = (tile["name"].as_str().unwrap(), [index % 2, index / 2]);
            let [left, top] = [x, y].map(|index| index * (side - tile_side));
            let whole = rows(&format!("whole/{}", name.replace(&format!("_x{x}_y{y}"), "")), side);
            let part = Vec::from_iter(whole[top..][..tile_side].iter().map(|row| &row[left..][..tile_side]));
            assert!(rows(&format!("{engine}/{name}"), tile_side) == part, "{engine}/{name}");
            // Unity's second axis runs north, and the others' run south.
            let along = if engine == "unity" { side - tile_side - top } else { top };
            assert_eq!(flattened(&tile["position"]), [left, along].map(|points| (points * step) as f64));
            assert_eq!(folder.png(&format!("{engine}/weight_rock_x{x}_y{y}.png")).0.width, tile_side as u32);
        }
    }
    assert_eq!(facts(&folder, "godot")["region_size"], 128);
}

#[test]
fn a_resampled_lake_stays_level_up_to_its_banks() {
    let folder = Folder::new();
    // A cone-shaped pit in a plain at 100 holds a lake, which a slot through its rim drains down to 60.
    let pit = |at: u32| {
        let [x, y] = [at % 33, at / 33].map(|index| index as f32 - 16.0);
        let cone = (10.0 * x.hypot(y)).min(100.0);
        if y == 0.0 && x > 0.0 { cone.min(60.0) } else { cone }
    };
    folder.write("pit.r32", Vec::from_iter((0..33 * 33).flat_map(|at| pit(at).to_le_bytes())));
    for backend in ["cpu", "gpu"] {
        folder.run(&format!(
            "run --backend {backend} pit.r32 --step lakes -o godot={backend} --engine-size 128"
        ));
    }
    assert!(folder.read("cpu/import.json") == folder.read("gpu/import.json"), "it has each file's digest");

    let [ground, surface, depths] = ["height.exr", "water_surface.exr", "water_depth.png"]
        .map(|name| imported(&folder.path(&format!("cpu/{name}")), ""));
    let expected = Vec::from_iter(ground.iter().map(|height| height.max(60.0)));
    assert_near(&surface, &expected, 1e-3, "the surface");
    let expected = Vec::from_iter(ground.iter().map(|height| (60.0 - height).max(0.0)));
    assert_near(&depths, &expected, 1e-3, "the depth");
}

#[test]
fn tiles_of_a_mesh_together_have_the_vertices_of_the_whole() {
    let folder = Folder::new();
    let run = "run --backend cpu --size 33 --step noise --mesh-error 0 -o a.glb";
    folder.run(run);
    folder.run(&format!("{run} --tiles 2x2"));
    let vertices = |names: &[&str]| {
        let mut all = std::collections::BTreeSet::new();
        for name in names {
            let file = gltf::Gltf::from_slice(&folder.read(name)).unwrap();
            let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
            let reader = primitive.reader(|_| file.blob.as_deref());
            let both = reader.read_positions().unwrap().zip(reader.read_normals().unwrap());
            all.extend(
                both.map(|(position, normal)| [position, normal].map(|parts| parts.map(f32::to_bits))),
            );
        }
        all
    };
    assert_eq!(vertices(&["a_x1_y0.glb"]).len(), 17 * 17);
    assert!(vertices(&["a_x0_y0.glb", "a_x1_y0.glb", "a_x0_y1.glb", "a_x1_y1.glb"]) == vertices(&["a.glb"]));
}

#[test]
fn the_range_beside_16_bit_tiles_gives_back_their_heights() {
    let folder = Folder::new();
    let expected = heights(&mut world("size = 33", &["noise"]));
    for extension in ["png", "r16"] {
        folder.run(&format!("run --backend cpu --size 33 --step noise --tiles 2x2 -o a.{extension}"));
        let facts: Value = serde_json::from_slice(&folder.read(&format!("a.{extension}.json"))).unwrap();
        let last = folder.path(facts["tiles"][3]["name"].as_str().unwrap());
        let part = Vec::from_iter(expected.chunks(33).skip(16).flat_map(|row| &row[16..]).copied());
        assert_near(
            &imported(&last, &format!("low={} high={}", facts["min"], facts["max"])),
            &part,
            0.001,
            extension,
        );
    }
}
