//! Directions from angles. They are computed with `libm`, since the system's own sine and cosine differ in
//! their last bits from one machine to another.

use glam::DVec2;

/// The unit vector at an angle, which is measured from the x axis towards the y axis.
pub fn unit_vector(radians: f64) -> DVec2 {
    let (sine, cosine) = libm::sincos(radians);
    DVec2::new(cosine, sine)
}
