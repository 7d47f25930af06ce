//! Saving a recipe, with the levels that only it holds.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::base::{Files, Monitor, Result, Transaction};
use crate::ops::layout::level::BuildLevel;
use crate::params::Params;
use crate::recipe::Recipe;

/// Levels that were edited in the viewer are written beside the recipe, over no file but the `replaceable`.
/// Gives their paths.
pub(crate) fn write_recipe(
    files: &Files,
    recipe: &Recipe,
    path: &Path,
    replaceable: &[PathBuf],
) -> Result<Vec<PathBuf>> {
    let mut recipe = recipe.moved_to(&path.with_file_name(""));
    let mut out = Transaction::new(files, &Monitor::default());
    let mut written = Vec::new();
    let stem = path.file_stem().unwrap_or_default().display();
    let names = (1..).map(|number| {
        if number == 1 { format!("{stem}.level.json") } else { format!("{stem}.level-{number}.json") }
    });
    let mut free = names
        .map(|name| (path.with_file_name(&name), name))
        .filter(|(file, _)| files.0.resolve(file).is_none() || replaceable.contains(file));
    for step in &mut recipe.steps {
        if let Some(level) = step.edited_level() {
            let (file, name) = free.next().expect("endless");
            out.write(&file, |out| super::json::write(&*level, out))?;
            *step = step.with(BuildLevel::default().changes(|level| level.file = Some(name.into())))?;
            written.push(file);
        }
    }
    out.write(path, |out| write!(out, "{recipe}"))?;
    out.commit(path).map(|()| written)
}
