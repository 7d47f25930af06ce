//! Resizing a field by bilinear interpolation. The four corner points of the result are those of the source.

use super::cpu::{self, WHOLE, lerp};
use crate::base::Result;
use crate::compute::{Footprint, Kernel, Shader, shader, uniform};

uniform! {
    /// Resizes a field of numbers to the size of the result.
    pub struct Resample;
}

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
    /// Resizes a field whose words each hold four separate bytes, such as a colour's channels.
    pub struct ResampleBytes;
}

impl Kernel for ResampleBytes {
    const SHADER: Shader = Resample::SHADER;
    const ENTRY: &str = "bytes";

    fn footprint(&self) -> Footprint {
        Resample.footprint()
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        resample(job, lerp_bytes)
    }
}

/// Blends two words byte by byte, by a fraction from 0 to [`WHOLE`]. Each byte is rounded to the nearest.
#[inline]
fn lerp_bytes(a: i32, b: i32, fraction: u32) -> i32 {
    let a_weight = WHOLE as i32 - fraction as i32;
    let b_weight = fraction as i32;
    let byte = |shift: u32| {
        let sum = (a >> shift & 255) * a_weight + (b >> shift & 255) * b_weight;
        (sum + WHOLE as i32 / 2) >> 16 << shift
    };
    byte(0) | byte(8) | byte(16) | byte(24)
}

/// Where a column or row of the result lies among those of the source.
struct Between {
    /// The source's column or row that is at or before it.
    before: i32,
    /// The one after that, or the last if there is none.
    after: i32,
    /// How far it is from `before` to `after`, from 0 to [`WHOLE`].
    fraction: u32,
}

impl Between {
    /// Places the result's column or row `index`, given the last index of the result and that of the source.
    fn new(index: i32, result_last: i32, source_last: i32) -> Self {
        let scaled = index * source_last;
        let before = scaled / result_last;
        let fraction = (((scaled % result_last) << 16) / result_last) as u32;
        Self { before, after: source_last.min(before + 1), fraction }
    }
}

/// The twin of both kernels. `blend(a, b, fraction)` gives the value between two others.
fn resample(job: cpu::Job, blend: impl Fn(i32, i32, u32) -> i32 + Sync) -> Result<()> {
    let [source, ..] = job.inputs;
    let last = job.last();
    let columns = Vec::from_iter((0..=last.x).map(|x| Between::new(x, last.x, source.last().x)));
    job.rows(|y, row: &mut [i32]| {
        let down = Between::new(y, last.y, source.last().y);
        let rows = [source.row(down.before), source.row(down.after)];
        for (value, &Between { before, after, fraction }) in row.iter_mut().zip(&columns) {
            let [north, south] = rows.map(|row| blend(row[before as usize], row[after as usize], fraction));
            *value = blend(north, south, down.fraction);
        }
    })
}
