//! Choosing an adapter. By default it is the most powerful one, and environment variables can ask for another.

use wgpu::{Adapter, Instance, PowerPreference, Surface};

use super::gpu_error;
use crate::base::{Error, Result, refuse};

/// The variable that names an adapter by any part of its name. Other programs that use wgpu read it too.
const NAME_VARIABLE: &str = "WGPU_ADAPTER_NAME";
/// The message for a machine that has no adapter.
const NO_ADAPTER: &str = if cfg!(target_family = "wasm") {
    "this browser gives no WebGPU adapter"
} else {
    "no graphics adapter was found: install a Vulkan, Metal or DirectX 12 driver (on Debian and Ubuntu, \
     `apt install mesa-vulkan-drivers` works with no GPU)"
};

/// The error for finding no adapter, which may be because the user has narrowed the search.
fn no_adapter() -> Error {
    match std::env::var("WGPU_BACKEND") {
        Ok(api) => gpu_error(format!(
            "no graphics adapter was found with WGPU_BACKEND set to `{api}`: unset it, or give vulkan, dx12 or metal"
        )),
        Err(_) => gpu_error(NO_ADAPTER),
    }
}

/// The adapter that the user has named, or else the best. It can draw to `surface`, if that is given.
pub async fn choose(instance: &Instance, surface: Option<&Surface<'_>>) -> Result<Adapter> {
    let name = std::env::var(NAME_VARIABLE).unwrap_or_default();
    if !name.trim().is_empty() {
        return named(name.trim(), instance, surface).await;
    }
    let options = wgpu::RequestAdapterOptions {
        power_preference: PowerPreference::from_env().unwrap_or(PowerPreference::HighPerformance),
        compatible_surface: surface,
        ..Default::default()
    };
    instance.request_adapter(&options).await.map_err(|_| no_adapter())
}

/// The first adapter whose name contains `part`, in upper or lower case. wgpu's own helper panics if there is none.
async fn named(part: &str, instance: &Instance, surface: Option<&Surface<'_>>) -> Result<Adapter> {
    let mut adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
    adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
    if adapters.is_empty() {
        return Err(no_adapter());
    }
    let names = Vec::from_iter(adapters.iter().map(|adapter| adapter.get_info().name));
    match names.iter().position(|name| name.to_lowercase().contains(&part.to_lowercase())) {
        Some(index) => Ok(adapters.swap_remove(index)),
        None => {
            refuse!(UnknownName: "{NAME_VARIABLE} is `{part}`, and the adapters are: {}", names.join("; "))
        }
    }
}
