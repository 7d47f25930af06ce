//! Fields, the kernels that fill them, and the two places where those run. Nothing here names an op.

mod average;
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
pub mod tiles;
mod uniform;

pub use average::Average;
pub(crate) use cpu::vectorised;
pub use executor::{Backend, Executor, Pending};
pub use field::{Data, Field};
pub use gpu::{Gpu, Strips};
pub use kernel::{Footprint, Kernel, Reduction};
pub use resample::{Resample, ResampleBytes};
pub use segment::Segment;
pub use shader::Shader;
pub(crate) use shader::{shader, wgsl_constant};
pub(crate) use uniform::uniform;
#[cfg(test)]
pub use uniform::{LAYOUTS, Layout};
pub use uniform::{ToWgsl, Uniform, encode};
