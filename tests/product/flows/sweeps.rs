//! Random flows that can be solved and lie flat, built with random parameters, over many seeds.

use std::panic::catch_unwind;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::{built_at_any_size, check_world};
use crate::floors::{SHAPES, text};
use crate::flow_checker::game::Game;
use crate::flow_checker::planarity::is_planar;
use crate::random_flows::{Dice, Family, Flow};
use crate::support::seeds;

/// How many halls each of [`SHAPES`] can surely take. Two doors that stand side by side count as one.
const DOORS_OF_SHAPES: [usize; 6] = [3, 1, 1, 2, 2, 2];
const ROOM_SHAPES: [&str; 6] = ["rectangle", "round", "octagon", "cross", "ell", "pillars"];

/// Mostly a number that a designer would write out, and sometimes far more.
/// A large dense flow takes many times as long as any other to lay out, so it comes up a tenth as often.
fn random_room_count(family: Family, dice: &mut Dice) -> usize {
    match dice.below(if family == Family::Dense { 1000 } else { 100 }) {
        0 => 150,
        1..25 => dice.between(16, 40),
        _ => dice.between(2, 15),
    }
}

/// Prefabs for some of the flow's rooms, and some that are side rooms.
fn random_prefabs(flow: &Flow, dice: &mut Dice) -> Vec<Value> {
    let mut wanted = Vec::new();
    for (room, name) in flow.rooms.iter().enumerate() {
        let link_count = flow.links.iter().filter(|link| link.rooms.contains(&room)).count();
        let shape = dice.below(SHAPES.len());
        let key_count = flow.keys.iter().filter(|key| key.1 == room).count();
        // One tile is left for stairs.
        let has_floor = key_count < SHAPES[shape].matches('.').count();
        if link_count <= DOORS_OF_SHAPES[shape] && has_floor && dice.one_in(3) {
            // The rooms with the stairs may get their prefab by `where` in place of its name.
            wanted.push(match name.as_str() {
                "start" if dice.one_in(2) => ("porch", shape, "start", 1),
                "exit" if dice.one_in(2) => ("lair", shape, "exit", 1),
                name @ ("start" | "exit") => (name, shape, "any", 1),
                name => (name, shape, "any", dice.pick(&[1, 1, 1, 2])),
            });
        }
    }
    for site in ["any", "dead_end"] {
        if dice.one_in(3) {
            wanted.push((site, dice.below(SHAPES.len()), site, dice.between(1, 2)));
        }
    }
    let entry = |(name, shape, site, count): (&str, usize, &str, usize)| {
        json!({
            "name": name,
            "map": SHAPES[shape],
            "where": site,
            "count": count,
            "turn": !dice.one_in(3),
            "objects": [{ "mark": "a", "name": "own" }],
        })
    };
    wanted.into_iter().map(entry).collect()
}

fn random_things(flow: &Flow, dice: &mut Dice) -> Value {
    json!([
        { "name": "keeper", "room": dice.pick(&flow.rooms) },
        { "name": "rat", "count": dice.below(flow.rooms.len()), "depth": [0.2, 1], "per_floor": 0.5 },
        { "name": "torch", "count": dice.below(3), "where": dice.pick(&["wall", "corner", "hall", "start"]) },
    ])
}

/// A step for a flow, on a map that may be anything from far too small to roomy.
fn random_step(flow: &Flow, dice: &mut Dice) -> Value {
    let min_leaf = dice.between(5, 9);
    let roomy_side = 3 * min_leaf * (flow.rooms.len().isqrt() + 1);
    let mut step = json!({
        "op": "dungeon",
        "flow": flow.text(),
        "width": dice.between(roomy_side / 3, roomy_side),
        "height": dice.between(roomy_side / 4, roomy_side).max(min_leaf),
        "min_leaf": min_leaf,
        "max_leaf": 2 * min_leaf + dice.below(9),
        "min_room": dice.between(2, min_leaf - 2),
        "split_chance": dice.pick(&[0.0, 0.5, 0.75, 1.0]),
        "hall_width": dice.pick(&[1, 1, 2, 3]),
        "shapes": ROOM_SHAPES[..dice.between(1, ROOM_SHAPES.len())],
        "floors": dice.pick(&[1, 1, 1, 1, 2, 3]),
    });
    let loops = if dice.one_in(4) { dice.between(1, 3) } else { 0 };
    step["loops"] = loops.into();
    if dice.one_in(3) {
        // A loop takes an extra room, and on a gated link it needs another to go round.
        step["extra_rooms"] = (2 * loops + dice.below(2) * dice.between(1, flow.rooms.len())).into();
    }
    if dice.one_in(3) {
        let prefabs = random_prefabs(flow, dice);
        // If every room is a prefab, there may be no door for a side room or a loop without one more room.
        if let Some(extra_rooms) = step.get("extra_rooms").and_then(Value::as_u64)
            && prefabs.len() >= flow.rooms.len()
        {
            step["extra_rooms"] = (extra_rooms + 1).into();
        }
        step["prefabs"] = prefabs.into();
    }
    if dice.one_in(3) {
        step["things"] = random_things(flow, dice);
    }
    step
}

/// Builds and checks one random flow, and returns whether it was built. Only its things may be refused for good.
fn try_random_flow(seed: u64) -> bool {
    let dice = &mut Dice::new(seed);
    let family = dice.pick(&Family::ALL);
    let flow = Flow::random(family, random_room_count(family, dice), dice);
    let mut step = random_step(&flow, dice);
    match built_at_any_size(seed, &mut step) {
        Ok(mut world) => {
            check_world(&mut world, &step, &flow);
            true
        }
        Err(error) => {
            assert!(error.to_string().contains("the thing `"), "{error}\n{}", text(seed, &step));
            false
        }
    }
}

#[test]
fn random_flows_keep_their_promises_at_the_size_given_or_at_the_size_that_the_refusal_names() {
    let seeds = seeds(400);
    // A seed that fails does not stop the others, so that one long run finds every fault.
    let outcomes: Vec<_> =
        seeds.clone().into_par_iter().map(|seed| catch_unwind(|| try_random_flow(seed)).ok()).collect();
    let failed = Vec::from_iter(seeds.clone().filter(|seed| outcomes[*seed as usize].is_none()));
    let count = outcomes.iter().filter(|outcome| **outcome == Some(true)).count() as u64;
    println!("{count} of {} were built", seeds.end);
    assert_eq!(failed, [0; 0]);
    assert!(count * 100 >= seeds.end * 98, "{count}");
}

#[test]
fn the_random_flows_are_sound_and_have_every_kind_of_gate() {
    for family in Family::ALL {
        let flows = Vec::from_iter(seeds(100).map(|seed| Flow::random(family, 8, &mut Dice::new(seed))));
        for flow in &flows {
            let Flow { rooms, links, keys } = flow.clone();
            assert!(is_planar(rooms.len(), links.iter().map(|link| link.rooms)), "{}", flow.text());
            let exit = rooms.iter().position(|name| name == "exit").unwrap_or(0);
            let game = Game { place_count: rooms.len(), start: 0, exit, keys, links };
            assert!(!game.places_reached(true).contains(&false), "{}", flow.text());
            assert!(
                game.places_reached(false)[exit] && game.stranding_places().is_empty(),
                "{}",
                flow.text()
            );
        }
        let gates = Vec::from_iter(flows.iter().flat_map(|flow| &flow.links).map(|link| &link.gate));
        let has_loops = flows.iter().any(|flow| flow.links.len() >= flow.rooms.len());
        assert!(gates.iter().any(|gate| gate.lock.len() > 1) && gates.iter().any(|gate| gate.is_secret));
        assert_eq!(gates.iter().any(|gate| gate.is_one_way), has_loops, "{family:?}");
    }
}
