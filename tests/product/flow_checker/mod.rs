//! Checks a floor against the flow that it was built from, using its JSON alone and none of the generator's code.
//!
//! [`check_graph`] finds which named rooms the tiles join, and through which doors, and compares that with the flow.
//! [`check_play`] knows nothing of the flow or of rooms: it plays the tiles, in the ways that `game` describes.
//! A *gated door* is one that is locked, secret or one-way.

pub mod game;
pub mod planarity;
mod survey;

use std::collections::{BTreeMap, BTreeSet};

use crate::random_flows::{Flow, Gate, Link};
use game::Game;
pub use survey::Floor;
use survey::{GatedDoor, Regions};

/// Nothing, or what is wrong with a floor.
pub type Verdict<T = ()> = Result<T, String>;

/// Fails with a formatted message unless a condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($message)+));
        }
    };
}
use require;

/// Makes both checks. `loops` is the step's parameter of that name.
pub fn check(floor: &Floor, flow: &Flow, loops: usize) -> Verdict {
    check_graph(floor, flow, loops)?;
    check_play(floor)
}

/// Checks that the floor's named rooms are joined as the flow's are and in no other way, with each gate on its link
/// and each key in its room. Up to `loops` passages may double links that have no gate.
pub fn check_graph(floor: &Floor, flow: &Flow, loops: usize) -> Verdict {
    let room_at = floor.named_rooms(&flow.rooms)?;
    check_stairs_and_keys(floor, flow, &room_at)?;
    let doors = floor.gated_doors()?;

    // A passage is a region of halls, doors and unnamed rooms. One that touches only one named room is a side branch.
    let passages = floor.regions(|tile| room_at[tile].is_none());
    let mut passage_between = BTreeMap::new();
    let mut doubles = 0;
    for (passage, rooms) in rooms_beside(floor, &passages, &room_at).into_iter().enumerate() {
        let names = Vec::from_iter(rooms.iter().map(|room| &flow.rooms[*room]));
        require!(matches!(rooms.len(), 1 | 2), "one passage joins {names:?}");
        if rooms.len() == 2 {
            let link = flow.links.iter().find(|link| link.rooms.iter().all(|room| rooms.contains(room)));
            let link =
                link.ok_or_else(|| format!("a passage joins {names:?}, which the flow does not link"))?;
            if passage_between.insert(rooms, passage).is_some() {
                doubles += 1;
                require!(doubles <= loops && link.gate == Gate::default(), "two passages join {names:?}");
            }
        }
    }
    let is_on_link =
        |door: &GatedDoor| passage_between.values().any(|each| passages.at[door.tile] == Some(*each));
    require!(doors.iter().all(is_on_link), "a gated door is on no link");

    // With the gated doors shut, each passage that has one must fall into a part for each of its rooms.
    let is_gated = floor.mask_of(&doors);
    let parts = floor.regions(|tile| room_at[tile].is_none() && !is_gated[tile]);
    let rooms_of_part = rooms_beside(floor, &parts, &room_at);
    let rooms_from = |tile: usize| match parts.at[tile] {
        Some(part) => Vec::from_iter(rooms_of_part[part].iter().copied()),
        None => Vec::from_iter(room_at[tile]),
    };
    for Link { rooms, gate } in &flow.links {
        let names = rooms.map(|room| &flow.rooms[room]);
        let passage =
            passage_between.get(&BTreeSet::from(*rooms)).ok_or(format!("nothing joins {names:?}"))?;
        let own_doors = Vec::from_iter(doors.iter().filter(|door| passages.at[door.tile] == Some(*passage)));
        require!(own_doors.len() <= 1, "several gated doors are between {names:?}");
        let found = own_doors.first().map(|door| door.gate.clone()).unwrap_or_default();
        require!(found == *gate, "the gate between {names:?} is {found:?}, and should be {gate:?}");
        if let Some(door) = own_doors.first() {
            let sides = door.sides.map(rooms_from);
            let leads_forwards = sides == [[rooms[0]], [rooms[1]]];
            let leads_backwards = sides == [[rooms[1]], [rooms[0]]];
            require!(leads_forwards || leads_backwards, "there is a way round the gate between {names:?}");
            require!(
                leads_forwards || !gate.is_one_way,
                "the door between {names:?} opens from the wrong side"
            );
        }
    }
    Ok(())
}

/// The named rooms that each region touches. `room_at` has the named room of each tile.
fn rooms_beside(floor: &Floor, regions: &Regions, room_at: &[Option<usize>]) -> Vec<BTreeSet<usize>> {
    let mut rooms = vec![BTreeSet::new(); regions.count];
    for (tile, region) in regions.at.iter().enumerate() {
        if let Some(region) = region {
            rooms[*region].extend(floor.beside(tile).into_iter().filter_map(|next| room_at[next]));
        }
    }
    rooms
}

fn check_stairs_and_keys(floor: &Floor, flow: &Flow, room_at: &[Option<usize>]) -> Verdict {
    let name_at = |place| room_at[floor.tile_at(place)].map(|room| flow.rooms[room].as_str());
    let [start, exit] = [floor.start, floor.exit].map(name_at);
    require!(start == Some(&flow.rooms[0]), "the start is in {start:?}");
    let names_exit = flow.rooms.iter().any(|name| name == "exit");
    require!(if names_exit { exit == Some("exit") } else { exit.is_some() }, "the exit is in {exit:?}");

    let mut found = Vec::from_iter(floor.keys.iter().map(|key| (&key.name, name_at(key.at))));
    let mut expected = Vec::from_iter(flow.keys.iter().map(|(key, room)| (key, Some(&*flow.rooms[*room]))));
    found.sort();
    expected.sort();
    require!(found == expected, "the keys are in {found:?}, and should be in {expected:?}");
    Ok(())
}

/// Checks that the player can reach every tile, can reach the exit without a secret door, and cannot be stranded.
/// The last is searched only if [`Game::is_small`]. In a larger game it follows from [`check_graph`], if the flow
/// strands nobody.
pub fn check_play(floor: &Floor) -> Verdict {
    let game = game_of(floor)?;
    require!(!game.places_reached(true).contains(&false), "part of the floor cannot be entered");
    require!(game.places_reached(false)[game.exit], "the exit cannot be reached without a secret door");
    if game.is_small() {
        require!(game.stranding_places().is_empty(), "a one-way door can strand the player");
    }
    Ok(())
}

/// The game whose places are the regions between the floor's gated doors.
fn game_of(floor: &Floor) -> Verdict<Game> {
    let doors = floor.gated_doors()?;
    let is_gated = floor.mask_of(&doors);
    let regions = floor.regions(|tile| !is_gated[tile]);
    let region_at = |tile: usize| regions.at[tile].ok_or("a key, a stair or a door's side is not on floor");
    let mut game = Game {
        place_count: regions.count,
        start: region_at(floor.tile_at(floor.start))?,
        exit: region_at(floor.tile_at(floor.exit))?,
        keys: Vec::new(),
        links: Vec::new(),
    };
    for key in &floor.keys {
        game.keys.push((key.name.clone(), region_at(floor.tile_at(key.at))?));
    }
    for GatedDoor { sides: [from, to], gate, .. } in doors {
        game.links.push(Link { rooms: [region_at(from)?, region_at(to)?], gate });
    }
    Ok(game)
}
