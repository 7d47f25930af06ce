//! The public functions that write files. They block until the backend has finished, so a browser cannot call them.

use std::path::Path;

use pollster::block_on;

use super::{Content, Options};
use crate::base::{Files, Result};
use crate::compute::Backend;
use crate::ops::Layer;
use crate::recipe::Recipe;
use crate::world::World;

/// Writes a layer, or something made from one, in the format that the path's extension names.
/// Gives anything that the user should be told.
pub fn save(
    world: &mut World,
    content: impl Into<Content>,
    path: impl AsRef<Path>,
    options: &Options,
) -> Result<Vec<String>> {
    block_on(super::write(world, content.into(), path.as_ref(), options))
}

/// Writes a GIF of how a recipe makes a layer: its last level or dungeon being built, or its last run of generations.
pub fn save_film(
    recipe: &Recipe,
    backend: &Backend,
    layer: Layer,
    path: impl AsRef<Path>,
    options: &Options,
) -> Result<()> {
    super::names::check_filled(&options.files, path.as_ref())?;
    block_on(super::write_animation(recipe, backend, layer, path.as_ref(), options))
}

/// Writes a recipe as TOML, with its paths made relative to the new file.
pub fn save_recipe(recipe: &Recipe, path: impl AsRef<Path>) -> Result<()> {
    super::write_recipe(&Files::default(), recipe, path.as_ref(), &[])?;
    Ok(())
}

impl World {
    /// Describes the world as JSON: its size, its backend, the digest and the chief figures of each layer and field,
    /// and the time of each step that [`World::run_from`] ran.
    pub fn summary(&mut self) -> Result<serde_json::Value> {
        let (json, _) = block_on(super::Report::default().finish(self))?;
        Ok(json)
    }
}
