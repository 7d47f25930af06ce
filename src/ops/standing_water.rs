//! The water that a cut into the ground must not let out. Twin of `wgsl/common/standing_water.wgsl`.

use glam::IVec2;

use crate::compute::cpu::Input;

/// The highest surface of any water at a point or at its eight neighbours, or the lowest height if all are dry.
/// Ground at least this high holds that water in.
#[inline(always)]
pub fn highest_surface_beside(heights: Input, water: Input, at: IVec2) -> i32 {
    let mut highest = i32::MIN;
    for way in 0..9 {
        let there = at + IVec2::new(way % 3, way / 3) - 1;
        let depth = water.at(there);
        if depth > 0 {
            highest = highest.max(heights.at(there).saturating_add(depth));
        }
    }
    highest
}
