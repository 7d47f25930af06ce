//! Asteroid levels laid out as belts, rings and channels, their colliders for Box2D, and the atlas of
//! sprites.
//!
//! A *choke* is a narrow gap between asteroids that the ship can still fly through. The oracles are
//! `level_checker`, Box2D itself through `box2d.cpp`, and Phaser's parser of atlases.

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::level_checker::{Point, apart, check, list, point};
use crate::support::{Folder, seeds, world};
use crate::tiled_maps::by_phaser;

/// The JSON of the level that a `level` step with these parameters makes.
fn level(seed: u64, parameters: &str) -> Value {
    json!(world(&format!("seed = {seed}"), &[&format!("level {parameters}")]).level().unwrap())
}

/// The points in a JSON list.
fn points(list: &Value) -> Vec<Point> {
    list.as_array().unwrap().iter().map(point).collect()
}

/// A polygon's signed area, by the shoelace formula.
fn area(polygon: &[Point]) -> f64 {
    let sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
    sides.map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>() / 2.0
}

/// Whether a point is inside a polygon, which it is if a ray from it crosses an odd number of sides.
fn holds(polygon: &[Point], [x, y]: Point) -> bool {
    let crosses = |(a, b): &(&Point, &Point)| {
        (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
    };
    polygon.iter().zip(polygon.iter().cycle().skip(1)).filter(crosses).count() % 2 == 1
}

/// The position of each of a level's asteroids.
fn positions(level: &Value) -> Vec<Point> {
    list(level, "asteroids").iter().map(|body| point(&body["position"])).collect()
}

/// The median distance from an asteroid to its second nearest neighbour. It is small where asteroids form a line.
fn spacing(level: &Value) -> f64 {
    let places = positions(level);
    let nth_least = |mut values: Vec<f64>, n: usize| *values.select_nth_unstable_by(n, f64::total_cmp).1;
    // The least distance is the asteroid's from itself.
    let to_second_nearest = |from: &Point| nth_least(places.iter().map(|to| apart(*from, *to)).collect(), 2);
    nth_least(places.iter().map(to_second_nearest).collect(), places.len() / 2)
}

/// Checks that more than 80% of a level's asteroids lie in the shape of its `layout`, and that they are close together.
fn check_shape(level: &Value, layout: &str, case: &str) {
    let places = positions(level);
    let centre = [0, 1].map(|axis| places.iter().map(|at| at[axis]).sum::<f64>() / places.len() as f64);
    let is_in_shape = |at: &&Point| {
        if layout == "ring" {
            return (200.0..1000.0).contains(&apart(**at, centre));
        }
        // A belt or a channel runs from west to east, so asteroids at about the same x are not far apart in y.
        places.iter().all(|other| (other[0] - at[0]).abs() > 40.0 || (other[1] - at[1]).abs() < 750.0)
    };
    assert!(places.iter().filter(is_in_shape).count() * 10 > places.len() * 8, "{case}");
    assert!(spacing(level) < 160.0, "{case}");
}

/// Checks that a disc as wide as a choke fits in it, and that the ship can get to it and to both sides of it.
fn check_choke(level: &Value, choke: &Value, case: &str) {
    const SHIP_RADIUS: f64 = 14.0;
    let [x, y] = point(&choke["position"]);
    let (sin, cos) = choke["heading"].as_f64().unwrap().sin_cos();
    // Each disc is a distance ahead of the choke and a radius. As an entity, it must be clear and within reach.
    let check_with = |discs: &[(f64, f64)]| {
        let mut probed = level.clone();
        for (ahead, radius) in discs {
            let entity = json!({ "position": [x + ahead * cos, y + ahead * sin], "radius": radius });
            probed["entities"].as_array_mut().unwrap().push(entity);
        }
        check(&probed)
    };
    let half_width = choke["width"].as_f64().unwrap() / 2.0;
    assert!(half_width > SHIP_RADIUS && half_width < 30.0, "{case}");
    assert_eq!(check_with(&[(0.0, half_width)]), Ok(()), "{case}");
    assert_eq!(check_with(&[(-40.0, SHIP_RADIUS), (40.0, SHIP_RADIUS)]), Ok(()), "{case}");
}

#[test]
fn each_layout_has_its_shape_and_choke_points_that_are_narrow_and_can_be_flown_through() {
    for layout in ["belt", "ring", "channel"] {
        seeds(8).into_par_iter().for_each(|seed| {
            let case = format!("{layout}, seed {seed}");
            let level = level(seed, &format!("layout={layout} chokes=3"));
            assert_eq!((list(&level, "chokes").len(), &level["layout"]), (3, &json!(layout)));
            check_shape(&level, layout, &case);
            for choke in list(&level, "chokes") {
                check_choke(&level, choke, &case);
            }
        });
    }

    // Where no blast has moved the asteroids, a disc that is a little wider than a choke does not fit.
    let calm = level(1, "layout=belt destruction=[]");
    for choke in list(&calm, "chokes") {
        let radius = choke["width"].as_f64().unwrap() / 2.0 + 2.0;
        let mut blocked = calm.clone();
        blocked["debris"] = json!([{ "position": choke["position"], "radius": radius }]);
        assert_eq!(check(&blocked), Err("an overlap".into()));
    }

    for parameters in [
        "belt width=4000 height=800",
        "belt width=20000 height=800",
        "ring width=700 height=4000",
        "belt chokes=6",
    ] {
        for seed in 0..2 {
            assert!(list(&level(seed, &format!("layout={parameters}")), "chokes").len() >= 2);
        }
    }
    let tiny = "asteroids=[{size=\"tiny\",type=\"red\",count=3}]";
    assert_eq!(list(&level(0, &format!("layout=ring {tiny}")), "chokes").len(), 1);
    Folder::new().refuses(
        &format!("run --backend cpu --step 'level layout=ring chokes=2 {tiny}'"),
        &["chokes = 2", "3 in stock"],
    );
}

/// Checks that an asteroid's colliders have at most `max_vertices` each, and cover its outline once and no more.
fn check_colliders(body: &Value, max_vertices: usize, seed: u64) {
    let outline = points(&body["outline"]);
    let pieces = Vec::from_iter(list(body, "colliders").iter().map(points));
    for piece in &pieces {
        assert!((3..=max_vertices).contains(&piece.len()) && area(piece) >= 1.0, "seed {seed}");
    }
    let covered: f64 = pieces.iter().map(|piece| area(piece)).sum();
    let whole = area(&outline);
    assert!((covered - whole).abs() < 8.0 + 0.002 * covered, "seed {seed}: {covered} of {whole}");

    // These are 40 by 40 points over the asteroid. The odd numbers keep them off the colliders' edges.
    let samples =
        (0..1600).map(|at| [at % 40, at / 40].map(|part| (f64::from(part) - 19.53) * covered.sqrt() / 24.1));
    let is_wrong = |at: &Point| {
        let layers = pieces.iter().filter(|piece| holds(piece, *at)).count();
        layers != usize::from(holds(&outline, *at))
    };
    assert!(samples.filter(is_wrong).count() as f64 <= 3.0 + 5000.0 / covered, "seed {seed}");
}

/// Builds and returns a level with a limit on its colliders' vertices. It checks those colliders, and that the level is
/// otherwise the same as with no limit.
fn checked_level_with_limited_colliders(seed: u64) -> Value {
    let max_vertices = [8, 8, 5, 3][seed as usize % 4];
    let heavy_damage = "destruction=[{kind='charge',count=8},{kind='bullets',count=25}]";
    let damage = if seed % 3 == 1 { heavy_damage } else { "" };
    let limited = level(seed, &format!("collider_vertices={max_vertices} {damage}"));
    for body in list(&limited, "asteroids") {
        check_colliders(body, max_vertices, seed);
    }

    let unlimited = level(seed, &format!("collider_vertices=0 {damage}"));
    let mut restored = limited.clone();
    restored.as_object_mut().unwrap().remove("collider_vertices");
    for (index, body) in list(&unlimited, "asteroids").iter().enumerate() {
        restored["asteroids"][index]["colliders"] = body["colliders"].clone();
    }
    assert!(restored == unlimited, "nothing else changes");
    limited
}

#[test]
fn limited_colliders_match_their_outlines_and_box2d_takes_them_as_they_are() {
    let folder = Folder::new();
    folder.tool(&format!("g++ '{}/tests/product/box2d.cpp' -lbox2d -o box2d", env!("CARGO_MANIFEST_DIR")));
    // The number of the levels' colliders that Box2D refuses, or takes as another shape.
    let changed_by_box2d = |levels: &[Value]| {
        let mut text = String::new();
        for body in levels.iter().flat_map(|level| list(level, "asteroids")) {
            for piece in list(body, "colliders").iter().map(points) {
                let coordinates = String::from_iter(piece.iter().map(|[x, y]| format!("{x} {y} ")));
                text += &format!("{} {coordinates}\n", piece.len());
            }
        }
        folder.write("pieces.txt", text);
        folder.tool("./box2d pieces.txt").trim().parse::<u32>().unwrap()
    };
    let limited = Vec::from_par_iter(seeds(12).into_par_iter().map(checked_level_with_limited_colliders));
    assert_eq!(changed_by_box2d(&limited), 0);
    assert_eq!(changed_by_box2d(&[level(7, "")]), 0);
    assert!(changed_by_box2d(&[level(7, "collider_vertices=0")]) > 50);
}

#[test]
fn the_atlas_has_a_frame_for_everything_in_a_level_and_phaser_reads_it() {
    let folder = Folder::new();
    folder.run("run scrap-job --backend cpu -o level.json -o atlas=a.png -o sprites=each");
    let level = folder.read_json("level.json");
    let frames = by_phaser(&folder, "a.json");
    let (info, pixels) = folder.png("a.png");
    // The pixels of the atlas in the frame that Phaser knows by this name.
    let frame = |name: String| {
        let [x, y, w, h] = [0, 1, 2, 3]
            .map(|part| frames[&name][part].as_u64().unwrap_or_else(|| panic!("{name}")) as usize);
        Vec::from_iter((y..y + h).flat_map(|y| pixels[y * info.line_size + 4 * x..][..4 * w].to_vec()))
    };
    for body in list(&level, "asteroids") {
        assert!(
            frame(format!("asteroid_{}", body["id"]))
                == folder.png(&format!("each/asteroid_{}.png", body["id"])).1
        );
    }
    for (group, prefix, key) in
        [("entities", "entity", "rule"), ("resources", "resource", "type"), ("debris", "debris", "kind")]
    {
        for item in list(&level, group) {
            let solid = frame(format!("{prefix}_{}", item[key].as_str().unwrap()))
                .chunks(4)
                .filter(|pixel| pixel[3] > 200)
                .count();
            assert!(solid as f64 > 0.6 * item["radius"].as_f64().unwrap().powi(2), "{item}");
        }
    }
    folder.refuses("run scrap-job --backend cpu -o b.json -o atlas=b.png", &["b.json", "two outputs"]);
}

#[test]
fn the_nebula_of_a_gif_has_no_bands() {
    let folder = Folder::new();
    let step = r#"level asteroids=[{size="large",type="red"},{size="large",type="purple"}]"#;
    folder.run(&format!("run --step '{step}' --backend cpu --resolution 480x320 -o a.gif -o a.png"));
    let (_, truth) = folder.png("a.png");

    // Each frame is drawn over the last, which leaves the palette index of each pixel of the final picture.
    let bytes = folder.read("a.gif");
    let mut decoder = gif::Decoder::new(&bytes[..]).unwrap();
    let palette = decoder.global_palette().unwrap().to_vec();
    let mut shown = vec![0; 480 * 320];
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        for (old, new) in shown.iter_mut().zip(&*frame.buffer) {
            if Some(*new) != frame.transparent {
                *old = *new;
            }
        }
    }

    // A band is an error that keeps its sign over a whole block of 4 by 4 pixels, where dithering would cancel it.
    let mean_error = |block: usize, channel: usize| {
        let pixels = (0..16).map(|at| (block / 120 * 4 + at / 4) * 480 + block % 120 * 4 + at % 4);
        let error = |at: usize| {
            f64::from(palette[3 * usize::from(shown[at]) + channel]) - f64::from(truth[3 * at + channel])
        };
        pixels.map(error).sum::<f64>() / 16.0
    };
    let is_banded = |block: &usize| (0..3).any(|channel| mean_error(*block, channel).abs() > 0.8);
    let banded = (0..120 * 80).filter(is_banded).count();
    assert!(banded < 120 * 80 / 5, "{banded}");
}
