//! Splits an outline into convex colliders for a physics engine, such as Box2D, that limits their vertices and refuses
//! *slivers*: pieces that are too small or too thin.
//!
//! The outline is triangulated, and neighbouring pieces are merged for as long as the result is convex and within the
//! limit, much as in the Hertel-Mehlhorn algorithm. If a sliver is left, a small corner of it is trimmed off the
//! outline and all is done again. A sliver with no corner small enough is left out.

use std::collections::HashMap;

use glam::DVec2;
use i_triangle::int::triangulatable::IntTriangulatable;

use super::carve::{self, Outline};
use super::geometry::{Solid, area_and_centre, edges};
use super::{Asteroid, Level};
use crate::base::SharedSort;

/// The key of a level's JSON that holds the limit on a collider's vertices, for bodies that are added later.
pub const VERTEX_LIMIT_KEY: &str = "collider_vertices";
/// The most vertices that Box2D takes in a polygon.
pub const BOX2D_VERTICES: u32 = 8;
/// A piece with less area than this, in square units, is a sliver.
const MIN_AREA: f64 = 1.0;
/// The shortest edge that an outline keeps, in units. Box2D 3 welds points that are 2 cm apart, and a metre is usually
/// 32 units.
const MIN_EDGE_LENGTH: f64 = 0.65;
/// A piece that is thinner than this, in units, is a sliver. Box2D 3 drops points that are 1 cm from a line.
const MIN_THICKNESS: f64 = 0.35;
/// The area, in square units, from which a corner is too large to be trimmed off an outline.
const MAX_TRIMMED_AREA: f64 = 2.0;
/// How far outside an outline a collider that fits it may reach, in units. It allows for numbers that an editor rounded.
const MAX_OVERHANG: f64 = 1.0;
/// How far the area of colliders that fit may be from their outline's, in square units. It allows for many trimmed corners.
const MAX_AREA_ERROR: f64 = 10.0 * MAX_TRIMMED_AREA;

/// A vertex of a polygon, in units.
type Point = [f64; 2];
/// A vertex between the one before it and the one after it.
type Corner = [Point; 3];
/// An edge from one vertex to the next, as the bits of their coordinates so that it can be hashed.
type EdgeKey = [[u64; 2]; 2];

impl Level {
    /// Cuts an outline into convex pieces that keep to the level's limit on vertices, or to Box2D's if it has none.
    pub(super) fn colliders_of(&self, outline: &[Point]) -> Vec<Outline> {
        let stated = self.extra.get(VERTEX_LIMIT_KEY).and_then(|limit| limit.as_f64());
        let max_vertices = stated.unwrap_or(BOX2D_VERTICES.into()) as usize;
        decompose(outline, max_vertices.max(3))
    }
}

impl Asteroid {
    /// Whether the colliders fill the outline and stay within it, as they no longer do once it has been edited.
    pub(super) fn colliders_fit(&self) -> bool {
        let area = |polygon: &Outline| if polygon.len() < 3 { 0.0 } else { area_and_centre(polygon).0.abs() };
        let covered: f64 = self.colliders.iter().map(area).sum();
        let solid = Solid::of(self);
        let is_within = |point: &Point| {
            self.outline.contains(point) || solid.distance(self.to_world(*point).into()) <= MAX_OVERHANG
        };
        (covered - area(&self.outline)).abs() <= MAX_AREA_ERROR
            && self.colliders.iter().flatten().all(is_within)
    }
}

/// Convex pieces of an outline, none of which is a sliver or has more than `max_vertices`.
fn decompose(outline: &[Point], max_vertices: usize) -> Vec<Outline> {
    let mut outline = outline.to_vec();
    let is_short = |a: Point, b: Point| distance(a, b) < MIN_EDGE_LENGTH;
    while trim_a_corner(&mut outline, |[before, at, after]| is_short(before, at) || is_short(at, after)) {}
    loop {
        let mut pieces = merge_pieces(triangles(&outline), max_vertices);
        let sliver_points = Vec::from_iter(pieces.extract_if(.., |piece| robustness(piece) < 1.0).flatten());
        if !trim_a_corner(&mut outline, |[_, at, _]| sliver_points.contains(&at)) {
            return pieces;
        }
    }
}

fn distance(a: Point, b: Point) -> f64 {
    DVec2::from(a).distance(b.into())
}

/// Twice the signed area of a corner's triangle. It is positive if the corner turns clockwise on screen.
fn turning([a, b, c]: Corner) -> f64 {
    (DVec2::from(b) - DVec2::from(a)).perp_dot(DVec2::from(c) - DVec2::from(b))
}

/// The corner at a polygon's vertex with this index.
fn corner(polygon: &[Point], index: usize) -> Corner {
    [polygon.len() - 1, 0, 1].map(|step| polygon[(index + step) % polygon.len()])
}

/// The lesser of a convex piece's area and thickness, each as a multiple of its minimum. A sliver's is under 1.
fn robustness(piece: &[Point]) -> f64 {
    let height_over_edge = |(a, b): (Point, Point)| {
        piece.iter().map(|point| turning([a, b, *point])).fold(0.0, f64::max) / distance(a, b)
    };
    let thickness = edges(piece).map(height_over_edge).fold(f64::MAX, f64::min);
    let (area, _) = area_and_centre(piece);
    (area / MIN_AREA).min(thickness / MIN_THICKNESS)
}

/// Removes the smallest corner for which `is_at_fault` is true, if it is small enough and the outline has more than
/// three. Returns whether one was removed.
fn trim_a_corner(outline: &mut Outline, is_at_fault: impl Fn(Corner) -> bool) -> bool {
    let at_fault = (0..outline.len()).filter(|index| is_at_fault(corner(outline, *index)));
    let with_areas = at_fault.map(|index| (index, 0.5 * turning(corner(outline, index)).abs()));
    match with_areas.min_by(|(_, a), (_, b)| a.total_cmp(b)) {
        Some((index, area)) if area < MAX_TRIMMED_AREA && outline.len() > 3 => {
            outline.remove(index);
            true
        }
        _ => false,
    }
}

/// The constrained Delaunay triangulation of an outline.
fn triangles(outline: &[Point]) -> Vec<Outline> {
    let mesh = carve::to_integers(outline).triangulate().into_delaunay().into_triangulation::<u32>();
    let triangle =
        |corners: &[u32; 3]| carve::from_integers(&corners.map(|index| mesh.points[index as usize]));
    mesh.indices.as_chunks().0.iter().map(triangle).collect()
}

fn edge_key(from: Point, to: Point) -> EdgeKey {
    [from, to].map(|point| point.map(f64::to_bits))
}

/// Merges each piece with as many neighbours as it can, the least robust piece first.
fn merge_pieces(mut pieces: Vec<Outline>, max_vertices: usize) -> Vec<Outline> {
    pieces.order_by(|a, b| robustness(a).total_cmp(&robustness(b)));
    let mut piece_of_edge = HashMap::with_capacity(3 * pieces.len());
    for (index, piece) in pieces.iter().enumerate() {
        piece_of_edge.extend(edges(piece).map(|(a, b)| (edge_key(a, b), index)));
    }
    // In the first pass only slivers merge, and only until they are slivers no more, so they have the first choice.
    for robust_enough in [1.0, f64::MAX] {
        for index in 0..pieces.len() {
            // A piece that has been merged into another is left empty.
            while !pieces[index].is_empty() && robustness(&pieces[index]) < robust_enough {
                let Some(merge) = best_merge(&pieces, index, &piece_of_edge, max_vertices) else { break };
                piece_of_edge.extend(edges(&merge.union).map(|(a, b)| (edge_key(a, b), index)));
                pieces[merge.neighbour] = Vec::new();
                pieces[index] = merge.union;
            }
        }
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// A way to merge a piece with a neighbour.
struct Merge {
    /// The neighbour's index among the pieces.
    neighbour: usize,
    /// The length of the edge between the two, in units.
    shared_length: f64,
    /// The polygon that the two make together.
    union: Outline,
}

/// Finds the merge of the piece at `index` across its longest edge, among the merges that are convex and have at most
/// `max_vertices`.
fn best_merge(
    pieces: &[Outline],
    index: usize,
    piece_of_edge: &HashMap<EdgeKey, usize>,
    max_vertices: usize,
) -> Option<Merge> {
    let own = &pieces[index];
    let merge_across = |(edge, (a, b)): (usize, (Point, Point))| {
        // The neighbour has the same edge in the other direction.
        let neighbour = *piece_of_edge.get(&edge_key(b, a))?;
        if neighbour == index {
            return None;
        }
        let theirs = &pieces[neighbour];
        let their_a = theirs.iter().position(|point| *point == a)?;
        let own_from_b = own.iter().cycle().skip(edge + 1).take(own.len() - 1);
        let theirs_from_a = theirs.iter().cycle().skip(their_a).take(theirs.len() - 1);
        let union = Vec::from_iter(own_from_b.chain(theirs_from_a).copied());
        let is_convex = (0..union.len()).all(|vertex| turning(corner(&union, vertex)) > 0.0);
        if !is_convex || union.len() > max_vertices {
            return None;
        }
        Some(Merge { neighbour, shared_length: distance(a, b), union })
    };
    edges(own).enumerate().filter_map(merge_across).max_by(|a, b| a.shared_length.total_cmp(&b.shared_length))
}
