//! Heightmaps and the maps that are made from them, whole or in tiles.

use std::io::{self, Seek, Write};
use std::path::Path;

use glam::DVec2;
use png::{BitDepth, ColorType};

use super::geotiff;
use super::tiling::{Tile, Tiling};
use crate::base::files::extension;
use crate::base::{Fixed, Grid, Result, Transaction};
use crate::model::heightmap::{Description, Georeference};

/// How a field's words become pixels.
#[derive(Clone, Copy)]
pub enum Encoding<'a> {
    /// True heights as a TIFF, with their place on the Earth if they have one.
    Tiff { place: Option<&'a Georeference>, cell_size: f64 },
    /// True heights as an EXR. `spacing` is the distance between points, eastwards and southwards.
    Exr { is_fast: bool, spacing: DVec2 },
    /// 16-bit codes that span the two heights of `range`, as a PNG or as bare numbers.
    Codes { range: [f64; 2], spacing: DVec2 },
    /// Bare 16-bit codes that span these two heights, with the south row first.
    SouthFirst([f64; 2]),
    /// Red, green and blue, with the green turned over if this is true.
    Colour(bool),
    /// One of those three.
    Channel(usize),
    /// Red less green.
    Difference,
    /// Areas, on a log scale up to this one.
    Flow(i32),
}

fn rows<const N: usize>(
    grid: &Grid,
    tile: &Tile,
    pixel: impl Fn(i32) -> [u8; N],
) -> impl DoubleEndedIterator<Item = Vec<u8>> {
    let encode = move |row: &[i32]| Vec::from_iter(row.iter().map(|word| pixel(*word))).into_flattened();
    tile.rows(grid.signed(), grid.size).map(encode)
}

fn write(
    grid: &Grid,
    tile: &Tile,
    encoding: Encoding,
    format: &str,
    mut out: impl Write + Seek,
) -> io::Result<()> {
    // A cast saturates, and takes a flat field's NaN to 0.
    let code = |raw: i32, [low, high]: [f64; 2]| {
        ((Fixed(raw).to_f64() - low) * 65_535.0 / (high - low) + 0.5) as u16
    };
    let size = tile.size();
    let grey = (ColorType::Grayscale, BitDepth::Eight);
    let deep_grey = (ColorType::Grayscale, BitDepth::Sixteen);
    match (encoding, format) {
        (Encoding::Exr { is_fast, spacing }, _) => {
            let description = Description::new(size, spacing, None);
            super::exr::write(grid, tile, &description, is_fast, out).map_err(io::Error::other)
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
        (Encoding::Channel(channel), _) => {
            super::png::write(out, size, grey, rows(grid, tile, |word| [word.to_le_bytes()[channel]]))
        }
        (Encoding::Difference, _) => {
            super::png::write(out, size, grey, rows(grid, tile, |word| [word as u8 - (word >> 8) as u8]))
        }
        (Encoding::Flow(most), _) => {
            let scale = 65_535.0 / libm::log2f(most.max(2) as f32);
            let pixel = |area| ((libm::log2f(area as f32) * scale).round() as u16).to_be_bytes();
            super::png::write(out, size, deep_grey, rows(grid, tile, pixel))
        }
    }
}

/// Writes a field as one file, or as tiles named after it.
pub fn save(
    grid: &Grid,
    encoding: Encoding,
    path: &Path,
    tiling: &Tiling,
    out: &mut Transaction,
) -> Result<()> {
    let format = extension(path);
    for tile in tiling.tiles() {
        out.write(&tile.path(path), |out| write(grid, &tile, encoding, &format, out))?;
    }
    Ok(())
}
