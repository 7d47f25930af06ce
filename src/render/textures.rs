//! A user's own pictures of grass, slope and rock.

use std::path::Path;
use std::sync::Arc;

use wgpu::TextureFormat;

use super::Renderer;
use super::resources::mipmapped;
use crate::art::Image;
use crate::base::{Cause, Error, Files, Result, files};

/// The most pixels along a side of a picture. It is the limit on a texture's side that every adapter allows.
const MAX_SIDE: u32 = 8192;

/// Three pictures that tile, for gentle, sloping and steep ground.
#[derive(Clone)]
pub struct Textures(Arc<[Image; 3]>);

/// Reads a PNG of any colour type as an opaque image.
fn read_png(files: &Files, path: &Path) -> Result<Image> {
    let unreadable = |error| {
        Error::input(format!("{} is not a PNG that can be read: {error}", path.display())).about_file(path)
    };
    let mut decoder = png::Decoder::new(std::io::Cursor::new(files.read(path, files::MAX_INPUT_BYTES)?));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let (width, height) = reader.info().size();
    if width.max(height) > MAX_SIDE {
        let message =
            format!("{} is {width}x{height}, and a texture's side can be at most {MAX_SIDE}", path.display());
        return Err(Error::input(message).because(Cause::OverLimit).about_file(path));
    }
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let channels = reader.next_frame(&mut samples).map_err(unreadable)?.color_type.samples();
    let texel = |pixel: &[u8]| {
        if channels < 3 { [pixel[0], pixel[0], pixel[0], 255] } else { [pixel[0], pixel[1], pixel[2], 255] }
    };
    Ok(Image { size: [width, height], pixels: samples.chunks_exact(channels).map(texel).collect() })
}

impl Textures {
    pub(super) fn read(files: &Files, [grass, slope, rock]: [&Path; 3]) -> Result<Self> {
        Ok(Self([read_png(files, grass)?, read_png(files, slope)?, read_png(files, rock)?].into()))
    }
}

impl Renderer {
    /// Draws the materials `grass`, `slope` and `rock` with these, in place of their colours.
    pub fn use_textures(&mut self, textures: &Textures) -> Result<()> {
        let mut encoder = self.resources.gpu.encoder("textures");
        let upload = |Image { size, pixels }: &Image| {
            let texture = mipmapped(&self.resources.gpu, "material", *size, TextureFormat::Rgba8UnormSrgb);
            self.resources.write(&texture, pixels.as_flattened());
            self.resources.fill_mipmaps(&mut encoder, &texture);
            texture
        };
        self.textures = textures.0.iter().map(upload).collect();
        self.scenes.land.is_textured = true;
        self.resources.gpu.submit(encoder)
    }
}
