//! The public method that blocks its thread while an adapter is opened. A browser cannot call it.

use crate::base::Result;
use crate::compute::Gpu;

impl Gpu {
    /// Opens the best adapter, a software one included, or the one that `WGPU_ADAPTER_NAME` names. Its shaders are not
    /// checked: see [`Backend::checked_for`](crate::Backend::checked_for).
    pub fn new() -> Result<Self> {
        pollster::block_on(Self::best())
    }
}
