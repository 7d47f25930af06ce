//! Ordinary pictures: PNG, JPEG, BMP, TGA and WebP.
//!
//! A pixel's grey is a code, from 0 for black to 255 or 65,535 for white. A pixel in colour gives its
//! brightness.
//!
//! *Terrain-RGB*, which web maps use, holds a true height in a colour instead. The red, green and blue bytes
//! make one 24-bit number, with red the most significant:
//!
//! | encoding | height in metres |
//! |---|---|
//! | Mapbox | `-10000 + number / 10` |
//! | Terrarium | `-32768 + number / 256` |

use std::io::Cursor;

use image::metadata::Orientation;
use image::{ImageDecoder, ImageFormat, ImageReader};
use jpeg_decoder::PixelFormat;

use super::input::{Input, checked_size, damaged};
use super::samples::Samples;
use super::{Description, Encoding, ReadPurpose};
use crate::base::{Result, Size, refuse, zeroed};

/// The weights of red, green and blue in a colour's brightness, from ITU-R BT.601.
const LUMA: [f32; 3] = [0.299, 0.587, 0.114];

/// A decoded picture, each of whose channels is a `T`.
pub struct Pixels<'a, T> {
    pub size: Size,
    /// The channels of each pixel in turn, row by row.
    pub channels: &'a [T],
    /// Whether a pixel's first three channels are red, green and blue, if it has three.
    pub is_colour: bool,
    /// Whether a pixel's last channel is an alpha that its value is to be multiplied by.
    pub applies_alpha: bool,
}

impl<'a, T: Copy> Pixels<'a, T> {
    /// Wraps pixels that are grey or RGB, with or without an alpha.
    fn new(size: Size, channels: &'a [T], input: &Input) -> Self {
        let has_alpha = [2, 4].contains(&(channels.len() / size.area()));
        Self {
            size,
            channels,
            is_colour: true,
            applies_alpha: has_alpha && input.settings.purpose != ReadPurpose::Ground,
        }
    }

    /// The channels of each pixel.
    fn each(&self) -> impl Iterator<Item = &'a [T]> + use<'a, T> {
        self.channels.chunks_exact((self.channels.len() / self.size.area()).max(1))
    }

    /// Takes each pixel's grey, or its brightness if it has colour. `number` gives a channel's value, and
    /// `full_scale` is the value of white if the values are codes.
    pub fn grey(&self, number: impl Fn(T) -> f32, full_scale: Option<f64>) -> Samples {
        let mut coloured = false;
        // The bits are compared, so that three NaNs count as grey.
        let differ = |one: T, other: T| number(one).to_bits() != number(other).to_bits();
        let value = |pixel: &[T]| match *pixel {
            [red, green, blue, ..] if self.is_colour && (differ(green, red) || differ(blue, red)) => {
                coloured = true;
                LUMA[0] * number(red) + LUMA[1] * number(green) + LUMA[2] * number(blue)
            }
            _ => number(pixel[0]),
        };
        let mut samples = Samples::new(self.size, self.each().map(value).collect(), full_scale);
        if self.applies_alpha
            && let Some(opaque) = full_scale
        {
            for (value, pixel) in samples.values.iter_mut().zip(self.each()) {
                *value *= number(pixel[pixel.len() - 1]) / opaque as f32;
            }
        }
        if coloured {
            let warning = "it is in colour, and its brightness was taken as the height; if it is Terrain-RGB, \
                           give encoding=mapbox or terrarium";
            samples.warnings.push(warning.into());
        }
        samples
    }
}

impl Pixels<'_, u8> {
    /// Decodes the pixels as Terrain-RGB, in which a transparent pixel is a void. `None` if the encoding is
    /// grey, or if the pixels have fewer than three channels.
    pub fn terrain_rgb(&self, encoding: Encoding) -> Option<Samples> {
        if self.channels.len() < 3 * self.size.area() {
            return None;
        }
        let (lowest, steps_per_metre) = match encoding {
            Encoding::Grey => return None,
            Encoding::Mapbox => (-10_000.0, 10.0),
            Encoding::Terrarium => (-32_768.0, 256.0),
        };
        let height = |pixel: &[u8]| {
            let code = u32::from_be_bytes([0, pixel[0], pixel[1], pixel[2]]);
            if pixel.get(3) == Some(&0) {
                f32::NAN
            } else {
                (lowest + f64::from(code) / steps_per_metre) as f32
            }
        };
        Some(Samples {
            is_terrain_rgb: true,
            ..Samples::new(self.size, self.each().map(height).collect(), None)
        })
    }

    /// Takes the pixels as Terrain-RGB if the user asks for that, and otherwise as 8-bit codes.
    fn samples(&self, input: &Input) -> Samples {
        self.terrain_rgb(input.settings.encoding).unwrap_or_else(|| self.grey(f32::from, Some(255.0)))
    }
}

/// Reads a PNG of any bit depth, along with our description if a text chunk holds one.
pub(super) fn png(bytes: Vec<u8>, input: &Input) -> Result<Samples> {
    let damaged = |error| damaged("PNG", error);
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let header = decoder.read_header_info().map_err(damaged)?;
    let size = checked_size(header.width, header.height)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut channels = zeroed::<u8>(reader.output_buffer_size().unwrap_or(0))?;
    let chunks = &reader.info().uncompressed_latin1_text;
    let chunk = chunks.iter().find(|chunk| chunk.keyword == Description::KEYWORD);
    let description = chunk.and_then(|chunk| Description::from_json(&chunk.text));
    let samples = match reader.next_frame(&mut channels).map_err(damaged)?.bit_depth {
        png::BitDepth::Sixteen => Pixels::new(size, channels.as_chunks().0, input)
            .grey(|pair| u16::from_be_bytes(pair).into(), Some(65_535.0)),
        _ => Pixels::new(size, &channels, input).samples(input),
    };
    Ok(Samples { description, ..samples })
}

/// Reads a JPEG, and turns it upright as its Exif data says.
pub(super) fn jpeg(bytes: Vec<u8>, input: &Input) -> Result<Samples> {
    let damaged = |error| damaged("JPEG", error);
    let mut decoder = jpeg_decoder::Decoder::new(&bytes[..]);
    decoder.read_info().map_err(damaged)?;
    let info = decoder.info().expect("it was read");
    let size = checked_size(info.width, info.height)?;
    if !matches!(info.pixel_format, PixelFormat::L8 | PixelFormat::RGB24) {
        refuse!("a JPEG must be grey or RGB, with 8 bits: {}", input.conversion_advice());
    }
    let mut samples = Pixels::new(size, &decoder.decode().map_err(damaged)?, input).samples(input);
    if samples.is_terrain_rgb {
        refuse!("JPEG changes colours, and Terrain-RGB needs them exact: use the PNG");
    }
    if let Some(orientation) = decoder.exif_data().and_then(Orientation::from_exif_chunk) {
        samples.orient(orientation.to_exif());
    }
    Ok(samples)
}

/// Reads one of the formats that the `image` crate decodes for us.
pub(super) fn bmp_tga_or_webp(bytes: Vec<u8>, input: &Input) -> Result<Samples> {
    // TGA alone has no signature.
    let format = image::guess_format(&bytes).unwrap_or(ImageFormat::Tga);
    let damaged = |error| damaged(&format.extensions_str()[0].to_uppercase(), error);
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    let size = checked_size(width, height)?;
    let mut channels = zeroed::<u8>(decoder.total_bytes() as usize)?;
    decoder.read_image(&mut channels).map_err(damaged)?;
    Ok(Pixels::new(size, &channels, input).samples(input))
}
