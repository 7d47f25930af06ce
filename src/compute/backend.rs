//! The choice between running kernels on the CPU and on a GPU.

use std::time::Duration;

use super::Gpu;
use crate::base::Result;

/// Where the kernels run. The choice changes speed and never a byte of the result.
#[derive(Clone)]
#[non_exhaustive]
#[cfg_attr(feature = "wgpu", expect(clippy::large_enum_variant, reason = "a program holds one or two"))]
pub enum Backend {
    /// The kernels run as Rust, on every core of the CPU.
    Cpu,
    /// The kernels run as WGSL compute shaders. This needs the `wgpu` feature, without which no `Gpu` can be made.
    #[cfg_attr(not(feature = "wgpu"), doc(hidden))]
    Gpu(Gpu),
}

impl Backend {
    /// The GPU, or `None` for the CPU backend.
    pub(crate) fn gpu(&self) -> Option<&Gpu> {
        match self {
            Self::Cpu => None,
            Self::Gpu(gpu) => Some(gpu),
        }
    }

    /// Waits for all the work that was started.
    pub(crate) async fn finish(&self) -> Result<()> {
        match self {
            Self::Cpu => Ok(()),
            Self::Gpu(gpu) => gpu.finish().await,
        }
    }

    /// The time spent compiling shaders so far.
    pub(crate) fn compile_time(&self) -> Duration {
        self.gpu().map_or(Duration::ZERO, Gpu::compile_time)
    }
}
