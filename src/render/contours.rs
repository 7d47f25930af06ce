//! The height between contours. `wgsl/render/terrain.wgsl` draws the lines.

use super::scene::Scene;
use crate::ops::Layer;

/// The most contours that an automatic interval puts on the land. Beyond this they run together on steep slopes.
const MAX_CONTOURS: f64 = 20.0;
/// The least relief that an automatic interval allows for, in lengths. Level ground has none.
const MIN_RELIEF: f64 = 0.01;

/// The least interval of 1, 2 or 5 times a power of ten that puts at most [`MAX_CONTOURS`] on this much relief.
fn automatic_interval(relief: f64) -> f64 {
    let least = relief.max(MIN_RELIEF) / MAX_CONTOURS;
    let power_of_ten = 10f64.powi(least.log10().floor() as i32);
    let mut round_intervals = [1.0, 2.0, 5.0].map(|digit| digit * power_of_ten).into_iter();
    round_intervals.find(|interval| *interval >= least).unwrap_or(10.0 * power_of_ten)
}

impl Scene {
    /// The height between contours, in lengths, or `None` if none are drawn.
    pub fn contour_interval(&self) -> Option<f64> {
        if !self.view.contours || self.subject != Layer::Height {
            return None;
        }
        // These extremes hold still during a drag, so the lines do not jump from one interval to another.
        let [low, high] = self.framed_extremes.map(|height| height.to_f64());
        let shore = self.sea_level.filter(|level| (low..high).contains(level)).unwrap_or(low);
        Some(self.view.contour_interval.map_or_else(|| automatic_interval(high - shore), f64::from))
    }
}

#[cfg(test)]
mod tests {
    use super::automatic_interval;

    #[test]
    fn an_automatic_interval_is_round() {
        let intervals = [0.0, 15.0, 64.0, 190.0, 210.0, 900.0, 1500.0].map(automatic_interval);
        assert_eq!(intervals, [0.0005, 1.0, 5.0, 10.0, 20.0, 50.0, 100.0]);
    }
}
