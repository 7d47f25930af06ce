//! Files on the machine's own disk.

mod scratch;
mod stage;

use std::any::Any;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use stage::COMMITTING;
use xxhash_rust::xxh3::Xxh3;

use super::files::{Stage, Storage};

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

    fn digest(&self, path: &Path) -> io::Result<String> {
        // Opening a pipe would wait for its writer.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        let mut file = File::open(path)?;
        let mut hasher = Xxh3::new();
        let mut block = vec![0; 1 << 16];
        while let length @ 1.. = file.read(&mut block)? {
            hasher.update(&block[..length]);
        }
        Ok(format!("{:032x}", hasher.digest128()))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
        entries.map(|entry| folder.join(entry.file_name())).collect()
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
