//! Adds the rooms that a flow does not name to its drawing.
//!
//! Each goes *along* a hall, as a *branch* off a room, or *beside* a hall that has no gate, which makes a loop. All three
//! keep the drawing planar, and none gives a new way round a room or a gate of the flow.

use super::drawing::Drawing;
use super::node::Node;
use super::plan::Plan;
use super::prefabs::most_halls;
use crate::base::Rng;
use crate::dungeon::Settings;
use crate::dungeon::floors::{Misfit, PrefabRequest};

/// A hall that is this many times as long as the finished drawing's spacing always gets a room along it first.
const LONG_HALL: f64 = 2.0;
/// A hall with a gate counts as this share of its length, so that a short cut stays short where it can.
const GATED_LENGTH: f64 = 0.6;
/// A room with this many halls gets a branch only if no other room can.
const BUSY_HALLS: usize = 4;

/// The rooms that are still to be added to a layout.
pub struct Additions<'a> {
    pub prefabs: Vec<&'a PrefabRequest>,
    pub loops: usize,
    /// The number of rooms that are neither prefabs nor part of a new loop.
    pub plain: usize,
}

impl Additions<'_> {
    pub fn count(&self) -> usize {
        self.prefabs.len() + self.loops + self.plain
    }
}

/// A floor's rooms and their drawing, while more are added. The drawing's edges are the halls. The first of those have
/// the gates of the flow's links, in the order of the links.
pub struct Extender<'a, 'b> {
    pub plan: &'b Plan,
    pub settings: &'b Settings,
    pub nodes: Vec<Node<'a>>,
    pub drawing: Drawing,
    /// The area that each leaf gets besides the least that it needs, in tiles.
    pub spare_area: f64,
    /// The drawing's spacing once all its rooms are added, in tiles.
    pub spacing: f64,
}

impl<'a> Extender<'a, '_> {
    /// Adds one of the `additions`, drawn at random. If a prefab or a loop has no place yet, a plain room makes one.
    pub fn add_room(&mut self, additions: &mut Additions<'a>, rng: &mut Rng) -> Result<(), Misfit> {
        let choice = rng.below(additions.count() as u32) as usize;
        let mut needs_branch = false;
        if choice < additions.prefabs.len() {
            if let Some(parent) = self.choose_parent(rng) {
                self.add_branch(parent, Some(additions.prefabs.swap_remove(choice)), rng);
                return Ok(());
            }
        } else if choice < additions.prefabs.len() + additions.loops {
            if self.add_loop(rng) {
                additions.loops -= 1;
                return Ok(());
            }
            needs_branch = true;
        }
        additions.plain = additions.plain.checked_sub(1).ok_or_else(Misfit::no_extra_rooms)?;

        let (longest, length) = self.longest_hall();
        let wants_branch = needs_branch || (length < LONG_HALL * self.spacing && rng.chance(0.5));
        if wants_branch && let Some(parent) = self.choose_parent(rng) {
            self.add_branch(parent, None, rng);
        } else {
            let area = self.push_node(Node { hall_count: 2, ..Node::side_room(None) });
            self.drawing.add_along(longest, area);
        }
        Ok(())
    }

    /// Lists a new room, and returns the area that it wants.
    fn push_node(&mut self, node: Node<'a>) -> f64 {
        self.nodes.push(node);
        node.least_area(self.settings) + self.spare_area
    }

    fn add_branch(&mut self, parent: usize, prefab: Option<&'a PrefabRequest>, rng: &mut Rng) {
        let area = self.push_node(Node::side_room(prefab));
        self.nodes[parent].hall_count += 1;
        self.drawing.add_branch(parent, area, rng);
    }

    /// Adds a room beside a hall that has no gate, and returns whether there was such a hall with doors to spare.
    fn add_loop(&mut self, rng: &mut Rng) -> bool {
        let edges = &self.drawing.edges;
        let reluctance = |hall: usize| {
            let [first, second] = edges[hall].map(|room| self.reluctance(room));
            if self.has_gate(hall) { None } else { Some(first? + second?) }
        };
        let Some(hall) = least_reluctant(edges.len(), reluctance, rng) else { return false };
        for room in edges[hall] {
            self.nodes[room].hall_count += 1;
        }
        let area = self.push_node(Node { hall_count: 2, ..Node::side_room(None) });
        self.drawing.add_beside(hall, area, rng);
        true
    }

    fn has_gate(&self, hall: usize) -> bool {
        self.plan.flow.links.get(hall).is_some_and(|link| !link.gate.is_open())
    }

    /// The hall that most needs a room along it, and its length in tiles.
    fn longest_hall(&self) -> (usize, f64) {
        let Drawing { points, edges, .. } = &self.drawing;
        let lengths = edges.iter().enumerate().map(|(hall, &[a, b])| {
            (hall, points[a].distance(points[b]) * if self.has_gate(hall) { GATED_LENGTH } else { 1.0 })
        });
        lengths.max_by(|a, b| a.1.total_cmp(&b.1)).expect("a flow has a link")
    }

    /// Draws a room to which a branch can be added.
    fn choose_parent(&self, rng: &mut Rng) -> Option<usize> {
        least_reluctant(self.nodes.len(), |room| self.reluctance(room), rng)
    }

    /// How badly a further hall suits a room, or `None` if the room has no door for one. The flow's dead ends and its
    /// exit had better stay as they were designed, and a prefab's doors may be hard to reach.
    fn reluctance(&self, room: usize) -> Option<usize> {
        let Node { prefab, hall_count, .. } = self.nodes[room];
        let is_named_end =
            room < self.plan.flow.rooms.len() && (hall_count == 1 || room == self.plan.course.exit);
        match prefab {
            Some(prefab) if hall_count >= most_halls(prefab) => None,
            Some(_) => Some(2 * BUSY_HALLS),
            None if is_named_end => Some(BUSY_HALLS),
            None => Some((hall_count + 1).saturating_sub(BUSY_HALLS)),
        }
    }
}

/// Draws one of the indices below `count` that have the least reluctance. An index with none cannot be drawn.
fn least_reluctant(
    count: usize,
    reluctance: impl Fn(usize) -> Option<usize>,
    rng: &mut Rng,
) -> Option<usize> {
    let least = (0..count).filter_map(&reluctance).min()?;
    rng.pick(&Vec::from_iter((0..count).filter(|index| reluctance(*index) == Some(least)))).copied()
}
