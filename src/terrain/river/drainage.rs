//! Where each point of a survey drains to, and the stems that those ways make.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, VecDeque};

use super::{Design, Land};
use crate::base::{Fixed, Monitor, Result};
use crate::compute::cpu::Lattice;
use crate::compute::measure::extremes_of;

/// Water is routed over the ground plus noise, so that it wanders on a plain. That has this many bumps across the
/// longer side, and this share of the relief.
const BUMPS: u32 = 96;
const BUMP_HEIGHT: f64 = 0.002;
const UNSEEN: u32 = u32::MAX;

pub struct Drainage {
    /// An outlet's is itself.
    receivers: Vec<u32>,
    /// The points that drain through each.
    pub areas: Vec<u32>,
}

fn routing_heights(land: &Land, design: &Design) -> Vec<i32> {
    let ground = land.ground.heights;
    let [low, high] = extremes_of(ground.signed());
    let bump = (BUMP_HEIGHT * f64::from(high.abs_diff(low)) / 256.0) as i32;
    let position = |at: u32| 256 * BUMPS * at / (ground.size.sides().max_element() - 1);
    let width = ground.size.width;
    let rows = ground
        .signed()
        .chunks_exact(width as usize)
        .zip(land.water.heights.signed().chunks_exact(width as usize));
    let mut heights = Vec::new();
    for (y, (grounds, waters)) in (0..).zip(rows) {
        let noise = Lattice::row(design.key, position(y), position(width));
        let extra = |x, water: i32| if water > 0 { water } else { bump * (noise.at(position(x)).x + 128) };
        heights.extend(
            (0..)
                .zip(grounds.iter().zip(waters))
                .map(|(x, (ground, water))| ground.saturating_add(extra(x, *water))),
        );
    }
    heights
}

impl Drainage {
    /// A flood from the outlets, lowest first. A point drains by the steepest way to one that was reached before it.
    pub fn of(land: &Land, design: &Design, monitor: &Monitor) -> Result<Self> {
        let ground = land.ground.heights;
        let [width, height] = ground.size.sides().to_array().map(|side| side as usize);
        let mut levels = routing_heights(land, design);
        let mut receivers = vec![UNSEEN; levels.len()];
        let mut is_done = vec![false; levels.len()];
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
            if order.len() % (1 << 16) == 0 {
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
                        // 7 to 5 is about the root of 2.
                        let is_side = x == point % width || y == point / width;
                        let slope = u64::from(level.abs_diff(levels[other])) * if is_side { 7 } else { 5 };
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
        let mut areas = vec![1; levels.len()];
        for point in order.into_iter().rev().filter(|point| receivers[*point] != *point as u32) {
            areas[receivers[point] as usize] += areas[point];
        }
        Ok(Self { receivers, areas })
    }

    pub fn is_outlet(&self, point: usize) -> bool {
        self.receivers[point] as usize == point
    }

    /// The ways that drain `least` points or more, each from its source to an outlet or to a point of an earlier one.
    pub fn stems(&self, least: u32) -> Vec<Vec<usize>> {
        let mut donors = HashMap::<usize, Vec<usize>>::new();
        let mut ends = VecDeque::new();
        for point in
            (0..self.areas.len()).filter(|point| self.areas[*point] >= least && !self.is_outlet(*point))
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
