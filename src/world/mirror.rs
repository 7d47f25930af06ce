//! Heights from cells.

use crate::base::{Fixed, Result};
use crate::compute::{Kernel, Shader, Strips, cpu, shader, uniform, vectorised};

uniform! { pub struct Mirror; }

impl Kernel for Mirror {
    const SHADER: Shader = shader!("kernels/mirror");
    const STRIPS: Strips = Strips::of(4);

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [cells, ..] = job.inputs;
        job.rows(|y, row| vectorised!(_ => unpack(cells.row(y), row)))
    }
}

#[inline(always)]
fn unpack(words: &[i32], row: &mut [i32]) {
    for (heights, word) in row.chunks_mut(32).zip(words) {
        for (bit, height) in heights.iter_mut().enumerate() {
            *height = (word >> bit & 1) * Fixed::ONE.0;
        }
    }
}
