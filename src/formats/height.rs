//! Heightmaps and the maps that are made from them, whole or in tiles.

use std::borrow::Cow;
use std::io::{self, Seek, Write};
use std::path::Path;

use glam::DVec2;
use png::{BitDepth, ColorType};

use super::exr::Words;
use super::geotiff;
use super::tiling::{Tile, Tiling};
use crate::base::files::extension;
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
    Exr { is_fast: bool, spacing: DVec2 },
    /// Each word as the bits of a float in an EXR, which is how Terrain3D takes a control map.
    ExrBits,
    /// 16-bit codes that span the two heights of `range`, as a PNG or as bare numbers.
    Codes { range: [f64; 2], spacing: DVec2 },
    /// Bare 16-bit codes that span these two heights, with the south row first.
    SouthFirst([f64; 2]),
    /// Red, green and blue, with the green turned over if this is true.
    Colour(bool),
    /// Red, green and blue, with this alpha everywhere.
    ColourWithAlpha(u8),
    /// One channel of a colour: 0 for red, 1 for green or 2 for blue.
    Channel(usize),
    /// Red less green.
    Difference,
    /// Areas, on a log scale up to this one.
    Flow(i32),
}

impl Encoding<'_> {
    /// The height that a reader gets from the file for a raw height, which 16-bit codes round and clip.
    pub fn written_height(self, raw: i32) -> f64 {
        match self {
            Self::Codes { range: [low, high], .. } | Self::SouthFirst([low, high]) => {
                low + (high - low) * f64::from(code(raw, [low, high])) / TOP_CODE
            }
            _ => Fixed(raw).to_f64(),
        }
    }
}

/// The 16-bit code of a raw height, where the codes span the heights from `low` to `high`.
fn code(raw: i32, [low, high]: [f64; 2]) -> u16 {
    // A cast saturates, and takes a flat field's NaN to 0.
    ((Fixed(raw).to_f64() - low) * TOP_CODE / (high - low) + 0.5) as u16
}

fn rows<const N: usize>(
    grid: &Grid,
    tile: &Tile,
    pixel: impl Fn(i32) -> [u8; N],
) -> impl DoubleEndedIterator<Item = Vec<u8>> {
    let encode = move |row: &[i32]| Vec::from_iter(row.iter().map(|word| pixel(*word))).into_flattened();
    tile.rows(grid.signed(), grid.size).map(encode)
}

/// Writes one tile of `grid`. `ground` is the grid's size without any margin.
fn write(
    grid: &Grid,
    ground: Size,
    tile: &Tile,
    encoding: Encoding,
    format: &str,
    mut out: impl Write + Seek,
) -> io::Result<()> {
    let size = tile.size();
    let grey = (ColorType::Grayscale, BitDepth::Eight);
    let deep_grey = (ColorType::Grayscale, BitDepth::Sixteen);
    match (encoding, format) {
        (Encoding::Exr { is_fast, spacing }, _) => {
            let size = [0, 1].map(|axis| size[axis].min(ground.sides()[axis] - tile.area[axis].start as u32));
            let description = Description::new(size, spacing, None);
            super::exr::write(grid, tile, Words::Heights(&description), is_fast, out)
                .map_err(io::Error::other)
        }
        (Encoding::ExrBits, _) => {
            super::exr::write(grid, tile, Words::Bits, true, out).map_err(io::Error::other)
        }
        (Encoding::Tiff { place, cell_size }, _) => {
            geotiff::write(grid, tile, place, cell_size, out).map_err(io::Error::other)
        }
        (Encoding::Codes { range, spacing }, "png") => {
            let text = (Description::KEYWORD, Description::new(size, spacing, Some(range)).to_json());
            let rows = rows(grid, tile, |raw| code(raw, range).to_be_bytes());
            super::png::write_with(Some(text), &[], out, size, deep_grey, rows)
        }
        (Encoding::Codes { range, .. }, _) => {
            rows(grid, tile, |raw| code(raw, range).to_le_bytes()).try_for_each(|row| out.write_all(&row))
        }
        (Encoding::SouthFirst(range), _) => rows(grid, tile, |raw| code(raw, range).to_le_bytes())
            .rev()
            .try_for_each(|row| out.write_all(&row)),
        (Encoding::Colour(flip), _) => {
            let turn = if flip { 255 } else { 0 };
            let pixel = |word: i32| [word as u8, (word >> 8) as u8 ^ turn, (word >> 16) as u8];
            super::png::write(out, size, super::png::RGB, rows(grid, tile, pixel))
        }
        (Encoding::ColourWithAlpha(alpha), _) => {
            let pixel = |word: i32| [word as u8, (word >> 8) as u8, (word >> 16) as u8, alpha];
            super::png::write(out, size, (ColorType::Rgba, BitDepth::Eight), rows(grid, tile, pixel))
        }
        (Encoding::Channel(channel), _) => {
            super::png::write(out, size, grey, rows(grid, tile, |word| [word.to_le_bytes()[channel]]))
        }
        (Encoding::Difference, _) => {
            super::png::write(out, size, grey, rows(grid, tile, |word| [word as u8 - (word >> 8) as u8]))
        }
        (Encoding::Flow(most), _) => {
            let scale = TOP_CODE as f32 / libm::log2f(most.max(2) as f32);
            let pixel = |area| ((libm::log2f(area as f32) * scale).round() as u16).to_be_bytes();
            super::png::write(out, size, deep_grey, rows(grid, tile, pixel))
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
    let format = extension(path);
    let covered = with_margin(grid, tiling.size())?;
    for tile in tiling.tiles() {
        out.write(&tile.path(path), |out| write(&covered, grid.size, &tile, encoding, &format, out))?;
    }
    Ok(())
}
