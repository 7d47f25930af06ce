//! The public function that writes any output by its name.

use std::ops::RangeInclusive;
use std::path::Path;

use super::{Exporter, Outlook, Target};
use crate::base::{Result, refuse};
use crate::formats::{self, Forecast, Options};
use crate::recipe::Recipe;
use crate::render::{Camera, View};
use crate::world::World;

/// Writes an output of the world that `recipe` made, and gives what the user should be told. `target` is a file, as
/// in `alps.glb` or `floor-{floor}.tmx`, or names its content too, as in `unreal=alps`, `field:road=road.png` or
/// `view=alps.png`. Only a view uses `view`, and needs an adapter.
pub fn export(
    recipe: &Recipe,
    world: &mut World,
    target: impl AsRef<Path>,
    options: &Options,
    view: &View,
) -> Result<Vec<String>> {
    check(options, view)?;
    let target = Target::parse(target.as_ref())?;
    let subject = target.subject(&world.plan)?;
    let files = target.for_floors(recipe, options.floor);
    files[0].check_floor(subject, recipe)?;
    formats::check_tiles(world.size(), options)?;
    let options = Options { field: target.field.clone(), ..options.clone() };
    let outputs = files.iter().map(|file| (subject, file.clone())).collect();
    let seed = world.seed();
    Outlook {
        outputs,
        inputs: world.state.input_files().to_vec(),
        forecast: Forecast::of(world),
        options: &options,
    }
    .check(&(seed..=seed))?;

    let mut exporter = Exporter { options, textures: None, renderer: None, overlay: None };
    let mut notes = Vec::new();
    for file in &files {
        exporter.options.floor = file.floor;
        let path = file.path_for(&exporter.options.files, seed)?;
        notes.extend(pollster::block_on(exporter.write(subject, &path, recipe, world, view))?);
    }
    notes.extend(exporter.settle_floors(subject, &files, world)?);
    Ok(notes)
}

fn check(options: &Options, view: &View) -> Result<()> {
    let within = |name: &str, value: f32, allowed: RangeInclusive<f32>| match allowed.contains(&value) {
        true => Ok(()),
        false => refuse!(
            "{name} = {value} is not allowed: it must be from {} to {}",
            allowed.start(),
            allowed.end()
        ),
    };
    if let Some([low, high]) = options.range.filter(|[low, high]| !(low < high && (high - low).is_finite())) {
        refuse!("range = [{low}, {high}] is not allowed: give two numbers, the lower first");
    }
    options.resolution.map_or(Ok(()), formats::check_resolution)?;
    options.mesh.map_or(Ok(()), |side| within("mesh", side as f32, 2.0..=4097.0))?;
    within("frames", options.frames as f32, 1.0..=100_000.0)?;
    let Camera { yaw, pitch, zoom, offset, stand } = view.camera;
    within("yaw", yaw, Camera::BEARINGS)?;
    within("pitch", pitch, Camera::PITCHES)?;
    within("zoom", zoom, Camera::ZOOMS)?;
    offset.into_iter().try_for_each(|part| within("offset", part, Camera::OFFSETS))?;
    let [x, y, height] = stand.unwrap_or([1.0; 3]);
    [x, y].into_iter().try_for_each(|part| within("stand", part, 0.0..=1.0))?;
    within("the height of stand", height, Camera::EYE_HEIGHTS)?;
    within("exaggeration", view.exaggeration, View::EXAGGERATIONS)?;
    within("the bearing of sun", view.sun[0], Camera::BEARINGS)?;
    within("the height of sun", view.sun[1], View::SUN_HEIGHTS)
}
