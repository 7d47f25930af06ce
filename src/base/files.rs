//! Reading the files that users name, wherever they are kept, and helpers for parsing the text in them.
//!
//! [`Files`] wraps a [`Storage`] with the size limits and error messages that all storages share. The `archive`
//! module adds reading compressed files to it, and the `transaction` module adds writing.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Storage;
use super::disk::Disk;
use super::{Cause, Error, IS_BROWSER, Memory, PAGE_FILES, Result};

/// The most bytes that any input may hold once it is decompressed: 2 GiB.
pub const MAX_INPUT_BYTES: u64 = 2 << 30;

/// A shared handle to a [`Storage`]. The default is the disk or, in a browser, the files given to the page.
#[derive(Clone, Debug)]
pub struct Files {
    pub storage: Arc<dyn Storage>,
}

impl Default for Files {
    fn default() -> Self {
        if IS_BROWSER { Self::from(&*PAGE_FILES) } else { Self { storage: Arc::new(Disk) } }
    }
}

impl From<&Memory> for Files {
    fn from(memory: &Memory) -> Self {
        Self { storage: Arc::new(memory.clone()) }
    }
}

impl Files {
    /// Reads a whole file, which is refused if it holds more than `limit` bytes.
    pub fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>> {
        let (cause, problem) = match self.storage.read(path, limit) {
            Ok(Some(bytes)) => return Ok(bytes),
            Ok(None) if limit == MAX_INPUT_BYTES => {
                (Cause::OverLimit, format!("an input may be at most {} GiB", limit >> 30))
            }
            Ok(None) => (Cause::OverLimit, format!("it may be at most {} MiB", limit >> 20)),
            Err(error) => (Cause::BadFile, error.to_string()),
        };
        let error = Error::input(format!("cannot read {}: {problem}", path.display()));
        Err(error.because(cause).about_file(path))
    }

    /// Reads a whole file of at most `limit` bytes, and decodes it as [`text`] does.
    pub fn read_text(&self, path: &Path, limit: u64) -> Result<String> {
        Ok(text(&self.read(path, limit)?).into_owned())
    }

    /// Whether there is a file or a folder at `path`.
    pub fn exists(&self, path: &Path) -> bool {
        self.storage.resolve(path).is_some()
    }

    /// The canonical path that all of a file's spellings share, whether or not the file exists yet. The longest
    /// part of `path` that exists is resolved, and the rest is appended as it is written.
    pub fn identity(&self, path: &Path) -> PathBuf {
        for ancestor in path.ancestors() {
            if let Some(resolved) = self.storage.resolve(ancestor)
                && let Ok(rest) = path.strip_prefix(ancestor)
            {
                return resolved.join(rest).components().collect();
            }
        }
        path.components().collect()
    }

    /// The path that leads from `folder` to a file or another folder, with forward slashes. `None` if `folder`, or
    /// the folder that holds `target`, does not exist.
    pub fn relative(&self, target: &Path, folder: &Path) -> Option<String> {
        // A file keeps its own name, even if it is a link or does not exist. Only its folder is resolved.
        let has_entries = !self.storage.list(target).is_empty();
        let name = if has_entries { None } else { target.file_name() };
        let target_folder = self.storage.resolve(if name.is_some() { target.parent()? } else { target })?;
        let mut path =
            pathdiff::diff_paths(&target_folder, self.storage.resolve(folder)?).unwrap_or(target_folder);
        if let Some(name) = name {
            path.push(name);
        } else if path == Path::new("") {
            path.push(".");
        }
        Some(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }
}

/// Decodes bytes as UTF-8, or as UTF-16 if a byte-order mark says so. Invalid bytes become U+FFFD.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The words "line 3, column 7" for the start of `part`, which must be a slice of `text`. Both count from 1.
pub fn position(text: &str, part: &str) -> String {
    let before = text[..part.as_ptr().addr() - text.as_ptr().addr()].replace("\r\n", "\n");
    let column = before.rsplit(['\r', '\n']).next().unwrap_or_default().chars().count() + 1;
    format!("line {}, column {column}", before.matches(['\r', '\n']).count() + 1)
}

/// A path's extension in lower case, with no dot. It is empty if the path has none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// An error at the start of `part`, which is a slice of `text`.
pub fn syntax_error(text: &str, part: &str, problem: impl std::fmt::Display) -> Error {
    Error::input(format!("{}: {problem}", position(text, part)))
}

/// The lines of a text, each trimmed of white space. A line may end in LF, CR LF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split_terminator('\n')
        .flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
        .map(str::trim)
}
