//! Spreads the nodes of a drawing over its rectangle, without letting any edge cross another.
//!
//! Each node is a soft disc, and the discs together are larger than the rectangle. In each *pass*, discs that overlap
//! push apart, the border pushes them in, long edges pull, and nodes and the edges near them push apart. Each move is
//! then shortened until no node and edge use up more than a part of the gap between them.

use glam::DVec2;

use crate::base::Rng;
use crate::dungeon::flow::planar::Edge;

/// The number of passes after the nodes have doubled in number. Fewer new nodes get fewer passes.
const PASSES_PER_DOUBLING: usize = 12;
/// The fewest passes after any node is added.
const MIN_PASSES: usize = 2;
/// Discs push one another from this many times their radius. It is over 1 so that they fill the rectangle.
const REACH: f64 = 1.3;
/// The border pushes a disc from this many times its radius, which leaves room for a hall to pass outside it.
const BORDER_REACH: f64 = 1.45;
/// The share of their overlap by which each of two discs moves in a pass.
const DISC_STIFFNESS: f64 = 0.25;
/// The share of the gap between two joined discs by which each moves in a pass.
const EDGE_STIFFNESS: f64 = 0.25;
/// The share of their overlap by which a disc and an edge each move in a pass.
const CONTACT_STIFFNESS: f64 = 0.4;
/// A disc and an edge push harder the nearer they are, and twice as hard at this share of the radius. That opens slivers.
const SLIVER: f64 = 0.25;
/// The most times harder that they push for being near.
const MAX_HARDENING: f64 = 8.0;
/// The longest move in a pass, as a share of the mean radius.
const MAX_MOVE: f64 = 0.5;
/// The share of the gap between them that a node and an edge may each close in a pass. It must be under a half.
const MAX_CLOSING: f64 = 0.4;
/// A gap of fewer tiles than this may not close at all. Steady pressure would otherwise take it down to rounding error.
const MIN_GAP: f64 = 0.01;
/// The largest random move in the first pass, as a share of the mean radius. It lets a straight row of nodes buckle.
const JITTER: f64 = 0.15;

/// A node that is drawn towards a point.
#[derive(Clone, Copy)]
pub struct Pin {
    pub node: usize,
    pub point: DVec2,
}

/// A graph whose edges are straight lines that do not cross. Lengths are in tiles.
#[derive(Default)]
pub struct Drawing {
    /// The rectangle's width and height. Its first corner is at the origin.
    pub size: DVec2,
    /// The nodes that have been drawn, as indices into `points` and `areas`.
    pub nodes: Vec<usize>,
    pub points: Vec<DVec2>,
    /// The area that each node wants. The drawn nodes share the rectangle in proportion to these.
    pub areas: Vec<f64>,
    pub edges: Vec<Edge>,
    pub pin: Option<Pin>,
}

/// A node and an edge that are near enough to meet in one pass.
struct Contact {
    node: usize,
    edge: Edge,
    /// The direction from the edge's nearest point to the node.
    away: DVec2,
    /// The distance that the node, and each end of the edge, may move towards the other.
    allowance: f64,
}

/// How far along the line from `start` to `end` its nearest point to `point` is, from 0 to 1.
fn nearest_along(start: DVec2, end: DVec2, point: DVec2) -> f64 {
    let line = end - start;
    ((point - start).dot(line) / line.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}

impl Drawing {
    /// The squared distance from a point to an edge.
    fn squared_gap(&self, point: DVec2, edge: Edge) -> f64 {
        let [start, end] = edge.map(|node| self.points[node]);
        point.distance_squared(start + (end - start) * nearest_along(start, end, point))
    }

    /// The side of the square that each drawn node would get, if all were alike.
    pub fn spacing(&self) -> f64 {
        (self.size.x * self.size.y / self.nodes.len() as f64).sqrt()
    }

    /// The distance from a point to the nearest edge that passes a test. It is at most the nodes' spacing.
    pub fn gap_to_edges(&self, point: DVec2, is_obstacle: impl Fn(Edge) -> bool) -> f64 {
        let obstacles = self.edges.iter().filter(|edge| is_obstacle(**edge));
        let least = obstacles.map(|edge| self.squared_gap(point, *edge)).fold(f64::INFINITY, f64::min);
        least.sqrt().min(self.spacing())
    }

    /// The distance from the line between two nodes to the nearest other node.
    pub(super) fn gap_to_nodes(&self, line: Edge) -> f64 {
        let others = self.nodes.iter().filter(|node| !line.contains(node));
        others.map(|node| self.squared_gap(self.points[*node], line)).fold(f64::INFINITY, f64::min).sqrt()
    }

    /// Spreads the nodes, after this many were `added`. Returns the work that it took, as a number of nodes moved.
    pub fn relax(&mut self, added: usize, rng: &mut Rng) -> usize {
        let total_area: f64 = self.nodes.iter().map(|node| self.areas[*node]).sum();
        let scale = self.size.x * self.size.y / total_area;
        let radii = Vec::from_iter(self.areas.iter().map(|area| (area * scale).sqrt() / 2.0));
        let mean_radius = self.spacing() / 2.0;
        let passes = (2 * PASSES_PER_DOUBLING * added / self.nodes.len()).max(MIN_PASSES);

        let mut moves = vec![DVec2::ZERO; self.points.len()];
        for &node in &self.nodes {
            moves[node] = rng.point(DVec2::NEG_ONE, DVec2::ONE) * (JITTER * mean_radius);
        }
        let mut contacts = Vec::new();
        for _ in 0..passes {
            self.nodes.sort_by(|a, b| self.points[*a].x.total_cmp(&self.points[*b].x));
            self.push_discs(&radii, &mut moves);
            self.pull_edges(&radii, mean_radius, &mut moves);
            self.push_edges(&radii, mean_radius, &mut moves, &mut contacts);
            if let Some(Pin { node, point }) = self.pin {
                moves[node] = point - self.points[node];
            }
            self.apply(&mut moves, MAX_MOVE * mean_radius, &contacts);
            contacts.clear();
        }
        passes * self.nodes.len()
    }

    /// Adds the pushes between discs, and those of the border. `nodes` must be in order from west to east.
    fn push_discs(&self, radii: &[f64], moves: &mut [DVec2]) {
        let largest_radius = self.nodes.iter().map(|node| radii[*node]).fold(0.0, f64::max);
        for (place, &node) in self.nodes.iter().enumerate() {
            let point = self.points[node];
            let radius = radii[node];
            let margin = DVec2::splat(BORDER_REACH * radius);
            let overlap = (margin - point).max(DVec2::ZERO) - (point + margin - self.size).max(DVec2::ZERO);
            moves[node] += overlap;

            let eastmost = point.x + REACH * (radius + largest_radius);
            for &other in self.nodes[place + 1..].iter().take_while(|other| self.points[**other].x < eastmost)
            {
                let offset = self.points[other] - point;
                let both_radii = radius + radii[other];
                let reach = REACH * both_radii;
                if offset.length_squared() < reach * reach {
                    // The smaller disc gives way more.
                    let push = offset.normalize_or_zero()
                        * (2.0 * DISC_STIFFNESS * (reach - offset.length()) / both_radii);
                    moves[node] -= push * radii[other];
                    moves[other] += push * radius;
                }
            }
        }
    }

    /// Adds the pull of each edge whose two discs do not touch.
    fn pull_edges(&self, radii: &[f64], mean_radius: f64, moves: &mut [DVec2]) {
        for &[start, end] in &self.edges {
            let offset = self.points[end] - self.points[start];
            // The limit keeps a long edge from crushing what it leads past.
            let gap = (offset.length() - radii[start] - radii[end]).clamp(0.0, mean_radius);
            let pull = offset.normalize_or_zero() * (EDGE_STIFFNESS * gap);
            moves[start] += pull;
            moves[end] -= pull;
        }
    }

    /// Adds the pushes between edges and the nodes near them, and lists those pairs. `nodes` must be in order from
    /// west to east.
    fn push_edges(&self, radii: &[f64], mean_radius: f64, moves: &mut [DVec2], contacts: &mut Vec<Contact>) {
        let reach = self.nodes.iter().map(|node| radii[*node]).fold(2.0 * MAX_MOVE * mean_radius, f64::max);
        for &edge in &self.edges {
            let [start, end] = edge.map(|node| self.points[node]);
            let low = start.min(end) - reach;
            let high = start.max(end) + reach;
            let first = self.nodes.partition_point(|node| self.points[*node].x < low.x);
            for &node in self.nodes[first..].iter().take_while(|node| self.points[**node].x <= high.x) {
                let point = self.points[node];
                if point.y < low.y || point.y > high.y || edge.contains(&node) {
                    continue;
                }
                let along = nearest_along(start, end, point);
                let offset = point - (start + (end - start) * along);
                let gap = offset.length();
                if gap > reach {
                    continue;
                }
                let away = offset.normalize_or_zero();
                let allowance = if gap < MIN_GAP { 0.0 } else { MAX_CLOSING * gap };
                contacts.push(Contact { node, edge, away, allowance });
                let hardening = (1.0 + SLIVER * radii[node] / gap).min(MAX_HARDENING);
                let push = away * (CONTACT_STIFFNESS * hardening * (radii[node] - gap).max(0.0));
                moves[node] += push;
                moves[edge[0]] -= push * (1.0 - along);
                moves[edge[1]] -= push * along;
            }
        }
    }

    /// Moves each node as far as `max_move` and the contacts allow, and sets the moves back to zero.
    fn apply(&mut self, moves: &mut [DVec2], max_move: f64, contacts: &[Contact]) {
        for &node in &self.nodes {
            moves[node] = moves[node].clamp_length_max(max_move);
        }
        let limits = contacts.iter().flat_map(|&Contact { node, edge, away, allowance }| {
            [(node, -away, allowance), (edge[0], away, allowance), (edge[1], away, allowance)]
        });
        // A move first slides along what is in its way. That may break another limit, so it is then shortened too.
        for (node, towards, allowance) in limits.clone() {
            let excess = moves[node].dot(towards) - allowance;
            moves[node] -= towards * excess.max(0.0);
        }
        for (node, towards, allowance) in limits {
            let closing = moves[node].dot(towards);
            if closing > allowance {
                moves[node] *= allowance / closing;
            }
        }
        for &node in &self.nodes {
            self.points[node] += std::mem::take(&mut moves[node]);
        }
    }
}
