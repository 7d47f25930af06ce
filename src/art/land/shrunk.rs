//! A copy of a land on a smaller grid, which is coloured in a fraction of the time.

use super::Land;
use crate::base::{Result, Size};
use crate::compute::{Resample, ResampleBytes};

impl Land {
    /// This land, resampled to a grid of this size.
    pub async fn shrunk(mut self, size: Size) -> Result<Self> {
        if size == self.heights.size {
            return Ok(self);
        }
        self.cell_size = self.extent() / size.spans().max_element();
        for field in [&mut self.heights].into_iter().chain(&mut self.water).chain(&mut self.road) {
            *field = self.executor.make(&Resample, &[field], size).await?;
        }
        for field in self.paint.under.opacities.iter_mut().chain(&mut self.paint.over.opacities) {
            *field = self.executor.make(&ResampleBytes, &[field], size).await?;
        }
        Ok(self)
    }
}
