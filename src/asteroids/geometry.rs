//! Plane geometry for asteroid levels: distances, overlaps and ray casts between polygons and discs.
//!
//! Only exactly rounded operations and `libm` are used, so that every machine gets the same bits. Lengths are in units.

use glam::DVec2;

use super::Asteroid;
use crate::base::unit_vector;

/// The number of grid steps in a unit. Every stored outline, offset and position lies on this grid, so it is exact both
/// in the JSON and as an integer.
pub const GRID: f64 = 16.0;
/// The number of steps in a radian to which a stored angle is rounded, so that it is short in the JSON.
const ANGLE_STEPS: f64 = 1e4;

/// A line segment, as its two ends.
pub type Segment = (DVec2, DVec2);

/// The nearest point of the grid.
pub fn snap(point: DVec2) -> [f64; 2] {
    // Adding 0 turns -0 into 0.
    ((point * GRID).round() / GRID + 0.0).into()
}

/// An angle brought within half a turn of 0, and rounded to four decimals.
pub fn snap_angle(radians: f64) -> f64 {
    (libm::remainder(radians, std::f64::consts::TAU) * ANGLE_STEPS).round() / ANGLE_STEPS + 0.0
}

/// Linear interpolation: `from` when `fraction` is 0, and `to` when it is 1.
pub fn lerp(from: f64, to: f64, fraction: f64) -> f64 {
    from + (to - from) * fraction
}

/// Each edge of a polygon as its two ends, the last edge leading back to the first point.
pub fn edges<T: Copy>(points: &[T]) -> impl Iterator<Item = (T, T)> {
    (0..points.len()).map(|index| (points[index], *points.get(index + 1).unwrap_or(&points[0])))
}

/// A polygon's area, which is positive if it is clockwise on screen, and its centroid. This is the shoelace formula.
pub fn area_and_centre(outline: &[[f64; 2]]) -> (f64, DVec2) {
    let mut twice_area = 0.0;
    let mut moment = DVec2::ZERO;
    for (a, b) in edges(outline) {
        let cross = DVec2::from(a).perp_dot(b.into());
        twice_area += cross;
        moment += (DVec2::from(a) + DVec2::from(b)) * cross;
    }
    (0.5 * twice_area, moment / (3.0 * twice_area))
}

/// The square of the distance from a point to the nearest point of a segment.
#[inline(always)]
pub fn squared_to_segment(point: DVec2, (a, b): Segment) -> f64 {
    // The lower limit avoids dividing by 0 for a segment of no length.
    let along = ((point - a).dot(b - a) / (b - a).length_squared().max(1e-12)).clamp(0.0, 1.0);
    (point - a - (b - a) * along).length_squared()
}

/// How far from `origin` a ray meets a segment, in lengths of `ray`, or `None` if it misses.
fn ray_to_segment(origin: DVec2, ray: DVec2, (a, b): Segment) -> Option<f64> {
    let determinant = ray.perp_dot(b - a);
    let along_ray = (a - origin).perp_dot(b - a) / determinant;
    let along_segment = (a - origin).perp_dot(ray) / determinant;
    (along_ray >= 0.0 && (0.0..=1.0).contains(&along_segment)).then_some(along_ray)
}

/// Whether two segments cross, or come within `gap` of each other.
fn are_segments_near(a: Segment, b: Segment, gap: f64) -> bool {
    let ends_and_others = [(a.0, b), (a.1, b), (b.0, a), (b.1, a)];
    ends_and_others.into_iter().any(|(end, other)| squared_to_segment(end, other) < gap * gap)
        || ray_to_segment(a.0, a.1 - a.0, b).is_some_and(|along| along <= 1.0)
}

/// Something that takes up room, in world space: a polygon or a disc.
#[derive(Clone, Debug)]
pub struct Solid {
    /// A disc's centre, or a body's origin.
    pub centre: DVec2,
    /// The radius of the circle about `centre` that just holds the solid.
    pub reach: f64,
    /// A polygon's corners. A disc has none.
    pub points: Vec<DVec2>,
}

impl Solid {
    pub fn disc(centre: impl Into<DVec2>, radius: f64) -> Self {
        Self { centre: centre.into(), reach: radius, points: Vec::new() }
    }

    /// A body's outline, at its position and rotation.
    pub fn of(asteroid: &Asteroid) -> Self {
        let centre = DVec2::from(asteroid.position);
        let rotation = unit_vector(asteroid.rotation);
        let points: Vec<_> =
            asteroid.outline.iter().map(|point| centre + rotation.rotate((*point).into())).collect();
        let reach = points.iter().fold(0.0, |reach, point| centre.distance(*point).max(reach));
        Self { centre, reach, points }
    }

    /// The distance from a point to the solid's outline. It is negative inside.
    pub fn distance(&self, point: DVec2) -> f64 {
        if self.points.is_empty() {
            return self.centre.distance(point) - self.reach;
        }
        let mut nearest = f64::MAX;
        let mut inside = false;
        let mut a = self.points[self.points.len() - 1];
        for &b in &self.points {
            nearest = nearest.min(squared_to_segment(point, (a, b)));
            // The even-odd rule: a point is inside if an odd number of edges cross its row on one side of it.
            inside ^=
                (a.y > point.y) != (b.y > point.y) && ((point - a).perp_dot(b - a) < 0.0) == (b.y > a.y);
            a = b;
        }
        if inside { -nearest.sqrt() } else { nearest.sqrt() }
    }

    /// Whether two solids overlap, or come within `gap` of each other.
    pub fn is_near(&self, other: &Self, gap: f64) -> bool {
        if self.centre.distance(other.centre) >= self.reach + other.reach + gap {
            return false;
        }
        if self.points.is_empty() {
            return other.distance(self.centre) < self.reach + gap;
        }
        if other.points.is_empty() {
            return self.distance(other.centre) < other.reach + gap;
        }
        // One polygon may lie wholly inside the other, with no edges near.
        if other.distance(self.points[0]) < 0.0 || self.distance(other.points[0]) < 0.0 {
            return true;
        }
        let their_edges = other.edges_near(self, gap);
        let is_near_theirs =
            |own: Segment| their_edges.iter().any(|theirs| are_segments_near(own, *theirs, gap));
        self.edges_near(other, gap).into_iter().any(is_near_theirs)
    }

    /// The edges of this polygon that come within `gap` of the circle around another solid.
    fn edges_near(&self, other: &Self, gap: f64) -> Vec<Segment> {
        let squared_limit = (other.reach + gap) * (other.reach + gap);
        edges(&self.points).filter(|edge| squared_to_segment(other.centre, *edge) < squared_limit).collect()
    }

    /// The least distance from the solid to the border of a field of this size. It is negative if the solid sticks out.
    pub fn margin_in(&self, extent: DVec2) -> f64 {
        let to_border = |point: DVec2| point.min(extent - point).min_element();
        let of_polygon = self.points.iter().copied().map(to_border).reduce(f64::min);
        of_polygon.unwrap_or(to_border(self.centre) - self.reach)
    }

    /// The distance from `origin` along a unit vector to the polygon's outline, or `None` if the ray misses it.
    pub fn cast_ray(&self, origin: DVec2, ray: DVec2) -> Option<f64> {
        if (self.centre - origin).perp_dot(ray).abs() > self.reach + 1.0 {
            return None;
        }
        edges(&self.points).filter_map(|edge| ray_to_segment(origin, ray, edge)).reduce(f64::min)
    }

    /// The point of the outline that lies furthest out from the centre, in the direction of a unit vector.
    pub fn rim(&self, ray: DVec2) -> DVec2 {
        if self.points.is_empty() {
            return self.centre + ray * self.reach;
        }
        let outside = self.centre + ray * (self.reach + 1.0);
        outside - ray * self.cast_ray(outside, -ray).unwrap_or(1.0)
    }
}
