//! Writes OpenEXR files of 32-bit floats. Red, green and blue hold the same value, since every importer takes that.
//!
//! An EXR file stores its rows in *blocks*, and compresses each block alone, so all cores can work at once. The `exr`
//! crate writes the headers and the table of blocks. The blocks are compressed here, because the crate's own ZIP
//! compression has a fixed level that takes five times as long.

use std::io::{self, Seek, Write};

use exr::block::BlockIndex;
use exr::block::chunk::{Chunk, CompressedBlock, CompressedScanLineBlock};
use exr::block::writer::ChunksWriter;
use exr::compression::Compression;
use exr::image::{Encoding, Image, SpecificChannels};
use exr::meta::Headers;
use exr::meta::attribute::{AttributeValue, IntegerBounds, Text};
use exr::prelude::WritableImage;
use flate2::write::ZlibEncoder;
use rayon::prelude::*;

use super::tiling::FileTile;
use crate::base::{Fixed, Grid};
use crate::import::heightmap::Description;

/// How many blocks each thread encodes while the blocks before them are being written.
const BLOCKS_AHEAD: usize = 8;
/// The file's channels are red, green and blue.
const CHANNELS: usize = 3;

/// What the 32-bit words of a grid stand for.
#[derive(Clone, Copy)]
pub enum Contents<'a> {
    /// Fixed-point heights. If the description is of a smaller grid than the tile, the rest of the tile is a margin
    /// outside the file's display window.
    Heights(&'a Description),
    /// The bits of the floats to write. Such a grid is a map of flags with few values, so it is always compressed.
    Bits,
}

impl Contents<'_> {
    /// A row of words as the bytes of little-endian floats.
    fn to_floats(self, row: &[i32]) -> Vec<u8> {
        let floats = match self {
            Self::Heights(_) => {
                Vec::from_iter(row.iter().map(|raw| (Fixed(*raw).to_f64() as f32).to_le_bytes()))
            }
            Self::Bits => Vec::from_iter(row.iter().map(|bits| bits.to_le_bytes())),
        };
        floats.into_flattened()
    }
}

/// Writes one tile of a grid. With `is_uncompressed`, heights are written sooner, at 12 bytes a point.
pub fn write(
    grid: &Grid,
    tile: &FileTile,
    words: Contents,
    is_uncompressed: bool,
    out: impl Write + Seek,
) -> exr::error::UnitResult {
    let rows = Vec::from_iter(tile.rows(grid.signed(), grid.size));
    let compression = match words {
        Contents::Heights(_) if is_uncompressed => Compression::Uncompressed,
        _ => Compression::ZIP16,
    };
    exr::block::write(out, headers(&rows, words, compression), true, |meta, writer| {
        let blocks = Vec::from_iter(meta.enumerate_ordered_header_block_indices());
        let mut batches = blocks.chunks(BLOCKS_AHEAD * rayon::current_num_threads());
        let encode = |batch: Option<&[(usize, BlockIndex)]>| -> Vec<_> {
            let blocks = batch.unwrap_or_default().par_iter();
            blocks.map(|(number, index)| (*number, encode_block(&rows, index, words, compression))).collect()
        };
        let mut encoded = encode(batches.next());
        while !encoded.is_empty() {
            let to_write = std::mem::take(&mut encoded);
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| encoded = encode(batches.next()));
                to_write.into_iter().try_for_each(|(number, chunk)| writer.write_chunk(number, chunk?))
            })?;
        }
        Ok(())
    })
}

/// The header of a file that holds these rows.
fn headers(rows: &[&[i32]], words: Contents, compression: Compression) -> Headers {
    let encoding = Encoding { compression, ..Encoding::UNCOMPRESSED };
    // The image only describes the file, so it is never asked for a pixel.
    let channels = SpecificChannels::rgb(|_| (0f32, 0f32, 0f32));
    let mut image = Image::from_encoded_channels((rows[0].len(), rows.len()), encoding, channels);
    if let Contents::Heights(description) = words {
        let text = AttributeValue::Text(Text::from(&*description.to_json()));
        image.layer_data.attributes.other.insert(Description::KEYWORD.into(), text);
        image.attributes.display_window =
            IntegerBounds::from_dimensions((description.width as usize, description.height as usize));
    }
    image.write().infer_meta_data()
}

/// One block of the file. `rows` are those of the whole file.
fn encode_block(
    rows: &[&[i32]],
    index: &BlockIndex,
    words: Contents,
    compression: Compression,
) -> io::Result<Chunk> {
    let top = index.pixel_position.y();
    let rows = Vec::from_iter(rows[top..][..index.pixel_size.y()].iter().map(|row| words.to_floats(row)));
    let plain = || Vec::from_iter(rows.iter().flat_map(|row| [&row[..]; CHANNELS])).concat();
    let bytes = if compression == Compression::Uncompressed {
        plain()
    } else {
        // A reader knows by a block's length that it is not compressed, so one that is no shorter must be plain.
        let zipped = zip(&rows)?;
        if zipped.len() < CHANNELS * size_of::<f32>() * index.pixel_size.area() { zipped } else { plain() }
    };
    let block = CompressedScanLineBlock { y_coordinate: top as i32, compressed_pixels_le: bytes };
    Ok(Chunk { layer_index: 0, compressed_block: CompressedBlock::ScanLine(block) })
}

/// EXR's ZIP compression of a block, at the quickest level. `rows` hold one channel, which stands for all three.
///
/// The format puts the block's even bytes before its odd ones, replaces each byte by its difference from the one before
/// plus 128, and deflates the result. The differences within a row are the same in each channel, so they are
/// worked out once.
fn zip(rows: &[Vec<u8>]) -> io::Result<Vec<u8>> {
    let difference = |byte: u8, previous: u8| byte.wrapping_sub(previous) ^ 128;
    let mut differences = Vec::with_capacity(CHANNELS * rows.len() * rows[0].len());
    // This leaves the block's first byte as it is.
    let mut previous = 128;
    for shift in [0, 8] {
        for row in rows {
            let pairs = row.as_chunks().0.iter();
            let bytes = Vec::from_iter(pairs.map(|pair| (u16::from_le_bytes(*pair) >> shift) as u8));
            let neighbours = bytes[1..].iter().zip(&bytes);
            let within_row = Vec::from_iter(neighbours.map(|(byte, previous)| difference(*byte, *previous)));
            for _ in 0..CHANNELS {
                differences.push(difference(bytes[0], previous));
                differences.extend_from_slice(&within_row);
                previous = bytes[bytes.len() - 1];
            }
        }
    }
    let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(&differences)?;
    encoder.finish()
}
