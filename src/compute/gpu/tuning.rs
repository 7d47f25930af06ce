//! The kernels' shapes. They change speed, never results.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wgpu::DeviceType;

use super::Plane;
use crate::compute::{Kernel, Shader};

/// How one kernel is cut into invocations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// Invocations in a workgroup.
    pub workgroup: u32,
    /// Rows that an invocation walks.
    pub strip_rows: u32,
    /// Generations or passes in a dispatch.
    pub fused: u32,
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "workgroup {}, strip rows {}, fused {}", self.workgroup, self.strip_rows, self.fused)
    }
}

/// A kernel's shape on each backend.
pub struct Strips {
    /// The words of a row that an invocation takes. `None` for one point.
    pub words: Option<u32>,
    /// A software driver has few lanes, cheap spills and dear memory access, so it wants long, deep strips.
    pub software: Shape,
    /// Hardware wants many invocations with few registers each.
    pub hardware: Shape,
    /// The most steps that the twin takes at once.
    pub twin_fused: u32,
}

impl Strips {
    pub const POINTS: Self = Self {
        words: None,
        software: Shape { workgroup: 64, strip_rows: 1, fused: 1 },
        hardware: Shape { workgroup: 256, strip_rows: 1, fused: 1 },
        twin_fused: 1,
    };

    /// For a kernel as cheap as a copy.
    pub const fn of(words: u32) -> Self {
        Self {
            words: Some(words),
            software: Shape { strip_rows: 4, ..Self::POINTS.software },
            ..Self::POINTS
        }
    }

    pub fn columns(&self, plane: &Plane) -> u32 {
        self.words.map_or(plane.size.width.min(plane.pitch), |words| plane.pitch.div_ceil(words))
    }
}

/// What tells a kernel from the others: its shader and its entry point.
type KernelName = (Shader, &'static str);

#[derive(Clone)]
pub struct Tuning {
    pub device: DeviceType,
    /// Shapes in place of these kernels' own. The first for a kernel counts.
    chosen: Arc<[(KernelName, Shape)]>,
}

impl Tuning {
    pub fn new(device: DeviceType) -> Self {
        Self { device, chosen: Arc::default() }
    }

    pub fn shape<K: Kernel>(&self) -> Shape {
        let own = if self.device == DeviceType::Cpu { K::STRIPS.software } else { K::STRIPS.hardware };
        self.chosen.iter().find(|(name, _)| *name == (K::SHADER, K::ENTRY)).map_or(own, |(_, shape)| *shape)
    }

    #[cfg(any(feature = "cli", test))]
    pub fn choose<K: Kernel>(&mut self, shape: Shape) {
        self.chosen = [((K::SHADER, K::ENTRY), shape)].into_iter().chain(self.chosen.to_vec()).collect();
    }

    /// For an invocation an entry of a list, which may be short.
    pub fn list_shape(&self) -> Shape {
        Shape { workgroup: if self.device == DeviceType::Cpu { 16 } else { 64 }, strip_rows: 1, fused: 1 }
    }

    /// Words read or written, times the steps fused, that take some tens of milliseconds.
    pub fn submission_work(&self) -> u64 {
        match self.device {
            DeviceType::Cpu => 1 << 25,
            DeviceType::DiscreteGpu => 1 << 30,
            _ => 1 << 27,
        }
    }
}
