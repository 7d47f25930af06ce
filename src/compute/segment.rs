//! Straight pieces of a line, and how far points are from them. Twin of `wgsl/common/segment.wgsl`.

use glam::{DVec2, IVec2};

use super::cpu::hypot;

/// Positions and distances are in cells, with this many bits of fraction.
pub const FRACTION_BITS: u32 = 12;
/// Further than any point of a grid is from any place, and near enough for two to be added.
const FARTHEST: f64 = (1 << 29) as f64;
/// The length of a direction.
const UNIT: f64 = 32_768.0;

/// A distance in cells, as kernels hold it.
pub fn fixed_cells(cells: f64) -> i32 {
    (cells * f64::from(1 << FRACTION_BITS)).round().clamp(-FARTHEST, FARTHEST) as i32
}

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Segment {
    pub start: [i32; 2],
    pub direction: [i32; 2],
    pub length: i32,
    /// Whatever a kernel needs to know of it.
    pub data: [i32; 3],
}

/// Where a point lies from a segment.
pub struct Nearest {
    pub distance: i32,
    /// From its start to its nearest point.
    pub along: i32,
    /// From its line. Positive on its right, as the grid is seen from above.
    pub across: i32,
}

/// A distance times a part of a direction.
#[inline(always)]
fn scaled(distance: i32, part: i32) -> i32 {
    (distance >> 15) * part + (((distance & 0x7fff) * part) >> 15)
}

impl Segment {
    /// Between two positions, in cells.
    pub fn new([from, to]: [DVec2; 2], data: [i32; 3]) -> Self {
        let direction = ((to - from).normalize_or(DVec2::X) * UNIT).round().as_ivec2().into();
        Self {
            start: from.to_array().map(fixed_cells),
            direction,
            length: fixed_cells(from.distance(to)),
            data,
        }
    }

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
