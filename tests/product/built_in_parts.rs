//! The built-in parts: that each works on any map and at both ends of every knob, and keeps to its mask.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::Value;

use crate::support::{Folder, heights_of, min_max, recipe, stderr, step_options};

const LANDFORMS: [&str; 5] = ["range", "hills", "badlands", "volcano", "coast"];
/// Each cover, with a material and a kind of object that it must place.
const COVERS: [[&str; 3]; 4] = [
    ["alpine", "snow", "pine"],
    ["forest", "earth", "tree"],
    ["grassland", "straw", "tree"],
    ["desert", "dust", "cactus"],
];

/// Runs steps on a small grid, which must give no warning, and returns the folder of its outputs.
fn run(options: &str, steps: &[&str]) -> Folder {
    let folder = Folder::new();
    let output = folder.run(&format!("run --backend cpu --size 33 {options}{}", step_options(steps)));
    assert!(!stderr(&output).contains("warning"), "{steps:?}: {}", stderr(&output));
    folder
}

/// The name and the distance from the west edge of each object in the folder's `objects.csv`.
fn objects(folder: &Folder) -> Vec<(String, f64)> {
    let read = |line: &str| {
        let mut columns = line.split(',');
        (columns.next().unwrap().to_owned(), columns.next().unwrap().parse().unwrap())
    };
    folder.text("objects.csv").lines().skip(1).map(read).collect()
}

#[test]
fn a_landform_is_in_proportion_to_a_small_map_and_to_a_large_one() {
    for name in LANDFORMS {
        for extent in [255.0, 6000.0, 40_000.0] {
            let heights =
                heights_of(&format!("size = 33\nextent = {extent}"), &[&format!("use name={name}")]);
            let [low, high] = min_max(&heights);
            assert!((0.015..0.3).contains(&((high - low) / extent)), "{name} on {extent}: {low} to {high}");
        }
    }
}

#[test]
fn a_cover_paints_and_plants_a_small_map_and_a_large_one() {
    COVERS.into_par_iter().for_each(|[name, material, object]| {
        for extent in [255, 40_000] {
            let options = format!("--extent {extent} -o materials=weights -o objects=objects.csv");
            let folder = run(&options, &["use name=hills", &format!("use name={name} mask=\"u<0.4\"")]);
            let weights = folder.png(&format!("weights/weight_{material}.png")).1;
            assert!(weights.iter().any(|weight| *weight > 127), "{name} on {extent}");
            assert!(objects(&folder).iter().any(|(kind, _)| kind == object), "{name} on {extent}");
        }
    });
}

#[test]
fn every_knob_has_help_and_works_at_both_ends_of_its_range() {
    let names = Vec::from_iter(LANDFORMS.into_iter().chain(COVERS.map(|[name, ..]| name)));
    names.into_par_iter().for_each(|name| {
        let path = format!("{}/assets/parts/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        let part: Value = toml_edit::de::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
        for (knob, facts) in part["variables"].as_object().unwrap() {
            assert!(facts["help"].is_string(), "{knob} of {name}");
            // A place has no range.
            for end in ["min", "max"].into_iter().filter(|_| !facts["value"].is_array()) {
                run("", &["noise height=30", &format!("use name={name} with={{{knob}={}}}", facts[end])]);
            }
        }
    });
}

#[test]
fn a_landform_leaves_the_ground_outside_its_mask() {
    let ground = heights_of("size = 33", &["noise"]);
    for name in LANDFORMS {
        let heights = heights_of("size = 33", &["noise", &format!("use name={name} mask='u > 0.5'")]);
        let changed = Vec::from_iter((0..33 * 33).filter(|at| heights[*at] != ground[*at]));
        assert!(changed.len() > 100 && changed.iter().all(|at| at % 33 > 16), "{name}");
    }
}

#[test]
fn a_landform_after_a_coast_keeps_to_the_land() {
    let head = "size = 33\nextent = 255";
    let island = heights_of(head, &["use name=coast"]);
    for name in ["range", "hills", "badlands"] {
        let heights = heights_of(head, &["use name=coast", &format!("use name={name}")]);
        let sea = |heights: &[f64]| heights.iter().filter(|height| **height < 0.0).count();
        assert!(10 * sea(&heights) > 9 * sea(&island), "{name} fills the sea");
        assert!(min_max(&heights)[1] > min_max(&island)[1] + 5.0, "{name} raises no land");
    }
}

#[test]
fn a_coast_brings_a_sea_to_a_recipe_that_has_none() {
    let sea_level = |head: &str, step: &str| recipe(head, &[step]).sea_level();
    assert_eq!(sea_level("", "use name=coast"), Some(0.0));
    assert_eq!(sea_level("sea_level = 40", "use name=coast"), Some(40.0));
    assert_eq!(sea_level("", "use name=coast enabled=false"), None);
    assert_eq!(sea_level("", "use name=hills"), None);
}

#[test]
fn three_regions_with_three_climates_are_three_steps() {
    let outputs = "--extent 3200 -o colour=colour.png -o objects=objects.csv";
    let covers = [
        "use name=desert mask=\"u<0.25\"",
        "use name=grassland mask=\"u>=0.25 and u<0.5\"",
        "use name=alpine mask=\"u>=0.5 and u<0.75\"",
    ];
    let bare = run("--extent 3200 -o colour=colour.png", &["noise height=200"]).png("colour.png").1;
    let folder = run(outputs, &[&["noise height=200"], &covers[..]].concat());
    let colours = folder.png("colour.png").1;
    for (at, (pixel, bare)) in colours.chunks(3).zip(bare.chunks(3)).enumerate() {
        assert!(at % 33 >= 8 || pixel[0] > pixel[1], "the desert is green at {at}");
        assert!(at % 33 < 24 || pixel == bare, "the last quarter is painted at {at}");
    }
    // A mask fades over the last cell of its region, which is 100 wide.
    let objects = objects(&folder);
    let kinds_in = |quarter: f64| {
        let inside = objects.iter().filter(|(_, x)| (800.0 * quarter..800.0 * quarter + 700.0).contains(x));
        Vec::from_iter(BTreeSet::from_iter(inside.map(|(kind, _)| kind.as_str())))
    };
    assert_eq!(kinds_in(0.0), ["boulder", "bush", "cactus"]);
    assert_eq!(kinds_in(1.0), ["tree"]);
    assert_eq!(kinds_in(2.0), ["larch", "pine"]);
    assert!(kinds_in(3.0).is_empty());
}
