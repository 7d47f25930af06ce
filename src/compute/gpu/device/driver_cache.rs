//! Keeping a driver's compiled shaders from one run to the next, in a pipeline cache. Only Vulkan has these. Metal and
//! DirectX keep theirs on their own.

use std::sync::atomic::{AtomicUsize, Ordering};

use xxhash_rust::xxh3::xxh3_128;

use super::{Gpu, guard};

/// The size of the checksum that comes before the driver's bytes.
const CHECKSUM_BYTES: usize = size_of::<u128>();

/// A function that stores a cache's bytes for a later run.
type Store = Box<dyn Fn(&[u8]) + Send + Sync>;

/// A pipeline cache, which is stored when it is dropped if it has grown.
pub(super) struct DriverCache {
    pub cache: wgpu::PipelineCache,
    /// The number of the driver's bytes when the cache was last loaded or stored.
    stored_length: AtomicUsize,
    store: Store,
}

impl DriverCache {
    fn store_if_grown(&self) {
        // A device that has failed may panic here, and then has nothing worth keeping.
        if let Ok(Some(bytes)) = guard::catch(|| self.cache.get_data())
            && self.stored_length.swap(bytes.len(), Ordering::Relaxed) != bytes.len()
        {
            (self.store)(&[&xxh3_128(&bytes).to_le_bytes(), &bytes[..]].concat());
        }
    }
}

impl Drop for DriverCache {
    fn drop(&mut self) {
        self.store_if_grown();
    }
}

/// The driver's bytes in what was stored, unless they are damaged.
fn undamaged(stored: &[u8]) -> Option<&[u8]> {
    let (checksum, bytes) = stored.split_first_chunk::<CHECKSUM_BYTES>()?;
    (u128::from_le_bytes(*checksum) == xxh3_128(bytes)).then_some(bytes)
}

impl Gpu {
    /// Makes later pipelines go through a cache, if the device can have one and has none yet. `load` and `store` are
    /// given a name for it, which is the same for adapters that can share one.
    pub(crate) fn keep_compiled_shaders(&self, load: fn(&str) -> Option<Vec<u8>>, store: fn(&str, &[u8])) {
        let name = wgpu::util::pipeline_cache_key(&self.adapter.get_info());
        let Some(name) = name.filter(|_| self.device.features().contains(wgpu::Features::PIPELINE_CACHE))
        else {
            return;
        };
        self.driver_cache.get_or_init(|| {
            let stored = load(&name);
            let data = stored.as_deref().and_then(undamaged);
            let descriptor = wgpu::PipelineCacheDescriptor { label: Some("terrakiln"), data, fallback: true };
            // SAFETY: the bytes must have come from `get_data`, which their checksum shows. wgpu itself ignores those
            // of another adapter or driver.
            #[expect(unsafe_code, reason = "wgpu has no safe way to load a pipeline cache")]
            let cache = unsafe { self.device.create_pipeline_cache(&descriptor) };
            let store = Box::new(move |bytes: &[u8]| store(&name, bytes));
            DriverCache { cache, stored_length: data.map_or(0, <[u8]>::len).into(), store }
        });
    }

    /// Stores the cache now, and not only when the last clone of this GPU is dropped.
    pub(crate) fn store_compiled_shaders(&self) {
        if let Some(kept) = self.driver_cache.get() {
            kept.store_if_grown();
        }
    }

    /// The cache through which pipelines should be made, if there is one.
    pub(crate) fn pipeline_cache(&self) -> Option<&wgpu::PipelineCache> {
        self.driver_cache.get().map(|kept| &kept.cache)
    }
}
