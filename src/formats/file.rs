//! Replacing a file in one step.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::refuse;
use crate::{Error, Monitor, Result};

/// A file being written, whose writes fail once the work is cancelled.
pub type Output<'a> = BufWriter<Watched<'a>>;

pub struct Watched<'a> {
    file: &'a File,
    monitor: &'a Monitor,
}

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.monitor.check().map_err(io::Error::other)?;
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for Watched<'_> {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

/// An empty file beside the one that `path` names or links to, and that file's own path.
fn draft(path: &Path) -> Result<(NamedTempFile, PathBuf)> {
    let real = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let existing = fs::metadata(&real).ok();
    let folder = real.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let problem = match &existing {
        Some(existing) if !existing.is_file() => {
            "it is a folder or a device, and must be a plain file".into()
        }
        Some(existing) if existing.permissions().readonly() => "it is read-only".into(),
        _ if !folder.is_dir() => format!("the folder {} does not exist", folder.display()),
        // Made as any other file is, since a temporary file's own permissions would be private.
        _ => match tempfile::Builder::new()
            .prefix(".terrakiln-")
            .make_in(folder, |path| File::create_new(path))
        {
            Ok(draft) => {
                // Some file systems have no permissions to keep.
                let _ = existing.map(|existing| draft.as_file().set_permissions(existing.permissions()));
                return Ok((draft, real));
            }
            Err(error) => format!("no file can be made in {} ({})", folder.display(), error.kind()),
        },
    };
    refuse!("cannot write {}: {problem}", path.display())
}

/// Checks that a file could be written, and gives the one path that all its spellings share.
#[cfg(feature = "cli")]
pub(crate) fn check_writable(path: &Path) -> Result<PathBuf> {
    let (draft, real) = draft(path)?;
    let beside = fs::canonicalize(draft.path()).ok().zip(real.file_name());
    Ok(beside.map_or_else(|| real.clone(), |(draft, name)| draft.with_file_name(name)))
}

pub fn write_whole(
    path: &Path,
    monitor: &Monitor,
    content: impl FnOnce(&mut Output) -> io::Result<()>,
) -> Result<()> {
    let (draft, real) = draft(path)?;
    let mut output = BufWriter::with_capacity(1 << 16, Watched { file: draft.as_file(), monitor });
    let written = content(&mut output).and_then(|()| output.flush());
    drop(output);
    monitor.check()?;
    let persisted = written.and_then(|()| draft.persist(real).map(drop).map_err(|failure| failure.error));
    persisted.map_err(|error| Error::System(format!("cannot write {}: {error}", path.display())))
}

/// Makes a folder, if its parent exists.
pub(crate) fn make_folder(path: &Path) -> Result<()> {
    match fs::create_dir(path) {
        Err(error) if !path.is_dir() => refuse!("cannot make the folder {}: {error}", path.display()),
        _ => Ok(()),
    }
}
