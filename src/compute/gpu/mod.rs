//! Running a kernel's WGSL on an adapter.

mod batch;
pub mod device;
pub mod guard;
mod job;
mod pipelines;
mod plane;
mod readback;
mod tuning;

pub use batch::{Batch, Command};
pub use device::Gpu;
pub use job::Job;
pub use pipelines::PipelineKey;
#[cfg(test)]
pub use pipelines::SHADERS;
pub use plane::Plane;
pub use readback::Readback;
#[cfg(feature = "cli")]
pub use tuning::Tuning;
pub use tuning::{Shape, Strips};
