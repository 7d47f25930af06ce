//! The step `road`, judged by the ground that it leaves and by the field `road`, which is 1 on a road's bed.
//!
//! A road's *grade* is the steepest slope that it may have, in degrees.

use terrakiln::{Backend, World};

use crate::support::{Folder, dice, field, heights, heights_of, recipe, seeds, world};

/// The number of points along a side of [`GRID`].
const SIDE: usize = 401;
/// The grid of most tests. Its points are 2 apart.
const GRID: &str = "size = 401\nextent = 800";

/// The index of the point that is nearest to a place, which is given in fractions of the grid.
fn point([x, y]: [f64; 2]) -> usize {
    (y * 400.0).round() as usize * SIDE + (x * 400.0).round() as usize
}

/// Checks that a road's bed joins its `places`, meets the ground `before` the road there, and is nowhere more than a
/// degree steeper than `grade` in any direction. Returns the road's length.
fn check(world: &mut World, before: &[f64], places: &[[f64; 2]], grade: f64) -> f64 {
    let ground = heights(world);
    let road = field(world, "road");
    let mut is_reached = vec![false; ground.len()];
    let mut frontier = vec![point(places[0])];
    while let Some(at) = frontier.pop() {
        if road[at] != 1.0 || is_reached[at] {
            continue;
        }
        is_reached[at] = true;
        let [x, y] = [at % SIDE, at / SIDE];
        if (1..SIDE - 1).contains(&x) && (1..SIDE - 1).contains(&y) {
            frontier.extend([at - 1, at + 1, at - SIDE, at + SIDE]);
            // Each difference spans two cells, which is a length of 4.
            let rise = (ground[at + 1] - ground[at - 1]).hypot(ground[at + SIDE] - ground[at - SIDE]);
            let slope = (rise / 4.0).atan().to_degrees();
            assert!(slope < grade + 1.0, "{slope}° at {x}, {y} of {places:?}");
        }
    }
    // A road warns if it has to cut or fill at one of its places.
    let tolerance = if world.warnings().unwrap().is_empty() { 1.5 } else { 8.5 };
    for place in places.iter().map(|place| point(*place)) {
        assert!(is_reached[place] && (ground[place] - before[place]).abs() < tolerance, "{places:?}");
    }
    // Each point stands for an area of 4, and a road is 8 wide by default.
    4.0 * road.iter().filter(|weight| **weight == 1.0).count() as f64 / 8.0
}

#[test]
fn across_a_hillside_the_bed_is_level_from_side_to_side_and_the_far_ground_is_untouched() {
    let hill = "gradient high=300";
    let before = heights_of(GRID, &[hill]);
    let mut built = world(GRID, &[hill, "road"]);
    let length = check(&mut built, &before, &[[0.2, 0.5], [0.8, 0.5]], 0.0);
    assert!((480.0..640.0).contains(&length), "{length}");
    let (ground, road) = (heights(&mut built), field(&mut built, "road"));
    let across = Vec::from_iter((196..=204).map(|y| road[y * SIDE + 200].round()));
    assert_eq!(across, [0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0]);
    assert!(ground[198 * SIDE + 200] < before[198 * SIDE + 200], "the uphill side is cut");
    assert!(ground[202 * SIDE + 200] > before[202 * SIDE + 200], "the downhill side is filled");
    assert!(ground[..180 * SIDE] == before[..180 * SIDE] && ground[221 * SIDE..] == before[221 * SIDE..]);
}

#[test]
fn straight_up_a_hill_it_winds_to_keep_its_grade_with_little_earthwork() {
    let hill = "gradient high=300";
    let before = heights_of(GRID, &[hill]);
    for grade in [5.0, 10.0f64] {
        let mut built = world(GRID, &[hill, &format!("road points=[[0.5, 0.9], [0.5, 0.1]] grade={grade}")]);
        let length = check(&mut built, &before, &[[0.5, 0.9], [0.5, 0.1]], grade);
        // The shortest road that climbs 240 at this grade.
        let least = 240.0 / grade.to_radians().tan();
        assert!((least..1.8 * least).contains(&length), "{length} for {least}");
        let deepest = heights(&mut built).iter().zip(&before).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        assert!(deepest < 12.0, "{deepest}");
    }
}

#[test]
fn through_mountains_it_keeps_its_grade_or_says_that_it_cannot() {
    let mut built = 0;
    for seed in seeds(12) {
        let mut roll = dice(seed);
        let places =
            Vec::from_iter((0..roll(2, 4)).map(|_| [(); 2].map(|()| f64::from(roll(8, 392)) / 400.0)));
        let grade = f64::from(roll(5, 16));
        let (head, ground) = (format!("{GRID}\nseed = {seed}"), "noise kind=ridged height=130 octaves=5");
        match World::run(
            &recipe(&head, &[ground, &format!("road points={places:?} grade={grade}")]),
            &Backend::Cpu,
        ) {
            Ok(mut world) => {
                let length = check(&mut world, &heights_of(&head, &[ground]), &places, grade);
                if length > 0.0 {
                    built += 1;
                }
            }
            Err(error) => {
                assert!(error.to_string().starts_with("step 2 (road): it cannot keep its grade"), "{error}")
            }
        }
    }
    assert!(10 * built >= 9 * seeds(12).end, "{built}");
}

#[test]
fn it_goes_round_a_hill_and_round_water_and_a_second_road_keeps_the_first() {
    let middle = point([0.5, 0.5]);
    for (obstacle, base) in [("value=60", ""), ("value=-0.2", "base=0")] {
        let mut built = world(
            GRID,
            &[
                &format!("area radius=90 soft=20 {obstacle}"),
                &format!("road {base}"),
                "road points=[[0.1, 0.1], [0.9, 0.1]]",
            ],
        );
        let road = field(&mut built, "road");
        assert!(
            road[middle - 40 * SIDE..middle + 40 * SIDE].iter().step_by(SIDE).all(|weight| *weight == 0.0),
            "{obstacle}"
        );
        assert!(road[point([0.2, 0.5])] == 1.0 && road[point([0.5, 0.1])] == 1.0);
    }
}

#[test]
fn a_climb_that_cannot_be_made_is_refused_with_the_step_and_the_places() {
    let cliff = "--extent 400 --size 101 --step 'gradient from=[0.7, 0.5] to=[0.71, 0.5] high=3000'";
    let road = "--step 'road points=[[0.1, 0.1], [0.5, 0.5], [0.9, 0.5]] grade=2' -o a.png";
    Folder::new().refuses(
        &format!("run --backend cpu {cliff} {road}"),
        &["step 2 (road)", "grade", "place 2 to place 3", "3000"],
    );
}

#[test]
fn a_picture_shows_the_road() {
    let folder = Folder::new();
    folder.run("run --size 64 --step road --flat --resolution 64x64 -o view=a.png");
    let (_, samples) = folder.png("a.png");
    let red = |y: usize| samples[3 * (64 * y + 32)];
    assert!(red(32) > red(10) + 40, "{} beside {}", red(32), red(10));
}

#[test]
fn a_road_crosses_an_earlier_one_at_its_height_and_leaves_its_bed_alone() {
    let first = ["noise height=60", "road points=[[0.1, 0.1], [0.9, 0.9]] grade=4"];
    let mut alone = world(GRID, &first);
    let (bed, weights) = (heights(&mut alone), field(&mut alone, "road"));
    let mut both = world(GRID, &[first[0], first[1], "road points=[[0.1, 0.9], [0.9, 0.1]] grade=4"]);
    let (ground, road) = (heights(&mut both), field(&mut both, "road"));
    assert!((0..bed.len()).all(|at| weights[at] < 1.0 || ground[at] == bed[at]));
    for at in (SIDE..bed.len() - SIDE).filter(|at| road[*at] == 1.0) {
        let step = [at + 1, at + SIDE].map(|beside| (ground[beside] - ground[at]).abs());
        assert!(step[0].max(step[1]) < 0.6, "{step:?} at {}, {}", at % SIDE, at / SIDE);
    }
    assert_eq!(both.warnings().unwrap(), []);
}
