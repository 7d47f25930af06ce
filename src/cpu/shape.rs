//! Remap, clamp, terrace and falloff; and resampling.

use glam::IVec2;

use super::field::{Input, above, lerp, part_of, ramp};
use crate::pass::{Shaping, WHOLE};

pub fn shaped(&Shaping { numbers: n, factor, kind }: &Shaping, height: i32, at: IVec2, last: IVec2) -> i32 {
    match kind {
        Shaping::REMAP => {
            let rise = u64::from(above(height, n.x));
            let scaled = rise * u64::from(factor.x) + ((rise * u64::from(factor.y)) >> 32);
            n.y.wrapping_add_unsigned((scaled as u32).min(above(n.z, n.y)))
        }
        Shaping::CLAMP => height.clamp(n.x, n.y),
        Shaping::TERRACE => {
            let (over, tread) =
                (height.rem_euclid(n.x), (part_of(n.x as u32, WHOLE - n.y as u32) / 2) as i32);
            height.saturating_add(part_of(n.x as u32, ramp(over, tread, n.x - tread)) as i32 - over)
        }
        _ => {
            let out = (2 * at - last).abs() * 16384 / last;
            lerp(
                height,
                n.x,
                ramp(4 * if n.w == 1 { out.max_element() } else { out.length_squared().isqrt() }, n.y, n.z),
            )
        }
    }
}

/// Bilinear, with the corners of both grids together.
pub fn resampled(source: Input, at: IVec2, last: IVec2) -> i32 {
    let scaled = at * source.last();
    let (corner, share) = (scaled / last, (((scaled % last) << 16i32) / last).as_uvec2());
    let across = |west: IVec2| lerp(source.at(west), source.at(west + IVec2::X), share.x);
    lerp(across(corner), across(corner + IVec2::Y), share.y)
}
