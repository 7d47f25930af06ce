//! Checks a floor against what was asked for, from its tiles, with none of the generator's code.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use terrakiln::{Dungeon, Prefab, Tile};

use crate::dungeons::{Place, beside, index, solve, tiles, walk};

fn entries<'a>(asked: &'a Value, list: &str) -> impl Iterator<Item = &'a Value> {
    asked[list].as_array().into_iter().flatten()
}

fn count_on(entry: &Value, floor: usize, lowest: usize) -> usize {
    let floors = &entry["floors"];
    let given =
        [(0, 1), (1, -1)].map(|(end, usual)| floors.as_i64().or(floors[end].as_i64()).unwrap_or(usual));
    let [first, last] = given.map(|end| if end < 0 { lowest as i64 + 1 + end } else { end } as usize);
    let grown = || {
        entry["count"].as_f64().unwrap_or(1.0)
            + entry["per_floor"].as_f64().unwrap_or(0.0) * (floor - first) as f64
    };
    let mut floors = (first..=last).step_by(entry["every"].as_u64().unwrap_or(1) as usize);
    if floors.any(|each| each == floor) { grown() as usize } else { 0 }
}

/// Each character of a prefab's text, at its place in the map.
fn drawn(entry: &Value, prefab: &Prefab) -> Vec<(Place, char)> {
    let mut rows =
        Vec::from_iter(entry["map"].as_str().unwrap().lines().map(|row| Vec::from_iter(row.chars())));
    let may_turn = entry["turn"] != false;
    assert!(
        (may_turn || prefab.turns == 0)
            && (entry["mirror"].as_bool().unwrap_or(may_turn) || !prefab.mirrored)
    );
    rows.iter_mut().filter(|_| prefab.mirrored).for_each(|row| row.reverse());
    for _ in 0..prefab.turns {
        rows = (0..rows[0].len()).map(|x| rows.iter().rev().map(|row| row[x]).collect()).collect();
    }
    assert_eq!([prefab.area.w, prefab.area.h], [rows[0].len() as u32, rows.len() as u32]);
    tiles(&prefab.area).zip(rows.concat()).filter(|(_, sign)| *sign != '_').collect()
}

/// Says how many doors lead out of it.
fn check_prefab(map: &Dungeon, entry: &Value, number: usize) -> usize {
    let drawn = BTreeMap::from_iter(drawn(entry, &map.prefabs[number]));
    let (mut objects, mut entered) = (BTreeSet::new(), 0);
    for (at, sign) in &drawn {
        let tile = map.tiles[index(map, *at)];
        let is_outer = || at.contains(&0) || beside(*at).iter().any(|next| !drawn.contains_key(next));
        match sign {
            '#' => assert_eq!(tile, Tile::Solid, "a wall at {at:?}"),
            '+' => assert!(tile == Tile::Door || (tile == Tile::Solid && is_outer()), "a door at {at:?}"),
            _ => assert_eq!(tile, Tile::Room, "floor at {at:?}"),
        }
        if *sign == '+' && tile == Tile::Door && is_outer() {
            entered += 1;
            assert!(
                beside(*at)
                    .iter()
                    .any(|next| !drawn.contains_key(next) && map.tiles[index(map, *next)] != Tile::Solid)
            );
        }
        let object = entries(entry, "objects").find(|object| object["mark"] == sign.to_string());
        objects.extend(object.map(|object| (object["name"].as_str().unwrap(), *at)));
    }
    let brought = map.things.iter().filter(|thing| thing.prefab == Some(number as u32));
    assert_eq!(objects, brought.map(|thing| (&*thing.name, thing.at)).collect());
    let holds = |at: Place, sign: char| {
        drawn.get(&at).is_some_and(|own| *own == sign || !drawn.values().any(|other| *other == sign))
    };
    match entry["where"].as_str() {
        Some("start") => assert!(holds(map.start, '<')),
        Some("exit") => assert!(holds(map.exit, '>')),
        Some("dead_end") => assert_eq!(entered, 1),
        _ => {}
    }
    entered
}

/// The room of each tile of floor, and the rooms that each hall touches, by a tile of it.
struct Rooms {
    at: Vec<Option<u32>>,
    halls: BTreeMap<Place, Vec<u32>>,
    links: BTreeSet<Vec<u32>>,
}

impl Rooms {
    fn of(map: &Dungeon, loops: usize) -> Self {
        let mut at = vec![None; map.tiles.len()];
        for (number, room) in (0..).zip(&map.rooms) {
            tiles(room).filter(|place| map.tiles[index(map, *place)] == Tile::Room).for_each(|place| {
                assert!(at[index(map, place)].replace(number).is_none());
            });
        }
        let mut halls = BTreeMap::new();
        for door in &map.doors {
            if !halls.contains_key(door) {
                let hall = walk(map, *door, |_, tile| tile != Tile::Room);
                let touched = hall
                    .iter()
                    .flat_map(|(place, _)| beside(*place).map(|next| (*place, at[index(map, next)])));
                let touched = Vec::from_iter(touched.filter_map(|(place, room)| Some((place, room?))));
                assert!(
                    touched
                        .iter()
                        .all(|(place, _)| hall.len() == 2 || map.tiles[index(map, *place)] == Tile::Door)
                );
                let rooms = Vec::from_iter(BTreeSet::from_iter(touched.iter().map(|(_, room)| *room)));
                halls.extend(hall.iter().map(|(place, _)| (*place, rooms.clone())));
            }
        }
        let links = BTreeSet::from_iter(halls.values().filter(|rooms| rooms.len() > 1).cloned());
        assert_eq!(links, map.links.iter().map(|[a, b]| vec![*a.min(b), *a.max(b)]).collect());
        assert_eq!((links.len(), map.links.len()), (map.rooms.len() - 1 + loops, links.len()));
        Self { at, halls, links }
    }

    fn neighbours(&self, room: u32) -> Vec<u32> {
        self.links.iter().filter(|link| link.contains(&room)).map(|link| link[0] + link[1] - room).collect()
    }
}

/// `asked` is the step, and `floor` counts from 1.
pub fn check(map: &Dungeon, asked: &Value, floor: usize) {
    let number = |key: &str| asked[key].as_u64().unwrap_or(0) as usize;
    let order = walk(map, map.start, |_, _| true);
    let (longest, steps) = (order[order.len() - 1].1, BTreeMap::from_iter(order));
    let tile = |at: Place| map.tiles[index(map, at)];
    assert_eq!(
        steps.len(),
        map.tiles.iter().filter(|tile| **tile != Tile::Solid).count(),
        "the floor is split"
    );
    let doors = steps.keys().filter(|at| tile(**at) == Tile::Door);
    assert!(doors.clone().eq(BTreeSet::from_iter(&map.doors)) && doors.count() == map.doors.len());
    solve(map, number("locks") as u32);

    let keys = map.locks.iter().map(|lock| lock.key);
    let standing =
        Vec::from_iter(map.things.iter().map(|thing| thing.at).chain(keys).chain([map.start, map.exit]));
    assert!(standing.iter().all(|at| matches!(tile(*at), Tile::Room | Tile::Hall)));
    assert_eq!(BTreeSet::from_iter(&standing).len(), standing.len(), "two things share a tile");

    for entry in entries(asked, "prefabs") {
        let placed =
            Vec::from_iter((0..map.prefabs.len()).filter(|each| entry["name"] == map.prefabs[*each].name));
        assert_eq!(placed.len(), count_on(entry, floor, number("floors").max(1)), "{entry}");
        assert!(placed.into_iter().all(|each| check_prefab(map, entry, each) > 0 || map.rooms.len() == 1));
    }
    let rooms = (!map.rooms.is_empty()).then(|| Rooms::of(map, number("loops")));
    for entry in entries(asked, "things") {
        let placed = Vec::from_iter(
            map.things.iter().filter(|thing| thing.prefab.is_none() && entry["name"] == thing.name),
        );
        assert_eq!(placed.len(), count_on(entry, floor, number("floors").max(1)), "{entry}");
        let [least, most] = [0, 1].map(|end| entry["depth"][end].as_f64().unwrap_or(end as f64));
        for at in placed.iter().map(|thing| thing.at) {
            assert!(
                (least..=most).contains(&(f64::from(steps[&at]) / f64::from(longest))),
                "{entry} at {at:?}"
            );
            let walls = beside(at).map(|next| tile(next) == Tile::Solid);
            let room = |at: Place| rooms.as_ref().and_then(|rooms| rooms.at[index(map, at)]);
            let is_there = match (entry["where"].as_str().unwrap_or("any"), &rooms) {
                ("hall", _) => tile(at) == Tile::Hall,
                ("wall", _) => walls.contains(&true),
                ("corner", _) => (walls[0] || walls[1]) && (walls[2] || walls[3]),
                ("start", Some(_)) => room(at) == room(map.start),
                ("exit", Some(_)) => room(at) == room(map.exit),
                ("dead_end", Some(rooms)) => {
                    rooms.neighbours(room(at).unwrap()).len() == 1
                        && ![room(map.start), room(map.exit)].contains(&room(at))
                }
                ("start", None) => steps[&at] <= 4,
                ("dead_end", None) => beside(at).iter().all(|next| steps.get(next) < steps.get(&at)),
                _ => tile(at) == Tile::Room,
            };
            assert!(is_there, "{entry} at {at:?}");
        }
    }
    let Some(rooms) = rooms else { return };
    for lock in map.locks.iter().filter(|_| asked["keys"] == "far") {
        let room = rooms.at[index(map, lock.key)].unwrap();
        assert!(
            rooms.halls[&lock.door].iter().all(|end| *end != room && !rooms.neighbours(*end).contains(&room)),
            "{lock:?}"
        );
    }
    for (room, found) in (0..).zip(map.roles()) {
        let nearest = steps
            .iter()
            .filter(|(at, _)| rooms.at[index(map, **at)] == Some(room))
            .map(|(_, steps)| *steps)
            .min();
        assert!((found.depth - f64::from(nearest.unwrap()) / f64::from(longest)).abs() < 6e-4);
        let is = [map.start, map.exit].map(|at| rooms.at[index(map, at)] == Some(room));
        let role = json!(found.role);
        match (is, rooms.neighbours(room).len()) {
            ([true, _], _) => assert_eq!(role, "start"),
            ([_, true], _) => assert_eq!(role, "exit"),
            (_, 1) => assert_eq!(role, "dead_end"),
            // With no loops, the path is what cannot be walked around.
            _ if number("loops") == 0 && map.prefabs.is_empty() => {
                let around = walk(map, map.start, |at, _| rooms.at[index(map, at)] != Some(room));
                assert_eq!(role, if around.iter().any(|(at, _)| *at == map.exit) { "side" } else { "path" });
            }
            _ => assert!(role == "path" || role == "side"),
        }
    }
}
