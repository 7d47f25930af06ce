//! Films as GIFs: a level or a dungeon being built, and an automaton running.
//!
//! A finished world does not remember how it was made, so a film runs the recipe's steps again.

mod building;
mod generations;

use std::path::Path;

use super::{Options, check_resolution};
use crate::base::{Result, refuse};
use crate::compute::Backend;
use crate::ops::Layer;
use crate::recipe::{Recipe, Step};

/// The largest width and height of a film, in pixels, if no resolution is given.
const DEFAULT_MAX_SIZE: [u32; 2] = [960, 720];

/// The last step that changes a layer. It refuses if there is nothing to watch that step do. `path` is the film's.
pub(crate) fn animated_step<'a>(recipe: &'a Recipe, layer: Layer, path: &Path) -> Result<&'a Step> {
    match recipe.enabled_steps().rfind(|step| step.changes(layer)) {
        Some(step) if layer == Layer::Cells || step.plays_back() => Ok(step),
        _ => refuse!(
            Output: "cannot write {}: a GIF shows cells running, or a level or dungeon being built, and not a cave, a \
             loaded dungeon or a loaded level",
            path.display()
        ),
    }
}

/// Writes a GIF of how a recipe makes a layer.
pub async fn write_animation(
    recipe: &Recipe,
    backend: &Backend,
    layer: Layer,
    path: &Path,
    options: &Options,
) -> Result<()> {
    let max_size = options.resolution.unwrap_or(DEFAULT_MAX_SIZE);
    check_resolution(max_size)?;
    if layer == Layer::Cells {
        return generations::write(recipe, backend, path, max_size, options).await;
    }
    let step = animated_step(recipe, layer, path)?;
    building::write(step, recipe.seed, backend, path, max_size, options).await
}
