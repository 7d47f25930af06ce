//! `terrakiln info`.

use crate::base::{Format, Size};
use crate::compute::Gpu;
use crate::compute::gpu::Plane;
use crate::compute::gpu::device::instance;
use crate::tuning;
use crate::world::free_memory;

pub fn describe() -> String {
    let gpu = Gpu::new();
    let chosen = gpu.as_ref().map(|gpu| gpu.adapter.get_info());
    let has_hardware = gpu.as_ref().is_ok_and(|gpu| !gpu.is_software());
    // A layer is held twice.
    let room = free_memory().map_or(u64::MAX, |free| free / 2);
    let mut sections = Vec::new();
    for adapter in pollster::block_on(instance().enumerate_adapters(wgpu::Backends::all())) {
        let info = adapter.get_info();
        let limits = adapter.limits();
        let kind = match info.device_type {
            wgpu::DeviceType::Cpu => "a software driver, not a GPU",
            wgpu::DeviceType::DiscreteGpu => "a discrete GPU",
            wgpu::DeviceType::IntegratedGpu => "an integrated GPU",
            _ => "a GPU",
        };
        let mark = match chosen.as_ref().is_ok_and(|chosen| *chosen == info) {
            true if has_hardware => ", used by default",
            true => ", used by the viewer, for pictures and with --backend gpu",
            false => "",
        };
        let timestamps = adapter.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        sections.push(format!(
            "{} ({kind}{mark})\n  driver: {} {} on {}\n  \
             limits: {} MiB a buffer, {} MiB a binding, timestamps: {}\n{}",
            info.name,
            info.driver,
            info.driver_info,
            info.backend,
            limits.max_buffer_size >> 20,
            limits.max_storage_buffer_binding_size >> 20,
            if timestamps { "yes" } else { "no" },
            largest_grids(limits.max_buffer_size.min(room)),
        ));
    }
    if let Ok(gpu) = &gpu {
        let shapes = tuning::kept(gpu).into_iter().map(|(name, shape)| format!("\n  {name}: {shape}"));
        let path = tuning::path(gpu).unwrap_or_default();
        sections.push(match String::from_iter(shapes) {
            none if none.is_empty() => {
                "The kernels have their built-in shapes: `terrakiln tune` finds this adapter's own.".into()
            }
            shapes => format!("Tuned shapes, from {}{shapes}", path.display()),
        });
    }
    sections.extend(chosen.err().map(|error| error.to_string()));
    let mark = if has_hardware { "" } else { ", used by default" };
    sections.push(format!("{} (--backend cpu{mark})\n{}", crate::compute::cpu::name(), largest_grids(room)));
    sections.join("\n\n")
}

/// The largest squares whose layers fit in `bytes`.
fn largest_grids(bytes: u64) -> String {
    let largest = |limit: u32, format| {
        let fits =
            |side: &u32| 4 * u64::from(Plane::pitch(Size::square(*side), format)) * u64::from(*side) <= bytes;
        (2..=limit).rfind(fits).unwrap_or(0)
    };
    let heights = largest(Size::MAX_HEIGHTS_SIDE, Format::WORD);
    let cells = largest(Size::MAX_SIDE, Format::Bits);
    format!("  largest grids: {heights}x{heights} heights, {cells}x{cells} cells")
}
