//! Heights in the host's memory, which can be read between their points.

use glam::DVec2;

use crate::base::{Fixed, Grid};

/// A grid of heights, stretched over the ground. It is often coarser than the terrain's own grid.
pub struct Survey<'a> {
    pub heights: &'a Grid,
    /// The distance from the north-west point to the south-east, along each axis.
    pub lengths: DVec2,
}

impl Survey<'_> {
    /// The height at a position, by bilinear interpolation. A position off the ground has the height of the
    /// nearest edge.
    pub fn height(&self, position: DVec2) -> f64 {
        let spans = self.heights.size.spans();
        let at = (position / self.lengths * spans).clamp(DVec2::ZERO, spans);
        let corner = at.floor().min(spans - 1.0);
        let fraction = at - corner;
        let width = self.heights.size.width as usize;
        let first = corner.y as usize * width + corner.x as usize;
        let heights = self.heights.signed();
        // This is the inner loop of a road's search, and `array::map` would not be inlined in it.
        let along_row = |west_index: usize| {
            let west = Fixed(heights[west_index]).to_f64();
            let east = Fixed(heights[west_index + 1]).to_f64();
            west + (east - west) * fraction.x
        };
        let north = along_row(first);
        let south = along_row(first + width);
        north + (south - north) * fraction.y
    }
}
