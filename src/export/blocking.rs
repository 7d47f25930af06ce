//! The public function that writes any output by its name.

use std::path::Path;

use super::{Exporter, OutputRequest, PlannedOutputs};
use crate::base::Result;
use crate::formats::setting::Settable;
use crate::formats::{self, Forecast, Options};
use crate::recipe::Recipe;
use crate::render::View;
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
    options.check_limits()?;
    view.check_limits()?;
    let target = OutputRequest::parse(target.as_ref())?;
    let subject = target.subject(&world.plan)?;
    let floors = target.for_floors(recipe, options.floor);
    floors[0].check_floor(subject, recipe)?;
    formats::check_tiles(world.size(), options)?;
    let options = Options { field: target.field.clone(), ..options.clone() };
    let outputs = floors.iter().map(|floor| (subject, floor.clone())).collect();
    let seed = world.seed();
    let inputs = world.state.input_files().to_vec();
    PlannedOutputs { outputs, inputs, forecast: Forecast::of(world), options: &options }
        .check(&(seed..=seed))?;

    let mut exporter = Exporter { options, textures: None, renderer: None, overlay: None };
    let mut notes = Vec::new();
    for floor in &floors {
        exporter.options.floor = floor.floor;
        let path = floor.prepare_path(&exporter.options.files, seed)?;
        notes.extend(pollster::block_on(exporter.write(subject, &path, recipe, world, view))?);
    }
    notes.extend(exporter.settle_floors(subject, &floors, world)?);
    Ok(notes)
}
