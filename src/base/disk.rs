//! Files on the machine's own disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::files::{NewFile, Storage, Stream};

#[derive(Debug)]
pub struct Disk;

impl Storage for Disk {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
        let file = File::open(path)?;
        let mut bytes = Vec::new();
        match file.metadata() {
            Ok(facts) if facts.is_dir() => Err(io::Error::other("it is a folder")),
            Ok(facts) if facts.len() > limit => Ok(None),
            // A pipe's length is known only by reading it.
            _ => Ok((file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit).then_some(bytes)),
        }
    }

    fn create(&self, path: &Path) -> io::Result<Box<dyn NewFile>> {
        let target = self.resolve(path).unwrap_or_else(|| path.into());
        let existing = fs::metadata(&target).ok();
        let folder =
            target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Made as any other file is, since a temporary file's own permissions would be private.
        let make =
            || tempfile::Builder::new().prefix(".terrakiln-").make_in(folder, |at| File::create_new(at));
        let problem = match &existing {
            Some(old) if !old.is_file() => "it is a folder or a device, and must be a plain file".into(),
            Some(old) if old.permissions().readonly() => "it is read-only".into(),
            _ if !folder.is_dir() => format!("the folder {} does not exist", folder.display()),
            _ => match make().map(tempfile::NamedTempFile::into_parts) {
                Ok((file, temporary)) => {
                    // Some file systems have no permissions to keep.
                    let _ = existing.map(|old| file.set_permissions(old.permissions()));
                    return Ok(Box::new(Replacement { file, temporary, target }));
                }
                Err(error) => format!("no file can be made in {} ({})", folder.display(), error.kind()),
            },
        };
        Err(io::Error::other(problem))
    }

    fn make_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir(path).or_else(|error| if path.is_dir() { Ok(()) } else { Err(error) })
    }

    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        Path::new(".").join(path).canonicalize().ok()
    }
}

/// A temporary file beside its target, which a rename replaces in one step.
struct Replacement {
    file: File,
    temporary: TempPath,
    target: PathBuf,
}

impl NewFile for Replacement {
    fn stream(&mut self) -> &mut dyn Stream {
        &mut self.file
    }

    fn commit(self: Box<Self>) -> io::Result<()> {
        Ok(self.temporary.persist(self.target)?)
    }
}
