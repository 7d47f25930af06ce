//! Colour, water, bridges and objects in meshes, in pictures and in engines' folders.
//!
//! Each export is decoded and compared with the plain lists and maps of the same world, converted here to the
//! engine's axes and unit. glTF files are read with the `gltf` crate.

use glam::DVec2;
use serde_json::Value;

use crate::mesh_reader::Glb;
use crate::support::{Folder, assert_near, flattened, imported, step_options};

/// A folder with these `outputs` of an island, and with its `objects.json` and `lines.json`. The island is
/// 1,280 across, with a sea at 20 and a lake in its middle.
fn island(outputs: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.toml", "size = 129\ncell_size = 10\nsea_level = 20");
    let steps = [
        "noise height=160",
        "falloff",
        "area value=30 radius=60",
        "lakes",
        "rivers",
        "material",
        "material name=snow mask=height mask_low=80",
        "scatter name=pine spacing=30",
        "scatter name=rock spacing=90",
    ];
    folder.run(&format!(
        "run a.toml --backend cpu -o objects=objects.json -o lines=lines.json {outputs}{}",
        step_options(&steps)
    ));
    folder
}

/// The entries of `objects.json` or `lines.json`, by that `name`, in the subfolder `inner`.
fn list(folder: &Folder, inner: &str, name: &str) -> Vec<Value> {
    folder.read_json(&format!("{inner}/{name}.json"))[name].as_array().unwrap().clone()
}

#[test]
fn an_engine_gets_the_objects_lines_and_water_in_its_own_axes_and_units() {
    let folder = island(
        "-o unreal=unreal -o unity=unity -o colour=colour.png -o materials=weights -o field:water=water.exr",
    );
    let unresampled = island("-o godot=godot --engine-size 129");
    std::fs::rename(unresampled.path("godot"), folder.path("godot")).unwrap();
    // Drops the height from a position. An engine's heights are those of its own ground, which `importers`
    // checks.
    let on_the_map = |engine: &str, position: &[f64]| {
        let mut rest = position.to_vec();
        rest.remove(if engine == "unreal" { 2 } else { 1 });
        rest
    };
    type ToEngineAxes = fn(&[f64]) -> [f64; 3];
    // Each engine has its axes, its units of length in one of ours, and its units of yaw in one of our radians.
    let engines: [(&str, ToEngineAxes, f64, f64); 3] = [
        ("unreal", |at| [at[0], at[1], at[2]], 100.0, 1f64.to_degrees()),
        ("unity", |at| [at[0], at[2], 1280.0 - at[1]], 1.0, 1f64.to_degrees()),
        ("godot", |at| [at[0], at[2], at[1]], 1.0, -1.0),
    ];
    for (engine, to_engine_axes, unit, radian) in engines {
        let [ours, theirs] = [".", engine].map(|inner| list(&folder, inner, "objects"));
        assert!(ours.len() > 100 && ours.len() == theirs.len());
        assert_eq!(folder.text(&format!("{engine}/objects.csv")).lines().count(), ours.len() + 1);
        for (ours, theirs) in ours.iter().zip(theirs) {
            let expected = to_engine_axes(&flattened(&ours["position"])).map(|part| part * unit);
            let actual = flattened(&theirs["position"]);
            assert_near(&on_the_map(engine, &actual), &on_the_map(engine, &expected), 1e-3 * unit, engine);
            assert_near(&flattened(&theirs["yaw"]), &[radian * ours["yaw"].as_f64().unwrap()], 1e-3, engine);
        }
        let [ours, theirs] =
            [".", engine].map(|inner| flattened(&list(&folder, inner, "lines")[0]["points"][0]));
        let expected =
            Vec::from_iter(to_engine_axes(&ours).into_iter().chain([ours[3]]).map(|part| part * unit));
        assert_near(&on_the_map(engine, &theirs), &on_the_map(engine, &expected), 1e-3 * unit, engine);

        let facts = folder.read_json(&format!("{engine}/import.json"));
        assert_eq!(facts["sea_level"], 20.0 * unit);
        let maps = ["grass", "slope", "rock", "sand", "snow"]
            .map(|name| folder.png(&format!("{engine}/material_{name}.png")).1);
        let [_, _, rock, sand, snow] = &maps;
        assert!((0..snow.len()).all(|at| maps.iter().map(|map| u32::from(map[at])).sum::<u32>() == 255));
        assert!(sand.contains(&255) && rock.iter().any(|weight| *weight > 0));
        assert!(snow.contains(&255));
        let listed = Vec::from_iter(
            facts["files"].as_array().unwrap().iter().map(|file| file["name"].as_str().unwrap()),
        );
        for name in folder.names_in(engine) {
            assert!(
                name == "import.json" || listed.contains(&name.as_str()),
                "{engine}/{name} is not listed"
            );
        }
    }
    // Godot's colours have an alpha, and a margin that fills the last regions.
    let (info, bytes) = folder.png("godot/colour.png");
    let rows = bytes.as_chunks::<4>().0.chunks(info.width as usize).take(129);
    let colours = rows.flat_map(|row| &row[..129]).flat_map(|pixel| &pixel[..3]);
    assert!(colours.eq(&folder.png("colour.png").1));
    assert!(folder.png("godot/material_snow.png").1 == folder.png("weights/weight_snow.png").1);
    let [ground, water, surface] = ["godot/height.exr", "water.exr", "godot/water_surface.exr"]
        .map(|name| imported(&folder.path(name), ""));
    assert_near(
        &surface,
        &Vec::from_iter(ground.iter().zip(&water).map(|(ground, water)| ground + water)),
        1e-3,
        "the surface",
    );
    let deepest = &folder.read_json("godot/import.json")["water_depth"];
    assert_near(
        &imported(&folder.path("godot/water_depth.png"), &format!("high={deepest}")),
        &water,
        0.01,
        "the depth",
    );
}

#[test]
fn a_mesh_has_its_maps_the_water_and_each_object_once() {
    let folder = island("-o whole.glb --mesh 33 --mesh-objects instanced");
    let file = gltf::Gltf::from_slice(&folder.read("whole.glb")).unwrap();
    assert_eq!(
        Vec::from_iter(file.nodes().map(|node| node.name().unwrap())),
        ["terrain", "sea", "water", "pine", "rock"]
    );
    let primitive = |index| file.meshes().nth(index).unwrap().primitives().next().unwrap();
    let ground = primitive(0).material();
    assert!(
        ground.normal_texture().is_some() && ground.pbr_metallic_roughness().base_color_texture().is_some()
    );
    let sea = primitive(1).bounding_box();
    assert_eq!([sea.min, sea.max], [[-640.0, 20.0, -640.0], [640.0, 20.0, 640.0]]);

    // Each instance's distances east and south of the north-west corner, and its height.
    let positions = |folder: &Folder, name: &str| {
        let file = gltf::Gltf::from_slice(&folder.read(name)).unwrap();
        let json: Value =
            serde_json::from_slice(&gltf::Glb::from_slice(&folder.read(name)).unwrap().json).unwrap();
        let nodes = json["nodes"].as_array().unwrap().iter();
        let lists = nodes.filter_map(|node| {
            node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"].as_u64()
        });
        let read = |index| {
            gltf::accessor::Iter::<[f32; 3]>::new(file.accessors().nth(index as usize).unwrap(), |_| {
                file.blob.as_deref()
            })
            .unwrap()
        };
        Vec::from_iter(lists.flat_map(read).flat_map(|[x, y, z]| [x + 640.0, z + 640.0, y].map(f64::from)))
    };
    let terrain = Glb::open(&folder, "whole.glb").mesh("terrain");
    let expected = Vec::from_iter(list(&folder, ".", "objects").iter().flat_map(|object| {
        let place = DVec2::from_slice(&flattened(&object["position"]));
        [place.x, place.y, terrain.height_at(place - 640.0).unwrap()]
    }));
    assert_near(&positions(&folder, "whole.glb"), &expected, 1e-3, "positions");
    let tiled = island("-o a.glb --tiles 2x1 --mesh-objects instanced");
    assert_eq!(
        positions(&tiled, "a_x0_y0.glb").len() + positions(&tiled, "a_x1_y0.glb").len(),
        expected.len()
    );
}

/// The red, green and blue of one pixel of a top-down picture that has two pixels to a point.
fn flat_pixel(arguments: &str, [x, y]: [usize; 2]) -> [u8; 3] {
    let folder = Folder::new();
    folder.run(&format!("run --backend cpu --size 64 --flat --resolution 128x128 -o view=a.png {arguments}"));
    folder.png("a.png").1.as_chunks().0[128 * y + x]
}

#[test]
fn ground_exactly_at_the_sea_level_is_sea() {
    let island =
        "--extent 1000 --sea-level 20 --step 'noise height=200' --step 'falloff level=20' --step rivers";
    let [red, green, blue] = flat_pixel(island, [6, 6]);
    assert!(blue > red + 30 && green > red, "{red}, {green}, {blue}");

    let folder = Folder::new();
    folder.run(&format!("run --backend cpu --size 64 {island} -o a.glb"));
    let file = gltf::Gltf::from_slice(&folder.read("a.glb")).unwrap();
    assert!(file.nodes().any(|node| node.name() == Some("sea")));
}

#[test]
fn a_bridge_is_in_pictures_and_in_meshes() {
    let strait = "--extent 630 --sea-level 0 --step 'combine value=9' \
                  --step 'area points=[[0.5, -0.1], [0.5, 1.1]] radius=60 soft=10 value=-20'";
    let road = "--step 'road width=30'";
    let [water, deck] = ["", road].map(|road| flat_pixel(&format!("{strait} {road}"), [64, 64]));
    assert!(water[2] > water[0] + 30 && deck[0] > deck[2], "{water:?} and {deck:?}");

    let folder = Folder::new();
    folder.run(&format!("run --backend cpu --size 64 {strait} {road} -o a.glb"));
    let file = gltf::Gltf::from_slice(&folder.read("a.glb")).unwrap();
    let bridge = file.nodes().find(|node| node.name() == Some("bridge")).unwrap();
    let bounds = bridge.mesh().unwrap().primitives().next().unwrap().bounding_box();
    assert!(
        bounds.min[0] < -60.0 && bounds.max[0] > 60.0 && bounds.min[1] <= -20.0 && bounds.max[1] > 6.0,
        "{bounds:?}"
    );
}

#[test]
fn a_tree_with_no_size_is_no_taller_than_in_life() {
    let height = |extent: u32| {
        let folder = Folder::new();
        folder.run(&format!(
            "run --backend cpu --size 17 --extent {extent} --step fault --step 'scatter name=pine' -o a.glb"
        ));
        let file = gltf::Gltf::from_slice(&folder.read("a.glb")).unwrap();
        let pine = file.nodes().find(|node| node.name() == Some("pine_1")).unwrap();
        f64::from(pine.mesh().unwrap().primitives().next().unwrap().bounding_box().max[1])
    };
    assert_near(&[height(6000), height(250)], &[24.0, 6.0], 0.01, "heights");
}
