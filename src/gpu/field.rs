//! Runs the passes over fields: `noise`, `shape`, `thermal`, `mask`, `erode` and `maps` in `wgsl/compute`.

use super::{Dispatch, Gpu, Job, Plane, Shader, Shape, shader, uniform_bytes};
use crate::Result;
use crate::pass::Pass;

macro_rules! field_shader {
    ($name:literal) => {
        shader!($name, "common/band", "common/hash", "common/integer", "common/status", "common/field")
    };
}

pub(super) const NOISE: Shader = field_shader!("compute/noise");
pub(super) const SHAPE: Shader = field_shader!("compute/shape");
pub(super) const THERMAL: Shader = field_shader!("compute/thermal");
pub(super) const MASK: Shader = field_shader!("compute/mask");
pub(super) const ERODE: Shader = field_shader!("compute/erode");
pub(super) const MAPS: Shader = field_shader!("compute/maps");

/// A pass's dispatches, which can be run any number of times.
pub(crate) fn plan(
    gpu: &Gpu,
    pass: &Pass,
    [source, second]: [Option<&Plane>; 2],
    result: &Plane,
    status: &wgpu::Buffer,
) -> Result<Vec<Dispatch>> {
    // The last two are the rows that it reads around those it writes, and its work beside a copy's.
    let (shader, entry, params, halo, work) = match pass {
        Pass::Noise(params) => (NOISE, "noise", uniform_bytes(params), 0, 4 * params.octaves),
        Pass::Shape(params) => (SHAPE, "shape", uniform_bytes(params), 0, 4),
        Pass::Resample => (SHAPE, "resample", Vec::new(), 1, 8),
        Pass::Thermal(params) => (THERMAL, "thermal", uniform_bytes(params), 1, 8),
        Pass::Mask(params) => (MASK, "mask", uniform_bytes(params), 1, 4 + 2 * params.radius as u32),
        Pass::Feather(params) => {
            (MASK, "feather", uniform_bytes(params), params.radius as u32, 2 * params.radius as u32)
        }
        Pass::Blend => (MASK, "blend", Vec::new(), 0, 4),
        Pass::Flood(params) => (ERODE, "flood", uniform_bytes(params), 2 << params.level, 2),
        Pass::Drain(params) => (ERODE, "drain", uniform_bytes(params), 1, 6),
        Pass::Wet(params) => (ERODE, "wet", uniform_bytes(params), 0, 2),
        Pass::Carve(params) => (ERODE, "carve", uniform_bytes(params), 1, 8),
        Pass::Refine(params) => (ERODE, "refine", uniform_bytes(params), 3 << params.level, 8),
        Pass::Take(params) => (ERODE, "take", uniform_bytes(params), 0, 2),
        Pass::Map(params) => (MAPS, "map", uniform_bytes(params), 1, 12),
    };
    let kernel =
        gpu.kernel(shader, entry, Shape { strip_rows: 1, fused: work, ..gpu.tuning.pointwise }, &[])?;
    let size = result.size;
    let job = Job {
        size,
        columns: size.width,
        halo,
        params: &params,
        source,
        second,
        result: Some(result),
        status: Some(status),
        list: None,
        scratch: None,
    };
    kernel.bands(gpu, &job, 0..size.height)
}
