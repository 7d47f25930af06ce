//! The interface to a place that keeps files, which the disk and main memory both implement.
//!
//! Writing has two phases. New files first go to a [`Stage`], where no reader sees them. Committing the stage
//! then puts them all in place together.

use std::any::Any;
use std::fmt::Debug;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

/// A place that keeps files.
pub trait Storage: Debug + Send + Sync {
    /// Reads a whole file. Returns `None` if the file holds more than `limit` bytes.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>>;
    /// The [`digest`](super::digest) of a file's bytes. It fails for a folder, a pipe or a device.
    fn digest(&self, path: &Path) -> io::Result<String>;
    /// The paths of the files and folders in `folder`, in no fixed order. A missing folder has none.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;
    /// The canonical path of a file or folder, which all its spellings share. `None` if it does not exist.
    fn resolve(&self, path: &Path) -> Option<PathBuf>;
    /// Makes a folder and those above it. This is not staged, so a later failure does not undo it.
    fn make_folders(&self, path: &Path) -> io::Result<()>;
    /// Starts an empty stage for new files.
    fn stage(&self) -> Box<dyn Stage>;
    /// Keeps other programs from committing to a folder until the result is dropped.
    fn lock(&self, folder: &Path) -> Box<dyn Any>;
    /// Whether a later run will find the files that this run writes.
    fn outlasts_the_run(&self) -> bool;
}

/// New files that no reader sees until they are committed. Dropping the stage discards them.
pub trait Stage {
    /// Starts a new file, which the commit will put at `path`.
    fn create(&mut self, path: &Path) -> io::Result<Box<dyn Stream + '_>>;
    /// Makes a folder, whose parent must exist. The folder is removed again if the stage is never committed.
    fn make_folder(&mut self, path: &Path) -> io::Result<()>;
    /// The [`digest`](super::digest) of each new file, in the order in which they were created.
    fn digests(&self) -> io::Result<Vec<String>>;
    /// Puts the new files in place. `plan_cleanup` is called first, once no other writer can change the folders.
    /// If it fails, nothing changes.
    fn commit(self: Box<Self>, plan_cleanup: &dyn Fn() -> io::Result<Cleanup>) -> io::Result<()>;
}

/// What a commit does to old files that it does not replace.
pub struct Cleanup {
    /// Files to delete, and folders to delete if they are then empty.
    pub removed: Vec<PathBuf>,
    pub renamed: Vec<Rename>,
}

/// An old file that a commit moves to another path.
#[derive(Clone)]
pub struct Rename {
    pub from: PathBuf,
    pub to: PathBuf,
}

/// An open file that can be written to, and sought in.
pub trait Stream: Write + Seek {}
impl<T: Write + Seek> Stream for T {}
