//! Draws egui's triangles with wgpu.
//!
//! This stands in for the `egui-wgpu` crate, for the sake of software drivers, on which the time goes into shading each
//! pixel. That crate has one fragment shader, which takes a filtered sample of a texture for every pixel, even to fill a
//! panel with one colour, and none of its options skips that. With it the panels take a software driver longer than
//! the ground does. Here a large triangle with no texture goes through a second pipeline, which only writes its colour.

use std::collections::HashMap;
use std::ops::Range;

use egui::epaint::{ImageDelta, Primitive, WHITE_UV};
use egui::{ClippedPrimitive, Mesh, Rect, TextureFilter, TextureId, TexturesDelta};
use wgpu::{BufferUsages, TextureFormat, TextureView};

use crate::compute::gpu::device::bind_layout;
use crate::compute::{Gpu, Shader, shader};
use crate::render::resources::{FILTERED_TEXTURE, FILTERING, new_texture, texture_size};

const SHADER: Shader = shader!("viewer/interface");
/// The area, in square points, above which a triangle with no texture is worth a change of pipeline.
const MIN_PLAIN_AREA: f32 = 1000.0;

/// A corner of a triangle, as the shader reads it.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Vertex {
    /// The position in clip space.
    position: [f32; 2],
    uv: [f32; 2],
    /// The colour in sRGB, multiplied by its alpha.
    colour: [u8; 4],
}

/// One of egui's textures, on the device.
struct Texture {
    view: TextureView,
    bindings: wgpu::BindGroup,
}

/// Triangles in a row that are drawn by one call.
struct Draw<'a> {
    /// The pixels that they may cover.
    scissor: Rect,
    bindings: &'a wgpu::BindGroup,
    /// Whether they go through the pipeline with no texture.
    is_plain: bool,
    indices: Range<u32>,
}

/// All of a frame's triangles, and the calls that draw them in order.
#[derive(Default)]
struct Batch<'a> {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    draws: Vec<Draw<'a>>,
}

/// The two pipelines, and egui's textures.
pub struct Painter {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    textured: wgpu::RenderPipeline,
    plain: wgpu::RenderPipeline,
    textures: HashMap<TextureId, Texture>,
}

/// Whether a triangle of a mesh is large and of plain colour, which egui draws from a white texel of its font.
fn is_large_and_plain(mesh: &Mesh, triangle: &[u32; 3]) -> bool {
    let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize]);
    let is_plain = mesh.texture_id == TextureId::default() && [a.uv, b.uv, c.uv] == [WHITE_UV; 3];
    is_plain && 0.5 * (b.pos - a.pos).rot90().dot(c.pos - a.pos).abs() > MIN_PLAIN_AREA
}

impl Painter {
    /// A painter for targets of this format.
    pub fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        let layout = bind_layout(
            &gpu.device,
            SHADER.name,
            wgpu::ShaderStages::FRAGMENT,
            &[FILTERED_TEXTURE, FILTERING],
        );
        let module = &gpu.module(SHADER, &Default::default());
        let vertex_layout = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Unorm8x4],
        };
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let pipeline = |fragment_entry| {
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(SHADER.name),
                layout: Some(&gpu.pipeline_layout(SHADER.name, &[Some(&layout)])),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[Some(vertex_layout.clone())],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(fragment_entry),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: gpu.pipeline_cache(),
            })
        };
        Self {
            gpu: gpu.clone(),
            textured: pipeline("textured"),
            plain: pipeline("plain"),
            layout,
            textures: HashMap::new(),
        }
    }

    /// Creates, changes and frees textures as egui asks, and leaves `changes` empty.
    pub fn update_textures(&mut self, changes: &mut TexturesDelta) {
        for (id, deltas) in changes.set.drain() {
            for delta in deltas.iter() {
                self.write_texture(id, delta);
            }
        }
        for id in std::mem::take(&mut changes.free).iter() {
            self.textures.remove(id);
        }
    }

    fn create_texture(&self, size: [u32; 2], filter: TextureFilter) -> Texture {
        let view = new_texture(&self.gpu, SHADER.name, size, TextureFormat::Rgba8Unorm, 1, 1);
        let filter = match filter {
            TextureFilter::Nearest => wgpu::FilterMode::Nearest,
            TextureFilter::Linear => wgpu::FilterMode::Linear,
        };
        let sampler = self.gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some(SHADER.name),
            mag_filter: filter,
            min_filter: filter,
            ..Default::default()
        });
        let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)];
        let bindings = self.gpu.bind_group(SHADER.name, &self.layout, resources);
        Texture { view, bindings }
    }

    /// Writes a part of a texture, or replaces the whole if the delta has no position.
    fn write_texture(&mut self, id: TextureId, delta: &ImageDelta) {
        let egui::ImageData::Color(image) = &delta.image;
        let [width, height] = image.resolution().map(|side| side as u32);
        if delta.pos.is_none() {
            self.textures.insert(id, self.create_texture([width, height], delta.options.magnification));
        }
        let [x, y] = delta.pos.unwrap_or_default().map(|place| place as u32);
        let whole = self.textures[&id].view.texture().as_image_copy();
        self.gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..whole },
            Vec::from_iter(image.pixels().iter().map(|pixel| pixel.to_array())).as_flattened(),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }

    /// Gathers the triangles of `primitives`, for a target of `size` pixels.
    fn batch(&self, primitives: &[ClippedPrimitive], size: egui::Vec2, pixels_per_point: f32) -> Batch<'_> {
        let mut batch = Batch::default();
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let Some(Texture { bindings, .. }) = self.textures.get(&mesh.texture_id) else { continue };
            let clip = Rect::from_min_max(
                (clip_rect.min * pixels_per_point).round(),
                (clip_rect.max * pixels_per_point).round(),
            );
            let scissor = clip.intersect(Rect::from_min_size(egui::Pos2::ZERO, size));
            if !scissor.is_positive() {
                continue;
            }
            let first_vertex = batch.vertices.len() as u32;
            let is_plain = |triangle: &[u32; 3]| is_large_and_plain(mesh, triangle);
            let (triangles, _) = mesh.indices.as_chunks();
            for run in triangles.chunk_by(|a, b| is_plain(a) == is_plain(b)) {
                let first_index = batch.indices.len() as u32;
                batch.indices.extend(run.as_flattened().iter().map(|index| first_vertex + index));
                let indices = first_index..batch.indices.len() as u32;
                batch.draws.push(Draw { scissor, bindings, is_plain: is_plain(&run[0]), indices });
            }
            batch.vertices.extend(mesh.vertices.iter().map(|vertex| {
                let from_corner = 2.0 * pixels_per_point * vertex.pos.to_vec2() / size;
                Vertex {
                    position: [from_corner.x - 1.0, 1.0 - from_corner.y],
                    uv: [vertex.uv.x, vertex.uv.y],
                    colour: vertex.color.to_array(),
                }
            }));
        }
        batch
    }

    /// Records the drawing of `primitives` over what the target already holds.
    pub fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: &TextureView,
        primitives: &[ClippedPrimitive],
        pixels_per_point: f32,
    ) {
        let size = egui::Vec2::from(texture_size(target).map(|side| side as f32));
        let batch = self.batch(primitives, size, pixels_per_point);
        if batch.draws.is_empty() {
            return;
        }
        let vertices =
            self.gpu.buffer_of(SHADER.name, bytemuck::cast_slice(&batch.vertices), BufferUsages::VERTEX);
        let indices =
            self.gpu.buffer_of(SHADER.name, bytemuck::cast_slice(&batch.indices), BufferUsages::INDEX);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let colour =
            wgpu::RenderPassColorAttachment { view: target, resolve_target: None, depth_slice: None, ops };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(SHADER.name),
            color_attachments: &[Some(colour)],
            ..Default::default()
        });
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        for Draw { scissor, bindings, is_plain, indices } in batch.draws {
            pass.set_pipeline(if is_plain { &self.plain } else { &self.textured });
            pass.set_bind_group(0, bindings, &[]);
            pass.set_scissor_rect(
                scissor.min.x as u32,
                scissor.min.y as u32,
                scissor.width() as u32,
                scissor.height() as u32,
            );
            pass.draw_indexed(indices, 0, 0..1);
        }
    }
}
