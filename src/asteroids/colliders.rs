//! Convex pieces for an engine that limits their vertices, and refuses slivers.

use std::collections::HashMap;

use glam::DVec2;
use i_triangle::int::triangulatable::IntTriangulatable;

use super::Level;
use super::carve::{self, Outline};
use super::geometry::{area_and_centre, edges};

/// The key of a level's JSON that keeps the limit, for bodies that are added later.
pub const LIMIT_KEY: &str = "collider_vertices";
/// The most vertices that Box2D takes in a polygon.
pub const BOX2D_VERTICES: u32 = 8;
const LEAST_AREA: f64 = 1.0;
/// Box2D 3 welds points that are 2 cm apart, and drops those 1 cm from a line. A metre is usually 32 units.
const SHORTEST_SIDE: f64 = 0.65;
const LEAST_THICKNESS: f64 = 0.35;
/// The most area that the outline gives up at one corner.
const LARGEST_CORNER: f64 = 2.0;

impl Level {
    /// Cuts an outline into convex pieces that keep to the level's limit on vertices, or to Box2D's if it has none.
    pub(super) fn colliders_of(&self, outline: &[[f64; 2]]) -> Vec<Outline> {
        let most =
            self.extra.get(LIMIT_KEY).and_then(|limit| limit.as_f64()).unwrap_or(BOX2D_VERTICES.into());
        limited(outline, (most as usize).max(3))
    }
}

fn turning([a, b, c]: [[f64; 2]; 3]) -> f64 {
    (DVec2::from(b) - DVec2::from(a)).perp_dot(DVec2::from(c) - DVec2::from(b))
}

fn corner(polygon: &[[f64; 2]], index: usize) -> [[f64; 2]; 3] {
    [polygon.len() - 1, 0, 1].map(|step| polygon[(index + step) % polygon.len()])
}

/// How far it is from being a sliver, which it is under 1.
fn soundness(piece: &[[f64; 2]]) -> f64 {
    let thickness = |(a, b): ([f64; 2], [f64; 2])| {
        piece.iter().map(|point| turning([a, b, *point])).fold(0.0, f64::max)
            / DVec2::from(a).distance(b.into())
    };
    let least = edges(piece).map(thickness).fold(f64::MAX, f64::min);
    (area_and_centre(piece).0 / LEAST_AREA).min(least / LEAST_THICKNESS)
}

/// Takes away the smallest of the corners that `is_at_fault`, if that is small.
fn trim(outline: &mut Outline, is_at_fault: impl Fn([[f64; 2]; 3]) -> bool) -> bool {
    let corners = (0..outline.len()).map(|index| (corner(outline, index), index));
    let areas = corners
        .filter(|(corner, _)| is_at_fault(*corner))
        .map(|(corner, index)| (0.5 * turning(corner).abs(), index));
    let least = areas
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|(area, _)| *area < LARGEST_CORNER && outline.len() > 3);
    least.map(|(_, index)| outline.remove(index)).is_some()
}

/// A sliver that no neighbour can take in costs the outline a small corner, or else is left out.
fn limited(outline: &[[f64; 2]], most: usize) -> Vec<Outline> {
    let mut outline = outline.to_vec();
    let is_short = |a: [f64; 2], b: [f64; 2]| DVec2::from(a).distance(b.into()) < SHORTEST_SIDE;
    while trim(&mut outline, |[before, at, after]| is_short(before, at) || is_short(at, after)) {}
    loop {
        let mut pieces = joined(triangles(&outline), most);
        let slivers = Vec::from_iter(pieces.extract_if(.., |piece| soundness(piece) < 1.0).flatten());
        if !trim(&mut outline, |[_, at, _]| slivers.contains(&at)) {
            return pieces;
        }
    }
}

fn triangles(outline: &[[f64; 2]]) -> Vec<Outline> {
    let mesh = carve::to_integers(outline).triangulate().into_delaunay().into_triangulation::<u32>();
    let triangle =
        |corners: &[u32; 3]| carve::from_integers(&corners.map(|index| mesh.points[index as usize]));
    mesh.indices.as_chunks().0.iter().map(triangle).collect()
}

/// Joins each piece with what neighbours it can, the thinnest first.
fn joined(mut pieces: Vec<Outline>, most: usize) -> Vec<Outline> {
    pieces.sort_by(|a, b| soundness(a).total_cmp(&soundness(b)));
    let key = |a: [f64; 2], b: [f64; 2]| [a, b].map(|point| point.map(f64::to_bits));
    let sides = pieces
        .iter()
        .enumerate()
        .flat_map(|(index, piece)| edges(piece).map(move |(a, b)| (key(a, b), index)));
    let mut owners: HashMap<_, _> = sides.collect();
    // Slivers have the first choice of neighbours, and take only what they need.
    for enough in [1.0, f64::MAX] {
        for index in 0..pieces.len() {
            while !pieces[index].is_empty() && soundness(&pieces[index]) < enough {
                let own = &pieces[index];
                let unions = edges(own).enumerate().filter_map(|(side, (a, b))| {
                    let other = *owners.get(&key(b, a)).filter(|other| **other != index)?;
                    let theirs = &pieces[other];
                    let start = theirs.iter().position(|point| *point == a)?;
                    let from_b = own.iter().cycle().skip(side + 1).take(own.len() - 1);
                    let union = Vec::from_iter(
                        from_b.chain(theirs.iter().cycle().skip(start).take(theirs.len() - 1)).copied(),
                    );
                    let is_convex = (0..union.len()).all(|index| turning(corner(&union, index)) > 0.0);
                    (is_convex && union.len() <= most)
                        .then(|| (DVec2::from(a).distance(b.into()), other, union))
                });
                let Some((_, other, union)) = unions.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
                owners.extend(edges(&union).map(|(a, b)| (key(a, b), index)));
                pieces[other] = Vec::new();
                pieces[index] = union;
            }
        }
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}
