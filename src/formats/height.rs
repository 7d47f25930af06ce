//! Heightmaps and the maps that are made from them, whole or in tiles.

use std::io::{self, Seek, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use exr::prelude::WritableImage;
use png::{BitDepth, ColorType};
use tiff::encoder::{TiffEncoder, colortype::Gray32Float};

use super::{Notes, Options};
use crate::base::files::extension;
use crate::base::{Fixed, Grid, Result, Size, refuse};

/// How a field's words become pixels.
#[derive(Clone, Copy)]
pub enum Encoding {
    /// True heights, or codes that span these two.
    Heights([f64; 2]),
    /// The same in bare codes, with the south row first.
    SouthFirst([f64; 2]),
    /// Red, green and blue, with the green turned over if this is true.
    Colour(bool),
    /// One of those three.
    Channel(usize),
    /// Areas, on a log scale up to this one.
    Flow(i32),
}

/// A rectangle of a field.
struct Tile<'a> {
    words: &'a [i32],
    pitch: usize,
    area: [Range<usize>; 2],
}

impl Tile<'_> {
    fn size(&self) -> [u32; 2] {
        self.area.clone().map(|range| range.len() as u32)
    }

    fn row(&self, y: usize) -> &[i32] {
        &self.words[(self.area[1].start + y) * self.pitch..][self.area[0].clone()]
    }

    fn rows<const N: usize>(
        &self,
        pixel: impl Fn(i32) -> [u8; N],
    ) -> impl DoubleEndedIterator<Item = Vec<u8>> {
        (0..self.area[1].len())
            .map(move |y| Vec::from_iter(self.row(y).iter().map(|word| pixel(*word))).into_flattened())
    }

    fn write(&self, encoding: Encoding, format: &str, mut out: impl Write + Seek) -> io::Result<()> {
        // A cast saturates, and takes a flat field's NaN to 0.
        let code = |raw: i32, [low, high]: [f64; 2]| {
            ((Fixed(raw).to_f64() - low) * 65_535.0 / (high - low) + 0.5) as u16
        };
        let size = self.size();
        let grey = (ColorType::Grayscale, BitDepth::Eight);
        let deep_grey = (ColorType::Grayscale, BitDepth::Sixteen);
        match (encoding, format) {
            (Encoding::Heights(_), "tif" | "tiff") => self.tiff(out).map_err(io::Error::other),
            (Encoding::Heights(_), "exr") => self.exr(out).map_err(io::Error::other),
            (Encoding::Heights(range), "png") => {
                super::png::write(out, size, deep_grey, self.rows(|raw| code(raw, range).to_be_bytes()))
            }
            (Encoding::Heights(range), _) => {
                self.rows(|raw| code(raw, range).to_le_bytes()).try_for_each(|row| out.write_all(&row))
            }
            (Encoding::SouthFirst(range), _) => {
                self.rows(|raw| code(raw, range).to_le_bytes()).rev().try_for_each(|row| out.write_all(&row))
            }
            (Encoding::Colour(flip), _) => {
                let turn = if flip { 255 } else { 0 };
                let pixel = |word: i32| [word as u8, (word >> 8) as u8 ^ turn, (word >> 16) as u8];
                super::png::write(out, size, super::png::RGB, self.rows(pixel))
            }
            (Encoding::Channel(channel), _) => {
                super::png::write(out, size, grey, self.rows(|word| [word.to_le_bytes()[channel]]))
            }
            (Encoding::Flow(most), _) => {
                let scale = 65_535.0 / libm::log2f(most.max(2) as f32);
                let pixel = |area| ((libm::log2f(area as f32) * scale).round() as u16).to_be_bytes();
                super::png::write(out, size, deep_grey, self.rows(pixel))
            }
        }
    }

    fn tiff(&self, out: impl Write + Seek) -> tiff::TiffResult<()> {
        let [width, height] = self.size();
        let mut encoder = TiffEncoder::new(out)?;
        let mut image = encoder.new_image::<Gray32Float>(width, height)?;
        image.rows_per_strip(1)?;
        for y in 0..height as usize {
            image.write_strip(&Vec::from_iter(self.row(y).iter().map(|raw| Fixed(*raw).to_f64() as f32)))?;
        }
        image.finish()
    }

    /// The same height in red, green and blue, which every importer takes.
    fn exr(&self, out: impl Write + Seek) -> exr::error::UnitResult {
        let pixel = |at: exr::math::Vec2<usize>| {
            <(f32, f32, f32)>::from([Fixed(self.row(at.y())[at.x()]).to_f64() as f32; 3])
        };
        let size = (self.area[0].len(), self.area[1].len());
        let channels = exr::image::SpecificChannels::rgb(pixel);
        let encoding = exr::image::Encoding {
            compression: exr::compression::Compression::ZIP16,
            ..exr::image::Encoding::UNCOMPRESSED
        };
        exr::image::Image::from_encoded_channels(size, encoding, channels).write().to_buffered(out)
    }
}

/// The columns or rows of each tile.
fn cuts(side: u32, count: u32, shared: bool) -> Vec<Range<usize>> {
    let span = (side - u32::from(shared)) as usize;
    (0..count as usize)
        .map(|tile| tile * span / count as usize..(tile + 1) * span / count as usize + usize::from(shared))
        .collect()
}

pub(crate) fn check_tiles(size: Size, options: &Options) -> Result<()> {
    let [across, down] = options.tiles;
    if across.min(down) == 0 || across > size.width / 2 || down > size.height / 2 {
        refuse!("{across}x{down} tiles do not fit a grid of {size}: each must be at least 2 points each way");
    }
    Ok(())
}

/// Writes a field as one file, or as tiles named after it.
pub fn save(grid: &Grid, encoding: Encoding, path: &Path, options: &Options) -> Result<Notes> {
    let size = grid.size;
    let words = grid.signed();
    check_tiles(size, options)?;
    let [across, down] = options.tiles;
    let format = extension(path);
    let is_whole = options.tiles == [1, 1];
    let columns = cuts(size.width, across, options.shared_edges);
    let rows = cuts(size.height, down, options.shared_edges);
    let name = |x: usize, y: usize| -> PathBuf {
        let stem = path.file_stem().unwrap_or_default().display();
        let extension = path.extension().unwrap_or_default().display();
        if is_whole { path.into() } else { path.with_file_name(format!("{stem}_x{x}_y{y}.{extension}")) }
    };
    for (y, rows) in rows.iter().enumerate() {
        for (x, columns) in columns.iter().enumerate() {
            let tile = Tile { words, pitch: size.width as usize, area: [columns.clone(), rows.clone()] };
            options.write(&name(x, y), |out| tile.write(encoding, &format, out))?;
        }
    }
    let is_even = [&columns, &rows].iter().all(|cuts| cuts.iter().all(|cut| cut.len() == cuts[0].len()));
    let sizes = if is_even {
        format!("of {}x{}", columns[0].len(), rows[0].len())
    } else {
        "of unequal sizes, since they do not divide the grid".into()
    };
    let note = format!("  as {across}x{down} tiles {sizes}, from {}", name(0, 0).display());
    Ok(if is_whole { Vec::new() } else { vec![note] })
}
