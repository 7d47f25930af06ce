//! Reading heightmaps. Nothing is guessed silently: what is assumed or mended becomes a warning.

mod images;
mod raw;

use std::path::Path;

pub use raw::{Bits, ByteOrder, RawLayout};

use crate::base::{Files, Fixed, Format, Grid, Result, Size, files, refuse};

/// The heights that a file's numbers are stretched to.
pub struct Scale {
    pub range: [f64; 2],
    /// Whether the user gave each end. A file of true heights is stretched only if so.
    pub given: [bool; 2],
}

pub struct Heightmap {
    pub heights: Grid,
    pub warnings: Vec<String>,
}

/// A file's numbers. NaN is a void.
struct Samples {
    size: Size,
    values: Vec<f32>,
    /// For codes, the largest that there can be. Other files hold true heights.
    full_scale: Option<f64>,
    warnings: Vec<String>,
}

/// Refuses an image before any of it is decoded.
fn checked_size(width: impl TryInto<i64>, height: impl TryInto<i64>) -> Result<Size> {
    let width = width.try_into().unwrap_or(i64::MAX);
    let height = height.try_into().unwrap_or(i64::MAX);
    let most = i64::from(Size::MAX_HEIGHTS_SIDE);
    if width.min(height) < 2 || width.max(height) > most {
        refuse!("it is {width}x{height}, and a heightmap's sides must be from 2 to {most}");
    }
    Size::new(width, height)
}

impl Heightmap {
    pub fn open(files: &Files, path: &Path, layout: &RawLayout, scale: &Scale) -> Result<Self> {
        let samples = read(&files.read(path, files::MAX_BYTES)?, &files::extension(path), layout);
        let map = samples.and_then(|samples| samples.into_heights(scale));
        let mut map = map.map_err(|error| error.at(path.display()))?;
        map.warnings.iter_mut().for_each(|warning| *warning = format!("{}: {warning}", path.display()));
        Ok(map)
    }
}

fn read(bytes: &[u8], extension: &str, layout: &RawLayout) -> Result<Samples> {
    let side = layout.width.and(Some("width")).or(layout.height.and(Some("height")));
    let raw_option = side.or(layout.bits.and(Some("bits"))).or(layout.byte_order.and(Some("byte_order")));
    let is_raw = ["raw", "r8", "r16", "r32", "bin", "hgt"].contains(&extension);
    let image: fn(&[u8]) -> Result<Samples> = match bytes {
        [0x89, b'P', b'N', b'G', b'\r', b'\n', ..] => images::png,
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] if !is_raw => images::tiff,
        [0x76, 0x2f, 0x31, 0x01, ..] if !is_raw => images::exr,
        _ if is_raw || raw_option.is_some() => return raw::read(bytes, extension, layout),
        _ => refuse!(
            "it is not a PNG, TIFF or EXR file; for bare numbers, name it .raw, .r16 or .hgt, or give bits"
        ),
    };
    let remedy = "to resample it, give the grid a size";
    let refusal = |name| refuse!("{name} is only for RAW files, and this image states its own; {remedy}");
    raw_option.map_or_else(|| image(bytes), refusal)
}

impl Samples {
    fn into_heights(mut self, &Scale { range: [low, high], given }: &Scale) -> Result<Heightmap> {
        let known = self.values.iter().copied().filter(|value| value.is_finite());
        let (least, most) = known.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), value| {
            (least.min(value.into()), most.max(value.into()))
        });
        if least > most {
            refuse!("every point in it is a void");
        }
        self.fill_voids();
        let (from, to) = match self.full_scale {
            Some(full_scale) => ([0.0, full_scale], [low, high]),
            None if given.contains(&true) => {
                let scaled = || format!("its heights of {least} to {most} were scaled to {low} to {high}");
                self.warnings.extend(given.contains(&false).then(scaled));
                ([least, most], [low, high])
            }
            None if least < -32_768.0 || most > 32_768.0 => {
                let remedy = "give low and high to scale them";
                refuse!("its heights run from {least} to {most}, outside -32768 to 32768: {remedy}")
            }
            None => ([0.0, 1.0], [0.0, 1.0]),
        };
        let scale = if from[1] > from[0] { (to[1] - to[0]) / (from[1] - from[0]) } else { 0.0 };
        let raw = |value: f32| Fixed::new(to[0] + (f64::from(value) - from[0]) * scale).0 as u32;
        let words = self.values.into_iter().map(raw).collect();
        let heights = Grid { size: self.size, format: Format::WORD, words };
        Ok(Heightmap { heights, warnings: self.warnings })
    }

    /// Closes each void from its rim inwards, with the mean of the neighbours that are known.
    fn fill_voids(&mut self) {
        let width = self.size.width as usize;
        let values = &mut self.values;
        let count = values.len();
        let beside = move |at: usize| {
            let sides = [
                (!at.is_multiple_of(width), at.wrapping_sub(1)),
                (at % width + 1 < width, at + 1),
                (at >= width, at.wrapping_sub(width)),
                (at + width < count, at + width),
            ];
            sides.into_iter().filter_map(|(exists, other)| exists.then_some(other))
        };
        let voids = || (0..count).filter(|at| !values[*at].is_finite());
        let total = voids().count();
        let mut rim = Vec::from_iter(voids().filter(|at| beside(*at).any(|other| values[other].is_finite())));
        while !rim.is_empty() {
            let mean = |at: &usize| {
                let known =
                    beside(*at).map(|other| f64::from(values[other])).filter(|value| value.is_finite());
                let (sum, known) = known.fold((0.0, 0.0), |(sum, known), value| (sum + value, known + 1.0));
                (sum / known) as f32
            };
            let means = Vec::from_iter(rim.iter().map(mean));
            means.into_iter().zip(&rim).for_each(|(mean, at)| values[*at] = mean);
            rim = rim.into_iter().flat_map(beside).filter(|at| !values[*at].is_finite()).collect();
            rim.sort_unstable();
            rim.dedup();
        }
        self.warnings
            .extend((total > 0).then(|| format!("voids were filled from their neighbours: {total}")));
    }
}
