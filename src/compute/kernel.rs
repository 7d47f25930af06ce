//! The trait by which all work on the points of a grid is described, for both backends.

use super::{Shader, Strips, Uniform, cpu, gpu};
use crate::base::{Packing, Result};

/// Work that fills one field, the result, from up to [`MAX_INPUTS`](super::MAX_INPUTS) others and a list of words.
///
/// A kernel is written twice, as a WGSL shader and as [`Kernel::cpu`], and the two must give the same bytes. The
/// value that implements this trait holds the kernel's parameters, which the shader reads as `params`.
pub trait Kernel: Uniform + Sync {
    /// The WGSL file that holds the entry point.
    const SHADER: Shader;
    /// The name of the shader's entry point. The default is the one that `common/points.wgsl`, `common/quads.wgsl`
    /// and `common/tiles.wgsl` each define.
    const ENTRY: &str = "points";
    /// How the result's points lie in its words.
    const FORMAT: Packing = Packing::WORD;
    /// Whether the kernel reads the result's old values. If it does not, it must write all of the result.
    const IN_PLACE: bool = false;
    /// How the work is divided among a shader's invocations.
    const STRIPS: Strips = Strips::POINTS;

    /// Which rows the kernel reads, and how much work it is.
    fn footprint(&self) -> Footprint {
        // An invocation that takes a single point costs more for each word than one that takes several.
        let cost = if Self::STRIPS.words.is_some() { 1 } else { 4 };
        Footprint { halo: 0, cost }
    }

    /// The most steps that one run of the shader takes on this GPU grid, when the kernel is repeated in this shape.
    fn fused_on(shape: gpu::Shape, _grid: &gpu::GpuGrid) -> u32 {
        shape.fused
    }

    /// The words that the shader finds at its `LIST` binding. They must fit in one binding.
    fn list(&self) -> &[u32] {
        &[]
    }

    /// The twin: does on the CPU what the shader does.
    fn cpu(&self, job: cpu::Job) -> Result<()>;

    /// The commands that run the shader. By default they cover the result once, in bands of rows. A kernel that
    /// has pipeline constants or several passes overrides this.
    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.bands()
    }
}

impl<K: Kernel> gpu::Shaped for K {
    const NAME: gpu::KernelName = (K::SHADER, K::ENTRY);
    const BUILT_IN: Strips = K::STRIPS;
}

/// What a kernel reads and costs, from which its work is cut into pieces.
pub struct Footprint {
    /// The number of input rows that are read above, and again below, the rows that are written.
    pub halo: u32,
    /// The work of writing one word, as a multiple of the work of copying one. It sets the size of the CPU's tasks
    /// and of the GPU's submissions.
    pub cost: u32,
}

/// A kernel that reduces its inputs to a few numbers. It runs over the points of its first input, and its result
/// is four words, the totals, which start as 0.
pub trait Reduction: Kernel {
    /// What the totals mean to the caller.
    type Value;

    /// Decodes the totals that the kernel has left.
    fn value(totals: [u32; 4]) -> Self::Value;
}
