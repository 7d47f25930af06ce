//! Rivers and roads, as lines through lengths from the north-west point.

use std::ops::{Add, Mul};

use glam::{DVec2, DVec3};

use crate::base::choice;

choice! {
    /// What a river runs into.
    pub enum Mouth { Sea = "sea", Lake = "lake", River = "river", Border = "border" }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Course {
    Road,
    River(Mouth),
}

#[derive(Clone, Copy, Debug)]
pub struct Station {
    /// East, south, and the height of the surface.
    pub position: DVec3,
    pub width: f64,
}

impl Station {
    pub fn at(&self) -> DVec2 {
        self.position.truncate()
    }
}

/// A river's runs downstream. It has at least two stations.
#[derive(Clone, Debug)]
pub struct Line {
    pub course: Course,
    pub stations: Vec<Station>,
    /// The indices of the first and the last station of each of a road's bridges.
    pub bridges: Vec<[usize; 2]>,
}

impl Line {
    /// The line from one station to a later one, with the parts of its bridges that lie between them.
    pub fn part(&self, first: usize, last: usize) -> Self {
        let bridges = self.bridges.iter().map(|ends| ends.map(|end| end.clamp(first, last) - first));
        Self {
            course: self.course,
            stations: self.stations[first..=last].to_vec(),
            bridges: bridges.filter(|[start, end]| start < end).collect(),
        }
    }
}

/// Averages each value with its neighbours, so many times. The ends stay.
pub fn smooth<T: Copy + Add<Output = T> + Mul<f64, Output = T>>(values: &mut [T], times: usize) {
    for _ in 0..times {
        let mut before = values[0];
        for index in 1..values.len() - 1 {
            let mean = (before + values[index + 1]) * 0.25 + values[index] * 0.5;
            before = std::mem::replace(&mut values[index], mean);
        }
    }
}
