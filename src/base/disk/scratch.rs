//! The hidden folders in which files wait to replace others, and the locks that keep two programs apart.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use tempfile::TempDir;

use super::Disk;
use crate::base::files::Storage;

const PREFIX: &str = ".terrakiln-";
const SUFFIX: &str = ".partial";
/// The file in each that its writer keeps locked. The system unlocks it however the writer ends.
const CLAIM: &str = "terrakiln.lock";
/// A writer holds a folder for milliseconds, so a lock that lasts this many is some other program's.
const LONGEST_WAIT: u32 = 10_000;
/// The first release's temporary files had no lock, so only age shows that one is abandoned.
const ABANDONED_AGE: Duration = Duration::from_secs(3600);

/// Each is swept once by a process, which may write to it a million times.
static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Keeps other writers out of a folder until the result is dropped, where the file system has locks.
pub fn lock(folder: &Path) -> Option<File> {
    // Windows opens no folder as a file.
    let name = || format!("terrakiln-{}.lock", crate::base::digest(&[folder.as_os_str().as_encoded_bytes()]));
    let file = File::open(folder).or_else(|_| File::create(std::env::temp_dir().join(name()))).ok()?;
    for _ in 0..LONGEST_WAIT {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
            _ => break,
        }
    }
    Some(file)
}

pub struct Scratch {
    /// First, since Windows removes no file that is open.
    _claim: File,
    pub folder: TempDir,
}

impl Scratch {
    /// Also clears away those of writers that were killed.
    pub fn new(parent: &Path) -> io::Result<Self> {
        let _lock = lock(parent);
        if SWEPT.lock().insert(parent.into()) {
            Disk.list(parent).iter().for_each(|path| drop(remove_if_abandoned(path)));
        }
        let folder = tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).tempdir_in(parent)?;
        let claim = File::create_new(folder.path().join(CLAIM))?;
        // With no locks, no one can show that it is abandoned either.
        let _ = claim.try_lock();
        Ok(Self { _claim: claim, folder })
    }
}

fn remove_if_abandoned(path: &Path) -> io::Result<()> {
    let name = path.file_name().and_then(|name| name.to_str()?.strip_prefix(PREFIX));
    let Some(name) = name else { return Ok(()) };
    let is_random = name.len() == 6 && name.bytes().skip(1).any(|letter| letter.is_ascii_uppercase());
    if name.ends_with(SUFFIX) {
        match File::options().write(true).open(path.join(CLAIM)).map(|claim| claim.try_lock().is_ok()) {
            Ok(true) => fs::remove_dir_all(path),
            Ok(false) => Ok(()),
            Err(_) => fs::remove_dir(path),
        }
    } else if is_random
        && name.bytes().all(|letter| letter.is_ascii_alphanumeric())
        && name != name.to_uppercase()
        && path.metadata()?.modified()?.elapsed().is_ok_and(|age| age > ABANDONED_AGE)
    {
        fs::remove_file(path)
    } else {
        Ok(())
    }
}
