//! Draws an asteroid level's sprites, each as a turned quad.

use std::collections::HashMap;
use std::sync::Arc;

use super::DrawContext;
use super::resources::PipelineSpec;
use crate::art::{Image, Sprite};
use crate::compute::{Shader, shader};

const SHADER: Shader = shader!("render/sprites");

/// An image that is on the GPU.
struct Uploaded {
    /// The image is held so that no other can take its address.
    image: Arc<Image>,
    bindings: wgpu::BindGroup,
}

#[derive(Default)]
pub struct SpritePass {
    /// The images that are in use, by their addresses.
    images: HashMap<usize, Uploaded>,
}

fn address(image: &Arc<Image>) -> usize {
    Arc::as_ptr(image).addr()
}

impl SpritePass {
    /// Uploads the images that are new, and frees those that nothing else holds any longer.
    pub fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, context: &DrawContext) {
        let DrawContext { resources, scene, .. } = context;
        self.images.retain(|_, uploaded| Arc::strong_count(&uploaded.image) > 1);
        for Sprite { image, .. } in &scene.sprites {
            self.images.entry(address(image)).or_insert_with(|| {
                let texture = resources.upload_image(encoder, image);
                let is_coarse = false;
                Uploaded { image: image.clone(), bindings: resources.frame_bindings(&[&texture], is_coarse) }
            });
        }
    }

    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        DrawContext { resources, scene, target, .. }: &DrawContext,
    ) {
        let sprites = &scene.sprites;
        if sprites.is_empty() {
            return;
        }
        // An instance is two vectors of four floats, of which the last two are padding.
        let instance = |Sprite { centre, extent, rotation, opacity, .. }: &Sprite| {
            [centre.x, centre.y, extent.x, extent.y, *rotation, *opacity, 0.0, 0.0]
        };
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let spec =
            PipelineSpec { instance_inputs: 2, blend, ..target.instanced(SHADER, "quad", "shade_quad") };
        resources.set_instances(pass, &spec, &Vec::from_iter(sprites.iter().map(instance)));
        let mut first = 0;
        for alike in sprites.chunk_by(|a, b| Arc::ptr_eq(&a.image, &b.image)) {
            pass.set_bind_group(0, &self.images[&address(&alike[0].image)].bindings, &[]);
            pass.draw(0..6, first..first + alike.len() as u32);
            first += alike.len() as u32;
        }
    }
}
