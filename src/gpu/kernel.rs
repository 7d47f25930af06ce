//! Compiled kernels, and cutting their work into bands.

use std::collections::HashMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use glam::{UVec2, UVec3};
use parking_lot::Mutex;
use wgpu::BufferUsages as Usage;

use super::device::{READ, UNIFORM, WRITE, bind_layout};
use super::{Gpu, Plane, Shader, Shape, uniform, uniform_bytes};
use crate::kernels::runs;
use crate::{Result, Size};

uniform!(
    pub(super) struct Band {
        size: UVec2,
        first_row: u32,
        end_row: u32,
        columns: u32,
        source_origin: u32,
        result_origin: u32,
        second_origin: u32,
        source_size: UVec2,
        second_size: UVec2,
        pitches: UVec3,
    }
);

/// Pipeline constants, by their WGSL names.
type Constants = Vec<(&'static str, u32)>;

/// Every kernel has the same bindings: band, parameters, source, result, scratch and status.
pub(super) struct Pipelines {
    layout: wgpu::BindGroupLayout,
    /// Zeros for the bindings that a kernel does not use.
    blanks: [wgpu::Buffer; 6],
    compiled: Mutex<HashMap<(&'static str, Constants), wgpu::ComputePipeline>>,
    compile_time: Mutex<Duration>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let usage = Usage::UNIFORM | Usage::STORAGE;
        let blank = wgpu::BufferDescriptor { label: None, size: 256, usage, mapped_at_creation: false };
        Self {
            layout: bind_layout(
                device,
                wgpu::ShaderStages::COMPUTE,
                &[UNIFORM, UNIFORM, READ, WRITE, WRITE, WRITE],
            ),
            blanks: std::array::from_fn(|_| device.create_buffer(&blank)),
            compiled: Mutex::default(),
            compile_time: Mutex::default(),
        }
    }
}

pub(crate) struct Kernel {
    pipeline: wgpu::ComputePipeline,
    shape: Shape,
}

/// What a kernel reads and writes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Job<'a> {
    pub size: Size,
    /// Strips side by side.
    pub columns: u32,
    /// Rows read above and below those written.
    pub halo: u32,
    pub params: &'a [u8],
    pub source: Option<&'a Plane>,
    /// Bound whole, in place of a source.
    pub list: Option<&'a wgpu::Buffer>,
    pub result: Option<&'a Plane>,
    pub scratch: Option<&'a wgpu::Buffer>,
    /// Another plane to read, in place of scratch.
    pub second: Option<&'a Plane>,
    pub status: Option<&'a wgpu::Buffer>,
}

/// One band of a job, ready to be run any number of times.
pub(crate) struct Dispatch {
    pub(super) pipeline: wgpu::ComputePipeline,
    pub(super) bindings: wgpu::BindGroup,
    pub(super) workgroups: u32,
    pub(super) work: u64,
}

impl Gpu {
    /// Compiles an entry point, or finds it compiled. Entry points' names are unique across shaders.
    pub(crate) fn kernel(
        &self,
        shader: Shader,
        entry: &'static str,
        shape: Shape,
        constants: &[(&'static str, u32)],
    ) -> Result<Kernel> {
        let key = (
            entry,
            [&[("WORKGROUP", shape.workgroup), ("STRIP_ROWS", shape.strip_rows)], constants].concat(),
        );
        let mut compiled = self.pipelines.compiled.lock();
        let pipeline = match compiled.get(&key) {
            Some(pipeline) => pipeline.clone(),
            None => {
                let pipeline = self.compile(shader, entry, &key.1)?;
                compiled.entry(key).or_insert(pipeline).clone()
            }
        };
        Ok(Kernel { pipeline, shape })
    }

    /// Time spent compiling so far, which a step's own time leaves out.
    pub(crate) fn compile_time(&self) -> Duration {
        *self.pipelines.compile_time.lock()
    }

    pub(crate) fn module(&self, shader: Shader) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(shader.source.into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(shader.name), source })
    }

    pub(crate) fn compute_pipeline(
        &self,
        shader: Shader,
        entry: &str,
        bindings: &wgpu::BindGroupLayout,
        constants: &[(&str, u32)],
    ) -> wgpu::ComputePipeline {
        let constants: Vec<_> = constants.iter().map(|&(name, value)| (name, value.into())).collect();
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(bindings)],
            ..Default::default()
        });
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: Some(&layout),
            module: &self.module(shader),
            entry_point: Some(entry),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &constants,
                ..Default::default()
            },
            cache: None,
        })
    }

    fn compile(&self, shader: Shader, entry: &str, constants: &Constants) -> Result<wgpu::ComputePipeline> {
        self.wait()?;
        let start = Instant::now();
        let pipeline = self.compute_pipeline(shader, entry, &self.pipelines.layout, constants);
        // Some drivers finish compiling at the first dispatch, so run one on an empty band.
        let blanks = self.pipelines.blanks.iter().map(wgpu::Buffer::as_entire_binding);
        let bindings = self.bind_group(&self.pipelines.layout, blanks);
        let mut encoder = self.encoder();
        Dispatch { pipeline: pipeline.clone(), bindings, workgroups: 1, work: 0 }.record(&mut encoder);
        self.submit(encoder)?;
        self.wait()?;
        *self.pipelines.compile_time.lock() += start.elapsed();
        Ok(pipeline)
    }
}

impl Kernel {
    fn row_work(&self, job: &Job) -> u64 {
        let pitch = [job.source, job.result].into_iter().flatten().map(|plane| plane.pitch).max();
        u64::from(pitch.unwrap_or(job.columns)) * u64::from(self.shape.fused)
    }

    /// The most rows that fit the bindings, one dispatch and one short submission.
    pub fn band_rows(&self, gpu: &Gpu, job: &Job) -> Result<u32> {
        let Shape { workgroup, strip_rows, .. } = self.shape;
        let invocations = u64::from(gpu.limits.max_compute_workgroups_per_dimension) * u64::from(workgroup);
        let strips = (invocations / u64::from(job.columns))
            .min(gpu.tuning.submission_work / (self.row_work(job) * u64::from(strip_rows)));
        let mut rows = (strips.max(1) * u64::from(strip_rows)).min(job.size.height.into()) as u32;
        for (plane, halo) in [(job.source, job.halo), (job.second, job.halo), (job.result, 0)] {
            let Some(plane) = plane.filter(|plane| !plane.fits_one_binding(gpu)) else { continue };
            // A plane of another height is read in proportion, which can round outwards at both ends.
            let slack = u32::from(plane.size.height != job.size.height);
            rows = rows.min(
                (plane.window_rows(gpu, halo + 2 * slack)?
                    / (plane.size.height - slack).div_ceil(job.size.height - slack))
                .max(1),
            );
        }
        Ok(rows)
    }

    /// The dispatches that cover `rows`.
    pub fn bands(&self, gpu: &Gpu, job: &Job, rows: Range<u32>) -> Result<Vec<Dispatch>> {
        let bands = runs(rows.len() as u32, self.band_rows(gpu, job)?);
        Ok(bands
            .map(|(done, count)| self.band(gpu, job, rows.start + done..rows.start + done + count))
            .collect())
    }

    pub fn band(&self, gpu: &Gpu, job: &Job, rows: Range<u32>) -> Dispatch {
        let [source, second] = [job.source, job.second].map(|plane| {
            let (last, own_last) = (u64::from(plane?.size.height - 1), u64::from(job.size.height - 1).max(1));
            let rows = (u64::from(rows.start) * last / own_last) as u32
                ..(u64::from(rows.end - 1) * last).div_ceil(own_last) as u32 + 1;
            Some(plane?.window(gpu, &rows, job.halo))
        });
        let size_of = |plane: Option<&Plane>| {
            plane.map_or(UVec2::ZERO, |plane| UVec2::new(plane.size.width, plane.size.height))
        };
        let result = job.result.map(|plane| plane.window(gpu, &rows, 0));
        let band = Band {
            size: UVec2::new(job.size.width, job.size.height),
            first_row: rows.start,
            end_row: rows.end,
            columns: job.columns,
            source_origin: source.as_ref().map_or(0, |window| window.origin),
            result_origin: result.as_ref().map_or(0, |window| window.origin),
            second_origin: second.as_ref().map_or(0, |window| window.origin),
            source_size: size_of(job.source),
            second_size: size_of(job.second),
            pitches: [job.source, job.second, job.result]
                .map(|plane| plane.map_or(0, |plane| plane.pitch))
                .into(),
        };
        let band = gpu.buffer_of(&uniform_bytes(&band), Usage::UNIFORM);
        let params = (!job.params.is_empty()).then(|| gpu.buffer_of(job.params, Usage::UNIFORM));
        let whole = wgpu::Buffer::as_entire_buffer_binding;
        let given = [
            Some(whole(&band)),
            params.as_ref().map(whole),
            source.map(|window| window.binding).or(job.list.map(whole)),
            result.map(|window| window.binding),
            second.map(|window| window.binding).or(job.scratch.map(whole)),
            job.status.map(whole),
        ];
        let resources = given.into_iter().zip(&gpu.pipelines.blanks);
        let resources =
            resources.map(|(given, blank)| wgpu::BindingResource::Buffer(given.unwrap_or(whole(blank))));
        let count = rows.len() as u32;
        Dispatch {
            pipeline: self.pipeline.clone(),
            bindings: gpu.bind_group(&gpu.pipelines.layout, resources),
            workgroups: (job.columns * count.div_ceil(self.shape.strip_rows)).div_ceil(self.shape.workgroup),
            work: self.row_work(job) * u64::from(count),
        }
    }
}

impl Dispatch {
    pub(super) fn record(&self, encoder: &mut wgpu::CommandEncoder) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(self.workgroups, 1, 1);
    }
}
