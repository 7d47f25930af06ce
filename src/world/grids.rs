//! The heights and cells, on either backend.

use std::time::Duration;

use crate::cpu::CpuGrids;
use crate::gpu::GpuGrids;
use crate::kernels::Kernels;
use crate::{Backend, Gpu, Monitor, Result, Size};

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

    pub fn duplicate(&self, monitor: &Monitor) -> Result<Self> {
        Ok(match self {
            Self::Cpu(grids) => Self::Cpu(grids.duplicate(monitor.clone())),
            Self::Gpu(grids) => Self::Gpu(grids.duplicate(monitor.clone())?),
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
