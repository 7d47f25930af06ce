//! What the viewer is started with, and what it hands back when it closes.

use std::path::PathBuf;

use crate::automata::Edges;
use crate::base::Result;
use crate::formats::Options;
use crate::ops::cells::pattern::PutPattern;
use crate::params::Params;
use crate::recipe::Recipe;
use crate::render::{Textures, View};

/// What the viewer opens with.
#[derive(Default)]
pub struct Start {
    pub recipe: Recipe,
    /// The file that Ctrl+S saves to.
    pub path: Option<PathBuf>,
    pub view: View,
    /// The window's width and height, in logical pixels.
    pub window_size: [u32; 2],
    /// Whether steps run on their CPU twins, so that the adapter only draws.
    pub on_cpu: bool,
    /// The options of exports. Cancelling their monitor quits the viewer.
    pub options: Options,
    /// The user's own textures for the scene.
    pub textures: Option<Textures>,
}

/// What was on screen when the window closed.
#[cfg(not(target_family = "wasm"))]
pub struct Closed {
    pub recipe: Recipe,
    /// The recipe's result, or `None` if the screen had not caught up with the recipe.
    pub world: Option<crate::world::World>,
    pub backend: crate::compute::Backend,
    pub view: View,
    /// Where unsaved work was put, if there was any.
    pub kept_at: Option<Result<PathBuf>>,
    /// The error that closed the window, or else the one that stopped an export.
    pub failure: Option<crate::base::Error>,
}

/// Whether a recipe should open in the flat view, which its last step decides.
pub fn is_best_flat(recipe: &Recipe) -> bool {
    recipe.enabled_steps().next_back().is_some_and(|last| last.editor_hints().is_best_seen_flat())
}

/// Gives a recipe that only loads a file the options that suit new work: a Life pattern that names no grid is put
/// on the unbounded plane.
pub fn with_best_options(mut recipe: Recipe) -> Result<Recipe> {
    if let Some(first) = recipe.steps.first()
        && let Some(op) = first.get::<PutPattern>()
        && let Ok(pattern) = op.load(&first.source)
    {
        // Stating the plane also keeps the grid, which is then only a window, small enough to draw.
        let edges = pattern.header.grid.is_none().then_some(Edges::None);
        let changes = PutPattern { edges: op.edges.or(edges), ..op.clone() }.changes_from(op);
        recipe.steps[0] = first.with(changes)?;
    }
    Ok(recipe)
}
