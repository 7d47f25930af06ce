//! Sites, which are variables that are places, in the files that a game reads.

use glam::DVec3;
use serde_json::{Value, json};

use crate::mesh_reader::Glb;
use crate::support::{Folder, assert_near, flattened};

/// A plane that rises eastwards by 64 in 640, with a road from the town to the port.
const RECIPE: &str = r#"
size = [65, 33]
cell_size = 10
[variables]
town = [0.25, 0.5]
peak = 64
port = "town + [0.5, 0.25]"
ship = [1.5, 0.5]
[[step]]
op = "gradient"
from = [0, 0]
to = [1, 0]
high = "peak"
[[step]]
op = "road"
points = ["town", "port"]
"#;

fn export(outputs: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.toml", RECIPE);
    folder.run(&format!("run a.toml --backend cpu {outputs}"));
    folder
}

fn position(sites: &Value, index: usize) -> Vec<f64> {
    flattened(&sites["sites"][index]["position"])
}

#[test]
fn sites_stand_on_the_ground_in_the_recipes_order() {
    let sites = export("-o sites=a.json --set 2.enabled=false").read_json("a.json");
    let names = Value::from_iter(sites["sites"].as_array().unwrap().iter().map(|site| site["name"].clone()));
    assert_eq!(names, json!(["town", "port", "ship"]));
    for (index, expected) in
        [[160.0, 160.0, 16.0], [480.0, 240.0, 48.0], [960.0, 160.0, 64.0]].iter().enumerate()
    {
        assert_near(&position(&sites, index), expected, 0.01, "a site");
    }
}

#[test]
fn an_engine_has_a_site_where_it_has_the_road_that_ends_there() {
    let folder = export("-o unreal=unreal -o unity=unity -o godot=godot");
    for (engine, within) in [("unreal", 1.0), ("unity", 0.01), ("godot", 0.01)] {
        let sites = folder.read_json(&format!("{engine}/sites.json"));
        let road = folder.read_json(&format!("{engine}/lines.json"))["lines"][0]["points"]
            .as_array()
            .unwrap()
            .clone();
        for (index, end) in [&road[0], &road[road.len() - 1]].into_iter().enumerate() {
            assert_near(&position(&sites, index), &flattened(end)[..3], within, engine);
        }
    }
    // The list goes once the recipe has no sites.
    folder.run("run --backend cpu --size 65 --step noise -o unity=unity");
    assert!(!folder.path("unity/sites.json").exists());
}

#[test]
fn a_mesh_has_a_node_for_each_site_in_one_of_its_tiles() {
    let folder = export("-o a.glb --tiles 2x1 --set 2.enabled=false");
    let [west, east] = ["a_x0_y0.glb", "a_x1_y0.glb"].map(|name| Glb::open(&folder, name));
    let names =
        |glb: &Glb| Vec::from_iter(glb.node("sites").children().map(|node| node.name().unwrap().to_owned()));
    assert_eq!([names(&west), names(&east)], [vec!["town"], vec!["port", "ship"]]);
    assert!(west.origins("sites")[0].abs_diff_eq(DVec3::new(-160.0, 16.0, 0.0), 0.01));
    assert!(east.origins("sites")[0].abs_diff_eq(DVec3::new(160.0, 48.0, 80.0), 0.01));
}
