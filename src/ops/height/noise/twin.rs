//! The twin of noise, which takes a block of points through every octave while it is in the nearest cache.

use rayon::prelude::*;

use super::{Fractal, NoiseKind};
use crate::ops::prelude::*;

/// 1, as a value.
const UNIT: i32 = 1 << 15;
/// Each octave is shifted by a multiple of these, so that their lattices share no line.
const SHIFTS: [u32; 2] = [Key::GOLDEN, 0xc2b2_ae35];
/// The least share of its detail that a ridge keeps, in a valley.
const LEAST_CREST: i32 = UNIT / 8;
/// The share of a dune that faces the wind is 3 over this.
const DUNE_PARTS: i32 = 4;

const COLUMNS: usize = 64;
const ROWS: usize = 16;

type Block<T> = [T; COLUMNS * ROWS];
/// The places of a block's columns and of its rows.
type Axes<'a> = (&'a [u32; COLUMNS], &'a [u32]);

pub fn run(params: &Fractal, job: cpu::Job) -> Result<()> {
    let Size { width, height } = job.result.size;
    let places = |axis: usize, count: u32| {
        let scaled = (0..count).map(|index| u64::from(index * params.cells[axis]) << 22);
        let place = |scaled| wrapped((scaled / u64::from(params.divisor[axis])) as u32, params.period[axis]);
        Vec::from_iter(scaled.map(place))
    };
    let [mut xs, ys] = [places(0, width), places(1, height)];
    let width = xs.len();
    xs.resize(width.next_multiple_of(COLUMNS), 0);
    let heights: &mut [i32] = bytemuck::cast_slice_mut(&mut job.result.words);
    heights.par_chunks_mut(ROWS * width).zip(ys.par_chunks(ROWS)).try_for_each(|(rows, ys)| {
        for (left, xs) in (0..).step_by(COLUMNS).zip(xs.as_chunks().0) {
            let saturated = vectorised!(_ => lift(params, &sums(params, (xs, ys)), rows, left, width));
            job.status.note_saturation(saturated);
        }
        job.monitor.check()
    })
}

#[inline(always)]
fn wrapped(place: u32, period: u32) -> u32 {
    place.min(place.wrapping_sub(period << 22))
}

/// Along one axis: the cell, the next one, the fraction and its fade.
#[inline(always)]
fn lattice(start: u32, shift: u32, period: u32, octave: u32) -> (u32, u32, i32, i32) {
    let place = wrapped(start + (shift >> 10), period);
    let cell = place >> (22 - octave);
    let t = (place << octave >> 7 & 0x7fff) as i32;
    let square = (t * t) >> 15;
    // 6t^5 - 15t^4 + 10t^3, with 13 bits.
    let fade = (((square * t) >> 15) * ((6 * square - 15 * t + 10 * UNIT) >> 3)) >> 14;
    (cell, if cell + 1 == period << octave { 0 } else { cell + 1 }, t, fade)
}

#[inline(always)]
fn gradient_noise(params: &Fractal, x: u32, y: u32, octave: u32, draw: u32) -> i32 {
    let (west, east, tx, across) = lattice(x, SHIFTS[0].wrapping_mul(draw + 1), params.period.x, octave);
    let (north, south, ty, down) = lattice(y, SHIFTS[1].wrapping_mul(draw + 1), params.period.y, octave);
    let key = params.key;
    let nw = slant(key.hash(west, north, draw), tx, ty);
    let ne = slant(key.hash(east, north, draw), tx - UNIT, ty);
    let sw = slant(key.hash(west, south, draw), tx, ty - UNIT);
    let se = slant(key.hash(east, south, draw), tx - UNIT, ty - UNIT);
    blend([nw, ne, sw, se], across, down)
}

#[inline(always)]
fn blend([nw, ne, sw, se]: [i32; 4], across: i32, down: i32) -> i32 {
    let top = nw + (((ne - nw) * across) >> 13);
    let bottom = sw + (((se - sw) * across) >> 13);
    top + (((bottom - top) * down) >> 13)
}

#[inline(always)]
fn slant(drawn: u32, x: i32, y: i32) -> i32 {
    let [east, south] = gradient(drawn);
    (east * x + south * y) >> 7
}

#[inline(always)]
fn gradient(drawn: u32) -> [i32; 2] {
    [(drawn & 255) as i32 - 128, (drawn >> 24) as i32 - 128]
}

/// The same on a block whose points lie in rows and columns, and so share their corners until a row enters another cell.
#[inline(always)]
fn unbent_noise(params: &Fractal, (xs, ys): Axes, octave: u32, draw: u32, values: &mut Block<i32>) {
    let [mut wests, mut easts] = [[0; COLUMNS]; 2];
    let [mut txs, mut acrosses] = [[0; COLUMNS]; 2];
    for x in 0..COLUMNS {
        (wests[x], easts[x], txs[x], acrosses[x]) =
            lattice(xs[x], SHIFTS[0].wrapping_mul(draw + 1), params.period.x, octave);
    }
    let key = params.key;
    // For the cell's north and south sides: its row, and each corner's slant where y is 0 and as y grows.
    let mut sides = [(u32::MAX, [[0; COLUMNS]; 4]); 2];
    for (y, values) in ys.iter().zip(values.as_chunks_mut::<COLUMNS>().0) {
        let (north, south, ty, down) = lattice(*y, SHIFTS[1].wrapping_mul(draw + 1), params.period.y, octave);
        if sides[0].0 != north {
            sides[0] = sides[1];
            for (row, (held, [west, west_rise, east, east_rise])) in
                [north, south].into_iter().zip(&mut sides)
            {
                if std::mem::replace(held, row) != row {
                    for x in 0..COLUMNS {
                        let [a, b] = gradient(key.hash(wests[x], row, draw));
                        let [c, d] = gradient(key.hash(easts[x], row, draw));
                        (west[x], west_rise[x], east[x], east_rise[x]) =
                            (a * txs[x], b, c * (txs[x] - UNIT), d);
                    }
                }
            }
        }
        let [(_, top), (_, bottom)] = &sides;
        for x in 0..COLUMNS {
            let corners = [
                (top[0][x] + top[1][x] * ty) >> 7,
                (top[2][x] + top[3][x] * ty) >> 7,
                (bottom[0][x] + bottom[1][x] * (ty - UNIT)) >> 7,
                (bottom[2][x] + bottom[3][x] * (ty - UNIT)) >> 7,
            ];
            values[x] = blend(corners, acrosses[x], down);
        }
    }
}

/// The squared distance to the nearest of the points that lie one to a lattice cell.
#[inline(always)]
fn cellular(params: &Fractal, x: u32, y: u32, octave: u32) -> i32 {
    let around = |start: u32, axis: usize| {
        let period = params.period[axis];
        let (cell, next, t, _) = lattice(start, SHIFTS[axis].wrapping_mul(octave + 1), period, octave);
        [(if cell == 0 { period << octave } else { cell } - 1, t + UNIT), (cell, t), (next, t - UNIT)]
    };
    let mut least = u32::MAX;
    for (row, ty) in around(y, 1) {
        for (column, tx) in around(x, 0) {
            let drawn = params.key.hash(column, row, octave);
            let [east, south] =
                [tx - (drawn >> 17) as i32, ty - (drawn & 0x7fff) as i32].map(|way| way.abs().min(UNIT));
            least = least.min((east * east) as u32 + (south * south) as u32);
        }
    }
    (least >> 14).min(UNIT as u32) as i32
}

/// Ridges across the wind, with a long back and a short face, whose crests wander and die away.
#[inline(always)]
fn dune(params: &Fractal, x: u32, y: u32, octave: u32, wander: i32) -> i32 {
    let phase = ((x << octave >> 6) as i32 + wander + (wander >> 1)) & (UNIT - 1);
    let back = (phase * DUNE_PARTS / 3).min(UNIT);
    let face = ((UNIT - phase) * DUNE_PARTS).min(UNIT);
    let profile = ((((back * back) >> 15) * (2 * UNIT - back)) >> 15).min((face * face) >> 15);
    let height =
        (UNIT * 5 / 8 + gradient_noise(params, x, y, (octave + 1).min(13), octave + 24)).clamp(0, UNIT);
    (profile * height) >> 15
}

/// Each point's own place.
#[inline(always)]
fn bent(params: &Fractal, axes: Axes) -> [Block<u32>; 2] {
    let mut places = [[0; COLUMNS * ROWS]; 2];
    for (row, y) in axes.1.iter().enumerate() {
        places[0][row * COLUMNS..][..COLUMNS].copy_from_slice(axes.0);
        places[1][row * COLUMNS..][..COLUMNS].fill(*y);
    }
    for (axis, places) in places.iter_mut().enumerate().filter(|_| params.warp > 0) {
        let [mut broad, mut fine] = [[0; COLUMNS * ROWS]; 2];
        unbent_noise(params, axes, 0, 20 + axis as u32, &mut broad);
        unbent_noise(params, axes, 2, 22 + axis as u32, &mut fine);
        let period = params.period[axis];
        for at in 0..COLUMNS * ROWS {
            let bend = ((broad[at] + (fine[at] >> 2)) * params.warp) >> 1;
            places[at] =
                wrapped(wrapped((places[at] + (period << 22)).wrapping_add_signed(bend), period), period);
        }
    }
    places
}

#[inline(always)]
fn sums(params: &Fractal, axes: Axes) -> Block<i32> {
    let [xs, ys] = &bent(params, axes);
    let count = COLUMNS * axes.1.len().min(ROWS);
    let [mut values, mut sums] = [[0; COLUMNS * ROWS]; 2];
    let mut crests = [UNIT; COLUMNS * ROWS];
    let mut weight = params.first_weight;
    for octave in 0..params.octaves {
        match params.kind {
            NoiseKind::Cellular => {}
            _ if params.warp == 0 => unbent_noise(params, axes, octave, octave, &mut values),
            _ => {
                for at in 0..count {
                    values[at] = gradient_noise(params, xs[at], ys[at], octave, octave);
                }
            }
        }
        // A loop for each kind, since a choice within one keeps it from vectorising.
        macro_rules! add_each {
            (|$at:ident, $value:pat_param| $layer:expr) => {
                for $at in 0..count {
                    let $value = (2 * values[$at]).clamp(-UNIT, UNIT);
                    sums[$at] += ($layer * weight) >> 8;
                }
            };
        }
        match params.kind {
            NoiseKind::Plain | NoiseKind::Warped => add_each!(|at, value| UNIT / 2 + (value >> 1)),
            NoiseKind::Ridged => add_each!(|at, value| {
                // A ridge's detail gathers on the crests of the octave before.
                let sharp = UNIT - value.abs();
                let ridge = (((sharp * sharp) >> 15) * crests[at]) >> 15;
                crests[at] = (2 * ridge + LEAST_CREST).min(UNIT);
                ridge
            }),
            NoiseKind::Billow => add_each!(|at, value| (value.abs() * (2 * UNIT - value.abs())) >> 15),
            NoiseKind::Cellular => add_each!(|at, _| cellular(params, xs[at], ys[at], octave)),
            NoiseKind::Dunes => add_each!(|at, value| dune(params, xs[at], ys[at], octave, value >> 1)),
        }
        weight = (weight * params.gain) >> 15;
    }
    sums
}

/// Adds a block to some rows of heights, from the column `left` on. Says whether one saturated.
#[inline(always)]
fn lift(params: &Fractal, sums: &Block<i32>, rows: &mut [i32], left: usize, width: usize) -> bool {
    let mut saturated = false;
    for (row, sums) in rows.chunks_exact_mut(width).zip(sums.as_chunks::<COLUMNS>().0) {
        for (height, sum) in row[left..].iter_mut().zip(sums) {
            let lift = ((i64::from(*sum.min(&0x3f_ffff)) * (i64::from(params.height.0) + 1)) >> 22) as i32;
            saturated |= *height > i32::MAX - lift;
            *height = height.saturating_add(lift);
        }
    }
    saturated
}
