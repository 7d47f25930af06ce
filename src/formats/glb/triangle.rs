//! A triangle whose corners are points of the grid.

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3, I64Vec2, UVec2};

/// Three points of the grid. With x east and y south, they run clockwise as seen from above.
#[derive(Clone, Copy)]
pub struct Triangle(pub [UVec2; 3]);

impl Triangle {
    /// The barycentric coordinates of a place, which is in cells: each corner's weight in a value there. The
    /// weights sum to 1, and one is negative if the place is outside the triangle.
    pub fn barycentric(&self, place: DVec2) -> DVec3 {
        let [a, b, c] = self.0.map(|corner| corner.as_dvec2() - place);
        let areas = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        areas / areas.element_sum()
    }

    /// The rise for each cell east and south of the plane that has these heights at the corners.
    pub fn gradient(&self, heights: [f64; 3]) -> DVec2 {
        let [a, b, c] = self.0.map(|corner| corner.as_dvec2());
        let rise = (heights[2] - heights[0]) * (b - a).perp() - (heights[1] - heights[0]) * (c - a).perp();
        rise / (b - a).perp_dot(c - a)
    }

    pub fn centre(&self) -> DVec2 {
        (self.0[0] + self.0[1] + self.0[2]).as_dvec2() / 3.0
    }

    /// Each row of the grid that has points inside the triangle or on its edges, with the columns of those points.
    pub fn rows(&self) -> impl Iterator<Item = (u32, RangeInclusive<u32>)> + use<> {
        let [a, b, c] = self.0.map(|corner| corner.as_i64vec2());
        let (north_west, south_east) = (a.min(b).min(c), a.max(b).max(c));
        (north_west.y..=south_east.y).filter_map(move |y| {
            let (mut west, mut east) = (north_west.x, south_east.x);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                // A point is on the inner side of this edge if `edge.y * x` is at most `bound`.
                let edge: I64Vec2 = to - from;
                let bound = edge.x * (y - from.y) + edge.y * from.x;
                if edge.y > 0 {
                    east = east.min(bound.div_euclid(edge.y));
                } else if edge.y < 0 {
                    west = west.max(-bound.div_euclid(-edge.y));
                }
            }
            (west <= east).then_some((y as u32, west as u32..=east as u32))
        })
    }
}
