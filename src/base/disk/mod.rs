//! The [`Storage`] that is the machine's own file system. [`stage`] replaces files together, and [`scratch`]
//! holds them while they wait.

mod scratch;
mod stage;

use std::any::Any;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use stage::COMMITTING;
use xxhash_rust::xxh3::Xxh3;

use super::storage::{Stage, Storage};

/// The bytes that are read at a time to hash a file.
const DIGEST_BLOCK_BYTES: usize = 1 << 16;

/// The machine's file system. A relative path starts at the current folder, and so does an empty one.
#[derive(Debug)]
pub struct Disk;

impl Storage for Disk {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
        let file = File::open(path)?;
        if let Ok(metadata) = file.metadata() {
            if metadata.is_dir() {
                return Err(io::Error::other("it is a folder"));
            }
            if metadata.len() > limit {
                return Ok(None);
            }
        }
        // A pipe's length is known only by reading it.
        let mut bytes = Vec::new();
        let length = file.take(limit + 1).read_to_end(&mut bytes)?;
        Ok((length as u64 <= limit).then_some(bytes))
    }

    fn digest(&self, path: &Path) -> io::Result<String> {
        // Opening a pipe would wait for its writer.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        let mut file = File::open(path)?;
        let mut hasher = Xxh3::new();
        let mut block = vec![0; DIGEST_BLOCK_BYTES];
        while let length @ 1.. = file.read(&mut block)? {
            hasher.update(&block[..length]);
        }
        Ok(format!("{:032x}", hasher.digest128()))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let Ok(entries) = Path::new(".").join(folder).read_dir() else { return Vec::new() };
        entries.flatten().map(|entry| folder.join(entry.file_name())).collect()
    }

    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        Path::new(".").join(path).canonicalize().ok()
    }

    fn make_folders(&self, path: &Path) -> io::Result<()> {
        std::fs::create_dir_all(path)
    }

    fn stage(&self) -> Box<dyn Stage> {
        Box::<stage::DiskStage>::default()
    }

    fn lock(&self, folder: &Path) -> Box<dyn Any> {
        Box::new(self.resolve(folder).and_then(|real| scratch::lock(&real)))
    }

    fn outlasts_the_run(&self) -> bool {
        true
    }
}
