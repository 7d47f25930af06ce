//! The one way in which work on each point is described.

use super::{Shader, Strips, Uniform, cpu, gpu};
use crate::base::{Format, Result};

/// Fields that a kernel may read. With its other bindings, that is the 8 buffers that WebGPU promises.
pub const MAX_INPUTS: usize = 4;

/// Fills one field from up to [`MAX_INPUTS`] others and a list, with the same bytes in WGSL and on the CPU.
/// The value is the shader's `params`.
pub trait Kernel: Uniform + Sync {
    const SHADER: Shader;
    /// By default that of `common/points.wgsl` and `common/quads.wgsl`.
    const ENTRY: &str = "points";
    /// The result's.
    const FORMAT: Format = Format::WORD;
    /// Whether it reads the result that it writes. Otherwise it must write all of it.
    const IN_PLACE: bool = false;
    const STRIPS: Strips = Strips::POINTS;

    fn footprint(&self) -> Footprint {
        Footprint { halo: 0, cost: if Self::STRIPS.words.is_some() { 1 } else { 4 } }
    }

    /// The shader's `LIST`, which must fit one binding.
    fn list(&self) -> &[u32] {
        &[]
    }

    /// The twin.
    fn cpu(&self, job: cpu::Job) -> Result<()>;

    /// The dispatches. A tuned kernel changes the job first.
    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.bands()
    }
}

pub struct Footprint {
    /// Rows that are read above and below those written.
    pub halo: u32,
    /// The work on a word, as a multiple of a copy's. This sizes tasks and submissions.
    pub cost: u32,
}

/// A kernel that runs over its first input, and whose result is four words that start as 0.
pub trait Reduction: Kernel {
    type Value;
    fn value(totals: [u32; 4]) -> Self::Value;
}
