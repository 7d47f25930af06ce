//! What a report says of the machine. Nothing here names the user, the computer or a path.

use serde_json::{Value, json};
use sysinfo::System;

use crate::compute::gpu::device::instance;
use crate::compute::{Gpu, cpu};
use crate::world::free_memory;

/// The operating system, the processor, and the name of every adapter.
pub fn describe_machine() -> Value {
    // The level's text is its name, and then a value in brackets.
    let simd_level = format!("{:?}", fearless_simd::Level::new());
    let adapters = pollster::block_on(instance().enumerate_adapters(wgpu::Backends::all()));
    let name_of = |adapter: &wgpu::Adapter| {
        let info = adapter.get_info();
        format!("{} on {}", info.name, info.backend)
    };
    json!({
        "os": std::env::consts::OS,
        "os_version": System::long_os_version().ok(),
        "architecture": std::env::consts::ARCH,
        "cpu": cpu::name(),
        "simd": simd_level.split('(').next(),
        "free_memory": free_memory(),
        "adapters": Vec::from_iter(adapters.iter().map(name_of)),
    })
}

/// An adapter, its driver, and the features and limits that matter to the kernels.
pub fn describe_adapter(gpu: &Gpu) -> Value {
    let info = gpu.adapter.get_info();
    let limits = &gpu.limits;
    json!({
        "name": info.name,
        "kind": format!("{:?}", info.device_type),
        "vendor": format!("{:04x}", info.vendor),
        "device": format!("{:04x}", info.device),
        "backend": info.backend.to_string(),
        "driver": info.driver,
        "driver_version": info.driver_info,
        "subgroups": gpu.tuning.has_subgroups,
        "subgroup_sizes": [info.subgroup_min_size, info.subgroup_max_size],
        "features": Vec::from_iter(gpu.adapter.features().iter_names().map(|(name, _)| name)),
        "limits": {
            "max_buffer_size": limits.max_buffer_size,
            "max_storage_buffer_binding_size": limits.max_storage_buffer_binding_size,
            "max_storage_buffers_per_shader_stage": limits.max_storage_buffers_per_shader_stage,
            "min_storage_buffer_offset_alignment": limits.min_storage_buffer_offset_alignment,
            "max_compute_workgroup_storage_size": limits.max_compute_workgroup_storage_size,
            "max_compute_invocations_per_workgroup": limits.max_compute_invocations_per_workgroup,
            "max_compute_workgroups_per_dimension": limits.max_compute_workgroups_per_dimension,
            "max_texture_dimension_2d": limits.max_texture_dimension_2d,
        },
    })
}
