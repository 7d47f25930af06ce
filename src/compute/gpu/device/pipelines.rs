//! Compiling kernels into compute pipelines, keeping those, and dispatching them.
//!
//! All kernels have one layout of bindings. A binding that a kernel does not use gets a small buffer of zeros.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;
use wgpu::{
    BindGroup, BindGroupLayout, Buffer, BufferBinding, BufferUsages, CommandEncoder, ComputePipeline,
    PipelineLayout,
};

use super::Gpu;
use super::buffers::{READ, UNIFORM, WRITE, bind_layout};
use super::deferring::{defer, is_deferring};
use crate::base::{Cause, Error, Result};
use crate::compute::gpu::{PipelineKey, bindings};
use crate::compute::{Shader, Variant};

/// The size of a buffer that fills an unused binding. It must cover any struct that a shader declares there.
const BLANK_BYTES: u64 = 256;

/// The most pipelines with generated code that are kept. A user can type any number of formulas and rules, and this is
/// more than a recipe is likely to have.
const MAX_GENERATED: usize = 128;

/// The pipelines that have been compiled, each with the count of uses at its own latest use.
#[derive(Default)]
struct Compiled {
    pipelines: HashMap<PipelineKey, (ComputePipeline, u64)>,
    uses: u64,
}

impl Compiled {
    fn get(&mut self, key: &PipelineKey) -> Option<ComputePipeline> {
        let (pipeline, latest_use) = self.pipelines.get_mut(key)?;
        self.uses += 1;
        *latest_use = self.uses;
        Some(pipeline.clone())
    }

    /// Keeps a pipeline. If there are then too many with generated code, it drops the one that was used longest ago.
    fn insert(&mut self, key: PipelineKey, pipeline: ComputePipeline) {
        self.uses += 1;
        self.pipelines.insert(key, (pipeline, self.uses));
        let generated = self.pipelines.iter().filter(|(key, _)| key.variant.generated.is_some());
        if generated.clone().count() > MAX_GENERATED
            && let Some((stalest, _)) = generated.min_by_key(|(_, (_, latest_use))| latest_use)
        {
            self.pipelines.remove(&stalest.clone());
        }
    }
}

/// One device's compiled kernels, and what they all share.
pub(super) struct Pipelines {
    layout: BindGroupLayout,
    blanks: Blanks,
    compiled: Mutex<Compiled>,
    compile_time: Mutex<Duration>,
}

/// The buffers of zeros that fill unused bindings. WebGPU lets only the bindings that are not written share one.
struct Blanks {
    read_only: Buffer,
    result: Buffer,
    status: Buffer,
    scratch: Buffer,
}

impl Blanks {
    fn new(device: &wgpu::Device) -> Self {
        let blank = || {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("blank"),
                size: BLANK_BYTES,
                usage: BufferUsages::UNIFORM | BufferUsages::STORAGE,
                mapped_at_creation: false,
            })
        };
        Self { read_only: blank(), result: blank(), status: blank(), scratch: blank() }
    }

    fn for_binding(&self, binding: usize) -> &Buffer {
        match binding {
            bindings::RESULT => &self.result,
            bindings::STATUS => &self.status,
            bindings::SCRATCH => &self.scratch,
            _ => &self.read_only,
        }
    }
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let kinds: [_; bindings::COUNT] = std::array::from_fn(|binding| match binding {
            bindings::BAND | bindings::PARAMS => UNIFORM,
            bindings::RESULT | bindings::STATUS | bindings::SCRATCH => WRITE,
            _ => READ,
        });
        Self {
            layout: bind_layout(device, "kernel", wgpu::ShaderStages::COMPUTE, &kinds),
            blanks: Blanks::new(device),
            compiled: Mutex::default(),
            compile_time: Mutex::default(),
        }
    }
}

/// A compute pass that is being recorded. Its encoder can take no other command until this is dropped.
pub struct KernelPass(wgpu::ComputePass<'static>);

impl KernelPass {
    pub fn begin(encoder: &mut CommandEncoder) -> Self {
        let descriptor = wgpu::ComputePassDescriptor { label: Some("kernels"), timestamp_writes: None };
        Self(encoder.begin_compute_pass(&descriptor).forget_lifetime())
    }

    /// Records one dispatch of a row of workgroups.
    pub fn dispatch(&mut self, pipeline: &ComputePipeline, bindings: &BindGroup, workgroups: u32) {
        self.0.set_pipeline(pipeline);
        self.0.set_bind_group(0, bindings, &[]);
        self.0.dispatch_workgroups(workgroups, 1, 1);
    }

    /// Records one dispatch whose numbers of workgroups the GPU reads from this byte of `arguments`.
    pub fn dispatch_indirect(
        &mut self,
        pipeline: &ComputePipeline,
        bindings: &BindGroup,
        arguments: &Buffer,
        offset: u64,
    ) {
        self.0.set_pipeline(pipeline);
        self.0.set_bind_group(0, bindings, &[]);
        self.0.dispatch_workgroups_indirect(arguments, offset);
    }
}

impl Gpu {
    /// Binds a kernel's buffers, which are indexed by their binding numbers. Each `None` gets a buffer of zeros.
    pub(crate) fn bind_kernel(
        &self,
        label: &str,
        buffers: [Option<BufferBinding>; bindings::COUNT],
    ) -> BindGroup {
        let resources = buffers.into_iter().enumerate().map(|(binding, buffer)| match buffer {
            Some(buffer) => wgpu::BindingResource::Buffer(buffer),
            None => self.pipelines.blanks.for_binding(binding).as_entire_binding(),
        });
        self.bind_group(label, &self.pipelines.layout, resources)
    }

    /// A kernel's pipeline, which is compiled the first time that it is asked for. On a thread that
    /// [defers](super::deferring), the work that asks for it is cancelled instead.
    pub(crate) async fn pipeline(&self, key: &PipelineKey) -> Result<ComputePipeline> {
        if let Some(pipeline) = self.pipelines.compiled.lock().get(key) {
            return Ok(pipeline);
        }
        if is_deferring() {
            let (gpu, key) = (self.clone(), key.clone());
            defer(move || {
                let pipeline = gpu.compile(&key, &gpu.pipelines.layout);
                gpu.pipelines.compiled.lock().insert(key, pipeline);
            });
            return Err(Error::Cancelled);
        }
        // Earlier work must not be counted as time spent compiling.
        self.finish().await?;
        let start = Instant::now();
        let pipeline = self.try_to_compile(key).await?;
        // Some drivers finish compiling at the first dispatch, so run one on an empty band.
        let blanks = self.bind_kernel(key.entry, Default::default());
        let mut encoder = self.encoder("warm-up");
        KernelPass::begin(&mut encoder).dispatch(&pipeline, &blanks, 1);
        self.submit(encoder)?;
        self.finish().await?;
        *self.pipelines.compile_time.lock() += start.elapsed();
        self.pipelines.compiled.lock().insert(key.clone(), pipeline.clone());
        Ok(pipeline)
    }

    /// Compiles a kernel's pipeline. If the driver refuses it, that is an error of its own, and does not fail the device.
    async fn try_to_compile(&self, key: &PipelineKey) -> Result<ComputePipeline> {
        let outer = self.device.push_error_scope(wgpu::ErrorFilter::Internal);
        let inner = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let pipeline = self.compile(key, &self.pipelines.layout);
        let (invalid, refused) = (inner.pop(), outer.pop());
        let Some(error) = invalid.await.or(refused.await) else { return Ok(pipeline) };
        self.check()?;
        let message = format!("{} cannot compile the shader {}: {error}", self.name(), key.shader.name);
        Err(Error::system(message).because(Cause::Shader))
    }

    /// The time spent compiling kernels so far, which a step's own time leaves out.
    pub(crate) fn compile_time(&self) -> Duration {
        *self.pipelines.compile_time.lock()
    }

    /// Parses one variant of a shader, with its imports.
    pub(crate) fn module(&self, shader: Shader, variant: &Variant) -> wgpu::ShaderModule {
        #[cfg(test)]
        SHADERS.with_borrow_mut(|shaders| _ = shaders.entry(shader).or_default());
        let source = wgpu::ShaderSource::Wgsl(shader.source(variant).into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(shader.name), source })
    }

    /// Compiles a compute pipeline for any layout of bindings. The pipeline is not cached.
    pub(crate) fn compile(&self, key: &PipelineKey, bindings: &BindGroupLayout) -> ComputePipeline {
        #[cfg(test)]
        SHADERS.with_borrow_mut(|shaders| shaders.entry(key.shader).or_default().push(key.entry));
        let label = format!("{}: {}", key.shader.name, key.entry);
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&label),
            layout: Some(&self.pipeline_layout(&label, &[Some(bindings)])),
            module: &self.module(key.shader, &key.variant),
            entry_point: Some(key.entry),
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: self.pipeline_cache(),
        })
    }

    /// The layout of a pipeline that has these bind groups, numbered in order from 0.
    pub(crate) fn pipeline_layout(&self, label: &str, groups: &[Option<&BindGroupLayout>]) -> PipelineLayout {
        let label = Some(label);
        let layout = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: groups, immediate_size: 0 };
        self.device.create_pipeline_layout(&layout)
    }
}

#[cfg(test)]
thread_local! {
    /// The shaders and compute entry points that this test has compiled, so that it needs no list of them.
    pub static SHADERS: std::cell::RefCell<HashMap<Shader, Vec<&'static str>>> = Default::default();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compute::shader;

    #[test]
    fn only_the_generated_pipelines_that_were_used_longest_ago_are_dropped() {
        let gpu = Gpu::new().unwrap();
        let written = PipelineKey::new(shader!("ops/reset"), "points");
        let pipeline = gpu.compile(&written, &gpu.pipelines.layout);
        let generated = |number: usize| {
            let variant = Variant { generated: Some(number.to_string().into()), ..Variant::default() };
            PipelineKey { variant, ..written.clone() }
        };
        let mut compiled = Compiled::default();
        compiled.insert(written.clone(), pipeline.clone());
        for number in 0..MAX_GENERATED + 2 {
            compiled.insert(generated(number), pipeline.clone());
            assert!(compiled.get(&generated(0)).is_some());
        }
        let is_dropped = |number: &usize| compiled.get(&generated(*number)).is_none();
        assert_eq!(Vec::from_iter((0..MAX_GENERATED + 2).filter(is_dropped)), [1, 2]);
        assert!(compiled.get(&written).is_some());
    }
}
