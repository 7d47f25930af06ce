//! Belts, rings and channels, colliders for Box2D, and the atlas.

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::level_checker::{Point, apart, check, list, point};
use crate::support::{Folder, seeds, world};
use crate::tiled_maps::by_phaser;

fn level(seed: u64, parameters: &str) -> Value {
    json!(world(&format!("seed = {seed}"), &[&format!("level {parameters}")]).level().unwrap())
}

fn points(list: &Value) -> Vec<Point> {
    list.as_array().unwrap().iter().map(point).collect()
}

fn area(polygon: &[Point]) -> f64 {
    let sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
    sides.map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>() / 2.0
}

fn holds(polygon: &[Point], [x, y]: Point) -> bool {
    let crosses = |(a, b): &(&Point, &Point)| {
        (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
    };
    polygon.iter().zip(polygon.iter().cycle().skip(1)).filter(crosses).count() % 2 == 1
}

/// The median distance from a body to its nearest two, which is less where they line up.
fn spacing(level: &Value) -> f64 {
    let places = Vec::from_iter(list(level, "asteroids").iter().map(|body| point(&body["position"])));
    let middle = |mut values: Vec<f64>, index: usize| *values.select_nth_unstable_by(index, f64::total_cmp).1;
    middle(
        places.iter().map(|a| middle(places.iter().map(|b| apart(*a, *b)).collect(), 2)).collect(),
        places.len() / 2,
    )
}

#[test]
fn each_layout_has_its_shape_and_choke_points_that_are_narrow_and_can_be_flown_through() {
    for layout in ["belt", "ring", "channel"] {
        seeds(8).into_par_iter().for_each(|seed| {
            let level = level(seed, &format!("layout={layout} chokes=3"));
            assert_eq!((list(&level, "chokes").len(), &level["layout"]), (3, &json!(layout)));
            let places = Vec::from_iter(list(&level, "asteroids").iter().map(|body| point(&body["position"])));
            let mean = [0, 1].map(|axis| places.iter().map(|at| at[axis]).sum::<f64>() / places.len() as f64);
            let is_in_shape = |at: &&Point| match layout {
                "ring" => (200.0..1000.0).contains(&apart(**at, mean)),
                _ => places.iter().all(|other| (other[0] - at[0]).abs() > 40.0 || (other[1] - at[1]).abs() < 750.0),
            };
            assert!(places.iter().filter(is_in_shape).count() * 10 > places.len() * 8 && spacing(&level) < 160.0, "{layout} {seed}");
            // A disc as wide as each choke fits in it, and the ship can get to that and to both sides.
            for choke in list(&level, "chokes") {
                let ([x, y], (sin, cos)) = (point(&choke["position"]), choke["heading"].as_f64().unwrap().sin_cos());
                let with = |discs: &[(f64, f64)]| {
                    let mut probed = level.clone();
                    let disc = |(ahead, radius): &(f64, f64)| json!({ "position": [x + ahead * cos, y + ahead * sin], "radius": radius });
                    probed["entities"].as_array_mut().unwrap().extend(discs.iter().map(disc));
                    check(&probed)
                };
                let half = choke["width"].as_f64().unwrap() / 2.0;
                assert!(half > 14.0 && half < 30.0 && with(&[(0.0, half)]) == Ok(()), "{layout} {seed}");
                assert_eq!(with(&[(-40.0, 14.0), (40.0, 14.0)]), Ok(()), "{layout} {seed}");
            }
        });
    }
    let calm = level(1, "layout=belt destruction=[]");
    for choke in list(&calm, "chokes") {
        let mut wider = calm.clone();
        wider["debris"] = json!([{ "position": choke["position"], "radius": choke["width"].as_f64().unwrap() / 2.0 + 2.0 }]);
        assert_eq!(check(&wider), Err("an overlap".into()));
    }
    for parameters in [
        "belt width=4000 height=800",
        "belt width=20000 height=800",
        "ring width=700 height=4000",
        "belt chokes=6",
    ] {
        (0..2).for_each(|seed| {
            assert!(list(&level(seed, &format!("layout={parameters}")), "chokes").len() >= 2)
        });
    }
    let tiny = "asteroids=[{size=\"tiny\",type=\"red\",count=3}]";
    assert_eq!(list(&level(0, &format!("layout=ring {tiny}")), "chokes").len(), 1);
    Folder::new().refuses(
        &format!("run --backend cpu --step 'level layout=ring chokes=2 {tiny}'"),
        &["chokes = 2", "3 in stock"],
    );
}

#[test]
fn limited_colliders_match_their_outlines_and_box2d_takes_them_as_they_are() {
    let folder = Folder::new();
    folder.tool(&format!("g++ '{}/tests/product/box2d.cpp' -lbox2d -o box2d", env!("CARGO_MANIFEST_DIR")));
    let changed_by_box2d = |levels: &[Value]| {
        let pieces = levels
            .iter()
            .flat_map(|level| list(level, "asteroids"))
            .flat_map(|body| list(body, "colliders"))
            .map(points);
        let line = |piece: Vec<Point>| {
            format!("{} {}\n", piece.len(), String::from_iter(piece.iter().map(|[x, y]| format!("{x} {y} "))))
        };
        folder.write("pieces.txt", String::from_iter(pieces.map(line)));
        folder.tool("./box2d pieces.txt").trim().parse::<u32>().unwrap()
    };
    let limited = Vec::from_par_iter(seeds(12).into_par_iter().map(|seed| {
        let most = [8, 8, 5, 3][seed as usize % 4];
        let heavy = ["", "destruction=[{kind='charge',count=8},{kind='bullets',count=25}]"]
            [usize::from(seed % 3 == 1)];
        let (mut limited, exact) = (
            level(seed, &format!("collider_vertices={most} {heavy}")),
            level(seed, &format!("collider_vertices=0 {heavy}")),
        );
        for body in list(&limited, "asteroids") {
            let (outline, pieces) =
                (points(&body["outline"]), Vec::from_iter(list(body, "colliders").iter().map(points)));
            assert!(
                pieces.iter().all(|piece| (3..=most).contains(&piece.len()) && area(piece) >= 1.0),
                "seed {seed}"
            );
            let covered: f64 = pieces.iter().map(|piece| area(piece)).sum();
            assert!(
                (covered - area(&outline)).abs() < 8.0 + 0.002 * covered,
                "seed {seed}: {covered} of {}",
                area(&outline)
            );
            let grid = (0..1600)
                .map(|at| [at % 40, at / 40].map(|part| (f64::from(part) - 19.53) * covered.sqrt() / 24.1));
            let wrong = grid.filter(|at| {
                pieces.iter().filter(|piece| holds(piece, *at)).count() != usize::from(holds(&outline, *at))
            });
            assert!(wrong.count() as f64 <= 3.0 + 5000.0 / covered, "seed {seed}");
        }
        let whole = limited.clone();
        limited.as_object_mut().unwrap().remove("collider_vertices");
        (0..list(&exact, "asteroids").len()).for_each(|body| {
            limited["asteroids"][body]["colliders"] = exact["asteroids"][body]["colliders"].clone()
        });
        assert!(limited == exact, "nothing else changes");
        whole
    }));
    assert_eq!(changed_by_box2d(&limited), 0);
    assert_eq!(changed_by_box2d(&[level(7, "")]), 0);
    assert!(changed_by_box2d(&[level(7, "collider_vertices=0")]) > 50);
}

#[test]
fn the_atlas_has_a_frame_for_everything_in_a_level_and_phaser_reads_it() {
    let folder = Folder::new();
    folder.run("run scrap-job --backend cpu -o level.json -o atlas=a.png -o sprites=each");
    let (level, frames, (info, pixels)) =
        (folder.read_json("level.json"), by_phaser(&folder, "a.json"), folder.png("a.png"));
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
    folder.run("run --step 'level asteroids=[{size=\"large\",type=\"red\"},{size=\"large\",type=\"purple\"}]' --backend cpu --resolution 480x320 -o a.gif -o a.png");
    let (bytes, (_, truth)) = (folder.read("a.gif"), folder.png("a.png"));
    let mut decoder = gif::Decoder::new(&bytes[..]).unwrap();
    let (palette, mut shown) = (decoder.global_palette().unwrap().to_vec(), vec![0; 480 * 320]);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        shown
            .iter_mut()
            .zip(&*frame.buffer)
            .filter(|(_, index)| Some(**index) != frame.transparent)
            .for_each(|(old, new)| *old = *new);
    }
    // A band is an error that keeps its sign over a whole block.
    let error = |block: usize| {
        let pixels = (0..16).map(|at| (block / 120 * 4 + at / 4) * 480 + block % 120 * 4 + at % 4);
        let channel = |channel| {
            pixels
                .clone()
                .map(|at| {
                    f64::from(palette[3 * usize::from(shown[at]) + channel])
                        - f64::from(truth[3 * at + channel])
                })
                .sum::<f64>()
        };
        (0..3).map(|each| channel(each).abs() / 16.0).fold(0.0, f64::max)
    };
    let banded = (0..120 * 80).filter(|block| error(*block) > 0.8).count();
    assert!(banded < 120 * 80 / 5, "{banded}");
}
