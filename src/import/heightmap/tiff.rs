//! TIFF's pixels, and each way in which one marks its voids.

use std::io::Cursor;

use bytemuck::Pod;
use tiff_reader::{ByteOrder, ColorModel, ExtraSample, Ifd, OpenOptions, TiffFile};

use super::band::Band;
use super::geotiff;
use super::pictures::Pixels;
use super::{Input, Purpose, Samples, checked_size, damaged};
use crate::base::{Error, Result, Size, files, refuse};

const SUBFILE_TYPE: u16 = 254;
const ORIENTATION: u16 = 274;
/// Bits of the subfile type.
const OVERVIEW: u32 = 1;
const MASK: u32 = 4;
const LERC: u16 = 34887;
const COMPRESSIONS: [(u16, &str); 9] = [
    (5, "LZW"),
    (7, "JPEG"),
    (8, "Deflate"),
    (34712, "JPEG 2000"),
    (LERC, "LERC"),
    (34925, "LZMA"),
    (50000, "ZSTD"),
    (50001, "WebP"),
    (50002, "JPEG XL"),
];
const UNSIGNED: u16 = 1;
const SIGNED: u16 = 2;
const FLOAT: u16 = 3;

fn open(bytes: Vec<u8>) -> Result<TiffFile> {
    let decode_output_bytes = files::MAX_BYTES as usize;
    let options = OpenOptions { decode_output_bytes, block_cache_bytes: 0, ..OpenOptions::default() };
    TiffFile::from_bytes_with_options(bytes, options).map_err(|error| damaged("TIFF", error))
}

fn number(image: &Ifd, tag: u16) -> u32 {
    image.tag(tag).and_then(|tag| tag.value.as_u32()).unwrap_or(0)
}

fn unreadable(image: &Ifd, input: &Input, error: impl std::fmt::Display) -> Error {
    let named = COMPRESSIONS.iter().find(|(code, _)| *code == image.compression());
    let kind = named.map_or("TIFF".into(), |(_, name)| format!("{name}-compressed TIFF"));
    damaged(&kind, format_args!("{error}; if GDAL reads it, {}", input.conversion()))
}

/// An image's channels, interleaved.
struct Raster {
    size: Size,
    bytes: Vec<u8>,
    format: u16,
    bits: u16,
    is_colour: bool,
    applies_alpha: bool,
}

impl Raster {
    fn read(file: &TiffFile, image: &Ifd, is_picture: bool, input: &Input) -> Result<Self> {
        let size = checked_size(image.width(), image.height())?;
        let failed = |error| unreadable(image, input, error);
        // libtiff swaps such a file's bytes before it compresses them, and the decoder does not swap them back.
        if image.compression() == LERC && file.byte_order() == ByteOrder::BigEndian {
            return Err(unreadable(image, input, "it is big-endian"));
        }
        let model = image.color_model().map_err(failed)?;
        let is_colour = matches!(model, ColorModel::Rgb { .. });
        if image.sample_format().map_err(failed)?.contains(&FLOAT)
            && image.bits_per_sample().map_err(failed)?.contains(&16)
        {
            let bytes = half_floats(file).map_err(|error| unreadable(image, input, error))?;
            return Ok(Self { size, bytes, format: FLOAT, bits: 32, is_colour, applies_alpha: false });
        }
        // An elevation model's palette, or its white for zero, only says how to show it.
        let converts = matches!(model, ColorModel::YCbCr { .. })
            || is_picture
                && matches!(
                    model,
                    ColorModel::Palette { .. } | ColorModel::Grayscale { white_is_zero: true, .. }
                );
        if !converts && matches!(model, ColorModel::Cmyk { .. } | ColorModel::CieLab { .. }) {
            refuse!("its pixels are CMYK or Lab, and must be grey or RGB");
        }
        let (layout, bytes) = if converts {
            (image.decoded_raster_layout(), file.read_decoded_image_bytes_from_ifd(image))
        } else {
            (image.raster_layout(), file.read_image_bytes_from_ifd(image))
        };
        let layout = layout.map_err(failed)?;
        let (format, bits) = (layout.sample_format, layout.bits_per_sample);
        let applies_alpha = input.settings.purpose != Purpose::Ground
            && matches!(
                image.extra_samples().unwrap_or_default().pop(),
                Some(ExtraSample::UnassociatedAlpha)
            );
        Ok(Self {
            size,
            bytes: bytes.map_err(failed)?,
            format,
            bits,
            is_colour: is_colour || converts,
            applies_alpha,
        })
    }

    fn grey<const N: usize, T: Pod>(&self, widen: fn(T) -> f64, band: &Band, most: Option<f64>) -> Samples {
        let channels = self.bytes.as_chunks::<N>().0;
        let pixels = Pixels {
            size: self.size,
            channels,
            is_colour: self.is_colour,
            applies_alpha: self.applies_alpha,
        };
        pixels.grey(|bytes| band.height(widen(bytemuck::pod_read_unaligned(&bytes))), most)
    }

    fn samples(&self, band: &Band, is_picture: bool) -> Samples {
        let most = (is_picture && self.format == UNSIGNED).then(|| (u64::MAX >> (64 - self.bits)) as f64);
        match (self.format, self.bits.div_ceil(8)) {
            (FLOAT, 4) => self.grey::<4, f32>(f64::from, band, most),
            (FLOAT, _) => self.grey::<8, f64>(f64::from, band, most),
            (SIGNED, 1) => self.grey::<1, i8>(f64::from, band, most),
            (SIGNED, 2) => self.grey::<2, i16>(f64::from, band, most),
            (SIGNED, 4) => self.grey::<4, i32>(f64::from, band, most),
            (SIGNED, _) => self.grey::<8, i64>(|n| n as f64, band, most),
            (_, 1) => self.grey::<1, u8>(f64::from, band, most),
            (_, 2) => self.grey::<2, u16>(f64::from, band, most),
            (_, 4) => self.grey::<4, u32>(f64::from, band, most),
            (_, _) => self.grey::<8, u64>(|n| n as f64, band, most),
        }
    }

    /// Makes a void of each point whose last channel here is 0.
    fn mask(&self, values: &mut [f32]) {
        let length = usize::from(self.bits.div_ceil(8));
        for (value, pixel) in
            values.iter_mut().zip(self.bytes.chunks_exact(self.bytes.len() / self.size.area()))
        {
            if pixel.iter().rev().take(length).all(|byte| *byte == 0) {
                *value = f32::NAN;
            }
        }
    }
}

/// As 32-bit floats. tiff-reader's own half floats need an older `half` than wgpu takes.
fn half_floats(file: &TiffFile) -> tiff::TiffResult<Vec<u8>> {
    let decoder = tiff::decoder::Decoder::new(Cursor::new(file.raw_bytes().unwrap_or_default()))?;
    let mut limits = tiff::decoder::Limits::default();
    limits.decoding_buffer_size = files::MAX_BYTES as usize;
    limits.intermediate_buffer_size = files::MAX_BYTES as usize;
    match decoder.with_limits(limits).read_image()? {
        tiff::decoder::DecodingResult::F16(halves) => {
            Ok(halves.iter().flat_map(|half| half.to_f32().to_ne_bytes()).collect())
        }
        _ => Err(std::io::Error::other("its first image is not its chief one").into()),
    }
}

/// Makes voids of the tiles or strips that were never written.
fn mask_sparse(image: &Ifd, Samples { size, values, .. }: &mut Samples) {
    let width = size.width as usize;
    let block_width = image.tile_width().unwrap_or(size.width).max(1) as usize;
    let block_rows = image.tile_height().unwrap_or(image.rows_per_strip()).clamp(1, size.height) as usize;
    let across = width.div_ceil(block_width);
    let lengths = image.tile_byte_counts().or(image.strip_byte_counts()).unwrap_or_default();
    for (rows, lengths) in values.chunks_mut(block_rows * width).zip(lengths.chunks(across)) {
        let parts = rows.chunks_mut(width).flat_map(|row| row.chunks_mut(block_width).zip(lengths));
        parts.filter(|(_, length)| **length == 0).for_each(|(part, _)| part.fill(f32::NAN));
    }
}

pub fn read(bytes: Vec<u8>, input: &Input) -> Result<Samples> {
    let file = open(bytes)?;
    let of_type =
        |kind| file.ifds().iter().find(|image| number(image, SUBFILE_TYPE) & (OVERVIEW | MASK) == kind);
    let Some(image) = of_type(0).or(file.ifds().first()) else { refuse!("this TIFF has no image") };
    let band = Band::of(image, input)?;
    let is_unsigned = image.sample_format().is_ok_and(|formats| formats.contains(&UNSIGNED));
    let is_picture = is_unsigned && !geotiff::is_georeferenced(image) && band.scaling.is_none();
    let raster = Raster::read(&file, image, is_picture, input)?;
    let pixels = Pixels {
        size: raster.size,
        channels: &raster.bytes,
        is_colour: raster.is_colour,
        applies_alpha: false,
    };
    let decoded = pixels.decode(input.settings.encoding).filter(|_| raster.bits == 8);
    let mut samples = decoded.unwrap_or_else(|| raster.samples(&band, is_picture));
    samples.unit = band.unit;
    samples.is_gis_format = true;
    samples.recorded_cell_size = band.recorded.as_ref().map(|scale| scale.cell_size);
    samples.warnings.extend(band.warning.clone());

    let last_extra = image.extra_samples().unwrap_or_default().pop();
    let has_alpha = matches!(last_extra, Some(ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha));
    if has_alpha && !is_picture {
        raster.mask(&mut samples.values);
    }
    if !raster.is_colour && image.samples_per_pixel() > 1 + u16::from(has_alpha) {
        samples.warnings.push(format!("it has {} bands, and the first was taken", image.samples_per_pixel()));
    }
    drop(raster);
    if band.no_data.is_some() {
        mask_sparse(image, &mut samples);
    }
    let outside = if samples.is_ours() { None } else { input.appended_sidecar("msk")? };
    let outside = outside.map(open).transpose()?;
    let masks = outside.iter().map(|file| (file, file.ifds().first())).chain([(&file, of_type(MASK))]);
    for (file, mask) in masks.filter_map(|(file, mask)| Some((file, mask?))) {
        let mask = Raster::read(file, mask, false, input).map_err(|error| error.at("its mask"))?;
        if mask.size != samples.size {
            refuse!("it is {}, and its mask is {}", samples.size, mask.size);
        }
        mask.mask(&mut samples.values);
    }

    let orientation = number(image, ORIENTATION);
    samples.orient(orientation as u8);
    if orientation > 1 && geotiff::is_georeferenced(image) {
        samples.warnings.push("it was turned as its Orientation tag says, which GDAL ignores".into());
    }
    geotiff::read_place(&mut samples, image);
    Ok(samples)
}
