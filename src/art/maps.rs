//! Normal, splat and slope maps, as red, green and blue bytes.

use glam::{DVec2, IVec2};

use crate::base::{Fixed, Result, choice};
use crate::compute::cpu::{self, Input, WHOLE_IN_LOW_BITS};
use crate::compute::{Footprint, Kernel, Shader, shader, uniform, vectorised};

/// A normal's length.
const UNIT: i32 = 4096;
/// Grass is gone at a slope of 1 / `GRASS_RATE`. Rock starts there, and grows `ROCK_RATE` times as fast as the slope.
const GRASS_RATE: i32 = 5;
const ROCK_RATE: i32 = 2;

choice! {
    pub enum MapKind { Normal = "normal", Splat = "splat", Slope = "slope" }
}

uniform! {
    pub struct Map { spacing: IVec2, kind: MapKind }
}

impl Map {
    /// `spacing` is the distance between neighbours, eastwards and southwards.
    pub fn new(kind: MapKind, spacing: DVec2) -> Self {
        Self { spacing: spacing.to_array().map(|distance| Fixed::new(0.5 * distance).0).into(), kind }
    }
}

impl Kernel for Map {
    const SHADER: Shader = shader!("kernels/maps");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 1, cost: 12 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [source, ..] = job.inputs;
        job.rows(|y, row| vectorised!(_ => fill(self, source, y, row)))
    }
}

/// Over 2 to the power of `bits`, towards 0.
#[inline(always)]
fn shrunk(part: i32, bits: u32) -> i32 {
    (part + (((1 << bits) - 1) & part >> 31)) >> bits
}

/// The same for a vector, to 14 bits a part.
#[inline(always)]
fn fitted([x, y, z]: [i32; 3]) -> [i32; 3] {
    let bits = 18u32.saturating_sub((x.abs() | y.abs() | z.abs()).leading_zeros());
    [shrunk(x, bits), shrunk(y, bits), shrunk(z, bits)]
}

/// East, north and up, with a length of [`UNIT`]. Doubles hold all these numbers, and their roots and quotients vectorise.
#[inline(always)]
fn normal(spacing: IVec2, gradient: [i32; 2]) -> [i32; 3] {
    let [east, east_run, _] = fitted([-gradient[0], spacing.x, 0]);
    let [north, north_run, _] = fitted([gradient[1], spacing.y, 0]);
    let [x, y, z] = [east * north_run.max(1), north * east_run.max(1), east_run.max(1) * north_run.max(1)];
    // Grown first, so that a short one loses no precision.
    let room = (x.abs() | y.abs() | z).leading_zeros().saturating_sub(18);
    let [x, y, z] = fitted([x << room, y << room, z << room]);
    let length = f64::from(x * x + y * y + z * z).sqrt().floor();
    [quotient(x * UNIT, length), quotient(y * UNIT, length), quotient(z * UNIT, length)]
}

/// Towards 0.
#[inline(always)]
fn quotient(number: i32, divisor: f64) -> i32 {
    ((f64::from(number) / divisor).trunc() + 1.5 * WHOLE_IN_LOW_BITS).to_bits() as i32
}

#[inline(always)]
fn to_byte(value: i32) -> i32 {
    (value * 255 + UNIT / 2) / UNIT
}

#[inline(always)]
fn signed_byte(value: i32) -> i32 {
    ((value + UNIT) * 255 + UNIT) / (2 * UNIT)
}

#[inline(always)]
fn fill(&Map { spacing, kind }: &Map, source: Input, y: i32, row: &mut [i32]) {
    let count = row.len();
    let [north, here, south] = [&source.row(y - 1)[..count], source.row(y), &source.row(y + 1)[..count]];
    // A point on the border has the rise to its one neighbour, doubled.
    let ends = [0, count - 1].map(|x| source.half_gradient(IVec2::new(x as i32, y)));
    let times = if y == 0 || y == source.last().y { 2 } else { 1 };
    let mut eastwards = vec![ends[0].x; count];
    for ((rise, west), east) in eastwards[1..].iter_mut().zip(here).zip(&here[2..]) {
        *rise = (east >> 2) - (west >> 2);
    }
    eastwards[count - 1] = ends[1].x;
    let eastwards = &eastwards[..count];
    // A loop for each kind, since a choice within one keeps it from vectorising.
    macro_rules! fill_each {
        (|$normal:pat_param| $texel:expr) => {
            for x in 0..count {
                let $normal = normal(spacing, [eastwards[x], ((south[x] >> 2) - (north[x] >> 2)) * times]);
                row[x] = $texel;
            }
        };
    }
    match kind {
        MapKind::Normal => {
            fill_each!(|[x, y, z]| signed_byte(x) + 256 * signed_byte(y) + 65536 * signed_byte(z))
        }
        MapKind::Splat => fill_each!(|[_, _, up]| {
            let grass = (255 - to_byte(GRASS_RATE * (UNIT - up))).clamp(0, 255);
            let rock = (to_byte(ROCK_RATE * (UNIT - up)) - 255 * ROCK_RATE / GRASS_RATE).clamp(0, 255);
            grass + 256 * (255 - grass - rock) + 65536 * rock
        }),
        MapKind::Slope => fill_each!(|[_, _, up]| to_byte(UNIT - up) * 0x01_0101),
    }
}
