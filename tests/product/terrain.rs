//! Noise, erosion, shaping and masks, against properties that are worked out here in floating point.
//!
//! The backends are compared with each other elsewhere, which would not catch a mistake that both make.

use crate::support::{heights_of, world};

/// The index of each of the eight neighbours of an inner point of a square grid, with its distance in cells.
fn around(at: usize, side: usize) -> [(usize, f64); 8] {
    let root = 2f64.sqrt();
    [
        (at - 1, 1.0),
        (at + 1, 1.0),
        (at - side, 1.0),
        (at + side, 1.0),
        (at - side - 1, root),
        (at - side + 1, root),
        (at + side - 1, root),
        (at + side + 1, root),
    ]
}

/// Whether the point with the index `at` is off the border of a square grid.
fn is_inner(at: usize, side: usize) -> bool {
    [at % side, at / side].iter().all(|n| (1..side - 1).contains(n))
}

/// The fraction of a square grid's points from which the steepest descent reaches the border.
fn draining(ground: &[f64], side: usize) -> f64 {
    let mut drains = vec![true; ground.len()];
    // Points are taken from the lowest up, so the point that each drains to has been settled already.
    let mut order = Vec::from_iter(0..ground.len());
    order.sort_by(|a, b| ground[*a].total_cmp(&ground[*b]));
    for at in order.into_iter().filter(|at| is_inner(*at, side)) {
        let slopes =
            around(at, side).map(|(other, distance)| ((ground[at] - ground[other]) / distance, other));
        let (slope, next) = slopes.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        drains[at] = slope > 0.0 && drains[next];
    }
    drains.iter().filter(|drains| **drains).count() as f64 / ground.len() as f64
}

#[test]
fn eroded_noise_drains_to_the_border() {
    for (side, seed) in [(513, 0), (513, 1), (300, 2)] {
        let [before, after] = [&["noise"][..], &["noise", "erode"]]
            .map(|steps| draining(&heights_of(&format!("size = {side}\nseed = {seed}"), steps), side));
        assert!(before < 0.5 && after >= 0.95, "{side}, seed {seed}: {before} and then {after}");
    }
}

#[test]
fn erosion_keeps_the_sea_floor_and_the_coast_at_any_size() {
    for side in [129, 130, 131, 257, 513] {
        let [before, after] = [&["noise"][..], &["noise", "erode base=48"]]
            .map(|steps| heights_of(&format!("size = {side}"), steps));
        let (sea, land): (Vec<_>, Vec<_>) = before.into_iter().zip(after).partition(|pair| pair.0 <= 48.0);
        let most_moved = |pairs: &[(f64, f64)]| pairs.iter().map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        assert!(most_moved(&sea) == 0.0 && land.iter().all(|pair| pair.1 > 48.0), "{side}");
        assert!(most_moved(&land) > 5.0);
    }
    let [before, after] = [&["noise"][..], &["noise", "erode base=48 mask=height mask_low=48 mask_soft=0"]]
        .map(|steps| heights_of("size = 257", steps));
    assert!(
        before.iter().zip(&after).all(|(before, after)| *before >= 48.0 || before == after)
            && before != after
    );
}

#[test]
fn noise_is_the_same_landscape_at_any_size_and_tiles_on_request() {
    for kind in ["plain", "ridged", "warped"] {
        let [small, large] =
            [65, 193].map(|side| heights_of(&format!("size = {side}"), &[&format!("noise kind={kind}")]));
        assert!((0..65 * 65).all(|at| small[at] == large[3 * (at / 65 * 193 + at % 65)]), "{kind}");
        assert!(
            large.iter().all(|height| (0.0..=96.0).contains(height))
                && large.iter().any(|height| (height - large[0]).abs() > 15.0)
        );

        let tile = heights_of("size = [400, 250]", &[&format!("noise kind={kind} tile=true octaves=3")]);
        assert!(tile[..400] == tile[400 * 249..] && tile.chunks(400).all(|row| row[0] == row[399]), "{kind}");
        assert!(
            tile.chunks(400).all(|row| row.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 12.0)),
            "{kind} has no jump"
        );
    }
}

#[test]
fn thermal_keeps_the_mass_and_brings_slopes_to_the_talus() {
    for start in ["random max=40", "random min=-32768 max=32767"] {
        let [before, after] =
            [&[start][..], &[start, "thermal passes=7"]].map(|steps| heights_of("size = 41", steps));
        assert!(before.iter().sum::<f64>() == after.iter().sum::<f64>() && before != after);
    }
    let settled = heights_of("size = 41\ncell_size = 2", &["random max=40", "thermal talus=45 passes=500"]);
    let slopes = (0..41 * 41)
        .filter(|at| is_inner(*at, 41))
        .flat_map(|at| around(at, 41).map(|(other, distance)| (settled[at] - settled[other]) / distance));
    assert!((slopes.fold(0.0, f64::max) - 2.0).abs() < 0.01);
}

#[test]
fn shaping_does_what_it_says() {
    let start = "random min=-30 max=50";
    let before = heights_of("size = 65", &[start]);
    let [low, high] = world("size = 65", &[start]).height_range().unwrap();
    let after = |step| heights_of("size = 65", &[start, step]);
    // Each height before and after a step.
    let pairs = |step| before.iter().copied().zip(after(step));
    assert_eq!(
        world("size = 65", &[start, "remap low=-7 high=30000"]).height_range().unwrap(),
        [-7.0, 30_000.0]
    );
    assert!(
        pairs("remap low=2 high=4").all(|(a, b)| (2.0 + 2.0 * (a - low) / (high - low) - b).abs() < 1e-4)
    );
    assert!(pairs("clamp low=-3 high=9").all(|(a, b)| a.clamp(-3.0, 9.0) == b));
    for (old, new) in pairs("terrace step=10 flatness=0.6") {
        assert!((old - new).abs() < 5.0);
        let from_nearest_terrace = (old - 10.0 * (old / 10.0).round()).abs();
        assert!(from_nearest_terrace > 3.0 || new % 10.0 == 0.0);
    }
    let island = after("falloff level=-2");
    assert!(
        island[32 * 65 + 30] == before[32 * 65 + 30] && island[..65].iter().all(|height| *height == -2.0)
    );
}

#[test]
fn a_mask_limits_a_step_softly() {
    let before = heights_of("size = 99", &["noise"]);
    // The step sets a height to 0 where the mask's weight is full.
    let after = |mask: &str| heights_of("size = 99", &["noise", &format!("clamp high=0 {mask}")]);
    for (invert, band) in [
        (false, after("mask=height mask_low=48 mask_soft=6")),
        (true, after("mask=height mask_low=48 mask_soft=6 mask_invert=true")),
    ] {
        for (a, b) in before.iter().zip(&band).filter(|(a, _)| (*a - 48.0).abs() > 3.0) {
            assert_eq!(*b, if (*a > 48.0) != invert { 0.0 } else { *a });
        }
        assert!(before.iter().zip(&band).any(|(a, b)| (0.4..0.6).contains(&(b / a))));
    }
    let steep = after("mask=slope mask_low=45 mask_soft=0");
    for at in (0..99 * 99).filter(|at| is_inner(*at, 99)) {
        let slope = 0.5 * (before[at + 1] - before[at - 1]).hypot(before[at + 99] - before[at - 99]);
        assert!((slope - 1.0).abs() < 0.01 || steep[at] == if slope > 1.0 { 0.0 } else { before[at] });
    }
    let raised = |soft| {
        heights_of(
            "size = [60, 2]",
            &[
                "pattern rle=30o$30o! x=0 y=0 heights=keep",
                &format!("random min=8 max=8 mask=cells mask_soft={soft}"),
            ],
        )
    };
    assert_eq!(raised(0)[28..32], [8.0, 8.0, 0.0, 0.0]);
    assert_eq!(raised(1)[28..32], [8.0, 6.0, 2.0, 0.0]);
}
