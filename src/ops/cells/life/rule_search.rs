//! The folders in which a step looks for a `.rule` file.

use std::path::{Path, PathBuf};

use crate::base::Files;
use crate::ops::{Op, Setup, Shared};

/// The folders that `op` searches for a rule, in order.
///
/// Those that the recipe names or implies come first. Last comes the nearest `Rules` folder above each pattern file,
/// because Golly keeps its `Rules` beside its `Patterns`.
pub fn rule_folders(step: &Setup, op: &impl Op) -> Vec<PathBuf> {
    let mut own = Shared::NONE.clone();
    op.share(step.source, &mut own);
    let [own_pattern_folders, _] = &own.folders;
    let [all_pattern_folders, _] = &step.shared.folders;

    let mut folders = step.rule_folders(op);
    for pattern_folder in own_pattern_folders.iter().chain(all_pattern_folders) {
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
