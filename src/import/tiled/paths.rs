//! The paths that Tiled's files hold, to pictures, tilesets, templates and the files that properties name.
//!
//! Each is relative to the file that holds it. So when a tileset or a template is loaded into a map, or is embedded
//! in one that we write, its paths must be *relinked*: rewritten to lead to the same files from the map.

use std::path::{Component, Path, PathBuf};

use crate::base::Result;

/// A function that gives a new path in place of one that a file holds.
pub type Relink<'a> = &'a dyn Fn(&str) -> Result<String>;

/// Whether a path in one of Tiled's files is relative to that file, and is not blank, absolute or a URL.
pub fn is_relative(path: &str) -> bool {
    let has_drive = path.as_bytes().get(1) == Some(&b':');
    !(path.is_empty() || path.starts_with('/') || has_drive || path.contains("://"))
}

/// Takes a `path` that is relative to `file`, and makes it relative to the folder from which `file` is named. For
/// example, `wall.png` in `sets/cave.tsx` becomes `sets/wall.png`. As in Tiled, `..` cancels the name before it,
/// whatever is on the disk.
pub fn rebased(path: &str, file: &str) -> String {
    if !is_relative(path) {
        return path.into();
    }
    let mut whole = PathBuf::new();
    for part in Path::new(file).with_file_name("").join(path).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if whole.file_name().is_some() => {
                whole.pop();
            }
            _ => whole.push(part),
        }
    }
    whole.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
