//! Angles, with the same bits on every machine.

use glam::DVec2;

/// The unit vector at an angle.
pub fn turn(radians: f64) -> DVec2 {
    let (sine, cosine) = libm::sincos(radians);
    DVec2::new(cosine, sine)
}
