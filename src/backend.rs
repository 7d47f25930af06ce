//! Where steps run.

use crate::Gpu;
use crate::stencil::Stencils;

/// Where the kernels run. The choice changes speed and never a byte of the result.
#[derive(Clone)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "a program holds one or two")]
pub enum Backend {
    /// The CPU twins, on every core.
    Cpu,
    /// The WGSL kernels.
    Gpu(Gpu),
}

impl Backend {
    /// The best adapter, a software one included, or the CPU if there is none.
    pub fn auto() -> Self {
        Gpu::new().map_or(Self::Cpu, Self::Gpu)
    }

    pub(crate) fn stencils(&self) -> Box<dyn Stencils> {
        match self {
            Self::Cpu => Box::new(crate::cpu::Twins),
            Self::Gpu(gpu) => Box::new(gpu.clone()),
        }
    }
}
