//! Placeholders such as `{seed}` in the names of outputs.

use std::path::Path;

use crate::base::{Files, Result, refuse};
use crate::formula::Quantity;

/// The placeholder for the recipe's seed.
pub const SEED: &str = "{seed}";
/// The placeholder for the number of a dungeon's floor. An output with this in its name has a file for each floor.
pub const FLOOR: &str = "{floor}";

/// The placeholder for the variable of this name.
pub fn placeholder(variable: &str) -> String {
    format!("{{{variable}}}")
}

/// A variable's value as part of a file's name. It has nothing that could lead to another folder, or that a file system
/// refuses: a place is `0.3_0.65`, and the rule B36/S23 is `B36_S23`.
pub fn in_file_name(value: &Quantity) -> String {
    let text = value.to_string();
    let keeps_dots = !matches!(value, Quantity::Word(_));
    let is_kept =
        |character: char| character.is_alphanumeric() || character == '-' || (keeps_dots && character == '.');
    let words = text.split(|character| !is_kept(character)).filter(|word| !word.is_empty());
    let joined = Vec::from_iter(words).join("_");
    if joined.is_empty() { "_".into() } else { joined }
}

/// Refuses a path that still has a `{name}` in it. A folder that exists may have any name.
pub fn check_filled(files: &Files, path: &Path) -> Result<()> {
    let new_folders = path.ancestors().skip(1).take_while(|folder| !files.exists(folder));
    for name in [path].into_iter().chain(new_folders).filter_map(Path::file_name) {
        let name = name.to_string_lossy();
        let Some(start) = name.find('{') else { continue };
        let Some(length) = name[start..].find('}') else { continue };
        let placeholder = &name[start..=start + length];
        let rule = format!(
            "`-o` and `export` fill a variable's name in braces, {SEED} in any name but a sheet's, and {FLOOR} if the recipe \
             makes a dungeon or a cave"
        );
        refuse!(Output: "cannot write {}: nothing fills {placeholder} ({rule})", path.display());
    }
    Ok(())
}
