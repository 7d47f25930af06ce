//! Checks that a prefab, which is a room drawn by hand, stands in the map as it was drawn.
//!
//! In a prefab's text `#` is a wall, `+` is a possible door and `_` is outside the prefab. Any other sign is floor:
//! `<` marks the start, `>` the exit, and a letter an object.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use terrakiln::{Dungeon, Prefab, Tile};

use super::entries;
use super::walking::{Place, beside, tile_at, tiles};

/// Each sign of the text in a prefab's `entry`, at its place in the map once it is mirrored and turned as `prefab` says.
fn placed_signs(entry: &Value, prefab: &Prefab) -> BTreeMap<Place, char> {
    let may_turn = entry["turn"] != false;
    let may_mirror = entry["mirror"].as_bool().unwrap_or(may_turn);
    assert!(may_turn || prefab.turns == 0, "{entry} is turned");
    assert!(may_mirror || !prefab.mirrored, "{entry} is mirrored");

    let text = entry["map"].as_str().unwrap();
    let mut rows: Vec<Vec<char>> = text.lines().map(|row| row.chars().collect()).collect();
    if prefab.mirrored {
        for row in &mut rows {
            row.reverse();
        }
    }
    for _ in 0..prefab.turns {
        // A quarter turn clockwise makes each column, read from the bottom, a row.
        rows = (0..rows[0].len()).map(|x| rows.iter().rev().map(|row| row[x]).collect()).collect();
    }
    assert_eq!([prefab.area.w, prefab.area.h], [rows[0].len() as u32, rows.len() as u32]);
    tiles(&prefab.area).zip(rows.concat()).filter(|(_, sign)| *sign != '_').collect()
}

/// Checks the map's tile under each sign, and returns the number of doors that lead out of the prefab.
fn check_tiles(map: &Dungeon, signs: &BTreeMap<Place, char>) -> usize {
    let mut entrances = 0;
    for (&at, sign) in signs {
        let tile = tile_at(map, at);
        match sign {
            '#' => assert_eq!(tile, Tile::Solid, "a wall at {at:?}"),
            '+' => {
                let is_outer = at.contains(&0) || beside(at).iter().any(|next| !signs.contains_key(next));
                // An outer door that no hall needs is walled up.
                assert!(tile == Tile::Door || (tile == Tile::Solid && is_outer), "a door at {at:?}");
                if tile == Tile::Door && is_outer {
                    let is_way_out =
                        |next: &Place| !signs.contains_key(next) && tile_at(map, *next) != Tile::Solid;
                    assert!(beside(at).iter().any(is_way_out), "the door at {at:?} leads nowhere");
                    entrances += 1;
                }
            }
            _ => assert_eq!(tile, Tile::Room, "floor at {at:?}"),
        }
    }
    entrances
}

/// Checks the map's prefab at index `number` against its `entry` in the step's list.
pub fn check_prefab(map: &Dungeon, entry: &Value, number: usize) {
    let signs = placed_signs(entry, &map.prefabs[number]);
    let entrances = check_tiles(map, &signs);
    assert!(entrances > 0 || map.rooms.len() == 1, "{entry} has no way in");

    let mut marked_objects = BTreeSet::new();
    for (at, sign) in &signs {
        if let Some(object) = entries(entry, "objects").find(|object| object["mark"] == sign.to_string()) {
            marked_objects.insert((object["name"].as_str().unwrap(), *at));
        }
    }
    let own_things = map.things.iter().filter(|thing| thing.prefab == Some(number as u32));
    assert_eq!(marked_objects, own_things.map(|thing| (&*thing.name, thing.at)).collect());

    // Stairs are on their mark if the text has one, and otherwise anywhere in the prefab.
    let holds_stairs = |at: Place, mark: char| {
        let has_mark = signs.values().any(|sign| *sign == mark);
        signs.get(&at).is_some_and(|sign| *sign == mark || !has_mark)
    };
    match entry["where"].as_str() {
        Some("start") => assert!(holds_stairs(map.start, '<'), "{entry}"),
        Some("exit") => assert!(holds_stairs(map.exit, '>'), "{entry}"),
        Some("dead_end") => assert_eq!(entrances, 1, "{entry}"),
        _ => {}
    }
}
