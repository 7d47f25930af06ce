//! Branches by which a river also reaches the sea, over the low ground at its mouth.

use glam::DVec2;

use super::course::under_banks;
use super::{Design, Land};
use crate::base::{Rng, turn};
use crate::terrain::line::Station;

/// A river forks where it is less than this many widths above the sea.
const LOW_GROUND: f64 = 0.3;
/// Of the branch that it leaves.
const BRANCH_WIDTH: f64 = 0.7;
/// In widths, between two branches once they have parted.
const LEAST_GAP: f64 = 2.5;
const TRIES: u32 = 40;

/// `None` if it meets higher ground, another branch or the border before the sea.
fn branch(
    land: &Land,
    design: &Design,
    fork: &[Station],
    others: &[Vec<Station>],
    rng: &mut Rng,
) -> Option<Vec<Station>> {
    let start = fork[0];
    let width = BRANCH_WIDTH * start.width;
    let step = (0.5 * width).max(land.cell());
    let side = if rng.chance(0.5) { 1.0 } else { -1.0 };
    let way =
        (fork[1].at() - start.at()).normalize_or(DVec2::X).rotate(turn(side * (0.5 + 0.6 * rng.fraction())));
    let [pace, mut phase] = [0.15 + 0.15 * rng.fraction(), 0.0];
    let mut stations = vec![Station { width, ..start }];
    let mut at = start.at();
    while land.ground.height(at) > design.base {
        phase += pace * (0.4 + 1.2 * rng.fraction());
        let heading = way.rotate(turn(side * (0.3 + 0.9 * design.meander) * libm::sin(phase)));
        at += heading * step;
        let level = under_banks(land, design, at, heading.perp(), width);
        let is_near = |other: &Station| other.at().distance(at) < LEAST_GAP * width.max(step);
        let has_parted = stations.len() as f64 > 6.0 * LEAST_GAP;
        if at != at.clamp(DVec2::ZERO, land.ground.lengths)
            || level > start.position.z + LOW_GROUND * width
            || (has_parted && others.iter().flatten().any(is_near))
        {
            return None;
        }
        let level = level.min(stations[stations.len() - 1].position.z).max(design.base);
        stations.push(Station { position: at.extend(level), width });
    }
    (stations.len() as f64 > 6.0 * LEAST_GAP).then_some(stations)
}

/// As many as there is room for, up to the design's mouths less the river's own.
pub fn branches(land: &Land, design: &Design, river: &[Station], rng: &mut Rng) -> Vec<Vec<Station>> {
    let is_low = |station: &&Station| station.position.z - design.base < LOW_GROUND * station.width;
    let mut all = vec![river[river.len() - river.iter().rev().take_while(is_low).count()..].to_vec()];
    for _ in 0..TRIES * design.mouths {
        let parent = &all[rng.below(all.len() as u32) as usize];
        if all.len() >= design.mouths as usize || parent.len() < 2 {
            break;
        }
        let fork = &parent[rng.below(parent.len() as u32 - 1) as usize..];
        all.extend(branch(land, design, fork, &all, rng));
    }
    all.split_off(1)
}
