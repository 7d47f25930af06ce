//! Asteroid levels that are built around fixed things: entries with `at`, a level's file, and pins.
//!
//! `level_checker` is the oracle for their geometry, and for what must be kept.

use rayon::prelude::*;
use serde_json::{Value, json};
use terrakiln::{Backend, Recipe, Step, World};

use crate::level_checker::{check, check_choke, check_keeps, list};
use crate::support::{Folder, dice, seeds, stderr};

const LAYOUTS: [&str; 4] = ["clusters", "belt", "ring", "channel"];

/// The JSON of the level that a step with these values makes, or the message that refuses it.
fn build(seed: u64, step: &Value) -> Result<Value, String> {
    let mut recipe = Recipe::default();
    recipe.seed = seed;
    recipe.push(Step::from_values("level", step).map_err(|error| error.to_string())?).unwrap();
    let world = World::run(&recipe, &Backend::Cpu).map_err(|error| error.to_string())?;
    Ok(json!(world.level().unwrap()))
}

/// A step with some of everything, for a field of the default size.
fn step_with_lists(layout: &str) -> Value {
    json!({
        "layout": layout,
        "asteroids": [
            { "size": "large", "type": "purple", "count": 1 },
            { "size": "medium", "type": "red", "count": 6 },
            { "size": "small", "type": "white", "count": 14 },
            { "size": "tiny", "type": "purple", "count": 14 },
        ],
        "destruction": [{ "kind": "charge", "count": 3, "debris_chance": 1 }, { "kind": "bullets", "count": 2 }],
        "entities": [{ "rule": "SCRAP", "count": 8 }, { "rule": "CONTAINER_LOOT_3", "count": 2 }],
        "resources": [{ "type": "green", "count": 9, "cluster": 3 }, { "type": "red", "count": 5 }],
    })
}

/// The number of a level's things in one of its lists that are of the same kind as `like`. Pieces do not count.
fn count_like(level: &Value, name: &str, like: &Value) -> u64 {
    let is_like = |item: &&Value| ["size", "type", "rule", "kind"].iter().all(|key| item[key] == like[key]);
    list(level, name).iter().filter(|item| item["parent"].is_null()).filter(is_like).count() as u64
}

/// Checks that a level has exactly what the `step` lists, besides what the level `before` had.
fn check_counts(level: &Value, step: &Value, before: Option<&Value>, case: &str) {
    let added = |name, like: &Value| {
        count_like(level, name, like) - before.map_or(0, |old| count_like(old, name, like))
    };
    for name in ["asteroids", "entities", "resources"] {
        let rows = list(step, name);
        for item in rows.iter().chain(list(level, name)).filter(|item| item["parent"].is_null()) {
            let same =
                rows.iter().filter(|row| ["size", "type", "rule"].iter().all(|key| row[key] == item[key]));
            let wanted: u64 = same.map(|row| row["count"].as_u64().unwrap_or(1)).sum();
            assert_eq!(added(name, item), wanted, "{case}: {name} like {item}");
        }
    }
    assert_eq!(step["destruction"][0]["count"], added("damage", &json!({ "kind": "charge" })), "{case}");
}

/// Checks all that is promised of any level, its choke points included.
fn check_all(level: &Value, case: &str) {
    assert_eq!(check(level), Ok(()), "{case}");
    for choke in level["chokes"].as_array().into_iter().flatten() {
        assert_eq!(check_choke(level, choke), Ok(()), "{case}: {choke}");
    }
}

#[test]
fn random_fixed_things_stay_exactly_where_they_are_put_in_every_layout() {
    seeds(16).into_par_iter().for_each(|seed| {
        let layout = LAYOUTS[seed as usize % 4];
        let mut roll = dice(seed);
        let mut step = step_with_lists(layout);
        // Each fixed thing has a square of its own, in which even a large asteroid touches no other.
        let mut squares = Vec::from_iter(0..20);
        let mut place = |roll: &mut dyn FnMut(u32, u32) -> u32| {
            let square = squares.remove(roll(0, squares.len() as u32 - 1) as usize);
            let jitter = f64::from(roll(0, 99)) / 10.0;
            json!([f64::from(240 + 480 * (square % 5)) + jitter, f64::from(200 + 398 * (square / 5))])
        };
        for _ in 0..roll(1, 3) {
            let size = ["large", "medium", "small", "tiny"][roll(0, 3) as usize];
            let entry = json!({ "size": size, "type": "red", "at": place(&mut roll), "rotation": 90 });
            step["asteroids"].as_array_mut().unwrap().push(entry);
        }
        for _ in 0..roll(1, 4) {
            let rule = ["SCRAP", "SCRAP_PROCESSOR"][roll(0, 1) as usize];
            step["entities"].as_array_mut().unwrap().push(json!({ "rule": rule, "at": place(&mut roll) }));
        }
        if roll(0, 1) == 1 {
            step["spawn"] = place(&mut roll);
        }

        let case = format!("seed {seed}, {step}");
        let level = build(seed, &step).unwrap_or_else(|error| panic!("{case}: {error}"));
        check_all(&level, &case);
        check_counts(&level, &step, None, &case);
        assert_eq!(level["chokes"].as_array().map(Vec::len), (layout != "clusters").then_some(2), "{case}");
        assert!(step["spawn"].is_null() || level["spawn"] == step["spawn"], "{case}");
        for name in ["asteroids", "entities"] {
            let entries = list(&step, name).iter().filter(|entry| !entry["at"].is_null());
            for (entry, made) in entries.zip(list(&level, name)) {
                assert_eq!(made["position"], entry["at"], "{case}");
                let degrees = made["rotation"].as_f64().map(|radians| radians.to_degrees().round());
                assert_eq!(degrees, entry["rotation"].as_f64(), "{case}");
            }
        }
    });
}

#[test]
fn a_fixed_asteroid_is_cratered_and_mined_but_never_moved() {
    let step = json!({
        "asteroids": [{ "size": "large", "type": "purple", "at": [600.1, 700], "shape": "Anvil", "properties": { "hp": 9 } }],
        "destruction": [{ "kind": "charge", "count": 3 }],
        "resources": [{ "type": "blue", "count": 2 }],
    });
    let level = build(3, &step).unwrap();
    assert_eq!((check(&level), list(&level, "damage").len()), (Ok(()), 3));
    let [fixed, pieces @ ..] = list(&level, "asteroids") else { panic!("there is no asteroid") };
    assert_eq!((&fixed["position"], &fixed["properties"]), (&json!([600.1, 700.0]), &json!({ "hp": 9 })));
    assert!(!pieces.is_empty() && pieces.iter().all(|piece| piece["properties"].is_null()));
}

/// Entries for eight asteroids that close a ring around the middle of the field.
fn ring_of_asteroids() -> Value {
    let entry = |index: u32| {
        let (sin, cos) = f64::from(45 * index).to_radians().sin_cos();
        let at = [1200.0 + (118.0 * cos).round(), 800.0 + (118.0 * sin).round()];
        json!({ "size": "small", "type": "red", "shape": "pebble", "at": at })
    };
    (0..8).map(entry).collect()
}

#[test]
fn fixed_things_that_cannot_be_are_refused_by_name() {
    let rock = |at: [u32; 2]| json!({ "size": "large", "type": "red", "at": at });
    let scrap = |at: &[i32]| json!({ "rule": "SCRAP", "at": at });
    let rock_name = "large red asteroid at [500, 500] (entry 1 of asteroids)";
    for (step, mentions) in [
        (
            json!({ "asteroids": [rock([500, 500]), rock([600, 500])] }),
            &[rock_name, "overlaps", "entry 2"][..],
        ),
        (
            json!({ "asteroids": [rock([500, 500])], "entities": [scrap(&[520, 500])] }),
            &[rock_name, "SCRAP at [520, 500]"],
        ),
        (
            json!({ "asteroids": [rock([500, 500])], "spawn": [500, 510] }),
            &[rock_name, "spawn at [500, 510]"],
        ),
        (json!({ "asteroids": [rock([50, 500])] }), &["[50, 500]", "bounds, 2400x1600"]),
        (json!({ "entities": [scrap(&[5000, 9])] }), &["SCRAP at [5000, 9]", "bounds"]),
        (json!({ "entities": [scrap(&[-5, 9])] }), &["entry 1 of entities", "-5"]),
        (json!({ "entities": [scrap(&[50])] }), &["entry 1 of entities", "[x, y]"]),
        (json!({ "entities": [{ "rule": "SCRAP", "at": [50, 60], "count": 2 }] }), &["SCRAP", "count = 2"]),
        (
            json!({ "asteroids": [{ "size": "tiny", "type": "red", "shape": "anvel" }] }),
            &["did you mean `anvil`"],
        ),
        (
            json!({ "asteroids": ring_of_asteroids(), "entities": [scrap(&[1200, 800])] }),
            &["SCRAP at [1200, 800] (entry 1 of entities) is walled in", "of asteroids)"],
        ),
        (
            json!({ "asteroids": ring_of_asteroids(), "spawn": [1200, 800] }),
            &["spawn at [1200, 800] is walled in"],
        ),
        (json!({ "pinned": "{\"asteroid\": []}" }), &["pinned", "asteroid"]),
        (json!({ "file": "a.json", "entities": [], "width": 900 }), &["its own width"]),
        (json!({ "file": "a.json", "spread": 0.1 }), &["finished level", "spread"]),
    ] {
        let message = build(0, &step).expect_err(&step.to_string());
        assert!(mentions.iter().all(|words| message.contains(words)), "{step}: {message}");
    }
}

/// Changes a level as a designer might: the ids have gaps and run backwards, and there are keys of the designer's own.
fn edit_by_hand(level: &mut Value) {
    for (name, key) in
        [("asteroids", "id"), ("asteroids", "parent"), ("damage", "asteroid"), ("resources", "asteroid")]
    {
        for item in level[name].as_array_mut().unwrap() {
            if let Some(id) = item[key].as_u64() {
                item[key] = (100_000 - 7 * id).into();
            }
            item["note"] = "mine".into();
        }
    }
    level["entities"][0]["contents"] = "a surprise".into();
    level["music"] = json!({ "track": 3 });
    level["styles"] = json!({ "type:red": { "colour": [1, 2, 3], "look": "crate" } });
}

#[test]
fn a_random_file_is_kept_whole_and_exactly_the_lists_are_added_around_it() {
    let folder = Folder::new();
    seeds(8).into_par_iter().for_each(|seed| {
        let mut first = step_with_lists(LAYOUTS[seed as usize % 4]);
        first["width"] = 3000.into();
        first["height"] = 2200.into();
        let mut file = build(seed, &first).unwrap();
        edit_by_hand(&mut file);
        let name = format!("{seed}.json");
        folder.write(&name, file.to_string());

        let mut step = step_with_lists(if seed % 8 < 6 { "clusters" } else { "belt" });
        step["file"] = json!(folder.path(&name));
        let case = format!("seed {seed}");
        let level = build(seed + 1, &step).unwrap_or_else(|error| panic!("{case}: {error}"));
        assert_eq!(check_keeps(&level, &file), Ok(()), "{case}");
        check_all(&level, &case);
        check_counts(&level, &step, Some(&file), &case);

        folder.write(&name, level.to_string());
        assert_eq!(build(0, &json!({ "file": folder.path(&name) })).as_ref(), Ok(&level), "{case}");
        assert!(check_keeps(&file, &level).is_err(), "the checker notices what is missing");
    });
}

#[test]
fn a_file_takes_resources_keeps_its_flaws_with_a_warning_and_is_named_in_errors() {
    let folder = Folder::new();
    folder.run("run scrap-job --backend cpu -o a.json");
    let mut file = folder.read_json("a.json");
    let run = |lists: &str| format!("run --backend cpu --step 'level file=a.json {lists}' -o b.json");
    let [x, y] = [0, 1].map(|axis| file["asteroids"][0]["position"][axis].clone());
    folder.refuses(
        &run(&format!("entities=[{{rule=\"SCRAP\",at=[{x},{y}]}}]")),
        &["SCRAP", "overlaps", "in the file"],
    );
    folder.refuses(&run("destruction=[{kind=\"charge\"}]"), &["charge", "keep their shapes"]);

    folder.run(&run("resources=[{type=\"blue\",count=40}]"));
    let level = folder.read_json("b.json");
    assert_eq!((check(&level), check_keeps(&level, &file)), (Ok(()), Ok(())));
    assert_eq!((&level["asteroids"], list(&level, "resources").len()), (&file["asteroids"], 30 + 40));

    // This entity is inside an asteroid, where the ship cannot reach it.
    file["entities"][0]["position"] = json!([x, y]);
    folder.write("a.json", file.to_string());
    assert!(stderr(&folder.run(&run("entities=[{rule=\"SCRAP\"}]"))).contains("overlap"));
    assert_eq!(check_keeps(&folder.read_json("b.json"), &file), Ok(()));
}

#[test]
fn a_crowd_of_new_asteroids_leaves_a_way_to_every_fixed_entity() {
    let entities = (0..24)
        .map(|index| json!({ "rule": "SCRAP", "at": [100 + 200 * (index % 6), 100 + 200 * (index / 6)] }));
    let step = json!({
        "width": 1200, "height": 800, "spread": 0,
        "asteroids": [{ "size": "small", "type": "red", "count": 14 }, { "size": "tiny", "type": "red", "count": 80 }],
        "entities": Vec::from_iter(entities),
    });
    seeds(4).into_par_iter().for_each(|seed| {
        let mut step = step.clone();
        if seed % 2 == 1 {
            // These never happen, but count as so much work that the level gets only one attempt.
            step["destruction"] = json!([{ "kind": "bullets", "count": 200, "chance": 0 }]);
        }
        let level = build(seed, &step).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert_eq!(check(&level), Ok(()), "seed {seed}");
    });
}

/// The things of a level that a user might pin, as the value of `pinned` has them. `is_chosen` picks them at random.
fn random_pins(level: &Value, mut is_chosen: impl FnMut() -> bool) -> Value {
    let mut ids = Vec::new();
    for body in list(level, "asteroids") {
        if (body["parent"].is_null() || ids.contains(&&body["parent"])) && is_chosen() {
            ids.push(&body["id"]);
        }
    }
    let on_chosen =
        |name, key| Vec::from_iter(list(level, name).iter().filter(|item| ids.contains(&&item[key])));
    json!({
        "asteroids": on_chosen("asteroids", "id"),
        "damage": on_chosen("damage", "asteroid"),
        "resources": on_chosen("resources", "asteroid"),
        "entities": Vec::from_iter(list(level, "entities").iter().filter(|_| is_chosen())),
    })
}

/// A body's outline and place, and what is on it, without the ids that tie those together.
fn portrait(level: &Value, body: &Value) -> Value {
    let on_it = |name| {
        let items = list(level, name).iter().filter(|item| item["asteroid"] == body["id"]);
        Value::from_iter(items.map(|item| json!([item["offset"], item["radius"], item["depth"]])))
    };
    json!([
        body["position"],
        body["rotation"],
        body["outline"],
        body["colliders"],
        on_it("damage"),
        on_it("resources")
    ])
}

#[test]
fn random_pins_stay_as_they_were_and_count_towards_the_lists() {
    seeds(8).into_par_iter().for_each(|seed| {
        let mut step = step_with_lists(LAYOUTS[seed as usize % 4]);
        step["loot"] = true.into();
        step["asteroids"][0]["at"] = json!([400, 300]);
        let first = build(seed, &step).unwrap();
        let mut roll = dice(seed);
        // The first seed pins everything.
        let pins = random_pins(&first, || seed == 0 || roll(0, 3) == 0);
        step["pinned"] = pins.to_string().into();

        let case = format!("seed {seed}");
        let level = build(seed + 1000, &step).unwrap_or_else(|error| panic!("{case}: {error}"));
        check_all(&level, &case);
        check_counts(&level, &step, None, &case);
        assert!(list(&level, "entities").starts_with(list(&pins, "entities")), "{case}");
        for (old, new) in list(&pins, "asteroids").iter().zip(list(&level, "asteroids")) {
            assert_eq!(portrait(&first, old), portrait(&level, new), "{case}");
        }
        assert_eq!(level["asteroids"] == first["asteroids"], seed == 0, "{case}");
    });
}

#[test]
fn a_pinned_thing_replaces_its_moved_entry_and_one_that_is_not_listed_is_kept_with_a_warning() {
    let folder = Folder::new();
    let recipe = r#"
        [[step]]
        op = "level"
        asteroids = []
        entities = [{ rule = "SCRAP", at = [100, 100] }]
        pinned = '''{ "spawn": [70, 900], "entities": [
            { "rule": "SCRAP", "position": [300, 300], "radius": 11 },
            { "rule": "MINE", "position": [500, 300], "radius": 5 }
        ] }'''
    "#;
    folder.write("a.toml", recipe);
    let message = stderr(&folder.run("run a.toml --backend cpu -o a.json"));
    assert!(message.contains("1 of the pinned things, such as a MINE"), "{message}");
    let level = folder.read_json("a.json");
    let places = Value::from_iter(list(&level, "entities").iter().map(|entity| entity["position"].clone()));
    assert_eq!((places, &level["spawn"]), (json!([[300.0, 300.0], [500.0, 300.0]]), &json!([70.0, 900.0])));
}

#[test]
fn a_fixed_thing_with_a_count_of_0_is_left_out() {
    let step = json!({
        "width": 600, "height": 400,
        "asteroids": [{ "size": "small", "type": "red", "at": [300, 200], "count": "1 > 2" }],
        "entities": [{ "rule": "SCRAP", "at": [100, 100], "count": 0 }, { "rule": "SCRAP", "at": [100, 100] }],
    });
    let level = build(0, &step).unwrap();
    assert_eq!([list(&level, "asteroids").len(), list(&level, "entities").len()], [0, 1]);
}

#[test]
fn a_pinned_thing_that_was_moved_takes_the_place_of_its_own_entry_among_others_of_its_kind() {
    let rock = |x: u32| json!({ "size": "small", "type": "red", "at": [x, 100] });
    let mut step = json!({
        "width": 900, "height": 600,
        "asteroids": [rock(100), rock(400), rock(700), { "size": "small", "type": "red" }],
        "entities": [
            { "rule": "SCRAP", "at": [100, 400], "properties": { "boss": true } },
            { "rule": "SCRAP", "at": [400, 400] },
            { "rule": "SCRAP" },
        ],
    });
    let first = build(0, &step).unwrap();
    let moved = |name: &str, index: usize, position: [f64; 2]| {
        let mut thing = first[name][index].clone();
        thing["position"] = json!(position);
        thing
    };
    let entities = [moved("entities", 0, [700.0, 500.0]), moved("entities", 1, [405.0, 400.0])];
    let pins = json!({ "asteroids": [moved("asteroids", 0, [110.0, 100.0])], "entities": entities });
    step["pinned"] = pins.to_string().into();
    let level = build(1, &step).unwrap();
    let places = Vec::from_iter(list(&level, "asteroids").iter().map(|body| body["position"][0].clone()));
    assert_eq!((places.len(), &places[..3]), (4, &[110.0, 400.0, 700.0].map(Value::from)[..]));
    let bosses = list(&level, "entities").iter().filter(|entity| entity["properties"]["boss"] == true);
    assert_eq!((bosses.count(), list(&level, "entities").len(), check(&level)), (1, 3, Ok(())));
}

#[test]
fn a_pinned_asteroid_takes_the_resources_that_the_others_cannot_but_none_may_overlap() {
    let mut step = json!({
        "width": 900, "height": 600,
        "asteroids": [{ "size": "large", "type": "red" }, { "size": "small", "type": "red" }],
        "resources": [{ "type": "red", "count": 60 }],
    });
    let first = build(0, &step).unwrap();
    let mut pins = json!({ "asteroids": [first["asteroids"][0]] });
    step["pinned"] = pins.to_string().into();
    let level = build(1, &step).unwrap();
    assert_eq!((list(&level, "resources").len(), check(&level)), (60, Ok(())));

    let resource = list(&first, "resources").iter().find(|resource| resource["asteroid"] == 0).unwrap();
    pins["resources"] = json!([resource, resource]);
    step["pinned"] = pins.to_string().into();
    assert!(build(1, &step).unwrap_err().contains("a pinned red resource overlaps another"));
}
