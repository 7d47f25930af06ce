//! Small graphs with any links and any gates. terrakiln must refuse just those that brute force finds at fault.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde_json::json;

use super::{built_at_any_size, check_world};
use crate::flow_checker::game::Game;
use crate::flow_checker::planarity::is_planar;
use crate::random_flows::{Dice, Flow, Gate, Link};
use crate::support::seeds;

const KEYS: [&str; 4] = ["amber", "bone", "coral", "dusk"];
/// The most secret doors, so that with the keys they are few enough for every state to be searched.
const MOST_SECRETS: usize = 4;
/// Every graph that is not planar has at least this many rooms at fault.
const ROOMS_OF_K5: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    LockWithNoKey,
    RoomCannotBeEntered,
    ExitNeedsSecret,
    Strands,
    NotPlanar,
}

fn arbitrary_gate(key_count: usize, rarity: usize, dice: &mut Dice) -> Gate {
    let mut gate =
        Gate { is_secret: dice.one_in(2 * rarity), is_one_way: dice.one_in(rarity), ..Gate::default() };
    while gate.lock.len() < key_count && dice.one_in(rarity) {
        gate.lock.insert(dice.pick(&KEYS[..key_count]).into());
    }
    gate
}

/// A flow from `start`, which is its first room, to `exit`, which is its second.
fn arbitrary_flow(dice: &mut Dice) -> Flow {
    let room_count = dice.between(2, 9);
    let mut flow = Flow { rooms: vec!["start".into(), "exit".into()], ..Flow::default() };
    flow.rooms.extend((2..room_count).map(|room| format!("room{room}")));
    let key_count = dice.between(0, KEYS.len());
    for key in &KEYS[..key_count] {
        if !dice.one_in(20) {
            flow.keys.push((key.to_string(), dice.below(room_count)));
        }
    }
    let mut pairs = Vec::from_iter((0..room_count).flat_map(|a| (0..a).map(move |b| [a, b])));
    dice.shuffle(&mut pairs);
    let links_per_room = dice.pick(&[1, 2, 3]);
    pairs.truncate(dice.between(room_count - 1, links_per_room * room_count));
    let rarity = dice.between(2, 6);
    for mut rooms in pairs {
        dice.shuffle(&mut rooms);
        let mut gate = arbitrary_gate(key_count, rarity, dice);
        gate.is_secret &= flow.links.iter().filter(|link| link.gate.is_secret).count() < MOST_SECRETS;
        flow.links.push(Link { rooms, gate });
    }
    flow
}

/// Each fault that a flow has, with the names of the rooms or keys that have it.
fn faults_of(flow: &Flow) -> BTreeMap<Fault, BTreeSet<&String>> {
    let room_count = flow.rooms.len();
    let game = Game {
        place_count: room_count,
        start: 0,
        exit: 1,
        keys: flow.keys.clone(),
        links: flow.links.clone(),
    };
    let unreached = |finds_secrets: bool| {
        let rooms = flow.rooms.iter().zip(game.places_reached(finds_secrets));
        BTreeSet::from_iter(rooms.filter(|(_, is_reached)| !is_reached).map(|(name, _)| name))
    };
    let wanted_keys = flow.links.iter().flat_map(|link| &link.gate.lock);
    let mut faults = BTreeMap::from([
        (
            Fault::LockWithNoKey,
            wanted_keys.filter(|name| flow.keys.iter().all(|key| key.0 != **name)).collect(),
        ),
        (Fault::RoomCannotBeEntered, unreached(true)),
    ]);
    if game.places_reached(false)[game.exit] {
        faults.insert(
            Fault::Strands,
            game.stranding_places().into_iter().map(|room| &flow.rooms[room]).collect(),
        );
    } else {
        faults.insert(Fault::ExitNeedsSecret, unreached(false));
    }
    if !is_planar(room_count, flow.links.iter().map(|link| link.rooms)) {
        faults.insert(Fault::NotPlanar, flow.rooms.iter().collect());
    }
    faults.retain(|_, names| !names.is_empty());
    faults
}

/// Tries one arbitrary flow, and returns its faults.
fn try_arbitrary_flow(seed: u64) -> Vec<Fault> {
    let flow = arbitrary_flow(&mut Dice::new(seed));
    let faults = faults_of(&flow);
    let mut step = json!({ "op": "dungeon", "flow": flow.text(), "width": 50, "height": 36 });
    match built_at_any_size(seed, &mut step) {
        Ok(mut world) => {
            assert!(faults.is_empty(), "seed {seed} was built, with the faults {faults:?}:\n{}", flow.text());
            check_world(&mut world, &step, &flow);
        }
        Err(error) => {
            let problem = error.problem().unwrap();
            // A message quotes a name alone, or within a link such as `a -[lock=red]-> b`.
            let quoted = problem.message().split('`').skip(1).step_by(2);
            let words =
                BTreeSet::from_iter(quoted.flat_map(|text| text.split(|sign: char| !sign.is_alphanumeric())));
            let names_a_fault = faults.iter().any(|(fault, names)| {
                let named = names.iter().filter(|name| words.contains(name.as_str()));
                named.count() >= if *fault == Fault::NotPlanar { ROOMS_OF_K5 } else { 1 }
            });
            assert!(names_a_fault, "seed {seed}: {error}\nThe faults are {faults:?}:\n{}", flow.text());
            assert_eq!(problem.parameter(), Some("flow"), "{error}");
        }
    }
    faults.into_keys().collect()
}

#[test]
fn just_the_flows_that_are_at_fault_are_refused_and_by_name() {
    let outcomes: BTreeSet<_> = seeds(2000).into_par_iter().map(try_arbitrary_flow).collect();
    assert!(outcomes.contains(&Vec::new()), "no flow was sound");
    // Where a flow has several faults, any one of them may be refused. So each must also have come up alone.
    for fault in [
        Fault::LockWithNoKey,
        Fault::RoomCannotBeEntered,
        Fault::ExitNeedsSecret,
        Fault::Strands,
        Fault::NotPlanar,
    ] {
        assert!(outcomes.contains(&vec![fault]), "no flow had only the fault {fault:?}");
    }
}
