//! Ordinary pictures: PNG, JPEG, BMP, TGA and WebP.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{ImageDecoder, ImageFormat, ImageReader};
use jpeg_decoder::PixelFormat;

use super::{Description, Input, Purpose, Samples, checked_size, damaged};
use crate::base::{Result, Size, choice, refuse, zeroed};

choice! {
    /// How a pixel holds a height. The last two are Terrain-RGB.
    #[non_exhaustive]
    pub enum Encoding { Grey = "grey", Mapbox = "mapbox", Terrarium = "terrarium" }
}

/// Interleaved channels.
pub struct Pixels<'a, T> {
    pub size: Size,
    pub channels: &'a [T],
    /// Whether the first three are red, green and blue, if there are three.
    pub is_colour: bool,
    /// Whether the last is an alpha, which darkens the rest.
    pub applies_alpha: bool,
}

impl<'a, T: Copy> Pixels<'a, T> {
    fn new(size: Size, channels: &'a [T], input: &Input) -> Self {
        let has_alpha = [2, 4].contains(&(channels.len() / size.area()));
        Self {
            size,
            channels,
            is_colour: true,
            applies_alpha: has_alpha && input.settings.purpose != Purpose::Ground,
        }
    }

    fn each(&self) -> impl Iterator<Item = &'a [T]> + use<'a, T> {
        self.channels.chunks_exact((self.channels.len() / self.size.area()).max(1))
    }

    /// Takes each pixel's grey. Real colour becomes its brightness.
    pub fn grey(&self, number: impl Fn(T) -> f32, full_scale: Option<f64>) -> Samples {
        let mut coloured = false;
        let pixel = |pixel: &[T]| match *pixel {
            [red, green, blue, ..]
                if self.is_colour
                    && [green, blue]
                        .iter()
                        .any(|other| number(*other).to_bits() != number(red).to_bits()) =>
            {
                coloured = true;
                0.299 * number(red) + 0.587 * number(green) + 0.114 * number(blue)
            }
            _ => number(pixel[0]),
        };
        let mut samples = Samples::new(self.size, self.each().map(pixel).collect(), full_scale);
        if let Some(full) = full_scale.filter(|_| self.applies_alpha) {
            let alphas = self.each().map(|pixel| number(pixel[pixel.len() - 1]) / full as f32);
            samples.values.iter_mut().zip(alphas).for_each(|(value, alpha)| *value *= alpha);
        }
        let warning = "it is in colour, and its brightness was taken as the height; if it is Terrain-RGB, \
                       give encoding=mapbox or terrarium";
        samples.warnings.extend(coloured.then(|| warning.into()));
        samples
    }
}

impl Pixels<'_, u8> {
    /// `None` unless they are Terrain-RGB, where a clear pixel is a void.
    pub fn decode(&self, encoding: Encoding) -> Option<Samples> {
        let [offset, steps] = match encoding {
            _ if self.channels.len() < 3 * self.size.area() => return None,
            Encoding::Grey => return None,
            Encoding::Mapbox => [-10_000.0, 10.0],
            Encoding::Terrarium => [-32_768.0, 256.0],
        };
        let height = |pixel: &[u8]| {
            let code = u32::from_be_bytes([0, pixel[0], pixel[1], pixel[2]]);
            if pixel.get(3) == Some(&0) { f32::NAN } else { (offset + f64::from(code) / steps) as f32 }
        };
        Some(Samples { is_decoded: true, ..Samples::new(self.size, self.each().map(height).collect(), None) })
    }

    fn read(&self, input: &Input) -> Samples {
        self.decode(input.settings.encoding).unwrap_or_else(|| self.grey(f32::from, Some(255.0)))
    }
}

pub fn png(bytes: Vec<u8>, input: &Input) -> Result<Samples> {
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
        _ => Pixels::new(size, &channels, input).read(input),
    };
    Ok(Samples { description, ..samples })
}

pub fn jpeg(bytes: Vec<u8>, input: &Input) -> Result<Samples> {
    let damaged = |error| damaged("JPEG", error);
    let mut decoder = jpeg_decoder::Decoder::new(&bytes[..]);
    decoder.read_info().map_err(damaged)?;
    let info = decoder.info().expect("it was read");
    let size = checked_size(info.width, info.height)?;
    if !matches!(info.pixel_format, PixelFormat::L8 | PixelFormat::RGB24) {
        refuse!("a JPEG must be grey or RGB, with 8 bits: {}", input.conversion());
    }
    let mut samples = Pixels::new(size, &decoder.decode().map_err(damaged)?, input).read(input);
    if samples.is_decoded {
        refuse!("JPEG changes colours, and Terrain-RGB needs them exact: use the PNG");
    }
    samples
        .orient(decoder.exif_data().and_then(Orientation::from_exif_chunk).map_or(1, Orientation::to_exif));
    Ok(samples)
}

pub fn other(bytes: Vec<u8>, input: &Input) -> Result<Samples> {
    // TGA alone has no mark.
    let format = image::guess_format(&bytes).unwrap_or(ImageFormat::Tga);
    let damaged = |error| damaged(&format.extensions_str()[0].to_uppercase(), error);
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    let size = checked_size(width, height)?;
    let mut channels = zeroed::<u8>(decoder.total_bytes() as usize)?;
    decoder.read_image(&mut channels).map_err(damaged)?;
    Ok(Pixels::new(size, &channels, input).read(input))
}
