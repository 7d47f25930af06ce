//! The steps that measure, bend and repeat a field: `derive`, `curve`, `warp`, `seamless` and `smooth`, and
//! the shaped kinds of noise.
//!
//! Each runs on ground whose answer is known, such as a plane or a parabola, and is compared with that answer
//! in floating point.

use crate::support::{assert_near, field, heights_of, with_points, world};

/// The field that `derive`, with these `parameters`, makes of the heights that the steps in `ground` make.
fn derived(head: &str, ground: &[&str], parameters: &str) -> Vec<f64> {
    field(&mut world(head, &[ground, &[&format!("derive field=d {parameters}")]].concat()), "d")
}

#[test]
fn slope_and_aspect_are_those_of_a_plane_up_to_its_border() {
    for (to, aspect) in [
        ("[0.5, -1]", 180.0),
        ("[2, 0.5]", 270.0),
        ("[0.5, 2]", 0.0),
        ("[-1, 0.5]", 90.0),
        ("[2, 2]", 315.0),
        ("[-1, 1.25]", 63.435),
    ] {
        for rise in [3.0, 300.0, 30_000.0f64] {
            let end: [f64; 2] = serde_json::from_str(to).unwrap();
            let ground = format!("gradient from={:?} to={to} high={rise}", end.map(|part| 1.0 - part));
            let degrees = (rise / (200.0 * (end[0] - 0.5).hypot(end[1] - 0.5))).atan().to_degrees();
            let measured = |kind| derived("size = 9\nextent = 100", &[&ground], kind);
            assert_near(&measured("kind=slope"), &[degrees; 81], 0.01, &ground);
            assert_near(&measured("kind=aspect"), &[aspect; 81], 0.1, &ground);
        }
    }
}

#[test]
fn curvature_is_positive_on_a_ridge_and_the_same_at_any_size() {
    let ridge = [
        "gradient from=[0,0] to=[1,0] low=-10 high=10",
        "combine with=height mode=multiply",
        "combine value=-1 mode=multiply",
    ];
    for side in [11, 41] {
        let curvature = derived(&format!("size = {side}\nextent = 100"), &ridge, "kind=curvature");
        // The heights are -x² / 25, and it is -100 times the second derivative.
        assert_near(&curvature[1..side - 1], &vec![8.0; side - 2], 0.02, "curvature");
    }
}

#[test]
fn flow_gathers_in_a_valley_and_keeps_its_scale_at_any_size() {
    let valley = [
        "gradient from=[0.5,0] to=[0,0] high=200",
        "gradient from=[0.5,0] to=[1,0] high=200 mode=add",
        "gradient high=60 mode=add",
    ];
    for side in [129, 513] {
        let flow = derived(&format!("size = {side}\nextent = 1000"), &valley, "kind=flow");
        let mouth = flow[(side - 3) * side + side / 2];
        assert!((0.9..=1.0).contains(&mouth) && flow[side * (side / 2) + 1] < 0.3, "{side}: {mouth}");
    }
}

#[test]
fn distance_is_to_the_nearest_point_that_counts() {
    let head = "size = [150, 70]\ncell_size = 2.5";
    for (ground, parameters, counts) in [
        ("random", "level=8.97", (|height| height > 8.97) as fn(f64) -> bool),
        ("noise", "level=36 under=true", |height| height <= 36.0),
    ] {
        let heights = heights_of(head, &[ground]);
        let targets = Vec::from_iter(
            with_points(&heights, 150).filter(|(_, height)| counts(*height)).map(|(point, _)| point),
        );
        let nearest = |([x, y], _): ([f64; 2], f64)| {
            2.5 * targets.iter().map(|to| (to[0] - x).hypot(to[1] - y)).fold(f64::MAX, f64::min)
        };
        let truth = Vec::from_iter(with_points(&heights, 150).map(nearest));
        let actual = derived(head, &[ground], &format!("kind=distance {parameters}"));
        // A few distances may be wrong, by up to half a cell.
        assert_near(&actual, &truth, 1.25, parameters);
        assert!(
            actual.iter().zip(&truth).filter(|(a, b)| (*a - *b).abs() > 0.001).count() < 10,
            "{parameters}"
        );
    }
    let warnings = world("size = 5", &["derive field=d kind=distance"]).warnings().unwrap();
    assert!(warnings[0].message().contains("no point of height is above 0"));
}

#[test]
fn a_curve_passes_through_its_points_and_never_overshoots() {
    let ramp = "gradient from=[0,0] to=[1,0] low=-50 high=150";
    let through = |parameters: &str| {
        heights_of("size = [201, 2]", &[ramp, &format!("curve {parameters}")])[..201].to_vec()
    };
    assert_near(
        &through("points=[[0,0],[1,1]]"),
        &Vec::from_iter((-50..=150).map(f64::from)),
        1e-3,
        "the identity",
    );
    let knots = "points=[[0,0],[0.2,0.8],[0.5,0.8],[1,1]] low=0 high=100";
    let [smooth, straight] = [through(knots), through(&format!("{knots} smooth=false"))];
    assert_near(
        &[0, 50, 70, 85, 100, 150, 200].map(|at| smooth[at]),
        &[0.0, 0.0, 80.0, 80.0, 80.0, 100.0, 100.0],
        1e-3,
        "its points",
    );
    assert_near(&[straight[60], straight[125]], &[40.0, 90.0], 1e-3, "straight");
    assert!(smooth.is_sorted() && smooth[60] > 45.0);
}

#[test]
fn warp_moves_the_ground_by_a_field_exactly_and_by_noise_no_further_than_its_distance() {
    let head = "size = 65\ncell_size = 2";
    let before = heights_of(head, &["noise"]);
    let south =
        heights_of(head, &["noise", "combine field=by value=3", "warp by=by distance=4 direction=180"]);
    assert_eq!(south[6 * 65..], before[..59 * 65]);
    let ramp = "gradient from=[0,0] to=[1,0] high=128";
    let moves = with_points(&heights_of(head, &[ramp, "warp distance=10"]), 65)
        .map(|([x, _], was_at)| (was_at - 2.0 * x).abs())
        .fold(0.0, f64::max);
    assert!((3.0..=10.0).contains(&moves), "{moves}");
}

#[test]
fn seamless_ground_repeats_with_no_crease_and_keeps_its_middle() {
    let (width, height) = (161, 120);
    let head = format!("size = [{width}, {height}]");
    for ground in ["noise octaves=2", "gradient from=[0,0] to=[1,1] high=500"] {
        let [before, after] = [&[ground][..], &[ground, "seamless"]].map(|steps| heights_of(&head, steps));
        let rows = Vec::from_iter(after.chunks(width).map(<[f64]>::to_vec));
        let columns = Vec::from_iter((0..width).map(|x| Vec::from_iter(rows.iter().map(|row| row[x]))));
        for line in rows.iter().chain(&columns) {
            let last = line.len() - 1;
            // A crease would bend at the seam, and not beside it.
            let across = [line[last - 2], line[last - 1], line[0], line[1], line[2]];
            let [west, seam, east] = [0, 1, 2].map(|at| across[at] - 2.0 * across[at + 1] + across[at + 2]);
            assert_eq!(line[0], line[last]);
            assert!((seam - 0.5 * (west + east)).abs() < 0.1, "{ground}: {west} {seam} {east}");
        }
        let is_middle = |[x, y]: [f64; 2]| (32.0..=128.0).contains(&x) && (24.0..=95.0).contains(&y);
        assert!(
            with_points(&after, width)
                .zip(&before)
                .all(|((point, new), old)| !is_middle(point) || new == *old)
        );
    }
}

#[test]
fn smoothing_by_a_radius_spreads_a_point_that_far_and_keeps_its_sum() {
    let spread =
        heights_of("size = 41\ncell_size = 3", &["area radius=0 soft=0 value=4096", "smooth radius=24"]);
    for ([x, y], value) in with_points(&spread, 41) {
        assert_eq!(
            value * 4096.0,
            4096.0 * (8.0 - (x - 20.0).abs()).max(0.0) * (8.0 - (y - 20.0).abs()).max(0.0)
        );
    }
}

#[test]
fn billow_cellular_and_dune_noise_keep_their_range_repeat_and_have_their_shapes() {
    // Checks a kind of noise, and returns two measures of one octave along its rows: the fraction of steps
    // that go down, and the sum of the cubes of its second differences, which is positive if its sharpest
    // bends are valleys.
    let shape_of = |kind: &str| {
        let ground = heights_of("size = 257", &[&format!("noise kind={kind} height=100 tile=true")]);
        let [low, high] = [f64::min, f64::max].map(|end| ground.iter().copied().reduce(end).unwrap());
        assert!(low >= 0.0 && high <= 100.0 && high - low > 50.0, "{kind}: {low} to {high}");
        assert!(
            ground[..257] == ground[256 * 257..] && ground.chunks(257).all(|row| row[0] == row[256]),
            "{kind}"
        );
        let coarse = heights_of("size = 65", &[&format!("noise kind={kind} height=100 tile=true")]);
        assert!((0..65 * 65).all(|at| coarse[at] == ground[at / 65 * 4 * 257 + at % 65 * 4]), "{kind}");
        let layer = heights_of("size = 257", &[&format!("noise kind={kind} octaves=1 warp=0")]);
        let threes = || layer.chunks(257).flat_map(|row| row.windows(3));
        let sharpness: f64 = threes().map(|three| (three[0] - 2.0 * three[1] + three[2]).powi(3)).sum();
        (threes().filter(|three| three[1] < three[0]).count() as f64 / layer.len() as f64, sharpness)
    };
    assert!(shape_of("billow").1 > 0.0, "its creases are valleys");
    assert!(shape_of("cellular").1 < 0.0, "its creases are walls");
    assert!(shape_of("dunes").0 < 0.4, "the face is shorter than the back");
}
