//! The lakes, rivers and sea that a road must go round or bridge.

use glam::DVec2;

use super::RoadDesign;
use crate::base::{Fixed, Grid};

/// A bridge's deck is this many of the road's widths above the water.
const CLEARANCE: f64 = 0.2;

/// The water at every point of the grid. A coarser survey would miss a narrow river.
pub struct Waters<'a> {
    /// The ground's heights.
    pub heights: &'a Grid,
    /// The depth of lakes and rivers, if there are any.
    pub depths: Option<&'a Grid>,
    /// Ground at or under this level is sea floor.
    pub sea: Option<Fixed>,
    /// The distance between the grid's points.
    pub cell_size: f64,
}

impl Waters<'_> {
    /// How far from a road's middle water counts as under it. A point affects the ground up to a cell away.
    fn under_reach(&self, design: RoadDesign) -> f64 {
        (0.5 * design.width).max(self.cell_size)
    }

    /// The highest surface of the water in the square that reaches this far each way from a position, if it
    /// has any.
    fn highest_within(&self, position: DVec2, reach: f64) -> Option<f64> {
        let size = self.heights.size;
        let first = ((position - reach) / self.cell_size).ceil().max(DVec2::ZERO).as_uvec2();
        let last = ((position + reach) / self.cell_size).floor().min(size.spans()).as_uvec2();
        let mut highest = None;
        for y in first.y..=last.y {
            for index in (first.x..=last.x).map(|x| y as usize * size.width as usize + x as usize) {
                let ground = self.heights.signed()[index];
                let depth = self.depths.map_or(0, |depths| depths.signed()[index]);
                let inland = (depth > 0).then(|| ground.saturating_add(depth));
                let sea = self.sea.map(|level| level.0).filter(|level| ground <= *level);
                highest = highest.max(inland).max(sea);
            }
        }
        highest.map(|raw| Fixed(raw).to_f64())
    }

    /// The highest surface within this reach of the straight line between two positions.
    fn highest_along(&self, [from, to]: [DVec2; 2], reach: f64) -> Option<f64> {
        // The squares are a little larger than the reach, to cover the gaps between them.
        let gap = 0.25 * reach;
        let count = (from.distance(to) / gap).ceil().max(1.0) as u32;
        let samples = (0..=count).map(|index| from.lerp(to, f64::from(index) / f64::from(count)));
        samples.filter_map(|position| self.highest_within(position, reach + 0.5 * gap)).reduce(f64::max)
    }

    /// The height of a bridge's deck at a position, if a road there or up to `slack` away would need one.
    pub(super) fn deck_at(&self, position: DVec2, slack: f64, design: RoadDesign) -> Option<f64> {
        let surface = self.highest_within(position, self.under_reach(design).max(slack))?;
        Some(surface + CLEARANCE * design.width)
    }

    /// The height of a bridge's deck between two stations, if there is water under the road there.
    pub(super) fn deck_along(&self, ends: [DVec2; 2], design: RoadDesign) -> Option<f64> {
        let surface = self.highest_along(ends, self.under_reach(design))?;
        Some(surface + CLEARANCE * design.width)
    }

    /// The lowest that the road may be between two stations: clear of the water under it, and not so low that
    /// its bed would cut into the bank of water beside it.
    pub(super) fn floor_along(&self, ends: [DVec2; 2], design: RoadDesign) -> Option<f64> {
        let beside = self.highest_along(ends, self.under_reach(design) + self.cell_size)?;
        Some(self.deck_along(ends, design).map_or(beside, |deck| deck.max(beside)))
    }
}
