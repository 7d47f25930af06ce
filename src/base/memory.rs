//! A [`Storage`] that keeps files in main memory. A browser uses it in place of a disk, and a program may use
//! it to give inputs and take outputs without touching one.
//!
//! It is a map from paths to bytes. Folders are not stored: a folder exists if some file's path starts with it.

use std::any::Any;
use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;

use super::digest;
use super::storage::{Cleanup, Rename, Stage, Storage, Stream};

/// Files in memory, for inputs and outputs that should not touch the disk. Clones share them.
#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<BTreeMap<PathBuf, Vec<u8>>>>);

/// Whether the program is built to run in a web page, where there is no disk.
pub const IS_BROWSER: bool = cfg!(all(target_family = "wasm", target_os = "unknown"));
/// The files that the user has dropped on or opened in the web page. They stand in for the disk there.
pub static PAGE_FILES: LazyLock<Memory> = LazyLock::new(Memory::default);

impl Memory {
    /// Removes every file, and gives each one's path and bytes.
    pub fn take(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        std::mem::take(&mut self.0.lock())
    }

    /// Adds a file, in place of any with that path.
    pub fn insert(&self, path: impl AsRef<Path>, bytes: Vec<u8>) {
        self.0.lock().insert(normalised(path.as_ref()), bytes);
    }
}

impl std::fmt::Debug for Memory {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.0.lock().keys()).finish()
    }
}

/// The path with each `.` removed, and each `..` cancelled against the name before it, if there is one.
fn normalised(path: &Path) -> PathBuf {
    let mut normalised = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normalised.file_name().is_some() => {
                normalised.pop();
            }
            _ => normalised.push(part),
        }
    }
    normalised
}

impl Storage for Memory {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
        let missing = || {
            io::Error::new(
                io::ErrorKind::NotFound,
                if IS_BROWSER {
                    "it has not been given, so drop it on the page"
                } else {
                    "it is not in memory"
                },
            )
        };
        let files = self.0.lock();
        let bytes = files.get(&normalised(path)).ok_or_else(missing)?;
        if bytes.len() as u64 > limit {
            return Ok(None);
        }
        Ok(Some(bytes.clone()))
    }

    fn digest(&self, path: &Path) -> io::Result<String> {
        let files = self.0.lock();
        let bytes = files.get(&normalised(path)).ok_or(io::ErrorKind::NotFound)?;
        Ok(digest(&[bytes]))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let start = normalised(folder);
        let entry = |path: &PathBuf| Some(folder.join(path.strip_prefix(&start).ok()?.components().next()?));
        let mut entries = Vec::from_iter(self.0.lock().keys().filter_map(entry));
        // Each file in a subfolder gave that subfolder, and the keys are sorted.
        entries.dedup();
        entries
    }

    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        let path = normalised(path);
        let files = self.0.lock();
        // The keys are sorted, so if any path starts with this one, the first at or after it does.
        let next = files.range(path.clone()..).next();
        let exists = path == Path::new("") || next.is_some_and(|(next, _)| next.starts_with(&path));
        exists.then_some(path)
    }

    fn make_folders(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }

    fn stage(&self) -> Box<dyn Stage> {
        Box::new(MemoryStage { memory: self.clone(), files: Vec::new() })
    }

    /// No other program can reach this memory, so there is nothing to lock.
    fn lock(&self, _: &Path) -> Box<dyn Any> {
        Box::new(())
    }

    fn outlasts_the_run(&self) -> bool {
        false
    }
}

/// New files that are waiting to be put in a [`Memory`].
struct MemoryStage {
    memory: Memory,
    /// Each new file's path and bytes, in the order in which they were created.
    files: Vec<(PathBuf, Vec<u8>)>,
}

impl Stage for MemoryStage {
    fn create(&mut self, path: &Path) -> io::Result<Box<dyn Stream + '_>> {
        let (_, bytes) = self.files.push_mut((normalised(path), Vec::new()));
        Ok(Box::new(Cursor::new(bytes)))
    }

    fn make_folder(&mut self, _: &Path) -> io::Result<()> {
        Ok(())
    }

    fn digests(&self) -> io::Result<Vec<String>> {
        Ok(self.files.iter().map(|(_, bytes)| digest(&[bytes])).collect())
    }

    fn commit(self: Box<Self>, plan_cleanup: &dyn Fn() -> io::Result<Cleanup>) -> io::Result<()> {
        let Cleanup { removed, renamed } = plan_cleanup()?;
        let mut files = self.memory.0.lock();
        for path in removed {
            files.remove(&normalised(&path));
        }
        for Rename { from, to } in renamed {
            if let Some(bytes) = files.remove(&normalised(&from)) {
                files.insert(normalised(&to), bytes);
            }
        }
        files.extend(self.files);
        Ok(())
    }
}
