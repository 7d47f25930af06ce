//! OpenEXR, with the same height in red, green and blue, which every importer takes.

use std::io::{Seek, Write};

use exr::block::chunk::{Chunk, CompressedBlock, CompressedScanLineBlock};
use exr::block::writer::ChunksWriter;
use exr::block::{BlockIndex, UncompressedBlock};
use exr::compression::Compression;
use exr::image::{Encoding, Image, SpecificChannels};
use exr::meta::attribute::{AttributeValue, IntegerBounds, Text};
use exr::prelude::WritableImage;
use rayon::prelude::*;

use super::tiling::Tile;
use crate::base::{Fixed, Grid};
use crate::import::heightmap::Description;

/// Blocks of rows that each thread compresses while those before are written.
const BLOCKS_AHEAD: usize = 8;

/// What the words of a grid are.
#[derive(Clone, Copy)]
pub enum Words<'a> {
    /// Heights. If the description is of a smaller grid than the tile, the rest is a margin outside the display window.
    Heights(&'a Description),
    /// The bits of the floats to write.
    Bits,
}

pub fn write(
    grid: &Grid,
    tile: &Tile,
    words: Words,
    is_fast: bool,
    out: impl Write + Seek,
) -> exr::error::UnitResult {
    let rows = Vec::from_iter(tile.rows(grid.signed(), grid.size));
    let encoding = Encoding { compression: Compression::ZIP16, ..Encoding::UNCOMPRESSED };
    let channels = SpecificChannels::rgb(|_| (0f32, 0f32, 0f32));
    let mut image = Image::from_encoded_channels((rows[0].len(), rows.len()), encoding, channels);
    if let Words::Heights(description) = words {
        let text = AttributeValue::Text(Text::from(&*description.to_json()));
        image.layer_data.attributes.other.insert(Description::KEYWORD.into(), text);
        image.attributes.display_window =
            IntegerBounds::from_dimensions((description.width as usize, description.height as usize));
    }
    let headers = image.write().infer_meta_data();
    exr::block::write(out, headers, true, |meta, writer| {
        let compress = |index: &BlockIndex| {
            let rows = &rows[index.pixel_position.y()..][..index.pixel_size.y()];
            let floats = |row: &&[i32]| match words {
                Words::Heights(_) => {
                    Vec::from_iter(row.iter().map(|raw| (Fixed(*raw).to_f64() as f32).to_le_bytes()))
                }
                Words::Bits => Vec::from_iter(row.iter().map(|bits| bits.to_le_bytes())),
            };
            let rows = Vec::from_iter(rows.iter().map(|row| floats(row).into_flattened()));
            let plain = || Vec::from_iter(rows.iter().flat_map(|row| [&row[..]; 3])).concat();
            if !is_fast {
                return UncompressedBlock { index: *index, data: plain() }.compress_to_chunk(&meta.headers);
            }
            // A block that is no shorter is stored as it is.
            let zipped =
                Some(zipped_fast(&rows)).filter(|zipped| zipped.len() < 12 * index.pixel_size.area());
            let y_coordinate = index.pixel_position.y() as i32;
            let block =
                CompressedScanLineBlock { y_coordinate, compressed_pixels_le: zipped.unwrap_or_else(plain) };
            Ok(Chunk { layer_index: 0, compressed_block: CompressedBlock::ScanLine(block) })
        };
        let blocks = Vec::from_iter(meta.enumerate_ordered_header_block_indices());
        let mut ready: Vec<(usize, exr::error::Result<Chunk>)> = Vec::new();
        for blocks in blocks.chunks(BLOCKS_AHEAD * rayon::current_num_threads()).chain([&[][..]]) {
            let earlier = std::mem::take(&mut ready);
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| {
                    ready = blocks.par_iter().map(|(number, index)| (*number, compress(index))).collect()
                });
                earlier.into_iter().try_for_each(|(number, chunk)| writer.write_chunk(number, chunk?))
            })?;
        }
        Ok(())
    })
}

/// The format's ZIP at the lowest level, which the crate does not offer: even bytes before odd, each less the last.
fn zipped_fast(rows: &[Vec<u8>]) -> Vec<u8> {
    let step = |byte: u8, last: u8| byte.wrapping_sub(last) ^ 128;
    let mut steps = Vec::with_capacity(3 * rows.len() * rows[0].len());
    let mut last = 128;
    for (shift, row) in [0, 8].into_iter().flat_map(|shift| rows.iter().map(move |row| (shift, row))) {
        let bytes =
            Vec::from_iter(row.as_chunks().0.iter().map(|pair| (u16::from_le_bytes(*pair) >> shift) as u8));
        let inner = Vec::from_iter(bytes[1..].iter().zip(&bytes).map(|(byte, last)| step(*byte, *last)));
        for _channel in 0..3 {
            steps.push(step(bytes[0], std::mem::replace(&mut last, bytes[bytes.len() - 1])));
            steps.extend_from_slice(&inner);
        }
    }
    miniz_oxide::deflate::compress_to_vec_zlib(&steps, 1)
}
