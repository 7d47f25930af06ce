//! The relief pyramid and the light map: summaries of a layer, remade on the GPU when it changes.

use wgpu::{TextureFormat, TextureView};

use super::Draw;
use super::resources::{PipelineSpec, Resources, mip_level, mipmapped, size_of_view, texture_of};
use super::scene::Ground;
use crate::base::{Result, Size, runs};
use crate::compute::{Shader, shader};

const SHADER: Shader = shader!("render/relief");
/// Finer detail than this comes straight from the layer.
const MAX_RELIEF_SIDE: u32 = 2049;
/// Of the map of shadows, without the fine effects. With them it is up to as wide as the picture.
const LEAST_LIGHT_SIDE: u32 = 513;
/// Smaller blocks of cells would cost more to keep up, each generation, than to count at each pixel.
const MIN_CELLS_BLOCK: u32 = 4;

/// Cells along each side of a texel of the pyramid's base.
pub fn block(size: Size, cells: bool) -> u32 {
    let least = if cells { MIN_CELLS_BLOCK } else { 1 };
    size.width.max(size.height).div_ceil(MAX_RELIEF_SIDE).next_power_of_two().max(least)
}

pub fn texels(size: Size, cells: bool) -> [u32; 2] {
    [size.width, size.height].map(|side| side.div_ceil(block(size, cells)))
}

/// Fills a texture from a field's buffer, with a texel for each `block`, and then its mipmaps.
pub fn summarise(
    encoder: &mut wgpu::CommandEncoder,
    resources: &Resources,
    spec: PipelineSpec,
    field: &Ground,
    block: u32,
    texture: &TextureView,
) -> Result<()> {
    let [width, height] = size_of_view(texture);
    let mut pass = resources.pass(encoder, spec.fragment, &mip_level(texture, 0), None, &[]);
    pass.set_pipeline(&resources.pipeline(&spec.switch("CELLS", field.cells)));
    for (top, count) in runs(height, field.band_rows(block)? / block) {
        resources.show_rows(&mut pass, &field.plane, &(top * block..(top + count) * block), block);
        pass.set_scissor_rect(0, top, width, count);
        pass.draw(0..3, 0..1);
    }
    drop(pass);
    resources.fill_mipmaps(encoder, texture);
    Ok(())
}

pub struct ReliefPass {
    pub pyramid: TextureView,
    pub light: TextureView,
    made_from: Option<Sources>,
}

/// The ground's version and size, the frame's numbers that the textures depend on, the light's side and its fineness.
type Sources = (Option<u64>, Size, [f32; 7], u32, bool);

impl ReliefPass {
    pub fn new(resources: &Resources) -> Self {
        Self { pyramid: resources.blank.clone(), light: resources.blank.clone(), made_from: None }
    }

    pub fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, draw: &Draw) -> Result<()> {
        let Draw { resources, scene, frame, quality, .. } = draw;
        let Some(ground) = &scene.ground else { return Ok(()) };
        let reads_bits_alone = scene.view.flat && ground.cells && frame.detail_levels(true) > 0;
        let light_side = if quality.is_fine { scene.pixels[0].next_power_of_two() / 2 + 1 } else { 0 }
            .max(LEAST_LIGHT_SIDE);
        let top = frame.relief.x + frame.relief.y;
        let numbers =
            [frame.height_scale, frame.datum, frame.sea, top, frame.sun.x, frame.sun.y, frame.sun.z];
        let wanted = Some((ground.version, ground.size, numbers, light_side, quality.is_fine));
        if reads_bits_alone || self.made_from == wanted {
            return Ok(());
        }
        let gpu = &resources.gpu;
        let block = frame.block;
        let texels = texels(ground.size, ground.cells);
        if self.made_from.is_none() || size_of_view(&self.pyramid) != texels {
            self.pyramid = mipmapped(gpu, "relief", texels, TextureFormat::Rgba16Float);
        }
        let light_texels = texels.map(|side| side.div_ceil(texels[0].max(texels[1]).div_ceil(light_side)));
        if self.made_from.is_none() || size_of_view(&self.light) != light_texels {
            self.light = texture_of(gpu, "light", light_texels, TextureFormat::Rg8Unorm, 1, 1);
        }

        let spec = PipelineSpec::filling(SHADER, "summarise", TextureFormat::Rgba16Float);
        summarise(encoder, resources, spec, ground, block, &self.pyramid)?;
        if !ground.cells {
            let spec = PipelineSpec::filling(SHADER, "illuminate", TextureFormat::Rg8Unorm)
                .switch("FINE", quality.is_fine);
            resources.fill(encoder, &spec, &[&self.pyramid], &self.light);
        }
        self.made_from = wanted;
        Ok(())
    }
}
