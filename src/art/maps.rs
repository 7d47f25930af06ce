//! Normal, splat and slope maps of a heightmap, with red, green and blue bytes in each word.
//!
//! All three come from the ground's normal, which is worked out in whole numbers so that every GPU gives the same
//! bytes. The *slope* here is 1 less the normal's upward part: 0 for level ground and 1 for a vertical cliff.

use glam::{DVec2, IVec2};

use crate::base::{Fixed, Result, choice};
use crate::compute::cpu::{self, Input, WHOLE_IN_LOW_BITS};
use crate::compute::{Footprint, Kernel, Shader, shader, uniform, vectorised, wgsl_constant};

/// The whole number that stands for 1, which is a normal's length.
const UNIT: i32 = wgsl_constant!("kernels/maps", UNIT) as i32;
/// In a splat map, grass is gone at a slope of 1 / `GRASS_RATE`.
const GRASS_RATE: i32 = wgsl_constant!("kernels/maps", GRASS_RATE) as i32;
/// Rock starts where grass is gone, and grows this many times as fast as the slope.
const ROCK_RATE: i32 = wgsl_constant!("kernels/maps", ROCK_RATE) as i32;

choice! {
    /// What a map's red, green and blue hold. In a normal map they are east, north and up. In a splat map they are
    /// the weights of grass, slope and rock. A slope map is grey.
    pub enum MapKind { Normal = "normal", Splat = "splat", Slope = "slope" }
}

uniform! {
    /// The kernel that makes a map from heights. `spacing` is half the distance between neighbours, in raw heights.
    pub struct Map { spacing: IVec2, kind: MapKind }
}

impl Map {
    /// A kernel for heights that lie `spacing` apart, in lengths eastwards and southwards.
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
        let [heights, ..] = job.inputs;
        job.rows(|y, row| vectorised!(_ => fill(self, heights, y, row)))
    }
}

/// `part` divided by 2 to the power of `bits`, rounded towards 0.
#[inline(always)]
fn shrunk(part: i32, bits: u32) -> i32 {
    (part + (((1 << bits) - 1) & part >> 31)) >> bits
}

/// A vector divided by a power of two, so that each part fits in 14 bits and its squared length fits in 32.
#[inline(always)]
fn fitted([x, y, z]: [i32; 3]) -> [i32; 3] {
    let bits = 18u32.saturating_sub((x.abs() | y.abs() | z.abs()).leading_zeros());
    [shrunk(x, bits), shrunk(y, bits), shrunk(z, bits)]
}

/// The normal's parts east, north and up, with a length of [`UNIT`]. An `f64` holds all these numbers exactly, and
/// its roots and quotients vectorise.
#[inline(always)]
fn normal(spacing: IVec2, gradient: [i32; 2]) -> [i32; 3] {
    let [east, east_run, _] = fitted([-gradient[0], spacing.x, 0]);
    let [north, north_run, _] = fitted([gradient[1], spacing.y, 0]);
    let [x, y, z] = [east * north_run.max(1), north * east_run.max(1), east_run.max(1) * north_run.max(1)];
    // A short vector is scaled up first, so that it loses no precision.
    let spare_bits = (x.abs() | y.abs() | z).leading_zeros().saturating_sub(18);
    let [x, y, z] = fitted([x << spare_bits, y << spare_bits, z << spare_bits]);
    let length = f64::from(x * x + y * y + z * z).sqrt().floor();
    [quotient(x * UNIT, length), quotient(y * UNIT, length), quotient(z * UNIT, length)]
}

/// `number` divided by `divisor`, rounded towards 0. The result is read from the float's low bits, which vectorises
/// where a cast does not.
#[inline(always)]
fn quotient(number: i32, divisor: f64) -> i32 {
    ((f64::from(number) / divisor).trunc() + 1.5 * WHOLE_IN_LOW_BITS).to_bits() as i32
}

/// Scales a value from 0 to [`UNIT`] to a byte.
#[inline(always)]
fn to_byte(value: i32) -> i32 {
    (value * 255 + UNIT / 2) / UNIT
}

/// Scales a value from -[`UNIT`] to [`UNIT`] to a byte.
#[inline(always)]
fn signed_byte(value: i32) -> i32 {
    ((value + UNIT) * 255 + UNIT) / (2 * UNIT)
}

/// Fills row `y` of the map.
#[inline(always)]
fn fill(&Map { spacing, kind }: &Map, heights: Input, y: i32, row: &mut [i32]) {
    let count = row.len();
    let [north, here, south] = [&heights.row(y - 1)[..count], heights.row(y), &heights.row(y + 1)[..count]];
    // A point on the border has the rise to its one neighbour, doubled.
    let ends = [0, count - 1].map(|x| heights.half_gradient(IVec2::new(x as i32, y)));
    let border_factor = if y == 0 || y == heights.last().y { 2 } else { 1 };
    let mut eastwards = vec![ends[0].x; count];
    for ((rise, west), east) in eastwards[1..].iter_mut().zip(here).zip(&here[2..]) {
        *rise = (east >> 2) - (west >> 2);
    }
    eastwards[count - 1] = ends[1].x;
    let eastwards = &eastwards[..count];
    // Each kind has its own loop, since a choice within a loop keeps it from vectorising.
    macro_rules! fill_each {
        (|$normal:pat_param| $texel:expr) => {
            for x in 0..count {
                let $normal =
                    normal(spacing, [eastwards[x], ((south[x] >> 2) - (north[x] >> 2)) * border_factor]);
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
