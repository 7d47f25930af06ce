//! What the passes share: pipelines, samplers and textures. Every drawing shader has
//! the bindings of `frame.wgsl` and `ground.wgsl`.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::Pod;
use glam::IVec2;
use parking_lot::Mutex;
use wgpu::AddressMode::{ClampToEdge, Repeat};
use wgpu::{BufferUsages, CommandEncoder, RenderPass, TextureFormat, TextureUsages, TextureView};

use super::Attachments;
use crate::base::{Result, Size};
use crate::compute::gpu::Plane;
use crate::compute::gpu::device::{READ, UNIFORM, bind_layout};
use crate::compute::{Gpu, Shader, Uniform, shader, uniform};

pub const FILTERS: Shader = shader!("render/filters");
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub const FILTERING: wgpu::BindingType = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
pub const FILTERED_TEXTURE: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};
const TEXTURE_SLOTS: usize = 13;

uniform! {
    struct Window { last: IVec2, pitch: u32, origin: u32 }
}

/// What tells one pipeline from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PipelineSpec {
    pub shader: Shader,
    pub vertex: &'static str,
    pub fragment: &'static str,
    /// The boolean pipeline constants that are true.
    pub switches: Vec<&'static str>,
    pub format: TextureFormat,
    /// Samples a pixel, for a pass with a depth buffer.
    pub samples: Option<u32>,
    /// The `vec4<u32>`s that the vertex shader takes from each instance: at most 2.
    pub inputs: usize,
    pub blend: Option<wgpu::BlendState>,
    pub cull_mode: Option<wgpu::Face>,
}

impl PipelineSpec {
    /// Shades every pixel of a target.
    pub fn filling(shader: Shader, fragment: &'static str, format: TextureFormat) -> Self {
        let switches = Vec::new();
        Self {
            shader,
            vertex: "screen",
            fragment,
            switches,
            format,
            samples: None,
            inputs: 0,
            blend: None,
            cull_mode: None,
        }
    }

    /// Draws instances on the same target.
    pub fn instanced(&self, shader: Shader, vertex: &'static str, fragment: &'static str) -> Self {
        Self { shader, vertex, fragment, inputs: 1, ..self.clone() }
    }

    pub fn switch(mut self, name: &'static str, on: bool) -> Self {
        self.switches.extend(on.then_some(name));
        self
    }
}

pub struct Resources {
    pub gpu: Gpu,
    pub frame: wgpu::Buffer,
    /// Zero heights, for ground that no step has stored.
    pub level_ground: Plane,
    layouts: [wgpu::BindGroupLayout; 2],
    /// Repeating and clamped, and then the same on one mipmap level, which costs a software driver half as much.
    samplers: [[wgpu::Sampler; 2]; 2],
    pub blank: TextureView,
    pipelines: Mutex<HashMap<PipelineSpec, wgpu::RenderPipeline>>,
}

impl Resources {
    pub fn new(gpu: &Gpu, frame_bytes: usize) -> Result<Self> {
        let frame_kinds = [&[UNIFORM, FILTERING, FILTERING][..], &[FILTERED_TEXTURE; TEXTURE_SLOTS]].concat();
        let sampler = |label, mode, blends_levels: bool| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some(label),
                address_mode_u: mode,
                address_mode_v: mode,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: if blends_levels {
                    wgpu::MipmapFilterMode::Linear
                } else {
                    wgpu::MipmapFilterMode::Nearest
                },
                // A software driver's anisotropic filter costs more than the rest of a frame.
                anisotropy_clamp: if gpu.is_software() || !blends_levels { 1 } else { 8 },
                ..Default::default()
            })
        };
        let stages = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let layout = |label, kinds| bind_layout(&gpu.device, label, stages, kinds);
        let frame_usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        Ok(Self {
            gpu: gpu.clone(),
            frame: gpu.allocate("frame", frame_bytes as u64, frame_usage)?,
            level_ground: Plane::new(gpu, "level ground", Size::square(2), 4)?,
            layouts: [layout("frame", &frame_kinds[..]), layout("ground", &[UNIFORM, READ])],
            samplers: [true, false].map(|blends| {
                [sampler("repeating", Repeat, blends), sampler("clamped", ClampToEdge, blends)]
            }),
            blank: texture_of(gpu, "blank", [1, 1], TextureFormat::Rgba8Unorm, 1, 1),
            pipelines: Mutex::default(),
        })
    }

    pub fn pipeline(&self, spec: &PipelineSpec) -> wgpu::RenderPipeline {
        self.pipelines.lock().entry(spec.clone()).or_insert_with(|| self.compile(spec)).clone()
    }

    fn compile(&self, spec: &PipelineSpec) -> wgpu::RenderPipeline {
        let module = &self.gpu.module(spec.shader, None);
        let constants: Vec<_> = spec.switches.iter().map(|name| (*name, 1.0)).collect();
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let attributes = &wgpu::vertex_attr_array![0 => Uint32x4, 1 => Uint32x4][..spec.inputs];
        let array_stride = 16 * attributes.len() as u64;
        let step_mode = wgpu::VertexStepMode::Instance;
        let instances = [Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })];
        let label = format!("{}: {}", spec.shader.name, spec.fragment);
        let layout = self.gpu.pipeline_layout(&label, &self.layouts.each_ref().map(Some));
        self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(spec.vertex),
                compilation_options: options.clone(),
                buffers: if attributes.is_empty() { &[] } else { &instances },
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(spec.fragment),
                compilation_options: options,
                targets: &[Some(wgpu::ColorTargetState { blend: spec.blend, ..spec.format.into() })],
            }),
            primitive: wgpu::PrimitiveState { cull_mode: spec.cull_mode, ..Default::default() },
            // Depth is reversed: 0 is infinitely far.
            depth_stencil: spec.samples.map(|_| wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: spec.samples.unwrap_or(1), ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }

    /// Starts a pass that reads `textures`, in the order of `frame.wgsl`. It clears what it draws on.
    pub(super) fn pass<'a>(
        &self,
        encoder: &'a mut CommandEncoder,
        label: &str,
        target: &TextureView,
        attachments: Option<&Attachments>,
        textures: &[&TextureView],
    ) -> RenderPass<'a> {
        let multisampled = attachments.and_then(|attachments| attachments.multisampled.as_ref());
        let depth_ops = wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: multisampled.unwrap_or(target),
                resolve_target: multisampled.map(|_| target),
                depth_slice: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: attachments.map(|attachments| wgpu::RenderPassDepthStencilAttachment {
                view: &attachments.depth,
                depth_ops: Some(depth_ops),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(
            0,
            &self.bind(textures, attachments.is_some_and(|attachments| attachments.is_coarse)),
            &[],
        );
        self.show_rows(&mut pass, &self.level_ground, &(0..2), 0);
        pass
    }

    pub fn bind(&self, textures: &[&TextureView], is_coarse: bool) -> wgpu::BindGroup {
        let textures = textures.iter().copied().chain(std::iter::repeat(&self.blank)).take(TEXTURE_SLOTS);
        let resources = std::iter::once(self.frame.as_entire_binding())
            .chain(self.samplers[usize::from(is_coarse)].iter().map(wgpu::BindingResource::Sampler))
            .chain(textures.map(wgpu::BindingResource::TextureView));
        self.gpu.bind_group("frame", &self.layouts[0], resources)
    }

    /// Fills a texture's first level.
    pub fn write(&self, view: &TextureView, texels: &[u8]) {
        let texture = view.texture();
        let bytes_per_row = Some(texels.len() as u32 / texture.height());
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        self.gpu.queue.write_texture(texture.as_image_copy(), texels, layout, texture.size());
    }

    /// Sets the pipeline and the instances of the following draws.
    pub fn set_instances(&self, pass: &mut RenderPass, spec: &PipelineSpec, instances: &[impl Pod]) {
        let buffer = self.gpu.buffer_of(spec.vertex, bytemuck::cast_slice(instances), BufferUsages::VERTEX);
        pass.set_pipeline(&self.pipeline(spec));
        pass.set_vertex_buffer(0, buffer.slice(..));
    }

    /// Lets the following draws read `rows` of a layer and the `halo` around them.
    pub fn show_rows(&self, pass: &mut RenderPass, plane: &Plane, rows: &Range<u32>, halo: u32) {
        let window = plane.window(rows, halo);
        let last = plane.size.sides().as_ivec2() - 1;
        self.show(pass, &Window { last, pitch: plane.pitch, origin: window.origin }.bytes(), window.binding);
    }

    /// Gives the following draws a uniform and a buffer, in the place of `ground.wgsl`'s.
    pub fn show(&self, pass: &mut RenderPass, uniform: &[u8], words: wgpu::BufferBinding) {
        let uniform = self.gpu.buffer_of("window", uniform, BufferUsages::UNIFORM);
        let resources = [uniform.as_entire_binding(), wgpu::BindingResource::Buffer(words)];
        pass.set_bind_group(1, &self.gpu.bind_group("ground", &self.layouts[1], resources), &[]);
    }

    /// Shades every pixel of `target`, from the textures of `input`.
    pub fn fill(
        &self,
        encoder: &mut CommandEncoder,
        spec: &PipelineSpec,
        input: &[&TextureView],
        target: &TextureView,
    ) {
        let mut pass = self.pass(encoder, spec.fragment, target, None, input);
        pass.set_pipeline(&self.pipeline(spec));
        pass.draw(0..3, 0..1);
    }

    /// Makes each mipmap level from the one before.
    pub fn fill_mipmaps(&self, encoder: &mut CommandEncoder, view: &TextureView) {
        let spec = PipelineSpec::filling(FILTERS, "halve", view.texture().format());
        for level in 1..view.texture().mip_level_count() {
            self.fill(encoder, &spec, &[&mip_level(view, level - 1)], &mip_level(view, level));
        }
    }
}

pub fn texture_of(
    gpu: &Gpu,
    label: &str,
    [width, height]: [u32; 2],
    format: TextureFormat,
    levels: u32,
    samples: u32,
) -> TextureView {
    let mut usage = TextureUsages::RENDER_ATTACHMENT;
    if samples == 1 && format != DEPTH_FORMAT {
        usage |= TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
    }
    let descriptor = wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: levels,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    };
    view_of(&gpu.device.create_texture(&descriptor), label)
}

pub fn mipmapped(gpu: &Gpu, label: &str, size: [u32; 2], format: TextureFormat) -> TextureView {
    texture_of(gpu, label, size, format, size[0].max(size[1]).ilog2() + 1, 1)
}

pub fn view_of(texture: &wgpu::Texture, label: &str) -> TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor { label: Some(label), ..Default::default() })
}

pub fn size_of_view(view: &TextureView) -> [u32; 2] {
    [view.texture().width(), view.texture().height()]
}

pub fn mip_level(view: &TextureView, base_mip_level: u32) -> TextureView {
    view.texture().create_view(&wgpu::TextureViewDescriptor {
        label: Some("mip level"),
        base_mip_level,
        mip_level_count: Some(1),
        ..Default::default()
    })
}
