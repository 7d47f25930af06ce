//! Slopes in degrees, as differences of height.

use glam::{DVec2, UVec2};

use crate::base::Fixed;

pub fn rise(degrees: f64, distance: f64) -> f64 {
    libm::tan(degrees.clamp(-89.999, 89.999).to_radians()) * distance
}

/// The raw drops of a slope, to a side neighbour and to a corner one.
pub fn drops(degrees: f64, distance: f64) -> UVec2 {
    (DVec2::new(1.0, std::f64::consts::SQRT_2) * rise(degrees, distance) * f64::from(Fixed::ONE.0)).as_uvec2()
}
