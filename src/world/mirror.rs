//! The kernel that makes heights mirror the cells. Its shader is `wgsl/kernels/mirror.wgsl`.

use crate::base::{Fixed, Result};
use crate::compute::{Kernel, Shader, Strips, cpu, shader, uniform, vectorised};

uniform! {
    /// Sets each height to 1 on a live cell and to 0 on a dead one. Its input is the cells, packed 32 to a word.
    pub struct Mirror;
}

impl Kernel for Mirror {
    const SHADER: Shader = shader!("kernels/mirror");
    /// Each invocation writes four heights.
    const STRIPS: Strips = Strips::of(4);

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [cells, ..] = job.inputs;
        job.rows(|y, row| vectorised!(_ => unpack(cells.row(y), row)))
    }
}

/// Turns each bit of a row of cells, lowest first, into a height.
#[inline(always)]
fn unpack(words: &[i32], row: &mut [i32]) {
    for (heights, word) in row.chunks_mut(32).zip(words) {
        for (bit, height) in heights.iter_mut().enumerate() {
            *height = (word >> bit & 1) * Fixed::ONE.0;
        }
    }
}
