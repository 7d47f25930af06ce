//! PNG, a row at a time.
//!
//! Rows are filtered and compressed here, as the first release's were. The png crate compresses with whichever
//! backend any other crate has asked of flate2, and each gives a file other bytes.

use std::io::{self, Write};
use std::path::Path;

use miniz_oxide::deflate::{core::CompressorOxide, stream::deflate};
use miniz_oxide::{DataFormat, MZFlush};
use png::{BitDepth, ColorType, Encoder, chunk::IDAT};

use super::Options;
use crate::art::Image;
use crate::base::Result;

/// Past this many bytes, the better compression would take longer than making the layer did.
const LARGE: u64 = 16 << 20;
const CHUNK_BYTES: usize = 1 << 16;
/// The compressor pauses when it has filled this many bytes, which moves its matches.
const BLOCK_BYTES: usize = 1 << 15;
const BATCH_BYTES: usize = 1 << 19;

type PixelFormat = (ColorType, BitDepth);

pub const RGB: PixelFormat = (ColorType::Rgb, BitDepth::Eight);

fn paeth(left: u8, up: u8, corner: u8) -> u8 {
    let [left, up, corner] = [left, up, corner].map(i16::from);
    let [to_left, to_up, to_corner] = [up - corner, left - corner, left + up - 2 * corner].map(i16::abs);
    let other = if to_up <= to_corner { up } else { corner };
    (if to_left <= to_up.min(to_corner) { left } else { other }) as u8
}

/// Each byte less what `predict` makes of its neighbours. Both rows start with a pixel of zeros, `step` bytes long.
fn residuals([above, row]: [&[u8]; 2], step: usize, predict: impl Fn(u8, u8, u8) -> u8) -> Vec<u8> {
    let neighbours = row.iter().zip(&above[step..]).zip(above);
    let less = |(byte, ((left, up), corner)): (&u8, ((&u8, &u8), &u8))| {
        byte.wrapping_sub(predict(*left, *up, *corner))
    };
    row[step..].iter().zip(neighbours).map(less).collect()
}

/// The filter whose residuals are least, and those. A tie goes to the later, unless they are all 0.
fn filtered(rows: [&[u8]; 2], step: usize) -> (u8, Vec<u8>) {
    let mut best = (u32::MAX, 0, Vec::new());
    for filter in [2, 1, 3, 4] {
        let bytes = match filter {
            _ if best.0 == 0 => break,
            1 => residuals(rows, step, |left, _, _| left),
            2 => residuals(rows, step, |_, up, _| up),
            3 => residuals(rows, step, |left, up, _| left.midpoint(up)),
            _ => residuals(rows, step, paeth),
        };
        let cost = bytes.iter().map(|byte| u32::from((*byte as i8).unsigned_abs())).sum();
        if cost <= best.0 {
            best = (cost, filter, bytes);
        }
    }
    (best.1, best.2)
}

struct Compressor {
    state: Box<CompressorOxide>,
    block: Vec<u8>,
    done: Vec<u8>,
}

impl Compressor {
    fn take(&mut self, mut bytes: &[u8], flush: MZFlush) {
        loop {
            let taken = deflate(&mut self.state, bytes, &mut self.block, flush);
            bytes = &bytes[taken.bytes_consumed..];
            self.done.extend_from_slice(&self.block[..taken.bytes_written]);
            let is_done =
                if flush == MZFlush::None { bytes.is_empty() } else { taken.bytes_written < BLOCK_BYTES };
            if is_done {
                return;
            }
        }
    }
}

/// `text` is a keyword and its value.
pub fn write_with(
    text: Option<(&str, String)>,
    palette: &[[u8; 3]],
    out: impl Write,
    [width, height]: [u32; 2],
    (colour, depth): PixelFormat,
    rows: impl Iterator<Item = impl AsRef<[u8]>>,
) -> io::Result<()> {
    let mut encoder = Encoder::new(out, width, height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(palette.as_flattened());
    }
    text.map_or(Ok(()), |(keyword, value)| encoder.add_text_chunk(keyword.into(), value))?;
    let mut writer = encoder.write_header()?;

    let bits = colour.samples() * depth as usize;
    let is_large = u64::from(width) * u64::from(height) * bits as u64 > 8 * LARGE;
    let mut compressor = Compressor { state: Box::default(), block: vec![0; BLOCK_BYTES], done: Vec::new() };
    compressor.state.set_format_and_level(DataFormat::Zlib, if is_large { 1 } else { 6 });
    let step = bits.div_ceil(8);
    let mut above = vec![0; step + (width as usize * bits).div_ceil(8)];
    let batch = BATCH_BYTES.div_ceil(above.len());
    let mut rows = rows.map(|row| {
        let row = [&above[..step], row.as_ref()].concat();
        let found = filtered([&above, &row], step);
        above = row;
        found
    });
    // The stream cannot be split, so one thread compresses some rows while this one filters the next.
    let mut ready = Vec::from_iter(rows.by_ref().take(batch));
    while !ready.is_empty() {
        ready = rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                for (filter, bytes) in &ready {
                    compressor.take(&[*filter], MZFlush::None);
                    compressor.take(bytes, MZFlush::None);
                }
            });
            Vec::from_iter(rows.by_ref().take(batch))
        });
        let whole = compressor.done.len() / CHUNK_BYTES * CHUNK_BYTES;
        let chunks = compressor.done.drain(..whole);
        chunks.as_slice().chunks(CHUNK_BYTES).try_for_each(|chunk| writer.write_chunk(IDAT, chunk))?;
    }
    for flush in [MZFlush::Sync, MZFlush::Finish] {
        compressor.take(&[], flush);
        std::mem::take(&mut compressor.done)
            .chunks(CHUNK_BYTES)
            .try_for_each(|chunk| writer.write_chunk(IDAT, chunk))?;
    }
    Ok(writer.finish()?)
}

pub fn write(
    out: impl Write,
    size: [u32; 2],
    format: PixelFormat,
    rows: impl Iterator<Item = impl AsRef<[u8]>>,
) -> io::Result<()> {
    write_with(None, &[], out, size, format, rows)
}

pub fn write_indexed(
    out: impl Write,
    size: [u32; 2],
    palette: &[[u8; 3]],
    rows: impl Iterator<Item = Vec<u8>>,
) -> io::Result<()> {
    write_with(None, palette, out, size, (ColorType::Indexed, BitDepth::Eight), rows)
}

pub(crate) fn save_rgb(path: &Path, size: [u32; 2], pixels: &[[u8; 3]], options: &Options) -> Result<()> {
    options.files.write(path, &options.monitor, |out| write_rgb(out, size, pixels))
}

pub fn write_rgb(out: impl Write, size: [u32; 2], pixels: &[[u8; 3]]) -> io::Result<()> {
    write(out, size, RGB, pixels.as_flattened().chunks_exact(3 * size[0] as usize))
}

pub fn write_image(out: impl Write, image: &Image, text: Option<(&str, String)>) -> io::Result<()> {
    let rows = image.pixels.chunks_exact(image.size[0] as usize).map(<[_]>::as_flattened);
    write_with(text, &[], out, image.size, (ColorType::Rgba, BitDepth::Eight), rows)
}
