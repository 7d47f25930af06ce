//! What takes the place of the `device` folder when the crate is built without the `wgpu` feature.
//!
//! It declares what the rest of the crate uses of that folder, under the same names, and the real items have the
//! documentation. Every type here holds a [`Never`], so no value of it can exist. Code that needs a [`Gpu`] therefore
//! compiles with no `cfg` of its own, and can never be reached.

use std::ops::Range;
use std::time::Duration;

use super::trace::Trace;
use super::{PipelineKey, Shape, Shaped, bindings};
use crate::base::Result;

/// A type that has no values. `match never {}` stands for a value of any type.
#[derive(Clone, Copy, PartialEq)]
enum Never {}

#[derive(Clone)]
pub struct Gpu {
    pub(crate) queue: Queue,
    pub(crate) limits: Limits,
    pub(crate) tuning: Tuning,
    never: Never,
}

impl Gpu {
    pub(crate) fn name(&self) -> String {
        match self.never {}
    }

    pub(crate) fn with_plain_shapes(&self) -> Self {
        match self.never {}
    }

    pub(crate) fn keep_compiled_shaders(&self, _load: fn(&str) -> Option<Vec<u8>>, _store: fn(&str, &[u8])) {
        match self.never {}
    }

    pub(crate) fn store_compiled_shaders(&self) {
        match self.never {}
    }

    pub(crate) fn fingerprint(&self) -> String {
        match self.never {}
    }

    pub(crate) fn traced(&self, _record: impl FnOnce(&mut Trace)) {
        match self.never {}
    }

    pub(crate) fn storage(&self, _label: &str, _size: u64) -> Result<Buffer> {
        match self.never {}
    }

    pub(crate) fn storage_for_arguments(&self, _label: &str, _size: u64) -> Result<Buffer> {
        match self.never {}
    }

    pub(crate) fn uniform_of(&self, _label: &str, _contents: &[u8]) -> Buffer {
        match self.never {}
    }

    pub(crate) fn storage_of(&self, _label: &str, _contents: &[u8]) -> Buffer {
        match self.never {}
    }

    pub(crate) fn bind_kernel(
        &self,
        _label: &str,
        _buffers: [Option<BufferBinding>; bindings::COUNT],
    ) -> BindGroup {
        match self.never {}
    }

    pub(crate) async fn pipeline(&self, _key: &PipelineKey) -> Result<ComputePipeline> {
        match self.never {}
    }

    pub(crate) fn compile_time(&self) -> Duration {
        match self.never {}
    }

    pub(crate) fn encoder(&self, _label: &str) -> CommandEncoder {
        match self.never {}
    }

    pub(crate) fn submit(&self, _encoder: CommandEncoder) -> Result<()> {
        match self.never {}
    }

    pub(crate) async fn throttle(&self) -> Result<()> {
        match self.never {}
    }

    pub(crate) async fn finish(&self) -> Result<()> {
        match self.never {}
    }
}

#[derive(Clone)]
pub struct Limits {
    pub max_buffer_size: u64,
    pub max_storage_buffer_binding_size: u64,
    pub min_storage_buffer_offset_alignment: u32,
    pub max_compute_workgroups_per_dimension: u32,
    never: Never,
}

#[derive(Clone)]
pub struct Tuning(Never);

impl Tuning {
    pub fn is_for_hardware(&self) -> bool {
        match self.0 {}
    }

    pub fn shape<K: Shaped>(&self) -> Shape {
        match self.0 {}
    }

    pub fn list_shape(&self) -> Shape {
        match self.0 {}
    }

    pub fn submission_work(&self) -> u64 {
        match self.0 {}
    }
}

#[derive(Clone)]
pub struct Queue(Never);

impl Queue {
    pub fn write_buffer(&self, _buffer: &Buffer, _offset: u64, _bytes: &[u8]) {
        match self.0 {}
    }
}

#[derive(Clone, PartialEq)]
pub struct Buffer(Never);

impl Buffer {
    pub fn size(&self) -> u64 {
        match self.0 {}
    }

    pub fn as_entire_buffer_binding(&self) -> BufferBinding<'_> {
        match self.0 {}
    }
}

pub struct BufferBinding<'a>(&'a Never);

pub(crate) fn bind_range(buffer: &Buffer, _bytes: Range<u64>) -> BufferBinding<'_> {
    match buffer.0 {}
}

pub struct BindGroup(Never);

pub struct ComputePipeline(Never);

pub struct CommandEncoder(Never);

impl CommandEncoder {
    pub fn clear_buffer(&mut self, _buffer: &Buffer, _offset: u64, _size: Option<u64>) {
        match self.0 {}
    }

    pub fn copy_buffer_to_buffer(&mut self, _from: &Buffer, _start: u64, _to: &Buffer, _at: u64, _size: u64) {
        match self.0 {}
    }
}

pub struct KernelPass(Never);

impl KernelPass {
    pub fn begin(encoder: &mut CommandEncoder) -> Self {
        match encoder.0 {}
    }

    pub fn dispatch(&mut self, _pipeline: &ComputePipeline, _bindings: &BindGroup, _workgroups: u32) {
        match self.0 {}
    }

    pub fn dispatch_indirect(
        &mut self,
        _pipeline: &ComputePipeline,
        _bindings: &BindGroup,
        _arguments: &Buffer,
        _offset: u64,
    ) {
        match self.0 {}
    }
}

pub struct Readback(Never);

impl Readback {
    pub fn start(gpu: &Gpu, _size: u64, _copy: impl FnOnce(&mut CommandEncoder, &Buffer)) -> Result<Self> {
        match gpu.never {}
    }

    pub fn after(
        _encoder: CommandEncoder,
        gpu: &Gpu,
        _size: u64,
        _copy: impl FnOnce(&mut CommandEncoder, &Buffer),
    ) -> Result<Self> {
        match gpu.never {}
    }

    pub fn poll(&self) -> Result<Option<Vec<u8>>> {
        match self.0 {}
    }

    pub async fn wait(&self) -> Result<Vec<u8>> {
        match self.0 {}
    }
}
