//! Writes PNG files a row at a time, so that a picture never has to be in memory whole.
//!
//! The `png` crate filters and compresses the rows. The pixels of a file are the same everywhere, but its compressed
//! bytes depend on that crate's version, and on which deflate library `flate2` was built with.

use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc;

use png::{BitDepth, ColorType, DeflateCompression, Encoder, Filter};

use super::Options;
use crate::art::Image;
use crate::base::Result;

/// A picture with more bytes of pixels than this is compressed more quickly, and less. Otherwise writing a layer
/// would take longer than making it did.
const LARGE_BYTES: u64 = 16 << 20;
/// The most compressed bytes in one of the file's chunks.
const CHUNK_BYTES: usize = 1 << 16;
/// About how many bytes of rows are handed to the compressing thread at once.
const BATCH_BYTES: usize = 1 << 19;

/// The channels of a pixel, and the bits in each channel.
type PixelFormat = (ColorType, BitDepth);

/// Red, green and blue, with a byte for each.
pub const RGB: PixelFormat = (ColorType::Rgb, BitDepth::Eight);

/// Sends the bytes that are written to it to another thread. It lets the encoder run on a worker, while the file
/// stays with the caller, whose thread need not be able to share it.
struct ChannelWriter(mpsc::Sender<Vec<u8>>);

impl Write for ChannelWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(bytes.to_vec()).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The filter and the compression for a picture. Each pair was measured on heightmaps, normal maps and drawn maps.
fn compression_for([width, height]: [u32; 2], (colour, depth): PixelFormat) -> (Filter, DeflateCompression) {
    let bits_per_pixel = colour.samples() as u64 * depth as u64;
    let bytes = u64::from(width) * u64::from(height) * bits_per_pixel / 8;
    if bytes <= LARGE_BYTES {
        // Higher levels take up to twice as long, and save a few hundredths on all but drawn maps.
        (Filter::Adaptive, DeflateCompression::Level(3))
    } else if depth == BitDepth::Sixteen {
        // The low bytes of heights are close to noise, so a search for repeats finds little.
        (Filter::Adaptive, DeflateCompression::FdeflateUltraFast)
    } else {
        (Filter::Up, DeflateCompression::Level(2))
    }
}

/// Replaces the contents of `batch` with the next rows, joined. It is left empty if there are no more.
fn fill_batch(batch: &mut Vec<u8>, rows: &mut impl Iterator<Item = impl AsRef<[u8]>>) {
    batch.clear();
    while batch.len() < BATCH_BYTES
        && let Some(row) = rows.next()
    {
        batch.extend_from_slice(row.as_ref());
    }
}

/// Writes a PNG from its rows, top first. `text` is the keyword and the value of a text chunk. `palette` is used
/// only if the pixels are indexed.
pub fn write_with(
    text: Option<(&str, String)>,
    palette: &[[u8; 3]],
    mut out: impl Write,
    [width, height]: [u32; 2],
    (colour, depth): PixelFormat,
    rows: impl Iterator<Item = impl AsRef<[u8]>>,
) -> io::Result<()> {
    let (sender, encoded) = mpsc::channel();
    let mut write_encoded = || encoded.try_iter().try_for_each(|bytes: Vec<u8>| out.write_all(&bytes));

    let mut encoder = Encoder::new(ChannelWriter(sender), width, height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    let (filter, compression) = compression_for([width, height], (colour, depth));
    encoder.set_deflate_compression(compression);
    encoder.set_filter(filter);
    if colour == ColorType::Indexed {
        encoder.set_palette(palette.as_flattened());
    }
    if let Some((keyword, value)) = text {
        encoder.add_text_chunk(keyword.into(), value)?;
    }
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(CHUNK_BYTES)?;

    // A deflate stream cannot be split, so a worker compresses one batch while this thread makes the next.
    let mut rows = rows.fuse();
    let mut batch = Vec::new();
    let mut next_batch = Vec::new();
    fill_batch(&mut batch, &mut rows);
    while !batch.is_empty() {
        let mut compressed = Ok(());
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| compressed = stream.write_all(&batch));
            fill_batch(&mut next_batch, &mut rows);
        });
        compressed?;
        write_encoded()?;
        std::mem::swap(&mut batch, &mut next_batch);
    }
    stream.finish()?;
    writer.finish()?;
    write_encoded()?;
    out.flush()
}

/// Writes a PNG that has no palette and no text, from its rows.
pub fn write(
    out: impl Write,
    size: [u32; 2],
    format: PixelFormat,
    rows: impl Iterator<Item = impl AsRef<[u8]>>,
) -> io::Result<()> {
    write_with(None, &[], out, size, format, rows)
}

/// Writes a PNG whose rows have one byte for each pixel, which is an index into `palette`.
pub fn write_indexed(
    out: impl Write,
    size: [u32; 2],
    palette: &[[u8; 3]],
    rows: impl Iterator<Item = Vec<u8>>,
) -> io::Result<()> {
    write_with(None, palette, out, size, (ColorType::Indexed, BitDepth::Eight), rows)
}

/// Saves an opaque picture as the PNG file at `path`.
pub(crate) fn save_rgb(path: &Path, size: [u32; 2], pixels: &[[u8; 3]], options: &Options) -> Result<()> {
    options.files.write(path, &options.monitor, |out| write_rgb(out, size, pixels))
}

/// Writes an opaque picture, whose pixels are in rows from the top left.
pub fn write_rgb(out: impl Write, size: [u32; 2], pixels: &[[u8; 3]]) -> io::Result<()> {
    write(out, size, RGB, pixels.as_flattened().chunks_exact(3 * size[0] as usize))
}

/// Writes a picture with opacity. `text` is the keyword and the value of a text chunk.
pub fn write_image(out: impl Write, image: &Image, text: Option<(&str, String)>) -> io::Result<()> {
    let rows = image.pixels.chunks_exact(image.size[0] as usize).map(<[_]>::as_flattened);
    write_with(text, &[], out, image.size, (ColorType::Rgba, BitDepth::Eight), rows)
}
