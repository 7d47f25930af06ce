//! OpenEXR, the format of floating-point pictures that renderers and some terrain tools write.
//!
//! An EXR has any number of named channels. A name is a layer and the channel's own name, joined by a dot, as
//! in `ViewLayer.Normal.Y`. A renderer stores its passes as layers, so the heights may be one channel among
//! dozens. The `channel` parameter names it, or else the likeliest is taken. Its numbers are true heights.

use std::io::Cursor;

use exr::meta::attribute::{AttributeValue, IntegerBounds, Text};
use exr::prelude::{ReadChannels, ReadLayers, ReadSpecificChannel};

use super::Description;
use super::input::{Input, checked_size, damaged};
use super::samples::Samples;
use crate::base::{Cause, Error, Result, Size, refuse, unknown, zeroed};

/// Splits a channel's name into its layer and its own name, as `ViewLayer.Normal` and `Y`. The layer may be empty.
fn split_name(channel: &str) -> (&str, &str) {
    channel.rsplit_once('.').unwrap_or(("", channel))
}

/// The layer that a channel is in, which may be empty.
fn layer_of(channel: &str) -> &str {
    split_name(channel).0
}

/// Whether a channel could hold heights, in a file whose channels have these `names`.
fn could_hold_heights(channel: &str, names: &[&str]) -> bool {
    if names.len() == 1 {
        return true;
    }
    let (layer, own) = split_name(channel);
    let mut in_layer = names.iter().filter(|name| layer_of(name) == layer).map(|name| split_name(name).1);
    match own {
        // Beside an X, a Y is part of a vector and not a brightness.
        "Y" => !in_layer.any(|other| other == "X"),
        "R" => !in_layer.any(|other| other == "Y"),
        "A" => false,
        // Any other channel must be alone in its layer, but for an alpha.
        _ => (layer.is_empty() || own == "V") && in_layer.all(|other| [own, "A"].contains(&other)),
    }
}

/// The channel that is likeliest to hold heights: one in no layer, or else one in a renderer's `Combined` pass, or
/// else the first that could.
fn likeliest_channel<'a>(names: &[&'a str]) -> Option<&'a str> {
    let candidates = names.iter().copied().filter(|name| could_hold_heights(name, names));
    candidates.min_by_key(|name| (!layer_of(name).is_empty(), !layer_of(name).ends_with("Combined")))
}

/// Crops the margin that we add to fill the last regions of Godot's Terrain3D. In such a file, the display
/// window and our description both give the ground's size, unless another program has resized the picture.
fn drop_margin(samples: &mut Samples, display_window: IntegerBounds) {
    let Some(description) = &samples.description else { return };
    let Ok(ground) = Size::new(description.width.into(), description.height.into()) else { return };
    let [width, height] = [ground.width, ground.height].map(|side| side as usize);
    let is_inside = ground != samples.size && ground.sides().cmple(samples.size.sides()).all();
    if is_inside && display_window == IntegerBounds::from_dimensions((width, height)) {
        let rows = samples.values.chunks_exact(samples.size.width as usize).take(height);
        samples.values = rows.flat_map(|row| &row[..width]).copied().collect();
        samples.size = ground;
    }
}

/// Reads one channel of an EXR, along with our description if an attribute holds one.
pub(super) fn read(bytes: Vec<u8>, input: &Input) -> Result<Samples> {
    let damaged = |error| damaged("EXR", error);
    let meta = exr::meta::MetaData::read_from_buffered(&bytes[..], false).map_err(damaged)?;
    let channels = meta.headers.iter().flat_map(|header| {
        header.channels.list.iter().map(|channel| (channel.name.to_string(), header.layer_size))
    });
    let channels = Vec::from_iter(channels);
    let names = Vec::from_iter(channels.iter().map(|(name, _)| name.as_str()));
    let listed = names.join(", ");
    let Some(name) = input.settings.channel.or(likeliest_channel(&names)) else {
        refuse!("none of its channels is plainly the height: give channel, as one of {listed}");
    };
    let Some(&(_, layer_size)) = channels.iter().find(|(other, _)| other == name) else {
        let error = Error::input(unknown("channel", name, &names));
        return Err(error.because(Cause::UnknownName).about_parameter("channel"));
    };
    let size = checked_size(layer_size.width(), layer_size.height())?;
    // The decoder asks a closure for its buffer. It is made here, where a lack of memory can be an error.
    let blank = std::cell::Cell::new(Some(zeroed::<f32>(size.area())?));
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().specific_channels();
    let reader = reader.required(name).collect_pixels(
        |_, _| blank.take().unwrap_or_default(),
        move |values, at, (value,): (f32,)| {
            if let Some(slot) = values.get_mut(at.flat_index_for_size(layer_size)) {
                *slot = value;
            }
        },
    );
    let reader = reader.first_valid_layer().all_attributes().non_parallel().pedantic();
    let image = reader.from_buffered(Cursor::new(&bytes)).map_err(damaged)?;
    let mut samples = Samples::new(size, image.layer_data.channel_data.pixels, None);
    samples.has_channels = true;
    if let Some(AttributeValue::Text(text)) =
        image.layer_data.attributes.other.get(&Text::from(Description::KEYWORD))
    {
        samples.description = Description::from_json(&text.to_string());
        drop_margin(&mut samples, image.attributes.display_window);
    }
    let layer = layer_of(name);
    if input.settings.channel.is_none()
        && !layer.is_empty()
        && names.iter().any(|other| layer_of(other) != layer)
    {
        samples.warnings.push(format!("{name} was taken as the height; channel may name any of {listed}"));
    }
    Ok(samples)
}
