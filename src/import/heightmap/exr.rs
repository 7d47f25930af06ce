//! OpenEXR, which may hold a renderer's passes beside the heights.

use std::io::Cursor;

use exr::meta::attribute::{AttributeValue, IntegerBounds, Text};
use exr::prelude::{ReadChannels, ReadLayers, ReadSpecificChannel};

use super::{Description, Input, Samples, checked_size, damaged};
use crate::base::{Result, Size, refuse, unknown, zeroed};

/// A channel's layer and its own name, as in `ViewLayer.Normal` and `Y`.
fn parts(channel: &str) -> (&str, &str) {
    channel.rsplit_once('.').unwrap_or(("", channel))
}

/// The channel of each layer that could hold heights, the likeliest first.
fn candidates<'a>(names: &[&'a str]) -> Vec<&'a str> {
    let could_be = |name: &&str| {
        let (layer, own) = parts(name);
        let mut siblings = names.iter().map(|other| parts(other)).filter(|other| other.0 == layer);
        match own {
            _ if names.len() == 1 => true,
            // Beside an X, a Y is part of a vector and not a brightness.
            "Y" => !siblings.any(|(_, other)| other == "X"),
            "R" => !siblings.any(|(_, other)| other == "Y"),
            "A" => false,
            _ => (layer.is_empty() || own == "V") && siblings.all(|(_, other)| [own, "A"].contains(&other)),
        }
    };
    let mut found = Vec::from_iter(names.iter().copied().filter(could_be));
    found.sort_by_key(|name| (!parts(name).0.is_empty(), !parts(name).0.ends_with("Combined")));
    found
}

/// Drops the margin that fills Terrain3D's last regions in a file of ours. The display window and the description both
/// give the ground's size there, unless another program has resized the picture.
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

pub fn read(bytes: Vec<u8>, input: &Input) -> Result<Samples> {
    let damaged = |error| damaged("EXR", error);
    let meta = exr::meta::MetaData::read_from_buffered(&bytes[..], false).map_err(damaged)?;
    let channels = meta.headers.iter().flat_map(|header| {
        header.channels.list.iter().map(|channel| (channel.name.to_string(), header.layer_size))
    });
    let channels = Vec::from_iter(channels);
    let names = Vec::from_iter(channels.iter().map(|(name, _)| name.as_str()));
    let listed = names.join(", ");
    let Some(name) = input.settings.channel.or(candidates(&names).first().copied()) else {
        refuse!("none of its channels is plainly the height: give channel, as one of {listed}");
    };
    let Some(&(_, layer_size)) = channels.iter().find(|(other, _)| other == name) else {
        refuse!(UnknownName: "{}", unknown("channel", name, &names));
    };
    let size = checked_size(layer_size.width(), layer_size.height())?;
    let blank = std::cell::Cell::new(Some(zeroed::<f32>(size.area())?));
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().specific_channels();
    let reader = reader.required(name).collect_pixels(
        |_, _| blank.take().unwrap_or_default(),
        move |values, at, (value,): (f32,)| {
            values.get_mut(at.flat_index_for_size(layer_size)).into_iter().for_each(|to| *to = value);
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
    let layer = parts(name).0;
    if input.settings.channel.is_none()
        && !layer.is_empty()
        && names.iter().any(|other| parts(other).0 != layer)
    {
        samples.warnings.push(format!("{name} was taken as the height; channel may name any of {listed}"));
    }
    Ok(samples)
}
