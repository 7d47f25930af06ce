//! A road's heights: as near to the ground as they can be, on it at the road's places, and nowhere too steep.
//! The limit holds between any two stations whose beds are near, so a hairpin gets a landing and a crossing is level.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, DVec3};

use super::crossings::cross;
use super::{Design, Surroundings};

/// Room for the rounding of a bed's heights and positions.
const SAFETY: f64 = 0.97;
/// Points between two stations at which an earlier road is looked for.
const JUNCTION_PROBES: u32 = 16;

/// For each station, its neighbours and how far their heights may differ.
type Limits = Vec<Vec<(usize, f64)>>;

/// The distance from a straight line, by its ends, to a point.
fn away([from, to]: [DVec2; 2], point: DVec2) -> f64 {
    let share = (point - from).dot(to - from) / from.distance_squared(to);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

/// The distance between two straight lines, each by its ends.
fn gap(a: [DVec2; 2], b: [DVec2; 2]) -> f64 {
    let ends = away(a, b[0]).min(away(a, b[1])).min(away(b, a[0])).min(away(b, a[1]));
    if cross(a, b) { 0.0 } else { ends }
}

fn limits(stations: &[DVec2], design: Design) -> Limits {
    let half = design.half_bed();
    let last = stations.len() - 1;
    let ahead = |index: usize| {
        (stations[last.min(index + 1)] - stations[index.saturating_sub(1)]).normalize_or(DVec2::X)
    };
    let headings = Vec::from_iter((0..=last).map(ahead));
    let section = |index: usize| [-half, half].map(|way| stations[index] + way * headings[index].perp());
    // An end, or a place at which it turns back.
    let is_tip = |index: usize| {
        [0, last].contains(&index)
            || (stations[index + 1] - stations[index]).dot(stations[index] - stations[index - 1]) < 0.0
    };
    let step = stations.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f64::max);
    let reach = 4.0 * half + step;
    let mut limits = vec![Vec::new(); stations.len()];
    let mut join = |a: usize, b: usize| {
        // The sections between stations come nearer still, where the road turns.
        let turn = (1.0 - headings[a].dot(headings[b])).clamp(0.0, 0.5);
        let gap = (gap(section(a), section(b)) - 2.0 * turn * step).max(0.0);
        let along = |index: usize| headings[index].dot(stations[b] - stations[a]).abs();
        // Where two legs share a bed their sections cross at every turn, which must not hold both level.
        let is_other_leg = a.abs_diff(b) as f64 * step > reach;
        let run = if is_other_leg {
            gap.max(along(a).min(along(b)) * (1.0 - headings[a].perp_dot(headings[b]).abs()))
        } else {
            gap
        };
        // A tip is round, and all of it is level.
        let from_tip =
            |tip: usize, other: usize| (away(section(other), stations[tip]) - half - 0.5 * step).max(0.0);
        let is_apart = is_other_leg || headings[a].dot(headings[b]) < 0.7;
        let tips = [(a, b), (b, a)].into_iter().filter(|(tip, _)| is_apart && is_tip(*tip));
        let run = tips.map(|(tip, other)| from_tip(tip, other)).fold(run, f64::min);
        let between_beds = stations[a].distance(stations[b]) - 2.5 * half;
        let rise = SAFETY * design.grade * run
            + if is_other_leg { design.bank * between_beds.max(0.0) } else { 0.0 };
        limits[a].push((b, rise));
        limits[b].push((a, rise));
    };
    let mut eastwards = Vec::from_iter(0..=last);
    eastwards.sort_by(|a, b| stations[*a].x.total_cmp(&stations[*b].x));
    for (rank, &a) in eastwards.iter().enumerate() {
        let beside = eastwards[rank + 1..].iter().take_while(|b| stations[**b].x - stations[a].x < reach);
        beside.filter(|b| stations[**b].distance(stations[a]) < reach).for_each(|b| join(a, *b));
    }
    limits
}

/// The highest heights that keep the limits and lie at or under `ceilings`, each with the station that decides it.
fn highest_under(limits: &Limits, ceilings: impl Iterator<Item = f64>) -> Vec<(f64, usize)> {
    let mut heights = Vec::from_iter(ceilings.zip(0..));
    let datum = heights.iter().map(|(height, _)| *height).fold(f64::INFINITY, f64::min);
    // A positive float's bits sort as it does.
    let entry = |(height, _): (f64, usize), index| Reverse(((height - datum).to_bits(), index));
    let mut open =
        BinaryHeap::from_iter(heights.iter().zip(0..).map(|(height, index)| entry(*height, index)));
    while let Some(Reverse((_, index))) = open.pop() {
        let (height, decider) = heights[index];
        for &(other, rise) in &limits[index] {
            if height + rise < heights[other].0 {
                heights[other] = (height + rise, decider);
                open.push(entry(heights[other], other));
            }
        }
    }
    heights
}

/// A road with its heights, and how well it meets its places.
pub struct Fit {
    pub stations: Vec<DVec3>,
    /// The most by which it is above or below the ground at a place, because a leg is too short for its climb.
    pub miss: f64,
    /// The index of that leg.
    pub steepest_leg: usize,
}

/// For each station, the lowest that the water on either side of it lets the road be.
fn water_floors(surroundings: &Surroundings, stations: &[DVec2], design: Design) -> Vec<f64> {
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

/// Gives heights to the stations of all the legs.
pub fn fit(surroundings: &Surroundings, legs: &[Vec<DVec2>], design: Design) -> Fit {
    let Surroundings { survey, on_earlier, .. } = surroundings;
    let mut stations = vec![legs[0][0]];
    let mut places = vec![0];
    for leg in legs {
        stations.extend(&leg[1..]);
        places.push(stations.len() - 1);
    }
    let limits = &limits(&stations, design);
    let water_floors = water_floors(surroundings, &stations, design);
    let on_ground = |(station, floor): (&DVec2, &f64)| survey.height(*station).max(design.base).max(*floor);
    let ground = Vec::from_iter(stations.iter().zip(&water_floors).map(on_ground));
    let wanted = super::smoothed(ground.clone());
    // With a sign of -1 these are the lowest heights at or over the same, negated.
    let pinned = |sign: f64| {
        let at_places =
            |index| if places.binary_search(&index).is_ok() { sign * ground[index] } else { f64::INFINITY };
        highest_under(limits, (0..stations.len()).map(at_places))
    };
    let [ceiling, floor] = [1.0, -1.0].map(pinned);
    // Each end of the steepest climb takes half of what it lacks.
    let miss = |place: &usize| 0.5 * (ground[places[*place]] - ceiling[places[*place]].0);
    let worst = (0..places.len()).max_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or_default();
    let miss = miss(&worst);
    let other = places.partition_point(|index| *index < ceiling[places[worst]].1);
    let steepest_leg = worst.max(other).max(1) - 1;
    let [cut, filled] =
        [1.0, -1.0].map(|sign| highest_under(limits, wanted.iter().map(|height| sign * height)));
    let junction = |index: usize| {
        let [before, after] = [index.saturating_sub(1), (index + 1).min(stations.len() - 1)]
            .map(|beside| stations[beside].midpoint(stations[index]));
        let probes = (0..=JUNCTION_PROBES)
            .map(|probe| before.lerp(after, f64::from(probe) / f64::from(JUNCTION_PROBES)));
        let found = Vec::from_iter(probes.filter_map(on_earlier));
        found.get(found.len() / 2).copied()
    };
    let junctions = Vec::from_iter((0..stations.len()).map(junction));
    let [over, under] = [1.0, -1.0].map(|sign| {
        highest_under(
            limits,
            junctions.iter().map(|height| height.map_or(f64::INFINITY, |height| sign * height)),
        )
    });
    let above_water = highest_under(limits, water_floors.iter().map(|floor| -floor));
    // Each bound keeps the limits, so their least and greatest do. The places count for more than an earlier road, and
    // the water has the last word.
    let height = |index: usize| {
        let joined = (0.5 * (cut[index].0 - filled[index].0)).min(over[index].0).max(-under[index].0);
        joined.min(ceiling[index].0 + miss).max(-floor[index].0 - miss).max(-above_water[index].0)
    };
    let stations =
        stations.iter().enumerate().map(|(index, station)| station.extend(height(index))).collect();
    Fit { stations, miss, steepest_leg }
}
