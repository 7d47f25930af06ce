//! The passes that erosion repeats on a level: draining the flood that fills its pits, or carving. Each point needs
//! only its eight neighbours. This gives the same values as `wgsl/ops/erode_passes.wgsl`, and the parent module
//! explains the method.

use super::{DIRECTION_BITS, DIRECTION_MASK, Erosion, MAX_AREA, NOWHERE, Point};
use crate::compute::Uniform;
use crate::compute::cpu::{Input, above, log_of, part_of, root};
use crate::compute::gpu::{Shape, Sharing};
use crate::compute::stencil::Tiling;
use crate::ops::prelude::*;

/// 1/√2 in 256ths: turns the drop to a corner neighbour into a slope.
const DIAGONAL: u32 = wgsl_constant!("ops/erode_passes", DIAGONAL) as u32;
/// The largest fraction of its drop, in 65,536ths, that a stream cuts in a pass. It keeps a large stream from cutting
/// down to its neighbour at once.
const MAX_POWER: u32 = wgsl_constant!("ops/erode_passes", MAX_POWER) as u32;
/// The side of the largest tile, in points, with its rim.
const TILE_SIDE: u32 = wgsl_constant!("ops/erode_passes", TILE_SIDE) as u32;
/// The stream that marks a neighbour beyond the border. No real stream has this direction.
const OUTSIDE: i32 = wgsl_constant!("ops/erode_passes", OUTSIDE) as i32;

/// The kernel that takes a level through some passes at once. Its input is the level before them.
pub struct ErosionPasses {
    pub(super) erosion: Erosion,
    /// Whether the passes drain the flood. If not, they carve.
    pub(super) drains: bool,
    /// The number of passes. The twin always takes one.
    pub(super) count: u32,
}

impl Uniform for ErosionPasses {
    fn bytes(&self) -> Vec<u8> {
        self.erosion.bytes()
    }
}

impl Kernel for ErosionPasses {
    const SHADER: Shader = shader!("ops/erode_passes");
    const ENTRY: &str = "strips";
    const FORMAT: Packing = Packing::Words(2);
    const STRIPS: Strips = Strips {
        words: Some(8),
        software: Shape { workgroup: 16, strip_rows: 16, fused: 1, sharing: Sharing::Nothing },
        hardware: Shape { workgroup: 256, strip_rows: 12, fused: 8, sharing: Sharing::Memory },
        twin_fused: 1,
    };

    fn footprint(&self) -> Footprint {
        Footprint { halo: self.count, cost: 8 * self.count }
    }

    fn fused_on(shape: Shape, level: &gpu::GpuGrid) -> u32 {
        Tiling::of(shape, level, TILE_SIDE).map_or(1, |tiling| tiling.passes)
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [previous, ..] = job.inputs;
        if self.drains {
            job.rows(|y, row| vectorised!(_ => drain(&self.erosion, previous, y, row)))
        } else {
            job.rows(|y, row| vectorised!(_ => carve(&self.erosion, previous, y, row)))
        }
    }

    fn gpu(&self, mut job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        if let Some(tiling) = Tiling::of(job.shape, &job.result, TILE_SIDE) {
            job = tiling.apply(job);
        }
        job.constant("DRAINS", self.drains.into()).bands()
    }
}

/// The first or second `word` of each point of row `y`, with `beyond` added at both ends. A row outside the field is
/// all `beyond`.
#[inline(always)]
fn padded(previous: Input, y: i32, word: usize, beyond: i32) -> Vec<i32> {
    let mut words = vec![beyond; previous.size.width as usize + 2];
    if (0..=previous.last().y).contains(&y) {
        for (to, point) in words[1..].iter_mut().zip(previous.row(y).as_chunks::<2>().0) {
            *to = point[word];
        }
    }
    words
}

/// One pass of draining, for row `y`. Each point's water sinks to just above its lowest neighbour's, but not under
/// the ground. That small rise is random, so that streams wander over a filled pit.
#[inline(always)]
fn drain(params: &Erosion, previous: Input, y: i32, row: &mut [Point]) {
    let count = row.len();
    let key = params.key;
    let rows = [
        padded(previous, y - 1, 0, i32::MAX),
        padded(previous, y, 0, i32::MAX),
        padded(previous, y + 1, 0, i32::MAX),
    ];
    let [north, here, south] = rows.each_ref().map(|row| &row[..count + 2]);
    let points = &previous.row(y).as_chunks::<2>().0[..count];
    for x in 0..count {
        let least = |row: &[i32]| row[x].min(row[x + 1]).min(row[x + 2]);
        let lowest = least(north).min(here[x]).min(here[x + 2]).min(least(south));
        let drawn = key.hash(x as u32, y as u32, 1) >> 28;
        let rise = ((8 + drawn * drawn * drawn / 8).min(256) << params.level) as i32;
        row[x] = [points[x][0].min(points[x][1].max(lowest.min(i32::MAX - rise) + rise)), points[x][1]];
    }
}

/// What a point has learnt from the neighbours that it has looked at so far.
struct Descent {
    /// The areas of the neighbours that drain to the point, plus 1 for the point itself.
    area: i32,
    /// The steepness of the best way down, after jitter. It is 0 only if no neighbour is lower.
    score: u32,
    /// The direction of the best way down.
    direction: i32,
    /// The drop to the neighbour in that direction.
    drop: u32,
    /// An eighth of the sum of the point's heights above its side neighbours. It is positive on a ridge.
    bulge: i32,
}

/// Adds the neighbour in a `direction` to what a point at the height `here` knows. `jitter` is the point's random
/// word, which has three bits for each direction.
#[inline(always)]
fn add_neighbour(
    descent: &mut Descent,
    here: i32,
    [there, stream]: Point,
    [jitter, wander]: [u32; 2],
    direction: i32,
) {
    let there = if stream == OUTSIDE { here } else { there };
    let is_corner = direction & 1 == 0;
    let drop = above(here, there);
    // A little jitter in each slope keeps streams off the grid's eight directions.
    let weight = (256 - (jitter >> (3 * direction) & 7) * wander) * if is_corner { DIAGONAL } else { 256 };
    let score = part_of(drop >> 1, weight) + drop.min(1);
    descent.area += if stream & DIRECTION_MASK == 8 - direction { stream >> DIRECTION_BITS } else { 0 };
    descent.direction = if score > descent.score { direction } else { descent.direction };
    descent.drop = if score > descent.score { drop } else { descent.drop };
    descent.score = descent.score.max(score);
    descent.bulge += if is_corner { 0 } else { (here >> 3) - (there >> 3) };
}

/// One pass of carving, for row `y`. Each point chooses where it drains, adds up its area, and is worn down.
#[inline(always)]
fn carve(params: &Erosion, previous: Input, y: i32, row: &mut [Point]) {
    let params @ Erosion { key, .. } = *params;
    let count = row.len();
    let heights = [padded(previous, y - 1, 0, 0), padded(previous, y, 0, 0), padded(previous, y + 1, 0, 0)];
    let streams = [
        padded(previous, y - 1, 1, OUTSIDE),
        padded(previous, y, 1, OUTSIDE),
        padded(previous, y + 1, 1, OUTSIDE),
    ];
    let [heights, streams] = [&heights, &streams].map(|rows| rows.each_ref().map(|row| &row[..count + 2]));
    for (x, point) in row.iter_mut().enumerate() {
        let here = heights[1][x + 1];
        let jitter = key.hash(x as u32, y as u32, 0);
        let mut descent = Descent { area: 1, score: 0, direction: NOWHERE, drop: 0, bulge: 0 };
        // The neighbours are written out, because a loop over them would keep the loop over the row from vectorising.
        macro_rules! add_neighbours {
            ($($direction:literal)*) => {$(
                let there = [
                    heights[$direction / 3][x + $direction % 3],
                    streams[$direction / 3][x + $direction % 3],
                ];
                add_neighbour(&mut descent, here, there, [jitter, params.wander], $direction);
            )*};
        }
        add_neighbours!(0 1 2 3 5 6 7 8);

        let Descent { direction, drop, bulge, .. } = descent;
        let area = descent.area.min(MAX_AREA);
        let is_corner = direction & 1 == 0;
        // The stream's power is the fraction of its drop that it cuts. It grows as the square root of the area.
        let pull = ((root(log_of(area)) * params.strength) >> 4).min(MAX_POWER);
        let power = (pull * if is_corner { DIAGONAL } else { 256 }) >> 8;
        let stable_drop = if is_corner { params.talus.y } else { params.talus.x };
        // The stream keeps a drop of `grade` over the square root of its area.
        let kept = part_of(params.grade, root((24 << 23) - log_of(area)));
        // These amounts are all halved, so that their sum cannot overflow.
        let incised = part_of(drop.saturating_sub(kept) >> 1, power);
        let slid = drop.saturating_sub(stable_drop) >> 3;
        let worn = incised + slid + part_of(bulge.max(0) as u32, params.creep);
        // The point keeps at least a quarter of its drop, so that it makes no pit, and does not sink under the sea.
        let room = drop.saturating_sub((drop >> 2).max(4 << params.level)).min(above(here, params.base.0));
        *point = [here.wrapping_sub_unsigned(worn.min(room >> 1) << 1), area << DIRECTION_BITS | direction];
    }
}
