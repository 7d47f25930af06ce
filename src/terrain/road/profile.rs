//! Giving a road its heights: as near to the ground as they can be, on it at the road's places, and nowhere
//! too steep.
//!
//! Any two stations whose beds are near have a *limit* on how far their heights may differ. So a hairpin gets
//! a landing, and a crossing is level. The limits make a graph, through which a bound on one station's height
//! spreads to the others as distances do in Dijkstra's algorithm. Each demand on the road becomes such a
//! bound, and [`fit`] combines them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, DVec3};

use super::crossings::cross;
use super::{RoadDesign, Surroundings};
use crate::base::SharedSort;

/// The fraction of the grade that is used, which leaves room for the rounding of a bed's heights and positions.
const SAFETY: f64 = 0.97;
/// The number of steps, along the road around each station, at which an earlier road is looked for.
const JUNCTION_PROBES: u32 = 16;

/// For each station, the indices of those that are near it, each with the most that their heights may differ.
type Limits = Vec<Vec<(usize, f64)>>;

/// The distance from a segment, given by its ends, to a point.
fn distance_to_segment([from, to]: [DVec2; 2], point: DVec2) -> f64 {
    let fraction = (point - from).dot(to - from) / from.distance_squared(to);
    point.distance(from.lerp(to, fraction.clamp(0.0, 1.0)))
}

/// The distance between two segments, each given by its ends.
fn distance_between(a: [DVec2; 2], b: [DVec2; 2]) -> f64 {
    if cross(a, b) {
        return 0.0;
    }
    distance_to_segment(a, b[0])
        .min(distance_to_segment(a, b[1]))
        .min(distance_to_segment(b, a[0]))
        .min(distance_to_segment(b, a[1]))
}

/// A road's bed as seen from above, from which its limits are worked out.
struct Bed<'a> {
    stations: &'a [DVec2],
    /// The unit vector along the road at each station.
    headings: Vec<DVec2>,
    design: RoadDesign,
    /// The greatest distance from one station to the next.
    step: f64,
    /// The distance within which two stations have a limit.
    reach: f64,
}

impl<'a> Bed<'a> {
    fn new(stations: &'a [DVec2], design: RoadDesign) -> Self {
        let last = stations.len() - 1;
        let heading = |index: usize| {
            (stations[last.min(index + 1)] - stations[index.saturating_sub(1)]).normalize_or(DVec2::X)
        };
        let step = stations.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f64::max);
        let reach = 4.0 * design.half_bed() + step;
        Self { stations, headings: (0..=last).map(heading).collect(), design, step, reach }
    }

    /// The ends of the level line across the bed at a station.
    fn section(&self, index: usize) -> [DVec2; 2] {
        let half = self.design.half_bed();
        [-half, half].map(|way| self.stations[index] + way * self.headings[index].perp())
    }

    /// Whether a station is a tip: an end of the road, or a place at which it turns back.
    fn is_tip(&self, index: usize) -> bool {
        let stations = self.stations;
        [0, stations.len() - 1].contains(&index)
            || (stations[index + 1] - stations[index]).dot(stations[index] - stations[index - 1]) < 0.0
    }

    /// The most by which the heights of two stations may differ.
    fn max_rise(&self, a: usize, b: usize) -> f64 {
        let Self { stations, ref headings, design, step, reach } = *self;
        let half = design.half_bed();
        // The run is the shortest distance over which the bed must climb. The sections between stations come
        // nearer still, where the road turns.
        let turn = (1.0 - headings[a].dot(headings[b])).clamp(0.0, 0.5);
        let mut run = (distance_between(self.section(a), self.section(b)) - 2.0 * turn * step).max(0.0);
        // Where two passes of the road share a bed, their sections cross at every turn, which must not hold
        // both level.
        let is_other_pass = a.abs_diff(b) as f64 * step > reach;
        if is_other_pass {
            let along = |index: usize| headings[index].dot(stations[b] - stations[a]).abs();
            run = run.max(along(a).min(along(b)) * (1.0 - headings[a].perp_dot(headings[b]).abs()));
        }
        // A tip is round, and all of it is level.
        let is_apart = is_other_pass || headings[a].dot(headings[b]) < 0.7;
        for (tip, other) in [(a, b), (b, a)] {
            if is_apart && self.is_tip(tip) {
                let from_tip = distance_to_segment(self.section(other), stations[tip]) - half - 0.5 * step;
                run = run.min(from_tip.max(0.0));
            }
        }
        // Any ground between the beds of two passes may be as steep as a bank.
        let between_beds = stations[a].distance(stations[b]) - 2.5 * half;
        let bank_rise = if is_other_pass { design.bank * between_beds.max(0.0) } else { 0.0 };
        SAFETY * design.grade * run + bank_rise
    }

    /// The limits between all the stations that are near one another, which a sweep from west to east finds.
    fn limits(&self) -> Limits {
        let Self { stations, reach, .. } = *self;
        let mut limits = vec![Vec::new(); stations.len()];
        let mut eastwards = Vec::from_iter(0..stations.len());
        eastwards.order_by(|a, b| stations[*a].x.total_cmp(&stations[*b].x));
        for (rank, &a) in eastwards.iter().enumerate() {
            for &b in eastwards[rank + 1..].iter().take_while(|b| stations[**b].x - stations[a].x < reach) {
                if stations[b].distance(stations[a]) < reach {
                    let rise = self.max_rise(a, b);
                    limits[a].push((b, rise));
                    limits[b].push((a, rise));
                }
            }
        }
        limits
    }
}

/// A bound on one station's height.
#[derive(Clone, Copy)]
struct Bound {
    height: f64,
    /// The index of the station from whose own bound this one has spread.
    decider: usize,
}

/// The highest heights that keep the limits, and lie at or under `ceilings`.
fn highest_under(limits: &Limits, ceilings: impl Iterator<Item = f64>) -> Vec<Bound> {
    let mut bounds = Vec::from_iter(ceilings.zip(0..).map(|(height, decider)| Bound { height, decider }));
    let datum = bounds.iter().map(|bound| bound.height).fold(f64::INFINITY, f64::min);
    // Heights are queued from the lowest of them, since a positive float's bits sort as it does.
    let entry = |bound: Bound, index| Reverse(((bound.height - datum).to_bits(), index));
    let mut open = BinaryHeap::from_iter(bounds.iter().zip(0..).map(|(bound, index)| entry(*bound, index)));
    while let Some(Reverse((_, index))) = open.pop() {
        let Bound { height, decider } = bounds[index];
        for &(other, rise) in &limits[index] {
            if height + rise < bounds[other].height {
                bounds[other] = Bound { height: height + rise, decider };
                open.push(entry(bounds[other], other));
            }
        }
    }
    bounds
}

/// The lowest heights that keep the limits, and lie at or over `floors`.
fn lowest_over(limits: &Limits, floors: impl Iterator<Item = f64>) -> Vec<f64> {
    highest_under(limits, floors.map(|floor| -floor)).iter().map(|bound| -bound.height).collect()
}

/// A road with its heights, and how well it meets its places.
pub struct Fit {
    pub stations: Vec<DVec3>,
    /// The most by which the road is above or below the ground at a place, because a leg is too short for its
    /// climb.
    pub miss: f64,
    /// The index of the leg that is most at fault for the miss.
    pub steepest_leg: usize,
}

/// For each station, the lowest that the water on either side of it lets the road be.
fn water_floors(surroundings: &Surroundings, stations: &[DVec2], design: RoadDesign) -> Vec<f64> {
    let mut floors = vec![f64::NEG_INFINITY; stations.len()];
    let Some(waters) = &surroundings.waters else { return floors };
    for (index, ends) in stations.array_windows::<2>().enumerate() {
        if let Some(floor) = waters.floor_along(*ends, design) {
            floors[index] = floors[index].max(floor);
            floors[index + 1] = floor;
        }
    }
    floors
}

/// The height of an earlier road at a station, if one passes there. It is taken from the middle of the part
/// that it covers.
fn junction_height(surroundings: &Surroundings, stations: &[DVec2], index: usize) -> Option<f64> {
    let before = stations[index.saturating_sub(1)].midpoint(stations[index]);
    let after = stations[(index + 1).min(stations.len() - 1)].midpoint(stations[index]);
    let probes =
        (0..=JUNCTION_PROBES).map(|probe| before.lerp(after, f64::from(probe) / f64::from(JUNCTION_PROBES)));
    let heights = Vec::from_iter(probes.filter_map(surroundings.earlier_road_height));
    heights.get(heights.len() / 2).copied()
}

/// Joins the legs into one road, and gives its stations their heights.
pub fn fit(surroundings: &Surroundings, legs: &[Vec<DVec2>], design: RoadDesign) -> Fit {
    let mut stations = vec![legs[0][0]];
    // The index of the station at each place.
    let mut places = vec![0];
    for leg in legs {
        stations.extend(&leg[1..]);
        places.push(stations.len() - 1);
    }
    let indices = || 0..stations.len();
    let limits = &Bed::new(&stations, design).limits();
    let water_floors = water_floors(surroundings, &stations, design);
    let on_ground =
        |index: usize| surroundings.survey.height(stations[index]).max(design.base).max(water_floors[index]);
    let ground = Vec::from_iter(indices().map(on_ground));

    // The road must meet the ground at its places.
    let at_place = |index: usize| places.binary_search(&index).is_ok().then_some(ground[index]);
    let place_ceiling =
        highest_under(limits, indices().map(|index| at_place(index).unwrap_or(f64::INFINITY)));
    let place_floor =
        lowest_over(limits, indices().map(|index| at_place(index).unwrap_or(f64::NEG_INFINITY)));
    // If it cannot, each end of the steepest climb takes half of what it lacks.
    let miss_at = |place: usize| 0.5 * (ground[places[place]] - place_ceiling[places[place]].height);
    let worst = (0..places.len()).max_by(|a, b| miss_at(*a).total_cmp(&miss_at(*b))).unwrap_or_default();
    let miss = miss_at(worst);
    let other_end = places.partition_point(|index| *index < place_ceiling[places[worst]].decider);
    let steepest_leg = worst.max(other_end).max(1) - 1;

    // Elsewhere it lies midway between the road that only cuts and the road that only fills.
    let wanted = super::smoothed(ground.clone());
    let cut = highest_under(limits, wanted.iter().copied());
    let filled = lowest_over(limits, wanted.iter().copied());

    // The road meets an earlier road at that road's height, and stays above the water.
    let junctions = Vec::from_iter(indices().map(|index| junction_height(surroundings, &stations, index)));
    let junction_ceiling =
        highest_under(limits, junctions.iter().map(|height| height.unwrap_or(f64::INFINITY)));
    let junction_floor =
        lowest_over(limits, junctions.iter().map(|height| height.unwrap_or(f64::NEG_INFINITY)));
    let above_water = lowest_over(limits, water_floors.iter().copied());

    // Each bound keeps the limits, so their least and greatest do. The places count for more than an earlier
    // road, and the water has the last word.
    let height = |index: usize| {
        let balanced = 0.5 * (cut[index].height + filled[index]);
        let joined = balanced.min(junction_ceiling[index].height).max(junction_floor[index]);
        let placed = joined.min(place_ceiling[index].height + miss).max(place_floor[index] - miss);
        placed.max(above_water[index])
    };
    let stations = indices().map(|index| stations[index].extend(height(index))).collect();
    Fit { stations, miss, steepest_leg }
}
