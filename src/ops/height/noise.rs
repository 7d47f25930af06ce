//! Fractal gradient noise. Places are in lattice cells with 22 bits of fraction, and values have 15.

use glam::UVec2;

use crate::base::Choice;
use crate::ops::prelude::*;

choice! {
    #[non_exhaustive]
    pub enum NoiseKind { Plain = "plain", Ridged = "ridged", Warped = "warped", Billow = "billow", Cellular = "cellular", Dunes = "dunes" }
}

params! {
    /// Adds fractal gradient noise: the same landscape at any grid size.
    pub struct Noise {
        /// hills, sharp crests, folded shapes, round lumps, walled basins, or dunes in a west wind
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
/// The share of a dune that faces the wind is 3 over this.
const DUNE_PARTS: i32 = 4;

impl Op for Noise {
    fn effects(&self) -> Effects<'_> {
        Effects { new_relief: true, is_random: true, ..Effects::on_heights(Change::Update) }
    }

    fn ignores(&self) -> Ignored {
        (self.octaves == 1).then_some((&["gain"], "there is one octave"))
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        cx.run(&self.kernel(cx.step.key, cx.state.size), &[]).await
    }
}

impl Noise {
    pub fn kernel(&self, key: Key, size: Size) -> Fractal {
        let last = size.sides() - 1;
        // At the usual gain each layer is as steep as the last, which would hide these kinds' sharp edges.
        let gain = if matches!(self.kind, NoiseKind::Cellular | NoiseKind::Dunes) {
            0.5 * self.gain
        } else {
            self.gain
        };
        let longest = UVec2::splat(last.max_element());
        let whole_cells = ((last * self.scale + longest / 2) / longest).max(UVec2::ONE);
        let weights = std::iter::successors(Some(1.0), |weight| Some(weight * gain));
        let warp = self.warp.unwrap_or(if self.kind == NoiseKind::Warped { 0.8 } else { 0.25 });
        Fractal {
            key,
            cells: if self.tile { whole_cells } else { UVec2::splat(self.scale) },
            divisor: if self.tile { last } else { longest },
            period: if self.tile { whole_cells } else { UVec2::splat(ENDLESS) },
            octaves: self.octaves,
            gain: Fixed::new(gain / 2.0).0,
            first_weight: Fixed::new(0.5 / weights.take(self.octaves as usize).sum::<f64>()).0,
            kind: self.kind,
            warp: (warp * 128.0) as i32,
            height: Fixed::new(self.height),
        }
    }
}

uniform! {
    /// `gain` and `first_weight` are values, and `warp` is in 128ths.
    pub struct Fractal {
        key: Key, cells: UVec2, divisor: UVec2, period: UVec2,
        octaves: u32, gain: i32, first_weight: i32, warp: i32, height: Fixed,
    } + { kind: NoiseKind }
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

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.constant("KIND", self.kind.index() as u32).bands()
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
        // A loop for each kind, since a choice within one keeps it from vectorising.
        macro_rules! add_each {
            (|$x:pat_param, $y:pat_param, $value:pat_param, $crest:pat_param| $layer:expr) => {
                for (((&x, &y), sum), $crest) in xs.iter().zip(&ys).zip(&mut sums).zip(&mut crests) {
                    let ($x, $y) = (x, y);
                    let $value = (2 * gradient_noise(params, x, y, octave, octave)).clamp(-UNIT, UNIT);
                    *sum += ($layer * weight) >> 8;
                }
            };
        }
        match params.kind {
            NoiseKind::Plain | NoiseKind::Warped => add_each!(|_, _, value, _| UNIT / 2 + (value >> 1)),
            NoiseKind::Ridged => add_each!(|_, _, value, crest| {
                // A ridge's detail gathers on the crests of the octave before.
                let sharp = UNIT - value.abs();
                let ridge = (((sharp * sharp) >> 15) * *crest) >> 15;
                *crest = (2 * ridge + LEAST_CREST).min(UNIT);
                ridge
            }),
            NoiseKind::Billow => add_each!(|_, _, value, _| (value.abs() * (2 * UNIT - value.abs())) >> 15),
            NoiseKind::Cellular => add_each!(|x, y, _, _| cellular(params, x, y, octave)),
            NoiseKind::Dunes => add_each!(|x, y, value, _| dune(params, x, y, octave, value >> 1)),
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
