//! Saving a recipe as TOML.
//!
//! A level that was edited in the viewer exists only in its step. It is saved as JSON beside the recipe, and the saved step
//! loads that file.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::base::{Files, Monitor, Result, Transaction};
use crate::ops::layout::level::BuildLevel;
use crate::params::{Address, Expression, Params};
use crate::recipe::{Recipe, Step};

/// The number of the one level of a campaign that a step runs for, if it has the condition that the viewer writes.
fn campaign_level(step: &Step) -> Option<u32> {
    let Expression::Formula(condition) = step.expression_at(&Address::of("enabled"))? else { return None };
    condition.text().strip_prefix("level == ")?.parse().ok()
}

/// Writes a recipe and its edited levels, and gives the levels' paths. A level replaces no file but those in
/// `replaceable`, and none that a step reads.
pub(crate) fn write_recipe(
    files: &Files,
    recipe: &Recipe,
    path: &Path,
    replaceable: &[PathBuf],
) -> Result<Vec<PathBuf>> {
    let inputs = recipe.steps().iter().flat_map(|step| step.inputs());
    let inputs = Vec::from_iter(inputs.filter_map(|input| files.storage.resolve(&input)));
    let is_free = |file: &PathBuf| {
        files.storage.resolve(file).is_none_or(|found| replaceable.contains(file) && !inputs.contains(&found))
    };
    let mut recipe = recipe.moved_to(&path.with_file_name(""));
    let mut out = Transaction::new(files, &Monitor::default());
    let mut level_paths = Vec::new();
    let stem = path.file_stem().unwrap_or_default().display();
    for step in &mut recipe.steps {
        if let Some(level) = step.edited_level() {
            let number = campaign_level(step).map(|number| number.to_string()).unwrap_or_default();
            let names = (1..).map(|copy| match copy {
                1 => format!("{stem}.level{number}.json"),
                _ => format!("{stem}.level{number}-{copy}.json"),
            });
            let (file, name) = names
                .map(|name| (path.with_file_name(&name), name))
                .find(|(file, _)| is_free(file) && !level_paths.contains(file))
                .expect("the names never run out");
            out.write(&file, |out| super::json::write(&*level, out))?;
            *step = step.with(BuildLevel::default().changes(|level| level.file = Some(name.into())))?;
            level_paths.push(file);
        }
    }
    out.write(path, |out| write!(out, "{recipe}"))?;
    out.commit(path)?;
    Ok(level_paths)
}
