//! Proves, on a flow's graph, that it can be played.
//!
//! The player walks from room to room with a *bag*, which holds the keys that were picked up and the secret doors that
//! were found. Nothing ever leaves the bag. The player may walk past a key, and may never find a secret door.
//!
//! With no one-way door, every step can be taken back, so one search that picks up all it meets settles everything.
//! `one_way` has the further checks that one-way doors need.

mod game;
mod one_way;

use game::{Bag, Game, Secrets, Step, Tour};

use super::graph::Flow;
use super::wording::{link_text, listed};
use crate::base::{Result, refuse};

/// Where play on a flow starts and ends, and the order in which its rooms open. Rooms are indices into the flow's.
pub struct Course {
    pub start: usize,
    pub exit: usize,
    /// For each room, the number of rooms that a player who searches everywhere enters before it.
    pub ranks: Vec<usize>,
}

impl Course {
    /// Works out the course of a flow, or refuses the flow with the rooms and keys that keep it from being played.
    pub fn of(flow: &Flow) -> Result<Self> {
        let game = Game::new(flow)?;
        let start = flow.room_named("start").unwrap_or(0);
        let thorough = game.tour(start, game.empty_bag(), Secrets::All);
        check_every_room_is_entered(&game, &thorough)?;

        let plain = game.tour(start, game.empty_bag(), Secrets::Found);
        let last_entered = plain.order[1..].last().unwrap_or(&thorough.order[1]);
        let exit = flow.room_named("exit").unwrap_or(*last_entered);
        if exit == start {
            refuse!("`exit` is named first, which makes it the start too: name the first room `start`");
        }
        check_no_secret_is_needed(&game, &plain, exit)?;
        if flow.links.iter().any(|link| link.gate.is_one_way) {
            one_way::check_no_stranding(&game, start, exit)?;
            one_way::check_keys_can_be_carried(&game, start)?;
        }

        let mut ranks = vec![0; flow.rooms.len()];
        for (rank, room) in thorough.order.into_iter().enumerate() {
            ranks[room] = rank;
        }
        Ok(Self { start, exit, ranks })
    }
}

/// A clause for each key that a tour stopped at a lock for, which says where the key is.
fn missing_keys(game: &Game, tour: &Tour, is_at_fault: impl Fn(&Step) -> bool) -> Vec<String> {
    let flow = game.flow;
    let mut clauses = Vec::new();
    for (key, waiting) in tour.waiting.iter().enumerate() {
        if let Some(step) = waiting.iter().find(|step| !tour.is_entered[step.to] && is_at_fault(step)) {
            let (name, room) = game.keys[key];
            let link = link_text(flow, step.link);
            clauses.push(format!("`{link}` needs the key `{name}`, which is in `{}`", flow.rooms[room].name));
        }
    }
    clauses
}

/// Refuses a flow with a room that even a `thorough` tour, through every secret door, does not enter.
fn check_every_room_is_entered(game: &Game, thorough: &Tour) -> Result<()> {
    let flow = game.flow;
    if thorough.order.len() == flow.rooms.len() {
        return Ok(());
    }
    // A room that even all the keys would not open is the first thing to mend.
    let with_every_key = game.tour(thorough.order[0], game.bag_of_every_key(), Secrets::All);
    let tour = if with_every_key.order.len() < flow.rooms.len() { &with_every_key } else { thorough };
    let missed = (0..flow.rooms.len()).filter(|room| !tour.is_entered[*room]);
    let missed = listed(missed.map(|room| &flow.rooms[room].name));
    let start = &flow.rooms[thorough.order[0]].name;
    let is_wrong_way =
        |link: &usize| flow.links[*link].rooms.map(|room| tour.is_entered[room]) == [false, true];
    let reason = match missing_keys(game, tour, |_| true)[..] {
        [] => match (0..flow.links.len()).find(is_wrong_way) {
            Some(link) => format!("`{}` opens only from the other side", link_text(flow, link)),
            None => "no link leads there".into(),
        },
        [ref only] => format!("{only}, and so cannot be fetched first"),
        [ref first, ref second, ..] => format!("{first}; {second}; and neither can be fetched first"),
    };
    refuse!("the flow cannot be solved, since {missed} cannot be reached from `{start}`: {reason}")
}

/// Refuses a flow whose exit is not entered by the `plain` tour, which finds no secret door.
fn check_no_secret_is_needed(game: &Game, plain: &Tour, exit: usize) -> Result<()> {
    let flow = game.flow;
    if plain.is_entered[exit] {
        return Ok(());
    }
    let start = plain.order[0];
    let (secrets, found) = needed_secrets(game, start, exit);
    let secrets = listed(secrets.into_iter().map(|link| link_text(flow, link)));
    let reason = if game.tour(start, game.bag_of_every_key(), Secrets::Found).is_entered[exit] {
        // The keys at fault are those that the needed secrets lead to, and that open a way to the exit.
        let with_secrets = game.tour(start, found, Secrets::Found);
        let opens_way = |step: &Step| {
            with_secrets.is_entered[step.to]
                && game.tour(step.to, game.bag_of_every_key(), Secrets::Found).is_entered[exit]
        };
        let key = missing_keys(game, plain, opens_way).into_iter().next();
        let key = key.unwrap_or_else(|| "a key is needed".into());
        format!("{key}, and that cannot be reached without {secrets}")
    } else {
        format!("`{}` cannot be reached without {secrets}", flow.rooms[exit].name)
    };
    refuse!("the flow cannot be solved by a player who finds no secret door: {reason}")
}

/// Some secret links that are enough to reach the exit, and of which none can be done without. Also returns a bag
/// that holds just them.
fn needed_secrets(game: &Game, start: usize, exit: usize) -> (Vec<usize>, Bag) {
    let secrets = game.secret_items.iter().enumerate().filter_map(|(link, item)| Some((link, (*item)?)));
    let mut found = game.empty_bag();
    secrets.clone().for_each(|(_, item)| found.add(item));
    let mut needed = Vec::new();
    for (link, item) in secrets {
        found.remove(item);
        if !game.tour(start, found.clone(), Secrets::Found).is_entered[exit] {
            found.add(item);
            needed.push(link);
        }
    }
    (needed, found)
}
