//! Making buffers, and binding them to shaders.

use std::ops::Range;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use wgpu::{BindingType, Buffer, BufferBinding, BufferBindingType, BufferDescriptor, BufferUsages};

use super::{Gpu, gpu_error};
use crate::base::Result;

/// The kind of binding that a shader declares as `var<uniform>`.
pub(crate) const UNIFORM: BindingType = buffer_binding(BufferBindingType::Uniform);
/// The kind of binding that a shader declares as `var<storage, read>`.
pub(crate) const READ: BindingType = buffer_binding(BufferBindingType::Storage { read_only: true });
/// The kind of binding that a shader declares as `var<storage, read_write>`.
pub(crate) const WRITE: BindingType = buffer_binding(BufferBindingType::Storage { read_only: false });

const fn buffer_binding(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

/// A layout whose bindings are numbered in order from 0.
pub(crate) fn bind_layout(
    device: &wgpu::Device,
    label: &str,
    visibility: wgpu::ShaderStages,
    kinds: &[BindingType],
) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries = &Vec::from_iter((0..).zip(kinds).map(entry));
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries })
}

/// A binding of only these bytes of a buffer.
pub(crate) fn bind_range(buffer: &Buffer, bytes: Range<u64>) -> BufferBinding<'_> {
    BufferBinding { buffer, offset: bytes.start, size: wgpu::BufferSize::new(bytes.end - bytes.start) }
}

impl Gpu {
    /// A buffer of `size` bytes, all 0. `label` names it in a GPU debugger and in wgpu's messages.
    pub(crate) fn allocate(&self, label: &str, size: u64, usage: BufferUsages) -> Result<Buffer> {
        // A native driver says at once if it has no room. A browser's answer is late, and is left to fail the device.
        let scope = cfg!(not(target_family = "wasm"))
            .then(|| self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory));
        let descriptor = BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&descriptor);
        if let Some(scope) = scope
            && let Poll::Ready(Some(_)) = pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()))
        {
            let problem = format!("{} has no room for {} MiB more", self.name(), size.div_ceil(1 << 20));
            return Err(gpu_error(problem + ": use a smaller size or the CPU backend"));
        }
        self.check()?;
        Ok(buffer)
    }

    /// A storage buffer of `size` bytes, all 0, which can also be copied to and from.
    pub(crate) fn storage(&self, label: &str, size: u64) -> Result<Buffer> {
        self.allocate(label, size, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)
    }

    /// A storage buffer of `size` bytes, all 0, from which indirect dispatches can also read their arguments.
    pub(crate) fn storage_for_arguments(&self, label: &str, size: u64) -> Result<Buffer> {
        self.allocate(label, size, BufferUsages::STORAGE | BufferUsages::INDIRECT)
    }

    /// A buffer that holds `contents`, which must be whole words. If it cannot be made, the next submission says so.
    /// wgpu's own helper would panic instead.
    pub(crate) fn buffer_of(&self, label: &str, contents: &[u8], usage: BufferUsages) -> Buffer {
        let size = contents.len() as u64;
        let mapped_at_creation = !contents.is_empty();
        let descriptor = BufferDescriptor { label: Some(label), size, usage, mapped_at_creation };
        let buffer = self.device.create_buffer(&descriptor);
        if mapped_at_creation && let Ok(mut mapped) = buffer.get_mapped_range_mut(..) {
            mapped.copy_from_slice(contents);
            drop(mapped);
            buffer.unmap();
        }
        buffer
    }

    /// A uniform buffer that holds `contents`, such as a kernel's parameters.
    pub(crate) fn uniform_of(&self, label: &str, contents: &[u8]) -> Buffer {
        self.buffer_of(label, contents, BufferUsages::UNIFORM)
    }

    /// A storage buffer that holds `contents`, such as a kernel's list. It cannot be copied to or from.
    pub(crate) fn storage_of(&self, label: &str, contents: &[u8]) -> Buffer {
        self.buffer_of(label, contents, BufferUsages::STORAGE)
    }

    /// A bind group whose resources are numbered in order from 0.
    pub(crate) fn bind_group<'a>(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries = &Vec::from_iter((0..).zip(resources).map(entry));
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries })
    }
}
