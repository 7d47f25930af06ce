//! Draws a planar graph in a rectangle, with straight edges that do not cross and with its nodes evenly spread.
//!
//! The graph is shrunk to one node, by merging neighbours (`merging`). The merges are then undone, a round at a time.
//! Each puts a node a short way from the one that it was merged into, in a direction that makes no edge cross. After
//! each round the nodes push one another apart (`forces`), and none ever passes through an edge. So the drawing's
//! outline settles while it has few nodes, and the later rounds move nodes only a little.
//!
//! All the arithmetic is exactly rounded, so a drawing is the same on every machine.

mod forces;
mod merging;
#[cfg(test)]
mod tests;

use glam::DVec2;

pub use forces::{Drawing, Pin};
use merging::{Merge, Merger};

use super::planar::Edge;
use crate::base::Rng;

/// The share of the distance to the nearest obstacle that a new node may be put from the place where it appears.
const SAFE_SHARE: f64 = 0.45;
/// The number of directions that are tried for a new node with one edge.
const DIRECTIONS_TRIED: usize = 6;

/// A direction drawn at random, as a vector of length 1.
fn random_direction(rng: &mut Rng) -> DVec2 {
    rng.point(DVec2::NEG_ONE, DVec2::ONE).normalize_or(DVec2::X)
}

/// The direction halfway round from one direction to another, turning from the x axis towards the y axis. From a
/// direction to itself is a whole turn.
fn halfway(from: DVec2, to: DVec2) -> DVec2 {
    (from - to).perp().normalize_or(-from)
}

/// A drawing that is being grown from one node.
pub struct Growth {
    drawing: Drawing,
    merger: Merger,
    /// The merges that are still to be undone, in rounds.
    rounds: Vec<Vec<Merge>>,
}

impl Growth {
    /// Shrinks a connected graph, which is given by its [`rotation`](super::planar::rotation) for the node `root`.
    /// `blank` gives the rectangle, the area of each node and any pin, and has no nodes drawn.
    pub fn new(mut blank: Drawing, mut rotation: Vec<Vec<usize>>, root: usize, rng: &mut Rng) -> Self {
        // One more node, the *marker*, is never merged, and so keeps the face that it is in on the outside.
        let marker = rotation.len();
        rotation[root].push(marker);
        rotation.push(vec![root]);
        blank.areas.push(1.0);
        let mut merger = Merger { rotation, areas: blank.areas.clone() };
        let rounds = merger.merge_all(marker, blank.pin.map(|pin| pin.node), rng);

        let last = merger.rotation[marker][0];
        blank.points = vec![blank.size / 2.0; marker + 1];
        blank.points[marker] += random_direction(rng) * blank.size / 2.0;
        blank.nodes = vec![last, marker];
        blank.edges = vec![[last, marker]];
        Self { drawing: blank, merger, rounds }
    }

    /// Undoes one round of merges, and spreads the nodes. Returns the work that it took, as a number of nodes moved,
    /// or `None` if no round is left.
    pub fn advance(&mut self, rng: &mut Rng) -> Option<usize> {
        let round = self.rounds.pop()?;
        let added = round.len();
        for merge in round.into_iter().rev() {
            self.split(merge);
        }
        self.drawing.areas.clone_from(&self.merger.areas);
        Some(self.drawing.relax(added, rng))
    }

    /// The drawing, once every round is undone. Its `edges` become these, which are the graph's in any order.
    pub fn finish(self, edges: Vec<Edge>) -> Drawing {
        let mut drawing = Drawing { edges, ..self.drawing };
        let marker = drawing.points.len() - 1;
        drawing.nodes.retain(|node| *node != marker);
        drawing.points.pop();
        drawing.areas.pop();
        drawing
    }

    /// Undoes a merge, and draws the node that it had removed.
    fn split(&mut self, merge: Merge) {
        let Merge { kept, removed, .. } = merge;
        self.merger.undo(merge);
        let drawing = &mut self.drawing;
        let origin = drawing.points[kept];
        let direction_to = |node: &usize| (drawing.points[*node] - origin).normalize_or_zero();
        // Around the merged node lay the neighbours that are `moving` to the new node, and then those that are `staying`.
        let staying = self.merger.neighbours_after(kept, removed);
        let moving = self.merger.neighbours_after(removed, kept);
        let direction = match (staying.first().zip(staying.last()), moving.first().zip(moving.last())) {
            (Some((first, last)), None) => halfway(direction_to(last), direction_to(first)),
            (None, Some((first, last))) => -halfway(direction_to(last), direction_to(first)),
            (Some((first_staying, last_staying)), Some((first_moving, last_moving))) => {
                let [before, after] = self.merger.triangles_beside(kept, removed);
                // The two sets meet at a neighbour of both nodes, or else halfway across the gap between them.
                let border = |last, first, is_shared: bool| {
                    if is_shared {
                        direction_to(last)
                    } else {
                        halfway(direction_to(last), direction_to(first))
                    }
                };
                halfway(border(last_staying, first_moving, before), border(last_moving, first_staying, after))
            }
            (None, None) => unreachable!("the marker is joined to the graph"),
        };
        let mut gap = drawing.gap_to_edges(origin, |edge| !edge.contains(&kept));
        for &neighbour in &moving {
            gap = gap.min(drawing.gap_to_nodes([kept, neighbour]));
        }
        drawing.points[removed] = origin + direction * (SAFE_SHARE * gap);
        drawing.nodes.push(removed);
        drawing.edges.retain(|edge| !edge.contains(&kept));
        drawing.edges.extend(self.merger.rotation[kept].iter().map(|neighbour| [kept, *neighbour]));
        drawing.edges.extend(moving.iter().map(|neighbour| [removed, *neighbour]));
    }
}

impl Drawing {
    /// Draws a new node that wants this area, and returns its index.
    fn add_node(&mut self, point: DVec2, area: f64) -> usize {
        self.nodes.push(self.points.len());
        self.points.push(point);
        self.areas.push(area);
        self.points.len() - 1
    }

    /// Adds a node in the middle of the edge with this index. That edge then starts at the new node, and a new last
    /// edge leads there from its old start.
    pub fn add_along(&mut self, edge: usize, area: f64) {
        let [start, end] = self.edges[edge];
        let node = self.add_node(self.points[start].midpoint(self.points[end]), area);
        self.edges[edge] = [node, end];
        self.edges.push([start, node]);
    }

    /// Adds a node with one edge, to `parent`. It leaves in a direction that is far from the parent's other edges.
    pub fn add_branch(&mut self, parent: usize, area: f64, rng: &mut Rng) {
        let origin = self.points[parent];
        let own_edges = self.edges.iter().filter(|edge| edge.contains(&parent));
        let others = own_edges.map(|&[a, b]| self.points[if a == parent { b } else { a }]);
        let taken = Vec::from_iter(others.map(|point| (point - origin).normalize_or_zero()));
        let crowding =
            |direction: &DVec2| taken.iter().map(|other| other.dot(*direction)).fold(-1.0, f64::max);
        let directions = (0..DIRECTIONS_TRIED).map(|_| random_direction(rng));
        let direction =
            directions.min_by(|a, b| crowding(a).total_cmp(&crowding(b))).expect("several are tried");
        let gap = self.gap_to_edges(origin, |edge| !edge.contains(&parent));
        let node = self.add_node(origin + direction * (SAFE_SHARE * gap), area);
        self.edges.push([parent, node]);
    }

    /// Adds a node beside the edge with this index, with a new edge to each of its ends.
    pub fn add_beside(&mut self, edge: usize, area: f64, rng: &mut Rng) {
        let ends @ [start, end] = self.edges[edge];
        let middle = self.points[start].midpoint(self.points[end]);
        let across = (self.points[end] - self.points[start]).perp().normalize_or_zero();
        let gap = self.gap_to_edges(middle, |other| other != ends).min(self.gap_to_nodes(ends));
        let side = if rng.chance(0.5) { 1.0 } else { -1.0 };
        let node = self.add_node(middle + across * (side * SAFE_SHARE * gap), area);
        self.edges.extend([[start, node], [node, end]]);
    }
}
