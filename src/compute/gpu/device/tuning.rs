//! The sizes of work that suit one adapter. They change speed, and never a result.

use std::fmt;
use std::sync::Arc;

use wgpu::DeviceType;

use crate::compute::gpu::shape::{KernelName, Shape, Shaped, Sharing};

/// The shape of each kernel, and the size of a submission, on one adapter.
#[derive(Clone)]
pub struct Tuning {
    /// The kind of adapter that is tuned for. [`DeviceType::Cpu`] is a software driver.
    pub device: DeviceType,
    /// Whether the device has subgroup operations.
    pub has_subgroups: bool,
    /// Whether the shapes are a software driver's, even if the adapter is hardware.
    is_plain: bool,
    /// Shapes that replace the built-in ones. If a kernel is listed twice, the first counts.
    chosen: Arc<[(KernelName, Shape)]>,
}

impl Tuning {
    /// The built-in tuning for this kind of adapter.
    pub fn new(device: DeviceType, has_subgroups: bool) -> Self {
        Self { device, has_subgroups, is_plain: false, chosen: Arc::default() }
    }

    /// The tuning for the same adapter, with the shapes that are built in for a software driver.
    pub fn plain(&self) -> Self {
        Self { is_plain: true, ..Self::new(self.device, self.has_subgroups) }
    }

    /// Whether the shapes are a hardware GPU's. A kernel that picks a method asks this, and not what the adapter really
    /// is, so that a software driver can run and test both.
    pub fn is_for_hardware(&self) -> bool {
        self.device != DeviceType::Cpu && !self.is_plain
    }

    /// The shape in which the kernel `K` runs.
    pub fn shape<K: Shaped>(&self) -> Shape {
        let mut shape = match self.chosen.iter().find(|(name, _)| *name == K::NAME) {
            Some((_, shape)) => *shape,
            None if self.is_for_hardware() => K::BUILT_IN.hardware,
            None => K::BUILT_IN.software,
        };
        if shape.sharing == Sharing::Subgroups && !self.has_subgroups {
            shape.sharing = Sharing::Memory;
        }
        shape
    }

    /// Makes the kernel `K` run in this shape from now on.
    #[cfg(any(feature = "cli", test))]
    pub fn choose<K: Shaped>(&mut self, shape: Shape) {
        let mut chosen = self.chosen.to_vec();
        chosen.insert(0, (K::NAME, shape));
        self.chosen = chosen.into();
    }

    /// The shape of work on the entries of a list. Its workgroups are small, since a list may be short.
    pub fn list_shape(&self) -> Shape {
        let workgroup = if self.is_for_hardware() { 64 } else { 16 };
        Shape { workgroup, strip_rows: 1, fused: 1, sharing: Sharing::Nothing }
    }

    /// The work that one submission may hold, counted in words copied. It takes some tens of milliseconds.
    pub fn submission_work(&self) -> u64 {
        match self.device {
            DeviceType::Cpu => 1 << 25,
            DeviceType::DiscreteGpu => 1 << 30,
            _ => 1 << 27,
        }
    }
}

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "for hardware {}, subgroups {}", self.is_for_hardware(), self.has_subgroups)?;
        for ((shader, entry), shape) in &*self.chosen {
            write!(f, "; {} {entry}: {shape}", shader.name)?;
        }
        Ok(())
    }
}
