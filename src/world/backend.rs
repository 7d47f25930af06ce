//! Where steps run.

use std::time::Duration;

use crate::cpu::CpuGrids;
use crate::gpu::GpuGrids;
use crate::kernels::Kernels;
use crate::{Gpu, Monitor, Result, Size};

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
}

#[expect(clippy::large_enum_variant, reason = "a world holds one")]
pub(crate) enum Grids {
    Cpu(CpuGrids),
    Gpu(GpuGrids),
}

impl Grids {
    pub fn new(backend: &Backend, size: Size, monitor: &Monitor) -> Result<Self> {
        Ok(match backend {
            Backend::Cpu => Self::Cpu(CpuGrids::new(size, monitor.clone())),
            Backend::Gpu(gpu) => Self::Gpu(GpuGrids::new(gpu, size, monitor.clone())?),
        })
    }

    pub fn kernels(&mut self) -> &mut dyn Kernels {
        match self {
            Self::Cpu(grids) => grids,
            Self::Gpu(grids) => grids,
        }
    }

    pub fn gpu(&self) -> Option<&Gpu> {
        match self {
            Self::Cpu(_) => None,
            Self::Gpu(grids) => Some(&grids.gpu),
        }
    }

    pub fn wait(&self) -> Result<()> {
        self.gpu().map_or(Ok(()), Gpu::wait)
    }

    pub fn compile_time(&self) -> Duration {
        self.gpu().map_or(Duration::ZERO, Gpu::compile_time)
    }
}
