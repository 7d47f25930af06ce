//! Saving a recipe, with the levels that only it holds.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::file::write_whole;
use crate::recipe::Value;
use crate::{Level, Monitor, Recipe, Result};

/// Writes a recipe as TOML, with its paths made relative to the new file.
pub fn save_recipe(recipe: &Recipe, path: impl AsRef<Path>) -> Result<()> {
    save_with_levels(recipe, path.as_ref(), &[]).map(drop)
}

/// Levels that were edited in the viewer are written beside the recipe, over no file but the `replaceable`.
/// Gives their paths.
pub(crate) fn save_with_levels(
    recipe: &Recipe,
    path: &Path,
    replaceable: &[PathBuf],
) -> Result<Vec<PathBuf>> {
    let (mut recipe, monitor, mut written) =
        (recipe.moved_to(&path.with_file_name("")), &Monitor::default(), Vec::new());
    let stem = path.file_stem().unwrap_or_default().display();
    let names = (1..).map(|number| {
        if number == 1 { format!("{stem}.level.json") } else { format!("{stem}.level-{number}.json") }
    });
    let mut free = names
        .map(|name| (path.with_file_name(&name), name))
        .filter(|(file, _)| !file.exists() || replaceable.contains(file));
    for step in &mut recipe.steps {
        if let Some(level) = step.already_loaded::<Level>().filter(|level| level.edited) {
            let (file, name) = free.next().expect("endless");
            write_whole(&file, monitor, |out| super::json::write(&*level, out))?;
            step.set("file", Value::Text(name.into()));
            written.push(file);
        }
    }
    write_whole(path, monitor, |out| write!(out, "{recipe}")).map(|()| written)
}
