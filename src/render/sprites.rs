//! Draws a level's sprites.

use std::collections::HashMap;
use std::sync::Arc;

use wgpu::{TextureFormat, TextureView};

use super::Draw;
use super::resources::{PipelineSpec, Resources, mipmapped};
use crate::art::{Image, Sprite};
use crate::compute::{Shader, shader};

const SHADER: Shader = shader!("render/sprites");

/// Each image that is in use, kept so that its address stays its own, and its bindings.
#[derive(Default)]
pub struct SpritePass(HashMap<usize, (Arc<Image>, wgpu::BindGroup)>);

pub fn upload(resources: &Resources, encoder: &mut wgpu::CommandEncoder, image: &Image) -> TextureView {
    let view = mipmapped(&resources.gpu, "sprite", image.size, TextureFormat::Rgba8Unorm);
    let premultiplied = |&[red, green, blue, alpha]: &[u8; 4]| {
        [red, green, blue, 255].map(|channel| (u16::from(channel) * u16::from(alpha) / 255) as u8)
    };
    resources.write(&view, &Vec::from_iter(image.pixels.iter().flat_map(premultiplied)));
    resources.fill_mipmaps(encoder, &view);
    view
}

impl SpritePass {
    pub fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, Draw { resources, scene, .. }: &Draw) {
        self.0.retain(|_, (image, _)| Arc::strong_count(image) > 1);
        for Sprite { image, .. } in &scene.sprites {
            let bound = || (image.clone(), resources.bind(&[&upload(resources, encoder, image)], false));
            self.0.entry(Arc::as_ptr(image).addr()).or_insert_with(bound);
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, Draw { resources, scene, target, .. }: &Draw) {
        let sprites = &scene.sprites;
        if sprites.is_empty() {
            return;
        }
        let instance = |Sprite { centre, extent, rotation, opacity, .. }: &Sprite| {
            [centre.x, centre.y, extent.x, extent.y, *rotation, *opacity, 0.0, 0.0]
        };
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let spec = PipelineSpec { inputs: 2, blend, ..target.instanced(SHADER, "quad", "shade_quad") };
        resources.set_instances(pass, &spec, &Vec::from_iter(sprites.iter().map(instance)));
        let mut first = 0;
        for alike in sprites.chunk_by(|a, b| Arc::ptr_eq(&a.image, &b.image)) {
            pass.set_bind_group(0, &self.0[&Arc::as_ptr(&alike[0].image).addr()].1, &[]);
            pass.draw(0..6, first..first + alike.len() as u32);
            first += alike.len() as u32;
        }
    }
}
