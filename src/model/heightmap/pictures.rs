//! PNG, TIFF and EXR.

use std::io::Cursor;

use exr::prelude::{ReadChannels, ReadLayers, ReadSpecificChannel};
use tiff::ColorType::{Gray, GrayA, Multiband, RGB, RGBA};
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::{Samples, checked_size};
use crate::base::{Error, Result, Size, files, refuse, zeroed};

pub const TERRACING: &str =
    "it has only 8 bits, so its slopes will be terraced: use 16 bits, or add a smooth step";
const NO_DATA: u16 = 42113;
/// Any of these makes a TIFF a GeoTIFF: its pixel scale, its tie points, its transformation and its keys.
const GEO_TAGS: [u16; 4] = [33550, 33922, 34264, 34735];

fn damaged(format: &str, error: impl std::fmt::Display) -> Error {
    Error::Input(format!("this {format} cannot be read: {error}"))
}

/// Takes each pixel's grey. Alpha is ignored, and real colour becomes its brightness.
fn grey<T: Copy>(size: Size, samples: &[T], number: impl Fn(T) -> f32, full_scale: Option<f64>) -> Samples {
    let channels = (samples.len() / size.area()).max(1);
    let mut coloured = false;
    let pixel = |pixel: &[T]| match *pixel {
        [red, green, blue, ..]
            if number(red).to_bits() != number(green).to_bits()
                || number(red).to_bits() != number(blue).to_bits() =>
        {
            coloured = true;
            0.299 * number(red) + 0.587 * number(green) + 0.114 * number(blue)
        }
        _ => number(pixel[0]),
    };
    let values = samples.chunks_exact(channels).map(pixel).collect();
    let mut warnings: Vec<String> = Vec::from_iter((full_scale == Some(255.0)).then(|| TERRACING.into()));
    warnings.extend(coloured.then(|| "it is in colour, and its brightness was taken as the height".into()));
    Samples { size, values, full_scale, warnings }
}

pub fn png(bytes: &[u8]) -> Result<Samples> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let header = decoder.read_header_info().map_err(|error| damaged("PNG", error))?;
    let size = checked_size(header.width, header.height)?;
    let mut reader = decoder.read_info().map_err(|error| damaged("PNG", error))?;
    let mut samples = zeroed::<u8>(reader.output_buffer_size().unwrap_or(0))?;
    Ok(match reader.next_frame(&mut samples).map_err(|error| damaged("PNG", error))?.bit_depth {
        png::BitDepth::Sixteen => {
            grey(size, samples.as_chunks().0, |pair| u16::from_be_bytes(pair).into(), Some(65_535.0))
        }
        _ => grey(size, &samples, f32::from, Some(255.0)),
    })
}

pub fn tiff(bytes: &[u8]) -> Result<Samples> {
    let damaged = |error| damaged("TIFF", error);
    let mut limits = Limits::default();
    limits.decoding_buffer_size = files::MAX_BYTES as usize;
    limits.intermediate_buffer_size = files::MAX_BYTES as usize;
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(damaged)?.with_limits(limits);
    let (width, height) = decoder.dimensions().map_err(damaged)?;
    let size = checked_size(width, height)?;
    let colour = decoder.colortype().map_err(damaged)?;
    let is_plain =
        matches!(colour, Gray(_) | GrayA(_) | RGB(_) | RGBA(_) | Multiband { num_samples: 1 | 2, .. });
    if !is_plain || ![8, 16, 32, 64].contains(&colour.bit_depth()) {
        refuse!("its pixels are {colour:?}, and must be grey or RGB with 8, 16, 32 or 64 bits");
    }
    let is_geo = GEO_TAGS.into_iter().any(|tag| decoder.get_tag(Tag::from_u16_exhaustive(tag)).is_ok());
    let no_data = decoder.get_tag_ascii_string(Tag::from_u16_exhaustive(NO_DATA)).ok();
    let no_data =
        no_data.and_then(|text| text.trim_matches(['\0', ' ']).parse::<f64>().ok()).map(|value| value as f32);
    let number = |value: f64| if Some(value as f32) == no_data { f32::NAN } else { value as f32 };
    let codes = |most: f64| (!is_geo).then_some(most);
    Ok(match decoder.read_image().map_err(damaged)? {
        DecodingResult::U8(samples) => grey(size, &samples, |n| number(n.into()), codes(u8::MAX.into())),
        DecodingResult::U16(samples) => grey(size, &samples, |n| number(n.into()), codes(u16::MAX.into())),
        DecodingResult::U32(samples) => grey(size, &samples, |n| number(n.into()), codes(u32::MAX.into())),
        DecodingResult::U64(samples) => grey(size, &samples, |n| number(n as f64), codes(u64::MAX as f64)),
        DecodingResult::I8(samples) => grey(size, &samples, |n| number(n.into()), None),
        DecodingResult::I16(samples) => grey(size, &samples, |n| number(n.into()), None),
        DecodingResult::I32(samples) => grey(size, &samples, |n| number(n.into()), None),
        DecodingResult::I64(samples) => grey(size, &samples, |n| number(n as f64), None),
        DecodingResult::F16(samples) => grey(size, &samples, |n| number(n.into()), None),
        DecodingResult::F32(samples) => grey(size, &samples, |n| number(n.into()), None),
        DecodingResult::F64(samples) => grey(size, &samples, number, None),
    })
}

pub fn exr(bytes: &[u8]) -> Result<Samples> {
    let damaged = |error| damaged("EXR", error);
    let meta = exr::meta::MetaData::read_from_buffered(bytes, false).map_err(damaged)?;
    let Some(header) = meta.headers.first() else { refuse!("this EXR has no image") };
    let size = checked_size(header.layer_size.width(), header.layer_size.height())?;
    let names = Vec::from_iter(header.channels.list.iter().map(|channel| channel.name.to_string()));
    let named = |wanted: &str| names.iter().find(|name| name.rsplit('.').next() == Some(wanted));
    let Some(name) = named("Y").or(named("R")).or(names.first().filter(|_| names.len() == 1)) else {
        refuse!("it has the channels {}, and needs Y, R or only one", names.join(", "));
    };
    let layer_size = header.layer_size;
    let blank = std::cell::Cell::new(Some(zeroed::<f32>(size.area())?));
    let channels = exr::prelude::read().no_deep_data().largest_resolution_level().specific_channels();
    let reader = channels.required(name.as_str()).collect_pixels(
        |_, _| blank.take().unwrap_or_default(),
        move |values, at, (value,): (f32,)| {
            values.get_mut(at.flat_index_for_size(layer_size)).into_iter().for_each(|to| *to = value);
        },
    );
    let reader = reader.first_valid_layer().all_attributes().non_parallel().pedantic();
    let image = reader.from_buffered(Cursor::new(bytes)).map_err(damaged)?;
    Ok(Samples { size, values: image.layer_data.channel_data.pixels, full_scale: None, warnings: Vec::new() })
}
