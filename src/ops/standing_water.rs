//! Finds the level of the water beside a point, so that a road or a river that cuts into the ground there does not
//! let a lake out. This gives the same values as `wgsl/common/standing_water.wgsl`.

use glam::IVec2;

use crate::compute::cpu::Input;

/// The highest surface of any water at a point or at its eight neighbours, or `i32::MIN` if all are dry. Ground at
/// least this high holds that water in. `water` is the water's depth.
#[inline(always)]
pub fn highest_surface_beside(heights: Input, water: Input, at: IVec2) -> i32 {
    let mut highest = i32::MIN;
    for index in 0..9 {
        let there = at + IVec2::new(index % 3, index / 3) - 1;
        let depth = water.at(there);
        if depth > 0 {
            highest = highest.max(heights.at(there).saturating_add(depth));
        }
    }
    highest
}
