//! The colour of water, the height of its surface, and its shores.
//!
//! Water's *clarity* is the depth at which it hides its bed.

use glam::{IVec2, Vec4};

use super::Land;
use crate::base::{Fixed, Result};
use crate::compute::cpu::{self, above};
use crate::compute::{Field, Footprint, Kernel, Shader, shader, uniform};

/// Water's colours in sRGB, each with how far it hides the bed: at the shore, at a twelfth of the clarity, at half
/// of it, and deep.
pub const COLOURS: [[u8; 4]; 4] =
    [[96, 148, 136, 60], [52, 128, 132, 190], [22, 86, 112, 245], [10, 52, 84, 255]];
/// The usual clarity, as a fraction of the grid's longer side.
const CLARITY: f64 = 0.005;

/// The depth at which water has its darkest colour, in multiples of the clarity.
const DEEP: f64 = 2.5;

/// The clarity of water on a grid whose longer side is `extent` long. A shallow sea is murkier, so that it is still
/// blue.
pub fn clarity(extent: f64, sea_depth: Option<f64>) -> f64 {
    let sea_depth = sea_depth.filter(|depth| *depth > 0.0);
    (CLARITY * extent).min(sea_depth.map_or(f64::INFINITY, |depth| (0.4 * depth).max(1e-4)))
}

/// The red, green, blue and opacity of water of this depth. `water_colour` in `wgsl/common/water.wgsl` is the same
/// blend.
pub fn colour(depth: f32, clarity: f32) -> [u8; 4] {
    let along = 3.0 * (1.4 * depth / (depth + clarity)).min(1.0).sqrt();
    let part = |(index, colour): (u8, [u8; 4])| {
        Vec4::from(colour.map(f32::from)) * (1.0 - (along - f32::from(index)).abs()).max(0.0)
    };
    (0..).zip(COLOURS).map(part).sum::<Vec4>().to_array().map(|channel| (channel + 0.5) as u8)
}

impl Land {
    /// The depth at which this land's water hides its bed.
    pub fn clarity(&self) -> f64 {
        clarity(self.extent(), self.sea().map(|level| level - self.extremes[0].to_f64()))
    }

    /// How deep the sea is drawn over ground that is exactly at its level. That is how `falloff` and many elevation models
    /// store a sea, and water of no depth would not be seen.
    pub fn flat_sea_depth(&self) -> Fixed {
        Fixed(Fixed::new(DEEP * self.clarity()).0.max(1))
    }

    /// The height of the ground, or of the lake or river over it, as pictures draw it. Ground at the sea's level is sunk
    /// under the sea. `None` if there is no water of any kind.
    #[cfg(feature = "render")]
    pub async fn drawn_top(&mut self) -> Result<Option<Field>> {
        if self.water.is_none() && self.sea().is_none() {
            return Ok(None);
        }
        self.run_shore(true, self.sea()).await.map(Some)
    }

    /// The depth of lakes and rivers. It goes on below 0 under their banks, so that it crosses 0 just at the shore.
    /// `None` if the land has no such water.
    pub async fn shores(&mut self) -> Result<Option<Field>> {
        if self.water.is_none() {
            return Ok(None);
        }
        self.run_shore(false, None).await.map(Some)
    }

    /// Makes the height of the surface if `is_top`, and else the depth. Ground at the level `sea` is sunk under it.
    async fn run_shore(&mut self, is_top: bool, sea: Option<f64>) -> Result<Field> {
        let sea = sea.map_or(Fixed::MIN, Fixed::new);
        let kernel = Shore {
            dry: Fixed::new(self.cell_size).0 as u32,
            is_top,
            has_water: self.water.is_some(),
            sea,
            sea_floor: Fixed(sea.0.saturating_sub(self.flat_sea_depth().0)),
        };
        let water = self.water.as_ref().unwrap_or(&self.heights);
        self.executor.make(&kernel, &[&self.heights, water], water.size).await
    }
}

uniform! {
    /// The kernel that gives the height of the surface, or the water's depth. `kernels/shore.wgsl` describes the
    /// parameters.
    struct Shore { dry: u32, is_top: bool, has_water: bool, sea: Fixed, sea_floor: Fixed }
}

impl Kernel for Shore {
    const SHADER: Shader = shader!("kernels/shore");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 1, cost: 16 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [heights, water, ..] = job.inputs;
        let top = |at| heights.at(at).saturating_add(water.at(at).max(0));
        job.points(|at, _| {
            if self.is_top {
                let ground = if heights.at(at) == self.sea.0 { self.sea_floor.0 } else { heights.at(at) };
                return if self.has_water && water.at(at) > 0 { top(at) } else { ground };
            }
            if water.at(at) > 0 {
                // A sill is a line of shallow points across a river, and is drawn as deep as the water on both sides.
                let across = |step: IVec2| water.at(at + step).min(water.at(at - step));
                return [IVec2::X, IVec2::Y, IVec2::ONE, IVec2::new(1, -1)]
                    .map(across)
                    .into_iter()
                    .fold(water.at(at), i32::max);
            }
            let wet = (0..9)
                .map(|index| at + IVec2::new(index % 3, index / 3) - 1)
                .filter(|there| water.at(*there) > 0);
            // Water that a user painted may stand above the land beside it, and must still end.
            let bank = |there| above(heights.at(at), top(there)).max(water.at(there) as u32 >> 2);
            -(wet.map(bank).fold(self.dry, u32::min) as i32)
        })
    }
}
