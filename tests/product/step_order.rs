//! Lakes, rivers, roads and objects must respect the ground and one another, in whatever order their steps
//! come.
//!
//! The oracle is the checker in `landscape.rs`, which is run on shuffled recipes and on particular hard
//! cases. Other tests compare two orders of steps that must give the same result.

use terrakiln::{Backend, Heights, Recipe, World};

use crate::landscape::Landscape;
use crate::support::{dice, field, heights, heights_of, recipe, seeds, world};

/// The grid of most tests. Its middle point is in row 96 and column 96.
const GRID: &str = "size = 193\nextent = 1500";
/// Steps on the heights, of which each random recipe takes a few.
const RESHAPING: [&str; 11] = [
    "noise height=40 scale=6",
    "smooth passes=3",
    "thermal talus=25",
    "erode",
    "hydraulic",
    "terrace step=20",
    "falloff start=0.7 end=1.3",
    "warp distance=80",
    "combine value=-15",
    "area radius=150 soft=100 value=25 mode=subtract",
    "brush strokes=[{ points = [[0.5, 0.3], [0.5, 0.7]], radius = 120, strength = 30 }]",
];

/// The finished landscape of a recipe that must succeed.
fn landscape(head: &str, steps: &[&str]) -> Landscape {
    Landscape::of(&recipe(head, steps)).unwrap()
}

/// The recipe of this name in `tests/samples/landscapes`.
fn sample_recipe(name: &str) -> Recipe {
    Recipe::open(format!("{}/tests/samples/landscapes/{name}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn in_any_order_water_is_held_roads_are_dry_and_graded_and_all_is_on_the_ground() {
    let [mut built, mut bridges, mut rivers, mut objects] = [0; 4];
    for seed in seeds(12) {
        let mut roll = dice(seed);
        let mut pick = |among: &[&'static str]| among[roll(0, among.len() as u32 - 1) as usize];
        let sea = pick(&["", "sea_level = 0", "sea_level = 50"]);
        let mut steps = vec![
            pick(&["lakes", "lakes min_area=3000", "lakes min_area=1e9", "lakes enabled=false"]),
            pick(&["rivers", "rivers catchment=0.004 width=25", "rivers mouths=4 meander=1"]),
            pick(&[
                "road width=12",
                "road points=[[0.15, 0.2], [0.8, 0.85]]",
                "road points=[[0.5, 0.1], [0.4, 0.5], [0.9, 0.6]]",
            ]),
            "scatter spacing=30",
            pick(&RESHAPING),
            pick(&RESHAPING),
            pick(&RESHAPING),
        ];
        // This is a Fisher-Yates shuffle.
        for index in 1..steps.len() {
            steps.swap(index, roll(0, index as u32) as usize);
        }
        steps.insert(0, "noise height=160");
        match Landscape::of(&recipe(&format!("{GRID}\nseed = {seed}\n{sea}"), &steps)) {
            Ok(landscape) => {
                landscape.check(10.0);
                assert_eq!(landscape.roads().count(), 1);
                built += 1;
                bridges += landscape.roads().map(|road| road.bridges.len()).sum::<usize>();
                rivers += landscape.rivers().count();
                objects += landscape.objects.len();
            }
            Err(error) => assert!(error.to_string().contains("cannot keep its grade"), "{error}"),
        }
    }
    assert!(10 * built >= 9 * seeds(12).end as usize, "{built}");
    assert!(bridges > 0 && rivers > built && objects > 100 * built, "{bridges}, {rivers}, {objects}");
}

#[test]
fn water_and_roads_come_out_as_if_they_were_the_last_steps() {
    let [ground, lakes, rivers, road] = ["noise height=160", "lakes min_area=3000", "rivers", "road"];
    let outcome = |steps: &[&str]| {
        let mut world = world(GRID, steps);
        let summary = world.summary().unwrap();
        let warnings = Vec::from_iter(world.warnings().unwrap().iter().map(ToString::to_string));
        (heights(&mut world), summary["fields"].clone(), summary["lines"].clone(), warnings)
    };
    let expected = outcome(&[ground, "smooth", "erode", lakes, rivers, road]);
    for steps in [
        &[ground, "smooth", "erode", road, lakes, rivers][..],
        &[ground, road, rivers, "smooth", lakes, "erode"],
        &[ground, "lakes", "rivers width=30", "smooth", road, "erode", lakes, "rivers variant=0"],
    ] {
        assert!(outcome(steps) == expected, "{steps:?}");
    }
}

#[test]
fn a_road_in_the_documented_order_keeps_out_of_the_lake_and_keeps_its_grade() {
    let landscape = Landscape::of(&sample_recipe("road-lake")).unwrap();
    assert_eq!(landscape.roads().count(), 1);
    landscape.check(10.0);
}

#[test]
fn a_road_goes_round_a_pond_and_bridges_a_strait() {
    let head = format!("{GRID}\nsea_level = 0");
    let pond = landscape(&head, &["combine value=9", "road", "area radius=150 soft=40 value=3", "lakes"]);
    pond.check(10.0);
    assert!(pond.water[96 * 193 + 96] > 5.0 && pond.lines[0].bridges.is_empty());

    let strait = "area points=[[0.5, -0.1], [0.5, 1.1]] radius=40 soft=20 value=-5";
    let crossed = landscape(&head, &["combine value=9", "road", strait]);
    crossed.check(10.0);
    let road = &crossed.lines[0];
    let [[first, last]] = road.bridges[..] else { panic!("{:?}", road.bridges) };
    assert!(road.stations[first][0] < 710.0 && road.stations[last][0] > 790.0);
    assert_eq!(crossed.ground[96 * 193 + 96], -5.0, "the sea runs on under the bridge");
}

#[test]
fn a_road_that_crosses_itself_does_so_at_one_height() {
    let mut crossings = 0;
    for seed in seeds(6) {
        let head = format!("size = 257\nextent = 10000\nseed = {seed}");
        let road = "road points=[[0.1, 0.1], [0.9, 0.8], [0.8, 0.1], [0.1, 0.9]] grade=6";
        let steps = landscape(&head, &["noise height=900", road]).lines[0].steps_at_crossings();
        assert!(steps.iter().all(|step| *step < 0.05), "seed {seed}: {steps:?}");
        crossings += steps.len();
    }
    assert!(crossings >= seeds(6).end as usize);
}

#[test]
fn a_river_fills_a_deep_basin_that_lakes_left_dry() {
    let bowl = ["gradient high=80", "area radius=100 soft=500 value=200 mode=subtract", "noise height=20"];
    let landscape = landscape(GRID, &[&bowl[..], &["lakes min_area=1e9", "rivers"]].concat());
    landscape.check(10.0);
    assert!(landscape.water[96 * 193 + 96] > 100.0);
    let cuts = heights_of(GRID, &bowl)
        .into_iter()
        .zip(&landscape.ground)
        .map(|(before, after)| (before - after).abs());
    assert!(cuts.fold(0.0, f64::max) < 20.0, "no gorge is cut, and no dike is built");
}

#[test]
fn rivers_leave_the_rims_of_lakes_whole() {
    // Rivers are traced on a grid of at most 1025 points a side. For the last size, its points lie between
    // the world's.
    for (seed, size) in [(0, "193"), (1, "193"), (2, "[1300, 300]")] {
        let head = format!("size = {size}\nextent = 1500\nseed = {seed}");
        let steps = ["noise height=160", "lakes min_area=5000", "rivers width=25"];
        let lakes = field(&mut world(&head, &steps[..2]), "water");
        let mut carved = world(&head, &steps);
        let ground: Heights = carved.heights().unwrap().into_owned();
        let mut refilled = world(&head, &[]);
        refilled.set_field("height", &ground).unwrap();
        refilled.apply(&"lakes".parse().unwrap()).unwrap();
        let drained = lakes.iter().zip(field(&mut refilled, "water")).map(|(before, after)| before - after);
        // A river leaves over a sill, which is 1/64 of its depth of 3 under the lake's surface.
        let deepest_drop = drained.fold(0.0, f64::max);
        assert!(
            lakes.iter().any(|depth| *depth > 1.0) && deepest_drop < 0.05,
            "seed {seed}: a lake drops by {deepest_drop}"
        );
    }
}

#[test]
fn erosion_keeps_the_coast_and_the_sea_floor() {
    let eroded = sample_recipe("erode-sea");
    let mut uneroded = eroded.clone();
    uneroded.set(["3.enabled=false"]).unwrap();
    let [before, after] =
        [&uneroded, &eroded].map(|recipe| heights(&mut World::run(recipe, &Backend::Cpu).unwrap()));
    assert_eq!(after.iter().filter(|height| **height > 100.0).count(), 30_190);
    assert!(before.iter().zip(&after).all(|(before, after)| *before > 100.0 || before == after));
    assert!(before.iter().zip(&after).any(|(before, after)| before - after > 20.0), "the land is worn");
}

#[test]
fn edits_to_the_water_outlast_a_change_of_the_ground_and_new_ground_has_no_old_features() {
    let dry_north = [
        "gradient field=north",
        "combine field=water value=0 mode=replace mask=north mask_low=0.5 mask_soft=0",
    ];
    let steps = [&["noise height=160", "lakes"], &dry_north[..], &["reset field=north", "smooth"]].concat();
    let edited = field(&mut world(GRID, &steps), "water");
    let whole = field(&mut world(GRID, &["noise height=160", "smooth", "lakes"]), "water");
    let [north, south] = [0..95 * 193, 98 * 193..193 * 193];
    assert!(whole[north.clone()].iter().any(|depth| *depth > 0.0));
    assert!(edited[north].iter().all(|depth| *depth == 0.0));
    assert!(whole[south.clone()] == edited[south]);

    for step in ["reset", "random", "cells"] {
        let mut replaced = world(GRID, &["noise height=160", "lakes", "rivers", "road", step]);
        assert!(
            ["water", "road"].iter().all(|name| field(&mut replaced, name).iter().all(|value| *value == 0.0)),
            "{step}"
        );
        assert!(replaced.summary().unwrap().get("lines").is_none(), "{step}");
    }
}

#[test]
fn water_follows_heights_that_a_program_sets() {
    let other = world(GRID, &["noise variant=3"]).heights().unwrap().into_owned();
    let mut changed = world(GRID, &["noise", "lakes"]);
    changed.set_field("height", &other).unwrap();
    assert!(field(&mut changed, "water") == field(&mut world(GRID, &["noise variant=3", "lakes"]), "water"));
}

#[test]
fn each_field_has_noise_of_its_own_and_adding_one_rerolls_no_other() {
    for op in ["noise", "random", "fault"] {
        let [a, b] = ["a", "b"].map(|name| format!("{op} field={name}"));
        let mut all = world("size = 33", &[&a, &b, op]);
        let [height, first, second] = ["height", "a", "b"].map(|name| field(&mut all, name));
        assert!(height != first && height != second && first != second, "{op}");
        assert!(
            second == field(&mut world("size = 33", &[&b]), "b") && height == heights_of("size = 33", &[op]),
            "{op}"
        );
    }
}

#[test]
fn a_road_that_was_refused_is_not_laid_later() {
    let mut cliff = world("size = 101\nextent = 400", &["gradient from=[0.5, 0.5] to=[0.51, 0.5] high=3000"]);
    assert!(cliff.apply(&"road grade=2".parse().unwrap()).is_err());
    cliff.apply(&"smooth".parse().unwrap()).unwrap();
    assert!(cliff.summary().unwrap().get("lines").is_none());
}

#[test]
fn a_river_fills_only_its_own_basins_though_others_spill_at_the_same_level() {
    let pits = [
        "area points=[[0.5, 0.5]] radius=250 soft=200 value=10",
        "area points=[[0.04, 0.04]] radius=10 soft=0 value=10",
    ];
    let steps = [&["combine value=50"], &pits[..], &["rivers catchment=0.05"]].concat();
    let water = field(&mut world(GRID, &steps), "water");
    assert_eq!([water[96 * 193 + 96], water[8 * 193 + 8]], [40.0, 0.0]);
}

#[test]
fn the_sea_does_not_stop_the_erosion_of_a_named_field() {
    let eroded =
        |sea: &str| field(&mut world(&format!("size = 33\n{sea}"), &["noise field=a", "erode field=a"]), "a");
    assert!(eroded("sea_level = 100") == eroded(""));
}

#[test]
fn a_masked_road_has_a_line_only_where_it_is_built() {
    let steps = ["noise height=160", "gradient field=east from=[0.49, 0.5] to=[0.51, 0.5]", "road mask=east"];
    let landscape = landscape(GRID, &steps);
    let [road] = &landscape.lines[..] else { panic!("{} lines", landscape.lines.len()) };
    assert!(
        (750.0..765.0).contains(&road.stations[0][0]) && road.stations[road.stations.len() - 1][0] == 1200.0
    );
}
