//! Opening recipes: from their files, from the built-in examples of `assets/recipes`, or from any other file that a user
//! opens, for which a recipe of one step is made that loads it.

use std::path::{Path, PathBuf};

use super::toml::MAX_BYTES;
use super::{Recipe, Step};
use crate::base::archive::{Unpacked, unpacked_name};
use crate::base::{Files, Memory, Result, files, refuse};
use crate::dungeon::Dungeon;
use crate::import::heightmap::{self, sidecars};
use crate::ops::Source;
use crate::ops::cells::pattern::PutPattern;
use crate::ops::height::import::Import;
use crate::ops::layout::{dungeon::BuildDungeon, level::BuildLevel};
use crate::params::Paths;

/// The extensions of Life patterns.
const PATTERN_EXTENSIONS: [&str; 6] = ["rle", "cells", "lif", "life", "mc", "mcl"];

/// A file of unknown type is searched for steps only if it has at most this many bytes.
const MAX_SNIFFED_BYTES: u64 = 1 << 20;

/// The name and the text of each of these files of `assets/recipes`.
macro_rules! examples {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../../assets/recipes/", $name, ".toml")))),*].into_iter()
    };
}

/// What a file holds that is no recipe, level or dungeon.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Heightmap,
    Pattern,
}

impl Content {
    /// What a file's extension, under any `.gz` or `.zip`, says that it holds.
    fn by_name(path: &Path) -> Option<Self> {
        if heightmap::is_named_as_heightmap(path) {
            Some(Self::Heightmap)
        } else if PATTERN_EXTENSIONS.contains(&&*files::extension(&unpacked_name(path))) {
            Some(Self::Pattern)
        } else {
            None
        }
    }

    /// What a file holds, by its name or else by its bytes.
    fn of(storage: &Files, path: &Path) -> Result<Self> {
        if let Some(content) = Self::by_name(path) {
            return Ok(content);
        }
        let is_pattern = match storage.read_unpacked(path)? {
            Unpacked::Zip(members) => {
                members.keys().any(|member| Self::by_name(member) == Some(Self::Pattern))
            }
            Unpacked::Plain(bytes) | Unpacked::Gzip(bytes) => {
                !heightmap::is_likely_heightmap(storage, &unpacked_name(path), &bytes)
            }
        };
        Ok(if is_pattern { Self::Pattern } else { Self::Heightmap })
    }
}

/// A step that imports one heightmap, or the tiles of one.
fn import(paths: Vec<PathBuf>) -> Result<Step> {
    Step::of(Import { file: Some(Paths(paths)), ..Default::default() })
}

impl Recipe {
    /// The name and TOML text of each example recipe.
    pub fn examples() -> impl Iterator<Item = (&'static str, &'static str)> {
        examples! {
            "valley" "volcano" "fjord" "delta" "mesa"
            "village" "alpine" "archipelago" "canyon" "peaks" "downs" "islands" "mixed" "life"
            "crypt" "keep" "dungeon" "cave" "scrap-job" "busy-field" "campaign"
        }
    }

    /// The name of the example that this recipe began as, which is known by the comment on its first line.
    pub(crate) fn example_name(&self) -> Option<&'static str> {
        let preamble = self.preamble.to_string();
        let first_line = preamble.lines().next().filter(|line| line.starts_with('#'))?;
        Self::examples().find(|(_, text)| text.lines().next() == Some(first_line)).map(|(name, _)| name)
    }

    /// Reads a recipe file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Files::default(), path.as_ref())
    }

    /// Reads a recipe file from the disk or the memory that `files` stands for.
    pub(crate) fn read(files: &Files, path: &Path) -> Result<Self> {
        let text = files.read_text(path, MAX_BYTES as u64)?;
        Self::parse_reading(&text, files, &path.with_file_name("")).map_err(|error| error.in_file(path))
    }

    /// As [`Recipe::read`], for a part's file, whose formulas are left pending.
    pub(super) fn read_unbound(files: &Files, path: &Path) -> Result<Self> {
        let recipe = Self::parse_unbound(&files.read_text(path, MAX_BYTES as u64)?);
        Ok(recipe.map_err(|error| error.in_file(path))?.reading(files, &path.with_file_name("")))
    }

    /// Parses TOML whose relative paths start from `folder`.
    pub fn parse_in(text: &str, folder: &Path) -> Result<Self> {
        Self::parse_reading(text, &Files::default(), folder)
    }

    /// Makes the steps that the recipe has so far read their files from `memory` and not from the disk.
    pub fn reading_from(self, memory: &Memory) -> Self {
        self.reading(&memory.into(), Path::new(""))
    }

    /// This recipe, with its steps reading from `files` and their relative paths starting from `folder`.
    pub(super) fn reading(mut self, files: &Files, folder: &Path) -> Self {
        for step in &mut self.steps {
            step.set_source(Source::new(files, folder));
        }
        self
    }

    /// Reads a recipe file, or makes a recipe that loads a heightmap, a pattern, a dungeon or a level.
    pub fn loading(path: impl AsRef<Path>) -> Result<Self> {
        let (recipe, _) = Self::for_file(&Files::default(), path.as_ref())?;
        Ok(recipe)
    }

    /// Reads a recipe's file, or makes a recipe that loads any other file: a heightmap, a level, a dungeon or a pattern.
    /// The flag is true if the file was itself a recipe.
    pub(crate) fn for_file(storage: &Files, path: &Path) -> Result<(Self, bool)> {
        let extension = files::extension(path);
        let file = Some(path.to_owned());
        let heightmap_or_pattern = || match Content::of(storage, path)? {
            Content::Heightmap => import(vec![path.into()]),
            Content::Pattern => Step::of(PutPattern { file: file.clone(), ..Default::default() }),
        };
        let has_steps =
            || storage.read_text(path, MAX_SNIFFED_BYTES).is_ok_and(|text| text.contains("[step]"));
        let is_dungeon =
            || storage.read_text(path, files::MAX_INPUT_BYTES).is_ok_and(|text| Dungeon::is_json(&text));
        let step = match extension.as_str() {
            "gz" | "zip" => heightmap_or_pattern(),
            _ if Content::by_name(path).is_some() => heightmap_or_pattern(),
            "json" if is_dungeon() => Step::of(BuildDungeon { file, ..Default::default() }),
            "json" => Step::of(BuildLevel { file, ..Default::default() }),
            "tmx" | "tmj" | "tsx" | "tsj" => {
                refuse!(
                    "{} is Tiled's, which can be a prefab's file or a tileset; to load a map back, use its .json",
                    path.display()
                )
            }
            // Under any other name, what is not a recipe may still be a heightmap or a pattern.
            _ => match Self::read(storage, path) {
                Ok(recipe) if extension == "toml" || !recipe.steps.is_empty() => return Ok((recipe, true)),
                Err(error) if extension == "toml" || has_steps() => return Err(error),
                _ => heightmap_or_pattern(),
            },
        }?;
        Ok((Self::of_step(step, storage)?, false))
    }

    /// As [`Recipe::for_file`], for files that are given together. Several must be the tiles of one ground, and any files
    /// that describe them, so the result is a recipe's own file only if there is one path.
    pub(crate) fn for_files(storage: &Files, paths: &[PathBuf]) -> Result<(Self, bool)> {
        let Some(first) = paths.first() else { return Ok((Self::default(), false)) };
        let tiles = Vec::from_iter(paths.iter().filter(|path| !sidecars::is_sidecar(path)).cloned());
        // With nothing but sidecars, the first is opened so that the refusal names it.
        if paths.len() == 1 || tiles.is_empty() {
            return Self::for_file(storage, first);
        }
        for path in &tiles {
            if Content::of(storage, path)? != Content::Heightmap {
                let rule = "several files can be opened together only as the tiles of one ground";
                refuse!("{} is not a heightmap, and {rule}", path.display());
            }
        }
        Ok((Self::of_step(import(tiles)?, storage)?, false))
    }

    /// A recipe of one step, which reads its files from `storage`.
    fn of_step(mut step: Step, storage: &Files) -> Result<Self> {
        step.source.files = storage.clone();
        let mut recipe = Self::default();
        recipe.push(step)?;
        Ok(recipe)
    }
}
