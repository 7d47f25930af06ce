//! Reading input fields, and the integer arithmetic that kernels' twins share.
//!
//! Each function gives the same bits as the WGSL function of the same name, most of which are in
//! `wgsl/common/field.wgsl`. WGSL has no 64-bit integers, so the functions keep every product within 32 bits.
//! A *fraction* here is a number from 0 to [`WHOLE`].

use glam::{IVec2, IVec3};

use crate::base::{Fixed, Size};
use crate::compute::wgsl_constant;

/// 1 in fixed point, which has 16 bits of fraction. As a fraction, it is all of an amount.
pub const WHOLE: u32 = wgsl_constant!("common/field", WHOLE) as u32;
const _: () = assert!(WHOLE == Fixed::ONE.0 as u32);
/// 2^52. Adding it to a whole number in an `f64` leaves that number in the low bits of the sum. The compiler can
/// vectorise this, where it cannot vectorise a cast.
pub const WHOLE_IN_LOW_BITS: f64 = (1u64 << 52) as f64;

/// A field that a twin reads.
#[derive(Clone, Copy, Default)]
pub struct Input<'a> {
    /// The width and height, in points.
    pub size: Size,
    /// The rows from north to south, with no padding.
    pub words: &'a [i32],
}

impl Input<'_> {
    /// The words of row `y`. A row outside the field repeats the nearest one inside.
    #[inline(always)]
    pub fn row(&self, y: i32) -> &[i32] {
        let pitch = self.words.len() / self.size.height as usize;
        &self.words[y.clamp(0, self.last().y) as usize * pitch..][..pitch]
    }

    /// The last column and row, which is the south-east corner.
    #[inline(always)]
    pub fn last(&self) -> IVec2 {
        self.size.sides().as_ivec2() - 1
    }

    /// The value at a point of a field that has one word for each. A point outside it repeats the nearest one inside.
    #[inline(always)]
    pub fn at(&self, point: IVec2) -> i32 {
        let point = point.clamp(IVec2::ZERO, self.last());
        self.words[point.y as usize * self.size.width as usize + point.x as usize]
    }

    /// Half the rise in one cell, eastwards and southwards, at a point. Halving keeps it from overflowing. It is a
    /// central difference, except at the border, where it is the difference to the one neighbour.
    pub fn half_gradient(&self, point: IVec2) -> IVec2 {
        // The cells between the two points that are compared: 2, or 1 at the border.
        let spans = (point + 1).min(self.last()) - (point - 1).max(IVec2::ZERO);
        let quarter_rises =
            IVec2::AXES.map(|axis| (self.at(point + axis) >> 2) - (self.at(point - axis) >> 2));
        IVec2::from(quarter_rises) * (3 - spans)
    }
}

/// How far `a` is above `b`, or 0 if it is not. It cannot overflow.
#[inline(always)]
pub fn above(a: i32, b: i32) -> u32 {
    a.max(b).wrapping_sub(b) as u32
}

/// `amount` times a fraction from 0 to [`WHOLE`], rounded down.
#[inline(always)]
pub fn part_of(amount: u32, fraction: u32) -> u32 {
    (amount >> 16) * fraction + (((amount & 0xffff) * fraction) >> 16)
}

/// The value that lies a fraction, from 0 to [`WHOLE`], of the way from `a` to `b`. It is rounded towards `a`.
#[inline(always)]
pub fn lerp(a: i32, b: i32, fraction: u32) -> i32 {
    a.wrapping_add_unsigned(part_of(above(b, a), fraction))
        .wrapping_sub_unsigned(part_of(above(a, b), fraction))
}

/// Smoothstep: an S-curve that rises from 0 where `value` is `low` to [`WHOLE`] where it is `high`.
pub fn ramp(value: i32, low: i32, high: i32) -> u32 {
    let span = above(high, low).max(1);
    // The curve is t²(3 - 2t). `t` has 15 bits of fraction, so that its square fits.
    let shift = 17u32.saturating_sub(span.leading_zeros());
    let t = (above(value, low).min(span) >> shift << 15) / (span >> shift);
    (((t * t) >> 15) * (3 * 32768 - 2 * t)) >> 14
}

/// The right shift that leaves at most 14 bits in each component of a vector, so that its squared length fits an `i32`.
pub fn excess_bits(v: IVec3) -> u32 {
    18u32.saturating_sub(v.abs().max_element().leading_zeros())
}

/// The length of the vector `(x, y)`, rounded down. Only the top 20 bits of the longer side count.
#[inline(always)]
pub fn hypot(x: i32, y: i32) -> u32 {
    let sides = [x.unsigned_abs(), y.unsigned_abs()];
    let shift = 12u32.saturating_sub((sides[0] | sides[1]).leading_zeros());
    let [x, y] = [f64::from((sides[0] >> shift) as i32), f64::from((sides[1] >> shift) as i32)];
    // The sum of squares is small enough for the floor of an `f64` square root to be exact.
    (((x * x + y * y).sqrt().floor() + WHOLE_IN_LOW_BITS).to_bits() as u32) << shift
}

/// An approximate base-2 logarithm of a positive number, with 23 bits of fraction. It is read from the bits of an
/// `f32`, so it is straight between powers of two. The conversion to `f32` is exact up to 2^24.
#[inline(always)]
pub fn log_of(number: i32) -> u32 {
    (number as f32).to_bits() - 1f32.to_bits()
}

/// About 16 times the square root of the number whose [`log_of`] is `logarithm`.
#[inline(always)]
pub fn root(logarithm: u32) -> u32 {
    // Half the logarithm is read as a float is: its fraction gets a leading 1, and its whole part is the shift.
    (logarithm >> 1 & 0x7f_ffff | 0x80_0000) >> (19 - (logarithm >> 24))
}
