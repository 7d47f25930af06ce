//! Flows as plain data, and random ones that can be solved and lie flat. The tests and the benchmark share them.
//!
//! A *flow* is a designer's graph of rooms. A *link* joins two rooms, and its *gate* is whatever hinders the player
//! there: a lock, a secret door or a one-way door. `graphs` chooses the links, and `gates` the gates and the keys.
//! None of this uses terrakiln's own model of a flow.

mod gates;
mod graphs;

use std::collections::BTreeSet;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

pub use graphs::Family;

/// A repeatable source of random choices.
pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// A number from 0 up to `count`, which is left out.
    pub fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    /// A number from `low` to `high`, both included.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high - low + 1)
    }

    /// True once in `count` times.
    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// What hinders the player on a link. The default is an open link.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gate {
    /// The names of the keys that are all needed.
    pub lock: BTreeSet<String>,
    pub is_secret: bool,
    /// Whether it can be passed only from the link's first room to its second.
    pub is_one_way: bool,
}

#[derive(Clone, Debug)]
pub struct Link {
    /// Indices into [`Flow::rooms`].
    pub rooms: [usize; 2],
    pub gate: Gate,
}

#[derive(Clone, Debug, Default)]
pub struct Flow {
    /// The rooms' names. The player starts in the first.
    pub rooms: Vec<String>,
    pub links: Vec<Link>,
    /// Each key's name, and the index of its room.
    pub keys: Vec<(String, usize)>,
}

impl Flow {
    /// A flow of `room_count` rooms, which must be two or more. Most have rooms named `start` and `exit`, and the rest
    /// leave those to terrakiln.
    pub fn random(family: Family, room_count: usize, dice: &mut Dice) -> Self {
        let graph = family.graph(room_count, dice);
        let (mut flow, last_open_room) = gates::add_to(&graph, dice);
        if !dice.one_in(8) {
            flow.rooms[0] = "start".into();
            flow.rooms[last_open_room] = "exit".into();
        }
        // The order in which the graph was grown would be a hint of how to lay it out.
        dice.shuffle(&mut flow.links);
        for link in &mut flow.links {
            if !link.gate.is_one_way && dice.one_in(2) {
                link.rooms.reverse();
            }
        }
        flow
    }

    /// The flow as a recipe gives it: the first room, a line for each link, and a line for each room with keys.
    pub fn text(&self) -> String {
        let mut lines = vec![self.rooms[0].clone()];
        for Link { rooms: [from, to], gate } in &self.links {
            lines.push(format!("{} {} {}", self.rooms[*from], gate.text(), self.rooms[*to]));
        }
        for (room, name) in self.rooms.iter().enumerate() {
            let keys = Vec::from_iter(self.keys.iter().filter(|key| key.1 == room).map(|key| &*key.0));
            if !keys.is_empty() {
                lines.push(format!("{name}[key={}]", keys.join(",")));
            } else if !self.links.iter().any(|link| link.rooms.contains(&room)) {
                lines.push(name.clone());
            }
        }
        lines.join("\n")
    }
}

impl Gate {
    /// The gate as it is written between two rooms, such as `-[lock=red]->`.
    fn text(&self) -> String {
        let mut marks = Vec::new();
        if self.is_secret {
            marks.push("secret".to_string());
        }
        if !self.lock.is_empty() {
            marks.push(format!("lock={}", Vec::from_iter(self.lock.iter().map(String::as_str)).join(",")));
        }
        let head = if self.is_one_way { "->" } else { "-" };
        if marks.is_empty() { head.into() } else { format!("-[{}]{head}", marks.join(", ")) }
    }
}

/// The width and height that a refusal says the flow needs, if it says so.
pub fn size_named_in(message: &str) -> Option<[usize; 2]> {
    let (_, rest) = message.split_once("needs a map of ")?;
    let mut numbers = rest.split(|character: char| !character.is_ascii_digit());
    Some([numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?])
}
