//! The kernels that start each level of erosion, and the one that reads the results off the finest. This gives the
//! same values as `wgsl/ops/erode.wgsl`, and the parent module explains the method.

use glam::{IVec2, ivec2};

use super::{DIRECTION_BITS, DIRECTION_MASK, Erosion, MAX_AREA, NO_STREAM, NOWHERE, Point};
use crate::base::Choice;
use crate::compute::Uniform;
use crate::compute::cpu::{Input, Status, above};
use crate::ops::prelude::*;

/// The direction of a point's neighbour to the south-west.
const SOUTH_WEST: i32 = wgsl_constant!("ops/erode", SOUTH_WEST) as i32;

choice! {
    /// The ways to start a level. Each one's word is the name of its entry point in the shader.
    pub(super) enum Start {
        /// Makes the coarsest level from the original heights, with every point but the outlets under water.
        Flood = "flood",
        /// Fills the pits: the surface of the water that is left after draining becomes the ground.
        Fill = "fill",
        /// Makes a level from the next coarser one and the original heights.
        Refine = "refine",
    }
}

/// The kernel that makes a level's points, ready for its repeated passes.
pub(super) struct StartLevel {
    pub erosion: Erosion,
    pub start: Start,
}

impl Uniform for StartLevel {
    fn bytes(&self) -> Vec<u8> {
        self.erosion.bytes()
    }
}

impl Kernel for StartLevel {
    const SHADER: Shader = shader!("ops/erode");
    const FORMAT: Packing = Packing::Words(2);

    fn footprint(&self) -> Footprint {
        // Flooding and refining read the original heights, whose rows are closer together than the level's.
        let halo = if self.start == Start::Fill { 0 } else { 3 << self.erosion.level };
        Footprint { halo, cost: 8 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let cpu::Job { inputs: [source, original, ..], status, .. } = job;
        let last = job.last();
        match self.start {
            Start::Flood => job.points(|at, _| flood(&self.erosion, source, at, last)),
            Start::Fill => job.points(|at, _| {
                let [water, ground] = source.row(at.y).as_chunks().0[at.x as usize];
                status.note_saturation(water == i32::MAX && ground != i32::MAX);
                [water, NO_STREAM]
            }),
            Start::Refine => job.points(|at, _| refine(&self.erosion, source, original, at, status)),
        }
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.entry(self.start.name()).bands()
    }
}

uniform! {
    /// The kernel that reads the heights or the areas off the finest level. Its second input is the original heights.
    pub(super) struct Extract {
        /// Whether the result is the areas, and not the heights.
        areas: bool,
        /// The sea level, or `Fixed::MIN` if there is no sea.
        base: Fixed,
    }
}

impl Kernel for Extract {
    const SHADER: Shader = StartLevel::SHADER;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [source, original, ..] = job.inputs;
        job.rows(|y, row| {
            let points = source.row(y).as_chunks().0.iter().zip(original.row(y));
            for (to, ([height, stream], was)) in row.iter_mut().zip(points) {
                *to = if self.areas {
                    stream >> DIRECTION_BITS
                } else {
                    keep_coast(*height, *was, *height, self.base)
                };
            }
        })
    }
}

/// A point's new `height`, kept on its own side of the coast. `was` is its original height.
///
/// Sea floor keeps its original height. Land stays above the sea level `base` by at least an eighth of the height
/// that it had above it, or that `nearby` has if that is less. A `base` of `Fixed::MIN` means that there is no sea.
fn keep_coast(height: i32, was: i32, nearby: i32, base: Fixed) -> i32 {
    if base == Fixed::MIN {
        height
    } else if was <= base.0 {
        was
    } else {
        height.max(base.0.wrapping_add_unsigned((above(was.min(nearby), base.0) / 8).max(1)))
    }
}

/// A point of the flooded coarsest level. The outlets, which are the border and the sea, start dry. Everywhere else
/// the water is as high as it can be.
fn flood(params: &Erosion, original: Input, at: IVec2, last: IVec2) -> Point {
    let ground = original.at(at << params.level);
    let is_outlet = ground <= params.base.0 || at.min(last - at).min_element() == 0;
    [if is_outlet { ground } else { i32::MAX }, ground]
}

/// The mean of two heights, rounded down. It cannot overflow.
fn mean(a: i32, b: i32) -> i32 {
    (a >> 1) + (b >> 1) + (a & b & 1)
}

/// A point of a level, from the `coarse` level before it and the `original` heights.
///
/// A point that the coarse level has too keeps its height and its direction. A new point on a stream joins that
/// stream, half way down it. Any other new point takes the mean of the old ones around it, and the original's detail.
fn refine(params: &Erosion, coarse: Input, original: Input, at: IVec2, status: &Status) -> Point {
    let odd: IVec2 = at & 1;
    let corner: IVec2 = at >> 1;
    let point = |at: IVec2| coarse.row(at.y).as_chunks::<2>().0[at.x.min(coarse.last().x) as usize];
    // A new point lies between the old points `a` and `b`. In the middle of a cell, it also lies between `c` and `d`.
    let [a, b, c, d] = [IVec2::ZERO, odd, ivec2(odd.x, 0), ivec2(0, odd.y)].map(|step| point(corner + step));
    let a_to_b = NOWHERE + odd.x + 3 * odd.y;
    let was = |step: IVec2| original.at((at + step) << params.level);
    let kept = |height: i32, nearby: i32| keep_coast(height, was(IVec2::ZERO), nearby, params.base);
    if a_to_b == NOWHERE {
        // Each point upstream stands for four on this level. The point itself still counts as one.
        let area = (4 * (a[1] >> DIRECTION_BITS) - 3).min(MAX_AREA);
        return [kept(a[0], a[0]), area << DIRECTION_BITS | a[1] & DIRECTION_MASK];
    }

    // A pair is two old points, and the direction from the first to the second.
    let pairs = [(a, b, a_to_b), (c, d, SOUTH_WEST)].into_iter().take(1 + usize::from(odd == IVec2::ONE));
    let is_stream = |(p, q, ahead): &(Point, Point, i32)| {
        p[1] & DIRECTION_MASK == *ahead || q[1] & DIRECTION_MASK == 8 - ahead
    };
    // Where two streams cross, the lower one keeps the point.
    if let Some((p, q, ahead)) = pairs.filter(is_stream).min_by_key(|(p, q, _)| mean(p[0], q[0])) {
        let (upper, direction) = if p[0] > q[0] { (p, ahead) } else { (q, 8 - ahead) };
        let area = (4 * (upper[1] >> DIRECTION_BITS)).min(MAX_AREA);
        return [kept(mean(p[0], q[0]), upper[0]), area << DIRECTION_BITS | direction];
    }

    let original_middle =
        mean(mean(was(-odd), was(odd)), mean(was(odd * ivec2(1, -1)), was(odd * ivec2(-1, 1))));
    let middle = mean(mean(a[0], b[0]), mean(c[0], d[0]));
    let lowest = a[0].min(b[0]).min(c[0]).min(d[0]);
    // The detail is what the original has at this point and the coarse level lacks. Quarters cannot overflow.
    let quarter = (middle >> 2) + (was(IVec2::ZERO) >> 2) - (original_middle >> 2);
    let height = quarter.clamp(i32::MIN >> 2, i32::MAX >> 2) << 2;
    status.note_saturation(quarter > i32::MAX >> 2 || (quarter < i32::MIN >> 2 && lowest <= params.base.0));
    // On land, the point stays above the lowest of the old ones, so that the detail makes no pit.
    let height = if lowest > params.base.0 { height.max(mean(lowest, mean(lowest, middle))) } else { height };
    [kept(height, a[0].max(b[0]).max(c[0]).max(d[0])), NO_STREAM]
}
