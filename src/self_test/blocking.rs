//! The public ways to get a backend that has been checked. Each blocks its thread while a GPU is checked.

use pollster::block_on;

use super::{Fallback, fallback_for};
use crate::base::{Monitor, Result, Warning};
use crate::compute::Backend;
use crate::recipe::Recipe;

impl Backend {
    /// The best adapter, a software one included, once it has been checked for every op as [`Backend::checked_for`]
    /// does. This has no other way to return that warning, and so prints it on stderr. It is the CPU if no adapter can
    /// be opened, or if the crate was built without the `wgpu` feature.
    pub fn auto() -> Self {
        #[cfg(feature = "wgpu")]
        if let Ok(gpu) = crate::compute::Gpu::new() {
            let backend = Self::Gpu(gpu);
            match block_on(super::fallback(&super::probes::all(), &backend, &Monitor::default())) {
                Ok(None) => return backend,
                Ok(Some(Fallback { backend, warning })) => {
                    eprintln!("terrakiln: warning: {warning}");
                    return backend;
                }
                Err(error) => eprintln!("terrakiln: running on the CPU, since {error}"),
            }
        }
        Self::Cpu
    }

    /// A backend that can be trusted with this recipe. On a GPU, each op that has not been checked there before is run
    /// on a small grid and compared with the CPU, and the verdict is kept in the user's cache folder.
    ///
    /// If all agree, this returns the same backend and no warning. If not, it returns the GPU with plainer shaders, or
    /// else the CPU, and a warning that says so.
    pub fn checked_for(&self, recipe: &Recipe, monitor: &Monitor) -> Result<(Self, Option<Warning>)> {
        Ok(match block_on(fallback_for(recipe, self, monitor))? {
            Some(Fallback { backend, warning }) => (backend, Some(warning)),
            None => (self.clone(), None),
        })
    }
}
