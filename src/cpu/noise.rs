//! Fractal gradient noise. Places are in lattice cells with 22 bits of fraction, and values have 15.
//! A row is worked an octave at a time, which vectorises.

use crate::pass::Noise;
use crate::random::Key;

#[inline(always)]
fn wrapped(place: u32, period: u32) -> u32 {
    place.min(place.wrapping_sub(period << 22))
}

/// Along one axis: the cell, the next one, the fraction and its fade.
#[inline(always)]
fn lattice(start: u32, shift: u32, period: u32, octave: u32) -> (u32, u32, i32, i32) {
    let place = wrapped(start + (shift >> 10), period);
    let (cell, t) = (place >> (22 - octave), (place << octave >> 7 & 0x7fff) as i32);
    let square = (t * t) >> 15;
    let fade = (((square * t) >> 15) * ((6 * square - 15 * t + 327_680) >> 3)) >> 14;
    (cell, if cell + 1 == period << octave { 0 } else { cell + 1 }, t, fade)
}

#[inline(always)]
fn gradient_noise(params: &Noise, x: u32, y: u32, octave: u32, draw: u32) -> i32 {
    // Each octave is shifted, so that their lattices share no line.
    let (west, east, tx, across) = lattice(x, 0x9e37_79b9u32.wrapping_mul(draw + 1), params.period.x, octave);
    let (north, south, ty, down) = lattice(y, 0xc2b2_ae35u32.wrapping_mul(draw + 1), params.period.y, octave);
    let key = Key::from_words(params.key);
    let (nw, ne) =
        (slant(key.hash(west, north, draw), tx, ty), slant(key.hash(east, north, draw), tx - 32768, ty));
    let (sw, se) = (
        slant(key.hash(west, south, draw), tx, ty - 32768),
        slant(key.hash(east, south, draw), tx - 32768, ty - 32768),
    );
    let (top, bottom) = (nw + (((ne - nw) * across) >> 13), sw + (((se - sw) * across) >> 13));
    top + (((bottom - top) * down) >> 13)
}

#[inline(always)]
fn slant(drawn: u32, x: i32, y: i32) -> i32 {
    (((drawn & 255) as i32 - 128) * x + ((drawn >> 24) as i32 - 128) * y) >> 7
}

/// Says whether a height saturated.
#[inline(always)]
pub fn add(params: &Noise, y: u32, row: &mut [i32]) -> bool {
    let place = |index: u32, axis: usize| {
        wrapped(
            ((u64::from(index * params.cells[axis]) << 22) / u64::from(params.divisor[axis])) as u32,
            params.period[axis],
        )
    };
    let (mut xs, mut ys) =
        (Vec::from_iter((0..row.len() as u32).map(|x| place(x, 0))), vec![place(y, 1); row.len()]);
    if params.warp > 0 {
        for (x, y) in xs.iter_mut().zip(&mut ys) {
            let east = gradient_noise(params, *x, *y, 0, 20) + (gradient_noise(params, *x, *y, 2, 22) >> 2);
            let south = gradient_noise(params, *x, *y, 0, 21) + (gradient_noise(params, *x, *y, 2, 23) >> 2);
            let bent = |place: u32, bend: i32, period: u32| {
                wrapped(
                    wrapped((place + (period << 22)).wrapping_add_signed((bend * params.warp) >> 1), period),
                    period,
                )
            };
            (*x, *y) = (bent(*x, east, params.period.x), bent(*y, south, params.period.y));
        }
    }
    let (mut sums, mut crests, mut weight) =
        (vec![0; row.len()], vec![32768; row.len()], params.first_weight);
    for octave in 0..params.octaves {
        for (((x, y), sum), crest) in xs.iter().zip(&ys).zip(&mut sums).zip(&mut crests) {
            let value = (2 * gradient_noise(params, *x, *y, octave, octave)).clamp(-32768, 32768);
            // A ridge's detail gathers on the crests of the octave before.
            let sharp = 32768 - value.abs();
            let ridge = (((sharp * sharp) >> 15) * *crest) >> 15;
            *crest = (2 * ridge + 4096).min(32768);
            *sum += (if params.ridged == 1 { ridge } else { 16384 + (value >> 1) } * weight) >> 8;
        }
        weight = (weight * params.gain) >> 15;
    }
    let mut saturated = false;
    for (height, sum) in row.iter_mut().zip(sums) {
        let lift = ((i64::from(sum.min(0x3f_ffff)) * (i64::from(params.height) + 1)) >> 22) as i32;
        saturated |= *height > i32::MAX - lift;
        *height = height.saturating_add(lift);
    }
    saturated
}
