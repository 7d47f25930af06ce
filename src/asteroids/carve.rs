//! Makes the outlines of asteroids and craters, cuts one from another, and splits an outline into convex pieces.
//!
//! Clipping and triangulation are done on integers, which count steps of the grid that outlines lie on. They are
//! therefore exact, and the same on every machine.

use std::f64::consts::TAU;

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::Overlay;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use i_triangle::int::triangulatable::IntTriangulatable;

use super::geometry::{GRID, area_and_centre, lerp, snap};
use crate::base::{Rng, SharedSort, unit_vector};

/// The corners of a polygon, in units.
pub type Outline = Vec<[f64; 2]>;

/// A piece with less area than this, in square units, is dropped from the result of a cut.
const MIN_PIECE_AREA: f64 = 40.0;
/// An asteroid's outline has about this many points, times the square root of its radius.
const POINTS_PER_ROOT_RADIUS: f64 = 3.6;
/// How far each point of an asteroid's outline strays: around it, as a fraction of the angle between points, and
/// outwards, as a fraction of the square root of the radius.
const JITTER: f64 = 0.3;

/// A new asteroid's outline. `radii` are its distances from the centre at even angles, in percent of `radius`. Each is
/// varied by up to 5%, the points between them are interpolated smoothly, and then every point is jittered.
pub fn rough_outline(radii: &[f64], radius: f64, rng: &mut Rng) -> Outline {
    let points_per_corner =
        ((radius.sqrt() * POINTS_PER_ROOT_RADIUS / radii.len() as f64).round() as usize).max(1);
    let count = radii.len() * points_per_corner;
    let corners: Vec<_> =
        radii.iter().map(|percent| radius * percent / 100.0 * rng.range(0.95, 1.05)).collect();
    let point = |index: usize| {
        let corner = index / points_per_corner;
        let fraction = (index % points_per_corner) as f64 / points_per_corner as f64;
        let smoothstep = fraction * fraction * (3.0 - 2.0 * fraction);
        let distance = lerp(corners[corner], corners[(corner + 1) % corners.len()], smoothstep);
        let angle = TAU * (index as f64 + rng.range(-JITTER, JITTER)) / count as f64;
        snap(unit_vector(angle) * (distance + radius.sqrt() * rng.range(-JITTER, JITTER)))
    };
    (0..count).map(point).collect()
}

/// A crater's outline: a ragged circle, with more points the larger it is, each from 86% to 100% of `radius` out.
pub fn crater(centre: DVec2, radius: f64, rng: &mut Rng) -> Outline {
    let count = 7 + (radius / 4.0) as u32;
    let ray = |index: u32| unit_vector(TAU * f64::from(index) / f64::from(count));
    (0..count).map(|index| snap(centre + ray(index) * radius * rng.range(0.86, 1.0))).collect()
}

/// A ragged ring of this width, as its inner and outer outlines. Cutting it from a body's rim frees a piece.
pub fn crack(centre: DVec2, radius: f64, width: f64, rng: &mut Rng) -> Vec<Outline> {
    let outer = crater(centre, radius, rng);
    let inward =
        |point: &[f64; 2]| snap(DVec2::from(*point) + (centre - DVec2::from(*point)).normalize() * width);
    vec![outer.iter().map(inward).collect(), outer]
}

/// An outline's points in steps of the grid.
pub fn to_integers(outline: &[[f64; 2]]) -> Vec<IntPoint<i32>> {
    outline.iter().map(|[x, y]| IntPoint::new((x * GRID).round() as i32, (y * GRID).round() as i32)).collect()
}

/// An outline from points in steps of the grid. It is clockwise on screen, whichever way the points were wound.
pub fn from_integers(contour: &[IntPoint<i32>]) -> Outline {
    let mut outline: Outline =
        contour.iter().map(|point| [point.x, point.y].map(|steps| f64::from(steps) / GRID)).collect();
    if area_and_centre(&outline).0 < 0.0 {
        outline.reverse();
    }
    outline
}

/// What is left of some outlines once `tool` is taken away, the largest piece first. Holes are not kept.
pub fn cut(outlines: &[Outline], tool: &[Outline]) -> Vec<Outline> {
    let [subject, clip] =
        [outlines, tool].map(|outlines| Vec::from_iter(outlines.iter().map(|outline| to_integers(outline))));
    let shapes =
        Overlay::from_subj_and_clip(&subject, &clip).overlay(OverlayRule::Difference, FillRule::EvenOdd);
    let area = |piece: &Outline| area_and_centre(piece).0;
    let pieces = shapes.iter().map(|shape| from_integers(&shape[0]));
    let mut pieces = Vec::from_iter(pieces.filter(|piece| area(piece) >= MIN_PIECE_AREA));
    pieces.order_by(|a, b| area(b).total_cmp(&area(a)));
    pieces
}

/// Convex polygons that fill an outline exactly. They may have any number of vertices, and may be slivers.
pub fn convex_pieces(outline: &[[f64; 2]]) -> Vec<Outline> {
    let pieces = to_integers(outline).triangulate().into_delaunay().to_convex_polygons();
    pieces.iter().map(|piece| from_integers(piece)).collect()
}
