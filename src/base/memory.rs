//! Files that are kept in memory.

use std::any::Any;
use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;

use super::digest;
use super::files::{Stage, Storage, Stream, Tidying};

/// Files in memory, for inputs and outputs that should not touch the disk. Clones share them.
#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<BTreeMap<PathBuf, Vec<u8>>>>);

/// Whether this is built for a browser, which has no disk.
pub const IS_PAGE: bool = cfg!(all(target_family = "wasm", target_os = "unknown"));
/// What stands for the disk in a browser: the files that the page has been given.
pub static GIVEN: LazyLock<Memory> = LazyLock::new(Memory::default);

impl Memory {
    /// Removes every file, and gives each one's path and bytes.
    pub fn take(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        std::mem::take(&mut self.0.lock())
    }

    /// Adds a file, in place of any with that path.
    pub fn insert(&self, path: impl AsRef<Path>, bytes: Vec<u8>) {
        self.0.lock().insert(normal(path.as_ref()), bytes);
    }
}

impl std::fmt::Debug for Memory {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.0.lock().keys()).finish()
    }
}

/// With no `.`, and no `..` but at the start.
fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(part),
        }
    }
    normal
}

impl Storage for Memory {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
        let missing = || {
            io::Error::new(
                io::ErrorKind::NotFound,
                if IS_PAGE { "it has not been given, so drop it on the page" } else { "it is not in memory" },
            )
        };
        let files = self.0.lock();
        let bytes = files.get(&normal(path)).ok_or_else(missing)?;
        Ok((bytes.len() as u64 <= limit).then(|| bytes.clone()))
    }

    fn digest(&self, path: &Path) -> io::Result<String> {
        let files = self.0.lock();
        let bytes = files.get(&normal(path)).ok_or(io::ErrorKind::NotFound)?;
        Ok(digest(&[bytes]))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let start = normal(folder);
        let entry = |path: &PathBuf| Some(folder.join(path.strip_prefix(&start).ok()?.components().next()?));
        let mut entries = Vec::from_iter(self.0.lock().keys().filter_map(entry));
        entries.dedup();
        entries
    }

    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        let path = normal(path);
        let files = self.0.lock();
        let next = files.range(path.clone()..).next();
        (path == Path::new("") || next.is_some_and(|(next, _)| next.starts_with(&path))).then_some(path)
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

struct MemoryStage {
    memory: Memory,
    files: Vec<(PathBuf, Vec<u8>)>,
}

impl Stage for MemoryStage {
    fn create(&mut self, path: &Path) -> io::Result<Box<dyn Stream + '_>> {
        Ok(Box::new(Cursor::new(&mut self.files.push_mut((normal(path), Vec::new())).1)))
    }

    fn make_folder(&mut self, _: &Path) -> io::Result<()> {
        Ok(())
    }

    fn digests(&self) -> io::Result<Vec<String>> {
        Ok(self.files.iter().map(|(_, bytes)| digest(&[bytes])).collect())
    }

    fn commit(self: Box<Self>, decide: &dyn Fn() -> io::Result<Tidying>) -> io::Result<()> {
        let Tidying { removed, renamed } = decide()?;
        let mut files = self.memory.0.lock();
        for path in removed {
            files.remove(&normal(&path));
        }
        for [from, to] in renamed {
            if let Some(bytes) = files.remove(&normal(&from)) {
                files.insert(normal(&to), bytes);
            }
        }
        files.extend(self.files);
        Ok(())
    }
}
