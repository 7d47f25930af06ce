//! Saving and loading with a storage that is not the disk.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::*;
use crate::base::files::{Files, Stage, Storage, Stream};
use crate::formats::{self, Options};
use crate::ops::Layer;

#[derive(Clone, Debug, Default)]
struct Memory(Arc<Mutex<BTreeMap<PathBuf, Vec<u8>>>>);

struct Drafts(Vec<(PathBuf, Vec<u8>)>, Memory);

impl Storage for Memory {
    fn read(&self, path: &Path, _: u64) -> io::Result<Option<Vec<u8>>> {
        Ok(Some(self.0.lock().get(path).ok_or(io::ErrorKind::NotFound)?.clone()))
    }
    fn list(&self, _: &Path) -> Vec<PathBuf> {
        self.0.lock().keys().cloned().collect()
    }
    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        self.0.lock().contains_key(path).then(|| path.into())
    }
    fn stage(&self) -> Box<dyn Stage> {
        Box::new(Drafts(Vec::new(), self.clone()))
    }
}

impl Stage for Drafts {
    fn create(&mut self, path: &Path) -> io::Result<Box<dyn Stream + '_>> {
        self.0.push((path.into(), Vec::new()));
        Ok(Box::new(Cursor::new(&mut self.0.last_mut().unwrap().1)))
    }
    fn make_folder(&mut self, _: &Path) -> io::Result<()> {
        Ok(())
    }
    fn commit(self: Box<Self>, _: &dyn Fn() -> Vec<PathBuf>) -> io::Result<()> {
        self.1.0.lock().extend(self.0);
        Ok(())
    }
}

#[test]
fn files_are_written_and_read_with_no_disk() {
    let folder = tempfile::tempdir().unwrap();
    let options = Options { files: Files(Arc::new(Memory::default())), ..Options::default() };
    let mut saved = world(&Backend::Cpu, [40, 30], &["cells", "random"]);
    formats::save(&mut saved, Layer::Cells, folder.path().join("a.rle"), &options).unwrap();
    formats::save(&mut saved, Layer::Height, folder.path().join("a.tif"), &options).unwrap();
    let text = b"size = [40, 30]\nstep = [{op = 'pattern', file = 'a.rle'}, {op = 'import', file = 'a.tif'}]";
    let path = folder.path().join("a.toml");
    options.files.write(&path, &options.monitor, |out| out.write_all(text)).unwrap();
    let mut loaded = World::run(&Recipe::read(&options.files, &path).unwrap(), &Backend::Cpu).unwrap();
    assert!(loaded.cells().unwrap() == saved.cells().unwrap());
    assert!(loaded.heights().unwrap() == saved.heights().unwrap());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
