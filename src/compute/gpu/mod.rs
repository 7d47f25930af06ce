//! Running a kernel's WGSL compute shader on a graphics adapter.
//!
//! A field on a GPU is a [`GpuGrid`], which is one storage buffer. Two limits shape how a kernel covers it. A shader
//! can see only so many bytes through one binding, which may be less than a GPU grid; and each submission must be
//! short, so that the desktop stays responsive and a run can be cancelled. So the work is cut up:
//!
//! | term | meaning |
//! |---|---|
//! | band | the rows of the result that one dispatch writes |
//! | halo | the rows above and below a band that the kernel also reads |
//! | window | the part of a GPU grid that is bound for one dispatch: a band and its halo |
//! | strip | the part of a band that one invocation writes: one column of points or words, a few rows tall |
//! | [`Shape`] | the size of a kernel's workgroups and strips |
//! | work | an estimate of time, counted in words copied |
//!
//! A [`Job`] cuts a kernel into [`Command`]s, and a [`Batch`] gathers those into submissions. The shader's side of
//! this is `wgsl/common/band.wgsl`.
//!
//! Only [`device`] names the `wgpu` crate. Without the `wgpu` feature, `no_device.rs` takes its place, so that the
//! rest of this folder, and every kernel's GPU code, compiles unchanged.

mod batch;
mod bindings;
#[cfg_attr(not(feature = "wgpu"), path = "no_device.rs")]
pub mod device;
mod grid;
mod job;
mod pipeline_key;
mod shape;
#[cfg_attr(not(feature = "wgpu"), expect(dead_code, reason = "only a device counts its waits"))]
mod trace;

pub use batch::{Batch, Command};
#[cfg(test)]
pub use device::SHADERS;
#[cfg(feature = "cli")]
pub use device::Tuning;
#[cfg(feature = "wgpu")]
pub use device::guard;
pub use device::{Gpu, Readback};
pub use grid::GpuGrid;
pub use job::Job;
pub use pipeline_key::PipelineKey;
pub use shape::{KernelName, Shape, Shaped, Sharing, Strips};
#[cfg(feature = "cli")]
pub use trace::PipelineUse;
