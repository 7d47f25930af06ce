//! `terrakiln info`.

use crate::gpu::device::instance;
use crate::gpu::{cells_pitch, heights_pitch};
use crate::world::free_memory;
use crate::{Gpu, Size};

pub fn describe() -> String {
    let chosen = Gpu::new().map(|gpu| gpu.adapter.get_info());
    // A layer is held twice.
    let room = free_memory().map_or(u64::MAX, |free| free / 2);
    let mut sections = Vec::new();
    for adapter in pollster::block_on(instance().enumerate_adapters(wgpu::Backends::all())) {
        let (info, limits) = (adapter.get_info(), adapter.limits());
        let kind = match info.device_type {
            wgpu::DeviceType::Cpu => "a software driver, not a GPU",
            wgpu::DeviceType::DiscreteGpu => "a discrete GPU",
            wgpu::DeviceType::IntegratedGpu => "an integrated GPU",
            _ => "a GPU",
        };
        let mark = if chosen.as_ref().is_ok_and(|chosen| *chosen == info) { ", used by default" } else { "" };
        let timestamps = adapter.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        sections.push(format!(
            "{} ({kind}{mark})\n  driver: {} {} on {}\n  limits: {} MiB a buffer, {} MiB a binding, timestamps: {}\n{}",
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
    sections.extend(chosen.err().map(|error| error.to_string()));
    sections.push(format!("{} (--backend cpu)\n{}", crate::cpu::name(), largest_grids(room)));
    sections.join("\n\n")
}

/// The largest squares whose layers fit in `bytes`.
fn largest_grids(bytes: u64) -> String {
    let [heights, cells] =
        [(Size::MAX_HEIGHTS_SIDE, heights_pitch as fn(_) -> _), (Size::MAX_SIDE, cells_pitch)].map(
            |(limit, pitch)| {
                let fits = |side: &u32| {
                    4 * u64::from(pitch(Size { width: *side, height: *side })) * u64::from(*side) <= bytes
                };
                (2..=limit).rfind(fits).unwrap_or(0)
            },
        );
    format!("  largest grids: {heights}x{heights} heights, {cells}x{cells} cells")
}
