//! Recipes from files, and those of `assets/recipes`, which are built in.

use std::path::Path;

use super::Recipe;
use super::toml::MAX_BYTES;
use crate::base::{Files, Memory, Result, files, refuse};
use crate::model::dungeon::Dungeon;
use crate::model::heightmap;

macro_rules! examples {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../../assets/recipes/", $name, ".toml")))),*].into_iter()
    };
}

impl Recipe {
    /// The name and TOML text of each example recipe.
    pub fn examples() -> impl Iterator<Item = (&'static str, &'static str)> {
        examples! {
            "valley" "volcano" "fjord" "delta" "mesa"
            "village" "alpine" "archipelago" "canyon" "peaks" "downs" "islands" "mixed" "life"
            "crypt" "dungeon" "cave" "scrap-job" "busy-field"
        }
    }

    /// Reads a recipe file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Files::default(), path.as_ref())
    }

    pub(crate) fn read(files: &Files, path: &Path) -> Result<Self> {
        let recipe = files.read_text(path, MAX_BYTES as u64)?.parse::<Self>();
        Ok(recipe.map_err(|error| error.at(path.display()))?.reading(files, &path.with_file_name("")))
    }

    /// Parses TOML whose relative paths start from `folder`.
    pub fn parse_in(text: &str, folder: &Path) -> Result<Self> {
        Ok(text.parse::<Self>()?.reading(&Files::default(), folder))
    }

    /// The same recipe, whose steps so far read their files from `memory` and not from the disk.
    pub fn reading_from(self, memory: &Memory) -> Self {
        self.reading(&memory.into(), Path::new(""))
    }

    fn reading(mut self, files: &Files, folder: &Path) -> Self {
        for step in &mut self.steps {
            step.source = step.source.unloaded();
            step.source.files = files.clone();
            step.source.folder = folder.into();
        }
        self
    }

    /// Reads a recipe file, or makes a recipe that loads a heightmap, a pattern, a dungeon or a level.
    pub fn loading(path: impl AsRef<Path>) -> Result<Self> {
        Self::for_file(&Files::default(), path.as_ref()).map(|(recipe, _)| recipe)
    }

    /// A recipe's file, or a recipe that loads any other file: a heightmap, a level, a dungeon or a pattern. Says whether it
    /// was a recipe.
    pub(crate) fn for_file(storage: &Files, path: &Path) -> Result<(Self, bool)> {
        use crate::ops::layout::{dungeon::BuildDungeon, level::BuildLevel};
        use crate::ops::{cells::pattern::PutPattern, height::import::Import};
        let extension = files::extension(path);
        let file = Some(path.to_owned());
        let pattern = || super::Step::of(PutPattern { file: file.clone(), ..Default::default() });
        let import = || super::Step::of(Import { file: file.clone(), ..Default::default() });
        let has_steps = || storage.read_text(path, 1 << 20).is_ok_and(|text| text.contains("[step]"));
        let is_dungeon =
            || storage.read_text(path, files::MAX_BYTES).is_ok_and(|text| Dungeon::is_json(&text));
        let mut step = match extension.as_str() {
            other if heightmap::EXTENSIONS.contains(&other) => import(),
            "json" if is_dungeon() => super::Step::of(BuildDungeon { file, ..Default::default() }),
            "json" => super::Step::of(BuildLevel { file, ..Default::default() }),
            "tmx" | "tmj" | "tsx" | "tsj" => {
                refuse!(
                    "{} is Tiled's, which can be a prefab's file or a tileset; to load a map back, use its .json",
                    path.display()
                )
            }
            "rle" | "cells" | "lif" | "life" | "mc" | "mcl" | "gz" => pattern(),
            // Under any other name, what is not a recipe may still be a heightmap or a pattern.
            _ => match Self::read(storage, path) {
                Ok(recipe) if extension == "toml" || !recipe.steps.is_empty() => return Ok((recipe, true)),
                Err(error) if extension == "toml" || has_steps() => return Err(error),
                _ if storage
                    .read(path, files::MAX_BYTES)
                    .is_ok_and(|bytes| heightmap::is_likely(&extension, &bytes)) =>
                {
                    import()
                }
                _ => pattern(),
            },
        }?;
        step.source.files = storage.clone();
        let mut recipe = Self::default();
        recipe.push(step).map(|()| (recipe, false))
    }
}
