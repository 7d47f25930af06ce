//! Scratch folders, in which new files wait until they replace old ones, and the locks that keep writers apart.
//!
//! A scratch folder is named `.terrakiln-XXXXXX.partial`. It lies in the folder that is being written to, so that
//! its files can be renamed into place. Its writer keeps a *claim* file in it locked, and removes the folder when
//! done. A writer that is killed leaves its folder behind, but the system releases its lock, so the next writer
//! can tell that the folder is abandoned and remove it.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use tempfile::TempDir;

use super::Disk;
use crate::base::digest;
use crate::base::storage::Storage;

/// The start of a scratch folder's name. The dot hides the folder.
const PREFIX: &str = ".terrakiln-";
/// The end of a scratch folder's name.
const SUFFIX: &str = ".partial";
/// The name of the file in a scratch folder that its writer keeps locked.
const CLAIM_FILE: &str = "terrakiln.lock";
/// The milliseconds to wait for a folder's lock before going on without it. Our writers hold a lock for only a
/// few, so a lock that lasts this long is some other program's.
const MAX_WAIT_MILLISECONDS: u32 = 10_000;

/// The folders that this process has already swept for abandoned scratch folders. Each is swept only once, since a
/// process may write to it a million times.
static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Keeps other writers out of a folder until the result is dropped, where the file system has locks.
pub fn lock(folder: &Path) -> Option<File> {
    let file = File::open(folder).or_else(|_| create_lock_file(folder)).ok()?;
    for _ in 0..MAX_WAIT_MILLISECONDS {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
            _ => break,
        }
    }
    Some(file)
}

/// Creates a temporary file whose lock stands for a folder's. Windows cannot open the folder itself as a file.
fn create_lock_file(folder: &Path) -> io::Result<File> {
    let name = format!("terrakiln-{}.lock", digest(&[folder.as_os_str().as_encoded_bytes()]));
    File::create(std::env::temp_dir().join(name))
}

/// A scratch folder that this process has claimed. Dropping it removes the folder and all that is still in it.
pub struct Scratch {
    /// The locked claim file. It is declared first so that it is closed first, since Windows removes no open file.
    _claim: File,
    pub folder: TempDir,
}

impl Scratch {
    /// Makes a scratch folder in `parent`, after removing any that killed writers left there.
    pub fn new(parent: &Path) -> io::Result<Self> {
        let _lock = lock(parent);
        let is_first_visit = SWEPT.lock().insert(parent.into());
        if is_first_visit {
            for path in Disk.list(parent) {
                // A leftover that cannot be removed is no reason to fail.
                let _ = remove_if_abandoned(&path);
            }
        }
        let folder = tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).tempdir_in(parent)?;
        let claim = File::create_new(folder.path().join(CLAIM_FILE))?;
        // If the file system has no locks, no other writer can take this one and think the folder abandoned.
        let _ = claim.try_lock();
        Ok(Self { _claim: claim, folder })
    }
}

/// Removes `path` if it is a scratch folder whose writer has ended.
fn remove_if_abandoned(path: &Path) -> io::Result<()> {
    let after_prefix = path.file_name().and_then(|name| name.to_str()?.strip_prefix(PREFIX));
    if !after_prefix.is_some_and(|rest| rest.ends_with(SUFFIX)) {
        return Ok(());
    }
    let Ok(claim) = File::options().write(true).open(path.join(CLAIM_FILE)) else {
        // A folder with no claim file may be the user's own, so it is removed only if it is empty.
        return fs::remove_dir(path);
    };
    let is_abandoned = claim.try_lock().is_ok();
    // Windows removes no open file.
    #[cfg_attr(
        target_family = "wasm",
        allow(clippy::drop_non_drop, reason = "a browser has no file to close")
    )]
    drop(claim);
    if is_abandoned {
        fs::remove_dir_all(path)?;
    }
    Ok(())
}
