//! The one fixed-point type.

/// A height or a share in signed 16.16 fixed point. Kernels work on the raw integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixed(pub i32);

impl Fixed {
    pub const ONE: Self = Self(1 << 16);
    pub const MIN: Self = Self(i32::MIN);
    pub const MAX: Self = Self(i32::MAX);

    /// The nearest value.
    pub fn new(real: f64) -> Self {
        Self((real * f64::from(Self::ONE.0)).round() as i32)
    }

    pub fn to_f64(self) -> f64 {
        f64::from(self.0) / f64::from(Self::ONE.0)
    }
}
