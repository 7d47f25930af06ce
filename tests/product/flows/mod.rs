//! Dungeons that follow a *flow*, which is a designer's graph of rooms, keys and gated links.
//!
//! A step is written as JSON, as in `floors.rs`, and its flow is kept beside it as the tests' own data. Each floor
//! then goes to two oracles: `flow_checker` for the flow's promises, and `floor_checker` for those of every dungeon.

mod arbitrary;
mod examples;
mod refusals;
mod spoiled;
mod sweeps;

use std::path::Path;

use serde_json::Value;
use terrakiln::formats::{self, Memory, Options};
use terrakiln::{Cause, Error, Layer, World};

use crate::floors::{built, check_all, text};
use crate::flow_checker::{self, Floor};
use crate::random_flows::{Flow, Gate, Link, size_named_in};

/// A shop, two wings with keys, and then the boss, with a secret vault.
const WINGS: &str = "start - shop - hub
hub - west[key=red], hub - east[key=blue]
hub -[lock=red,blue]- boss - exit
hub -[secret]- vault
";

/// What [`WINGS`] means.
fn wings() -> Flow {
    let links = [
        "start shop",
        "shop hub",
        "hub west",
        "hub east",
        "hub boss red blue",
        "boss exit",
        "hub vault secret",
    ];
    flow_of(&links, &[("red", "west"), ("blue", "east")])
}

/// A flow as data. Each link is words: its two rooms, and then any of `secret`, `one-way` and the names of its
/// lock's keys. Each of `keys` is a key and its room.
fn flow_of(links: &[&str], keys: &[(&str, &str)]) -> Flow {
    let mut flow = Flow::default();
    let mut index_of = |name: &str| {
        flow.rooms.iter().position(|room| room == name).unwrap_or_else(|| {
            flow.rooms.push(name.into());
            flow.rooms.len() - 1
        })
    };
    for link in links {
        let mut words = link.split(' ');
        let rooms = [(); 2].map(|()| index_of(words.next().unwrap()));
        let mut lock = std::collections::BTreeSet::from_iter(words.map(String::from));
        let gate = Gate { is_secret: lock.remove("secret"), is_one_way: lock.remove("one-way"), lock };
        flow.links.push(Link { rooms, gate });
    }
    flow.keys = keys.iter().map(|(key, room)| (key.to_string(), index_of(room))).collect();
    flow
}

/// The JSON of a world's floor with this `number`, from 1.
fn json_of(world: &mut World, number: u32) -> Vec<u8> {
    let memory = Memory::default();
    let mut options = Options::default().writing_to(&memory);
    options.floor = Some(number);
    formats::save(world, Layer::Dungeon, "floor.json", &options).unwrap();
    memory.take()[Path::new("floor.json")].to_vec()
}

/// Checks every floor of a world against the `step` that made it, whose flow is `flow`. A failure's message has the
/// whole recipe.
fn check_world(world: &mut World, step: &Value, flow: &Flow) {
    check_all(world, step);
    let seed = world.seed();
    let loops = step["loops"].as_u64().unwrap_or(0) as usize;
    for number in 1..=world.floors().count() as u32 {
        let verdict =
            Floor::read(&json_of(world, number)).and_then(|floor| flow_checker::check(&floor, flow, loops));
        verdict.unwrap_or_else(|fault| panic!("floor {number}: {fault}\n{}", text(seed, step)));
    }
    for map in world.floors() {
        // The flow's checker does not count the loops within a passage.
        let unnamed_rooms = map.rooms.len() - flow.rooms.len();
        assert_eq!(
            map.links.len(),
            flow.links.len() + unnamed_rooms + loops,
            "the loops of {}",
            text(seed, step)
        );
        if let Some(expected) = step["extra_rooms"].as_u64() {
            let side_prefabs =
                map.prefabs.iter().filter(|prefab| map.room_name(prefab.room.unwrap() as usize).is_none());
            assert_eq!(
                unnamed_rooms - side_prefabs.count(),
                expected as usize,
                "the extra rooms of {}",
                text(seed, step)
            );
        }
    }
}

/// Builds a step. If it is refused for want of room, the step is given the size that the refusal names, at which it
/// must be built.
fn built_at_any_size(seed: u64, step: &mut Value) -> Result<World, Error> {
    built(seed, step).or_else(|error| {
        let Some([width, height]) = size_named_in(&error.to_string()) else { return Err(error) };
        assert_eq!(error.problem().unwrap().cause(), Cause::DoesNotFit, "{error}");
        step["width"] = width.into();
        step["height"] = height.into();
        Ok(built(seed, step)
            .unwrap_or_else(|again| panic!("{error}\nbut then: {again}\n{}", text(seed, step))))
    })
}
