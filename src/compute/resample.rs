//! Bilinear resampling, with the corners of both grids together.

use super::cpu::{self, lerp};
use crate::base::Result;
use crate::compute::{Footprint, Kernel, Shader, shader, uniform};

uniform! { pub struct Resample; }

impl Kernel for Resample {
    const SHADER: Shader = shader!("kernels/resample");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 1, cost: 8 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        resample(job, lerp)
    }
}

uniform! {
    /// Takes each byte by itself, as for a colour.
    pub struct ResampleBytes;
}

impl Kernel for ResampleBytes {
    const SHADER: Shader = Resample::SHADER;
    const ENTRY: &str = "bytes";

    fn footprint(&self) -> Footprint {
        Resample.footprint()
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        resample(job, |a, b, share| {
            let byte = |shift: u32| {
                ((a >> shift & 255) * (65_536 - share as i32) + (b >> shift & 255) * share as i32 + 32_768)
                    >> 16
                    << shift
            };
            byte(0) | byte(8) | byte(16) | byte(24)
        })
    }
}

fn resample(job: cpu::Job, blend: impl Fn(i32, i32, u32) -> i32 + Sync) -> Result<()> {
    let [source, ..] = job.inputs;
    // The source's points on either side of one of the result's, and how far it is between them.
    let last = job.last();
    let between = |axis: usize, at: i32| {
        let scaled = at * source.last()[axis];
        let first = scaled / last[axis];
        (first, source.last()[axis].min(first + 1), (((scaled % last[axis]) << 16) / last[axis]) as u32)
    };
    let columns = Vec::from_iter((0..=last.x).map(|x| between(0, x)));
    job.rows(|y, row: &mut [i32]| {
        let (north, south, down) = between(1, y);
        let rows = [source.row(north), source.row(south)];
        for (value, &(west, east, share)) in row.iter_mut().zip(&columns) {
            let [north, south] = rows.map(|row| blend(row[west as usize], row[east as usize], share));
            *value = blend(north, south, down);
        }
    })
}
