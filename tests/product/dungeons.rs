//! What holds for every BSP dungeon and every cave, checked from the tiles over many seeds and random
//! parameters.
//!
//! A dungeon's map is split into rectangles, called *leaves*, each of which holds one room. Halls join the
//! rooms. `floors.rs` covers prefabs, things and several floors.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rayon::prelude::*;
use terrakiln::{Backend, Dungeon, Error, Rect, Step, Tile, World};

use crate::floor_checker::walking::{beside, index, solve, tile_at, tiles, walk};
use crate::support::{Folder, dice, layers, recipe, seeds, stderr, world};

/// Checks that every open tile can be reached, and that no room's tile is more than `slack` steps further
/// from the start than the exit is.
fn check_floor(map: &Dungeon, slack: u32) {
    let order = walk(map, map.start, |_, _| true);
    assert_eq!(
        order.len(),
        map.tiles.iter().filter(|tile| **tile != Tile::Solid).count(),
        "the floor is split"
    );
    let to_exit = order.iter().find(|(at, _)| *at == map.exit).unwrap().1;
    let furthest = order.iter().rfind(|(at, _)| tile_at(map, *at) == Tile::Room).unwrap().1;
    assert!(
        to_exit + slack >= furthest && (to_exit > 0 || order.len() == 1),
        "the exit is {to_exit} away, of {furthest}"
    );
}

/// Checks that the leaves tile the map and that each room is inside its leaf, within the sizes given. Returns
/// the room of each tile, or `u32::MAX` for a tile in none.
fn check_rooms(map: &Dungeon, [min_leaf, max_leaf, min_room]: [u32; 3]) -> Vec<u32> {
    let mut covered = vec![0; map.tiles.len()];
    let mut room_at = vec![u32::MAX; map.tiles.len()];
    assert_eq!(map.leaves.len(), map.rooms.len());
    for (number, (leaf, room)) in (0..).zip(map.leaves.iter().zip(&map.rooms)) {
        assert!([leaf.w, leaf.h].iter().all(|side| (min_leaf..=max_leaf).contains(side)), "{leaf:?}");
        assert!(room.w >= min_room && room.h >= min_room && room.x > leaf.x && room.y > leaf.y);
        assert!(
            room.x + room.w < leaf.x + leaf.w && room.y + room.h < leaf.y + leaf.h,
            "{room:?} in {leaf:?}"
        );
        for at in tiles(room) {
            room_at[index(map, at)] = number;
        }
        for at in tiles(leaf) {
            covered[index(map, at)] += 1;
        }
    }
    assert!(covered.iter().all(|count| *count == 1), "the leaves tile the map");
    assert!(map.tiles.iter().zip(&room_at).all(|(tile, room)| (*tile == Tile::Room) == (*room != u32::MAX)));
    room_at
}

/// Checks the doors, and that the halls join the rooms as the map's `links` say: in a tree, with `loops` more
/// links.
fn check_halls(map: &Dungeon, room_at: &[u32], loops: u32) {
    assert_eq!(map.doors.len(), map.tiles.iter().filter(|tile| **tile == Tile::Door).count());
    let mut joined = BTreeSet::new();
    for door in &map.doors {
        let around = beside(*door).map(|at| tile_at(map, at));
        assert!(
            tile_at(map, *door) == Tile::Door
                && around.contains(&Tile::Room)
                && !around.contains(&Tile::Door),
            "door {door:?}"
        );
        let hall = walk(map, *door, |_, tile| tile != Tile::Room);
        let mut rooms = Vec::from_iter(
            hall.iter()
                .flat_map(|(at, _)| beside(*at))
                .map(|at| room_at[index(map, at)])
                .filter(|room| *room != u32::MAX),
        );
        rooms.sort();
        joined.insert(rooms);
    }
    assert_eq!(
        joined,
        map.links.iter().map(|[a, b]| vec![*a.min(b), *a.max(b)]).collect(),
        "each hall touches its two rooms once, and no other"
    );
    assert_eq!((joined.len(), map.links.len()), (map.rooms.len() - 1 + loops as usize, joined.len()));
}

/// Checks a whole dungeon. `sizes` is the step's `min_leaf`, `max_leaf` and `min_room`.
fn check(map: &Dungeon, sizes: [u32; 3], loops: u32, locks: u32) {
    let [_, max_leaf, _] = sizes;
    check_floor(map, 3 * max_leaf);
    let room_at = check_rooms(map, sizes);
    check_halls(map, &room_at, loops);
    solve(map, locks);
}

#[test]
fn ten_thousand_seeds_are_connected_with_each_room_inside_its_leaf() {
    (0..10_000).into_par_iter().for_each(|seed| {
        check(world(&format!("seed = {seed}"), &["dungeon"]).dungeon().unwrap(), [6, 20, 3], 0, 0)
    });
}

/// Asks for a dungeon with random parameters, and returns whether it was built. One that is built is checked. A refusal
/// is allowed only on a small map that was asked for loops or locks.
fn try_random_dungeon(seed: u64) -> bool {
    let mut roll = dice(seed);
    let min_room = roll(1, 4);
    let min_leaf = min_room + roll(2, 5);
    let max_leaf = 2 * min_leaf - 1 + roll(0, 2) * roll(0, 9);
    let hall_width = roll(1, min_leaf - 2);
    let [width, height] = [0; 2].map(|_| min_leaf + roll(0, 3) * roll(0, 30));
    let [loops, locks] = [0; 2].map(|_| roll(0, 1) * roll(0, 5));
    let chance = f64::from(roll(0, 4)) / 4.0;
    let step = format!(
        "dungeon width={width} height={height} min_leaf={min_leaf} max_leaf={max_leaf} min_room={min_room} \
         hall_width={hall_width} split_chance={chance} loops={loops} locks={locks}"
    );
    let run = || World::run(&recipe(&format!("seed = {seed}"), &[&step]), &Backend::Cpu);
    match step.parse::<Step>().and_then(|_| run()) {
        Ok(world) => {
            // A fault is caught so that the message can say which dungeon has it.
            let checked = catch_unwind(AssertUnwindSafe(|| {
                check(world.dungeon().unwrap(), [min_leaf, max_leaf, min_room], loops, locks);
            }));
            assert!(checked.is_ok(), "seed {seed}: {step}");
            true
        }
        Err(error) => {
            let is_roomy = width.min(height) > 3 * max_leaf;
            let may_be_refused = loops + locks > 0 && !is_roomy;
            assert!(matches!(error, Error::Input(_)) && may_be_refused, "seed {seed}: {step}: {error}");
            false
        }
    }
}

#[test]
fn any_parameters_give_a_playable_dungeon_or_a_refusal_of_their_loops_and_locks() {
    let built = seeds(3000).into_par_iter().filter(|seed| try_random_dungeon(*seed)).count();
    assert!(built as u64 > seeds(3000).end / 2);
}

#[test]
fn any_parameters_give_one_cave() {
    seeds(1500).into_par_iter().for_each(|seed| {
        let mut roll = dice(seed);
        let [width, height] = [0; 2].map(|_| 12 + roll(0, 2) * roll(0, 30));
        let density = f64::from(roll(0, 10) + roll(0, 10)) / 20.0;
        let death_limit = roll(0, 9);
        let birth_limit = roll(0, 8);
        let steps = roll(0, 6);
        let min_pocket = roll(1, 20);
        let hall_width = roll(1, 4);
        let pockets = ["join", "remove"][roll(0, 1) as usize];
        let step = format!(
            "cave width={width} height={height} density={density} death_limit={death_limit} \
             birth_limit={birth_limit} steps={steps} min_pocket={min_pocket} hall_width={hall_width} \
             pockets={pockets}"
        );
        let world = world(&format!("seed = {seed}"), &[&step]);
        let map = world.dungeon().unwrap();
        check_floor(map, 0);
        let floor_tiles = map.tiles.iter().filter(|tile| **tile == Tile::Room).count();
        assert!(map.leaves.is_empty() && floor_tiles >= 16, "{step}");
        assert!(pockets == "join" || !map.tiles.contains(&Tile::Hall));
    });
}

#[test]
fn a_cave_leaves_the_cells_and_heights_alone() {
    let [mut with, mut without] =
        [&["cells", "fault", "cave"][..], &["cells", "fault"]].map(|steps| world("", steps));
    assert!(
        with.cells().unwrap() == without.cells().unwrap()
            && with.heights().unwrap() == without.heights().unwrap()
    );
}

#[test]
fn split_chance_and_hall_width_have_their_effects() {
    let map = |parameters: &str| world("", &[&format!("dungeon {parameters}")]).dungeon().unwrap().clone();
    assert_eq!(map("max_leaf=80 split_chance=0").leaves.len(), 1);
    assert!(map("max_leaf=80 split_chance=1").leaves.iter().all(|leaf| leaf.w < 12 && leaf.h < 12));
    // The number of places at which a block of 3 by 3 tiles is all hall.
    let blocks = |width: u32| {
        let map = map(&format!("min_leaf=12 max_leaf=24 hall_width={width}"));
        tiles(&Rect { x: 0, y: 0, w: 78, h: 48 })
            .filter(|[x, y]| {
                tiles(&Rect { x: *x, y: *y, w: 3, h: 3 }).all(|at| tile_at(&map, at) == Tile::Hall)
            })
            .count()
    };
    assert!(blocks(2) == 0 && blocks(3) > 30);
}

#[test]
fn a_sheet_holds_each_seeds_map_under_its_label() {
    let folder = Folder::new();
    folder.run("run --backend cpu --step dungeon --seeds 8..11 -o sheet=a.png");
    let (info, pixels) = folder.png("a.png");
    // Some rows of one of the sheet's four cells. A cell is 400 pixels wide, and has 22 rows of label above
    // 250 of map.
    let part = |cell: usize, rows: std::ops::Range<usize>| {
        Vec::from_iter(rows.flat_map(|y| {
            pixels[(10 + cell / 2 * 282 + y) * info.line_size + 3 * (10 + cell % 2 * 410)..][..1200].to_vec()
        }))
    };
    assert_eq!([info.width, info.height], [830, 574]);
    for rows in [0..22, 22..272] {
        assert_eq!(BTreeSet::from_iter((0..4).map(|cell| part(cell, rows.clone()))).len(), 4);
    }
}

#[test]
fn with_loops_the_exit_is_far_from_the_start_though_two_other_places_may_be_further_apart() {
    let world = world("seed = 115", &["dungeon width=40 height=30 loops=4"]);
    let map = world.dungeon().unwrap();
    let from = |place| walk(map, place, |_, _| true);
    let to_exit = from(map.start).into_iter().find(|(at, _)| *at == map.exit).unwrap().1;
    let middles = Vec::from_iter(map.rooms.iter().map(|room| [room.x + room.w / 2, room.y + room.h / 2]));
    let between = middles.iter().flat_map(|middle| from(*middle)).filter(|(at, _)| middles.contains(at));
    let longest = between.map(|(_, distance)| distance).max().unwrap();
    assert!(to_exit == 45 && longest > 60, "{to_exit} of {longest}");
}

#[test]
fn by_default_no_key_lies_within_a_few_steps_of_its_door() {
    // The fewest steps from any key of a dungeon to its own door.
    let nearest_key = |seed: u64, step: &str| {
        let world = world(&format!("seed = {seed}"), &[step]);
        let map = world.dungeon().unwrap();
        solve(map, map.locks.len() as u32);
        let steps_to_door = |lock: &terrakiln::Lock| {
            walk(map, lock.key, |_, _| true).into_iter().find(|(at, _)| *at == lock.door).unwrap().1
        };
        map.locks.iter().map(steps_to_door).min().unwrap()
    };
    for step in [
        "dungeon locks=1",
        "dungeon locks=3 loops=2",
        "dungeon locks=6",
        "dungeon locks=2 width=40 height=30",
    ] {
        seeds(100)
            .into_par_iter()
            .for_each(|seed| assert!(nearest_key(seed, step) > 5, "seed {seed}: {step}"));
    }
    assert!((0..20).any(|seed| nearest_key(seed, "dungeon locks=3 keys=any") <= 5));
    // Two rooms have no far place, and still get their lock.
    assert!(nearest_key(0, "dungeon locks=1 width=14 height=8") >= 3);
}

#[test]
fn a_version_1_recipe_keeps_its_keys_and_colliders_and_draws_no_warning() {
    let folder = Folder::new();
    let level = "op = 'level', width = 700, height = 500, asteroids = [{ size = 'large', type = 'red' }]";
    let run = |version: u32, steps: &str| {
        folder.write("a.toml", format!("version = {version}\nstep = [{steps}]"));
        let output = folder.run("run a.toml --json -o dungeon=floor.json -o level=level.json");
        assert!(!stderr(&output).contains("warning"), "{}", stderr(&output));
        layers(&serde_json::from_slice(&output.stdout).unwrap())
    };
    let former = run(
        2,
        &format!("{{ op = 'dungeon', locks = 3, keys = 'any' }}, {{ {level}, collider_vertices = 0 }}"),
    );
    assert_eq!(
        run(1, &format!("{{ op = 'dungeon' }}, {{ op = 'dungeon', locks = 3, variant = 0 }}, {{ {level} }}")),
        former
    );
    assert_eq!(
        run(1, "{ op = 'dungeon', file = 'floor.json' }, { op = 'level', file = 'level.json' }"),
        former
    );
}
