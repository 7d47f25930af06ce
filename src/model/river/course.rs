//! From a stem of survey points to a line that winds within its valley and never climbs.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};

use super::{Design, Land};
use crate::base::{Fixed, Rng};
use crate::model::line::{Mouth, Station, smooth};

/// From one bend to the next, in widths, and at least in survey cells.
const BEND_WIDTHS: f64 = 6.0;
const BEND_CELLS: f64 = 7.0;
/// How far a bend swings out at the most meander, as a share of that length.
const SWING: f64 = 0.9;
/// A bend stays on ground that is no more than this share of its length above the valley's floor.
const FLOOR_RISE: f64 = 0.04;
/// The surface lies this share of the depth under the lower bank.
const FREEBOARD: f64 = 0.3;

fn normal(line: &[DVec2], index: usize) -> DVec2 {
    (line[(index + 1).min(line.len() - 1)] - line[index.saturating_sub(1)]).normalize_or_zero().perp()
}

fn wind(land: &Land, design: &Design, line: &mut [DVec2], widths: &[f64], is_wet: &[bool], rng: &mut Rng) {
    let bend = |index: usize| (BEND_WIDTHS * widths[index]).max(BEND_CELLS * land.cell());
    let points = (bend(line.len() - 1) / land.cell()).min(60.0);
    let mut valley = line.to_vec();
    smooth(&mut valley, (0.25 * points * points) as usize);
    let mut offsets = vec![0.0; line.len()];
    let mut phase = 0.0;
    // This bend's length and swing, as shares of the usual. A swing's sign is its side.
    let mut shape = [1.0, if rng.chance(0.5) { 1.0 } else { -1.0 }];
    for index in 1..line.len() - 1 {
        phase += valley[index].distance(valley[index - 1]) / (bend(index) * shape[0]);
        if phase >= 1.0 {
            phase -= 1.0;
            shape = [0.6 + 0.9 * rng.fraction(), -shape[1].signum() * (0.35 + 0.65 * rng.fraction())];
        }
        let wanted = design.meander * SWING * bend(index) * shape[0] * shape[1] * libm::sin(PI * phase);
        let floor = land.ground.height(line[index]);
        let is_floor = |share: &f64| {
            let at = line[index] + normal(&valley, index) * wanted * *share;
            let height = land.ground.height(at);
            (height - floor).abs() <= FLOOR_RISE * bend(index)
                && height > design.base
                && land.water.height(at) <= 0.0
        };
        let room = (1..=8).map(|eighths| f64::from(eighths) / 8.0).take_while(is_floor).last();
        let from_end = index.min(line.len() - 1 - index) as f64 / points;
        offsets[index] = if is_wet[index] { 0.0 } else { wanted * room.unwrap_or(0.0) * from_end.min(1.0) };
    }
    smooth(&mut offsets, 2 + (0.04 * points * points) as usize);
    for (index, (at, offset)) in line.iter_mut().zip(offsets).enumerate() {
        *at = (*at + normal(&valley, index) * offset).clamp(DVec2::ZERO, land.ground.lengths);
    }
    smooth(line, 2 + (0.02 * points * points) as usize);
}

/// The height at which water would lie just under both banks.
pub fn under_banks(land: &Land, design: &Design, at: DVec2, across: DVec2, width: f64) -> f64 {
    let reach = across * (0.5 * width + 0.5 * land.cell());
    let lowest = [at - reach, at, at + reach]
        .map(|at| land.ground.height(at))
        .into_iter()
        .fold(f64::INFINITY, f64::min);
    lowest - FREEBOARD * design.depth * width
}

/// A station for each point of the stem, and whether it is in standing water. It ends at `last`, and no lower.
pub fn lay_out(
    land: &Land,
    design: &Design,
    stem: &[usize],
    widths: &[f64],
    (last, mouth): (DVec3, Mouth),
    rng: &mut Rng,
) -> (Vec<Station>, Vec<bool>) {
    let count = stem.len();
    let [grounds, waters] = [&land.ground, &land.water].map(|survey| survey.heights.signed());
    let is_wet = Vec::from_iter(stem.iter().map(|point| waters[*point] > 0));
    let mut line = Vec::from_iter(stem.iter().map(|point| land.position(*point)));
    // The river that it joins has moved.
    let shift = last.truncate() - line[count - 1];
    let reach = 1.0 + 3.0 * shift.length() / land.cell();
    for (from_end, at) in line.iter_mut().rev().enumerate() {
        *at += shift * (1.0 - from_end as f64 / reach).max(0.0);
    }
    smooth(&mut line, 4);
    wind(land, design, &mut line, widths, &is_wet, rng);
    // A line that ends in a lake must not have been smoothed out of it.
    for index in (0..count - 1).filter(|index| is_wet[*index]) {
        if waters[land.nearest(line[index])] <= 0 {
            line[index] = land.position(stem[index]);
        }
    }

    let lake = |index: usize| {
        is_wet[index].then(|| Fixed(grounds[stem[index]]).to_f64() + Fixed(waters[stem[index]]).to_f64())
    };
    let mut level = f64::INFINITY;
    let mut levels = Vec::from_iter((0..count).map(|index| {
        level =
            level.min(lake(index).unwrap_or_else(|| {
                under_banks(land, design, line[index], normal(&line, index), widths[index])
            }));
        level
    }));
    if mouth != Mouth::Border {
        levels[count - 1] = levels[count - 1].min(last.z);
    }
    // It is never under the water that it runs into.
    let mut floor = last.z;
    for index in (0..count).rev() {
        floor = floor.max(lake(index).unwrap_or(floor));
        levels[index] = levels[index].max(floor);
    }
    let station =
        |index: usize| Station { position: line[index].extend(levels[index]), width: widths[index] };
    ((0..count).map(station).collect(), is_wet)
}
