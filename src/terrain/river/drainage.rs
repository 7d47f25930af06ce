//! Where each point of a survey drains to, and the streams that those ways make.
//!
//! The method is a priority flood. The *outlets* are the border and the sea. The flood rises from them,
//! always at its lowest point, and so crosses each basin's rim where water would spill. Each point drains to
//! one of its eight neighbours, which is its *receiver*, and is a *donor* of that one.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, VecDeque};

use super::{RiverDesign, SurveyedLand};
use crate::base::{Fixed, Monitor, Result};
use crate::compute::cpu::Lattice;
use crate::compute::measure::extremes_of;

/// Water is routed over the ground plus noise, so that it wanders on a plain. This is the number of the
/// noise's bumps along the longer side.
const BUMPS: u32 = 96;
/// The height of those bumps, as a fraction of the ground's whole range of heights.
const BUMP_HEIGHT: f64 = 0.002;
/// The receiver of a point that the flood has not reached.
const UNSEEN: u32 = u32::MAX;
/// Factors that turn the drops to a side neighbour and to a corner one into slopes that compare. 7 to 5 is
/// about √2.
const SIDE_WEIGHT: u64 = 7;
const CORNER_WEIGHT: u64 = 5;
/// The number of points that are flooded between reports of progress.
const REPORT_POINTS: usize = 1 << 16;

/// The way that water takes from every point of a survey. Points are numbered row by row.
pub struct Drainage {
    /// The point that each one drains to. An outlet's receiver is itself.
    receivers: Vec<u32>,
    /// The number of points that drain through each point, itself included.
    pub areas: Vec<u32>,
}

/// The raw heights that water is routed over: the surface of any standing water, and elsewhere the ground
/// plus noise.
fn routing_heights(land: &SurveyedLand, design: &RiverDesign) -> Vec<i32> {
    let ground = land.ground.heights;
    let [low, high] = extremes_of(ground.signed());
    let bump = (BUMP_HEIGHT * f64::from(high.abs_diff(low)) / 256.0) as i32;
    // A position in the noise is in 256ths of a bump.
    let position = |at: u32| 256 * BUMPS * at / (ground.size.sides().max_element() - 1);
    let width = ground.size.width;
    let rows = ground
        .signed()
        .chunks_exact(width as usize)
        .zip(land.water.heights.signed().chunks_exact(width as usize));
    let mut heights = Vec::new();
    for (y, (grounds, waters)) in (0..).zip(rows) {
        let noise = Lattice::row(design.key, position(y), position(width));
        for (x, (ground, &water)) in (0..).zip(grounds.iter().zip(waters)) {
            let extra = if water > 0 { water } else { bump * (noise.at(position(x)).x + 128) };
            heights.push(ground.saturating_add(extra));
        }
    }
    heights
}

impl Drainage {
    /// Floods the land from its outlets. Each point drains by the steepest way to a neighbour that was
    /// flooded before it.
    pub fn of(land: &SurveyedLand, design: &RiverDesign, monitor: &Monitor) -> Result<Self> {
        let ground = land.ground.heights;
        let [width, height] = ground.size.sides().to_array().map(|side| side as usize);
        let mut levels = routing_heights(land, design);
        let mut receivers = vec![UNSEEN; levels.len()];
        let mut is_done = vec![false; levels.len()];
        // An entry is a level, the time at which it was queued, and a point. Level ground is so flooded
        // outwards.
        let mut queue = BinaryHeap::new();
        for (point, raw) in ground.signed().iter().enumerate() {
            let is_inner =
                (1..width - 1).contains(&(point % width)) && (1..height - 1).contains(&(point / width));
            if !is_inner || Fixed(*raw).to_f64() <= design.base {
                receivers[point] = point as u32;
                queue.push(Reverse((levels[point], 0, point as u32)));
            }
        }
        let mut order = Vec::with_capacity(levels.len());
        while let Some(Reverse((level, _, point))) = queue.pop() {
            if order.len() % REPORT_POINTS == 0 {
                monitor.report(order.len() as u32, levels.len() as u32)?;
            }
            let point = point as usize;
            let mut steepest = 0;
            for y in (point / width).saturating_sub(1)..height.min(point / width + 2) {
                for x in (point % width).saturating_sub(1)..width.min(point % width + 2) {
                    let other = y * width + x;
                    if receivers[other] == UNSEEN {
                        receivers[other] = point as u32;
                        levels[other] = levels[other].max(level);
                        queue.push(Reverse((levels[other], order.len() as u32, other as u32)));
                    } else if is_done[other] && receivers[point] != point as u32 {
                        let is_side = x == point % width || y == point / width;
                        let weight = if is_side { SIDE_WEIGHT } else { CORNER_WEIGHT };
                        let slope = u64::from(level.abs_diff(levels[other])) * weight;
                        if slope > steepest {
                            steepest = slope;
                            receivers[point] = other as u32;
                        }
                    }
                }
            }
            is_done[point] = true;
            order.push(point);
        }
        // Every point was flooded after its receiver, so in reverse its area is complete before it is passed
        // on.
        let mut areas = vec![1; levels.len()];
        for point in order.into_iter().rev().filter(|point| receivers[*point] != *point as u32) {
            areas[receivers[point] as usize] += areas[point];
        }
        Ok(Self { receivers, areas })
    }

    /// Whether water leaves the land at this point, which is on the border or in the sea.
    pub fn is_outlet(&self, point: usize) -> bool {
        self.receivers[point] as usize == point
    }

    /// The stems of the streams that drain `min_area` points or more. Each runs from its source to an outlet,
    /// or to a point of an earlier stem. At a confluence, the stem goes on up the donor that drains the most.
    pub fn stems(&self, min_area: u32) -> Vec<Vec<usize>> {
        let mut donors = HashMap::<usize, Vec<usize>>::new();
        // The last point before the mouth, of each stem that has not been traced yet.
        let mut ends = VecDeque::new();
        for point in
            (0..self.areas.len()).filter(|point| self.areas[*point] >= min_area && !self.is_outlet(*point))
        {
            let receiver = self.receivers[point] as usize;
            if self.is_outlet(receiver) {
                ends.push_back(point)
            } else {
                donors.entry(receiver).or_default().push(point)
            }
        }
        let mut stems = Vec::new();
        while let Some(end) = ends.pop_front() {
            let mut stem = vec![self.receivers[end] as usize, end];
            while let Some(mut above) = donors.remove(&stem[stem.len() - 1]) {
                above.sort_by_key(|point| self.areas[*point]);
                stem.extend(above.pop());
                ends.extend(above);
            }
            stem.reverse();
            stems.push(stem);
        }
        stems
    }
}
