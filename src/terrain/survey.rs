//! Heights on the host, read between their points.

use glam::DVec2;

use crate::base::{Fixed, Grid};

pub struct Survey<'a> {
    pub heights: &'a Grid,
    /// From the north-west point to the south-east.
    pub lengths: DVec2,
}

impl Survey<'_> {
    pub fn height(&self, position: DVec2) -> f64 {
        let spans = self.heights.size.spans();
        let at = (position / self.lengths * spans).clamp(DVec2::ZERO, spans);
        let corner = at.floor().min(spans - 1.0);
        let share = at - corner;
        let width = self.heights.size.width as usize;
        let first = corner.y as usize * width + corner.x as usize;
        let [north, south] = [first, first + width].map(|west| {
            let [west, east] = [west, west + 1].map(|index| Fixed(self.heights.signed()[index]).to_f64());
            west + (east - west) * share.x
        });
        north + (south - north) * share.y
    }
}
