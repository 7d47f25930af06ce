//! Adds single nodes to a drawing, without making any edge cross.

use glam::DVec2;

use super::forces::Drawing;
use crate::base::Rng;

/// The share of the distance to the nearest obstacle that a new node may be put from the place where it appears.
pub const SAFE_SHARE: f64 = 0.45;
/// The number of directions that are tried for a new node with one edge.
const DIRECTIONS_TRIED: usize = 6;

/// A direction drawn at random, as a vector of length 1.
pub fn random_direction(rng: &mut Rng) -> DVec2 {
    rng.point(DVec2::NEG_ONE, DVec2::ONE).normalize_or(DVec2::X)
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
    /// edge leads there from its old start. So a gate that goes by the edge's index stays next to the edge's end.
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
