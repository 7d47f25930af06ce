//! The passes that shade every pixel: the sky behind the scene, and the edges that can be shown in its place.

use wgpu::TextureView;

use super::DrawContext;
use super::resources::{FILTERS, PipelineSpec, new_texture, texture_size};
use crate::compute::{Shader, shader, wgsl_constant};

pub const SKY_SHADER: Shader = shader!("render/sky");
/// The squares along each side of the picture, in the grid that a plain sky is drawn as.
const SKY_SQUARES: u32 = wgsl_constant!("render/sky", SKY_SQUARES) as u32;

/// Draws the sky wherever nothing nearer has been drawn.
pub fn draw_sky(pass: &mut wgpu::RenderPass, context: &DrawContext) {
    let DrawContext { resources, target, quality, bounds, scene, .. } = context;
    // With no clouds and no sea, the sky changes slowly enough to be shaded only at the corners of a grid.
    let is_plain = !quality.is_fine && bounds.sea.is_none() && !scene.view.flat && scene.dungeon.is_none();
    if is_plain {
        let grid = PipelineSpec { vertex: "sky_corner", fragment: "smooth_sky", ..target.clone() };
        resources.set_pipeline(pass, &grid);
        pass.draw(0..6 * SKY_SQUARES * SKY_SQUARES, 0..1);
    } else {
        resources.set_pipeline(pass, target);
        pass.draw(0..3, 0..1);
    }
}

/// Replaces the picture with its edges, if the view asks for that.
#[derive(Default)]
pub struct EdgePass {
    /// The texture that the scene is drawn on first. It is `None` unless the view shows edges.
    input: Option<TextureView>,
}

impl EdgePass {
    /// The texture of this size that the scene must be drawn on in place of the output, if the view shows edges.
    pub fn prepare(&mut self, context: &DrawContext, size: [u32; 2]) -> Option<TextureView> {
        let DrawContext { resources, scene, target, .. } = context;
        if !scene.view.edges {
            self.input = None;
        } else if self.input.as_ref().is_none_or(|old| texture_size(old) != size) {
            self.input = Some(new_texture(&resources.gpu, "before edges", size, target.format, 1, 1));
        }
        self.input.clone()
    }

    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder, context: &DrawContext, output: &TextureView) {
        if let Some(input) = &self.input {
            let spec = PipelineSpec::filling(FILTERS, "edges", context.target.format);
            context.resources.fill(encoder, &spec, &[input], output);
        }
    }
}
