//! Bilinear resampling, with the corners of both grids together.

use glam::IVec2;

use super::cpu::{self, lerp};
use crate::base::Result;
use crate::compute::{Footprint, Kernel, Shader, point_shader, uniform};

uniform! { pub struct Resample; }

impl Kernel for Resample {
    const SHADER: Shader = point_shader!("kernels/resample");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 1, cost: 8 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [source, ..] = job.inputs;
        let last = job.last();
        job.points(|at, _: i32| {
            let scaled = at * source.last();
            let corner = scaled / last;
            let share = (((scaled % last) << 16i32) / last).as_uvec2();
            let across = |west: IVec2| lerp(source.at(west), source.at(west + IVec2::X), share.x);
            lerp(across(corner), across(corner + IVec2::Y), share.y)
        })
    }
}
