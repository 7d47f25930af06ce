//! The kernels' shapes. They change speed, never results.

use wgpu::DeviceType;

/// How one kernel is cut into invocations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// Invocations in a workgroup.
    pub workgroup: u32,
    /// Rows that an invocation walks.
    pub strip_rows: u32,
    /// Generations or passes in a dispatch.
    pub fused: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub life: Shape,
    pub smooth: Shape,
    /// Kernels that read no neighbour.
    pub pointwise: Shape,
    pub reduction: Shape,
    /// Words read or written, times the steps fused, that take some tens of milliseconds.
    pub submission_work: u64,
}

impl Tuning {
    /// A software driver has few lanes, cheap spills and dear memory access, so it wants long, deep strips.
    /// Hardware wants many invocations with few registers each.
    pub fn for_device(kind: DeviceType) -> Self {
        let shape = |workgroup, strip_rows, fused| Shape { workgroup, strip_rows, fused };
        match kind {
            DeviceType::Cpu => Self {
                life: shape(16, 256, 16),
                smooth: shape(32, 64, 4),
                pointwise: shape(64, 4, 1),
                reduction: shape(64, 32, 1),
                submission_work: 1 << 25,
            },
            _ => Self {
                life: shape(64, 64, 4),
                smooth: shape(64, 32, 2),
                pointwise: shape(256, 1, 1),
                reduction: shape(256, 128, 1),
                submission_work: if kind == DeviceType::DiscreteGpu { 1 << 30 } else { 1 << 27 },
            },
        }
    }
}
