//! Rivers and roads, as lines of stations. Positions are in the terrain's own units of length, east and south
//! of its north-west point.

use std::ops::{Add, Mul};

use glam::{DVec2, DVec3};

use crate::base::choice;

choice! {
    /// What a river runs into.
    pub enum Mouth { Sea = "sea", Lake = "lake", River = "river", Border = "border" }
}

/// What a line is: a road, or a river and what that runs into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineKind {
    Road,
    River(Mouth),
}

/// A point on the middle of a river or a road.
#[derive(Clone, Copy, Debug)]
pub struct Station {
    /// The distances east and south, and the height of the road's surface or of the water.
    pub position: DVec3,
    /// The whole width of the river or the road here.
    pub width: f64,
}

impl Station {
    /// The station's position on the map, without its height.
    pub fn at(&self) -> DVec2 {
        self.position.truncate()
    }
}

/// One river or road.
#[derive(Clone, Debug)]
pub struct Line {
    pub kind: LineKind,
    /// The stations in order, of which there are at least two. A river's run downstream.
    pub stations: Vec<Station>,
    /// The indices of the first and the last station of each of a road's bridges.
    pub bridges: Vec<[usize; 2]>,
}

impl Line {
    /// The line from one station to a later one, with the parts of its bridges that lie between them.
    pub fn part(&self, first: usize, last: usize) -> Self {
        let bridges = self.bridges.iter().map(|ends| ends.map(|end| end.clamp(first, last) - first));
        Self {
            kind: self.kind,
            stations: self.stations[first..=last].to_vec(),
            bridges: bridges.filter(|[start, end]| start < end).collect(),
        }
    }
}

/// Smooths values by so many passes of the filter ¼, ½, ¼. The first and the last value do not change.
pub fn smooth<T: Copy + Add<Output = T> + Mul<f64, Output = T>>(values: &mut [T], times: usize) {
    for _ in 0..times {
        let mut before = values[0];
        for index in 1..values.len() - 1 {
            let mean = (before + values[index + 1]) * 0.25 + values[index] * 0.5;
            before = std::mem::replace(&mut values[index], mean);
        }
    }
}
