//! Asteroid levels: their contents, how they are built, and their files.
//!
//! A level's *budget* is the step's lists of asteroids, entities, resources and destruction, whose counts
//! must be met exactly. `level_checker` is the oracle for its geometry. `layouts.rs` covers belts, rings and
//! channels.

use rayon::prelude::*;
use serde_json::{Value, json};
use terrakiln::level::{Builder, Event};
use terrakiln::{Backend, Level, Recipe, World};

use crate::level_checker::{apart, check, list, point};
use crate::support::{Folder, example_text, first_step_of, layers, seeds, world};

/// The level that a `level` step with these parameters makes.
fn level(seed: u64, parameters: &str) -> Level {
    world(&format!("seed = {seed}"), &[&format!("level {parameters}")]).level().unwrap().clone()
}

/// Checks that a level has exactly as many of each kind of thing as the `step` asks for, and nothing else.
fn check_counts(level: &Value, step: &Value, seed: u64) {
    // The keys are those that tell one row of the list from another.
    for (name, keys) in
        [("asteroids", &["size", "type"][..]), ("entities", &["rule"]), ("resources", &["type"])]
    {
        // A piece that broke off an asteroid has a parent, and is not counted.
        let made = Vec::from_iter(list(level, name).iter().filter(|item| item["parent"].is_null()));
        let mut total = 0;
        for row in list(step, name) {
            let count = made.iter().filter(|item| keys.iter().all(|key| item[key] == row[key])).count();
            assert_eq!(row["count"], count, "seed {seed}, {row}");
            total += count;
        }
        assert_eq!(total, made.len(), "seed {seed}, {name}");
    }
    let charges = list(level, "damage").iter().filter(|crater| crater["kind"] == "charge").count();
    assert_eq!(step["destruction"][0]["count"], charges, "seed {seed}");
}

/// Checks that each resource is in a type of asteroid that can hold it, at a depth that the `step` allows.
fn check_resources(level: &Value, step: &Value, seed: u64) {
    let host_types = json!({ "blue": ["purple"], "green": ["purple", "white"], "red": ["red"] });
    for resource in list(level, "resources") {
        let host = list(level, "asteroids").iter().find(|body| body["id"] == resource["asteroid"]).unwrap();
        let allowed = list(&host_types, resource["type"].as_str().unwrap());
        assert!(allowed.contains(&host["type"]), "seed {seed}, {resource}");

        let row = list(step, "resources").iter().find(|row| row["type"] == resource["type"]).unwrap();
        let [low, high] = point(&row["depth"]);
        assert!((low..=high).contains(&resource["depth"].as_f64().unwrap()), "seed {seed}, {resource}");
    }
}

/// Builds an `example` in a `layout` for each seed, and checks the level against the example's own text. `quick` is
/// the usual count of seeds.
fn sweep(example: &str, layout: &str, quick: u64) {
    let text = example_text(example);
    let step = &first_step_of(text);
    seeds(quick).into_par_iter().for_each(|seed| {
        let mut recipe: Recipe = text.parse().unwrap();
        recipe.seed = seed;
        recipe.set([&*format!("1.layout={layout}")]).unwrap();
        let world = World::run(&recipe, &Backend::Cpu).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let level = serde_json::to_value(world.level().unwrap()).unwrap();
        assert_eq!(check(&level), Ok(()), "seed {seed}");
        assert_eq!(level["collider_vertices"], 8, "the checker holds its colliders to Box2D's limit");
        check_counts(&level, step, seed);
        check_resources(&level, step, seed);
    });
}

#[test]
fn every_scrap_job_holds_exactly_its_budget_and_can_be_flown() {
    sweep("scrap-job", "clusters", 24);
}

#[test]
fn every_busy_field_holds_exactly_its_budget_and_can_be_flown() {
    sweep("busy-field", "clusters", 24);
}

#[test]
fn every_belt_ring_and_channel_holds_exactly_its_budget_and_can_be_flown() {
    for layout in ["belt", "ring", "channel"] {
        sweep("scrap-job", layout, 6);
        sweep("busy-field", layout, 2);
    }
}

#[test]
fn the_checker_notices_what_is_broken() {
    let good = serde_json::to_value(level(1, "")).unwrap();
    for (place, value, problem) in [
        ("/entities/0/position", good["asteroids"][0]["position"].clone(), "an overlap"),
        ("/entities/0/position", json!([1, 1]), "out of bounds"),
        ("/resources/0/depth", json!(40), "a wrong depth"),
        ("/resources/0/offset", json!([400, 0]), "a resource outside its host"),
    ] {
        let mut broken = good.clone();
        *broken.pointer_mut(place).unwrap() = value;
        assert_eq!(check(&broken), Err(problem.into()));
    }
    // A corridor with a ship 28 wide at one end and an entity at the other. Debris blocks all of it but a gap.
    let corridor = |gap: u32| {
        json!({
            "width": 400, "height": 100, "ship_radius": 14, "layer_thickness": 12, "spawn": [40, 50],
            "asteroids": [], "damage": [], "resources": [],
            "debris": [{ "position": [200, 50 - gap / 2], "radius": 50 - gap / 2 }],
            "entities": [{ "position": [350, 50], "radius": 9 }],
        })
    };
    assert_eq!([check(&corridor(40)), check(&corridor(20))], [Ok(()), Err("an entity out of reach".into())]);
}

#[test]
fn weights_shift_the_depths_and_veins_hold_together() {
    let stock = "asteroids=[{size='large',type='purple',count=4}]";
    let percent_deep = |weights| {
        let resources = format!("resources=[{{type='blue',count=100,depth=[1,4],weights={weights}}}]");
        level(2, &format!("{stock} {resources}")).resources.iter().filter(|item| item.depth > 2).count()
    };
    assert!(percent_deep("[9,9,1,1]") < 25);
    assert!((35..65).contains(&percent_deep("[1,1,1,1]")));
    assert!(percent_deep("[1,1,9,9]") > 75);
    assert_eq!(percent_deep("[1,1,0,0]"), 0);

    let veined = level(2, &format!("{stock} resources=[{{type='blue',count=20,cluster=4}}]"));
    for vein in veined.resources.chunks(4) {
        for index in 1..4 {
            let next = &vein[index];
            let mut in_same_host = vein[..index].iter().filter(|earlier| earlier.asteroid == next.asteroid);
            assert!(in_same_host.any(|earlier| apart(earlier.offset, next.offset) <= 15.0));
        }
    }
}

#[test]
fn spread_sets_the_spacing_and_presets_get_used() {
    // The sum, over six levels, of the distance from each asteroid to its nearest neighbour.
    let spacing = |spread: f64| {
        let mut total = 0.0;
        for seed in 0..6 {
            let bodies =
                level(seed, &format!("spread={spread} destruction=[] entities=[] resources=[]")).asteroids;
            assert!(bodies.iter().filter(|body| body.preset.is_some()).count() >= 2);
            for body in &bodies {
                let others = bodies.iter().filter(|other| other.id != body.id);
                total += others.map(|other| apart(body.position, other.position)).fold(f64::MAX, f64::min);
            }
        }
        total
    };
    let [condensed, middling, scattered] = [0.0, 0.5, 1.0].map(spacing);
    assert!(
        condensed < middling && middling < scattered && 1.3 * condensed < scattered,
        "{condensed} {middling} {scattered}"
    );
}

#[test]
fn building_stepwise_gives_the_same_level_and_blasts_move_spin_and_break_bodies() {
    let mut pieces = 0;
    for seed in 0..4 {
        let mut builder = Builder::new(&"level".parse().unwrap(), seed, &Backend::Cpu).unwrap();
        // These are the asteroids as they were placed, before any blast.
        let mut before = Vec::new();
        while let Some(event) = builder.next() {
            if event.unwrap() == Event::Asteroid {
                before = builder.level().asteroids.clone();
            }
        }
        let after = builder.level();
        assert!(*after == level(seed, ""));
        let pairs = || before.iter().zip(&after.asteroids);
        assert!(pairs().any(|(a, b)| apart(a.position, b.position) > 8.0), "nothing moved");
        assert!(pairs().any(|(a, b)| (0.02..3.0).contains(&(a.rotation - b.rotation).abs())), "nothing spun");
        pieces += after.asteroids.iter().filter(|body| body.parent.is_some()).count();
    }
    assert!(pieces > 0);
}

#[test]
fn a_budget_that_cannot_be_met_names_what_did_not_fit() {
    let folder = Folder::new();
    let tiny = r#"asteroids=[{size="tiny",type="purple",count=9}]"#;
    let large = |count: u32| format!(r#"asteroids=[{{size="large",type="red",count={count}}}]"#);
    let processors = r#"entities=[{rule="SCRAP_PROCESSOR",count=60}]"#;
    for (parameters, mentions) in [
        (format!("width=900 height=700 {}", large(50)), &["50 large red", "900x700"][..]),
        (format!("width=900 height=560 {} {processors}", large(4)), &["did not fit"]),
        (format!("{tiny} resources=[{{type=\"blue\",depth=[6,6]}}]"), &["blue", "depth 6"]),
        (format!("{tiny} resources=[{{type=\"blue\",count=200}}]"), &["of 200 blue"]),
        (format!("{tiny} resources=[{{type=\"red\"}}]"), &["red", "host"]),
        (format!("{tiny} destruction=[{{kind=\"charge\"}}]"), &["charge", "large or medium"]),
        ("resources=[{type=\"blue\",depth=[1,3],weights=[1,2]}]".into(), &["weights", "3 numbers"]),
        ("entities=[{rule=\"SCRAP_PROCESOR\"}]".into(), &["did you mean `SCRAP_PROCESSOR`"]),
    ] {
        folder.refuses(&format!("run --backend cpu --step 'level {parameters}' -o a.json"), mentions);
    }
}

#[test]
fn json_and_sprites_are_the_same_bytes_on_both_backends_and_load_back_whole() {
    let folder = Folder::new();
    let built = ["cpu", "gpu"].map(|backend| {
        folder.json(&format!("run scrap-job --backend {backend} -o {backend}.json -o sprites={backend}"))
    });
    assert!(folder.read("cpu.json") == folder.read("gpu.json"));
    let level: Value = serde_json::from_slice(&folder.read("cpu.json")).unwrap();
    for body in list(&level, "asteroids") {
        let [(info, pixels), (_, twin)] =
            ["cpu", "gpu"].map(|backend| folder.png(&format!("{backend}/asteroid_{}.png", body["id"])));
        assert!(pixels == twin);
        assert_eq!(pixels[3], 0, "a sprite's corner is transparent");
        let opaque = pixels.chunks(4).filter(|pixel| pixel[3] == 255).count() as u32;
        assert!(opaque > info.width * info.height / 9);
    }
    assert_eq!(folder.json("run --step 'level file=cpu.json' -o again.json")["level"], built[0]["level"]);
    assert!(folder.read("again.json") == folder.read("cpu.json"));

    // The level as another program might save it: in UTF-16 with CRLF, with whole numbers as floats and a
    // name retyped.
    let saved = folder
        .text("cpu.json")
        .replace("\"width\": 2400", "\"width\": 2400.0")
        .replace('\n', "\r\n")
        .replace("\"purple\"", "\" Purple\"")
        .replace("\"asteroid\":0,", "\"asteroid\":0.0,");
    folder.write(
        "windows.json",
        Vec::from_iter(format!("\u{feff}{saved}").encode_utf16().flat_map(u16::to_le_bytes)),
    );
    assert_eq!(folder.json("run windows.json --backend cpu")["level"], built[0]["level"]);
    folder.write("noted.json", folder.text("cpu.json").replacen("\"rule\"", "\"note\":\"boss\",\"rule\"", 1));
    folder.run("run noted.json --backend cpu -o again.json");
    assert!(folder.text("again.json").contains("\"note\":\"boss\""));
    folder.refuses("run cpu.json -o first.json -o a.gif", &["a.gif", "loaded level"]);
    folder.write("narrow.json", folder.text("cpu.json").replace("\"width\": 2400", "\"width\": 900"));
    assert!(crate::support::stderr(&folder.run("run narrow.json --backend cpu")).contains("out of bounds"));
    folder.write("later.json", "{\"version\": 2}");
    folder.refuses("run later.json", &["version 2"]);
}

#[test]
fn a_users_catalogue_extends_ours_and_is_found_from_the_recipe() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("levels")).unwrap();
    let catalogue = r#"
        [sizes]
        huge = { radius = 260 }
        [types]
        ice = { colour = [0, 255, 255] }
        [resources]
        gold = { radius = 7, colour = [255, 200, 0], hosts = ["ice"] }
        [entities]
        TURRET = { radius = 20, colour = [255, 0, 0], near = ["huge"], gap = [5, 9] }
    "#;
    let recipe = r#"
        [[step]]
        op = "level"
        catalogue = "mine.toml"
        entities = [{ rule = "turret" }]
        resources = [{ type = "gold", count = 3 }]
        [[step.asteroids]]
        size = "huge"
        type = "ice"
    "#;
    folder.write("levels/mine.toml", catalogue);
    folder.write("levels/a.toml", recipe);
    let built =
        folder.json("run levels/a.toml --backend cpu -o a.json -o moved.toml -o a.png --resolution 300x300");
    let level: Value = serde_json::from_slice(&folder.read("a.json")).unwrap();
    assert_eq!(
        (check(&level), &level["entities"][0]["rule"], &level["resources"][2]["type"]),
        (Ok(()), &json!("TURRET"), &json!("gold"))
    );
    assert!(
        folder.png("a.png").1.chunks(3).filter(|pixel| pixel[0] < 30 && pixel[1] > 120).count() > 1000,
        "it is drawn in its own colour"
    );
    assert_eq!(layers(&folder.json("run moved.toml --backend cpu")), layers(&built));
}

#[test]
fn gifs_show_building_and_running() {
    let folder = Folder::new();
    for (recipe, frames) in [("scrap-job", 100..700), ("dungeon", 60..200), ("life --frames 20", 21..22)] {
        folder.run(&format!("run {recipe} --backend cpu --resolution 320x200 -o a.gif"));
        let bytes = folder.read("a.gif");
        let film = Vec::from_iter(gif::Decoder::new(&bytes[..]).unwrap().into_iter().map(Result::unwrap));
        let moving = film
            .iter()
            .filter(|frame| frame.buffer.iter().any(|index| Some(*index) != frame.transparent))
            .count();
        assert!(
            frames.contains(&film.len()) && 2 * moving > film.len(),
            "{recipe}: {moving} of {} frames move",
            film.len()
        );
    }
}
