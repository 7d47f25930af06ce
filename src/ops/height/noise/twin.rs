//! Fractal noise on the CPU. This gives the same values as `wgsl/ops/noise.wgsl`, and the parent module explains the
//! method.
//!
//! The grid is cut into *blocks*, each of which takes every octave while it is in the L1 cache. The loops over a
//! block are written for the compiler to vectorise. A *position* is in cells of the first octave's lattice, with 22
//! bits of fraction, and a *value* has 15 bits of fraction. A *draw* is a number that is hashed with a lattice's
//! corners, so that each use of noise has gradients of its own.

use rayon::prelude::*;

use super::{Fractal, NoiseKind};
use crate::ops::prelude::*;

/// 1, as a value.
const UNIT: i32 = wgsl_constant!("ops/noise", UNIT) as i32;
/// Each draw's lattice is shifted by a multiple of these, along x and y, so that no two lattices share a line.
const SHIFTS: [u32; 2] = [Key::GOLDEN, wgsl_constant!("ops/noise", SHIFT_Y) as u32];
/// The fraction of its detail that ridged noise keeps in a valley, as a value: an eighth.
const MIN_CREST: i32 = wgsl_constant!("ops/noise", MIN_CREST) as i32;
/// A dune is this many parts long. Three are its back, which faces the wind, and one is its steep face.
const DUNE_PARTS: i32 = wgsl_constant!("ops/noise", DUNE_PARTS) as i32;
/// The draw of the broad noise that warps x. That for y is the next. An octave's own draw is its number.
const BROAD_WARP_DRAW: u32 = wgsl_constant!("ops/noise", BROAD_WARP_DRAW) as u32;
/// The draw of the fine noise that warps x. That for y is the next.
const FINE_WARP_DRAW: u32 = wgsl_constant!("ops/noise", FINE_WARP_DRAW) as u32;
/// The draw of the noise that gives the first octave's dunes their height. Later octaves take the next ones.
const DUNE_HEIGHT_DRAW: u32 = wgsl_constant!("ops/noise", DUNE_HEIGHT_DRAW) as u32;
/// The number of the finest octave that there can be, counted from 0.
const LAST_OCTAVE: u32 = wgsl_constant!("ops/noise", LAST_OCTAVE) as u32;
/// The largest sum of octaves that counts, which is just under 1 with 22 bits of fraction.
const MAX_SUM: i32 = wgsl_constant!("ops/noise", MAX_SUM) as i32;

/// The width of a block, in points.
const COLUMNS: usize = 64;
/// The height of a block, in points. The last block of a column may have fewer rows.
const ROWS: usize = 16;

/// Something for each point of a block, row by row.
type Block<T> = [T; COLUMNS * ROWS];
/// The positions of a block's columns and of its rows.
type Axes<'a> = (&'a [u32; COLUMNS], &'a [u32]);

/// Adds the noise to the job's result.
pub fn run(params: &Fractal, job: cpu::Job) -> Result<()> {
    let Size { width, height } = job.result.size;
    let positions = |axis: usize, count: u32| {
        let scaled = (0..count).map(|index| u64::from(index * params.cells[axis]) << 22);
        let position =
            |scaled| wrapped((scaled / u64::from(params.divisor[axis])) as u32, params.period[axis]);
        Vec::from_iter(scaled.map(position))
    };
    let mut xs = positions(0, width);
    let ys = positions(1, height);
    let width = xs.len();
    xs.resize(width.next_multiple_of(COLUMNS), 0);
    let heights: &mut [i32] = bytemuck::cast_slice_mut(&mut job.result.words);
    heights.par_chunks_mut(ROWS * width).zip(ys.par_chunks(ROWS)).try_for_each(|(rows, ys)| {
        for (left, xs) in (0..).step_by(COLUMNS).zip(xs.as_chunks().0) {
            let saturated =
                vectorised!(_ => add_to_heights(params, &sums(params, (xs, ys)), rows, left, width));
            job.status.note_saturation(saturated);
        }
        job.monitor.check()
    })
}

/// A position brought within one period. It must be less than two periods.
#[inline(always)]
fn wrapped(position: u32, period: u32) -> u32 {
    position.min(position.wrapping_sub(period << 22))
}

/// Where a position lies on an octave's lattice, along one axis, once it is shifted. It returns the index of the
/// lattice line before the position, that of the line after it, the fraction of the way between them as a value, and
/// the weight of the second line with 13 bits of fraction.
#[inline(always)]
fn lattice(start: u32, shift: u32, period: u32, octave: u32) -> (u32, u32, i32, i32) {
    let position = wrapped(start + (shift >> 10), period);
    let cell = position >> (22 - octave);
    let t = (position << octave >> 7 & 0x7fff) as i32;
    let square = (t * t) >> 15;
    // This is Perlin's fade curve, 6t^5 - 15t^4 + 10t^3.
    let fade = (((square * t) >> 15) * ((6 * square - 15 * t + 10 * UNIT) >> 3)) >> 14;
    (cell, if cell + 1 == period << octave { 0 } else { cell + 1 }, t, fade)
}

/// The value of one octave of noise at a position.
#[inline(always)]
fn gradient_noise(params: &Fractal, x: u32, y: u32, octave: u32, draw: u32) -> i32 {
    let (west, east, tx, across) = lattice(x, SHIFTS[0].wrapping_mul(draw + 1), params.period.x, octave);
    let (north, south, ty, down) = lattice(y, SHIFTS[1].wrapping_mul(draw + 1), params.period.y, octave);
    let key = params.key;
    let nw = corner_value(key.hash(west, north, draw), tx, ty);
    let ne = corner_value(key.hash(east, north, draw), tx - UNIT, ty);
    let sw = corner_value(key.hash(west, south, draw), tx, ty - UNIT);
    let se = corner_value(key.hash(east, south, draw), tx - UNIT, ty - UNIT);
    blend([nw, ne, sw, se], across, down)
}

/// Interpolates between the values of a lattice cell's four corners. The weights have 13 bits of fraction.
#[inline(always)]
fn blend([nw, ne, sw, se]: [i32; 4], across: i32, down: i32) -> i32 {
    let top = nw + (((ne - nw) * across) >> 13);
    let bottom = sw + (((se - sw) * across) >> 13);
    top + (((bottom - top) * down) >> 13)
}

/// The value that a corner's gradient gives at an offset from that corner. `drawn` is the corner's hash.
#[inline(always)]
fn corner_value(drawn: u32, x: i32, y: i32) -> i32 {
    let [east, south] = gradient(drawn);
    (east * x + south * y) >> 7
}

/// The gradient of the corner with this hash, eastwards and southwards, in 128ths.
#[inline(always)]
fn gradient(drawn: u32) -> [i32; 2] {
    [(drawn & 255) as i32 - 128, (drawn >> 24) as i32 - 128]
}

/// Writes the [`gradient_noise`] of each point of a block that is not warped. Its points lie in straight rows and
/// columns, so a row reuses the corners of the row before until it enters another lattice cell, which saves most of
/// the hashing.
#[inline(always)]
fn unwarped_noise(params: &Fractal, (xs, ys): Axes, octave: u32, draw: u32, values: &mut Block<i32>) {
    let [mut wests, mut easts] = [[0; COLUMNS]; 2];
    let [mut txs, mut acrosses] = [[0; COLUMNS]; 2];
    for x in 0..COLUMNS {
        (wests[x], easts[x], txs[x], acrosses[x]) =
            lattice(xs[x], SHIFTS[0].wrapping_mul(draw + 1), params.period.x, octave);
    }
    let key = params.key;
    // Each of the cell's north and south sides holds its row of the lattice, and four arrays over the block's
    // columns: the west corner's value on that side, its slope southwards, and the same two for the east corner.
    let mut sides = [(u32::MAX, [[0; COLUMNS]; 4]); 2];
    for (y, values) in ys.iter().zip(values.as_chunks_mut::<COLUMNS>().0) {
        let (north, south, ty, down) = lattice(*y, SHIFTS[1].wrapping_mul(draw + 1), params.period.y, octave);
        if sides[0].0 != north {
            sides[0] = sides[1];
            for (row, (side_row, [west, west_rise, east, east_rise])) in
                [north, south].into_iter().zip(&mut sides)
            {
                if std::mem::replace(side_row, row) != row {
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

/// One octave of Worley noise. Each lattice cell has one random point in it, and the value is twice the squared
/// distance to the nearest of them, up to 1.
#[inline(always)]
fn cellular(params: &Fractal, x: u32, y: u32, octave: u32) -> i32 {
    // The three cells around the position along an axis, each with the position's offset from its start.
    let around = |start: u32, axis: usize| {
        let period = params.period[axis];
        let (cell, next, t, _) = lattice(start, SHIFTS[axis].wrapping_mul(octave + 1), period, octave);
        [(if cell == 0 { period << octave } else { cell } - 1, t + UNIT), (cell, t), (next, t - UNIT)]
    };
    let mut least = u32::MAX;
    for (row, ty) in around(y, 1) {
        for (column, tx) in around(x, 0) {
            let drawn = params.key.hash(column, row, octave);
            let [east, south] = [tx - (drawn >> 17) as i32, ty - (drawn & 0x7fff) as i32]
                .map(|offset| offset.abs().min(UNIT));
            least = least.min((east * east) as u32 + (south * south) as u32);
        }
    }
    (least >> 14).min(UNIT as u32) as i32
}

/// One octave of dunes: ridges across the wind, each with a long back and a short face. The value `wander` moves
/// their crests along the wind, and more noise makes them rise and die away.
#[inline(always)]
fn dune(params: &Fractal, x: u32, y: u32, octave: u32, wander: i32) -> i32 {
    let phase = ((x << octave >> 6) as i32 + wander + (wander >> 1)) & (UNIT - 1);
    let back = (phase * DUNE_PARTS / 3).min(UNIT);
    let face = ((UNIT - phase) * DUNE_PARTS).min(UNIT);
    let profile = ((((back * back) >> 15) * (2 * UNIT - back)) >> 15).min((face * face) >> 15);
    let swell = gradient_noise(params, x, y, (octave + 1).min(LAST_OCTAVE), octave + DUNE_HEIGHT_DRAW);
    let height = (UNIT * 5 / 8 + swell).clamp(0, UNIT);
    (profile * height) >> 15
}

/// The x and the y of each point of a block, after warping.
#[inline(always)]
fn warped_positions(params: &Fractal, axes: Axes) -> [Block<u32>; 2] {
    let mut positions = [[0; COLUMNS * ROWS]; 2];
    for (row, y) in axes.1.iter().enumerate() {
        positions[0][row * COLUMNS..][..COLUMNS].copy_from_slice(axes.0);
        positions[1][row * COLUMNS..][..COLUMNS].fill(*y);
    }
    for (axis, positions) in positions.iter_mut().enumerate() {
        if params.warp <= 0 {
            continue;
        }
        let [mut broad, mut fine] = [[0; COLUMNS * ROWS]; 2];
        unwarped_noise(params, axes, 0, BROAD_WARP_DRAW + axis as u32, &mut broad);
        unwarped_noise(params, axes, 2, FINE_WARP_DRAW + axis as u32, &mut fine);
        let period = params.period[axis];
        for at in 0..COLUMNS * ROWS {
            let bend = ((broad[at] + (fine[at] >> 2)) * params.warp) >> 1;
            positions[at] =
                wrapped(wrapped((positions[at] + (period << 22)).wrapping_add_signed(bend), period), period);
        }
    }
    positions
}

/// The weighted sum of all the octaves at each point of a block, from 0 to 1 with 22 bits of fraction.
#[inline(always)]
fn sums(params: &Fractal, axes: Axes) -> Block<i32> {
    let [xs, ys] = &warped_positions(params, axes);
    let count = COLUMNS * axes.1.len().min(ROWS);
    let [mut values, mut sums] = [[0; COLUMNS * ROWS]; 2];
    let mut crests = [UNIT; COLUMNS * ROWS];
    let mut weight = params.first_weight;
    for octave in 0..params.octaves {
        match params.kind {
            NoiseKind::Cellular => {}
            _ if params.warp == 0 => unwarped_noise(params, axes, octave, octave, &mut values),
            _ => {
                for at in 0..count {
                    values[at] = gradient_noise(params, xs[at], ys[at], octave, octave);
                }
            }
        }
        // Each kind has its own loop, since a `match` inside one loop would keep it from vectorising.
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
                crests[at] = (2 * ridge + MIN_CREST).min(UNIT);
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

/// Scales a block's sums to the noise's height, and adds them to `rows`, which are `width` long, from the column
/// `left` on. It returns whether any height saturated.
#[inline(always)]
fn add_to_heights(params: &Fractal, sums: &Block<i32>, rows: &mut [i32], left: usize, width: usize) -> bool {
    let mut saturated = false;
    for (row, sums) in rows.chunks_exact_mut(width).zip(sums.as_chunks::<COLUMNS>().0) {
        for (height, sum) in row[left..].iter_mut().zip(sums) {
            let lift = ((i64::from(*sum.min(&MAX_SUM)) * (i64::from(params.height.0) + 1)) >> 22) as i32;
            saturated |= *height > i32::MAX - lift;
            *height = height.saturating_add(lift);
        }
    }
    saturated
}
