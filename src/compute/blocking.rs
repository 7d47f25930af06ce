//! The public methods that wait for an adapter.

use crate::base::Result;
use crate::compute::{Backend, Gpu};

impl Gpu {
    /// Opens the best adapter, a software one included.
    pub fn new() -> Result<Self> {
        pollster::block_on(Self::best())
    }
}

impl Backend {
    /// The best adapter, a software one included, or the CPU if there is none.
    pub fn auto() -> Self {
        Gpu::new().map_or(Self::Cpu, Self::Gpu)
    }
}
