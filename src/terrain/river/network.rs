//! The streams that are large enough to be rivers, and the closed basins that they must fill.

use std::collections::{HashMap, HashSet};

use super::drainage::Drainage;
use super::{RiverDesign, SurveyedLand};
use crate::base::{Fixed, Grid, Monitor, Result};

/// The fewest survey points that a river drains.
const MIN_AREA: u32 = 24;
/// The fewest survey points that a river passes through.
const MIN_POINTS: usize = 6;
/// The deepest that a river cuts to leave a dry basin, as a fraction of the ground's longer side. It fills a
/// deeper basin, which becomes a lake.
const MAX_CUT: f64 = 0.01;

/// One river's survey points, from its source to an outlet or to a point of an earlier stem.
pub struct Stem {
    /// The stem's number among all the streams, even those that are not kept. Its randomness comes from this.
    pub number: u32,
    pub points: Vec<usize>,
}

/// The rivers of a land, as survey points.
pub struct Network {
    pub(super) drainage: Drainage,
    /// The rivers' stems. Each comes before those that run into it.
    pub(super) stems: Vec<Stem>,
    /// The number of points that the largest stream drains.
    pub(super) largest_area: u32,
}

impl Network {
    /// Finds the rivers. A stream that is too short is left out, and so are those that run into it.
    pub fn of(land: &SurveyedLand, design: &RiverDesign, monitor: &Monitor) -> Result<Self> {
        let drainage = Drainage::of(land, design, monitor)?;
        let least_area = ((design.catchment * drainage.areas.len() as f64) as u32).max(MIN_AREA);
        let streams = drainage.stems(least_area);
        let largest_area =
            streams.iter().map(|points| drainage.areas[points[points.len() - 2]]).max().unwrap_or(1);
        let mut on_rivers = HashSet::new();
        let mut stems = Vec::new();
        for (number, points) in (0..).zip(streams) {
            let end = points[points.len() - 1];
            if points.len() >= MIN_POINTS && (drainage.is_outlet(end) || on_rivers.contains(&end)) {
                on_rivers.extend(points.iter().copied());
                stems.push(Stem { number, points });
            }
        }
        Ok(Self { drainage, stems, largest_area })
    }

    /// The survey's points on rivers in the dry basins that must become lakes: those too deep to cut through,
    /// and those
    /// whose beds are under water that lies downstream. `when_full` is the depth of water with every basin
    /// filled.
    pub fn basins_to_fill(&self, land: &SurveyedLand, design: &RiverDesign, when_full: &Grid) -> Vec<usize> {
        let deepest_cut = MAX_CUT * land.ground.lengths.max_element();
        // Along the rivers, a basin is known by the raw level at which it spills.
        let mut levels = HashSet::new();
        // A new lake may back water up into a basin that was passed before it, so this goes on until none is
        // added.
        loop {
            let known = levels.len();
            let mut seeds = Vec::new();
            // The highest standing water at or downstream of each point.
            let mut backwaters = HashMap::<usize, f64>::new();
            for Stem { points, .. } in &self.stems {
                let mut backwater = backwaters.get(&points[points.len() - 1]).copied().unwrap_or(design.base);
                for &point in points.iter().rev() {
                    let bed = Fixed(land.ground.heights.signed()[point]);
                    let spill = Fixed(bed.0.saturating_add(when_full.signed()[point]));
                    if let Some(level) = land.lake_level(point) {
                        backwater = backwater.max(level);
                    } else if spill != bed {
                        if bed.to_f64() < backwater.max(spill.to_f64() - deepest_cut) {
                            levels.insert(spill.0);
                        }
                        if levels.contains(&spill.0) {
                            backwater = backwater.max(spill.to_f64());
                            seeds.push(point);
                        }
                    }
                    backwaters.insert(point, backwater);
                }
            }
            if levels.len() == known {
                return seeds;
            }
        }
    }
}
