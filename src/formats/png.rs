//! PNG, a row at a time.

use std::io::{self, Write};
use std::path::Path;

use png::{BitDepth, ColorType, Encoder};

use super::Options;
use crate::art::Image;
use crate::base::Result;

/// Past this many bytes, the better compression would take longer than making the layer did.
const LARGE: u64 = 16 << 20;

pub const RGB: (ColorType, BitDepth) = (ColorType::Rgb, BitDepth::Eight);

fn encoder<W: Write>(
    out: W,
    [width, height]: [u32; 2],
    (colour, depth): (ColorType, BitDepth),
) -> Encoder<'static, W> {
    let mut encoder = Encoder::new(out, width, height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if u64::from(width) * u64::from(height) * colour.samples() as u64 * depth as u64 > 8 * LARGE {
        encoder.set_deflate_compression(png::DeflateCompression::Level(1));
    }
    encoder
}

fn finish(encoder: Encoder<impl Write>, rows: impl Iterator<Item = impl AsRef<[u8]>>) -> io::Result<()> {
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    rows.into_iter().try_for_each(|row| stream.write_all(row.as_ref()))?;
    stream.finish()?;
    Ok(writer.finish()?)
}

pub fn write(
    out: impl Write,
    size: [u32; 2],
    format: (ColorType, BitDepth),
    rows: impl Iterator<Item = impl AsRef<[u8]>>,
) -> io::Result<()> {
    finish(encoder(out, size, format), rows)
}

pub(crate) fn save_rgb(path: &Path, size: [u32; 2], pixels: &[[u8; 3]], options: &Options) -> Result<()> {
    options.files.write(path, &options.monitor, |out| {
        write(out, size, RGB, pixels.as_flattened().chunks_exact(3 * size[0] as usize))
    })
}

/// `text` is a keyword and its value.
pub fn write_image(out: impl Write, image: &Image, text: Option<(&str, String)>) -> io::Result<()> {
    let mut encoder = encoder(out, image.size, (ColorType::Rgba, BitDepth::Eight));
    text.map_or(Ok(()), |(keyword, value)| encoder.add_text_chunk(keyword.into(), value))?;
    finish(encoder, image.pixels.chunks_exact(image.size[0] as usize).map(<[_]>::as_flattened))
}
