//! Making outlines, cutting them and splitting them into convex pieces. The clipping is on integers.

use std::f64::consts::TAU;

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::Overlay;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use i_triangle::int::triangulatable::IntTriangulatable;

use super::geometry::{GRID, area_and_centre, lerp, snap};
use crate::base::{Rng, turn};

pub type Outline = Vec<[f64; 2]>;

/// Smaller pieces are dust.
const LEAST_AREA: f64 = 40.0;

/// An outline through `radii`, which are in percent of `radius`, with a roughness of its own.
pub fn rough(radii: &[f64], radius: f64, rng: &mut Rng) -> Outline {
    let between = ((radius.sqrt() * 3.6 / radii.len() as f64).round() as usize).max(1);
    let count = radii.len() * between;
    let corners: Vec<_> =
        radii.iter().map(|percent| radius * percent / 100.0 * rng.range(0.95, 1.05)).collect();
    let point = |index: usize| {
        let corner = index / between;
        let share = (index % between) as f64 / between as f64;
        let smooth =
            lerp(corners[corner], corners[(corner + 1) % corners.len()], share * share * (3.0 - 2.0 * share));
        let angle = TAU * (index as f64 + rng.range(-0.3, 0.3)) / count as f64;
        snap(turn(angle) * (smooth + radius.sqrt() * rng.range(-0.3, 0.3)))
    };
    (0..count).map(point).collect()
}

/// A ragged circle.
pub fn crater(centre: DVec2, radius: f64, rng: &mut Rng) -> Outline {
    let count = 7 + (radius / 4.0) as u32;
    let ray = |index: u32| turn(TAU * f64::from(index) / f64::from(count));
    (0..count).map(|index| snap(centre + ray(index) * radius * rng.range(0.86, 1.0))).collect()
}

/// A thin ragged ring, as its outer and inner outlines.
pub fn crack(centre: DVec2, radius: f64, width: f64, rng: &mut Rng) -> Vec<Outline> {
    let outer = crater(centre, radius, rng);
    let inward =
        |point: &[f64; 2]| snap(DVec2::from(*point) + (centre - DVec2::from(*point)).normalize() * width);
    vec![outer.iter().map(inward).collect(), outer]
}

pub fn to_integers(outline: &[[f64; 2]]) -> Vec<IntPoint<i32>> {
    outline.iter().map(|[x, y]| IntPoint::new((x * GRID).round() as i32, (y * GRID).round() as i32)).collect()
}

/// Clockwise on screen, whichever way the library wound it.
pub fn from_integers(contour: &[IntPoint<i32>]) -> Outline {
    let mut outline: Outline =
        contour.iter().map(|point| [point.x, point.y].map(|n| f64::from(n) / GRID)).collect();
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
    let mut pieces = Vec::from_iter(pieces.filter(|piece| area(piece) >= LEAST_AREA));
    pieces.sort_by(|a, b| area(b).total_cmp(&area(a)));
    pieces
}

pub fn convex_pieces(outline: &[[f64; 2]]) -> Vec<Outline> {
    let pieces = to_integers(outline).triangulate().into_delaunay().to_convex_polygons();
    pieces.iter().map(|piece| from_integers(piece)).collect()
}
