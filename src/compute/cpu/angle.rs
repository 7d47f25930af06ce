//! Angles from a table of arctangents. This gives the same values as `wgsl/common/angle.wgsl`.

use std::sync::LazyLock;

use super::arithmetic::{WHOLE, WHOLE_IN_LOW_BITS, lerp};
use crate::base::Fixed;
use crate::compute::wgsl_constant;

/// The number of straight pieces in the table, which covers 0 to 45 degrees.
const PIECES: u32 = wgsl_constant!("common/angle", ANGLE_PIECES) as u32;
/// One degree, in fixed point.
pub const DEGREE: i32 = Fixed::ONE.0;

/// The arctangents, in degrees in fixed point, of evenly spaced ratios from 0 to 1. The table has a spare entry,
/// because the last position also reads the entry after its own.
pub struct Arctangents(pub [i32; PIECES as usize + 2]);

/// The one table of arctangents, which a kernel passes to its shader in its list.
pub static ARCTANGENTS: LazyLock<Arctangents> = LazyLock::new(|| {
    let degrees = |index: usize| libm::atan(index as f64 / f64::from(PIECES)).to_degrees();
    Arctangents(std::array::from_fn(|index| Fixed::new(degrees(index)).0))
});

impl Arctangents {
    /// The arctangent of `opposite / adjacent`, from 0 to 90 degrees in fixed point.
    #[inline(always)]
    pub fn angle(&self, opposite: u32, adjacent: u32) -> i32 {
        let shift = 16u32.saturating_sub((opposite | adjacent).leading_zeros());
        let shorter = f64::from((opposite.min(adjacent) >> shift) as i32);
        let longer = f64::from((opposite.max(adjacent) >> shift).max(1) as i32);
        // The floor of this quotient is exact, and unlike a division of integers it can be vectorised.
        let ratio = ((shorter * f64::from(WHOLE) / longer).floor() + WHOLE_IN_LOW_BITS).to_bits() as u32;
        let position = ratio.min(WHOLE) * PIECES;
        let index = position as usize >> 16;
        let acute = lerp(self.0[index], self.0[index + 1], position % WHOLE);
        if opposite > adjacent { 90 * DEGREE - acute } else { acute }
    }
}
