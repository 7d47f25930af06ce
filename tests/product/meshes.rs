//! How a `.glb` is thinned, and where its objects and its water then stand.

use glam::{DVec3, Vec3Swizzles};

use crate::mesh_reader::{Glb, Mesh};
use crate::support::{
    Folder, assert_near, flattened, imported, min_max, ramp, stderr, step_options, with_points,
};

/// Rough hills of 65 points a side, which reach from -320 to 320 in the file.
const HILLS: &str = "run --backend cpu --size 65 --cell-size 10 --step 'noise height=200'";

/// Each point of a heightmap that was exported beside a mesh of 65 points a side, in the mesh's axes.
fn points(folder: &Folder, name: &str) -> Vec<DVec3> {
    let heights = imported(&folder.path(name), "");
    with_points(&heights, 65).map(|([x, z], y)| DVec3::new(10.0 * x - 320.0, y, 10.0 * z - 320.0)).collect()
}

/// The greatest vertical distance between a surface and any of the points.
fn greatest_distance(surface: &Mesh, points: &[DVec3]) -> f64 {
    points.iter().map(|at| (surface.height_at(at.xz()).unwrap() - at.y).abs()).fold(0.0, f64::max)
}

#[test]
fn a_mesh_is_within_the_error_that_was_asked_and_says_how_near_it_is() {
    let folder = Folder::new();
    let output = folder.run(&format!("{HILLS} --mesh-error 4 -o a.glb -o a.exr"));
    let ground = Glb::open(&folder, "a.glb").mesh("terrain");
    let distance = greatest_distance(&ground, &points(&folder, "a.exr"));
    assert!((3.0..=4.0).contains(&distance), "{distance}");
    assert!(ground.vertices.len() < 65 * 65 / 3, "{}", ground.vertices.len());
    let note = format!("has {} vertices, and is at most {distance:.3} above", ground.vertices.len());
    assert!(stderr(&output).contains(&note) && !stderr(&output).contains("warning"), "{}", stderr(&output));

    let output = folder.run(&format!("{HILLS} --mesh-error 4 --mesh 5 -o a.glb"));
    assert!(stderr(&output).contains("raise --mesh"), "{}", stderr(&output));
}

#[test]
fn a_plane_takes_two_triangles() {
    let folder = Folder::new();
    ramp(&folder, 33, [0.25, 0.5]);
    folder.run("run ramp.r32 --backend cpu -o a.glb");
    assert_eq!(Glb::open(&folder, "a.glb").mesh("terrain").triangles.len(), 2);
}

#[test]
fn a_ridge_survives_that_every_fourth_point_would_miss() {
    let folder = Folder::new();
    let heights = (0..65 * 65).map(|index| if index % 65 == 30 { 50.0f32 } else { 0.0 });
    folder.write("ridge.r32", Vec::from_iter(heights.flat_map(f32::to_le_bytes)));
    folder.run("run ridge.r32 --backend cpu --cell-size 10 --mesh 17 -o a.glb -o a.exr");
    let ground = Glb::open(&folder, "a.glb").mesh("terrain");
    assert!(ground.vertices.len() <= 17 * 17);
    assert!(greatest_distance(&ground, &points(&folder, "a.exr")) < 0.05);
}

#[test]
fn thinned_tiles_have_the_same_vertices_along_the_side_that_they_share() {
    let folder = Folder::new();
    folder.run(&format!("{HILLS} --mesh 9 --tiles 2x1 -o a.glb"));
    let [west, east] = ["a_x0_y0.glb", "a_x1_y0.glb"].map(|name| {
        let vertices = Glb::open(&folder, name).mesh("terrain").vertices;
        Vec::from_iter(vertices.into_iter().filter(|at| at.x == 0.0))
    });
    assert_eq!(west.len(), 9);
    assert_eq!(west, east);
}

#[test]
fn each_object_is_a_node_that_stands_on_the_thinned_ground() {
    let folder = Folder::new();
    folder.run(&format!("{HILLS} --step 'scatter name=pine spacing=30' --mesh 9 -o a.glb -o objects=a.json"));
    let file = Glb::open(&folder, "a.glb");
    assert_eq!(file.0.extensions_used().count(), 0);

    let crown = file.node("pine_1").mesh().unwrap().primitives().next().unwrap().material();
    let [red, green, blue, _] = crown.pbr_metallic_roughness().base_color_factor();
    assert!(green > red && green > blue, "a reader that ignores vertex colours must see a green tree");

    let ground = file.mesh("terrain");
    let on_grid =
        Vec::from_iter(folder.read_json("a.json")["objects"].as_array().unwrap().iter().map(|object| {
            let position = flattened(&object["position"]);
            DVec3::new(position[0] - 320.0, position[2], position[1] - 320.0)
        }));
    assert!(greatest_distance(&ground, &on_grid) > 3.0, "the mesh is not thinned enough to tell");

    let origins = file.origins("pine");
    let places = |all: &[DVec3]| Vec::from_iter(all.iter().flat_map(|at| [at.x, at.z]));
    assert_near(&places(&origins), &places(&on_grid), 1e-3, "the places");
    assert!(greatest_distance(&ground, &origins) < 1e-3);
}

#[test]
fn merged_objects_are_where_their_nodes_would_be_and_reach_into_the_ground() {
    let models = ["pine", "tree", "palm", "bush", "cactus", "rock", "house"];
    let steps = models
        .map(|model| format!("--step 'scatter name={model} model={model} spacing=150 size=10'"))
        .join(" ");
    let folder = Folder::new();
    let [nodes, merged] = ["nodes", "merged"].map(|form| {
        folder.run(&format!("{HILLS} {steps} --mesh 9 --mesh-objects {form} -o {form}.glb"));
        Glb::open(&folder, &format!("{form}.glb"))
    });
    for model in models {
        let origins = nodes.origins(model);
        let parts = merged.parts(&merged.node(&format!("{model}_1")));
        assert!(
            origins.len() > 3 && parts.iter().all(|part| part.vertices.len().is_multiple_of(origins.len()))
        );
        for (index, origin) in origins.iter().enumerate() {
            let copy = parts.iter().flat_map(|part| {
                part.vertices.chunks(part.vertices.len() / origins.len()).nth(index).unwrap()
            });
            let from_origin = Vec::from_iter(copy.map(|vertex| vertex - origin));
            assert!(from_origin.iter().all(|way| way.length() < 20.0), "{model}");
            assert!(from_origin.iter().any(|way| way.y < 0.0), "{model}");
            assert!(from_origin.iter().any(|way| way.y > 5.0), "{model}");
        }
    }
}

#[test]
fn a_large_forest_is_merged_into_a_few_meshes_that_hold_every_tree() {
    let folder = Folder::new();
    let output =
        folder.run(&format!("{HILLS} --step 'scatter name=pine spacing=4' -o a.glb -o objects=a.csv"));
    let count = folder.text("a.csv").lines().count() - 1;
    assert!(
        count > 10_000 && stderr(&output).contains(&format!("its {count} objects are merged")),
        "{count}"
    );

    let file = Glb::open(&folder, "a.glb");
    let parts = Vec::from_iter(file.node("pine").children().flat_map(|node| file.parts(&node)));
    assert!(parts.len() <= 8 && parts.iter().all(|part| part.vertices.len() <= 65_535));
    // A simple pine has three triangles in its trunk and four in its crown.
    assert_eq!(parts.iter().map(|part| part.triangles.len()).sum::<usize>(), 7 * count);
}

#[test]
fn a_lake_is_level_up_to_its_shore_however_thin_the_ground() {
    let folder = Folder::new();
    // A pit in a plateau 100 high spills through a notch at 60, so its banks stand well above its water.
    let steps = step_options(&[
        "combine value=100",
        "area points=[[0.5,0.5],[0.5,1.1]] value=60 radius=20 soft=0",
        "area value=20 radius=120 soft=30",
        "lakes",
    ]);
    let outputs = "-o a.glb -o a.exr -o field:water=depth.exr";
    folder.run(&format!("run --backend cpu --size 65 --cell-size 10 --mesh 9 {outputs}{steps}"));
    let water = Glb::open(&folder, "a.glb").mesh("water");

    let beds_and_depths = points(&folder, "a.exr").into_iter().zip(points(&folder, "depth.exr"));
    let wet = beds_and_depths.filter(|(_, depth)| depth.y > 0.0);
    let surface = Vec::from_iter(wet.map(|(bed, depth)| bed + DVec3::Y * depth.y));
    assert!(surface.len() > 300 && greatest_distance(&water, &surface) < 1e-3);

    let [lowest, highest] = min_max(&Vec::from_iter(water.vertices.iter().map(|at| at.y)));
    assert_near(&[lowest, highest], &[60.0, 60.0], 1e-3, "the water's vertices");
}

#[test]
fn a_negative_error_is_refused() {
    let folder = Folder::new();
    folder.refuses(&format!("{HILLS} --mesh-error -1 -o a.glb"), &["--mesh-error", "0 or more"]);
    assert!(folder.names().is_empty());
}
