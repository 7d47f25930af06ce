//! Draws one frame with no window, and reads its pixels back.

use wgpu::TextureFormat;

use super::resources::new_texture;
use super::{Guides, Quality, Renderer, View};
use crate::base::Result;
use crate::compute::Gpu;
use crate::compute::gpu::Readback;
use crate::formats::check_resolution;
use crate::world::World;

/// A picture of a world, as the viewer would show it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// Red, green and blue, in sRGB, in rows from the top.
    pub pixels: Vec<[u8; 3]>,
}

impl Renderer {
    /// A renderer for [`Renderer::picture`]. Worlds that it draws must be on `gpu` or on the CPU.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Self::for_target(gpu, TextureFormat::Rgba8Unorm, Quality::BEST)
    }

    /// Draws a world, `size` pixels wide and high, and waits for the pixels.
    pub(crate) async fn picture_async(
        &mut self,
        world: &World,
        view: &View,
        size: [u32; 2],
        guides: &Guides<'_>,
    ) -> Result<Picture> {
        check_resolution(size)?;
        let gpu = &self.resources.gpu.clone();
        let target = new_texture(gpu, "picture", size, self.format, 1, 1);
        self.scenes.measure(world, guides).await?;
        let scene = self.scenes.build(world, view, size, guides).await?;
        gpu.submit(self.draw(&scene, &target, [0, 0])?)?;

        let row_bytes = (4 * size[0]).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let readback = Readback::start(gpu, u64::from(row_bytes) * u64::from(size[1]), |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
            let texture = target.texture();
            let to = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
        })?;
        let bytes = readback.wait().await?;
        let pixels =
            bytes.chunks_exact(row_bytes as usize).flat_map(|row| row.chunks_exact(4).take(size[0] as usize));
        Ok(Picture { size, pixels: pixels.map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect() })
    }
}
