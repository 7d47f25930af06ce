//! Normal, splat and slope maps, as red, green and blue bytes.

use glam::{IVec2, IVec3, ivec3};

use super::field::{Input, excess_bits};
use crate::pass::Mapping;

fn shrunk(v: IVec3) -> IVec3 {
    v / (1 << excess_bits(v))
}

/// East, north and up, with a length of 4096.
fn normal_at(spacing: IVec2, source: Input, at: IVec2) -> IVec3 {
    let gradient = source.half_gradient(at);
    let (east, north) = (shrunk(ivec3(-gradient.x, spacing.x, 0)), shrunk(ivec3(gradient.y, spacing.y, 0)));
    let runs = IVec2::new(east.y, north.y).max(IVec2::ONE);
    let wide = ivec3(east.x * runs.y, north.x * runs.x, runs.x * runs.y);
    // Grown first, so that a short one loses no precision.
    let normal = shrunk(wide * (1 << wide.abs().max_element().leading_zeros().saturating_sub(18)));
    normal * 4096 / normal.length_squared().isqrt()
}

pub fn texel(params: &Mapping, source: Input, at: IVec2) -> i32 {
    let normal = normal_at(params.spacing, source, at);
    let slope = 4096 - normal.z;
    let grass = (255 - (slope * 1275 + 2048) / 4096).clamp(0, 255);
    let rock = ((slope * 510 + 2048) / 4096 - 102).clamp(0, 255);
    let bytes = match params.kind {
        Mapping::NORMAL => ((normal + 4096) * 255 + 4096) / 8192,
        Mapping::SPLAT => ivec3(grass, 255 - grass - rock, rock),
        _ => IVec3::splat((slope * 255 + 2048) / 4096),
    };
    bytes.dot(ivec3(1, 256, 65536))
}
