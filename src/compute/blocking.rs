//! The public methods that block their thread while an adapter is opened. A browser cannot call them.

use crate::base::Result;
use crate::compute::{Backend, Gpu};

#[cfg(feature = "wgpu")]
impl Gpu {
    /// Opens the best adapter, a software one included.
    pub fn new() -> Result<Self> {
        pollster::block_on(Self::best())
    }
}

impl Backend {
    /// The best adapter, a software one included. It is the CPU if there is no adapter, or if the crate was built
    /// without the `wgpu` feature.
    pub fn auto() -> Self {
        #[cfg(feature = "wgpu")]
        if let Ok(gpu) = Gpu::new() {
            return Self::Gpu(gpu);
        }
        Self::Cpu
    }
}
