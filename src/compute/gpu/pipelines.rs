//! Compiled kernels.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;
use wgpu::{BindGroupLayout, BindingType, Buffer, BufferBinding, BufferUsages, PipelineLayout};

use super::batch::{Dispatch, begin_pass};
use super::device::{READ, UNIFORM, WRITE, bind_layout};
use crate::base::Result;
use crate::compute::{Gpu, Shader};

/// Every kernel has these, as `band.wgsl` numbers them: band, params, result, status, scratch, list and inputs.
const BINDINGS: [BindingType; 10] = [UNIFORM, UNIFORM, WRITE, WRITE, WRITE, READ, READ, READ, READ, READ];
/// Buffers of zeros for the bindings that a kernel does not use. Those that are only read can share one.
const BLANKS: [usize; 10] = [0, 0, 1, 2, 3, 0, 0, 0, 0, 0];

/// All that tells one pipeline from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub shader: Shader,
    pub entry: &'static str,
    /// By their WGSL names.
    pub constants: Vec<(&'static str, u32)>,
    /// Code that takes the place of all that follows the `#generated` directive in the shader.
    pub generated: Option<Arc<str>>,
}

impl PipelineKey {
    pub fn new(shader: Shader, entry: &'static str) -> Self {
        Self { shader, entry, constants: Vec::new(), generated: None }
    }
}

pub(super) struct Pipelines {
    layout: BindGroupLayout,
    blanks: [Buffer; 4],
    compiled: Mutex<HashMap<PipelineKey, wgpu::ComputePipeline>>,
    compile_time: Mutex<Duration>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE;
        let blank =
            wgpu::BufferDescriptor { label: Some("blank"), size: 256, usage, mapped_at_creation: false };
        Self {
            layout: bind_layout(device, "kernel", wgpu::ShaderStages::COMPUTE, &BINDINGS),
            blanks: std::array::from_fn(|_| device.create_buffer(&blank)),
            compiled: Mutex::default(),
            compile_time: Mutex::default(),
        }
    }
}

impl Gpu {
    /// Binds a kernel's buffers, in the order of [`BINDINGS`].
    pub(super) fn bind_kernel(&self, label: &str, given: [Option<BufferBinding>; 10]) -> wgpu::BindGroup {
        let blanks = BLANKS.map(|index| self.pipelines.blanks[index].as_entire_buffer_binding());
        let buffers = given.into_iter().zip(blanks).map(|(given, blank)| given.unwrap_or(blank));
        self.bind_group(label, &self.pipelines.layout, buffers.map(wgpu::BindingResource::Buffer))
    }

    /// Compiles an entry point, or finds it compiled.
    pub(super) async fn pipeline(&self, key: &PipelineKey) -> Result<wgpu::ComputePipeline> {
        if let Some(pipeline) = self.pipelines.compiled.lock().get(key) {
            return Ok(pipeline.clone());
        }
        self.finish().await?;
        let start = Instant::now();
        let pipeline = self.compile(key, &self.pipelines.layout);
        // Some drivers finish compiling at the first dispatch, so run one on an empty band.
        let bindings = self.bind_kernel(key.entry, Default::default());
        let mut encoder = self.encoder("warm-up");
        Dispatch { key: key.clone(), bindings, workgroups: 1, work: 0 }
            .record(&pipeline, &mut begin_pass(&mut encoder));
        self.submit(encoder)?;
        self.finish().await?;
        *self.pipelines.compile_time.lock() += start.elapsed();
        self.pipelines.compiled.lock().insert(key.clone(), pipeline.clone());
        Ok(pipeline)
    }

    /// Time spent compiling so far, which a step's own time leaves out.
    pub(crate) fn compile_time(&self) -> Duration {
        *self.pipelines.compile_time.lock()
    }

    pub(crate) fn module(&self, shader: Shader, generated: Option<&str>) -> wgpu::ShaderModule {
        #[cfg(test)]
        SHADERS.with_borrow_mut(|shaders| _ = shaders.entry(shader).or_default());
        let source = wgpu::ShaderSource::Wgsl(shader.source(generated).into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(shader.name), source })
    }

    pub(crate) fn compile(&self, key: &PipelineKey, bindings: &BindGroupLayout) -> wgpu::ComputePipeline {
        #[cfg(test)]
        SHADERS.with_borrow_mut(|shaders| shaders.entry(key.shader).or_default().push(key.entry));
        let label = format!("{}: {}", key.shader.name, key.entry);
        let constants = &Vec::from_iter(key.constants.iter().map(|&(name, value)| (name, value.into())));
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&label),
            layout: Some(&self.pipeline_layout(&label, &[Some(bindings)])),
            module: &self.module(key.shader, key.generated.as_deref()),
            entry_point: Some(key.entry),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants,
                zero_initialize_workgroup_memory: false,
            },
            cache: None,
        })
    }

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
