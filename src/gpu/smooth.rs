//! Runs `wgsl/compute/smooth.wgsl`.

use super::{Batch, Job, PingPong, Shader, Shape, shader};
use crate::Result;

pub(super) const SHADER: Shader = shader!("compute/smooth", "common/band");
const COLUMNS_PER_STRIP: u32 = 8;

pub(super) fn smooth(batch: &mut Batch, heights: &mut PingPong, passes: u32) -> Result<()> {
    let gpu = batch.gpu;
    batch.ping_pong(heights, [passes, gpu.tuning.smooth.fused], |fused, source, result| {
        let kernel =
            gpu.kernel(SHADER, "smooth_heights", Shape { fused, ..gpu.tuning.smooth }, &[("PASSES", fused)])?;
        let (size, columns) = (source.size, source.pitch.div_ceil(COLUMNS_PER_STRIP));
        let job =
            Job { size, columns, halo: fused, source: Some(source), result: Some(result), ..Job::default() };
        let bands = kernel.bands(gpu, &job, 0..size.height)?;
        Ok(Box::new(move |batch| batch.run(&bands)))
    })
}
