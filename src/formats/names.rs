//! Placeholders such as `{seed}` in the names of outputs.

use std::path::Path;

use crate::base::{Files, Result, refuse};

/// The placeholder for the recipe's seed.
pub const SEED: &str = "{seed}";
/// The placeholder for the number of a dungeon's floor. An output with this in its name has a file for each floor.
pub const FLOOR: &str = "{floor}";

/// Refuses a path that still has a `{name}` in it. A folder that exists may have any name.
pub fn check_filled(files: &Files, path: &Path) -> Result<()> {
    let new_folders = path.ancestors().skip(1).take_while(|folder| !files.exists(folder));
    for name in [path].into_iter().chain(new_folders).filter_map(Path::file_name) {
        let name = name.to_string_lossy();
        let Some(start) = name.find('{') else { continue };
        let Some(length) = name[start..].find('}') else { continue };
        let placeholder = &name[start..=start + length];
        let rule = format!(
            "`-o` and `export` fill {SEED} in any name but a sheet's, and {FLOOR} if the recipe makes a dungeon or a cave"
        );
        refuse!(Output: "cannot write {}: nothing fills {placeholder} ({rule})", path.display());
    }
    Ok(())
}
