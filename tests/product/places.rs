//! The steps that work at given places: `gradient`, `area`, `brush` and `stamp`.
//!
//! A *place* is a position in fractions of the grid, from [0, 0] in the north-west to [1, 1] in the
//! south-east. A *point* is a column and a row. The oracle is the same geometry, worked out here in floating
//! point at every point.

use glam::DVec2;
use terrakiln::{Backend, Gpu, World};

use crate::support::{Folder, assert_near, dice, heights, heights_of, ramp, recipe, with_points, world};

/// The grid of most tests. Its cells are 2 wide, and its sides are 400 and 200 long.
const GRID: &str = "size = [201, 101]\nextent = 400";
/// The number of cells across and down [`GRID`], which turns a place into a point.
const SPANS: DVec2 = DVec2::new(200.0, 100.0);

/// The distance from a point of [`GRID`] to the line through `places`, in the unit of lengths.
fn distance(point: [f64; 2], places: &[[f64; 2]]) -> f64 {
    let at = |index: usize| DVec2::from(places[index.min(places.len() - 1)]) * SPANS;
    let to_piece = |index| {
        let (from, way) = (at(index), at(index + 1) - at(index));
        let along = (DVec2::from(point) - from).dot(way) / way.length_squared().max(1e-30);
        2.0 * DVec2::from(point).distance(from + way * along.clamp(0.0, 1.0))
    };
    (0..places.len()).map(to_piece).fold(f64::MAX, f64::min)
}

/// A weight that is 1 up to the distance `full`, and falls in a smoothstep to 0 at the distance `none`.
fn fading(distance: f64, full: f64, none: f64) -> f64 {
    let t = ((distance - full) / (none - full)).clamp(0.0, 1.0);
    1.0 - t * t * (3.0 - 2.0 * t)
}

/// The value that `truth` gives for each point of [`GRID`].
fn expected(truth: impl Fn([f64; 2]) -> f64) -> Vec<f64> {
    with_points(&[0.0; 201 * 101], 201).map(|(point, _)| truth(point)).collect()
}

#[test]
fn a_gradient_is_linear_square_to_its_line_and_level_beyond_both_ends() {
    for (from, to) in [([0.25, 0.2], [0.7, 0.9]), ([2.0, 0.5], [-1.0, 0.5]), ([0.5, 0.5], [0.5, 0.49])] {
        let (start, way) = (DVec2::from(from) * SPANS, (DVec2::from(to) - DVec2::from(from)) * SPANS);
        let truth = expected(|point| {
            900.0 - 1000.0 * ((DVec2::from(point) - start).dot(way) / way.length_squared()).clamp(0.0, 1.0)
        });
        let ramp = heights_of(
            GRID,
            &["combine value=1", &format!("gradient from={from:?} to={to:?} low=899 high=-101 mode=add")],
        );
        assert_near(&ramp, &truth, 1e-3, "the ramp");
    }
}

#[test]
fn an_area_is_full_within_its_radius_and_nothing_beyond_its_soft_edge() {
    for places in [&[[0.3, 0.4]][..], &[[0.1, 0.9], [0.8, 0.2]], &[[-0.05, 0.5]], &[[0.2, 0.2], [0.2, 0.2]]] {
        let area = heights_of(GRID, &[&format!("area points={places:?} radius=21 soft=30 value=10")]);
        assert_near(
            &area,
            &expected(|point| 10.0 * fading(distance(point, places), 21.0, 51.0)),
            0.01,
            "the area",
        );
        for (point, value) in with_points(&area, 201) {
            let away = distance(point, places);
            assert!(
                (away > 20.99 || value == 10.0) && (away < 51.01 || value == 0.0),
                "{places:?} at {point:?}"
            );
        }
    }
}

#[test]
fn a_polygon_is_filled_wherever_it_winds_though_it_crosses_itself_or_leaves_the_grid() {
    let star = [[0.5, 0.05], [0.7, 0.95], [0.15, 0.35], [0.85, 0.35], [0.3, 0.95]];
    let bow = [[0.1, 0.1], [0.9, 0.9], [0.9, 0.1], [0.1, 0.9]];
    let nearly_level = [[0.3, 0.499_999], [0.7, 0.500_001], [0.7, 0.8], [0.5, 0.6], [0.3, 0.8]];
    let mut roll = dice(3);
    let scribble = Vec::from_iter((0..40).map(|_| [(); 2].map(|()| f64::from(roll(0, 1600)) / 1000.0 - 0.3)));
    for corners in [&star[..], &bow, &nearly_level, &scribble] {
        let closed = [corners, &corners[..1]].concat();
        let truth = expected(|point| {
            let from_point = |place: [f64; 2]| DVec2::from(place) * SPANS - DVec2::from(point);
            // The outline turns through a multiple of 2π as it is seen from the point, and that is 0 outside
            // it.
            let turned: f64 =
                closed.windows(2).map(|pair| from_point(pair[0]).angle_to(from_point(pair[1]))).sum();
            if turned.abs() > 3.0 { 1.0 } else { fading(distance(point, &closed), 0.0, 9.0) }
        });
        assert_near(
            &heights_of(GRID, &[&format!("area points={corners:?} soft=9 value=1")]),
            &truth,
            0.005,
            "the polygon",
        );
    }
}

#[test]
fn an_area_with_no_value_is_a_pad_at_the_mean() {
    let ground = "noise height=30000";
    let [before, after] = [&[ground][..], &[ground, "area points=[0.3, 0.4] radius=31 soft=0"]]
        .map(|steps| heights_of(GRID, steps));
    let within = |values| {
        Vec::from_iter(
            with_points(values, 201)
                .filter(|(point, _)| distance(*point, &[[0.3, 0.4]]) <= 31.0)
                .map(|(_, value)| value),
        )
    };
    let (was, pad) = (within(&before), within(&after));
    assert_near(&pad, &vec![was.iter().sum::<f64>() / was.len() as f64; was.len()], 1e-4, "the pad");
    assert!(pad.iter().all(|height| *height == pad[0]));
}

#[test]
fn each_tool_does_its_work_along_a_stroke_and_nowhere_else() {
    let places = [[0.1, 0.2], [0.6, 0.7], [0.6, 0.2], [0.2, 0.7], [1.1, 0.9]];
    let ground = "random min=10 max=20";
    let before = heights_of(GRID, &[ground]);
    let stroked = |parameters: &str| {
        heights_of(
            GRID,
            &[ground, &format!("brush strokes=[{{ points={places:?}, radius=25, {parameters} }}]")],
        )
    };
    let start = before[20 * 201 + 20];
    let raised: &dyn Fn(f64) -> f64 = &|old| old + 7.0;
    // Each case is a stroke's parameters, its hardness, and what it makes of a height at its full weight.
    let cases = [
        ("tool='raise', strength=7", 0.0, raised),
        ("tool='lower', strength=7, hardness=0.8", 0.8, &|old| old - 7.0),
        ("tool='paint'", 0.5, &|_| 1.0),
        ("tool='paint', value=3, strength=9", 0.5, &|_| 3.0),
        ("tool='erase', strength=0.25", 0.5, &|old| 0.75 * old),
        ("tool='flatten'", 0.5, &|_| start),
        ("tool='flatten', value=-4", 0.5, &|_| -4.0),
    ];
    for (parameters, hardness, full) in cases {
        let truth = with_points(&before, 201).map(|(point, old)| {
            old + (full(old) - old) * fading(distance(point, &places), 25.0 * hardness, 25.0)
        });
        assert_near(&stroked(parameters), &Vec::from_iter(truth), 0.02, parameters);
    }
    let smoothed = stroked("tool='smooth'");
    let roughness = |values: &[f64]| -> f64 {
        let near = with_points(values, 201)
            .zip(&values[1..])
            .filter(|((point, _), _)| distance(*point, &places) < 10.0);
        near.map(|((_, value), next)| (value - next).abs()).sum()
    };
    assert!(roughness(&smoothed) < 0.1 * roughness(&before));
    assert!(
        with_points(&smoothed, 201)
            .zip(&before)
            .all(|((point, new), old)| distance(point, &places) < 25.01 || new == *old)
    );
    let slope = "gradient from=[0,0] to=[1,1] high=500";
    let stroke = "brush strokes=[{ tool='smooth', points=[[0.3, 0.4], [0.7, 0.6]], radius=40 }]";
    assert_near(
        &heights_of(GRID, &[slope, stroke]),
        &heights_of(GRID, &[slope]),
        0.005,
        "a plane is already smooth",
    );
}

/// There are enough strokes that a step must cut them into several batches, and enough that it must cut its
/// list of tiles.
#[test]
fn strokes_in_one_step_equal_a_step_each_on_both_backends() {
    let mut roll = dice(5);
    let mut stroke = |number: usize| {
        // Only the first 70 strokes use the last two tools.
        let tools = ["raise", "lower", "paint", "erase", "raise", "flatten", "smooth"];
        let tool_count = if number < 70 { 7 } else { 5 };
        let tool = tools[number % tool_count];
        let points = Vec::from_iter(
            (0..roll(1, 12)).map(|_| [(); 2].map(|()| f64::from(roll(0, 1200)) / 1000.0 - 0.1)),
        );
        format!("{{ tool='{tool}', points={points:?}, radius={}, strength=0.3 }}", roll(1, 30))
    };
    let strokes = Vec::from_iter((0..1100).map(&mut stroke));
    let each = Vec::from_iter(strokes.iter().map(|stroke| format!("brush strokes=[{stroke}]")));
    let apart =
        heights_of(GRID, &Vec::from_iter(["noise"].into_iter().chain(each.iter().map(String::as_str))));
    let together = recipe(GRID, &["noise", &format!("brush strokes=[{}]", strokes.join(","))]);
    for backend in [Backend::Cpu, Backend::Gpu(Gpu::new().unwrap())] {
        assert!(heights(&mut World::run(&together, &backend).unwrap()) == apart);
    }
}

#[test]
fn a_stamp_lies_at_its_place_with_its_width_turned_clockwise() {
    let folder = Folder::new();
    ramp(&folder, 11, [1.0, 100.0]);
    for degrees in [0.0, 90.0, -30.0f64] {
        let step = format!(
            "stamp file='{}' at=[0.4, 0.55] width=101 rotation={degrees}",
            folder.path("ramp.r32").display()
        );
        let truth = expected(|point| {
            let offset = DVec2::from_angle(-degrees.to_radians())
                .rotate(2.0 * (DVec2::from(point) - DVec2::new(80.0, 55.0)));
            let pixel = offset / 10.1 + 5.0;
            5.0 + if offset.abs().max_element() <= 50.5 { pixel.x + 100.0 * pixel.y } else { 0.0 }
        });
        assert_near(&heights_of(GRID, &["combine value=5", &step]), &truth, 0.02, "the stamp");
    }
    let whole =
        format!("stamp file='{}' width=10 height=101 mode=replace", folder.path("ramp.r32").display());
    let scaled = Vec::from_iter((0..121).map(|at| f64::from(at % 11 + at / 11 * 100) / 10.0));
    assert_near(&heights_of("size = 11", &["combine value=5", &whole]), &scaled, 1e-3, "to the very edge");
    let faded = heights_of("size = 11", &["combine value=5", &format!("{whole} fade=0.4")]);
    assert_near(&[faded[0], faded[10], faded[55], faded[60]], &[5.0, 5.0, 5.0, 50.5], 1e-3, "faded");
}

#[test]
fn a_place_off_the_grid_is_a_warning_or_an_error_that_names_the_step() {
    let folder = Folder::new();
    ramp(&folder, 3, [1.0, 1.0]);
    let stamp = format!("stamp at=[1.9, 0.5] file='{}'", folder.path("ramp.r32").display());
    for step in ["area points=[1.5, 0.5]", "brush strokes=[{ points=[[-0.5, 0.5]] }]", &stamp] {
        let mut missed = world(GRID, &["noise", step]);
        assert!(heights(&mut missed) == heights_of(GRID, &["noise"]), "{step}");
        let warning = missed.warnings().unwrap()[0].to_string();
        assert!(warning.starts_with("step 2 (") && warning.contains("off the grid"), "{step}: {warning}");
    }
    let long = format!("op = 'brush'\nstrokes = [{{}}, {{ points = [{}] }}]", "[0.5, 0.5], ".repeat(10_001));
    for (step, mentions) in [
        ("op = 'area'\npoints = [[120, 80]]", &["line 5", "step 2 (area)", "[120, 80]", "fractions"][..]),
        ("op = 'area'\npoints = []", &["step 2 (area)", "places"]),
        ("op = 'area'\npoints = [[0.1, 0.2, 0.3]]", &["step 2 (area)", "places"]),
        ("op = 'area'\npoints = [[nan, 0.2]]", &["step 2 (area)", "off the grid"]),
        ("op = 'gradient'\nfrom = [[0, 0], [1, 1]]", &["step 2 (gradient)", "a place"]),
        ("op = 'gradient'\nfrom = [0.5, 0]", &["step 2 (gradient)", "same place"]),
        ("op = 'road'\npoints = [[0.5, 0.5], [1.2, 0.5]]", &["step 2 (road)", "place 2", "off the grid"]),
        ("op = 'road'\npoints = [[0.5, 0.5]]", &["step 2 (road)", "two places"]),
        ("op = 'brush'\nstrokes = [{ tool = 'rase' }]", &["step 2 (brush)", "entry 1", "`raise`"]),
        ("op = 'brush'\nstrokes = [{ value = 3 }]", &["step 2 (brush)", "entry 1", "strength"]),
        (&long, &["step 2 (brush)", "entry 2", "10001", "at most 10000"]),
        ("op = 'curve'\npoints = [[0.5, 0], [0.2, 1]]", &["step 2 (curve)", "rise"]),
    ] {
        folder.write("a.toml", format!("[[step]]\nop = 'noise'\n[[step]]\n{step}"));
        folder.refuses("run a.toml --backend cpu", mentions);
    }
}
