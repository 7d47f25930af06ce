//! The step `rivers`, judged by the lines that it exports and the beds and water that it leaves.
//!
//! There is no second implementation to compare with, so the tests check what must hold of any river.

use serde_json::Value;

use crate::support::{Folder, field, flattened, heights, seeds, step_options, world};

/// The number of points along a side of the grid.
const SIDE: usize = 257;
/// The distance between neighbouring points.
const CELL: f64 = 16.0;
/// The steps of an eroded island with lakes, in a sea at a height of 0.
const ISLAND: [&str; 4] =
    ["noise height=500", "falloff start=0.5 level=-60", "hydraulic base=0", "lakes base=0 min_area=8000"];

/// Each line that `steps` make: what it flows into, or "road", and the x, y, height and width at each of its
/// stations.
fn lines(seed: u64, steps: &[&str]) -> Vec<(String, Vec<[f64; 4]>)> {
    let folder = Folder::new();
    folder.run(&format!(
        "run --backend cpu --size {SIDE} --cell-size {CELL} --seed {seed} -o lines=a.json{}",
        step_options(steps)
    ));
    let line = |line: &Value| {
        (line["into"].as_str().unwrap_or("road").into(), flattened(&line["points"]).as_chunks().0.to_vec())
    };
    folder.read_json("a.json")["lines"].as_array().unwrap().iter().map(line).collect()
}

/// The index of the grid's point that is nearest to a station.
fn point([x, y, ..]: [f64; 4]) -> usize {
    (y / CELL).round() as usize * SIDE + (x / CELL).round() as usize
}

/// The distance between two stations on the map.
fn apart(a: [f64; 4], b: [f64; 4]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

#[test]
fn they_never_climb_widen_downstream_hold_water_and_end_where_they_say() {
    let mut mouths = std::collections::BTreeSet::new();
    for seed in seeds(4) {
        let head = format!("size = {SIDE}\ncell_size = {CELL}\nseed = {seed}");
        let steps = [&ISLAND[..], &["rivers base=0 catchment=0.003 width=40"]].concat();
        let [(before, lakes), (after, water)] = [&ISLAND[..], &steps].map(|steps| {
            let mut world = world(&head, steps);
            (heights(&mut world), field(&mut world, "water"))
        });
        for at in 0..before.len() {
            let mut around = (0..9).filter_map(|way| (at + way / 3 * SIDE + way % 3).checked_sub(SIDE + 1));
            let holds_water =
                |other| water.get(other) > Some(&0.0) && after[other] + water[other] == after[at];
            assert!(
                after[at] <= before[at] || around.any(holds_water),
                "ground is raised only to hold a river"
            );
            assert!(before[at] > 0.0 || (after[at] == before[at] && water[at] == 0.0));
            assert!(
                lakes[at] == 0.0 || after[at] + water[at] == before[at] + lakes[at],
                "a lake's surface moved"
            );
        }
        let lines = lines(seed, &steps);
        for (index, (into, points)) in lines.iter().enumerate() {
            assert!(
                points.windows(2).all(|pair| pair[1][2] <= pair[0][2] && pair[1][3] >= pair[0][3]),
                "seed {seed}, line {index}"
            );
            let is_wet = |station: &[f64; 4]| water[point(*station)] > 0.0 || after[point(*station)] <= 0.0;
            assert!(points.iter().all(is_wet), "seed {seed}, line {index}");
            let end = points[points.len() - 1];
            let others =
                lines.iter().enumerate().filter(|(other, _)| *other != index).flat_map(|(_, line)| &line.1);
            let ends_there = match into.as_str() {
                "sea" => end[2] == 0.0 && after[point(end)] <= 0.0,
                "lake" => lakes[point(end)] > 0.0,
                "river" => {
                    others.into_iter().any(|other| apart(*other, end) < 2.0 * CELL && other[2] <= end[2])
                }
                _ => false,
            };
            assert!(ends_there, "seed {seed}, line {index} ends at {end:?}, not in the {into}");
            mouths.insert(into.clone());
        }
    }
    assert_eq!(Vec::from_iter(mouths), ["lake", "river", "sea"]);
}

#[test]
fn on_a_plain_they_wind_as_much_as_they_are_asked_and_leave_at_the_border() {
    let valley = [
        "gradient high=20",
        "area points=[[0.5, -0.2], [0.5, 1.2]] radius=0 soft=2400 value=30 mode=subtract",
    ];
    let [straight, winding] = [0, 1].map(|meander| {
        let lines = lines(0, &[valley[0], valley[1], &format!("rivers width=40 meander={meander}")]);
        let (into, points) = lines.iter().max_by_key(|line| line.1.len()).unwrap();
        assert_eq!(into, "border");
        // This is the river's sinuosity: its length over the distance between its ends.
        points.windows(2).map(|pair| apart(pair[0], pair[1])).sum::<f64>()
            / apart(points[0], points[points.len() - 1])
    });
    assert!(winding > 1.3 && winding > straight + 0.15, "{straight} and {winding}");
}

#[test]
fn a_road_is_a_line_too() {
    let lines = lines(0, &["gradient high=100", "road width=12"]);
    let [(kind, points)] = &lines[..] else { panic!("{lines:?}") };
    assert_eq!((kind.as_str(), points[0].map(f64::round)), ("road", [819.0, 2048.0, 50.0, 12.0]));
}
