//! Flows as designers write them, run through the command.

use serde_json::{Value, json};

use super::{WINGS, built_at_any_size, check_world, flow_of, wings};
use crate::floors::{SHAPES, built, text};
use crate::flow_checker::{self, Floor};
use crate::random_flows::Flow;
use crate::support::{Folder, stderr};

/// Checks a floor's JSON file against a flow.
fn check_file(folder: &Folder, name: &str, flow: &Flow) {
    let verdict = Floor::read(&folder.read(name)).and_then(|floor| flow_checker::check(&floor, flow, 0));
    assert_eq!(verdict, Ok(()), "{name} of {}", flow.text());
}

/// Runs a recipe whose one step has this text as its flow, and returns the floor's JSON, which is left in `a.json`.
fn run_flow(folder: &Folder, flow: &str) -> Value {
    folder.write("a.toml", text(3, &json!({ "op": "dungeon", "flow": flow })));
    folder.run("run a.toml --backend cpu -o a.json");
    folder.read_json("a.json")
}

/// Each ready flow's name, and what it means.
fn ready_flows() -> [(&'static str, Flow); 5] {
    let cycle = [
        "start gate",
        "gate gallery",
        "gallery barracks",
        "barracks library",
        "library sanctum",
        "sanctum gate one-way",
        "gate boss gold",
        "boss exit",
        "library vault secret",
    ];
    let fork = [
        "start fork",
        "fork lair",
        "lair landing",
        "fork stream",
        "stream garden",
        "garden camp",
        "camp landing",
        "landing boss",
        "boss exit",
        "garden hermit secret",
        "landing treasury silver",
    ];
    let gauntlet = [
        "start first",
        "first armoury",
        "first second red",
        "second kitchen",
        "second third green",
        "third chapel",
        "third camp blue",
        "camp arena one-way",
        "arena exit",
    ];
    let hub = [
        "start hub",
        "hub cellar",
        "cellar well",
        "well hub one-way",
        "hub forge red",
        "forge furnace",
        "furnace hub one-way",
        "hub tomb green",
        "tomb ossuary",
        "ossuary hub one-way",
        "hub boss blue",
        "boss exit",
    ];
    [
        ("cycle", flow_of(&cycle, &[("gold", "sanctum")])),
        ("fork", flow_of(&fork, &[("silver", "hermit")])),
        ("gauntlet", flow_of(&gauntlet, &[("red", "armoury"), ("green", "kitchen"), ("blue", "chapel")])),
        ("hub", flow_of(&hub, &[("red", "well"), ("green", "furnace"), ("blue", "ossuary")])),
        ("wings", wings()),
    ]
}

#[test]
fn a_shop_two_wings_and_a_boss_come_out_right_in_all_of_200_seeds() {
    let folder = Folder::new();
    folder.write("a.toml", format!("[[step]]\nop = \"dungeon\"\nflow = \"\"\"\n{WINGS}\"\"\"\n"));
    folder.run("run a.toml --backend cpu --seeds 1..200 -o {seed}.json");
    let mut maps = std::collections::BTreeSet::new();
    for seed in 1..=200 {
        check_file(&folder, &format!("{seed}.json"), &wings());
        maps.insert(folder.read_json(&format!("{seed}.json"))["tiles"].to_string());
    }
    assert_eq!(maps.len(), 200, "each seed has a map of its own");
}

#[test]
fn each_ready_flow_fits_the_default_map_on_every_floor() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/flows")).unwrap();
    assert_eq!(files.count(), ready_flows().len(), "each ready flow is written out here");
    for (name, flow) in ready_flows() {
        let folder = Folder::new();
        folder.run(&format!("run --backend cpu --step 'dungeon flow={name} floors=20' -o {{floor}}.json"));
        for floor in 1..=20 {
            check_file(&folder, &format!("{floor}.json"), &flow);
        }
    }
}

#[test]
fn a_flow_as_people_type_it_is_the_same_as_a_clean_one() {
    let folder = Folder::new();
    let clean = run_flow(&folder, WINGS);
    for typed in [
        WINGS.replace('\n', "\r\n"),
        WINGS.replace('\n', "; "),
        WINGS.replace('\n', ",\n"),
        WINGS.replace('\n', "  # a - b, [unclosed \"\n\n\t"),
        WINGS.replace(' ', ""),
        WINGS.replace(' ', "\t"),
        WINGS.replace(' ', "\u{a0}"),
        WINGS.replace('-', "–"),
        WINGS.replace('-', "—"),
        WINGS.replace('=', " = ").replace('[', " [ ").replace(']', " ] "),
        WINGS.replace("red,blue", "red, blue,"),
        WINGS.replace("hub", "\"hub\"").replace("red", "\"red\""),
        WINGS.replace("shop", "“shop”"),
        format!("\u{feff}{WINGS}"),
    ] {
        assert!(run_flow(&folder, &typed) == clean, "{typed:?}");
    }
}

#[test]
fn names_may_have_spaces_signs_and_any_script() {
    let folder = Folder::new();
    let typed = "throne room - \"half-way, #2\" - 宝物庫[key=clé d'or]\n出口 <-[lock=clé d'or]- throne room";
    run_flow(&folder, typed);
    let mut flow = flow_of(&["a b", "b c", "a d one-way"], &[("clé d'or", "c")]);
    flow.rooms = ["throne room", "half-way, #2", "宝物庫", "出口"].map(String::from).into();
    flow.links[2].gate.lock.insert("clé d'or".into());
    check_file(&folder, "a.json", &flow);
}

#[test]
fn with_no_room_named_exit_the_exit_is_in_the_last_that_needs_no_secret() {
    let folder = Folder::new();
    let floor =
        run_flow(&folder, "porch -[lock=red]- throne -[secret]- attic, porch - a - b - cellar[key=red]");
    let throne = floor["rooms"].as_array().unwrap().iter().find(|room| room["name"] == "throne").unwrap();
    for (axis, (corner, side)) in [("x", "w"), ("y", "h")].into_iter().enumerate() {
        let [corner, side, exit] =
            [&throne[corner], &throne[side], &floor["exit"][axis]].map(|n| n.as_u64().unwrap());
        assert!((corner..corner + side).contains(&exit), "{} is not in {throne}", floor["exit"]);
    }
}

#[test]
fn rooms_take_the_prefabs_and_things_of_their_names_on_every_floor() {
    let prefab = |name: &str, shape: usize| json!({ "name": name, "map": SHAPES[shape], "objects": [{ "mark": "a", "name": "own" }] });
    let step = json!({
        "op": "dungeon",
        "flow": WINGS,
        "floors": 3,
        "prefabs": [prefab("start", 3), prefab("boss", 0), prefab("west", 2), prefab("shrine", 4)],
        "things": [{ "name": "merchant", "room": "shop" }, { "name": "gold", "room": "vault", "count": 4 }],
    });
    for seed in 0..10 {
        check_world(&mut built(seed, &step).unwrap(), &step, &wings());
    }
}

#[test]
fn the_json_of_a_flow_loads_back_whole_and_with_no_warning() {
    let folder = Folder::new();
    let every_gate = "start[key=a,b] -[lock=a,b]- hall[key=spare] -[lock=a]- exit -[secret, lock=b]-> start";
    for flow in ["cycle", "fork", "gauntlet", "hub", "wings", every_gate] {
        run_flow(&folder, flow);
        let output = folder.run("run --backend cpu --step 'dungeon file=a.json' -o b.json");
        assert!(!stderr(&output).contains("warning"), "{flow}: {}", stderr(&output));
        let [mut saved, mut loaded] = ["a.json", "b.json"].map(|name| folder.read_json(name));
        for floor in [&mut saved, &mut loaded] {
            floor["seed"].take();
        }
        assert!(saved == loaded, "{flow}");
        let [built, loaded] =
            ["a.toml", "a.json"].map(|name| folder.json(&format!("run {name} --backend cpu")));
        assert_eq!(built["dungeon"], loaded["dungeon"], "{flow}");
    }
}

#[test]
fn flows_at_the_limits_are_built() {
    let chain = (1..1000).map(|room| format!("r{} r{room}", room - 1));
    let star = (0..64).map(|room| format!("hub r{room}"));
    for links in [Vec::from_iter(chain), Vec::from_iter(star)] {
        let flow = flow_of(&Vec::from_iter(links.iter().map(String::as_str)), &[]);
        let mut step = json!({ "op": "dungeon", "flow": flow.text(), "extra_rooms": 0 });
        check_world(&mut built_at_any_size(0, &mut step).unwrap(), &step, &flow);
    }
}
