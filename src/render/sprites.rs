//! Draws a level's sprites.

use std::collections::HashMap;
use std::sync::Arc;

use wgpu::{BufferUsages, TextureFormat, TextureView};

use super::painter::{Brush, Painter, mipmapped};
use crate::art::{Image, Sprite};
use crate::gpu::{Shader, shader};

pub const SHADER: Shader = shader!("render/sprites", "common/frame");

/// Each image that is in use, kept so that its address stays its own, and its bindings.
#[derive(Default)]
pub struct Gallery(HashMap<usize, (Arc<Image>, wgpu::BindGroup)>);

fn upload(painter: &Painter, encoder: &mut wgpu::CommandEncoder, image: &Image) -> TextureView {
    let view = mipmapped(&painter.gpu, image.size, TextureFormat::Rgba8Unorm);
    let premultiplied = |&[red, green, blue, alpha]: &[u8; 4]| {
        [red, green, blue, 255].map(|channel| (u16::from(channel) * u16::from(alpha) / 255) as u8)
    };
    painter.write(&view, &Vec::from_iter(image.pixels.iter().flat_map(premultiplied)));
    painter.fill_mipmaps(encoder, &view);
    view
}

impl Gallery {
    pub fn prepare(&mut self, painter: &Painter, encoder: &mut wgpu::CommandEncoder, sprites: &[Sprite]) {
        self.0.retain(|_, (image, _)| Arc::strong_count(image) > 1);
        for Sprite { image, .. } in sprites {
            self.0
                .entry(Arc::as_ptr(image).addr())
                .or_insert_with(|| (image.clone(), painter.bind(&[&upload(painter, encoder, image)])));
        }
    }

    pub fn draw(&self, painter: &Painter, pass: &mut wgpu::RenderPass, scene: &Brush, sprites: &[Sprite]) {
        let instance = |Sprite { centre, extent, rotation, opacity, .. }: &Sprite| {
            [centre.x, centre.y, extent.x, extent.y, *rotation, *opacity, 0.0, 0.0]
        };
        let instances = Vec::from_iter(sprites.iter().map(instance));
        pass.set_pipeline(&painter.pipeline(&Brush {
            shader: SHADER,
            vertex: "quad",
            fragment: "shade_quad",
            ..scene.clone()
        }));
        pass.set_vertex_buffer(
            0,
            painter.gpu.buffer_of(bytemuck::cast_slice(&instances), BufferUsages::VERTEX).slice(..),
        );
        let mut first = 0;
        for alike in sprites.chunk_by(|a, b| Arc::ptr_eq(&a.image, &b.image)) {
            pass.set_bind_group(0, &self.0[&Arc::as_ptr(&alike[0].image).addr()].1, &[]);
            pass.draw(0..6, first..first + alike.len() as u32);
            first += alike.len() as u32;
        }
    }
}
