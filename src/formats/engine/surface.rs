//! The ground as an engine builds it from a height file, with two flat triangles in each cell.

use glam::{DVec2, UVec2};

use crate::base::Grid;
use crate::formats::raster::Encoding;

/// The line along which each cell is split into two triangles.
#[derive(Clone, Copy)]
pub enum Diagonal {
    NorthWestToSouthEast,
    SouthWestToNorthEast,
}

/// An exported heightmap, with all that decides its height between points.
pub struct Surface<'a> {
    pub heights: &'a Grid,
    /// How the heights are written, which may round and clip them.
    pub encoding: Encoding<'a>,
    /// The distance between points, eastwards and southwards, in our lengths.
    pub spacing: DVec2,
    pub diagonal: Diagonal,
}

impl Surface<'_> {
    /// The height at a place, which is in lengths east and south of the north-west point.
    pub fn height_at(&self, place: DVec2) -> f64 {
        let size = self.heights.size;
        let position = (place / self.spacing).clamp(DVec2::ZERO, size.spans());
        let cell = position.as_uvec2().min(size.sides() - 2);
        let within = position - cell.as_dvec2();
        let [north_west, north_east, south_west, south_east] =
            [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| self.written_height(cell + step));

        // The diagonal runs from `start` to `end`. `beside` is the corner east of `start`, and `opposite` the fourth.
        let ([start, beside, opposite, end], away) = match self.diagonal {
            Diagonal::NorthWestToSouthEast => ([north_west, north_east, south_west, south_east], within.y),
            Diagonal::SouthWestToNorthEast => {
                ([south_west, south_east, north_west, north_east], 1.0 - within.y)
            }
        };
        if within.x > away {
            start + within.x * (beside - start) + away * (end - beside)
        } else {
            start + away * (opposite - start) + within.x * (end - opposite)
        }
    }

    /// The height that the engine reads for a point.
    fn written_height(&self, point: UVec2) -> f64 {
        let index = point.y as usize * self.heights.size.width as usize + point.x as usize;
        self.encoding.written_height(self.heights.signed()[index])
    }
}
