//! Powers of numbers in fixed point. This gives the same values as `power` in `wgsl/kernels/formula.wgsl`.
//!
//! A power is 2 to the power of the exponent times the base's logarithm. The whole part of either function is a shift,
//! and the fraction is read from a table. So a result is within 1/65,536, and a further `2 + |exponent|` parts in a
//! thousand million. The first and second powers, and a whole number to a whole power, are exact.

use std::sync::LazyLock;

use super::arithmetic::{
    FRACTION, GREATEST_MAGNITUDE, HALF, ONE, high_product, nearest_whole, product, truth, with_sign,
};
use crate::compute::wgsl_constant;

/// The number of pieces in a table.
const PIECES: usize = wgsl_constant!("kernels/formula", CURVE_PIECES) as usize;
/// 1, in a table and in a logarithm's fraction, which have 30 bits of fraction.
const CURVE_ONE: i32 = wgsl_constant!("kernels/formula", CURVE_ONE) as i32;
/// The bits of a fraction that say where it lies within a piece.
const PIECE_BITS: u32 = 20;
const _: () = assert!(PIECES << PIECE_BITS == CURVE_ONE as usize);

/// The table of a curve that rises from 0 to 1 as its argument does. The last piece also reads the entry after its end.
pub struct Curve(pub [i32; PIECES + 2]);

impl Curve {
    fn of(function: fn(f64) -> f64) -> Self {
        let entry = |index| (function(index as f64 / PIECES as f64) * f64::from(CURVE_ONE)).round() as i32;
        Self(std::array::from_fn(entry))
    }

    /// The curve at the low 30 bits of a fraction, by a parabola through three entries.
    #[inline(always)]
    fn at(&self, fraction: u32) -> i32 {
        let index = (fraction >> PIECE_BITS) as usize % PIECES;
        let within = (fraction % (1 << PIECE_BITS)) as i32;
        let rise = self.0[index + 1].wrapping_sub(self.0[index]);
        let bend = rise.wrapping_sub(self.0[index + 2].wrapping_sub(self.0[index + 1]));
        let bulge = bend.wrapping_mul((1 << PIECE_BITS) - within) >> PIECE_BITS;
        self.0[index].wrapping_add(high_product(within << (31 - PIECE_BITS), (rise << 1).wrapping_add(bulge)))
    }
}

/// The tables from which powers are worked out.
pub struct Powers {
    /// `log2(1 + x)`.
    pub logarithms: Curve,
    /// `2^x - 1`.
    pub powers_of_two: Curve,
}

pub static POWERS: LazyLock<Powers> = LazyLock::new(|| Powers {
    logarithms: Curve::of(|x| libm::log2(1.0 + x)),
    powers_of_two: Curve::of(|x| libm::exp2(x) - 1.0),
});

impl Powers {
    /// `base` to the power `exponent`. A negative base gives 0 unless the exponent is whole, and a negative power of 0 is
    /// the highest number.
    #[inline(always)]
    pub fn power(&self, base: i32, exponent: i32) -> i32 {
        let is_whole = exponent & FRACTION == 0;
        let close = self.by_logarithm(base.unsigned_abs().max(1), exponent);
        let size =
            if is_whole && base & FRACTION == 0 && exponent > 0 { nearest_whole(close) } else { close };
        if exponent == ONE {
            base
        } else if exponent == 2 * ONE {
            product(base, base)
        } else if base == 0 {
            if exponent < 0 { i32::MAX } else { truth(exponent == 0) }
        } else if base < 0 && !is_whole {
            0
        } else {
            with_sign(size, base < 0 && exponent & ONE != 0)
        }
    }

    /// A magnitude, which must not be 0, to a power.
    #[inline(always)]
    fn by_logarithm(&self, size: u32, exponent: i32) -> u32 {
        let zeros = size.leading_zeros();
        let log_whole = 15 - i64::from(zeros);
        let log_fraction = i64::from(self.logarithms.at(size.wrapping_shl(zeros) >> 1));
        let exponent = i64::from(exponent);
        // This has 30 bits of fraction.
        let log_of_result = ((exponent * log_whole) << 14) + ((exponent * log_fraction + HALF) >> 16);
        let mantissa = self.powers_of_two.at(log_of_result as u32).wrapping_add(CURVE_ONE) as u32;
        // The mantissa has 30 bits of fraction, and the result has 16.
        match 14 - (log_of_result >> 30) as i32 {
            ..0 => GREATEST_MAGNITUDE,
            shift @ 0..32 => mantissa.wrapping_add(1 << shift >> 1) >> shift,
            32.. => 0,
        }
    }
}
