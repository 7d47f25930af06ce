//! Fields as the drawing shaders read them, and the copies on the GPU of fields that live on the CPU.

use super::lod::PATCH_QUADS;
use crate::base::{Packing, Result, Size, refuse};
use crate::compute::gpu::GpuGrid;
use crate::compute::{Executor, Field};

/// The GPU buffer of a field that is drawn. It does not hold the [`Field`] itself, because the next step would then
/// have to copy the field before it could change it.
pub struct GpuField {
    pub gpu_grid: GpuGrid,
    pub size: Size,
    /// Whether each point is a bit that stands for a cell, and not a whole word.
    pub is_cells: bool,
    /// The field's version, which changes with its values. It is `None` for level ground that stands in for a field.
    pub version: Option<u64>,
}

impl GpuField {
    /// How many rows can be drawn with one binding of the buffer, if a shader reads `halo` more on each side. The
    /// number is a power of two, and at least a patch's side.
    pub fn band_rows(&self, halo: u32) -> Result<u32> {
        if self.gpu_grid.fits_one_binding() {
            return Ok(self.size.width.max(self.size.height).next_power_of_two().max(PATCH_QUADS));
        }
        let rows = self.gpu_grid.window_rows(halo)?;
        if rows < PATCH_QUADS {
            refuse!(OverLimit: "size {} is too wide for {} to draw", self.size, self.gpu_grid.gpu.name());
        }
        Ok(1 << rows.ilog2())
    }
}

/// Keeps a copy on the GPU of one field that lives on the CPU, until that field changes.
#[derive(Default)]
pub struct Upload {
    /// The version of the original, and its copy.
    copy: Option<(u64, Field)>,
}

impl Upload {
    /// The field, ready to be drawn. A field on the GPU is drawn in place, and one on the CPU is uploaded.
    pub async fn of(&mut self, executor: &mut Executor, field: Option<&Field>) -> Result<Option<GpuField>> {
        let version = field.map(Field::version);
        if let Some((_, stale)) = self.copy.take_if(|(copied, _)| Some(*copied) != version) {
            executor.recycle(stale);
        }
        let Some(field) = field else { return Ok(None) };
        if self.copy.is_none()
            && let Some(grid) = field.grid()
        {
            self.copy = Some((field.version(), executor.upload("ground", grid).await?));
        }
        let on_gpu = match &self.copy {
            Some((_, copy)) => copy,
            None => field,
        };
        let gpu_grid = on_gpu.gpu_grid().expect("it is on the GPU").clone();
        Ok(Some(GpuField { gpu_grid, size: field.size, is_cells: field.format == Packing::Bits, version }))
    }
}
