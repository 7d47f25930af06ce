//! Finding the places where a road crosses itself.

use glam::DVec2;

use crate::base::SharedSort;

/// A crossing within this fraction of a segment's length from one of its ends is at that station already.
const AT_STATION: f64 = 0.004;

/// The fraction of the way along each of two segments at which they cross, if they do.
fn crossing([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> Option<[f64; 2]> {
    let turn = (b - a).perp_dot(d - c);
    let fractions = [(c - a).perp_dot(d - c) / turn, (c - a).perp_dot(b - a) / turn];
    fractions.iter().all(|fraction| (0.0..=1.0).contains(fraction)).then_some(fractions)
}

/// Whether two segments cross or touch.
pub fn cross(first: [DVec2; 2], second: [DVec2; 2]) -> bool {
    crossing(first, second).is_some()
}

/// Adds a station to the legs on both passes of each crossing, so that the two can be given one height.
pub fn with_stations_at_crossings(legs: &[Vec<DVec2>]) -> Vec<Vec<DVec2>> {
    let segments = Vec::from_iter(legs.iter().flat_map(|leg| leg.array_windows::<2>().copied()));
    let west = |index: usize| segments[index][0].x.min(segments[index][1].x);
    let mut eastwards = Vec::from_iter(0..segments.len());
    eastwards.order_by(|a, b| west(*a).total_cmp(&west(*b)));

    // For each segment, the fractions of its length at which it is crossed. A sweep from west to east
    // compares only the segments that overlap in x.
    let mut cuts = vec![Vec::new(); segments.len()];
    for (rank, &first) in eastwards.iter().enumerate() {
        let east = segments[first][0].x.max(segments[first][1].x);
        for &second in eastwards[rank + 1..].iter().take_while(|second| west(**second) <= east) {
            if let Some(fractions) = crossing(segments[first], segments[second]) {
                cuts[first].push(fractions[0]);
                cuts[second].push(fractions[1]);
            }
        }
    }

    let mut cuts = cuts.into_iter();
    let mut with_stations = |leg: &Vec<DVec2>| {
        let mut stations = vec![leg[0]];
        for ([from, to], mut fractions) in leg.array_windows::<2>().zip(&mut cuts) {
            fractions.order_by(f64::total_cmp);
            let mut passed = 0.0;
            for fraction in fractions {
                if fraction - passed > AT_STATION && 1.0 - fraction > AT_STATION {
                    stations.push(from.lerp(*to, fraction));
                    passed = fraction;
                }
            }
            stations.push(*to);
        }
        stations
    };
    legs.iter().map(&mut with_stations).collect()
}
