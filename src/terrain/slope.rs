//! Turning slopes in degrees into differences of height.

use glam::{DVec2, UVec2};

use crate::base::Fixed;

/// The height that a slope gains over a distance. An upright slope is taken as just short of that, so that
/// the result is finite.
pub fn rise(degrees: f64, distance: f64) -> f64 {
    libm::tan(degrees.clamp(-89.999, 89.999).to_radians()) * distance
}

/// The heights that a slope loses to a side neighbour at this distance, and to a corner one, as raw
/// fixed-point numbers.
pub fn drops(degrees: f64, distance: f64) -> UVec2 {
    (DVec2::new(1.0, std::f64::consts::SQRT_2) * rise(degrees, distance) * f64::from(Fixed::ONE.0)).as_uvec2()
}
