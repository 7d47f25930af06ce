//! Masks: a weight for each point.

use glam::IVec2;

use super::field::{Input, excess_bits, ramp};
use crate::pass::{Mask, WHOLE};

/// The mean of the values around a point, the nearer counting for more.
pub fn tent(radius: i32, value: impl Fn(i32) -> i32) -> i32 {
    (1 - radius..radius).map(|step| value(step) * (radius - step.abs())).sum::<i32>() / (radius * radius)
}

/// The cells are softened along their rows here, and down their columns by another pass.
pub fn weight(&Mask { ramps, kind, radius, invert }: &Mask, source: Input, at: IVec2) -> i32 {
    let within = |value: i32| {
        let rising = if value >= ramps.y { WHOLE } else { ramp(value, ramps.x, ramps.y) };
        rising.min(WHOLE - ramp(value, ramps.z, ramps.w)) as i32
    };
    let plain = match kind {
        Mask::HEIGHT => within(source.at(at)),
        Mask::SLOPE => {
            let gradient = source.half_gradient(at);
            let shift = excess_bits(gradient.extend(0));
            within((gradient >> shift).length_squared().isqrt().min(i32::MAX >> shift) << shift)
        }
        _ => tent(radius, |step| {
            let x = (at.x + step).clamp(0, source.last().x);
            (source.row(at.y)[x as usize / 32] >> (x % 32) & 1) << 16
        }),
    };
    if invert == 1 { WHOLE as i32 - plain } else { plain }
}
