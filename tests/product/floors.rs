//! Dungeons and caves with prefabs, things and several floors, and the files in which floors are saved.
//!
//! A *prefab* is a room drawn by hand, and a *thing* is an object that the step places, such as a monster.
//! Steps are written here as JSON, so that the same value can be run and then given to `floor_checker`, which
//! is the oracle.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};
use terrakiln::{Backend, Dungeon, Error, Tile, World};

use crate::floor_checker::check;
use crate::floor_checker::walking::tiles;
use crate::level_checker::list;
use crate::support::{Folder, dice, example_text, first_step_of, layers, seeds, stderr, world};

/// A prefab with three possible doors. `#` is a wall, `+` a door and `.` floor.
const BOSS: &str = "###+###\n#.....#\n#.#.#.#\n+.....+\n#######";
/// Prefabs that are awkward to place: tiny, with an inner door, round, U-shaped, and with two doors side by
/// side. `_` is outside the prefab, `<` and `>` mark the stairs, and `a` marks an object.
pub const SHAPES: [&str; 6] = [
    BOSS,
    "###\n#.+\n###",
    "#########\n#a.#....#\n#..+..a.+\n#<.#>...#\n#########",
    "__#+#__\n_#...#_\n#..a..#\n+.<.>.+\n#.....#\n_#...#_\n__###__",
    "####___####\n#..+___+..#\n#..#___#..#\n#..#####..#\n#....a....#\n###########",
    "#++###\n#....#\n#.####\n#.#___\n#.+___\n###___",
];

/// The TOML of a recipe with this seed and one step.
pub fn text(seed: u64, step: &Value) -> String {
    let step = step.serialize(toml_edit::ser::ValueSerializer::new()).unwrap();
    format!("seed = {seed}\nstep = [{step}]")
}

/// Runs one step on the CPU.
pub fn built(seed: u64, step: &Value) -> Result<World, Error> {
    World::run(&text(seed, step).parse()?, &Backend::Cpu)
}

/// Checks every floor of a world against the `step` that made it. A failure's message has the whole recipe.
pub fn check_all(world: &World, step: &Value) {
    let floors = Vec::from_iter(world.floors());
    let checked = catch_unwind(AssertUnwindSafe(|| {
        assert_eq!(floors.len() as u64, step["floors"].as_u64().unwrap_or(1));
        assert!(floors.windows(2).all(|pair| pair[0].exit == pair[1].start), "the stairs line up");
        for (number, map) in (1..).zip(&floors) {
            check(map, step, number);
        }
    }));
    assert!(checked.is_ok(), "{}", text(world.seed(), step));
}

/// A random `dungeon` or `cave` step that is hard to build: a small map, crowded with prefabs, locks and things.
fn hard_step(seed: u64, op: &str) -> Value {
    let mut roll = dice(seed);
    let prefabs = [("start", 1), ("exit", 1), ("dead_end", 3), ("any", 3)].map(|(site, max_count)| {
        json!({
            "name": site,
            "where": site,
            "map": SHAPES[roll(0, 5) as usize],
            "count": roll(0, max_count),
            "turn": roll(0, 1) == 1,
            "mirror": roll(0, 1) == 1,
            "objects": [{ "mark": "a", "name": "own" }],
        })
    });
    let things = ["any", "wall", "corner", "hall", "dead_end", "start"].map(|spot| {
        let depth_in_tenths = if spot == "any" { [roll(0, 6), roll(7, 10)] } else { [0, 10] };
        let max_count = if ["any", "wall"].contains(&spot) { 12 } else { 2 };
        let count = roll(0, 1) * roll(0, max_count);
        json!({
            "name": spot,
            "where": spot,
            "count": count,
            "depth": depth_in_tenths.map(|tenths| f64::from(tenths) / 10.0),
            "every": roll(1, 2),
            "per_floor": f64::from(count.min(2)) / 4.0,
        })
    });
    let mut step = json!({
        "op": op,
        "width": roll(30, 70),
        "height": roll(20, 44),
        "floors": roll(1, 3),
        "prefabs": prefabs,
        "things": things,
    });
    let min_leaf = roll(5, 8);
    let of_this_op = match op {
        "cave" => json!({
            "hall_width": roll(1, 4),
            "density": f64::from(roll(40, 60)) / 100.0,
            "pockets": (["join", "remove"][roll(0, 1) as usize]),
        }),
        _ => json!({
            "min_leaf": min_leaf,
            "max_leaf": 2 * min_leaf + roll(0, 6),
            "min_room": roll(2, min_leaf - 2),
            "hall_width": roll(1, 3),
            "loops": roll(0, 1) * roll(0, 3),
            "locks": roll(0, 4),
            "keys": (["any", "far"][roll(0, 1) as usize]),
            "shapes": (["rectangle", "round", "octagon", "cross", "ell", "pillars"][..roll(1, 6) as usize]),
        }),
    };
    step.as_object_mut().unwrap().extend(of_this_op.as_object().unwrap().clone());
    step
}

/// Tries a [`hard_step`] for each seed. Each must pass the checker or be refused with the name of what did
/// not fit, and more than 70% must be built. `quick` is the usual count of seeds.
fn sweep(op: &str, quick: u64) {
    let is_built = |seed: &u64| {
        let step = hard_step(*seed, op);
        match built(*seed, &step) {
            Ok(world) => check_all(&world, &step),
            Err(error) => {
                let names_it = ["prefab `", "the thing `", "locks = "]
                    .iter()
                    .any(|what| error.to_string().contains(what));
                assert!(matches!(error, Error::Input(_)) && names_it, "{}: {error}", text(*seed, &step));
                return false;
            }
        }
        true
    };
    let count = seeds(quick).into_par_iter().filter(is_built).count() as u64;
    println!("{count} of {} were built", seeds(quick).end);
    assert!(count * 10 > seeds(quick).end * 7, "{count}");
}

#[test]
fn hard_parameters_give_playable_floors_with_exact_counts_or_name_what_did_not_fit() {
    sweep("dungeon", 1000);
}

#[test]
fn caves_keep_the_same_promises() {
    sweep("cave", 300);
}

#[test]
fn every_seed_of_the_crypt_is_built_and_has_its_boss_far_from_the_start() {
    let step = &first_step_of(example_text("crypt"));
    seeds(40).into_par_iter().for_each(|seed| {
        let world = built(seed, step).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        check_all(&world, step);
        let last = world.floors().last().unwrap();
        assert!(last.roles()[last.prefabs[0].room.unwrap() as usize].depth > 0.4, "seed {seed}");
    });
}

#[test]
fn the_checker_notices_what_is_broken() {
    let step = json!({
        "op": "dungeon",
        "locks": 2,
        "keys": "far",
        "prefabs": [{ "name": "boss", "map": BOSS }],
        "things": [{ "name": "rat", "depth": [0.5, 1] }],
    });
    let world = built(1, &step).unwrap();
    let breaks: [fn(&mut Dungeon); 6] = [
        |map| map.things[0].at = [map.start[0] + 1, map.start[1]],
        |map| map.things[0].at = map.exit,
        |map| map.locks[0].key = map.locks[1].key,
        |map| map.tiles[(map.doors[0][1] * map.width + map.doors[0][0]) as usize] = Tile::Solid,
        |map| map.prefabs[0].turns ^= 2,
        |map| map.things.truncate(map.things.len() - 1),
    ];
    check(world.dungeon().unwrap(), &step, 1);
    for change in breaks {
        let mut map = world.dungeon().unwrap().clone();
        change(&mut map);
        assert!(catch_unwind(|| check(&map, &step, 1)).is_err());
    }
}

#[test]
fn far_keys_always_fit_a_small_map_and_other_keys_are_often_near() {
    let [far, any] = ["far", "any"].map(
        |keys| json!({ "op": "dungeon", "width": 50, "height": 32, "locks": 2, "loops": 2, "keys": keys }),
    );
    for seed in 0..200 {
        check_all(&built(seed, &far).unwrap(), &far);
    }
    // A key is near if the map fails the check that far keys must pass.
    let is_near =
        |seed: &u64| catch_unwind(|| check(built(*seed, &any).unwrap().dungeon().unwrap(), &far, 1)).is_err();
    assert!((0..10).filter(is_near).count() > 4);
}

#[test]
fn things_and_more_floors_change_no_tile_and_one_entry_moves_no_other() {
    for op in ["dungeon locks=2 loops=2", "cave"] {
        let map = |more: &str| world("seed = 5", &[&format!("{op} {more}")]).dungeon().unwrap().clone();
        let plain = map("");
        let rats = map("things=[{name='rat',count=5}]");
        let both = map("floors=3 things=[{name='bat',count=2},{name='rat',count=5}]");
        assert!(plain.tiles == both.tiles && plain.locks == both.locks);
        assert_eq!([plain.start, plain.exit], [both.start, both.exit]);
        assert!(rats.things == both.things[2..] && rats.digest() != plain.digest());
    }
}

#[test]
fn many_prefabs_fit_one_map_and_lie_every_way() {
    for (side, count) in [([80, 50], 24), ([700, 700], 1500)] {
        let boss = json!({ "name": "boss", "map": BOSS, "count": count });
        let step = json!({ "op": "dungeon", "width": side[0], "height": side[1], "prefabs": [boss] });
        let world = built(1, &step).unwrap();
        let prefabs = &world.dungeon().unwrap().prefabs;
        let ways = std::collections::BTreeSet::from_iter(
            prefabs.iter().map(|prefab| (prefab.turns, prefab.mirrored)),
        );
        assert!(prefabs.len() == count && ways.len() > 4);
        if count < 100 {
            check_all(&world, &step);
        }
    }
}

#[test]
fn a_map_too_large_for_many_attempts_still_has_room_for_its_prefabs() {
    let prefabs = [("start", 1), ("exit", 1), ("any", 200)]
        .map(|(site, count)| json!({ "name": site, "where": site, "count": count, "map": BOSS }));
    let step = json!({ "op": "dungeon", "width": 1000, "height": 1000, "floors": 2, "prefabs": prefabs });
    (1..4)
        .into_par_iter()
        .for_each(|seed| assert!(built(seed, &step).unwrap().floors().all(|map| map.prefabs.len() == 202)));
}

#[test]
fn many_rooms_of_one_door_fit_too() {
    let step = json!({ "op": "dungeon", "prefabs": [{ "name": "cell", "map": "#####\n#...+\n#...#\n#####", "count": 25 }] });
    for seed in 0..10 {
        check_all(&built(seed, &step).unwrap(), &step);
    }
}

#[test]
fn shapes_take_corners_off_rooms() {
    for shape in ["round", "octagon", "cross", "ell", "pillars"] {
        let world = world("", &[&format!("dungeon min_leaf=9 min_room=6 shapes={shape}")]);
        let map = world.dungeon().unwrap();
        let has_rock = |room| tiles(room).any(|[x, y]| map.tile(x.into(), y.into()) != Tile::Room);
        assert!(map.rooms.iter().all(has_rock), "{shape}");
    }
}

#[test]
fn a_prefab_as_people_type_it_is_the_same_as_a_clean_one() {
    let digest = |map: &str| {
        built(2, &json!({ "op": "dungeon", "prefabs": [{ "name": "a", "map": map }] }))
            .unwrap()
            .dungeon()
            .unwrap()
            .digest()
    };
    let clean = SHAPES[5];
    for typed in [
        clean.replace('_', " "),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "  \n"),
        format!("\n    {}\n    ", clean.replace('\n', "\n    ")),
        format!("\t{}\n\n", clean.replace('\n', "\n\t")),
        format!("_______\n_{}", clean.replace('\n', "\n_")),
    ] {
        assert_eq!(digest(&typed), digest(clean), "{typed:?}");
    }
}

#[test]
fn what_cannot_be_built_is_refused_by_name() {
    let folder = Folder::new();
    let refuses = |step: Value, mentions: &[&str]| {
        folder.write("a.toml", text(0, &step));
        folder.refuses("run a.toml --backend cpu -o {floor}.json", mentions);
    };
    let wide = format!("{0}\n+{1}#\n{0}", "#".repeat(90), ".".repeat(88));
    for (map, cause) in [
        ("#####\n#..+\n#####", "ragged: row 2"),
        ("#####\n#...#\n#####", "no door"),
        ("#+###\n#.#.#\n#####", "sealed"),
        ("#+###\n#.#.+\n#####", "sealed"),
        ("+####\n#...#\n#####", "sealed"),
        ("#####\n##+##\n#...#\n#####", "sealed"),
        ("#+###\n#....\n#####", "row 2, column 5 has no wall"),
        ("#+###\n#.x.#\n#####", "'x' at row 2, column 3"),
        ("#+###\n#>.>#\n#####", "exit twice"),
        ("#+#", "no floor"),
        ("##+##\n#...#\n#. .#\n#####", "no wall"),
        ("rooms/lair.tmx", "file = "),
        (" \n", "empty"),
        (&wide, "90x3, which is larger than the 80x50 map"),
    ] {
        for op in ["dungeon", "cave"] {
            refuses(json!({ "op": op, "prefabs": [{ "name": "lair", "map": map }] }), &["`lair`", cause]);
        }
    }
    let boss = |more: Value| {
        let mut entry = json!({ "name": "boss", "map": BOSS });
        entry.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        json!({ "op": "dungeon", "prefabs": [entry] })
    };
    refuses(boss(json!({ "count": 90 })), &["`boss`", "did not fit"]);
    refuses(boss(json!({ "count": 200 })), &["`boss`", "do not fit"]);
    refuses(boss(json!({ "count": 2, "where": "exit" })), &["2 of prefab `boss`", "exit"]);
    refuses(boss(json!({ "file": "a.tmx" })), &["`boss`", "not both"]);
    refuses(boss(json!({ "objects": [{ "mark": "#", "name": "a" }] })), &["`boss`", "mark"]);
    let things = |entry: Value| json!({ "op": "dungeon", "floors": 3, "things": [entry] });
    refuses(things(json!({ "name": "rat", "per_floor": 3000 })), &["floor 2", "3001 of the thing `rat`"]);
    refuses(things(json!({ "name": "rat", "depth": [0.9, 0.1] })), &["`rat`", "depth"]);
    refuses(things(json!({ "count": 2 })), &["things", "name"]);
    refuses(json!({ "op": "dungeon", "width": 14, "height": 8, "locks": 1, "keys": "far" }), &["keys = far"]);
    refuses(json!({ "op": "dungeon", "width": 4096, "height": 4096, "floors": 17 }), &["17 floors"]);
}

#[test]
fn each_floor_gets_a_file_and_none_is_dropped_unasked() {
    let folder = Folder::new();
    let run = "run --backend cpu --step 'dungeon floors=3'";
    let report = folder.json(&format!("{run} --seeds 4..4 -o {{seed}}/{{floor}}.json"));
    let floors = [1, 2, 3].map(|floor| folder.read_json(&format!("4/{floor}.json")));
    assert!(floors[0]["exit"] == floors[1]["start"] && floors[1]["tiles"] != floors[2]["tiles"]);
    assert_eq!((&floors[2]["floor"], &floors[2]["floors"]), (&json!(3), &json!(3)));
    assert_eq!(folder.names_in("4"), [".{floor}.json.terrakiln", "1.json", "2.json", "3.json"]);
    assert_eq!(
        folder.json("run 4/2.json --backend cpu")["dungeon"]["digest"],
        report["dungeon"]["floors"][1]
    );
    folder.run(&format!("{run} --seed 4 --floor 2 -o one.json"));
    assert!(folder.read("one.json") == folder.read("4/2.json"));
    folder.run("run one.json --backend cpu -o again/{floor}/a.json");
    assert_eq!(
        folder.names_in("again"),
        [".{floor}.a.json.terrakiln", "2"],
        "a loaded floor keeps its number"
    );
    for output in ["a.json", "a.tmx", "a.png", "a.gif"] {
        folder.refuses(&format!("{run} -o {output}"), &["3 floors", "{floor}"]);
    }
    folder.refuses(&format!("{run} --floor 4 -o a.json"), &["no floor 4"]);
    folder.refuses(&format!("{run} -o {{floor}}.png -o view=2.png"), &["2.png", "two outputs"]);
    folder.run(&format!("{run} --resolution 160x100 -o view={{floor}}.png -o {{floor}}.gif"));
    assert!(folder.picture("1.png") != folder.picture("3.png"));
    assert!(folder.gif_frames("1.gif") != folder.gif_frames("3.gif"));
}

#[test]
fn a_floors_json_loads_back_whole_with_a_designers_keys_and_edits_are_reviewed() {
    let folder = Folder::new();
    for source in ["crypt --floor 10", "cave"] {
        folder.run(&format!("run {source} --backend cpu -o a.json -o a.png"));
        let output = folder.run("run a.json --backend cpu -o b.json -o b.png");
        assert!(folder.read("a.json") == folder.read("b.json"));
        assert!(folder.picture("a.png") == folder.picture("b.png"));
        assert!(!stderr(&output).contains("warning"));
    }
    folder.run("run crypt --floor 1 --backend cpu -o a.json");
    let good = folder.read_json("a.json");
    let built = layers(&folder.json("run a.json --backend cpu"));
    // Writes an edited copy of the floor as an editor on Windows would, with a byte-order mark and CRLF.
    let edited = |edit: &dyn Fn(&mut Value)| {
        let mut json = good.clone();
        edit(&mut json);
        folder.write("edited.json", format!("\u{feff}{json:#}").replace('\n', "\r\n"));
    };
    edited(&|json| {
        json["start"][0] = json["start"][0].as_f64().into();
        json["music"] = "a".into();
        json["rooms"][1]["title"] = "b".into();
        json["things"][2]["hp"] = "c".into();
        json["locks"][0]["sound"] = "d".into();
    });
    assert_eq!(layers(&folder.json("run edited.json --backend cpu -o b.json")), built);
    let back = folder.read_json("b.json");
    assert_eq!(
        json!([back["music"], back["rooms"][1]["title"], back["things"][2]["hp"], back["locks"][0]["sound"]]),
        json!(["a", "b", "c", "d"])
    );
    for (place, value, warning) in [
        ("/locks/0/key", &good["exit"], "a key cannot be reached"),
        ("/things/0/at", &good["doors"][0], "not on floor"),
    ] {
        edited(&|json| *json.pointer_mut(place).unwrap() = value.clone());
        assert!(stderr(&folder.run("run edited.json --backend cpu")).contains(warning), "{place}");
    }
    // Every wall but the border becomes hall.
    edited(&|json| {
        for y in 1..37 {
            let opened = json["tiles"][y].as_str().unwrap()[1..59].replace('#', ",");
            json["tiles"][y] = format!("#{opened}#").into();
        }
    });
    assert!(stderr(&folder.run("run edited.json --backend cpu")).contains("can be walked around"));
    for (place, value, cause) in [
        ("/tiles/3", json!("##"), "ragged"),
        ("/tiles/0", json!(".".repeat(60)), "border"),
        ("/things/0/at", json!([99, 1]), "[99, 1]"),
        ("/links/0/0", json!(500), "room 500"),
        ("/version", json!(2), "version 2"),
    ] {
        edited(&|json| *json.pointer_mut(place).unwrap() = value.clone());
        folder.refuses("run edited.json --backend cpu", &[cause]);
    }
    folder.write("edited.json", folder.text("a.json").replace("\n}", ",\n}"));
    folder.refuses("run edited.json --backend cpu", &["dungeon's JSON", "trailing comma"]);
    // A stored file may have no prefabs, things, floor numbers or roles, and must still load.
    let plain = folder.json("run --backend cpu --step 'dungeon locks=1' -o a.json");
    let mut old = folder.read_json("a.json");
    old.as_object_mut().unwrap().retain(|key, _| !["prefabs", "things", "floor", "floors"].contains(&&**key));
    old["rooms"] = list(&old, "rooms")
        .iter()
        .map(|room| json!({ "x": room["x"], "y": room["y"], "w": room["w"], "h": room["h"] }))
        .collect();
    folder.write("old.json", old.to_string());
    assert_eq!(folder.json("run old.json --backend cpu")["dungeon"], plain["dungeon"]);
}
