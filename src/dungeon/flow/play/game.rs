//! The rules by which a player moves over a flow's graph.

use std::collections::HashMap;

use crate::base::{Error, Result};
use crate::dungeon::flow::graph::Flow;
use crate::dungeon::flow::syntax::quoted;
use crate::dungeon::flow::wording::{link_text, listed};

/// A set of *items*, a bit for each. The first items are the flow's keys, and the rest are its secret doors.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Bag(Vec<u64>);

impl Bag {
    pub fn has(&self, item: usize) -> bool {
        self.0[item / 64] >> (item % 64) & 1 == 1
    }

    pub fn add(&mut self, item: usize) {
        self.0[item / 64] |= 1 << (item % 64);
    }

    pub fn remove(&mut self, item: usize) {
        self.0[item / 64] &= !(1 << (item % 64));
    }

    /// Adds every item of another bag.
    pub fn add_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    /// Drops each item that another bag lacks.
    pub fn keep_shared(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own &= other);
    }
}

/// A passage through one link, in a direction that the link allows.
#[derive(Clone, Copy)]
pub struct Step {
    pub link: usize,
    /// The room at which the step ends.
    pub to: usize,
}

/// Which secret doors a player passes.
#[derive(Clone, Copy, PartialEq)]
pub enum Secrets {
    All,
    /// Only those that are in the bag.
    Found,
}

/// A flow, with its keys and secret doors numbered as items.
pub struct Game<'a> {
    pub flow: &'a Flow,
    /// Each key's name, and the room that holds it.
    pub keys: Vec<(&'a str, usize)>,
    /// For each room, the keys that lie in it.
    pub keys_in: Vec<Vec<usize>>,
    /// For each room, the steps that lead out of it.
    pub steps: Vec<Vec<Step>>,
    /// For each link, the keys that it needs.
    pub needs: Vec<Vec<usize>>,
    /// For each link that is secret, its item.
    pub secret_items: Vec<Option<usize>>,
    item_count: usize,
}

/// All that a player can reach who picks up every key, and can always walk back.
pub struct Tour {
    /// The rooms, in the order in which they are entered.
    pub order: Vec<usize>,
    /// For each room, whether it is in `order`.
    pub is_entered: Vec<bool>,
    /// For each key that was not found, the steps that wait for it.
    pub waiting: Vec<Vec<Step>>,
}

impl<'a> Game<'a> {
    /// Numbers a flow's items. It refuses a lock whose key is in no room.
    pub fn new(flow: &'a Flow) -> Result<Self> {
        let mut keys = Vec::new();
        let mut keys_in = Vec::new();
        for (index, room) in flow.rooms.iter().enumerate() {
            keys_in.push(Vec::from_iter(keys.len()..keys.len() + room.keys.len()));
            keys.extend(room.keys.iter().map(|name| (name.as_str(), index)));
        }
        let key_of_name: HashMap<&str, usize> = keys.iter().map(|(name, _)| *name).zip(0..).collect();
        let mut game = Self {
            flow,
            item_count: keys.len(),
            keys,
            keys_in,
            steps: vec![Vec::new(); flow.rooms.len()],
            needs: Vec::new(),
            secret_items: Vec::new(),
        };
        for (index, link) in flow.links.iter().enumerate() {
            let [first, second] = link.rooms;
            game.steps[first].push(Step { link: index, to: second });
            if !link.gate.is_one_way {
                game.steps[second].push(Step { link: index, to: first });
            }
            let mut needs = Vec::new();
            for name in &link.gate.keys {
                let Some(key) = key_of_name.get(name.as_str()) else {
                    return Err(game.no_such_key(name, index));
                };
                needs.push(*key);
            }
            game.needs.push(needs);
            game.secret_items.push(link.gate.is_secret.then_some(game.item_count));
            game.item_count += usize::from(link.gate.is_secret);
        }
        Ok(game)
    }

    /// The error for a link that needs a key which no room holds.
    fn no_such_key(&self, name: &str, link: usize) -> Error {
        let keys = match self.keys[..] {
            [] => String::new(),
            _ => format!(" (the rooms hold {})", listed(self.keys.iter().map(|(name, _)| name))),
        };
        let link = link_text(self.flow, link);
        let remedy = format!("correct the name, or write [key={}] after a room's name", quoted(name));
        Error::input(format!("`{link}` needs the key `{name}`, which is in no room{keys}: {remedy}"))
    }

    pub fn empty_bag(&self) -> Bag {
        Bag(vec![0; self.item_count.div_ceil(64)])
    }

    pub fn bag_of_every_key(&self) -> Bag {
        let mut bag = self.empty_bag();
        (0..self.keys.len()).for_each(|key| bag.add(key));
        bag
    }

    pub fn bag_of_every_item(&self) -> Bag {
        let mut bag = self.empty_bag();
        (0..self.item_count).for_each(|item| bag.add(item));
        bag
    }

    /// The keys that some lock needs.
    pub fn needed_keys(&self) -> Bag {
        let mut bag = self.empty_bag();
        self.needs.iter().flatten().for_each(|key| bag.add(*key));
        bag
    }

    /// The first key that a link needs and a bag lacks.
    pub fn missing_key(&self, link: usize, bag: &Bag) -> Option<usize> {
        self.needs[link].iter().copied().find(|key| !bag.has(*key))
    }

    /// Searches from a room, breadth first. A step that lacks a key is taken as soon as that key is found.
    pub fn tour(&self, from: usize, mut bag: Bag, secrets: Secrets) -> Tour {
        let mut tour = Tour {
            order: vec![from],
            is_entered: vec![false; self.steps.len()],
            waiting: vec![Vec::new(); self.keys.len()],
        };
        tour.is_entered[from] = true;
        let mut steps = Vec::new();
        let mut searched = 0;
        while let Some(&room) = tour.order.get(searched) {
            searched += 1;
            steps.extend(&self.steps[room]);
            for &key in &self.keys_in[room] {
                bag.add(key);
                steps.append(&mut tour.waiting[key]);
            }
            for step @ Step { link, to } in steps.drain(..) {
                let is_hidden =
                    secrets == Secrets::Found && self.secret_items[link].is_some_and(|item| !bag.has(item));
                if is_hidden || tour.is_entered[to] {
                    continue;
                }
                if let Some(key) = self.missing_key(link, &bag) {
                    tour.waiting[key].push(step);
                } else {
                    tour.is_entered[to] = true;
                    tour.order.push(to);
                }
            }
        }
        tour
    }
}
