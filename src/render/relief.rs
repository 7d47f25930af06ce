//! Two summaries of the ground, which are made again on the GPU when it changes.
//!
//! The *relief pyramid* is a texture with mipmaps that holds the ground's slope and height, or the density of live
//! cells. A texel of its base stands for a square *block* of cells. The *light map* holds how much of the sun and
//! of the sky each place can see.

use glam::Vec3;
use wgpu::{TextureFormat, TextureView};

use super::DrawContext;
use super::gpu_field::GpuField;
use super::resources::{PipelineSpec, Resources, mip_level, mipmapped, new_texture, texture_size};
use crate::base::{Result, Size, batches};
use crate::compute::{Shader, shader};

const SHADER: Shader = shader!("render/relief");
/// The most texels along a side of the pyramid's base. Finer detail comes straight from the field.
const MAX_RELIEF_SIDE: u32 = 2049;
/// The most texels along a side of the light map, without the fine effects. With them it grows with the picture's
/// width.
const MIN_LIGHT_SIDE: u32 = 513;
/// The side of the smallest block of live and dead cells. Smaller blocks would cost more to keep up in each
/// generation than to count at each pixel.
const MIN_CELLS_BLOCK: u32 = 4;

/// The cells along each side of a block, for a grid of this size.
pub fn block_side(size: Size, is_cells: bool) -> u32 {
    let least = if is_cells { MIN_CELLS_BLOCK } else { 1 };
    size.width.max(size.height).div_ceil(MAX_RELIEF_SIDE).next_power_of_two().max(least)
}

/// The width and the height of the pyramid's base, in texels.
pub fn base_size(size: Size, is_cells: bool) -> [u32; 2] {
    [size.width, size.height].map(|side| side.div_ceil(block_side(size, is_cells)))
}

/// Fills a texture from a field's buffer, with a texel for each square of `block` cells a side, and then fills its
/// mipmaps.
pub fn summarise(
    encoder: &mut wgpu::CommandEncoder,
    resources: &Resources,
    spec: PipelineSpec,
    field: &GpuField,
    block: u32,
    texture: &TextureView,
) -> Result<()> {
    let [width, height] = texture_size(texture);
    let mut pass = resources.pass(encoder, spec.fragment, &mip_level(texture, 0), None, &[]);
    resources.set_pipeline(&mut pass, &spec.switch("CELLS", field.is_cells));
    for (top, count) in batches(height, field.band_rows(block)? / block) {
        resources.bind_rows(&mut pass, &field.gpu_grid, &(top * block..(top + count) * block), block);
        pass.set_scissor_rect(0, top, width, count);
        pass.draw(0..3, 0..1);
    }
    drop(pass);
    resources.fill_mipmaps(encoder, texture);
    Ok(())
}

/// Keeps the relief pyramid and the light map.
pub struct ReliefPass {
    pub pyramid: TextureView,
    pub light: TextureView,
    made_from: Option<Sources>,
}

/// All that the two textures depend on.
#[derive(PartialEq)]
struct Sources {
    version: Option<u64>,
    size: Size,
    height_scale: f32,
    datum: f32,
    sea: f32,
    /// The height of the highest ground or water, in world units.
    top: f32,
    sun: Vec3,
    /// The most texels along a side of the light map.
    light_side: u32,
    is_fine: bool,
}

impl ReliefPass {
    pub fn new(resources: &Resources) -> Self {
        Self { pyramid: resources.blank.clone(), light: resources.blank.clone(), made_from: None }
    }

    /// Brings both textures up to date with the scene's ground.
    pub fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, context: &DrawContext) -> Result<()> {
        let DrawContext { resources, scene, frame, quality, .. } = context;
        let Some(ground) = &scene.ground else { return Ok(()) };
        // Up close, the flat view of cells reads their bits and needs no summary.
        let reads_bits_alone = scene.view.flat && ground.is_cells && frame.detail_levels(true) > 0;
        let mut light_side = MIN_LIGHT_SIDE;
        if quality.is_fine {
            light_side = light_side.max(scene.pixels[0].next_power_of_two() / 2 + 1);
        }
        let wanted = Some(Sources {
            version: ground.version,
            size: ground.size,
            height_scale: frame.height_scale,
            datum: frame.datum,
            sea: frame.sea,
            top: frame.relief.x + frame.relief.y,
            sun: frame.sun,
            light_side,
            is_fine: quality.is_fine,
        });
        if reads_bits_alone || self.made_from == wanted {
            return Ok(());
        }
        let gpu = &resources.gpu;
        let block = frame.block;
        let texels = base_size(ground.size, ground.is_cells);
        if self.made_from.is_none() || texture_size(&self.pyramid) != texels {
            self.pyramid = mipmapped(gpu, "relief", texels, TextureFormat::Rgba16Float);
        }
        let light_texels = texels.map(|side| side.div_ceil(texels[0].max(texels[1]).div_ceil(light_side)));
        if self.made_from.is_none() || texture_size(&self.light) != light_texels {
            self.light = new_texture(gpu, "light", light_texels, TextureFormat::Rg8Unorm, 1, 1);
        }

        let spec = PipelineSpec::filling(SHADER, "summarise", TextureFormat::Rgba16Float);
        summarise(encoder, resources, spec, ground, block, &self.pyramid)?;
        if !ground.is_cells {
            let spec = PipelineSpec::filling(SHADER, "illuminate", TextureFormat::Rg8Unorm)
                .switch("FINE", quality.is_fine);
            resources.fill(encoder, &spec, &[&self.pyramid], &self.light);
        }
        self.made_from = wanted;
        Ok(())
    }
}
