//! Fields, the kernels that fill them, and the two backends on which those run. Nothing here names an op.
//!
//! | term | meaning |
//! |---|---|
//! | point | one place on a grid. `x` runs from west to east, and `y` from north to south |
//! | word | 32 bits. A point may take a word, several words, or a few bits of one |
//! | [`Field`] | a grid of words, kept in the host's memory or on a GPU |
//! | [`Kernel`] | work that fills one field from others, written twice: as a WGSL compute shader and as its twin |
//! | twin | the Rust version of a kernel, which runs on the CPU and gives the same bytes as the shader |
//! | [`Backend`] | the choice between running the shaders and running the twins |
//! | [`Executor`] | what runs kernels on a backend, and allocates the fields that they write |
//!
//! Values are integers, most often in fixed point with 16 bits of fraction, because GPUs differ in how they
//! round floats.
//!
//! [`cpu`] and [`gpu`] hold what a twin and a shader each need in order to run. The other public modules are
//! kernels, or parts of kernels, that several ops share.

mod average;
mod backend;
#[cfg(feature = "wgpu")]
mod blocking;
pub mod cpu;
mod executor;
mod field;
pub mod flood;
pub mod gpu;
mod kernel;
pub mod measure;
pub mod probe;
mod resample;
pub mod segment;
mod shader;
pub mod stencil;
pub mod tiles;
mod uniform;

pub use average::Average;
pub use backend::Backend;
pub(crate) use cpu::vectorised;
pub use executor::{Executor, Pending};
pub use field::{Data, Field};
pub use gpu::{Gpu, Strips};
pub use kernel::{Footprint, Kernel, Reduction};
pub use resample::{Resample, ResampleBytes};
pub use segment::Segment;
pub use shader::{Shader, Variant};
pub(crate) use shader::{shader, wgsl_constant};
pub(crate) use uniform::uniform;
#[cfg(test)]
pub use uniform::{LAYOUTS, Layout};
pub use uniform::{ToWgsl, Uniform, encode};

/// The most fields that one kernel may read.
pub const MAX_INPUTS: usize = wgsl_constant!("common/band", MAX_INPUTS) as usize;
