//! Runs a pass over a field, and holds the arithmetic that the terrain kernels share.
//! Twin of `wgsl/common/field.wgsl`.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::{IVec2, IVec3, UVec2};
use rayon::prelude::*;

use super::{erode, maps, mask, noise, shape, thermal, vectorised};
use crate::Size;
use crate::pass::Pass;

/// Points that are worth another thread's waking.
const POINTS_PER_TASK: usize = 4096;

/// A field that is read.
#[derive(Clone, Copy, Default)]
pub struct Input<'a> {
    pub size: Size,
    pub words: &'a [i32],
}

impl Input<'_> {
    /// A row outside the field repeats the nearest.
    #[inline(always)]
    pub fn row(&self, y: i32) -> &[i32] {
        let pitch = self.words.len() / self.size.height as usize;
        &self.words[y.clamp(0, self.last().y) as usize * pitch..][..pitch]
    }

    #[inline(always)]
    pub fn last(&self) -> IVec2 {
        UVec2::new(self.size.width, self.size.height).as_ivec2() - 1
    }

    /// Of a field with a word a point. A point outside it repeats the nearest.
    #[inline(always)]
    pub fn at(&self, at: IVec2) -> i32 {
        let at = at.clamp(IVec2::ZERO, self.last());
        self.words[at.y as usize * self.size.width as usize + at.x as usize]
    }

    /// Half the rise over a point's two neighbours, eastwards and southwards. At the border it is of the one.
    pub fn half_gradient(&self, at: IVec2) -> IVec2 {
        let spans = (at + 1).min(self.last()) - (at - 1).max(IVec2::ZERO);
        IVec2::from(IVec2::AXES.map(|axis| (self.at(at + axis) >> 2) - (self.at(at - axis) >> 2)))
            * (3 - spans)
    }
}

/// Says whether a height saturated.
pub fn run(pass: &Pass, [source, second]: [Input; 2], size: Size, result: &mut [i32]) -> bool {
    let (last, saturated) = (Input { size, words: &[] }.last(), AtomicBool::new(false));
    let rows = result
        .par_chunks_exact_mut(result.len() / size.height as usize)
        .with_min_len(POINTS_PER_TASK.div_ceil(size.width as usize));
    rows.enumerate().for_each(|(y, row)| {
        let y = y as i32;
        fn each<T: Copy>(row: &mut [T], y: i32, point: impl Fn(IVec2, T) -> T) {
            (0..).zip(row).for_each(|(x, value)| *value = point(IVec2::new(x, y), *value));
        }
        match pass {
            Pass::Noise(params) => {
                _ = saturated.fetch_or(vectorised!(_ => noise::add(params, y as u32, row)), Relaxed)
            }
            Pass::Shape(params) => each(row, y, |at, height| shape::shaped(params, height, at, last)),
            Pass::Resample => each(row, y, |at, _| shape::resampled(source, at, last)),
            Pass::Thermal(params) => vectorised!(_ => thermal::settle(params, source, y, row)),
            Pass::Mask(params) => each(row, y, |at, _| mask::weight(params, source, at)),
            Pass::Feather(params) => {
                each(row, y, |at, _| mask::tent(params.radius, |step| source.at(at + IVec2::Y * step)))
            }
            Pass::Blend => each(row, y, |at, after| lerp(source.at(at), after, second.at(at) as u32)),
            Pass::Flood(params) => {
                each(row.as_chunks_mut().0, y, |at, _| erode::flood(params, second, at, last))
            }
            Pass::Drain(params) => vectorised!(_ => erode::drain(params, source, y, row.as_chunks_mut().0)),
            Pass::Wet(_) => {
                each(row.as_chunks_mut().0, y, |at, _| [source.row(y)[2 * at.x as usize], erode::DRY])
            }
            Pass::Carve(params) => vectorised!(_ => erode::carve(params, source, y, row.as_chunks_mut().0)),
            Pass::Refine(params) => {
                each(row.as_chunks_mut().0, y, |at, _| erode::refine(params, source, second, at))
            }
            Pass::Take(part) => (row.iter_mut().zip(source.row(y).as_chunks().0))
                .for_each(|(to, [height, stream])| *to = [*height, stream >> 4][part.word as usize]),
            Pass::Map(params) => each(row, y, |at, _| maps::texel(params, source, at)),
        }
    });
    saturated.into_inner()
}

/// How far `a` is above `b`, or 0.
#[inline(always)]
pub fn above(a: i32, b: i32) -> u32 {
    a.max(b).wrapping_sub(b) as u32
}

/// `share` is at most 65,536.
#[inline(always)]
pub fn part_of(amount: u32, share: u32) -> u32 {
    (amount >> 16) * share + (((amount & 0xffff) * share) >> 16)
}

pub fn lerp(a: i32, b: i32, share: u32) -> i32 {
    a.wrapping_add_unsigned(part_of(above(b, a), share)).wrapping_sub_unsigned(part_of(above(a, b), share))
}

/// An S-curve from 0 at `low` to 65,536 at `high`.
pub fn ramp(value: i32, low: i32, high: i32) -> u32 {
    let span = above(high, low).max(1);
    let shift = 17u32.saturating_sub(span.leading_zeros());
    let t = (above(value, low).min(span) >> shift << 15) / (span >> shift);
    (((t * t) >> 15) * (3 * 32768 - 2 * t)) >> 14
}

/// The number of bits by which a vector must shrink for its squared length to fit.
pub fn excess_bits(v: IVec3) -> u32 {
    18u32.saturating_sub(v.abs().max_element().leading_zeros())
}
