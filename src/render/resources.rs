//! What the passes share: pipelines, samplers, and the making and binding of textures.
//!
//! Every drawing shader has the same two bind groups, so that one layout serves all pipelines. Group 0 is that of
//! `common/frame.wgsl`: the frame's uniform, two samplers and the textures. Group 1 is that of
//! `common/ground.wgsl`: a small uniform and one storage buffer. A pass binds a blank texture wherever it has no
//! use for one.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use glam::IVec2;
use parking_lot::Mutex;
use wgpu::AddressMode::{ClampToEdge, Repeat};
use wgpu::{BufferUsages, CommandEncoder, RenderPass, TextureFormat, TextureUsages, TextureView};

use crate::art::Image;
use crate::base::{Result, Size};
use crate::compute::gpu::GpuGrid;
use crate::compute::gpu::device::deferring::{defer, is_deferring};
use crate::compute::gpu::device::{READ, UNIFORM, bind_layout};
use crate::compute::{Gpu, Shader, Uniform, Variant, shader, uniform};

/// The shader of the passes that turn one picture into another.
pub const FILTERS: Shader = shader!("render/filters");
const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// The binding of a sampler that blends between texels.
pub const FILTERING: wgpu::BindingType = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
/// The binding of a texture that such a sampler can read.
pub const FILTERED_TEXTURE: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};
/// The number of textures that `common/frame.wgsl` declares.
const TEXTURE_SLOTS: usize = 13;

uniform! {
    /// The part of a buffer that is bound. `common/ground.wgsl` describes each field.
    struct Window { last: IVec2, pitch: u32, origin: u32 }
}

/// All that tells one render pipeline from another. It is the key by which compiled pipelines are kept.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PipelineSpec {
    pub shader: Shader,
    /// The name of the vertex shader's entry point.
    pub vertex: &'static str,
    /// The name of the fragment shader's entry point.
    pub fragment: &'static str,
    /// The names of the shader's boolean `override` constants that are true.
    pub switches: Vec<&'static str>,
    /// The format of the texture that is drawn on.
    pub format: TextureFormat,
    /// The samples in each pixel, for a pass with a depth buffer. It is `None` for a pass without one.
    pub samples: Option<u32>,
    /// How many `vec4<u32>`s the vertex shader takes from each instance. It is at most 2.
    pub instance_inputs: usize,
    pub blend: Option<wgpu::BlendState>,
    pub cull_mode: Option<wgpu::Face>,
}

impl PipelineSpec {
    /// A pipeline that shades every pixel of a target, when three vertices are drawn.
    pub fn filling(shader: Shader, fragment: &'static str, format: TextureFormat) -> Self {
        let switches = Vec::new();
        Self {
            shader,
            vertex: "screen",
            fragment,
            switches,
            format,
            samples: None,
            instance_inputs: 0,
            blend: None,
            cull_mode: None,
        }
    }

    /// A pipeline that draws instances of one `vec4<u32>` each, on the same target and with the same switches as
    /// this one.
    pub fn instanced(&self, shader: Shader, vertex: &'static str, fragment: &'static str) -> Self {
        Self { shader, vertex, fragment, instance_inputs: 1, ..self.clone() }
    }

    /// The pipeline with one of its shader's boolean constants set.
    pub fn switch(mut self, name: &'static str, on: bool) -> Self {
        if on {
            self.switches.push(name);
        }
        self
    }

    fn compile(&self, gpu: &Gpu, layouts: &[wgpu::BindGroupLayout; 2]) -> wgpu::RenderPipeline {
        let constants = self.switches.iter().map(|name| (*name, 1)).collect();
        let module = &gpu.module(self.shader, &Variant { constants, ..Variant::default() });
        let attributes = &wgpu::vertex_attr_array![0 => Uint32x4, 1 => Uint32x4][..self.instance_inputs];
        let array_stride = 16 * attributes.len() as u64;
        let step_mode = wgpu::VertexStepMode::Instance;
        let instances = [Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })];
        let label = format!("{}: {}", self.shader.name, self.fragment);
        let layout = gpu.pipeline_layout(&label, &layouts.each_ref().map(Some));
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(self.vertex),
                compilation_options: Default::default(),
                buffers: if attributes.is_empty() { &[] } else { &instances },
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(self.fragment),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend: self.blend, ..self.format.into() })],
            }),
            primitive: wgpu::PrimitiveState { cull_mode: self.cull_mode, ..Default::default() },
            // Depth is reversed: 0 is infinitely far.
            depth_stencil: self.samples.map(|_| wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: self.samples.unwrap_or(1), ..Default::default() },
            multiview_mask: None,
            cache: gpu.pipeline_cache(),
        })
    }
}

/// The textures that a scene is drawn with besides its target, whose size they have.
pub struct Attachments {
    depth: TextureView,
    /// With anti-aliasing, the texture that is drawn on and then resolved to the target.
    multisampled: Option<TextureView>,
    /// Whether the scene's textures are read from one mipmap level, and not blended from two.
    is_coarse: bool,
}

impl Attachments {
    pub fn new(gpu: &Gpu, size: [u32; 2], format: TextureFormat, samples: u32, is_coarse: bool) -> Self {
        let texture = |label, format| new_texture(gpu, label, size, format, 1, samples);
        Self {
            depth: texture("depth", DEPTH_FORMAT),
            multisampled: (samples > 1).then(|| texture("multisampled", format)),
            is_coarse,
        }
    }

    /// Whether these can be used again, for a target of this size with so many samples in a pixel.
    pub fn suit(&self, size: [u32; 2], samples: u32) -> bool {
        texture_size(&self.depth) == size && self.depth.texture().sample_count() == samples
    }
}

/// The objects on the GPU that all passes use.
pub struct Resources {
    pub gpu: Gpu,
    /// The buffer of the frame's uniform.
    pub frame: wgpu::Buffer,
    /// Zero heights, for ground that no step has stored.
    pub level_ground: GpuGrid,
    /// The layouts of the two bind groups.
    layouts: [wgpu::BindGroupLayout; 2],
    /// A repeating and a clamped sampler, which blend two mipmap levels.
    fine_samplers: [wgpu::Sampler; 2],
    /// A repeating and a clamped sampler that read one mipmap level, which costs a software driver half as much.
    coarse_samplers: [wgpu::Sampler; 2],
    /// A texture of one clear texel, for a binding that has no other.
    pub blank: TextureView,
    /// The pipelines that have been asked for. A slot is empty until its pipeline has been compiled.
    pipelines: Mutex<HashMap<PipelineSpec, Arc<OnceLock<wgpu::RenderPipeline>>>>,
}

impl Resources {
    /// Makes the shared objects. `frame_bytes` is the size of the frame's uniform.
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
            level_ground: GpuGrid::new(gpu, "level ground", Size::square(2), 4)?,
            layouts: [layout("frame", &frame_kinds[..]), layout("ground", &[UNIFORM, READ])],
            fine_samplers: [sampler("repeating", Repeat, true), sampler("clamped", ClampToEdge, true)],
            coarse_samplers: [sampler("repeating", Repeat, false), sampler("clamped", ClampToEdge, false)],
            blank: new_texture(gpu, "blank", [1, 1], TextureFormat::Rgba8Unorm, 1, 1),
            pipelines: Mutex::default(),
        })
    }

    /// Sets the pipeline of the following draws, and compiles it if this is its first use. A thread that
    /// [defers](crate::compute::gpu::device::deferring) may get none, and must then throw the pass's commands away.
    pub fn set_pipeline(&self, pass: &mut RenderPass, spec: &PipelineSpec) {
        let slot = self.pipelines.lock().entry(spec.clone()).or_default().clone();
        if slot.get().is_none() {
            let (gpu, layouts, spec, slot) =
                (self.gpu.clone(), self.layouts.clone(), spec.clone(), slot.clone());
            let fill_slot = move || {
                slot.get_or_init(|| spec.compile(&gpu, &layouts));
            };
            if is_deferring() {
                defer(fill_slot);
            } else {
                fill_slot();
            }
        }
        if let Some(pipeline) = slot.get() {
            pass.set_pipeline(pipeline);
        }
    }

    /// Starts a render pass that clears `target` and draws on it. `textures` are bound in the order of
    /// `common/frame.wgsl`.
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
            &self.frame_bindings(textures, attachments.is_some_and(|attachments| attachments.is_coarse)),
            &[],
        );
        self.bind_rows(&mut pass, &self.level_ground, &(0..2), 0);
        pass
    }

    /// Bind group 0, with these textures first and blank ones after them. With `is_coarse`, its samplers read one
    /// mipmap level.
    pub fn frame_bindings(&self, textures: &[&TextureView], is_coarse: bool) -> wgpu::BindGroup {
        let samplers = if is_coarse { &self.coarse_samplers } else { &self.fine_samplers };
        let textures = textures.iter().copied().chain(std::iter::repeat(&self.blank)).take(TEXTURE_SLOTS);
        let resources = std::iter::once(self.frame.as_entire_binding())
            .chain(samplers.iter().map(wgpu::BindingResource::Sampler))
            .chain(textures.map(wgpu::BindingResource::TextureView));
        self.gpu.bind_group("frame", &self.layouts[0], resources)
    }

    /// Fills a texture's first mipmap level with these bytes, in rows from the top.
    pub fn write(&self, view: &TextureView, texels: &[u8]) {
        let texture = view.texture();
        let bytes_per_row = Some(texels.len() as u32 / texture.height());
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        self.gpu.queue.write_texture(texture.as_image_copy(), texels, layout, texture.size());
    }

    /// Puts an image on the GPU, with mipmaps. Its colours are multiplied by its alpha, so that they filter correctly.
    pub fn upload_image(&self, encoder: &mut CommandEncoder, image: &Image) -> TextureView {
        let view = mipmapped(&self.gpu, "sprite", image.size, TextureFormat::Rgba8Unorm);
        let premultiplied = |&[red, green, blue, alpha]: &[u8; 4]| {
            [red, green, blue, 255].map(|channel| (u16::from(channel) * u16::from(alpha) / 255) as u8)
        };
        self.write(&view, &Vec::from_iter(image.pixels.iter().flat_map(premultiplied)));
        self.fill_mipmaps(encoder, &view);
        view
    }

    /// Sets the pipeline and the instances of the following draws.
    pub fn set_instances(&self, pass: &mut RenderPass, spec: &PipelineSpec, instances: &[impl Pod]) {
        let buffer = self.gpu.buffer_of(spec.vertex, bytemuck::cast_slice(instances), BufferUsages::VERTEX);
        self.set_pipeline(pass, spec);
        pass.set_vertex_buffer(0, buffer.slice(..));
    }

    /// Lets the following draws read `rows` of a GPU grid, and `halo` more rows on each side.
    pub fn bind_rows(&self, pass: &mut RenderPass, gpu_grid: &GpuGrid, rows: &Range<u32>, halo: u32) {
        let window = gpu_grid.window(rows, halo);
        let last = gpu_grid.size.sides().as_ivec2() - 1;
        self.bind_buffer(
            pass,
            &Window { last, pitch: gpu_grid.pitch, origin: window.origin }.bytes(),
            window.binding,
        );
    }

    /// Gives the following draws a uniform and a storage buffer, as bind group 1.
    pub fn bind_buffer(&self, pass: &mut RenderPass, uniform: &[u8], words: wgpu::BufferBinding) {
        let uniform = self.gpu.buffer_of("window", uniform, BufferUsages::UNIFORM);
        let resources = [uniform.as_entire_binding(), wgpu::BindingResource::Buffer(words)];
        pass.set_bind_group(1, &self.gpu.bind_group("ground", &self.layouts[1], resources), &[]);
    }

    /// Shades every pixel of `target`, with a shader that reads the textures of `input`.
    pub fn fill(
        &self,
        encoder: &mut CommandEncoder,
        spec: &PipelineSpec,
        input: &[&TextureView],
        target: &TextureView,
    ) {
        let mut pass = self.pass(encoder, spec.fragment, target, None, input);
        self.set_pipeline(&mut pass, spec);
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

/// A new texture that can be drawn on, with so many mipmap levels and so many samples in a pixel. It can also be
/// read and copied, unless it is multisampled or a depth buffer.
pub fn new_texture(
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
    whole_view(&gpu.device.create_texture(&descriptor), label)
}

/// A new texture with every mipmap level, down to one texel.
pub fn mipmapped(gpu: &Gpu, label: &str, size: [u32; 2], format: TextureFormat) -> TextureView {
    new_texture(gpu, label, size, format, size[0].max(size[1]).ilog2() + 1, 1)
}

/// A view of a whole texture.
pub fn whole_view(texture: &wgpu::Texture, label: &str) -> TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor { label: Some(label), ..Default::default() })
}

/// The width and the height of the first mipmap level of a view's texture.
pub fn texture_size(view: &TextureView) -> [u32; 2] {
    [view.texture().width(), view.texture().height()]
}

/// A view of one mipmap level of a view's texture.
pub fn mip_level(view: &TextureView, base_mip_level: u32) -> TextureView {
    view.texture().create_view(&wgpu::TextureViewDescriptor {
        label: Some("mip level"),
        base_mip_level,
        mip_level_count: Some(1),
        ..Default::default()
    })
}
