//! Work that was left unsaved, kept until it is restored or discarded. Each piece has a folder of its own.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::document::edited_level;
use crate::base::{Error, Result};
use crate::formats;
use crate::model::level::Level;
use crate::ops::layout::level::BuildLevel;
use crate::recipe::Recipe;

const NAME: &str = "unsaved.toml";

pub struct Recovery(pub Option<PathBuf>);

impl Recovery {
    pub fn for_user() -> Self {
        Self(dirs::state_dir().or_else(dirs::data_local_dir).map(|folder| folder.join("terrakiln")))
    }

    pub fn keep(&self, recipe: &Recipe) -> Result<PathBuf> {
        let micros = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        let attempt = |root: &Path| {
            let folder = root.join(format!("unsaved-{micros:020}"));
            // Saving names the folder if it is still missing.
            let _ = std::fs::create_dir_all(&folder);
            formats::save_recipe(recipe, folder.join(NAME)).map(|()| folder.join(NAME))
        };
        let kept = self.0.as_deref().and_then(|root| attempt(root).ok());
        kept.map_or_else(|| attempt(&std::env::temp_dir().join("terrakiln")), Ok)
    }

    /// The recipes that wait, the newest last.
    pub fn waiting(&self) -> Vec<PathBuf> {
        let folders = self.0.iter().filter_map(|root| root.read_dir().ok()).flatten().flatten();
        let mut recipes =
            Vec::from_iter(folders.map(|folder| folder.path().join(NAME)).filter(|path| path.is_file()));
        recipes.sort();
        recipes
    }
}

/// A kept recipe, which no longer depends on its folder.
pub fn restore(path: &Path) -> Result<Recipe> {
    let mut recipe = Recipe::open(path)?;
    for step in &mut recipe.steps {
        let file = step.get::<BuildLevel>().and_then(|level| level.file.as_ref());
        if let Some(file) = file.filter(|file| file.to_string_lossy().starts_with("unsaved.level")) {
            *step = edited_level(Level::open(path.with_file_name(file))?).with_enabled(step.enabled());
        }
    }
    Ok(recipe.moved_to(Path::new("")))
}

pub fn discard(path: &Path) -> Result<()> {
    std::fs::remove_dir_all(path.with_file_name(""))
        .map_err(|error| Error::System(format!("cannot remove {}: {error}", path.display())))
}
