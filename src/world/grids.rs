//! The heights and cells, on either backend.

use std::time::Duration;

use crate::cpu::CpuGrids;
use crate::gpu::GpuGrids;
use crate::kernels::Kernels;
use crate::terrain::Field;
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

    pub fn status(&self) -> Option<wgpu::Buffer> {
        if let Self::Gpu(grids) = self { Some(grids.status.clone()) } else { None }
    }

    pub fn take_heights(&mut self) -> Result<Field> {
        match self {
            Self::Cpu(grids) => grids.take_heights().map(|heights| Field::Cpu(heights.size, heights.raw)),
            Self::Gpu(grids) => grids.take_heights().map(Field::Gpu),
        }
    }

    /// After a failure the field may be an empty stand-in, and then the heights are left unallocated.
    pub fn put_heights(&mut self, heights: Field, saturated: bool) {
        match (self, heights) {
            (Self::Cpu(grids), Field::Cpu(_, raw)) => grids.put_heights(raw, saturated),
            (Self::Gpu(grids), Field::Gpu(plane)) => grids.put_heights(plane),
            _ => {}
        }
    }

    /// The cells' words, to be read before the cells next change.
    pub fn copy_of_cells(&mut self) -> Result<Field> {
        match self {
            Self::Cpu(grids) => {
                grids.cells().map(|cells| Field::Cpu(cells.size, bytemuck::cast_slice(&cells.words).to_vec()))
            }
            Self::Gpu(grids) => grids.cells_plane().map(Field::Gpu),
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
