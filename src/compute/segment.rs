//! Straight pieces of a line, such as a road or a brush stroke, and how far points are from them. This gives the same
//! values as `wgsl/common/segment.wgsl`.

use glam::{DVec2, IVec2};

use super::cpu::hypot;
use super::wgsl_constant;

/// Positions and distances are in cells, with this many bits of fraction.
pub const FRACTION_BITS: u32 = wgsl_constant!("common/segment", FRACTION_BITS) as u32;
/// The limit of a distance in fixed point. It is beyond any grid, and small enough that two can be added.
const FARTHEST: f64 = (1 << 29) as f64;
/// The components of a direction have this many bits of fraction.
const DIRECTION_BITS: u32 = wgsl_constant!("common/segment", DIRECTION_BITS) as u32;
/// The length of a direction, in fixed point.
const UNIT: i32 = 1 << DIRECTION_BITS;

/// Converts a distance in cells to fixed point, with [`FRACTION_BITS`] bits of fraction.
pub fn fixed_cells(cells: f64) -> i32 {
    (cells * f64::from(1 << FRACTION_BITS)).round().clamp(-FARTHEST, FARTHEST) as i32
}

/// One straight piece of a line, laid out as a shader reads it from its list. Lengths are as [`fixed_cells`] gives them.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Segment {
    pub start: [i32; 2],
    /// The unit vector from the start towards the end, with [`DIRECTION_BITS`] bits of fraction.
    pub direction: [i32; 2],
    pub length: i32,
    /// Three words whose meaning is up to the kernel.
    pub data: [i32; 3],
}

/// Where a point lies in relation to a segment. Lengths are as [`fixed_cells`] gives them.
pub struct Nearest {
    /// The distance from the point to the nearest place on the segment.
    pub distance: i32,
    /// The distance from the segment's start to that nearest place.
    pub along: i32,
    /// The distance from the endless line through the segment. It is positive on the right, as seen from above.
    pub across: i32,
}

/// A distance times one component of a direction, with no product over 32 bits.
#[inline(always)]
fn scaled(distance: i32, component: i32) -> i32 {
    (distance >> DIRECTION_BITS) * component + (((distance & (UNIT - 1)) * component) >> DIRECTION_BITS)
}

impl Segment {
    /// The segment between two positions, which are in cells. If they are the same, it points east.
    pub fn new([from, to]: [DVec2; 2], data: [i32; 3]) -> Self {
        let direction = ((to - from).normalize_or(DVec2::X) * f64::from(UNIT)).round().as_ivec2().into();
        Self {
            start: from.to_array().map(fixed_cells),
            direction,
            length: fixed_cells(from.distance(to)),
            data,
        }
    }

    /// Where a point of the grid lies in relation to this segment.
    #[inline(always)]
    pub fn nearest(&self, point: IVec2) -> Nearest {
        let x = (point.x << FRACTION_BITS) - self.start[0];
        let y = (point.y << FRACTION_BITS) - self.start[1];
        let [east, south] = self.direction;
        let ahead = scaled(x, east) + scaled(y, south);
        let across = scaled(y, east) - scaled(x, south);
        let along = ahead.max(0).min(self.length);
        Nearest { distance: hypot(ahead - along, across) as i32, along, across }
    }
}
