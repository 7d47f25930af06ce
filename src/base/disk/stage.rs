//! Replacing several files on the disk together.
//!
//! Each new file is written in a scratch folder beside its target. The commit locks the targets' folders, and
//! renames the new files into place in one quick run. If a rename fails, the files that were already replaced
//! are put back from hard links that were made to them beforehand.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::Disk;
use super::scratch::{self, Scratch};
use crate::base::storage::{Cleanup, Rename, Stage, Storage, Stream};

/// A lock that is held while a commit renames its files. Code that ends the process early takes it first, so
/// that no output is left half replaced.
pub static COMMITTING: Mutex<()> = Mutex::new(());

/// New files that wait in scratch folders until they are committed.
#[derive(Default)]
pub struct DiskStage {
    /// The scratch folder in each folder that is written to. Every writer locks these folders in sorted order, so
    /// two writers never wait for each other.
    scratches: BTreeMap<PathBuf, Scratch>,
    /// The new files, in the order in which they were created.
    files: Vec<StagedFile>,
    /// The folders that this stage made, which are removed again unless it is committed.
    made_folders: Vec<PathBuf>,
}

/// A new file that has not been put in place yet.
struct StagedFile {
    /// The file's path in a scratch folder.
    temporary: PathBuf,
    /// The path that the commit renames it to.
    target: PathBuf,
}

impl StagedFile {
    /// The path, in the scratch folder, of the hard link to the old file that this one replaces.
    fn backup(&self) -> PathBuf {
        self.temporary.with_extension("old")
    }

    /// Undoes the rename to the target, as far as that can be done. `link` is the outcome of making the backup.
    fn roll_back(&self, link: &io::Result<()>) -> io::Result<()> {
        match link {
            Ok(()) => fs::rename(self.backup(), &self.target),
            // There was no old file.
            Err(error) if error.kind() == io::ErrorKind::NotFound => fs::remove_file(&self.target),
            // The old file could not be linked and is gone, so the new one stays.
            Err(_) => Ok(()),
        }
    }
}

impl DiskStage {
    /// The path of this stage's scratch folder in `folder`, which is made on first use.
    fn scratch_in(&mut self, folder: &Path) -> io::Result<&Path> {
        let Some(real) = Disk.resolve(folder).filter(|real| real.is_dir()) else {
            return Err(io::Error::other(format!("the folder {} does not exist", folder.display())));
        };
        let failed = |error: io::Error| {
            io::Error::other(format!("no file can be made in {} ({})", real.display(), error.kind()))
        };
        let scratch = match self.scratches.entry(real.clone()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Scratch::new(&real).map_err(failed)?),
        };
        Ok(scratch.folder.path())
    }
}

impl Stage for DiskStage {
    fn create(&mut self, path: &Path) -> io::Result<Box<dyn Stream + '_>> {
        let target = Disk.resolve(path).unwrap_or_else(|| path.into());
        let existing = fs::metadata(&target).ok();
        if let Some(old) = &existing {
            if !old.is_file() {
                return Err(io::Error::other("it is a folder or a device, and must be a plain file"));
            }
            if old.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
        }
        let name = self.files.len().to_string();
        let temporary = self.scratch_in(target.parent().unwrap_or(Path::new("")))?.join(name);
        let file = File::create_new(&temporary)?;
        if let Some(old) = existing {
            // Some file systems have no permissions to keep.
            let _ = file.set_permissions(old.permissions());
        }
        self.files.push(StagedFile { temporary, target });
        Ok(Box::new(file))
    }

    fn make_folder(&mut self, path: &Path) -> io::Result<()> {
        match fs::create_dir(path) {
            Ok(()) => self.made_folders.push(path.into()),
            Err(_) if path.is_dir() => {}
            Err(error) => return Err(error),
        }
        self.scratch_in(path)?;
        Ok(())
    }

    fn digests(&self) -> io::Result<Vec<String>> {
        self.files.iter().map(|file| Disk.digest(&file.temporary)).collect()
    }

    fn commit(mut self: Box<Self>, plan_cleanup: &dyn Fn() -> io::Result<Cleanup>) -> io::Result<()> {
        let _locks = Vec::from_iter(self.scratches.keys().map(|folder| scratch::lock(folder)));
        let Cleanup { removed, renamed } = plan_cleanup()?;
        // A second name for each old file lets it be put back. It also makes the renames quick, as they free nothing.
        let links = Vec::from_iter(self.files.iter().map(|file| fs::hard_link(&file.target, file.backup())));
        let _committing = COMMITTING.lock();
        for (index, file) in self.files.iter().enumerate() {
            if let Err(error) = fs::rename(&file.temporary, &file.target) {
                for (replaced, link) in self.files[..index].iter().zip(&links) {
                    let _ = replaced.roll_back(link);
                }
                return Err(error);
            }
        }
        self.made_folders.clear();
        for path in removed {
            // The new files are in place, so an old one that will not go is no reason to fail.
            let _ = if path.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) };
        }
        for Rename { from, to } in renamed {
            fs::rename(from, to)?;
        }
        Ok(())
    }
}

impl Drop for DiskStage {
    fn drop(&mut self) {
        // The scratch folders go first, so that the folders that were made for them are empty.
        self.scratches.clear();
        for folder in self.made_folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
}
