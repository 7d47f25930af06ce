//! Fractal gradient noise. Places are in lattice cells with 22 bits of fraction, and values have 15.

use glam::UVec2;

use crate::ops::prelude::*;

choice! {
    pub enum NoiseKind { Plain = "plain", Ridged = "ridged", Warped = "warped" }
}

params! {
    /// Adds fractal gradient noise: the same landscape at any grid size.
    pub struct Noise {
        /// hills, sharp crests or folded shapes
        kind: NoiseKind = NoiseKind::Plain;
        /// the most that it adds
        height: f64 = 96.0, in 0.0..=32_767.0;
        /// the largest features across the longer side
        scale: u32 = 3, in 1..=128;
        /// layers, each half the size of the last
        octaves: u32 = 8, in 1..=14;
        /// each layer's height beside the last's
        gain: f64 = 0.47, in 0.0..=1.0;
        /// how far shapes are bent; 0.8 for warped, and otherwise 0.25
        warp: Option<f64>, in 0.0..=1.0;
        /// makes the last row and column equal the first, so that it repeats
        tile: bool = false;
    }
}

/// More lattice cells than any noise spans, for one that should not repeat.
const ENDLESS: u32 = 256;
/// 1, as a value.
const UNIT: i32 = 1 << 15;
/// Each octave is shifted by a multiple of these, so that their lattices share no line.
const SHIFTS: [u32; 2] = [Key::GOLDEN, 0xc2b2_ae35];
/// The least share of its detail that a ridge keeps, in a valley.
const LEAST_CREST: i32 = UNIT / 8;

impl Op for Noise {
    fn effects(&self) -> Effects<'_> {
        Effects { new_relief: true, ..Effects::on_heights(Change::Update) }
    }

    fn ignores(&self) -> Ignored {
        (self.octaves == 1).then_some((&["gain"], "there is one octave"))
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let last = cx.state.size.sides() - 1;
        let longest = UVec2::splat(last.max_element());
        let whole_cells = ((last * self.scale + longest / 2) / longest).max(UVec2::ONE);
        let weights = std::iter::successors(Some(1.0), |weight| Some(weight * self.gain));
        let warp = self.warp.unwrap_or(if self.kind == NoiseKind::Warped { 0.8 } else { 0.25 });
        let kernel = Fractal {
            key: cx.step.key,
            cells: if self.tile { whole_cells } else { UVec2::splat(self.scale) },
            divisor: if self.tile { last } else { longest },
            period: if self.tile { whole_cells } else { UVec2::splat(ENDLESS) },
            octaves: self.octaves,
            gain: Fixed::new(self.gain / 2.0).0,
            first_weight: Fixed::new(0.5 / weights.take(self.octaves as usize).sum::<f64>()).0,
            ridged: self.kind == NoiseKind::Ridged,
            warp: (warp * 128.0) as i32,
            height: Fixed::new(self.height),
        };
        cx.update(HEIGHT, &kernel).await
    }
}

uniform! {
    /// `gain` and `first_weight` are values, and `warp` is in 128ths.
    struct Fractal {
        key: Key, cells: UVec2, divisor: UVec2, period: UVec2,
        octaves: u32, gain: i32, first_weight: i32, ridged: bool, warp: i32, height: Fixed,
    }
}

impl Kernel for Fractal {
    const SHADER: Shader = point_shader!("ops/noise");
    const IN_PLACE: bool = true;

    fn footprint(&self) -> Footprint {
        Footprint { halo: 0, cost: 4 * self.octaves }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let status = job.status;
        job.rows(|y, row| status.note_saturation(vectorised!(_ => add(self, y as u32, row))))
    }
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
    let top = nw + (((ne - nw) * across) >> 13);
    let bottom = sw + (((se - sw) * across) >> 13);
    top + (((bottom - top) * down) >> 13)
}

#[inline(always)]
fn slant(drawn: u32, x: i32, y: i32) -> i32 {
    (((drawn & 255) as i32 - 128) * x + ((drawn >> 24) as i32 - 128) * y) >> 7
}

/// Says whether a height saturated.
#[inline(always)]
fn add(params: &Fractal, y: u32, row: &mut [i32]) -> bool {
    let place = |index: u32, axis: usize| {
        let scaled = u64::from(index * params.cells[axis]) << 22;
        wrapped((scaled / u64::from(params.divisor[axis])) as u32, params.period[axis])
    };
    let mut xs = Vec::from_iter((0..row.len() as u32).map(|x| place(x, 0)));
    let mut ys = vec![place(y, 1); row.len()];
    if params.warp > 0 {
        for (x, y) in xs.iter_mut().zip(&mut ys) {
            let east = gradient_noise(params, *x, *y, 0, 20) + (gradient_noise(params, *x, *y, 2, 22) >> 2);
            let south = gradient_noise(params, *x, *y, 0, 21) + (gradient_noise(params, *x, *y, 2, 23) >> 2);
            let bent = |place: u32, bend: i32, period: u32| {
                let moved = (place + (period << 22)).wrapping_add_signed((bend * params.warp) >> 1);
                wrapped(wrapped(moved, period), period)
            };
            *x = bent(*x, east, params.period.x);
            *y = bent(*y, south, params.period.y);
        }
    }
    let mut sums = vec![0; row.len()];
    let mut crests = vec![UNIT; row.len()];
    let mut weight = params.first_weight;
    for octave in 0..params.octaves {
        for (((x, y), sum), crest) in xs.iter().zip(&ys).zip(&mut sums).zip(&mut crests) {
            let value = (2 * gradient_noise(params, *x, *y, octave, octave)).clamp(-UNIT, UNIT);
            // A ridge's detail gathers on the crests of the octave before.
            let sharp = UNIT - value.abs();
            let ridge = (((sharp * sharp) >> 15) * *crest) >> 15;
            *crest = (2 * ridge + LEAST_CREST).min(UNIT);
            *sum += (if params.ridged { ridge } else { UNIT / 2 + (value >> 1) } * weight) >> 8;
        }
        weight = (weight * params.gain) >> 15;
    }
    let mut saturated = false;
    for (height, sum) in row.iter_mut().zip(sums) {
        let lift = ((i64::from(sum.min(0x3f_ffff)) * (i64::from(params.height.0) + 1)) >> 22) as i32;
        saturated |= *height > i32::MAX - lift;
        *height = height.saturating_add(lift);
    }
    saturated
}
