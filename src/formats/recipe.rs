//! Saving a recipe, with the levels that only it holds.

use std::io::Write;
use std::path::Path;

use super::file::write_whole;
use crate::recipe::Value;
use crate::{Level, Monitor, Recipe, Result};

/// Writes a recipe as TOML, with its paths made relative to the new file. A level that was edited in the
/// viewer is written beside it.
pub fn save_recipe(recipe: &Recipe, path: impl AsRef<Path>) -> Result<()> {
    let (path, monitor) = (path.as_ref(), &Monitor::default());
    let mut recipe = recipe.moved_to(&path.with_file_name(""));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut names = (1..).map(|number| {
        if number == 1 { format!("{stem}.level.json") } else { format!("{stem}.level-{number}.json") }
    });
    let is_edited = |step: &crate::Step| step.already_loaded::<Level>().filter(|level| level.edited);
    let others = recipe.steps.iter().filter(|step| is_edited(step).is_none());
    let taken =
        Vec::from_iter(others.filter_map(|step| step.values.given("file")?.text()).map(str::to_owned));
    for step in &mut recipe.steps {
        if let Some(level) = is_edited(step) {
            let name = names.find(|name| !taken.contains(name)).expect("endless");
            write_whole(&path.with_file_name(&name), monitor, |out| super::level::json(&*level, out))?;
            step.set("file", Value::Text(name.into()));
        }
    }
    write_whole(path, monitor, |out| write!(out, "{recipe}"))
}
