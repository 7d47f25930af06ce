//! Where the graph's steps go, in rows and lanes. Nothing here draws.
//!
//! The graph flows downwards. The steps that make one field keep to one *lane*, which is a column. The heights have the
//! first lane, and the cover follows them there. Other fields share a lane if the steps of one end before those of the next
//! begin, and those that are made in the fewest rows lie nearest to the heights, which leaves few crossings.
//!
//! A wire that passes whole rows runs down its own field's lane if that is clear, and otherwise down a narrow lane that has
//! only wires. It changes lanes only in the gap between two rows, so it never passes behind a step.

use std::collections::BTreeMap;

use super::wiring::{COVER, Wiring};
use crate::base::SharedSort;
use crate::ops::HEIGHT;

/// The place of each of a wiring's nodes and wires.
pub struct Placement {
    /// The row of each node, from 0 at the top.
    pub rows: Vec<usize>,
    /// The lane of each node.
    pub node_lanes: Vec<usize>,
    /// The lane of each wire, or `None` for one that only crosses from a row to the next.
    pub wire_lanes: Vec<Option<usize>>,
    /// The number of lanes that hold steps. They come first.
    pub step_lane_count: usize,
    pub lane_count: usize,
}

/// The first and the last of some rows.
type Stretch = [usize; 2];

/// The stretches of each lane that are taken.
#[derive(Default)]
struct Lanes(Vec<Vec<Stretch>>);

impl Lanes {
    fn is_clear(&self, lane: usize, [first, last]: Stretch) -> bool {
        self.0.get(lane).is_none_or(|taken| taken.iter().all(|other| other[1] < first || last < other[0]))
    }

    /// Takes a stretch of the first lane from `least` on in which it is clear, and returns that lane.
    fn take(&mut self, least: usize, stretch: Stretch) -> usize {
        let lane = (least..).find(|lane| self.is_clear(*lane, stretch)).expect("a new lane is clear");
        self.0.resize(self.0.len().max(lane + 1), Vec::new());
        self.0[lane].push(stretch);
        lane
    }
}

/// For each node, the later nodes that cannot lie above it, each with the fewest rows by which it must lie below.
fn followers(wiring: &Wiring) -> Vec<Vec<(usize, usize)>> {
    let mut followers = vec![Vec::new(); wiring.nodes.len()];
    // For each field, the step that last wrote it and those that have read it since, each with that number of rows.
    let mut users = BTreeMap::<&str, Vec<(usize, usize)>>::new();
    let mut wires = wiring.wires.iter().peekable();
    for (place, node) in wiring.nodes.iter().enumerate() {
        while let Some(wire) = wires.next_if(|wire| wire.to == place) {
            followers[wire.from].push((place, 1));
            users.entry(&wire.field).or_default().push((place, 0));
        }
        // A field's old values must have left its lane before a step writes new ones.
        for field in &node.outputs {
            let earlier = users.insert(field, vec![(place, 1)]).unwrap_or_default();
            for (user, distance) in earlier.into_iter().filter(|(user, _)| *user != place) {
                followers[user].push((place, distance));
            }
        }
    }
    followers
}

/// The row of each node. Each is first put as high as it can be. One that feeds others is then lowered as far as it can
/// be, so that a mask is made just above the step that uses it.
fn rows(wiring: &Wiring) -> Vec<usize> {
    let followers = followers(wiring);
    let mut rows = vec![0; wiring.nodes.len()];
    for (node, followers) in followers.iter().enumerate() {
        for &(follower, distance) in followers {
            rows[follower] = rows[follower].max(rows[node] + distance);
        }
    }
    let mut feeds = vec![false; rows.len()];
    for wire in &wiring.wires {
        feeds[wire.from] = true;
    }
    for node in (0..rows.len()).rev().filter(|node| feeds[*node]) {
        let lowest = followers[node].iter().map(|&(follower, distance)| rows[follower] - distance).min();
        rows[node] = lowest.expect("it feeds a step");
    }
    rows
}

impl Placement {
    pub fn of(wiring: &Wiring) -> Self {
        let rows = rows(wiring);
        // A field's steps lie in rising rows, so the last one ends its stretch.
        let mut stretches = BTreeMap::<&str, Stretch>::new();
        for (node, &row) in wiring.nodes.iter().zip(&rows) {
            stretches.entry(&node.outputs[0]).or_insert([row; 2])[1] = row;
        }
        let is_side = |field: &str| ![HEIGHT, COVER].contains(&field);
        let has_trunk = stretches.keys().any(|field| !is_side(field));
        let mut stretches = Vec::from_iter(stretches);
        stretches.order_by_key(|&(field, [first, last])| (field != HEIGHT, is_side(field), last - first));
        let mut lanes = Lanes::default();
        let mut of_fields = BTreeMap::new();
        for (field, stretch) in stretches {
            of_fields.insert(field, (lanes.take(usize::from(has_trunk && is_side(field)), stretch), stretch));
        }
        let step_lane_count = lanes.0.len();

        // The wires that carry one field from one step run together, down to the last step that reads it.
        let mut bundles = BTreeMap::<(usize, &str), Stretch>::new();
        let passes_rows = |from: usize, to: usize| rows[to] > rows[from] + 1;
        for wire in wiring.wires.iter().filter(|wire| passes_rows(wire.from, wire.to)) {
            let stretch = bundles.entry((wire.from, &wire.field)).or_insert([rows[wire.from] + 1, 0]);
            stretch[1] = stretch[1].max(rows[wire.to] - 1);
        }
        let mut of_bundles = BTreeMap::new();
        for (bundle @ (_, field), stretch) in bundles {
            let lane = match of_fields.get(field) {
                Some(&(lane, [first, last])) if first < stretch[0] && stretch[1] < last => lane,
                Some(&(lane, _)) if lanes.is_clear(lane, stretch) => lanes.take(lane, stretch),
                _ => lanes.take(step_lane_count, stretch),
            };
            of_bundles.insert(bundle, lane);
        }

        let node_lanes = wiring.nodes.iter().map(|node| of_fields[&*node.outputs[0]].0).collect();
        let wire_lanes = wiring
            .wires
            .iter()
            .map(|wire| passes_rows(wire.from, wire.to).then(|| of_bundles[&(wire.from, &*wire.field)]))
            .collect();
        Self { rows, node_lanes, wire_lanes, step_lane_count, lane_count: lanes.0.len() }
    }
}
