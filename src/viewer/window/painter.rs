//! Draws egui's triangles. Its own renderer takes a software driver longer over the panels than the ground does.

use std::collections::HashMap;

use egui::epaint::{ImageDelta, Primitive, WHITE_UV};
use egui::{ClippedPrimitive, Rect, TextureFilter, TextureId, TexturesDelta};
use wgpu::{BufferUsages, TextureFormat, TextureView};

use crate::compute::gpu::device::bind_layout;
use crate::compute::{Gpu, Shader, shader};
use crate::render::resources::{FILTERED_TEXTURE, FILTERING, size_of_view, texture_of};

const SHADER: Shader = shader!("viewer/interface");
/// A triangle of twice this area and no texture is worth a change of pipeline.
const LARGE: f32 = 2000.0;

pub struct Painter {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    textured: wgpu::RenderPipeline,
    plain: wgpu::RenderPipeline,
    textures: HashMap<TextureId, (TextureView, wgpu::BindGroup)>,
}

impl Painter {
    pub fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        let layout = bind_layout(
            &gpu.device,
            SHADER.name,
            wgpu::ShaderStages::FRAGMENT,
            &[FILTERED_TEXTURE, FILTERING],
        );
        let module = &gpu.module(SHADER, None);
        let attributes = &wgpu::vertex_attr_array![0 => Float32x4, 1 => Unorm8x4];
        let corners = wgpu::VertexBufferLayout {
            array_stride: 20,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes,
        };
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let [textured, plain] = ["textured", "plain"].map(|entry| {
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(SHADER.name),
                layout: Some(&gpu.pipeline_layout(SHADER.name, &[Some(&layout)])),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[Some(corners.clone())],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(entry),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        });
        Self { gpu: gpu.clone(), layout, textured, plain, textures: HashMap::new() }
    }

    pub fn update(&mut self, changes: &mut TexturesDelta) {
        for (id, changes) in changes.set.drain() {
            changes.iter().for_each(|change| self.write(id, change));
        }
        std::mem::take(&mut changes.free).iter().for_each(|id| drop(self.textures.remove(id)));
    }

    fn write(&mut self, id: TextureId, change: &ImageDelta) {
        let egui::ImageData::Color(image) = &change.image;
        let size @ [width, height] = image.resolution().map(|side| side as u32);
        if change.pos.is_none() {
            let view = texture_of(&self.gpu, SHADER.name, size, TextureFormat::Rgba8Unorm, 1, 1);
            let is_crisp = change.options.magnification == TextureFilter::Nearest;
            let filter = if is_crisp { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
            let label = Some(SHADER.name);
            let sampler = wgpu::SamplerDescriptor {
                label,
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            };
            let sampler = self.gpu.device.create_sampler(&sampler);
            let resources =
                [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)];
            let bindings = self.gpu.bind_group(SHADER.name, &self.layout, resources);
            self.textures.insert(id, (view, bindings));
        }
        let [x, y] = change.pos.unwrap_or_default().map(|place| place as u32);
        let whole = self.textures[&id].0.texture().as_image_copy();
        self.gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..whole },
            Vec::from_iter(image.pixels().iter().map(|pixel| pixel.to_array())).as_flattened(),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }

    /// Over what the target holds. `scale` is its pixels to a point.
    pub fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: &TextureView,
        parts: &[ClippedPrimitive],
        scale: f32,
    ) {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let colour =
            wgpu::RenderPassColorAttachment { view: target, resolve_target: None, depth_slice: None, ops };
        let color_attachments = &[Some(colour)];
        let pass =
            wgpu::RenderPassDescriptor { label: Some(SHADER.name), color_attachments, ..Default::default() };
        let mut pass = encoder.begin_render_pass(&pass);
        let size = egui::Vec2::from(size_of_view(target).map(|side| side as f32));
        let (mut corners, mut indices, mut draws) = (Vec::new(), Vec::new(), Vec::new());
        for ClippedPrimitive { clip_rect, primitive } in parts {
            let clip = Rect::from_min_max((clip_rect.min * scale).round(), (clip_rect.max * scale).round());
            let clip = clip.intersect(Rect::from_min_size(egui::Pos2::ZERO, size));
            let (Primitive::Mesh(mesh), true) = (primitive, clip.is_positive()) else { continue };
            let Some((_, bindings)) = self.textures.get(&mesh.texture_id) else { continue };
            let is_plain = |triangle: &[u32; 3]| {
                let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize]);
                let has_texture =
                    mesh.texture_id != TextureId::default() || [a.uv, b.uv, c.uv] != [WHITE_UV; 3];
                !has_texture && (b.pos - a.pos).rot90().dot(c.pos - a.pos).abs() > LARGE
            };
            for run in mesh.indices.as_chunks().0.chunk_by(|a, b| is_plain(a) == is_plain(b)) {
                let first = indices.len() as u32;
                indices.extend(run.as_flattened().iter().map(|index| index + corners.len() as u32));
                draws.push((clip, bindings, is_plain(&run[0]), first..indices.len() as u32));
            }
            corners.extend(mesh.vertices.iter().map(|corner| {
                let place = 2.0 * scale * corner.pos.to_vec2() / size;
                let [x, y, u, v] = [place.x - 1.0, 1.0 - place.y, corner.uv.x, corner.uv.y].map(f32::to_bits);
                [x, y, u, v, u32::from_ne_bytes(corner.color.to_array())]
            }));
        }
        if draws.is_empty() {
            return;
        }
        let corners = self.gpu.buffer_of(SHADER.name, bytemuck::cast_slice(&corners), BufferUsages::VERTEX);
        let indices = self.gpu.buffer_of(SHADER.name, bytemuck::cast_slice(&indices), BufferUsages::INDEX);
        pass.set_vertex_buffer(0, corners.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        for (clip, bindings, is_plain, indices) in draws {
            pass.set_pipeline(if is_plain { &self.plain } else { &self.textured });
            pass.set_bind_group(0, bindings, &[]);
            pass.set_scissor_rect(
                clip.min.x as u32,
                clip.min.y as u32,
                clip.width() as u32,
                clip.height() as u32,
            );
            pass.draw_indexed(indices, 0, 0..1);
        }
    }
}
