//! Puts random locks, keys, secret doors and one-way doors on a graph, so that it can be solved and strands nobody.
//!
//! Three rules see to that. A room's *toll* is the keys of the locks on the tree's path to it, and a *hideout* is a
//! branch of the tree that is behind a secret door.
//!
//! 1. The keys of the lock that leads to a room lie in rooms with lower numbers, and outside the hideouts unless the
//!    room is in one. So the rooms can be entered in order, and no secret is needed but to enter a hideout.
//! 2. No chord lets the player into a room without its toll, or into a hideout.
//! 3. Each room has a way to one with a lower number that its toll opens. So the player can always get back to room 0.

use std::collections::BTreeSet;

use super::graphs::Graph;
use super::{Dice, Flow, Gate, Link};

/// The most rooms in a hideout, so that most of a flow stays in the open.
const LARGEST_HIDEOUT: usize = 3;
/// The most keys that a lock is given by choice. A chord has more if the tolls of its rooms call for them.
const MOST_KEYS: usize = 3;

/// A flow whose gates are being chosen.
struct Draft<'a> {
    graph: &'a Graph,
    dice: &'a mut Dice,
    /// Each kind of gate is put on about one link in this many.
    rarity: usize,
    /// The flow so far. The link into room `n` is at index `n - 1`, and the chords follow.
    flow: Flow,
    /// For each room in a hideout, that hideout's first room.
    hideouts: Vec<Option<usize>>,
    tolls: Vec<BTreeSet<String>>,
}

/// The flow of a graph, and its last room outside the hideouts, which is never room 0.
pub fn add_to(graph: &Graph, dice: &mut Dice) -> (Flow, usize) {
    let room_count = graph.parents.len();
    let mut draft = Draft {
        graph,
        rarity: dice.between(3, 12),
        dice,
        flow: Flow { rooms: (0..room_count).map(|room| format!("room{room}")).collect(), ..Flow::default() },
        hideouts: vec![None; room_count],
        tolls: vec![BTreeSet::new()],
    };
    for room in 2..room_count {
        draft.maybe_hide(room);
    }
    for room in 1..room_count {
        draft.link_to_parent(room);
    }
    for chord in &graph.chords {
        draft.add_chord(*chord);
    }
    if draft.dice.one_in(draft.rarity) {
        draft.flow.keys.push(("spare".into(), draft.dice.below(room_count)));
    }
    (draft.flow, draft.hideouts.iter().rposition(Option::is_none).unwrap())
}

impl Draft<'_> {
    /// Sometimes makes a hideout of the branch that starts at `first`. No chord may join two hideouts.
    fn maybe_hide(&mut self, first: usize) {
        if self.hideouts[first].is_some() || !self.dice.one_in(self.rarity) {
            return;
        }
        let mut branch = vec![first];
        for (room, parent) in self.graph.parents.iter().enumerate().skip(first) {
            if branch.contains(parent) {
                branch.push(room);
            }
        }
        let joins_another = |chord: &[usize; 2]| {
            chord.iter().any(|room| branch.contains(room))
                && chord.iter().any(|room| self.hideouts[*room].is_some())
        };
        if branch.len() <= LARGEST_HIDEOUT && !self.graph.chords.iter().any(joins_another) {
            for room in branch {
                self.hideouts[room] = Some(first);
            }
        }
    }

    /// The name of a new key or an old one, which the player can fetch before entering `room`.
    fn key_before(&mut self, room: usize) -> String {
        let may_hold_it = |other: &usize| self.hideouts[*other].is_none() || self.hideouts[room].is_some();
        let old = Vec::from_iter(self.flow.keys.iter().filter(|key| may_hold_it(&key.1)));
        if !old.is_empty() && self.dice.one_in(3) {
            return self.dice.pick(&old).0.clone();
        }
        let name = format!("key{}", self.flow.keys.len());
        let holder = self.dice.pick(&Vec::from_iter((0..room).filter(may_hold_it)));
        self.flow.keys.push((name.clone(), holder));
        name
    }

    fn link_to_parent(&mut self, room: usize) {
        let parent = self.graph.parents[room];
        let mut gate = Gate { is_secret: self.hideouts[room] == Some(room), ..Gate::default() };
        if self.dice.one_in(self.rarity) {
            let key_count = if self.dice.one_in(3) { self.dice.between(2, MOST_KEYS) } else { 1 };
            gate.lock = (0..key_count).map(|_| self.key_before(room)).collect();
        }
        self.tolls.push(&self.tolls[parent] | &gate.lock);
        self.flow.links.push(Link { rooms: [parent, room], gate });
    }

    fn add_chord(&mut self, [low, high]: [usize; 2]) {
        let lacking = |from: usize, to: usize| &self.tolls[to] - &self.tolls[from];
        let lacking_either_way = &self.tolls[low] ^ &self.tolls[high];
        let leaves_hideout = self.hideouts[low] != self.hideouts[high];
        let is_one_way =
            leaves_hideout || lacking_either_way.len() > MOST_KEYS || self.dice.one_in(self.rarity);
        let starts_low = if leaves_hideout {
            self.hideouts[low].is_some()
        } else {
            lacking(low, high).len() < lacking(high, low).len()
        };
        let [from, to] = if starts_low { [low, high] } else { [high, low] };
        let lock = if is_one_way { lacking(from, to) } else { lacking_either_way };
        let gate = Gate { lock, is_secret: self.dice.one_in(self.rarity), is_one_way };

        // If the chord is a way back from the higher room, the link into that room need not be one.
        let is_way_back = from == high && !gate.is_secret && gate.lock.is_subset(&self.tolls[high]);
        if is_way_back && self.dice.one_in(self.rarity) {
            self.flow.links[high - 1].gate.is_one_way = true;
        }
        self.flow.links.push(Link { rooms: [from, to], gate });
    }
}
