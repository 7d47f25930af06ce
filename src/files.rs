//! Reading the files that users name, within limits.

use std::io::Read;
use std::path::Path;

use crate::error::refuse;
use crate::{Error, Result};

/// The most that any input may hold, once decompressed.
pub const MAX_BYTES: u64 = 2 << 30;

pub fn open(path: &Path) -> Result<std::fs::File> {
    let unreadable = |problem: String| Error::Input(format!("cannot read {}: {problem}", path.display()));
    let file = std::fs::File::open(path).map_err(|error| unreadable(error.to_string()))?;
    match file.metadata() {
        Ok(facts) if facts.is_dir() => Err(unreadable("it is a folder".into())),
        Ok(facts) if facts.len() > MAX_BYTES => {
            Err(unreadable(format!("an input may be at most {} GiB", MAX_BYTES >> 30)))
        }
        _ => Ok(file),
    }
}

pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match open(path)?.take(limit + 1).read_to_end(&mut bytes) {
        Err(error) => refuse!("cannot read {}: {error}", path.display()),
        Ok(length) if length as u64 > limit => {
            refuse!("cannot read {}: it may be at most {} MiB", path.display(), limit >> 20)
        }
        Ok(_) => Ok(bytes),
    }
}

/// UTF-8, unless a byte-order mark says UTF-16.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read(path, limit)?).0.into_owned())
}

/// How a file is named from a folder, with forward slashes. `None` if either's folder does not exist.
pub fn relative(file: &Path, folder: &Path) -> Option<String> {
    let [from, to] = [folder, file.parent()?].map(|path| Path::new(".").join(path).canonicalize().ok());
    let to = to?;
    let path = pathdiff::diff_paths(&to, from?).unwrap_or(to).join(file.file_name()?);
    Some(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

/// Expands a leading `~`, which only bash does in `view=~/a.png`, and nothing does in a text field.
#[cfg(feature = "cli")]
pub fn from_home(path: &Path) -> std::path::PathBuf {
    path.strip_prefix("~")
        .ok()
        .zip(std::env::home_dir())
        .map_or_else(|| path.into(), |(rest, home)| home.join(rest))
}
