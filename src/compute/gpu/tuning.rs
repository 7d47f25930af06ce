//! The kernels' shapes. They change speed, never results.

use wgpu::DeviceType;

use super::Plane;
use crate::compute::{Kernel, Shader};

/// How one kernel is cut into invocations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Invocations in a workgroup.
    pub workgroup: u32,
    /// Rows that an invocation walks.
    pub strip_rows: u32,
    /// Generations or passes in a dispatch.
    pub fused: u32,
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

#[derive(Clone, Copy)]
pub struct Tuning {
    pub device: DeviceType,
    /// A shape to try, in place of a shader's own.
    pub trial: Option<(Shader, Shape)>,
}

impl Tuning {
    pub fn shape<K: Kernel>(&self) -> Shape {
        let own = if self.device == DeviceType::Cpu { K::STRIPS.software } else { K::STRIPS.hardware };
        self.trial.filter(|(shader, _)| *shader == K::SHADER).map_or(own, |(_, shape)| shape)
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
