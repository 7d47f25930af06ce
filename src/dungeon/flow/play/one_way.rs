//! Checks what one-way doors can spoil: the player's way to the exit, and the carrying of keys to their locks.
//!
//! A player can always walk back to the last one-way door that was passed, and a fuller bag never does harm. So nobody
//! can be stranded if a [tour](Game::tour) reaches the exit from beyond each one-way door, with any bag that can get
//! there. There may be very many such bags, so the tour is first tried with just the items that all of them hold. Only
//! if that fails are the bags themselves searched.

use std::collections::{HashSet, VecDeque};

use super::game::{Bag, Game, Secrets, Step};
use crate::base::{Result, refuse};
use crate::dungeon::flow::wording::{link_text, listed};

/// The number of rooms that each search below may look at in all, which takes about a second.
const MAX_WORK: usize = 20_000_000;
/// Looking up and storing a bag takes about as long as looking at this many rooms.
const WORK_OF_STATE: usize = 20;

/// The items that a player must hold after a step from a room, given those that are `certain` in each room. It is
/// `None` if the room, or one with a key that the step needs, has not been reached.
fn certain_after(game: &Game, certain: &[Option<Bag>], from: usize, link: usize) -> Option<Bag> {
    let mut bag = certain[from].clone()?;
    for &key in &game.needs[link] {
        let (_, room) = game.keys[key];
        bag.add(key);
        bag.add_all(certain[room].as_ref()?);
    }
    if let Some(item) = game.secret_items[link] {
        bag.add(item);
    }
    Some(bag)
}

/// For each room, the items that are in every bag with which it can be entered.
fn certain_items(game: &Game, start: usize) -> Vec<Option<Bag>> {
    let order = game.tour(start, game.empty_bag(), Secrets::All).order;
    let mut certain = vec![None; order.len()];
    certain[start] = Some(game.empty_bag());
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &room in &order {
            for &Step { link, to } in &game.steps[room] {
                let Some(mut bag) = certain_after(game, &certain, room, link) else { continue };
                if let Some(earlier) = &certain[to] {
                    bag.keep_shared(earlier);
                }
                has_changed |= certain[to].as_ref() != Some(&bag);
                certain[to] = Some(bag);
            }
        }
    }
    certain
}

/// For each room, whether it is in a side branch that cannot change a player's fate: one with no loop, no one-way door,
/// no key that `is_needed` and neither of the `ends`.
fn idle_rooms(game: &Game, is_needed: &Bag, ends: [usize; 2]) -> Vec<bool> {
    let links = &game.flow.links;
    let mut is_idle = vec![false; game.steps.len()];
    // The number of each room's links to rooms that are not known to be idle. A one-way link counts double, for good.
    let mut link_counts = vec![0; game.steps.len()];
    for link in links {
        link.rooms.iter().for_each(|room| link_counts[*room] += if link.gate.is_one_way { 2 } else { 1 });
    }
    let mut candidates = Vec::from_iter(0..game.steps.len());
    while let Some(room) = candidates.pop() {
        let matters = ends.contains(&room) || game.keys_in[room].iter().any(|key| is_needed.has(*key));
        if link_counts[room] == 1 && !matters && !std::mem::replace(&mut is_idle[room], true) {
            for step in game.steps[room].iter().filter(|step| !is_idle[step.to]) {
                link_counts[step.to] -= 1;
                candidates.push(step.to);
            }
        }
    }
    is_idle
}

/// Refuses a flow in which a player can pass a one-way door, and then have no way to the exit but by a secret door
/// that is still to be found.
pub fn check_no_stranding(game: &Game, start: usize, exit: usize) -> Result<()> {
    let flow = game.flow;
    let reaches_exit = |room: usize, bag: Bag| game.tour(room, bag, Secrets::Found).is_entered[exit];
    let certain = certain_items(game, start);
    let is_doubtful = Vec::from_iter(flow.links.iter().enumerate().map(|(index, link)| {
        let [from, to] = link.rooms;
        link.gate.is_one_way
            && certain_after(game, &certain, from, index).is_some_and(|bag| !reaches_exit(to, bag))
    }));
    let Some(first_doubtful) = is_doubtful.iter().position(|is_doubtful| *is_doubtful) else { return Ok(()) };

    // A door beyond which even a full bag is no help needs no search.
    let every_item = game.bag_of_every_item();
    let is_trap =
        |link: &usize| is_doubtful[*link] && !reaches_exit(flow.links[*link].rooms[1], every_item.clone());
    if let Some(link) = (0..flow.links.len()).find(is_trap) {
        refuse!("{}", stranding_message(game, link, every_item, exit));
    }

    let is_needed = game.needed_keys();
    let is_idle = idle_rooms(game, &is_needed, [start, exit]);
    // Walks that pick up nothing are tried first, since the emptiest bags are the likeliest to strand.
    let mut queue = VecDeque::from([(start, game.empty_bag())]);
    let mut seen = HashSet::new();
    let mut work = 0;
    while let Some((room, bag)) = queue.pop_front() {
        if !seen.insert((room, bag.clone())) {
            continue;
        }
        for &key in game.keys_in[room].iter().filter(|key| is_needed.has(**key) && !bag.has(**key)) {
            let mut fuller = bag.clone();
            fuller.add(key);
            queue.push_back((room, fuller));
            work += WORK_OF_STATE;
        }
        for &Step { link, to } in game.steps[room]
            .iter()
            .filter(|step| !is_idle[step.to] && game.missing_key(step.link, &bag).is_none())
        {
            let mut after = bag.clone();
            if let Some(item) = game.secret_items[link] {
                after.add(item);
            }
            if is_doubtful[link] {
                work += flow.rooms.len();
                if !reaches_exit(to, after.clone()) {
                    refuse!("{}", stranding_message(game, link, after, exit));
                }
            }
            if after == bag {
                queue.push_front((to, after));
            } else {
                queue.push_back((to, after));
            }
            work += WORK_OF_STATE;
        }
        if work > MAX_WORK {
            let link = link_text(flow, first_doubtful);
            let remedy = "add a way back from beyond it, or lock it with the keys that are needed there";
            refuse!(OverLimit: "the flow has too many ways to play to prove that `{link}` strands nobody: {remedy}");
        }
    }
    Ok(())
}

/// Says how a player who passes a one-way link with this bag is stranded, and what would mend that.
fn stranding_message(game: &Game, link: usize, bag: Bag, exit: usize) -> String {
    let flow = game.flow;
    let beyond = flow.links[link].rooms[1];
    let mut with_every_key = game.bag_of_every_key();
    with_every_key.add_all(&bag);
    let exit_name = &flow.rooms[exit].name;
    let fault = if game.tour(beyond, with_every_key, Secrets::Found).is_entered[exit] {
        let waiting = game.tour(beyond, bag, Secrets::Found).waiting;
        let keys = game.keys.iter().zip(waiting).filter(|(_, steps)| !steps.is_empty());
        let keys = listed(keys.map(|((name, _), _)| name));
        format!(
            "one who passes it without {keys} cannot reach `{exit_name}`: lock it with what is needed beyond it"
        )
    } else {
        let beyond = &flow.rooms[beyond].name;
        format!("no way that is not secret leads from `{beyond}` to `{exit_name}`: add a way on")
    };
    format!(
        "the one-way door `{}` can strand the player, since {fault}, or add a way back",
        link_text(flow, link)
    )
}

/// For each room, whether it can be reached from `from` with the keys in a bag. `steps` lists each room's steps.
fn reachable(game: &Game, steps: &[Vec<Step>], from: usize, bag: &Bag) -> Vec<bool> {
    let mut is_reached = vec![false; steps.len()];
    let mut frontier = vec![from];
    while let Some(room) = frontier.pop() {
        if !std::mem::replace(&mut is_reached[room], true) {
            let open = steps[room].iter().filter(|step| game.missing_key(step.link, bag).is_none());
            frontier.extend(open.map(|step| step.to));
        }
    }
    is_reached
}

/// Refuses a flow with a room that cannot be entered, since one-way doors keep its keys from being brought to its lock.
///
/// A *region* is a set of rooms that can all be reached from one another with a bag. Picking up all of a region's keys
/// costs the player nothing, so the search need only choose the door by which each region is left.
pub fn check_keys_can_be_carried(game: &Game, start: usize) -> Result<()> {
    let rooms = &game.flow.rooms;
    let mut steps_back = vec![Vec::new(); rooms.len()];
    for (room, steps) in game.steps.iter().enumerate() {
        for step in steps {
            steps_back[step.to].push(Step { to: room, ..*step });
        }
    }
    let mut is_entered = vec![false; rooms.len()];
    let mut queue = VecDeque::from([(start, game.empty_bag())]);
    let mut seen = HashSet::new();
    let mut work = 0;
    while let Some((from, mut bag)) = queue.pop_front()
        && is_entered.contains(&false)
        && work <= MAX_WORK
    {
        let region = loop {
            work += WORK_OF_STATE + 2 * rooms.len();
            let onward = reachable(game, &game.steps, from, &bag);
            let back = reachable(game, &steps_back, from, &bag);
            let region = Vec::from_iter((0..rooms.len()).filter(|room| onward[*room] && back[*room]));
            let before = bag.clone();
            region.iter().flat_map(|room| &game.keys_in[*room]).for_each(|key| bag.add(*key));
            if bag == before {
                break region;
            }
        };
        region.iter().for_each(|room| is_entered[*room] = true);
        for &Step { link, to } in region.iter().flat_map(|room| &game.steps[*room]) {
            let leaves_region = game.missing_key(link, &bag).is_none() && region.binary_search(&to).is_err();
            if !leaves_region || !seen.insert((to, bag.clone())) {
                continue;
            }
            // New rooms go first, so that the search ends before it has tried every choice of doors.
            if is_entered[to] {
                queue.push_back((to, bag.clone()));
            } else {
                queue.push_front((to, bag.clone()));
            }
        }
    }
    let entered_rooms = (0..rooms.len()).filter(|room| is_entered[*room]);
    let Some(step) = entered_rooms.flat_map(|room| &game.steps[room]).find(|step| !is_entered[step.to])
    else {
        return Ok(());
    };
    let name = &rooms[step.to].name;
    let link = link_text(game.flow, step.link);
    if work > MAX_WORK {
        refuse!(OverLimit: "the flow has too many ways to play to find one through `{link}`: add a way back to it");
    }
    let keys = listed(&game.flow.links[step.link].gate.keys);
    refuse!(
        "the flow cannot be solved, since `{name}` cannot be reached: one-way doors keep the player from bringing {keys} to `{link}`"
    )
}
