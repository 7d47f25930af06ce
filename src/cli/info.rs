//! `terrakiln info`, which lists the adapters and the CPU, with the largest grids that each can hold.

use crate::base::{Packing, Size};
use crate::compute::Gpu;
use crate::compute::gpu::GpuGrid;
use crate::compute::gpu::device::instance;
use crate::tuning;
use crate::world::free_memory;

/// The text that the command prints: a paragraph for each adapter, one for the tuned shapes, and one for the CPU.
pub fn describe() -> String {
    let gpu = Gpu::new();
    let chosen = gpu.as_ref().ok().map(|gpu| gpu.adapter.get_info());
    let has_hardware = gpu.as_ref().is_ok_and(|gpu| !gpu.is_software());
    // A kernel reads one copy of a layer and writes another, so a layer can have half of the memory.
    let max_layer_bytes = free_memory().map_or(u64::MAX, |free| free / 2);

    let mut paragraphs = Vec::new();
    for adapter in pollster::block_on(instance().enumerate_adapters(wgpu::Backends::all())) {
        let usage = if chosen != Some(adapter.get_info()) {
            ""
        } else if has_hardware {
            ", used by default"
        } else {
            ", used by the viewer, for pictures and with --backend gpu"
        };
        paragraphs.push(describe_adapter(&adapter, usage, max_layer_bytes));
    }
    match &gpu {
        Ok(gpu) => paragraphs.push(describe_shapes(gpu)),
        Err(error) => paragraphs.push(error.to_string()),
    }
    paragraphs.push("To use another adapter, set WGPU_ADAPTER_NAME to a part of its name.".into());
    let usage = if has_hardware { "" } else { ", used by default" };
    let cpu = crate::compute::cpu::name();
    paragraphs.push(format!("{cpu} (--backend cpu{usage})\n{}", largest_grids(max_layer_bytes)));
    paragraphs.join("\n\n")
}

/// An adapter's paragraph. `usage` says when it is used, and follows its kind.
fn describe_adapter(adapter: &wgpu::Adapter, usage: &str, max_layer_bytes: u64) -> String {
    let info = adapter.get_info();
    let limits = adapter.limits();
    let kind = match info.device_type {
        wgpu::DeviceType::Cpu => "a software driver, not a GPU",
        wgpu::DeviceType::DiscreteGpu => "a discrete GPU",
        wgpu::DeviceType::IntegratedGpu => "an integrated GPU",
        _ => "a GPU",
    };
    let has_timestamps = adapter.features().contains(wgpu::Features::TIMESTAMP_QUERY);
    format!(
        "{} ({kind}{usage})\n  driver: {} {} on {}\n  \
         limits: {} MiB a buffer, {} MiB a binding, timestamps: {}\n{}",
        info.name,
        info.driver,
        info.driver_info,
        info.backend,
        limits.max_buffer_size >> 20,
        limits.max_storage_buffer_binding_size >> 20,
        if has_timestamps { "yes" } else { "no" },
        largest_grids(limits.max_buffer_size.min(max_layer_bytes)),
    )
}

/// The paragraph about the kernels' shapes that `terrakiln tune` has kept for this adapter.
fn describe_shapes(gpu: &Gpu) -> String {
    let shapes = tuning::saved_shapes(gpu);
    if shapes.is_empty() {
        return "The kernels have their built-in shapes: `terrakiln tune` finds this adapter's own.".into();
    }
    let mut text = format!("Tuned shapes, from {}", tuning::path(gpu).unwrap_or_default().display());
    for (name, shape) in shapes {
        text += &format!("\n  {name}: {shape}");
    }
    text
}

/// The line that gives the largest square grids of heights and of cells that fit in so many bytes.
fn largest_grids(bytes: u64) -> String {
    let largest = |limit: u32, format| {
        let fits = |side: &u32| {
            size_of::<u32>() as u64
                * u64::from(GpuGrid::pitch(Size::square(*side), format))
                * u64::from(*side)
                <= bytes
        };
        (2..=limit).rfind(fits).unwrap_or(0)
    };
    let heights = largest(Size::MAX_HEIGHTS_SIDE, Packing::WORD);
    let cells = largest(Size::MAX_SIDE, Packing::Bits);
    format!("  largest grids: {heights}x{heights} heights, {cells}x{cells} cells")
}
