//! The step `hydraulic`, which is erosion with sediment, judged by the ground and the fields that it leaves.
//!
//! There is no exact oracle, so the tests check what it conserves, what it must leave alone, and statistics
//! of the result.

use std::f64::consts::PI;

use crate::support::{Folder, field, heights, heights_of, min_max, with_points, world};

/// The top-level keys of most of the recipes here.
const GRID: &str = "size = 257\nextent = 4000\nseed = 3";
/// The step that makes the ground to be eroded.
const MOUNTAINS: &str = "noise kind=ridged height=1200";

/// How much a `step` raises each point of the ground that the steps in `ground` make.
fn changes(head: &str, ground: &[&str], step: &str) -> Vec<f64> {
    let after = heights_of(head, &[ground, &[step]].concat());
    after.iter().zip(heights_of(head, ground)).map(|(after, before)| after - before).collect()
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn the_ground_is_what_it_was_less_the_wear_plus_the_deposit_and_sediment_lies_low() {
    let before = heights_of(GRID, &[MOUNTAINS]);
    let mut eroded = world(GRID, &[MOUNTAINS, "hydraulic"]);
    let [wear, deposit, flow] = ["wear", "deposit", "flow"].map(|name| field(&mut eroded, name));
    let after = heights(&mut eroded);
    assert!((0..after.len()).all(|at| after[at] == before[at] - wear[at] + deposit[at]));
    assert!(min_max(&wear)[0] >= 0.0 && min_max(&wear)[1] > 50.0, "{:?}", min_max(&wear));
    assert!(min_max(&deposit)[0] >= 0.0 && min_max(&deposit)[1] > 5.0, "{:?}", min_max(&deposit));
    assert!(min_max(&flow)[0] == 0.0 && (0.5..=1.0).contains(&min_max(&flow)[1]), "{:?}", min_max(&flow));
    let buried = mean((0..after.len()).filter(|at| deposit[*at] > 2.0).map(|at| after[at]));
    assert!(buried < mean(after.into_iter()) - 30.0, "{buried}");
}

#[test]
fn it_lowers_nothing_at_or_under_the_base_and_drowns_no_land() {
    let head = "size = [400, 333]\nextent = 4000";
    let before = heights_of(head, &[MOUNTAINS]);
    let after = heights_of(head, &[MOUNTAINS, "hydraulic base=500 strength=3"]);
    for (before, after) in before.iter().zip(&after) {
        if *before <= 500.0 {
            assert!(after >= before, "the sea floor was lowered");
        } else {
            assert!(*after > 500.0, "land was drowned");
        }
    }
    assert!(
        before.iter().zip(&after).any(|(before, after)| *before <= 500.0 && *after > before + 1.0),
        "no sediment reached the sea"
    );
}

#[test]
fn a_sea_that_is_stored_as_its_own_level_stays_a_sea() {
    let island = ["noise height=900", "falloff level=-200", "clamp"];
    let sea = |step| {
        heights_of(GRID, &[&island[..], &[step]].concat()).iter().filter(|height| **height == 0.0).count()
            as f64
    };
    let before = sea("clamp");
    assert_eq!(sea("hydraulic base=0 keep_shape=true"), before);
    assert!(sea("hydraulic base=0") > 0.7 * before && sea("hydraulic base=0 sediment=0") > 0.98 * before);
}

#[test]
fn the_hardest_ground_does_not_change() {
    let ground = [MOUNTAINS, "combine field=hard value=1"];
    assert_eq!(min_max(&changes(GRID, &ground, "hydraulic hardness=hard base=500")), [0.0; 2]);
}

#[test]
fn a_closed_basin_stays() {
    let deepest = |step| {
        let steps = ["noise height=500", "area value=-200 radius=300 soft=500", step, "lakes"];
        min_max(&field(&mut world(GRID, &steps), "water"))[1]
    };
    assert!(deepest("hydraulic") > 0.6 * deepest("combine value=0"));
}

#[test]
fn hard_ground_and_dry_ground_wear_less() {
    let ground = [MOUNTAINS, "gradient field=east from=[0.49, 0.5] to=[0.51, 0.5]"];
    // The mean wear in the west half and in the east half.
    let halves = |step| {
        let changes = changes(GRID, &ground, step);
        [0.0..110.0, 146.0..257.0].map(|half| {
            mean(
                with_points(&changes, 257)
                    .filter(|([x, _], _)| half.contains(x))
                    .map(|(_, change)| (-change).max(0.0)),
            )
        })
    };
    let [usual, hard, wet] = ["hydraulic", "hydraulic hardness=east", "hydraulic rain=east"].map(halves);
    assert!(hard[1] == 0.0 && hard[0] > 0.7 * usual[0], "{hard:?} beside {usual:?}");
    assert!(wet[0] < 0.5 * usual[0] && wet[1] > 0.7 * usual[1], "{wet:?} beside {usual:?}");
}

#[test]
fn keep_shape_adds_detail_and_moves_no_point_by_more_than_2_percent() {
    let head = "size = 513\nextent = 8000";
    let ground = ["noise kind=ridged octaves=4", "remap high=2100"];
    let changes = changes(head, &ground, "hydraulic keep_shape=true");
    let [lowest, highest] = min_max(&changes);
    assert!((-42.0..-10.0).contains(&lowest) && highest <= 42.0, "{lowest} to {highest}");
    assert!(mean(changes.windows(2).map(|pair| (pair[1] - pair[0]).abs())) > 0.5);
}

#[test]
fn a_preview_has_the_valleys_of_the_export() {
    let [small, large] =
        [257, 1025].map(|side| changes(&format!("size = {side}\nextent = 4000"), &[MOUNTAINS], "hydraulic"));
    let sampled = Vec::from_iter((0..small.len()).map(|at| large[4 * (at / 257) * 1025 + 4 * (at % 257)]));
    let [a, b] = [small, sampled].map(|values| {
        let middle = mean(values.iter().copied());
        Vec::from_iter(values.iter().map(|value| value - middle))
    });
    let product = |a: &[f64], b: &[f64]| mean(a.iter().zip(b).map(|(a, b)| a * b));
    let correlation = product(&a, &b) / (product(&a, &a) * product(&b, &b)).sqrt();
    assert!(correlation > 0.95, "{correlation}");
}

/// A cone is the same every way, so any direction that its slopes favour is the grid's.
#[test]
fn on_a_cone_no_direction_is_favoured() {
    let folder = Folder::new();
    let radius = |at: usize| ((at % 385) as f64 - 192.0).hypot((at / 385) as f64 - 192.0);
    folder.write(
        "cone.r32",
        Vec::from_iter((0..385 * 385).flat_map(|at| (1500.0 - 5.0 * radius(at) as f32).to_le_bytes())),
    );
    let cone = format!("import file='{}'", folder.path("cone.r32").display());
    // Slopes are counted in five bins by their angle from the nearest axis, from 0 to 45°.
    let mut counts = [0.0; 5];
    for seed in 0..3 {
        let ground = heights_of(&format!("cell_size = 10\nseed = {seed}"), &[&cone, "hydraulic"]);
        for at in (0..ground.len()).filter(|at| (30.0..170.0).contains(&radius(*at))) {
            let [east, south] = [1, 385].map(|step| (ground[at + step] - ground[at - step]).abs());
            counts[((east.min(south).atan2(east.max(south)) * 20.0 / PI) as usize).min(4)] += 1.0;
        }
    }
    assert!(min_max(&counts)[1] < 1.25 * min_max(&counts)[0], "{counts:?}");
}
