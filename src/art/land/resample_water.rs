//! Lakes and rivers on a grid of another size.
//!
//! Plain resampling blends a shore's wet points with its dry ones, which carries the water up the bank. Here the water's
//! level is blended from the wet points alone, and the water fills the resampled ground up to that level. It is never
//! deeper than plain resampling would make it, so it cannot stand above a bank that is lower than it.

use glam::{IVec2, UVec2};

use crate::base::Result;
use crate::compute::cpu::{self, above, lerp};
use crate::compute::{Footprint, Kernel, Shader, shader, uniform};

uniform! {
    /// Resamples the water, from the heights and the water's depth. It gives the height of the water's surface, or of the
    /// ground where that is dry, if `is_surface` is set. Otherwise it gives the depth.
    pub struct ResampleWater { is_surface: bool }
}

impl Kernel for ResampleWater {
    const SHADER: Shader = shader!("kernels/resample_water");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 1, cost: 24 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [heights, water, ..] = job.inputs;
        let last = job.last();
        job.points(|at, _: i32| {
            let scaled = at * heights.last();
            let fraction = (((scaled % last) << 16i32) / last).as_uvec2();
            let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| scaled / last + step);
            let ground = bilinear(corners.map(|corner| heights.at(corner)), fraction, lerp);
            let depths = corners.map(|corner| water.at(corner).max(0));
            let mut depth = 0;
            if depths != [0; 4] {
                let levels = [0, 1, 2, 3].map(|index| {
                    (depths[index] > 0).then(|| heights.at(corners[index]).saturating_add(depths[index]))
                });
                let level = bilinear(levels, fraction, blend_levels).unwrap_or(ground);
                depth = above(level, ground).min(bilinear(depths, fraction, lerp) as u32) as i32;
            }
            if self.is_surface { ground + depth } else { depth }
        })
    }
}

/// Blends the values at a cell's corners, in reading order. `fraction` is the way east and south, in 65,536ths.
fn bilinear<T>(
    [north_west, north_east, south_west, south_east]: [T; 4],
    fraction: UVec2,
    blend: impl Fn(T, T, u32) -> T,
) -> T {
    blend(blend(north_west, north_east, fraction.x), blend(south_west, south_east, fraction.x), fraction.y)
}

/// Blends two water levels. A dry point has none, and leaves the other as it is.
fn blend_levels(first: Option<i32>, second: Option<i32>, fraction: u32) -> Option<i32> {
    match (first, second) {
        (Some(first), Some(second)) => Some(lerp(first, second, fraction)),
        _ => first.or(second),
    }
}
