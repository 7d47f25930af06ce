//! The folders in which a step looks for a `.rule` file.

use std::path::{Path, PathBuf};

use crate::automata::Rule;
use crate::base::Files;
use crate::ops::{CellSettings, SetsUpCells, Setup, Source};

/// The folders that `op` searches for a rule, in order.
///
/// Those that the recipe names or implies come first. Last comes the nearest `Rules` folder above each pattern file,
/// because Golly keeps its `Rules` beside its `Patterns`.
pub fn rule_folders(step: &Setup, op: &impl SetsUpCells) -> Vec<PathBuf> {
    let mut own = CellSettings::NONE.clone();
    op.add_cell_settings(step.source, &mut own);
    let all = step.cell_settings;
    let pattern_folders = own.pattern_folders.iter().chain(&all.pattern_folders);
    let named_folders = own.rule_folders.iter().chain(&all.rule_folders);

    let mut folders = Vec::new();
    for folder in pattern_folders.clone().chain(named_folders).chain([&step.source.folder]) {
        if !folders.contains(folder) {
            folders.push(folder.clone());
        }
    }
    for pattern_folder in pattern_folders {
        if let Some(rules) = nearest_rules_folder(&step.source.files, pattern_folder)
            && !folders.contains(&rules)
        {
            folders.push(rules);
        }
    }
    folders
}

/// The folder named `Rules` that lies in `start`, or else in the nearest folder above it.
fn nearest_rules_folder(files: &Files, start: &Path) -> Option<PathBuf> {
    let start = files.storage.resolve(start)?;
    start.ancestors().map(|folder| folder.join("Rules")).find(|rules| files.storage.resolve(rules).is_some())
}

/// The value with which to save a step's parameter `rules`, so that its rule is found at the same path next time.
/// It is the folder that the step was given, or else the one in which the rule's file was found, if the rule came
/// from a file.
pub fn rules_param_to_save(given: Option<&Path>, rule: Option<&Rule>, source: &Source) -> Option<PathBuf> {
    if let Some(given) = given {
        return Some(given.into());
    }
    let folder = rule?.folder.as_ref()?;
    if folder.is_absolute() {
        return Some(folder.clone());
    }
    source.files.relative(folder, &source.folder).map(Into::into)
}
