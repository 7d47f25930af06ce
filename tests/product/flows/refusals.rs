//! Flows that the command refuses, and what its messages name.

use serde_json::{Value, json};

use super::{WINGS, check_world, flow_of};
use crate::floors::{SHAPES, built, text};
use crate::random_flows::size_named_in;
use crate::support::{Folder, stderr};

/// Checks that a `dungeon` step with these parameters is refused, with each of `mentions` in the message.
fn refuses_step(mut step: Value, mentions: &[&str]) {
    let folder = Folder::new();
    step["op"] = "dungeon".into();
    folder.write("a.toml", text(0, &step));
    folder.refuses("run a.toml --backend cpu -o a.json", mentions);
}

fn refuses(flow: &str, mentions: &[&str]) {
    refuses_step(json!({ "flow": flow }), mentions);
}

#[test]
fn a_flow_that_cannot_lie_flat_is_refused_with_the_rooms_that_cross() {
    let five = "start - a - b - c - d - e - a - c - e - b - d - a, e - exit";
    refuses(five, &["`a`", "`b`", "`c`", "`d`", "`e`"]);
    let three_by_three = "start - gas - a - water - b - power - c - gas - b, a - power, c - water, c - exit";
    let rooms = ["`a`", "`b`", "`c`", "`gas`", "`water`", "`power`"];
    refuses(three_by_three, &rooms);
    refuses(&three_by_three.replace("a - power", "a - long - way - power"), &rooms);

    // The rooms that have no part in the crossing are not blamed.
    let folder = Folder::new();
    folder.write("a.toml", text(0, &json!({ "op": "dungeon", "flow": five })));
    let message = stderr(&folder.command("run a.toml --backend cpu").output().unwrap());
    assert!(!message.contains("`start`") && !message.contains("`exit`"), "{message}");
}

#[test]
fn a_flow_that_cannot_be_solved_is_refused_with_the_rooms_or_keys_at_fault() {
    refuses("start -[lock=red]- exit", &["`red`"]);
    refuses("start[key=red] -[lock=red,bleu]- exit", &["`bleu`"]);
    refuses("start -[lock=red]- vault[key=red] - exit", &["`red`", "`vault`"]);
    refuses(
        "start -[lock=red]- a[key=blue], start -[lock=blue]- b[key=red], start - exit",
        &["`red`", "`blue`"],
    );
    refuses("start -[secret]- vault[key=red], start -[lock=red]- exit", &["`red`", "secret"]);
    refuses("start -[secret]- exit", &["`exit`", "secret"]);
    refuses("start - exit, island - reef", &["`island`"]);
    refuses("start - exit, ledge -> start", &["`ledge`"]);
    // The key can be fetched, but not brought back.
    refuses("start -> exit[key=red], start -[lock=red]- vault", &["`vault`"]);
}

#[test]
fn a_one_way_door_that_can_strand_the_player_is_refused() {
    refuses("start - exit, start -> pit", &["`start -> pit`", "one-way"]);
    refuses("start - shed[key=red], start -> yard -[lock=red]- exit", &["`start -> yard`", "`red`"]);
    refuses("start - exit, start -> cell -[secret]- exit", &["`start -> cell`"]);
    refuses("start - exit -> beyond", &["`exit -> beyond`"]);
    refuses("start - exit, start -[secret]- attic -> chute", &["`attic -> chute`"]);
}

#[test]
fn text_that_is_no_flow_is_refused_with_its_cause() {
    refuses("start - exit -[secret]- start", &["`start`", "`exit`"]);
    refuses("start - hall - hall - exit", &["`hall`"]);
    refuses("start[key=red] - exit[key=red]", &["`red`"]);
    refuses("start - hall\nhall -[lokc=red]- exit", &["lokc", "line 2"]);
    refuses("start - hall[key=red - exit", &["]"]);
    refuses("start - hall -", &["line 1"]);
    refuses("start - \"hall - exit", &["quot"]);
    refuses("cycel", &["cycle"]);
    refuses("# nothing", &["flow"]);
}

#[test]
fn parameters_that_cannot_go_with_a_flow_are_refused() {
    refuses_step(json!({ "flow": WINGS, "loops": 2, "extra_rooms": 0 }), &["loops", "extra_rooms"]);
    refuses_step(json!({ "flow": WINGS, "locks": 1 }), &["locks", "flow"]);
    refuses_step(
        json!({ "flow": WINGS, "prefabs": [{ "name": "hub", "map": SHAPES[0] }] }),
        &["`hub`", "3", "5"],
    );
    refuses_step(json!({ "flow": WINGS, "things": [{ "name": "rat", "room": "shpo" }] }), &["shpo"]);
    refuses_step(json!({ "things": [{ "name": "rat", "room": "shop" }] }), &["shop", "flow"]);
}

#[test]
fn a_flow_past_the_limits_is_refused() {
    refuses(&Vec::from_iter((0..1001).map(|room| format!("r{room}"))).join(" - "), &["1000"]);
    refuses(&Vec::from_iter((0..65).map(|room| format!("hub - r{room}"))).join("\n"), &["`hub`", "64"]);
}

#[test]
fn a_flow_that_does_not_fit_names_a_size_at_which_it_does() {
    let folder = Folder::new();
    let run = |[width, height]: [usize; 2]| {
        format!("run --backend cpu --step 'dungeon flow=hub width={width} height={height}' -o a.json")
    };
    folder.refuses(&run([14, 12]), &["needs a map of"]);
    let size = size_named_in(&stderr(&folder.command(&run([14, 12])).output().unwrap())).unwrap();
    assert!(size[0] * size[1] <= 80 * 50, "{size:?} is larger than the default map, which holds this flow");
    folder.run(&run(size));
}

#[test]
fn a_misspelt_room_is_blamed_and_not_the_lock_whose_key_it_cuts_off() {
    refuses("start - hub, hbu - crypt[key=blue], hub -[lock=blue]- exit", &["`hbu`", "no link"]);
}

#[test]
fn too_many_prefabs_are_refused_at_once_although_the_map_is_too_small_as_well() {
    let prefabs = json!([{ "name": "cell", "map": "#+#\n#.#\n###", "per_floor": 10000 }]);
    let step = json!({ "flow": "wings", "floors": 1000, "width": 8, "height": 8, "prefabs": prefabs });
    refuses_step(step, &["too many", "`cell`"]);
}

#[test]
fn a_prefab_whose_name_the_flow_splits_at_a_hyphen_is_refused() {
    let prefabs = json!([{ "name": "boss-room", "map": "#+#\n#.#\n#+#" }]);
    refuses_step(json!({ "flow": "start - boss-room - exit", "prefabs": prefabs }), &["\"boss-room\""]);
}

#[test]
fn likely_slips_draw_a_warning_and_sound_flows_none() {
    let warnings = |mut step: Value| {
        let folder = Folder::new();
        step["op"] = "dungeon".into();
        folder.write("a.toml", text(0, &step));
        let messages = stderr(&folder.run("run a.toml --backend cpu -o a.json"));
        Vec::from_iter(messages.lines().filter(|line| line.contains("warning")).map(String::from))
    };
    let prefab = |name: &str| json!([{ "name": name, "map": "#+#\n#.#\n#+#" }]);
    for (step, mention) in [
        (json!({ "flow": "start - boss-room - exit" }), "\"boss-room\""),
        (json!({ "flow": "start - exit -secret- vault" }), "-[secret]-"),
        (json!({ "flow": "start[key=red,blue] -[lock=red]- exit" }), "`blue`"),
        (json!({ "flow": WINGS, "prefabs": prefab("bos") }), "`boss`"),
    ] {
        let warnings = warnings(step);
        assert!(warnings.len() == 1 && warnings[0].contains(mention), "{warnings:?}");
    }
    for step in [json!({ "flow": "start-hall-exit" }), json!({ "flow": WINGS, "prefabs": prefab("shrine") })]
    {
        assert_eq!(warnings(step), [""; 0]);
    }
}

#[test]
fn an_edited_floor_is_refused_or_warned_of_if_its_keys_or_doors_are_spoiled() {
    let folder = Folder::new();
    let flow = "start - shed[key=red], start -[lock=red]- hall -> exit";
    folder.write("a.toml", text(0, &json!({ "op": "dungeon", "flow": flow })));
    folder.run("run a.toml --backend cpu -o a.json");
    let sound = folder.read_json("a.json");
    let write = |edit: &dyn Fn(&mut Value)| {
        let mut floor = sound.clone();
        edit(&mut floor);
        folder.write("b.json", floor.to_string());
    };
    let messages = || stderr(&folder.run("run b.json --backend cpu"));

    write(&|floor| floor["keys"][0]["at"] = sound["exit"].clone());
    folder.refuses("run b.json --backend cpu", &["`red`", "change both"]);
    write(&|floor| floor["secret_doors"] = json!([sound["locks"][0]["door"]]));
    assert!(messages().contains("without a secret door"));
    write(&|floor| floor["exit"] = sound["start"].clone());
    assert!(messages().contains("strands the player"));

    // A file with no flow may use the same keys for its own ends.
    write(&|floor| {
        floor["has_flow"].take();
        floor["keys"] = "mine".into();
    });
    folder.run("run b.json --backend cpu -o c.json");
    assert_eq!(folder.read_json("c.json")["keys"], "mine");
}

#[test]
fn the_search_for_a_larger_map_ends_with_a_cause_that_no_size_mends() {
    let flow = "start[key=a] -[lock=a]-> exit";
    refuses_step(
        json!({ "flow": flow, "width": 10, "height": 10, "loops": 1, "extra_rooms": 1 }),
        &["extra_rooms"],
    );
    let things = json!([{ "name": "rat", "count": 400 }]);
    refuses_step(
        json!({ "flow": "wings", "width": 40, "height": 30, "things": things }),
        &["`rat`", "needs a map of"],
    );
}

#[test]
fn a_path_or_an_unknown_arrow_does_not_pass_for_rooms() {
    refuses("flows/my-castle.txt", &["not a file"]);
    refuses("start - hall ⟶ exit", &["⟶"]);
}

#[test]
fn a_prefabs_doors_count_as_one_side_by_side_but_not_corner_to_corner() {
    let step = |flow: &str, map: &str| json!({ "op": "dungeon", "flow": flow, "prefabs": [{ "name": "a", "map": map }] });
    refuses_step(step("start - a - exit", "#++#\n#..#\n####"), &["`a`", "side by side"]);
    let flow = flow_of(&["start a", "a exit", "a west", "a east"], &[]);
    let step = step(&flow.text(), "#+#\n+.+\n#+#");
    for seed in 0..5 {
        check_world(&mut built(seed, &step).unwrap(), &step, &flow);
    }
}

#[test]
fn keys_and_secrets_that_do_not_matter_leave_a_one_way_door_provable() {
    // Either key will do, and no key is certain beyond the door.
    let either = "start[key=a,b] -[lock=a]- x - drop, start -[lock=b]- y - drop -> pit
        pit -[lock=a]- p - exit, pit -[lock=b]- q - exit";
    let closets =
        String::from_iter((0..24).map(|closet| format!("\nstart -[secret]- c{closet}[key=k{closet}]")));
    let step = json!({ "op": "dungeon", "flow": format!("{either}{closets}"), "width": 160, "height": 100 });
    assert_eq!(built(0, &step).map(|_| ()).map_err(|error| error.to_string()), Ok(()));

    let keys =
        String::from_iter((0..24).map(|key| format!("start - r{key}[key=k{key}] -[lock=k{key}]- s{key}\n")));
    refuses(
        &format!("{keys}s0 -[lock=k1,k2,k3,k4,k5,k6,k7,k8]- gate -> pit, start - exit"),
        &["`gate -> pit`", "add a way on"],
    );
}
