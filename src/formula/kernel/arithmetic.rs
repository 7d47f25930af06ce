//! The operations of formulas on numbers in fixed point. This gives the same values as `wgsl/common/fixed.wgsl`.
//!
//! Each result is the real one to the nearest 1/65,536, unless its function says otherwise, and is held at the nearer end
//! of the range if it lies beyond. Every function can be vectorised, so some use an `f64` where that is exact.

use crate::base::Fixed;
use crate::compute::cpu::{WHOLE, WHOLE_IN_LOW_BITS};

pub const ONE: i32 = Fixed::ONE.0;
/// The bits of a number's fraction.
pub const FRACTION: i32 = ONE - 1;
/// The magnitude of the lowest number, which is 1 more than that of the highest.
pub const GREATEST_MAGNITUDE: u32 = i32::MIN.unsigned_abs();
/// What is added to a number before its 16 low bits are dropped, so that it is rounded to the nearest.
pub const HALF: i64 = 1 << 15;

/// 1 for true, and 0 for false.
#[inline(always)]
pub fn truth(condition: bool) -> i32 {
    i32::from(condition) * ONE
}

/// `then` if the condition is not 0, and else `otherwise`. It masks their bits, since the compiler makes an `if` choose
/// between their addresses, and then gathers the values one by one.
#[inline(always)]
pub fn chosen(condition: i32, then: i32, otherwise: i32) -> i32 {
    let mask = -i32::from(condition != 0);
    then & mask | otherwise & !mask
}

#[inline(always)]
fn held(wide: i64) -> i32 {
    wide.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

#[inline(always)]
pub fn with_sign(size: u32, is_negative: bool) -> i32 {
    if is_negative {
        size.min(GREATEST_MAGNITUDE).wrapping_neg() as i32
    } else {
        size.min(GREATEST_MAGNITUDE - 1) as i32
    }
}

/// The whole number nearest to one that is from 0 to 2^31, and is not halfway between two.
#[inline(always)]
fn nearest(real: f64) -> u32 {
    (real + WHOLE_IN_LOW_BITS).to_bits() as u32
}

/// `a * b / 2^32`, to the nearest whole number.
#[inline(always)]
pub fn high_product(a: i32, b: i32) -> i32 {
    ((i64::from(a) * i64::from(b) + (1 << 31)) >> 32) as i32
}

/// `above / below` in fixed point, before it is rounded. Neither may be over 2^31.
///
/// It is made larger by one part in 2^50, so that a half is rounded up. That is more than the error of an `f64`, and less
/// than the distance from a half of any other such ratio.
#[inline(always)]
fn unrounded_ratio(above: f64, below: f64) -> f64 {
    above * (f64::from(WHOLE) * (1.0 + 4.0 * f64::EPSILON) / below)
}

/// `part / total` in fixed point. `total` must be positive, and `part` from 0 to that.
#[inline(always)]
pub fn fraction_of(part: i32, total: i32) -> i32 {
    nearest(unrounded_ratio(part.into(), total.into())) as i32
}

#[inline(always)]
pub fn product(a: i32, b: i32) -> i32 {
    held((i64::from(a) * i64::from(b) + HALF) >> 16)
}

/// A factor in the form that [`scaled`] takes. One that is too large for it takes any number but 0 to an end of the range.
pub fn split_factor(factor: f64) -> [i32; 2] {
    let greatest = f64::from(i32::MAX);
    let wide = (factor.clamp(-greatest, greatest) * (1u64 << 32) as f64).round() as i64;
    let part = wide as i32;
    [((wide - i64::from(part)) >> 32) as i32, part]
}

/// `a` times the factor `whole + part / 2^32`.
#[inline(always)]
pub fn scaled(a: i32, whole: i32, part: i32) -> i32 {
    held(i64::from(a) * i64::from(whole) + ((i64::from(a) * i64::from(part) + (1 << 31)) >> 32))
}

/// `a / b`. Dividing by 0 gives the end of the range that has the sign of `a`, or 0 if `a` is 0.
#[inline(always)]
pub fn quotient(a: i32, b: i32) -> i32 {
    // This stands in for a divisor of 0. It is small enough to take the least number beyond the range.
    let tiny = 1.0 / f64::from(WHOLE);
    let below = if b == 0 { tiny } else { f64::from(b).abs() };
    let (size, greatest) = (unrounded_ratio(f64::from(a).abs(), below), f64::from(GREATEST_MAGNITUDE));
    with_sign(nearest(if size < greatest { size } else { greatest }), (a ^ b) < 0)
}

/// A magnitude, rounded to the nearest whole number.
#[inline(always)]
pub fn nearest_whole(size: u32) -> u32 {
    size.wrapping_add(HALF as u32) & !FRACTION as u32
}

/// The nearest whole number. A half is rounded away from 0.
#[inline(always)]
pub fn rounded(a: i32) -> i32 {
    with_sign(nearest_whole(a.unsigned_abs()), a < 0)
}

/// The square root, or 0 for a negative number.
#[inline(always)]
pub fn square_root(a: i32) -> i32 {
    nearest((f64::from(a.max(0)) * f64::from(WHOLE)).sqrt()) as i32
}

/// `a + (b - a) * fraction`, for any fraction. Only the result is held to the range.
#[inline(always)]
pub fn interpolated(a: i32, b: i32, fraction: i32) -> i32 {
    let [a, b, fraction] = [i64::from(a), i64::from(b), i64::from(fraction)];
    held(a + ((b * fraction - a * fraction + HALF) >> 16))
}

/// The S-curve that is 0 where `x` is `start` and 1 where it is `end`, to within 2/65,536. If those are equal, it is 1
/// from there upwards.
#[inline(always)]
pub fn smooth_step(start: i32, end: i32, x: i32) -> i32 {
    let along = x.max(start.min(end)).min(start.max(end)).abs_diff(start);
    let span = start.abs_diff(end);
    // A span of 32 bits loses one, as it must in the shader.
    let shift = span >> 31;
    let t = fraction_of((along >> shift) as i32, (span >> shift).max(1) as i32);
    // The curve t²(3 - 2t) is symmetric, and in its first half the square of `t` fits.
    let nearer = t.min(ONE.wrapping_sub(t)) as u32;
    let square = nearer.wrapping_mul(nearer);
    let twice_the_cube = (square >> 15).wrapping_mul(nearer);
    let rise = (square.wrapping_mul(3).wrapping_sub(twice_the_cube).wrapping_add(HALF as u32) >> 16) as i32;
    let value = if t <= ONE / 2 { rise } else { ONE - rise };
    if start == end { truth(x >= start) } else { value }
}
