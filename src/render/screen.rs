//! The passes that shade every pixel: the sky behind the scene, and the edges that can be shown in its place.

use wgpu::TextureView;

use super::Draw;
use super::resources::{FILTERS, PipelineSpec};
use crate::compute::{Shader, shader};

/// As in `sky.wgsl`.
const SQUARES: u32 = 40;

pub struct SkyPass;

impl SkyPass {
    pub const SHADER: Shader = shader!("render/sky");

    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        Draw { resources, target, quality, bounds, scene, .. }: &Draw,
    ) {
        let is_smooth =
            !quality.is_fine && bounds.sea.is_none() && !scene.view.flat && scene.dungeon.is_none();
        let grid = PipelineSpec { vertex: "sky_corner", fragment: "smooth_sky", ..target.clone() };
        pass.set_pipeline(&resources.pipeline(if is_smooth { &grid } else { target }));
        pass.draw(0..if is_smooth { 6 * SQUARES * SQUARES } else { 3 }, 0..1);
    }
}

pub struct EdgePass {
    /// What the scene is drawn on first.
    pub input: TextureView,
}

impl EdgePass {
    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder, draw: &Draw, output: &TextureView) {
        let spec = PipelineSpec::filling(FILTERS, "edges", draw.target.format);
        draw.resources.fill(encoder, &spec, &[&self.input], output);
    }
}
