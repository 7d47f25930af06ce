//! Writing a field as a picture with a pixel for each point, whole or in tiles.
//!
//! A field holds a 32-bit word for each point: a fixed-point height, a count, or a colour's bytes with red lowest. An
//! [`Encoding`] says what the words are, and which kind of file they go into. A *code* is a height as a 16-bit number,
//! where 0 and 65,535 stand for the two ends of a range.

use std::borrow::Cow;
use std::io::{self, Seek, Write};
use std::path::Path;

use glam::DVec2;
use png::{BitDepth, ColorType};

use super::exr::Contents;
use super::geotiff;
use super::tiling::{FileTile, Tiling};
use crate::base::{Fixed, Grid, Result, Size, Transaction};
use crate::import::heightmap::{Description, Georeference};

/// The highest code of a 16-bit file.
pub const TOP_CODE: f64 = 65_535.0;

/// How a field's words become pixels.
#[derive(Clone, Copy)]
pub enum Encoding<'a> {
    /// True heights as a TIFF, with their place on the Earth if they have one.
    Tiff { place: Option<&'a Georeference>, cell_size: f64 },
    /// True heights as an EXR. `spacing` is the distance between points, eastwards and southwards.
    Exr { is_uncompressed: bool, spacing: DVec2 },
    /// Each word as the bits of a float in an EXR, which is how Terrain3D takes a control map.
    ExrBits,
    /// Codes that span the two heights of `range`, as a grey PNG that records the range and the spacing.
    Png16 { range: [f64; 2], spacing: DVec2 },
    /// Bare little-endian codes, with the north row first.
    Raw16 { range: [f64; 2] },
    /// Bare little-endian codes, with the south row first.
    Raw16SouthFirst { range: [f64; 2] },
    /// Red, green and blue, as a PNG.
    Colour,
    /// Red, 255 less green, and blue, as a PNG. It turns a normal map's green from north to south.
    ColourWithGreenInverted,
    /// Red, green and blue, as a PNG with this alpha everywhere.
    ColourWithAlpha(u8),
    /// One channel of a colour as a grey PNG: 0 for red, 1 for green or 2 for blue.
    Channel(usize),
    /// Red less green, as a grey PNG.
    Difference,
    /// Counts of points as a 16-bit grey PNG, on a log scale on which `largest_area` is white.
    Flow { largest_area: i32 },
}

impl Encoding<'_> {
    /// The heights of the lowest and the highest code, if the encoding has codes.
    pub fn code_range(self) -> Option<[f64; 2]> {
        match self {
            Self::Png16 { range, .. } | Self::Raw16 { range } | Self::Raw16SouthFirst { range } => {
                Some(range)
            }
            _ => None,
        }
    }

    /// The height that a reader gets from the file for a raw height, which 16-bit codes round and clip.
    pub fn written_height(self, raw: i32) -> f64 {
        match self.code_range() {
            Some([low, high]) => low + (high - low) * f64::from(code(raw, [low, high])) / TOP_CODE,
            None => Fixed(raw).to_f64(),
        }
    }
}

/// The 16-bit code of a raw height, where the codes span the heights from `low` to `high`.
fn code(raw: i32, [low, high]: [f64; 2]) -> u16 {
    // A cast saturates, and takes a flat field's NaN to 0.
    ((Fixed(raw).to_f64() - low) * TOP_CODE / (high - low) + 0.5) as u16
}

/// The bytes of each row of a tile, from the north, where `pixel` gives the bytes for a word.
fn rows<const N: usize>(
    grid: &Grid,
    tile: &FileTile,
    pixel: impl Fn(i32) -> [u8; N],
) -> impl DoubleEndedIterator<Item = Vec<u8>> {
    let encode = move |row: &[i32]| Vec::from_iter(row.iter().map(|word| pixel(*word))).into_flattened();
    tile.rows(grid.signed(), grid.size).map(encode)
}

/// Writes one tile of `grid`. `ground_size` is the grid's size without any margin.
fn write_tile(
    grid: &Grid,
    ground_size: Size,
    tile: &FileTile,
    encoding: Encoding,
    mut out: impl Write + Seek,
) -> io::Result<()> {
    let size = tile.size();
    let grey = (ColorType::Grayscale, BitDepth::Eight);
    let grey_16 = (ColorType::Grayscale, BitDepth::Sixteen);
    match encoding {
        Encoding::Exr { is_uncompressed, spacing } => {
            // The description gives the size of the ground in this tile, so that a reader can drop the margin.
            let size =
                [0, 1].map(|axis| size[axis].min(ground_size.sides()[axis] - tile.area[axis].start as u32));
            let description = Description::new(size, spacing, None);
            super::exr::write(grid, tile, Contents::Heights(&description), is_uncompressed, out)
                .map_err(io::Error::other)
        }
        Encoding::ExrBits => {
            super::exr::write(grid, tile, Contents::Bits, true, out).map_err(io::Error::other)
        }
        Encoding::Tiff { place, cell_size } => {
            geotiff::write(grid, tile, place, cell_size, out).map_err(io::Error::other)
        }
        Encoding::Png16 { range, spacing } => {
            let text = (Description::KEYWORD, Description::new(size, spacing, Some(range)).to_json());
            let rows = rows(grid, tile, |raw| code(raw, range).to_be_bytes());
            super::png::write_with(Some(text), &[], out, size, grey_16, rows)
        }
        Encoding::Raw16 { range } => {
            rows(grid, tile, |raw| code(raw, range).to_le_bytes()).try_for_each(|row| out.write_all(&row))
        }
        Encoding::Raw16SouthFirst { range } => rows(grid, tile, |raw| code(raw, range).to_le_bytes())
            .rev()
            .try_for_each(|row| out.write_all(&row)),
        Encoding::Colour | Encoding::ColourWithGreenInverted => {
            let green_mask = if matches!(encoding, Encoding::ColourWithGreenInverted) { 255 } else { 0 };
            let pixel = |word: i32| [word as u8, (word >> 8) as u8 ^ green_mask, (word >> 16) as u8];
            super::png::write(out, size, super::png::RGB, rows(grid, tile, pixel))
        }
        Encoding::ColourWithAlpha(alpha) => {
            let pixel = |word: i32| [word as u8, (word >> 8) as u8, (word >> 16) as u8, alpha];
            super::png::write(out, size, (ColorType::Rgba, BitDepth::Eight), rows(grid, tile, pixel))
        }
        Encoding::Channel(channel) => {
            super::png::write(out, size, grey, rows(grid, tile, |word| [word.to_le_bytes()[channel]]))
        }
        Encoding::Difference => {
            super::png::write(out, size, grey, rows(grid, tile, |word| [word as u8 - (word >> 8) as u8]))
        }
        Encoding::Flow { largest_area } => {
            let scale = TOP_CODE as f32 / libm::log2f(largest_area.max(2) as f32);
            let pixel = |area| ((libm::log2f(area as f32) * scale).round() as u16).to_be_bytes();
            super::png::write(out, size, grey_16, rows(grid, tile, pixel))
        }
    }
}

/// A grid with its last column and row repeated until it has this size.
fn with_margin(grid: &Grid, size: Size) -> Result<Cow<'_, Grid>> {
    if size == grid.size {
        return Ok(Cow::Borrowed(grid));
    }
    let [width, height] = [grid.size.width, grid.size.height].map(|side| side as usize);
    let mut larger = Grid::zeros(size, grid.format)?;
    for (y, row) in larger.words.chunks_exact_mut(size.width as usize).enumerate() {
        let source = &grid.words[y.min(height - 1) * width..][..width];
        row[..width].copy_from_slice(source);
        row[width..].fill(source[width - 1]);
    }
    Ok(Cow::Owned(larger))
}

/// Writes a field as one file, or as tiles named after it. Where the tiles reach beyond the field, its edge is repeated.
pub fn save(
    grid: &Grid,
    encoding: Encoding,
    path: &Path,
    tiling: &Tiling,
    out: &mut Transaction,
) -> Result<()> {
    let covered = with_margin(grid, tiling.size())?;
    for tile in tiling.tiles() {
        out.write(&tile.path(path), |out| write_tile(&covered, grid.size, &tile, encoding, out))?;
    }
    Ok(())
}
