//! The relief pyramid and the light map: summaries of a layer, remade on the GPU when it changes.

use wgpu::{TextureFormat, TextureView};

use super::painter::{Brush, Painter, Target, mip_level, mipmapped, size_of_view, texture_of};
use super::source::Source;
use crate::gpu::{Shader, shader};
use crate::kernels::runs;
use crate::{Result, Size};

pub const SHADER: Shader = shader!("render/relief", "common/frame", "common/ground");
/// Finer detail than this comes straight from the layer.
const MAX_RELIEF_SIDE: u32 = 2049;
const MAX_LIGHT_SIDE: u32 = 513;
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

pub struct Relief {
    pub pyramid: TextureView,
    pub light: TextureView,
    /// The source's revision, and the other numbers that the textures depend on.
    made_from: Option<(u64, bool, [f32; 3])>,
}

impl Relief {
    pub fn new(painter: &Painter) -> Self {
        Self { pyramid: painter.blank.clone(), light: painter.blank.clone(), made_from: None }
    }

    pub fn update(
        &mut self,
        painter: &Painter,
        encoder: &mut wgpu::CommandEncoder,
        source: &Source,
        heights: [f32; 3],
    ) -> Result<()> {
        let wanted = Some((source.revision, source.cells, heights));
        if self.made_from == wanted {
            return Ok(());
        }
        let (gpu, block, texels) =
            (&painter.gpu, block(source.size, source.cells), texels(source.size, source.cells));
        if self.made_from.is_none() || size_of_view(&self.pyramid) != texels {
            self.pyramid = mipmapped(gpu, texels, TextureFormat::Rgba16Float);
            let shrink = texels[0].max(texels[1]).div_ceil(MAX_LIGHT_SIDE);
            self.light =
                texture_of(gpu, texels.map(|side| side.div_ceil(shrink)), TextureFormat::Rg8Unorm, 1, 1);
        }

        let base = mip_level(&self.pyramid, 0);
        let mut pass = painter.pass(encoder, Target::plain(&base), &[]);
        let brush =
            Brush::filling(SHADER, "summarise", TextureFormat::Rgba16Float).switch("CELLS", source.cells);
        pass.set_pipeline(&painter.pipeline(&brush));
        for (top, count) in runs(texels[1], source.band_rows(gpu, block)? / block) {
            painter.show_rows(&mut pass, &source.plane, &(top * block..(top + count) * block), block);
            pass.set_scissor_rect(0, top, texels[0], count);
            pass.draw(0..3, 0..1);
        }
        drop(pass);
        painter.fill_mipmaps(encoder, &self.pyramid);
        if !source.cells {
            painter.fill(
                encoder,
                &Brush::filling(SHADER, "illuminate", TextureFormat::Rg8Unorm),
                &[&self.pyramid],
                &self.light,
                0,
            );
        }
        self.made_from = wanted;
        Ok(())
    }
}
