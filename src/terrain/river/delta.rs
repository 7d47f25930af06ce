//! Deltas: further branches by which a river reaches the sea, over the low ground at its mouth.
//!
//! Each branch forks from a random station of the river or of an earlier branch, and wanders off to one side.
//! It is kept only if it reaches the sea.

use glam::DVec2;

use super::course::under_banks;
use super::{RiverDesign, SurveyedLand};
use crate::base::{Rng, unit_vector};
use crate::terrain::line::Station;

/// A river forks only where it is less than this many of its widths above the sea.
const LOW_GROUND: f64 = 0.3;
/// A branch's width, as a fraction of the width of the one that it leaves.
const BRANCH_WIDTH: f64 = 0.7;
/// The least distance between two branches once they have parted, in widths.
const MIN_GAP: f64 = 2.5;
/// The number of stations after which a branch must have parted from the others. A shorter branch is not kept.
const PARTING_STATIONS: f64 = 6.0 * MIN_GAP;
/// The number of branches that are tried, for each mouth that is wanted.
const TRIES: u32 = 40;

/// A branch from the first station of `fork` to the sea. It is `None` if it is too short, or if it meets
/// higher ground, one of the `others` or the border first.
fn branch(
    land: &SurveyedLand,
    design: &RiverDesign,
    fork: &[Station],
    others: &[Vec<Station>],
    rng: &mut Rng,
) -> Option<Vec<Station>> {
    let start = fork[0];
    let width = BRANCH_WIDTH * start.width;
    let step = (0.5 * width).max(land.cell());
    let side = if rng.chance(0.5) { 1.0 } else { -1.0 };
    // The branch sets off at 0.5 to 1.1 radians from the one that it leaves, and weaves about that direction.
    let way = (fork[1].at() - start.at())
        .normalize_or(DVec2::X)
        .rotate(unit_vector(side * (0.5 + 0.6 * rng.fraction())));
    let pace = 0.15 + 0.15 * rng.fraction();
    let mut phase = 0.0;
    let mut stations = vec![Station { width, ..start }];
    let mut at = start.at();
    while land.ground.height(at) > design.base {
        phase += pace * (0.4 + 1.2 * rng.fraction());
        let heading = way.rotate(unit_vector(side * (0.3 + 0.9 * design.meander) * libm::sin(phase)));
        at += heading * step;
        let level = under_banks(land, design, at, heading.perp(), width);
        let is_near = |other: &Station| other.at().distance(at) < MIN_GAP * width.max(step);
        let has_parted = stations.len() as f64 > PARTING_STATIONS;
        if at != at.clamp(DVec2::ZERO, land.ground.lengths)
            || level > start.position.z + LOW_GROUND * width
            || (has_parted && others.iter().flatten().any(is_near))
        {
            return None;
        }
        let level = level.min(stations[stations.len() - 1].position.z).max(design.base);
        stations.push(Station { position: at.extend(level), width });
    }
    (stations.len() as f64 > PARTING_STATIONS).then_some(stations)
}

/// The branches of a river's delta: as many as there is room for, up to one fewer than the design's mouths.
pub fn branches(
    land: &SurveyedLand,
    design: &RiverDesign,
    river: &[Station],
    rng: &mut Rng,
) -> Vec<Vec<Station>> {
    let is_low = |station: &&Station| station.position.z - design.base < LOW_GROUND * station.width;
    // The list starts with the river's own low stretch, from which the first branch forks.
    let low_stations = river.iter().rev().take_while(is_low).count();
    let mut all = vec![river[river.len() - low_stations..].to_vec()];
    for _ in 0..TRIES * design.mouths {
        let parent = &all[rng.below(all.len() as u32) as usize];
        if all.len() >= design.mouths as usize || parent.len() < 2 {
            break;
        }
        let fork = &parent[rng.below(parent.len() as u32 - 1) as usize..];
        if let Some(branch) = branch(land, design, fork, &all, rng) {
            all.push(branch);
        }
    }
    all.split_off(1)
}
