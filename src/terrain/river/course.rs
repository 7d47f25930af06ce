//! Turning a stem of survey points into a line that winds within its valley.
//!
//! The stem is smoothed, and then pushed from side to side by half sine waves of random length and size. Each
//! is a *bend*, which swings out only as far as the valley's floor is level.

use std::f64::consts::PI;

use glam::DVec2;

use super::{MIN_HALF_WIDTH, RiverDesign, SurveyedLand};
use crate::base::Rng;
use crate::terrain::line::{Station, smooth};

/// The usual length of a bend, in the river's widths.
const BEND_WIDTHS: f64 = 6.0;
/// The least that the usual length of a bend can be, in survey cells.
const BEND_CELLS: f64 = 7.0;
/// The most survey points that count as one bend when the line is smoothed, which takes time by their square.
const MAX_BEND_POINTS: f64 = 60.0;
/// How far a bend swings out at the greatest meander, as a fraction of its length.
const SWING: f64 = 0.9;
/// A bend stays on ground that is within this fraction of its length of the height of the valley's floor.
const FLOOR_RISE: f64 = 0.04;
/// The water's surface lies this fraction of the river's depth under the lower bank.
const FREEBOARD: f64 = 0.3;
/// The number of places at which a station is tried, on its way back to where it was traced.
const RETREATS: u32 = 16;

/// The unit vector across a line at one of its points.
fn normal(line: &[DVec2], index: usize) -> DVec2 {
    (line[(index + 1).min(line.len() - 1)] - line[index.saturating_sub(1)]).normalize_or_zero().perp()
}

/// One bend of a river.
struct Bend {
    /// The bend's length, as a multiple of the usual.
    length: f64,
    /// How far the bend swings out, as a fraction of the most. The sign is the side to which it does.
    swing: f64,
}

/// Moves a line's points from side to side, in bends. Its ends stay, and so do the points that are in
/// standing water, until the last smoothing.
fn wind(
    land: &SurveyedLand,
    design: &RiverDesign,
    line: &mut [DVec2],
    widths: &[f64],
    is_wet: &[bool],
    rng: &mut Rng,
) {
    let usual_length = |index: usize| (BEND_WIDTHS * widths[index]).max(BEND_CELLS * land.cell());
    let bend_points = (usual_length(line.len() - 1) / land.cell()).min(MAX_BEND_POINTS);
    // Bends swing across the valley's direction, which is taken from a much smoother copy of the line.
    let mut valley = line.to_vec();
    smooth(&mut valley, (0.25 * bend_points * bend_points) as usize);
    let mut offsets = vec![0.0; line.len()];
    // The fraction of the present bend that has been passed.
    let mut phase = 0.0;
    let mut bend = Bend { length: 1.0, swing: if rng.chance(0.5) { 1.0 } else { -1.0 } };
    for index in 1..line.len() - 1 {
        phase += valley[index].distance(valley[index - 1]) / (usual_length(index) * bend.length);
        if phase >= 1.0 {
            phase -= 1.0;
            let length = 0.6 + 0.9 * rng.fraction();
            let swing = -bend.swing.signum() * (0.35 + 0.65 * rng.fraction());
            bend = Bend { length, swing };
        }
        let wanted =
            design.meander * SWING * usual_length(index) * bend.length * bend.swing * libm::sin(PI * phase);
        let floor = land.ground.height(line[index]);
        let is_floor = |fraction: &f64| {
            let at = line[index] + normal(&valley, index) * wanted * *fraction;
            let height = land.ground.height(at);
            (height - floor).abs() <= FLOOR_RISE * usual_length(index)
                && height > design.base
                && land.water.height(at) <= 0.0
        };
        // The fraction of the swing, in eighths, for which the valley's floor has room.
        let room = (1..=8).map(|eighths| f64::from(eighths) / 8.0).take_while(is_floor).last();
        // The bends die away over the length of one at each end.
        let from_end = index.min(line.len() - 1 - index) as f64 / bend_points;
        offsets[index] = if is_wet[index] { 0.0 } else { wanted * room.unwrap_or(0.0) * from_end.min(1.0) };
    }
    smooth(&mut offsets, 2 + (0.04 * bend_points * bend_points) as usize);
    for (index, (at, offset)) in line.iter_mut().zip(offsets).enumerate() {
        *at = (*at + normal(&valley, index) * offset).clamp(DVec2::ZERO, land.ground.lengths);
    }
    smooth(line, 2 + (0.02 * bend_points * bend_points) as usize);
}

/// The height at which a river's water would lie just under both of its banks. It looks here and a cell
/// downstream, since on a grid a point also touches those. `across` is the direction downstream, turned by
/// [`DVec2::perp`].
pub fn under_banks(land: &SurveyedLand, design: &RiverDesign, at: DVec2, across: DVec2, width: f64) -> f64 {
    let half = (0.5 * width).max(MIN_HALF_WIDTH * land.cell());
    let reach = across * (half + 0.5 * land.cell());
    let ahead = at - across.perp() * land.cell();
    let around = [at - reach, at, at + reach, ahead - reach, ahead + reach];
    // Where a bank is a lake, its surface counts and not its bed.
    let lowest = around
        .into_iter()
        .map(|at| land.ground.height(at) + land.water.height(at))
        .fold(f64::INFINITY, f64::min);
    lowest - FREEBOARD * design.depth * width
}

/// A station for each point of a stem, at a height just under its banks. The line ends at the position
/// `last`. `widths` is the river's width at each point, and `is_wet` says which of them are in standing
/// water.
pub fn lay_out(
    land: &SurveyedLand,
    design: &RiverDesign,
    stem: &[usize],
    widths: &[f64],
    is_wet: &[bool],
    last: DVec2,
    rng: &mut Rng,
) -> Vec<Station> {
    let count = stem.len();
    let mut line = Vec::from_iter(stem.iter().map(|point| land.position(*point)));
    // The river that this one joins has been moved by its own bends, so this one's end is drawn after it.
    let shift = last - line[count - 1];
    let reach = 1.0 + 3.0 * shift.length() / land.cell();
    for (from_end, at) in line.iter_mut().rev().enumerate() {
        *at += shift * (1.0 - from_end as f64 / reach).max(0.0);
    }
    smooth(&mut line, 4);
    wind(land, design, &mut line, widths, is_wet, rng);
    // Smoothing and winding may have moved a station out of its lake, or into another. It goes back only as
    // far as it must.
    for index in 0..count - 1 {
        let home = land.position(stem[index]);
        let mut way_back =
            (0..RETREATS).map(|step| line[index].lerp(home, f64::from(step) / f64::from(RETREATS)));
        let is_right = |at: &DVec2| land.lake_level(land.nearest(*at)) == land.lake_level(stem[index]);
        line[index] = way_back.find(is_right).unwrap_or(home);
    }

    let station = |index: usize| {
        let level = under_banks(land, design, line[index], normal(&line, index), widths[index]);
        Station { position: line[index].extend(level), width: widths[index] }
    };
    (0..count).map(station).collect()
}
