//! PNG, a row at a time.

use std::io::{self, Write};
use std::path::Path;

use png::{BitDepth, ColorType};

use super::Options;
use crate::base::Result;

/// Past this many bytes, the better compression would take longer than making the layer did.
const LARGE: u64 = 16 << 20;

pub const RGB: (ColorType, BitDepth) = (ColorType::Rgb, BitDepth::Eight);

pub fn write(
    out: impl Write,
    [width, height]: [u32; 2],
    (colour, depth): (ColorType, BitDepth),
    rows: impl Iterator<Item = impl AsRef<[u8]>>,
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if u64::from(width) * u64::from(height) * colour.samples() as u64 * depth as u64 > 8 * LARGE {
        encoder.set_deflate_compression(png::DeflateCompression::Level(1));
    }
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    rows.into_iter().try_for_each(|row| stream.write_all(row.as_ref()))?;
    stream.finish()?;
    Ok(writer.finish()?)
}

pub(crate) fn save_rgb(path: &Path, size: [u32; 2], pixels: &[[u8; 3]], options: &Options) -> Result<()> {
    options.write(path, |out| write(out, size, RGB, pixels.as_flattened().chunks_exact(3 * size[0] as usize)))
}

pub fn save_image(image: &crate::art::Image, path: &Path, options: &Options) -> Result<()> {
    let rows = image.pixels.chunks_exact(image.size[0] as usize).map(<[_]>::as_flattened);
    options.write(path, |out| write(out, image.size, (ColorType::Rgba, BitDepth::Eight), rows))
}
