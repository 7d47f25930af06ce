//! Distances between outlines and discs. Only exactly rounded operations and `libm` are used, so that every
//! machine gets the same bits.

use glam::DVec2;

use super::Asteroid;
use crate::base::turn;

/// Outlines, offsets and positions lie on a grid this many to the unit.
pub const GRID: f64 = 16.0;

pub fn snap(point: DVec2) -> [f64; 2] {
    // Adding 0 turns -0 into 0.
    ((point * GRID).round() / GRID + 0.0).into()
}

pub fn snap_angle(radians: f64) -> f64 {
    (libm::remainder(radians, std::f64::consts::TAU) * 1e4).round() / 1e4 + 0.0
}

pub fn lerp(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

pub fn edges<T: Copy>(points: &[T]) -> impl Iterator<Item = (T, T)> {
    (0..points.len()).map(|index| (points[index], *points.get(index + 1).unwrap_or(&points[0])))
}

/// The area, positive if clockwise on screen, and the centroid.
pub fn area_and_centre(outline: &[[f64; 2]]) -> (f64, DVec2) {
    let add = |(area, moment): (f64, DVec2), (a, b): ([f64; 2], [f64; 2])| {
        let cross = DVec2::from(a).perp_dot(b.into());
        (area + cross, moment + (DVec2::from(a) + DVec2::from(b)) * cross)
    };
    let (twice_area, moment) = edges(outline).fold((0.0, DVec2::ZERO), add);
    (0.5 * twice_area, moment / (3.0 * twice_area))
}

#[inline(always)]
pub fn squared_to_segment(point: DVec2, (a, b): (DVec2, DVec2)) -> f64 {
    let along = ((point - a).dot(b - a) / (b - a).length_squared().max(1e-12)).clamp(0.0, 1.0);
    (point - a - (b - a) * along).length_squared()
}

/// How far along `ray` from `origin` it meets a segment, in lengths of `ray`.
fn meeting(origin: DVec2, ray: DVec2, (a, b): (DVec2, DVec2)) -> Option<f64> {
    let slant = ray.perp_dot(b - a);
    let time = (a - origin).perp_dot(b - a) / slant;
    let along = (a - origin).perp_dot(ray) / slant;
    (time >= 0.0 && (0.0..=1.0).contains(&along)).then_some(time)
}

/// Something that takes up room, in world space: a polygon, or with no points a disc.
#[derive(Clone, Debug)]
pub struct Solid {
    pub centre: DVec2,
    /// All of it lies within this distance of the centre.
    pub reach: f64,
    pub points: Vec<DVec2>,
}

impl Solid {
    pub fn disc(centre: impl Into<DVec2>, reach: f64) -> Self {
        Self { centre: centre.into(), reach, points: Vec::new() }
    }

    pub fn of(asteroid: &Asteroid) -> Self {
        let centre = DVec2::from(asteroid.position);
        let rotation = turn(asteroid.rotation);
        let points: Vec<_> =
            asteroid.outline.iter().map(|point| centre + rotation.rotate((*point).into())).collect();
        let reach = points.iter().fold(0.0, |reach, point| centre.distance(*point).max(reach));
        Self { centre, reach, points }
    }

    /// Negative inside.
    pub fn distance(&self, point: DVec2) -> f64 {
        if self.points.is_empty() {
            return self.centre.distance(point) - self.reach;
        }
        let mut nearest = f64::MAX;
        let mut inside = false;
        let mut a = self.points[self.points.len() - 1];
        for &b in &self.points {
            nearest = nearest.min(squared_to_segment(point, (a, b)));
            inside ^=
                (a.y > point.y) != (b.y > point.y) && ((point - a).perp_dot(b - a) < 0.0) == (b.y > a.y);
            a = b;
        }
        if inside { -nearest.sqrt() } else { nearest.sqrt() }
    }

    /// Whether the two overlap, or come within `gap`.
    pub fn is_near(&self, other: &Self, gap: f64) -> bool {
        if self.centre.distance(other.centre) >= self.reach + other.reach + gap {
            return false;
        }
        let (Some(own), Some(others)) = (self.points.first(), other.points.first()) else {
            let (disc, rest) = if self.points.is_empty() { (self, other) } else { (other, self) };
            return rest.distance(disc.centre) < disc.reach + gap;
        };
        let facing = |a: &Self, b: &Self| -> Vec<_> {
            let within = (b.reach + gap) * (b.reach + gap);
            edges(&a.points).filter(|edge| squared_to_segment(b.centre, *edge) < within).collect()
        };
        let touch = |a: (DVec2, DVec2), b: (DVec2, DVec2)| {
            let ends = [(a.0, b), (a.1, b), (b.0, a), (b.1, a)];
            ends.into_iter().any(|(point, edge)| squared_to_segment(point, edge) < gap * gap)
                || meeting(a.0, a.1 - a.0, b).is_some_and(|time| time <= 1.0)
        };
        let theirs = facing(other, self);
        other.distance(*own) < 0.0
            || self.distance(*others) < 0.0
            || facing(self, other).into_iter().any(|a| theirs.iter().any(|b| touch(a, *b)))
    }

    /// The least room between it and the border of a field.
    pub fn margin_in(&self, extent: DVec2) -> f64 {
        let room = |point: DVec2| point.min(extent - point).min_element();
        self.points.iter().copied().map(room).reduce(f64::min).unwrap_or(room(self.centre) - self.reach)
    }

    /// The distance along a unit ray to the outline.
    pub fn hit(&self, origin: DVec2, ray: DVec2) -> Option<f64> {
        if (self.centre - origin).perp_dot(ray).abs() > self.reach + 1.0 {
            return None;
        }
        edges(&self.points).filter_map(|edge| meeting(origin, ray, edge)).reduce(f64::min)
    }

    /// The point of the outline that lies furthest out along a unit ray from the centre.
    pub fn rim(&self, ray: DVec2) -> DVec2 {
        if self.points.is_empty() {
            return self.centre + ray * self.reach;
        }
        let outside = self.centre + ray * (self.reach + 1.0);
        outside - ray * self.hit(outside, -ray).unwrap_or(1.0)
    }
}
