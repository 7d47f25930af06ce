//! The checkers can fail: a good floor is spoiled in each way, and each must be caught for the right reason.

use std::panic::catch_unwind;

use serde_json::{Value, json};
use terrakiln::Dungeon;

use super::{flow_of, json_of};
use crate::floor_checker;
use crate::floors::built;
use crate::flow_checker::{Floor, Verdict, check_graph, check_play};
use crate::random_flows::Flow;

/// A floor of [`flow`], drawn by hand so that each fault can be put in a known place. The upper rooms are `start`,
/// `hub`, `boss` and `exit`. The lower are `vault`, `west`, a room with no name, and a side room of that one.
const TILES: [&str; 11] = [
    "#########################",
    "#...###...###...###...###",
    "#...+,+...+,+...+,+...###",
    "#...###...###...###...###",
    "##+#####+#####+##########",
    "##,#####,#####,##########",
    "##+#####+#####+##########",
    "#...###...###...###...###",
    "#...###...+,+...+,+...###",
    "#...###...###...###...###",
    "#########################",
];

fn flow() -> Flow {
    let links =
        ["start hub", "hub boss red", "boss exit", "start vault secret", "hub west", "boss west one-way"];
    flow_of(&links, &[("red", "west")])
}

fn good_floor() -> Value {
    let names = ["start", "hub", "boss", "exit", "vault", "west"];
    let room = |number: usize| json!({ "x": 1 + number % 4 * 6, "y": 1 + number / 4 * 6, "w": 3, "h": 3, "name": names.get(number) });
    json!({
        "tiles": TILES,
        "rooms": Vec::from_iter((0..8).map(room)),
        "start": [1, 1],
        "exit": [21, 1],
        "keys": [{ "name": "red", "at": [7, 9] }],
        "locks": [{ "name": "red", "key": [7, 9], "door": [10, 2] }],
        "secret_doors": [[2, 4]],
        "one_way_doors": [{ "door": [14, 4], "from": [14, 3] }],
    })
}

/// Writes `signs` into the tiles, eastwards from a place.
fn draw(floor: &mut Value, [x, y]: [usize; 2], signs: &str) {
    let mut row = floor["tiles"][y].as_str().unwrap().to_string();
    row.replace_range(x..x + signs.len(), signs);
    floor["tiles"][y] = row.into();
}

fn move_key(floor: &mut Value, to: [u32; 2]) {
    floor["keys"][0]["at"] = json!(to);
    floor["locks"][0]["key"] = json!(to);
}

/// Words that a verdict must have, and the change to the good floor that calls for them.
type Spoiler = (&'static str, fn(&mut Value));

/// Checks that `check` passes the good floor, and names the fault of each spoiled one.
fn assert_catches(check: impl Fn(&Floor) -> Verdict, spoilers: &[Spoiler]) {
    let verdict = |floor: &Value| check(&Floor::read(floor.to_string().as_bytes())?);
    assert_eq!(verdict(&good_floor()), Ok(()));
    for (expected, spoil) in spoilers {
        let mut floor = good_floor();
        spoil(&mut floor);
        let fault = verdict(&floor).expect_err(expected);
        assert!(fault.contains(expected), "`{fault}` should say `{expected}`");
    }
}

#[test]
fn tiles_that_stray_from_the_graph_are_caught() {
    let spoilers: &[Spoiler] = &[
        ("the border is open", |floor| draw(floor, [0, 1], ",")),
        ("nothing joins", |floor| draw(floor, [5, 2], "#")),
        ("which the flow does not link", |floor| draw(floor, [4, 8], "+,+")),
        ("two passages join", |floor| {
            draw(floor, [16, 1], "+,+");
            draw(floor, [16, 2], "###");
            draw(floor, [16, 3], "+,+");
        }),
        ("one passage joins", |floor| draw(floor, [9, 5], ",,,,,")),
        // The hall below `boss` gets a branch into that room, past the one-way door.
        ("a way round the gate", |floor| {
            draw(floor, [16, 2], "###");
            draw(floor, [16, 1], "+,+");
            draw(floor, [16, 3], ",");
            draw(floor, [16, 4], ",");
            draw(floor, [15, 5], ",,");
        }),
        ("the rooms are named", |floor| floor["rooms"][6]["name"] = "hub".into()),
        ("does not link", |floor| {
            floor["rooms"][1]["name"] = "boss".into();
            floor["rooms"][2]["name"] = "hub".into();
        }),
    ];
    assert_catches(|floor| check_graph(floor, &flow(), 0), spoilers);
}

#[test]
fn a_loop_may_double_an_open_link_but_not_a_gated_one() {
    // Two halls take the place of the one that leads east from a column.
    fn double_hall(floor: &mut Value, column: usize) {
        for (row, signs) in [(1, "+,+"), (2, "###"), (3, "+,+")] {
            draw(floor, [column, row], signs);
        }
    }
    let mut doubled = good_floor();
    double_hall(&mut doubled, 4);
    assert_eq!(check_graph(&Floor::read(doubled.to_string().as_bytes()).unwrap(), &flow(), 1), Ok(()));
    let spoilers: &[Spoiler] = &[
        ("two passages join", |floor| {
            double_hall(floor, 4);
            double_hall(floor, 16);
        }),
        ("two passages join", |floor| {
            double_hall(floor, 10);
            floor["locks"][0]["door"] = json!([10, 3]);
        }),
    ];
    assert_catches(|floor| check_graph(floor, &flow(), 1), spoilers);
}

#[test]
fn gates_keys_and_stairs_in_the_wrong_place_are_caught() {
    let spoilers: &[Spoiler] = &[
        (r#"gate between ["hub", "boss"]"#, |floor| floor["locks"] = json!([])),
        (r#"gate between ["start", "hub"]"#, |floor| floor["locks"][0]["door"] = json!([4, 2])),
        (r#"gate between ["start", "vault"]"#, |floor| floor["secret_doors"] = json!([])),
        (r#"gate between ["boss", "west"]"#, |floor| floor["one_way_doors"] = json!([])),
        ("opens from the wrong side", |floor| floor["one_way_doors"][0]["from"] = json!([14, 5])),
        ("not beside it", |floor| floor["one_way_doors"][0]["from"] = json!([14, 2])),
        ("several gated doors", |floor| floor["secret_doors"] = json!([[2, 4], [2, 6]])),
        ("not on a door", |floor| floor["locks"][0]["door"] = json!([11, 2])),
        ("3 open sides", |floor| draw(floor, [10, 1], ",")),
        ("wrong about where the key", |floor| floor["locks"][0]["key"] = json!([8, 9])),
        ("the keys are in", |floor| move_key(floor, [8, 1])),
        ("the start is in", |floor| floor["start"] = json!([8, 1])),
        ("the exit is in", |floor| floor["exit"] = json!([14, 1])),
    ];
    assert_catches(|floor| check_graph(floor, &flow(), 0), spoilers);
}

#[test]
fn a_floor_that_cannot_be_played_is_caught_without_its_flow() {
    let spoilers: &[Spoiler] = &[
        // The key is behind its own lock.
        ("cannot be entered", |floor| move_key(floor, [13, 1])),
        // The key is in the vault.
        ("without a secret door", |floor| move_key(floor, [1, 9])),
        // The side room becomes a pit.
        ("strand", |floor| floor["one_way_doors"] = json!([{ "door": [16, 8], "from": [15, 8] }])),
        // A player who walks past the key cannot go back for it.
        ("strand", |floor| {
            move_key(floor, [3, 1]);
            floor["one_way_doors"][0] = json!({ "door": [4, 2], "from": [3, 2] });
            draw(floor, [14, 5], "#");
        }),
        // The only way back from the lower rooms is a secret door, which the player has not come through.
        ("strand", |floor| {
            move_key(floor, [3, 1]);
            floor["secret_doors"] = json!([[8, 4]]);
        }),
    ];
    assert_catches(check_play, spoilers);
}

#[test]
fn leaves_keys_and_things_in_the_wrong_place_are_caught() {
    let step =
        json!({ "op": "dungeon", "flow": flow().text(), "things": [{ "name": "rat", "room": "vault" }] });
    let mut world = built(1, &step).unwrap();
    let floor = Floor::read(&json_of(&mut world, 1)).unwrap();
    assert_eq!(check_graph(&floor, &flow(), 0), Ok(()));

    let spoilers: [fn(&mut Dungeon); 5] = [
        |map| map.leaves[0].w += 1,
        |map| map.leaves.swap(0, 1),
        |map| map.keys[0].at = map.start,
        |map| map.room_names.rotate_left(1),
        |map| map.links.truncate(map.links.len() - 1),
    ];
    floor_checker::check(world.dungeon().unwrap(), &step, 1);
    for spoil in spoilers {
        let mut map = world.dungeon().unwrap().clone();
        spoil(&mut map);
        assert!(catch_unwind(|| floor_checker::check(&map, &step, 1)).is_err());
    }
}
