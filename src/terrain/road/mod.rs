//! Laying out a road: its way across the ground, and then its heights.
//!
//! A road goes through *places* that the user gives, and the part from one to the next is a *leg*. Its
//! *grade* is the steepest rise that it may have over a length of 1, and its *bed* is the level strip that it
//! lies on.
//!
//! 1. `search` finds a way for each leg, round or over the `water`.
//! 2. Each way is smoothed into evenly spaced *stations*, and `crossings` adds one wherever the road crosses
//!    itself.
//! 3. `profile` gives the stations heights that keep to the grade.
//! 4. If the road then misses the ground at a place, the leg at fault is sought again at another grade.
//!
//! Positions are distances east and south of the north-west point. Only exactly rounded operations are used,
//! in a fixed order, so that every machine lays the same road.

mod crossings;
mod profile;
mod search;
mod water;

use std::ops::{Add, Mul};

use glam::{DVec2, DVec3};

use super::survey::Survey;
use crate::base::{Monitor, Result, refuse};
use search::Lattice;
pub use water::Waters;

/// The number of points on the longer side of the survey that a road is laid out on, whatever the grid's size.
pub const SURVEY_SIDE: u32 = 257;
/// The least distance from a road's middle to which it is drawn, in cells, so that it has no gap on a coarse
/// grid. Its weight fades over as much again.
pub const MIN_HALF_WIDTH: f64 = 0.71;
/// The most stations in one road. A shader walks all those that lie near a point.
const MAX_STATIONS: usize = 30_000;
/// The number of passes by which a way's corners, and the ground's small bumps, are rounded.
const SMOOTHING_PASSES: usize = 6;
/// One try at finding a leg's way.
struct Attempt {
    /// The fraction of the road's grade at which the way is sought. It is below 1, since bends take some of
    /// the length that a road climbs by.
    grade_fraction: f64,
    /// How far the road may then be above or below the ground at its places, in its widths.
    tolerance: f64,
}

/// The tries for each leg, in turn.
const ATTEMPTS: [Attempt; 4] = [
    Attempt { grade_fraction: 0.85, tolerance: 0.02 },
    Attempt { grade_fraction: 0.65, tolerance: 0.1 },
    Attempt { grade_fraction: 0.45, tolerance: 0.3 },
    Attempt { grade_fraction: 0.75, tolerance: 1.0 },
];

/// What the user asks of a road.
#[derive(Clone, Copy)]
pub struct RoadDesign {
    pub width: f64,
    /// The steepest rise over a length of 1, along the road.
    pub grade: f64,
    /// The steepest rise over a length of 1, of the banks that are cut or filled beside the road.
    pub bank: f64,
    /// A height, such as the sea's. The road keeps to ground above it where it can, and never lies lower.
    pub base: f64,
    /// Whether a climb that no way is long enough for is made by cutting and filling at the places, however
    /// deeply.
    /// Otherwise it is refused.
    pub may_miss_places: bool,
}

impl RoadDesign {
    /// The distance from the road's middle within which the grade is kept, so that it holds on the inside of
    /// a bend.
    fn half_bed(&self) -> f64 {
        0.75 * self.width
    }
}

/// All that a road must fit.
pub struct Surroundings<'a> {
    pub survey: Survey<'a>,
    /// The water to go round or bridge, if there is any.
    pub waters: Option<Waters<'a>>,
    /// The height of an earlier road, at a position that is on one.
    pub earlier_road_height: &'a dyn Fn(DVec2) -> Option<f64>,
}

impl Surroundings<'_> {
    /// The height at which a road would best lie at a position: on the ground, or on a bridge over the water.
    pub fn best_height(&self, position: DVec2, design: RoadDesign) -> f64 {
        let ground = self.survey.height(position).max(design.base);
        let deck = self.waters.as_ref().and_then(|waters| waters.deck_at(position, 0.0, design));
        deck.map_or(ground, |deck| deck.max(ground))
    }

    /// The indices of the first and the last station of each stretch of a road that has water under it.
    pub fn bridges(&self, stations: &[DVec3], design: RoadDesign) -> Vec<[usize; 2]> {
        let mut bridges = Vec::<[usize; 2]>::new();
        let Some(waters) = &self.waters else { return bridges };
        for (index, ends) in stations.array_windows::<2>().enumerate() {
            if waters.deck_along(ends.map(DVec3::truncate), design).is_some() {
                match bridges.last_mut() {
                    Some([_, last]) if *last == index => *last = index + 1,
                    _ => bridges.push([index, index + 1]),
                }
            }
        }
        bridges
    }
}

/// Lays out a road through two or more places. It returns the stations on the road's middle, with their
/// heights.
pub async fn lay_out(
    surroundings: &Surroundings<'_>,
    places: &[DVec2],
    design: RoadDesign,
    monitor: &Monitor,
) -> Result<Vec<DVec3>> {
    let lattice = Lattice::new(surroundings, design);
    // For each leg, the index of the attempt that it has got to.
    let mut attempts = vec![0; places.len() - 1];
    let mut legs: Vec<Vec<DVec2>> = Vec::new();
    loop {
        for leg in legs.len()..attempts.len() {
            monitor.report(leg as u32, attempts.len() as u32)?;
            monitor.yield_now().await?;
            let heading =
                legs.last().map(|way| (way[way.len() - 1] - way[way.len() - 2]).normalize_or_zero());
            let grade = design.grade * ATTEMPTS[attempts[leg]].grade_fraction;
            let way = lattice.search([places[leg], places[leg + 1]], heading.unwrap_or_default(), grade);
            legs.push(smoothed(evenly_spaced(&way, 0.5 * lattice.spacing.max_element())));
            if legs.iter().map(Vec::len).sum::<usize>() > MAX_STATIONS {
                refuse!(OverLimit: "it is too long by place {}: make it two roads", leg + 2);
            }
        }
        let tolerance = design.width * ATTEMPTS[attempts.iter().copied().max().unwrap_or_default()].tolerance;
        let fit = profile::fit(surroundings, &crossings::with_stations_at_crossings(&legs), design);
        if fit.miss <= tolerance {
            return Ok(fit.stations);
        }
        let leg = fit.steepest_leg;
        attempts[leg] += 1;
        if attempts[leg] == ATTEMPTS.len() {
            if design.may_miss_places {
                return Ok(fit.stations);
            }
            let [from, to] = [leg, leg + 1].map(|index| surroundings.best_height(places[index], design));
            refuse!(
                DoesNotFit: "it cannot keep its grade from place {} to place {}, at heights of {from:.1} and {to:.1}: no way that \
                 was found has the length of {:.0} that this takes; raise grade, narrow it, or move or add a place",
                leg + 1,
                leg + 2,
                (to - from).abs() / design.grade,
            );
        }
        // Each leg starts in the direction in which the last one ended, so the later ones are sought again too.
        legs.truncate(leg);
    }
}

/// Positions or heights with their corners and small bumps rounded. The two ends are kept.
fn smoothed<T: Copy + Add<Output = T> + Mul<f64, Output = T>>(mut values: Vec<T>) -> Vec<T> {
    super::line::smooth(&mut values, SMOOTHING_PASSES);
    values
}

/// Points along a way, at even distances of at most `step`. Both ends are among them.
fn evenly_spaced(way: &[DVec2], step: f64) -> Vec<DVec2> {
    let length: f64 = way.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    let count = (length / step).ceil().max(1.0);
    let mut stations = vec![way[0]];
    let mut passed = 0.0;
    for pair in way.windows(2) {
        let run = pair[0].distance(pair[1]);
        while (stations.len() as f64) < count && stations.len() as f64 * length / count < passed + run {
            stations.push(pair[0].lerp(pair[1], (stations.len() as f64 * length / count - passed) / run));
        }
        passed += run;
    }
    stations.push(way[way.len() - 1]);
    stations
}
