//! TIFF's pixels and voids. The `geotiff` module reads the tags that say where the file lies.
//!
//! A TIFF is a list of images, each described by a directory of numbered tags (an IFD). Beside the main image
//! there may be *overviews*, which are smaller copies, and a *mask*. An image's pixels are stored in strips or
//! tiles, each compressed by itself, and may be unsigned, signed or floating-point numbers in one or more
//! bands.
//!
//! A TIFF of unsigned numbers with no georeferencing and no scaling is taken as a *picture*, whose numbers may
//! be codes. Any other holds true heights, and may mark its voids in any of these ways:
//!
//! - with its no-data value;
//! - with an alpha of 0;
//! - by leaving out a strip or a tile, if it has a no-data value;
//! - with a 0 in its mask, which is in the file itself or in a `.msk` sidecar.

use std::io::Cursor;

use bytemuck::Pod;
use tiff_reader::{ByteOrder, ColorModel, ExtraSample, Ifd, OpenOptions, TiffFile};

use super::ReadPurpose;
use super::band::Band;
use super::geotiff;
use super::input::{Input, checked_size, damaged};
use super::pictures::Pixels;
use super::samples::Samples;
use crate::base::{Error, Result, Size, files, refuse};

/// The tag whose bits say whether an image is an [`OVERVIEW`] or a [`MASK`].
const SUBFILE_TYPE: u16 = 254;
/// The tag that says which way up an image is stored, from 1 to 8.
const ORIENTATION: u16 = 274;
/// The subfile type of the full-size image.
const MAIN_IMAGE: u32 = 0;
/// The bit of the subfile type that marks a smaller copy of another image.
const OVERVIEW: u32 = 1;
/// The bit of the subfile type that marks the mask of another image.
const MASK: u32 = 4;
/// The code of Esri's LERC compression.
const LERC: u16 = 34887;
/// The codes of the compressions that an error names, each with its name.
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
/// The sample format of unsigned whole numbers.
const UNSIGNED: u16 = 1;
/// The sample format of signed whole numbers.
const SIGNED: u16 = 2;
/// The sample format of floating-point numbers.
const FLOAT: u16 = 3;

/// Parses a TIFF's directories, without decoding any pixels.
fn open(bytes: Vec<u8>) -> Result<TiffFile> {
    let decode_output_bytes = files::MAX_INPUT_BYTES as usize;
    let options = OpenOptions { decode_output_bytes, block_cache_bytes: 0, ..OpenOptions::default() };
    TiffFile::from_bytes_with_options(bytes, options).map_err(|error| damaged("TIFF", error))
}

/// The number in one of an image's tags, or 0 if it lacks the tag.
fn number(image: &Ifd, tag: u16) -> u32 {
    image.tag(tag).and_then(|tag| tag.value.as_u32()).unwrap_or(0)
}

/// The first image of a subfile type: [`MAIN_IMAGE`] or [`MASK`].
fn image_of_type(file: &TiffFile, subfile_type: u32) -> Option<&Ifd> {
    file.ifds().iter().find(|image| number(image, SUBFILE_TYPE) & (OVERVIEW | MASK) == subfile_type)
}

/// What an image's last band is, if it is an extra one such as an alpha.
fn last_extra_sample(image: &Ifd) -> Option<ExtraSample> {
    image.extra_samples().unwrap_or_default().pop()
}

/// The error for an image that cannot be decoded. It names the compression, and says how to convert the file.
fn unreadable(image: &Ifd, input: &Input, error: impl std::fmt::Display) -> Error {
    let named = COMPRESSIONS.iter().find(|(code, _)| *code == image.compression());
    let kind = match named {
        Some((_, name)) => format!("{name}-compressed TIFF"),
        None => "TIFF".into(),
    };
    damaged(&kind, format_args!("{error}; if GDAL reads it, {}", input.conversion_advice()))
}

/// The decoded pixels of one image.
struct Raster {
    size: Size,
    /// The channels of each pixel in turn, in this machine's byte order.
    bytes: Vec<u8>,
    /// The kind of number in each channel: [`UNSIGNED`], [`SIGNED`] or [`FLOAT`].
    format: u16,
    /// The bits in each channel.
    bits: u16,
    /// Whether the first three channels are red, green and blue.
    is_colour: bool,
    /// Whether the last channel is an alpha that the value is to be multiplied by.
    applies_alpha: bool,
}

impl Raster {
    /// Decodes one image of a file. `is_picture` is whether its palette or its inverted greys are to be
    /// applied.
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
        let needs_conversion = matches!(model, ColorModel::YCbCr { .. })
            || is_picture
                && matches!(
                    model,
                    ColorModel::Palette { .. } | ColorModel::Grayscale { white_is_zero: true, .. }
                );
        if !needs_conversion && matches!(model, ColorModel::Cmyk { .. } | ColorModel::CieLab { .. }) {
            refuse!("its pixels are CMYK or Lab, and must be grey or RGB");
        }
        let (layout, bytes) = if needs_conversion {
            (image.decoded_raster_layout(), file.read_decoded_image_bytes_from_ifd(image))
        } else {
            (image.raster_layout(), file.read_image_bytes_from_ifd(image))
        };
        let layout = layout.map_err(failed)?;

        let applies_alpha = input.settings.purpose != ReadPurpose::Ground
            && matches!(last_extra_sample(image), Some(ExtraSample::UnassociatedAlpha));
        Ok(Self {
            size,
            bytes: bytes.map_err(failed)?,
            format: layout.sample_format,
            bits: layout.bits_per_sample,
            is_colour: is_colour || needs_conversion,
            applies_alpha,
        })
    }

    /// Takes a value from each pixel, whose channels are numbers of type `T` that are `N` bytes long.
    fn grey<const N: usize, T: Pod>(
        &self,
        widen: fn(T) -> f64,
        band: &Band,
        full_scale: Option<f64>,
    ) -> Samples {
        let channels = self.bytes.as_chunks::<N>().0;
        let pixels = Pixels {
            size: self.size,
            channels,
            is_colour: self.is_colour,
            applies_alpha: self.applies_alpha,
        };
        pixels.grey(|bytes| band.height(widen(bytemuck::pod_read_unaligned(&bytes))), full_scale)
    }

    /// Takes a value from each pixel, whatever type its channels have. A picture's unsigned numbers are codes.
    fn samples(&self, band: &Band, is_picture: bool) -> Samples {
        let full_scale =
            (is_picture && self.format == UNSIGNED).then(|| (u64::MAX >> (64 - self.bits)) as f64);
        match (self.format, self.bits.div_ceil(8)) {
            (FLOAT, 4) => self.grey::<4, f32>(f64::from, band, full_scale),
            (FLOAT, _) => self.grey::<8, f64>(f64::from, band, full_scale),
            (SIGNED, 1) => self.grey::<1, i8>(f64::from, band, full_scale),
            (SIGNED, 2) => self.grey::<2, i16>(f64::from, band, full_scale),
            (SIGNED, 4) => self.grey::<4, i32>(f64::from, band, full_scale),
            (SIGNED, _) => self.grey::<8, i64>(|n| n as f64, band, full_scale),
            (_, 1) => self.grey::<1, u8>(f64::from, band, full_scale),
            (_, 2) => self.grey::<2, u16>(f64::from, band, full_scale),
            (_, 4) => self.grey::<4, u32>(f64::from, band, full_scale),
            (_, _) => self.grey::<8, u64>(|n| n as f64, band, full_scale),
        }
    }

    /// Decodes the pixels as Terrain-RGB. `None` if that is not asked for, or if they are not 8-bit colour.
    fn terrain_rgb(&self, input: &Input) -> Option<Samples> {
        if self.bits != 8 {
            return None;
        }
        let pixels = Pixels {
            size: self.size,
            channels: &self.bytes,
            is_colour: self.is_colour,
            applies_alpha: false,
        };
        pixels.terrain_rgb(input.settings.encoding)
    }

    /// Makes a void of each of `values` whose pixel in this raster has 0 in its last channel.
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

/// Decodes a file's first image, of 16-bit floats, into the bytes of 32-bit floats. It uses the `tiff` crate,
/// since `tiff-reader`'s own half floats need an older version of `half` than wgpu takes.
fn half_floats(file: &TiffFile) -> tiff::TiffResult<Vec<u8>> {
    let decoder = tiff::decoder::Decoder::new(Cursor::new(file.raw_bytes().unwrap_or_default()))?;
    let mut limits = tiff::decoder::Limits::default();
    limits.decoding_buffer_size = files::MAX_INPUT_BYTES as usize;
    limits.intermediate_buffer_size = files::MAX_INPUT_BYTES as usize;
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
        for (part, length) in parts {
            if *length == 0 {
                part.fill(f32::NAN);
            }
        }
    }
}

/// Makes voids of the points that a mask marks, whether it is in a `.msk` sidecar or in the file itself.
fn apply_masks(file: &TiffFile, input: &Input, samples: &mut Samples) -> Result<()> {
    if !samples.is_ours()
        && let Some(bytes) = input.appended_sidecar("msk")?
    {
        let sidecar = open(bytes)?;
        if let Some(mask) = sidecar.ifds().first() {
            apply_mask(&sidecar, mask, input, samples)?;
        }
    }
    if let Some(mask) = image_of_type(file, MASK) {
        apply_mask(file, mask, input, samples)?;
    }
    Ok(())
}

/// Makes voids of the points that are 0 in `mask`, which is an image of `file`.
fn apply_mask(file: &TiffFile, mask: &Ifd, input: &Input, samples: &mut Samples) -> Result<()> {
    let mask = Raster::read(file, mask, false, input).map_err(|error| error.at("its mask"))?;
    if mask.size != samples.size {
        refuse!("it is {}, and its mask is {}", samples.size, mask.size);
    }
    mask.mask(&mut samples.values);
    Ok(())
}

/// Reads the main image of a TIFF or a GeoTIFF.
pub(super) fn read(bytes: Vec<u8>, input: &Input) -> Result<Samples> {
    let file = open(bytes)?;
    let Some(image) = image_of_type(&file, MAIN_IMAGE).or(file.ifds().first()) else {
        refuse!("this TIFF has no image")
    };
    let band = Band::of_tiff(image, input)?;
    let is_unsigned = image.sample_format().is_ok_and(|formats| formats.contains(&UNSIGNED));
    let is_picture = is_unsigned && !geotiff::is_georeferenced(image) && band.scaling.is_none();
    let raster = Raster::read(&file, image, is_picture, input)?;
    let mut samples = raster.terrain_rgb(input).unwrap_or_else(|| raster.samples(&band, is_picture));
    samples.unit = band.unit;
    samples.is_gis_format = true;
    samples.recorded_cell_size = band.recorded.as_ref().map(|scale| scale.cell_size);
    if let Some(warning) = band.warning {
        samples.warnings.push(warning);
    }

    let has_alpha = matches!(
        last_extra_sample(image),
        Some(ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha)
    );
    if has_alpha && !is_picture {
        raster.mask(&mut samples.values);
    }
    if !raster.is_colour && image.samples_per_pixel() > 1 + u16::from(has_alpha) {
        samples.warnings.push(format!("it has {} bands, and the first was taken", image.samples_per_pixel()));
    }
    // The decoded pixels are freed before a mask's take their own memory.
    drop(raster);
    if band.no_data.is_some() {
        mask_sparse(image, &mut samples);
    }
    apply_masks(&file, input, &mut samples)?;

    let orientation = number(image, ORIENTATION);
    samples.orient(orientation as u8);
    if orientation > 1 && geotiff::is_georeferenced(image) {
        samples.warnings.push("it was turned as its Orientation tag says, which GDAL ignores".into());
    }
    geotiff::read_place(&mut samples, image);
    Ok(samples)
}
