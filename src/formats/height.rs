//! Heightmaps.

use std::io::{self, Seek, Write};

use png::{BitDepth, ColorType};
use tiff::encoder::{TiffEncoder, colortype::Gray32Float};

use crate::Heights;

/// True heights, as 32-bit floats.
pub fn tiff(heights: &Heights, out: impl Write + Seek) -> io::Result<()> {
    let write = || {
        let mut encoder = TiffEncoder::new(out)?;
        let mut image = encoder.new_image::<Gray32Float>(heights.size.width, heights.size.height)?;
        for strip in heights.raw.chunks(image.next_strip_sample_count() as usize) {
            image.write_strip(&strip.iter().map(|raw| Heights::to_real(*raw) as f32).collect::<Vec<_>>())?;
        }
        image.finish()
    };
    write().map_err(io::Error::other)
}

/// 16-bit grey, from 0 at `low` to 65,535 at `high`.
pub fn png(heights: &Heights, [low, high]: [f64; 2], out: impl Write) -> io::Result<()> {
    // A cast saturates, and takes a flat field's NaN to 0.
    let code = |raw: &i32| ((Heights::to_real(*raw) - low) * 65_535.0 / (high - low) + 0.5) as u16;
    let rows =
        heights.rows().map(|row| row.iter().flat_map(|raw| code(raw).to_be_bytes()).collect::<Vec<_>>());
    super::png::write(
        out,
        [heights.size.width, heights.size.height],
        (ColorType::Grayscale, BitDepth::Sixteen),
        rows,
    )
}
