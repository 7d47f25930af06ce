//! What holds for every dungeon and cave, checked from the tiles alone.

use std::collections::{BTreeSet, VecDeque};

use rayon::prelude::*;
use terrakiln::{Backend, Dungeon, Error, Rect, Step, Tile, World};

use crate::support::{Folder, dice, layers, recipe, seeds, stderr, world};

pub type Place = [u32; 2];

pub fn tiles(area: &Rect) -> impl Iterator<Item = Place> + use<> {
    let Rect { x, y, w, h } = *area;
    (y..y + h).flat_map(move |y| (x..x + w).map(move |x| [x, y]))
}

pub fn beside([x, y]: Place) -> [Place; 4] {
    [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]
}

pub fn index(map: &Dungeon, [x, y]: Place) -> usize {
    (y * map.width + x) as usize
}

/// The places that can be walked to over tiles that `open` allows, nearest first, with their distances.
pub fn walk(map: &Dungeon, from: Place, open: impl Fn(Place, Tile) -> bool) -> Vec<(Place, u32)> {
    let (mut seen, mut queue, mut order) =
        (vec![false; map.tiles.len()], VecDeque::from([(from, 0)]), Vec::new());
    while let Some((at, distance)) = queue.pop_front() {
        let tile = map.tiles[index(map, at)];
        if tile != Tile::Solid && open(at, tile) && !std::mem::replace(&mut seen[index(map, at)], true) {
            assert!(
                at[0] > 0 && at[1] > 0 && at[0] + 1 < map.width && at[1] + 1 < map.height,
                "the border is solid"
            );
            queue.extend(beside(at).map(|next| (next, distance + 1)));
            order.push((at, distance));
        }
    }
    order
}

fn check_floor(map: &Dungeon, slack: u32) {
    let order = walk(map, map.start, |_, _| true);
    assert_eq!(
        order.len(),
        map.tiles.iter().filter(|tile| **tile != Tile::Solid).count(),
        "the floor is split"
    );
    let to_exit = order.iter().find(|(at, _)| *at == map.exit).unwrap().1;
    let furthest = order.iter().rfind(|(at, _)| map.tiles[index(map, *at)] == Tile::Room).unwrap().1;
    assert!(
        to_exit + slack >= furthest && (to_exit > 0 || order.len() == 1),
        "the exit is {to_exit} away, of {furthest}"
    );
}

fn check_rooms(map: &Dungeon, [min_leaf, max_leaf, min_room]: [u32; 3]) -> Vec<u32> {
    let (mut covered, mut room_at) = (vec![0; map.tiles.len()], vec![u32::MAX; map.tiles.len()]);
    assert_eq!(map.leaves.len(), map.rooms.len());
    for (number, (leaf, room)) in (0..).zip(map.leaves.iter().zip(&map.rooms)) {
        assert!([leaf.w, leaf.h].iter().all(|side| (min_leaf..=max_leaf).contains(side)), "{leaf:?}");
        assert!(room.w >= min_room && room.h >= min_room && room.x > leaf.x && room.y > leaf.y);
        assert!(
            room.x + room.w < leaf.x + leaf.w && room.y + room.h < leaf.y + leaf.h,
            "{room:?} in {leaf:?}"
        );
        tiles(room).for_each(|at| room_at[index(map, at)] = number);
        tiles(leaf).for_each(|at| covered[index(map, at)] += 1);
    }
    assert!(covered.iter().all(|count| *count == 1), "the leaves tile the map");
    assert!(map.tiles.iter().zip(&room_at).all(|(tile, room)| (*tile == Tile::Room) == (*room != u32::MAX)));
    room_at
}

fn check_halls(map: &Dungeon, room_at: &[u32], loops: u32) {
    assert_eq!(map.doors.len(), map.tiles.iter().filter(|tile| **tile == Tile::Door).count());
    let mut found = BTreeSet::new();
    for door in &map.doors {
        let around = beside(*door).map(|at| map.tiles[index(map, at)]);
        assert!(
            map.tiles[index(map, *door)] == Tile::Door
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
        found.insert(rooms);
    }
    assert_eq!(
        found,
        map.links.iter().map(|[a, b]| vec![*a.min(b), *a.max(b)]).collect(),
        "each hall touches its two rooms once, and no other"
    );
    assert_eq!((found.len(), map.links.len()), (map.rooms.len() - 1 + loops as usize, found.len()));
}

/// Plays the map: each lock must stop the player until its key, which can be reached, is picked up.
pub fn solve(map: &Dungeon, locks: u32) {
    assert_eq!(map.locks.len(), locks as usize);
    for (opened, lock) in map.locks.iter().enumerate() {
        let reached = walk(map, map.start, |at, _| !map.locks[opened..].iter().any(|lock| lock.door == at));
        assert!(
            reached.iter().any(|(at, _)| *at == lock.key)
                && reached.iter().any(|(at, _)| beside(*at).contains(&lock.door)),
            "lock {opened}"
        );
        let around = walk(map, map.start, |at, _| at != lock.door);
        assert!(
            beside(lock.door).iter().any(|next| map.tiles[index(map, *next)] != Tile::Solid
                && !around.iter().any(|(at, _)| at == next))
        );
        assert!(map.doors.contains(&lock.door) && ![map.start, map.exit].contains(&lock.key));
    }
}

fn check(map: &Dungeon, leaves: [u32; 3], loops: u32, locks: u32) {
    check_floor(map, 3 * leaves[1]);
    check_halls(map, &check_rooms(map, leaves), loops);
    solve(map, locks);
}

#[test]
fn ten_thousand_seeds_are_connected_with_each_room_inside_its_leaf() {
    (0..10_000).into_par_iter().for_each(|seed| {
        check(world(&format!("seed = {seed}"), &["dungeon"]).dungeon().unwrap(), [6, 20, 3], 0, 0)
    });
}

#[test]
fn any_parameters_give_a_playable_dungeon_or_a_refusal_of_their_loops_and_locks() {
    let built = seeds(3000).into_par_iter().filter(|seed| {
        let mut roll = dice(*seed);
        let min_room = roll(1, 4);
        let min_leaf = min_room + roll(2, 5);
        let (max_leaf, hall_width) = (2 * min_leaf - 1 + roll(0, 2) * roll(0, 9), roll(1, min_leaf - 2));
        let [width, height] = [0; 2].map(|_| min_leaf + roll(0, 3) * roll(0, 30));
        let ([loops, locks], chance) = ([0; 2].map(|_| roll(0, 1) * roll(0, 5)), f64::from(roll(0, 4)) / 4.0);
        let step = format!(
            "dungeon width={width} height={height} min_leaf={min_leaf} max_leaf={max_leaf} min_room={min_room} \
             hall_width={hall_width} split_chance={chance} loops={loops} locks={locks}"
        );
        match step.parse::<Step>().and_then(|_| World::run(&recipe(&format!("seed = {seed}"), &[&step]), &Backend::Cpu)) {
            Ok(world) => {
                let checked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(world.dungeon().unwrap(), [min_leaf, max_leaf, min_room], loops, locks)));
                assert!(checked.is_ok(), "seed {seed}: {step}");
                true
            }
            Err(error) => {
                let roomy = width.min(height) > 3 * max_leaf;
                assert!(matches!(error, Error::Input(_)) && loops + locks > 0 && !roomy, "seed {seed}: {step}: {error}");
                false
            }
        }
    });
    assert!(built.count() as u64 > seeds(3000).end / 2);
}

#[test]
fn any_parameters_give_one_cave() {
    seeds(1500).into_par_iter().for_each(|seed| {
        let mut roll = dice(seed);
        let ([width, height], density) = ([0; 2].map(|_| 12 + roll(0, 2) * roll(0, 30)), f64::from(roll(0, 10) + roll(0, 10)) / 20.0);
        let [death, birth, steps, least, wide] = [roll(0, 9), roll(0, 8), roll(0, 6), roll(1, 20), roll(1, 4)];
        let pockets = ["join", "remove"][roll(0, 1) as usize];
        let step = format!("cave width={width} height={height} density={density} death_limit={death} birth_limit={birth} steps={steps} min_pocket={least} hall_width={wide} pockets={pockets}");
        let world = world(&format!("seed = {seed}"), &[&step]);
        let map = world.dungeon().unwrap();
        check_floor(map, 0);
        assert!(map.leaves.is_empty() && map.tiles.iter().filter(|tile| **tile == Tile::Room).count() >= 16, "{step}");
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
    let blocks = |width: u32| {
        let map = map(&format!("min_leaf=12 max_leaf=24 hall_width={width}"));
        tiles(&Rect { x: 0, y: 0, w: 78, h: 48 })
            .filter(|[x, y]| {
                tiles(&Rect { x: *x, y: *y, w: 3, h: 3 }).all(|at| map.tiles[index(&map, at)] == Tile::Hall)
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
