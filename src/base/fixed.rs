//! The fixed-point number that heights are stored as. Integer arithmetic gives the same bits on every CPU and
//! GPU, which floating point does not.

/// A height or a fraction in signed 16.16 fixed point: the integer is the value times 65,536. Kernels work on
/// that integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixed(pub i32);

impl Fixed {
    pub const ONE: Self = Self(1 << 16);
    /// The lowest value, -32,768.
    pub const MIN: Self = Self(i32::MIN);
    /// The highest value, which is 1/65,536 short of 32,768.
    pub const MAX: Self = Self(i32::MAX);

    /// The fixed-point number nearest to `real`. One out of range becomes [`Fixed::MIN`] or [`Fixed::MAX`], and
    /// NaN becomes 0.
    pub fn new(real: f64) -> Self {
        Self((real * f64::from(Self::ONE.0)).round() as i32)
    }

    /// The value as a float, which holds it exactly.
    pub fn to_f64(self) -> f64 {
        f64::from(self.0) / f64::from(Self::ONE.0)
    }
}
