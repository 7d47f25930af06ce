//! The folders in which a step looks for a `.rule` file.

use std::path::{Path, PathBuf};

use crate::base::Files;
use crate::ops::{CellSettings, SetsUpCells, Setup};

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
    let start = files.0.resolve(start)?;
    start.ancestors().map(|folder| folder.join("Rules")).find(|rules| files.0.resolve(rules).is_some())
}
