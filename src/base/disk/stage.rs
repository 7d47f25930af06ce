//! Replacing files together. Each is written beside its target, and they are then renamed in one burst.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::Disk;
use super::scratch::{self, Scratch};
use crate::base::files::{Stage, Storage, Stream, Tidying};

/// Held while files are renamed. Whoever ends the process takes it first.
pub static COMMITTING: Mutex<()> = Mutex::new(());

#[derive(Default)]
pub struct DiskStage {
    /// By the folder that each is in. Its order is the order of locking.
    scratches: BTreeMap<PathBuf, Scratch>,
    /// Each new file and its target.
    files: Vec<(PathBuf, PathBuf)>,
    made_folders: Vec<PathBuf>,
}

impl DiskStage {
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
        if existing.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is a folder or a device, and must be a plain file"));
        } else if existing.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let name = self.files.len().to_string();
        let temporary = self.scratch_in(target.parent().unwrap_or(Path::new("")))?.join(name);
        let file = File::create_new(&temporary)?;
        // Some file systems have no permissions to keep.
        let _ = existing.map(|old| file.set_permissions(old.permissions()));
        self.files.push((temporary, target));
        Ok(Box::new(file))
    }

    fn make_folder(&mut self, path: &Path) -> io::Result<()> {
        match fs::create_dir(path) {
            Ok(()) => self.made_folders.push(path.into()),
            Err(_) if path.is_dir() => {}
            Err(error) => return Err(error),
        }
        self.scratch_in(path).map(drop)
    }

    fn digests(&self) -> io::Result<Vec<String>> {
        self.files.iter().map(|(new, _)| Disk.digest(new)).collect()
    }

    fn commit(mut self: Box<Self>, decide: &dyn Fn() -> io::Result<Tidying>) -> io::Result<()> {
        let _locks = Vec::from_iter(self.scratches.keys().map(|folder| scratch::lock(folder)));
        let Tidying { removed, renamed } = decide()?;
        // A second name for each old file lets it be put back. It also makes the renames quick, as they free nothing.
        let keep = |(new, target): &(PathBuf, PathBuf)| fs::hard_link(target, new.with_extension("old"));
        let kept = Vec::from_iter(self.files.iter().map(keep));
        let _committing = COMMITTING.lock();
        for (done, (new, target)) in self.files.iter().enumerate() {
            let Err(error) = fs::rename(new, target) else { continue };
            for ((new, target), kept) in self.files[..done].iter().zip(&kept) {
                let _ = match kept {
                    Ok(()) => fs::rename(new.with_extension("old"), target),
                    Err(error) if error.kind() == io::ErrorKind::NotFound => fs::remove_file(target),
                    Err(_) => Ok(()),
                };
            }
            return Err(error);
        }
        self.made_folders.clear();
        for path in removed {
            // The new files are in place, so an old one that will not go is no reason to fail.
            let _ = if path.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) };
        }
        renamed.iter().try_for_each(|[from, to]| fs::rename(from, to))
    }
}

impl Drop for DiskStage {
    fn drop(&mut self) {
        self.scratches.clear();
        self.made_folders.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}
