//! Refusing, before any work, outputs that would replace an input, one another or a file of the user's.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::{OutputRequest, Subject, check_writable};
use crate::base::{Result, refuse};
use crate::formats::names::check_filled;
use crate::formats::{Forecast, Options, sprites};

/// The digits in the largest seed.
const MAX_SEED_DIGITS: usize = 20;

/// All that a run will read and write, as far as that is known before it starts.
pub struct PlannedOutputs<'a> {
    /// Each output, with a target for each of its floors.
    pub outputs: Vec<(Subject, OutputRequest)>,
    /// The files that the run reads.
    pub inputs: Vec<PathBuf>,
    pub forecast: Forecast,
    pub options: &'a Options,
}

/// One file that an output will write.
struct PlannedFile<'a> {
    path: PathBuf,
    /// The path in a form that is equal for all paths that name this file.
    identity: PathBuf,
    /// Whether every output that writes this file writes the same there.
    is_shared: bool,
    target: &'a OutputRequest,
}

impl PlannedOutputs<'_> {
    /// Refuses outputs that would clash for any of the seeds, or that would replace a file of the user's for the first.
    pub fn check(&self, seeds: &RangeInclusive<u64>) -> Result<()> {
        for seed in self.seeds_to_check(seeds) {
            self.check_seed(seed)?;
        }
        for (subject, target) in &self.outputs {
            target.check_replaceable(*subject, *seeds.start(), &self.forecast, self.options)?;
        }
        Ok(())
    }

    /// There may be too many seeds to check each. A seed can clash where others do not only if its number is in some
    /// file's name, so this gives those seeds, and the first to stand for all the rest.
    fn seeds_to_check(&self, seeds: &RangeInclusive<u64>) -> BTreeSet<u64> {
        let inputs = self.inputs.iter().map(|input| self.identity(input));
        let outputs = self.outputs.iter().map(|(_, target)| target.path.clone());
        let mut to_check = BTreeSet::from([*seeds.start()]);
        for path in inputs.chain(outputs) {
            let text = path.to_string_lossy();
            for start in 0..text.len() {
                for length in 1..=MAX_SEED_DIGITS {
                    if let Some(part) = text.get(start..start + length)
                        && let Ok(seed) = part.parse()
                        && seeds.contains(&seed)
                    {
                        to_check.insert(seed);
                    }
                }
            }
        }
        to_check
    }

    /// A form of a path that is equal for all paths that name one file.
    fn identity(&self, path: &Path) -> PathBuf {
        let identity = self.options.files.identity(path);
        // These systems usually ignore the case of a name.
        if cfg!(any(windows, target_os = "macos")) {
            identity.to_string_lossy().to_lowercase().into()
        } else {
            identity
        }
    }

    fn planned_files(&self, seed: u64) -> Result<Vec<PlannedFile<'_>>> {
        let mut files = Vec::new();
        for (subject, target) in &self.outputs {
            check_filled(&self.options.files, &target.filled_path(seed))?;
            let paths = target.paths(*subject, seed, &self.forecast, self.options)?;
            let planned = |path: PathBuf, is_shared| PlannedFile {
                identity: self.identity(&path),
                path,
                is_shared,
                target,
            };
            files.extend(paths.own.into_iter().chain(paths.manifest).map(|path| planned(path, false)));
            files.extend(paths.shared.into_iter().map(|path| planned(path, true)));
        }
        Ok(files)
    }

    fn check_seed(&self, seed: u64) -> Result<()> {
        let files = self.planned_files(seed)?;
        let index = FileIndex::new(&files);
        for file in &files {
            if let Some(other) = index.clash_with(file) {
                refuse!(
                    Output: "{} would be written by two outputs, {} and {}: give each its own name or folder",
                    file.path.display(),
                    as_typed(other.target),
                    as_typed(file.target)
                );
            }
            // The path that the user named is checked by the caller.
            let is_named = file.path == file.target.filled_path(seed);
            if !is_named && self.options.files.storage.resolve(&file.path).is_some() {
                check_writable(&self.options.files, &file.path)?;
            }
        }
        for input in &self.inputs {
            // An output may replace an input that the user named as that output.
            if let Some(file) = index.files_at(&self.identity(input)).next()
                && file.path != file.target.path
            {
                refuse!(
                    Output: "the output {} would replace {}, which is an input: write it elsewhere",
                    file.target.path.display(),
                    input.display()
                );
            }
        }
        Ok(())
    }
}

/// The first of the planned files with each identity.
struct FileIndex<'a>(HashMap<&'a Path, &'a PlannedFile<'a>>);

impl<'a> FileIndex<'a> {
    fn new(files: &'a [PlannedFile<'a>]) -> Self {
        let mut index = HashMap::new();
        for file in files {
            index.entry(file.identity.as_path()).or_insert(file);
        }
        Self(index)
    }

    /// The planned files that may be written at a path: one with this identity, and then a sprite in the same folder if
    /// the path has a sprite's name. A level's asteroids are not known yet, so its first sprite stands for all.
    fn files_at(&self, identity: &Path) -> impl Iterator<Item = &'a PlannedFile<'a>> + use<'a> {
        let exact = self.0.get(identity).copied();
        let mut sprite = None;
        if sprites::is_sprite(identity) {
            let first_sprite = identity.with_file_name(sprites::name(0));
            sprite = self.0.get(first_sprite.as_path()).copied().filter(|file| file.is_shared);
        }
        exact.into_iter().chain(sprite)
    }

    /// Another planned file that would be written in this one's place, or in the place of its folder.
    fn clash_with(&self, file: &PlannedFile) -> Option<&'a PlannedFile<'a>> {
        for other in self.files_at(&file.identity) {
            let is_itself = std::ptr::addr_eq(other, file);
            let are_both_shared = file.is_shared && other.is_shared;
            if !is_itself && !are_both_shared {
                return Some(other);
            }
        }
        self.0.get(file.identity.parent()?).copied()
    }
}

/// A target as it could be typed after `-o`, with its subject if only one is possible.
fn as_typed(target: &OutputRequest) -> String {
    match target.candidates[..] {
        [subject] => format!("{}={}", subject.name(), target.path.display()),
        _ => target.path.display().to_string(),
    }
}
