//! Saving and loading with a storage that is not the disk.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::*;
use crate::base::files::{Files, NewFile, Storage, Stream};
use crate::formats::{self, Options};
use crate::ops::Layer;

#[derive(Clone, Debug, Default)]
struct Memory(Arc<Mutex<BTreeMap<PathBuf, Vec<u8>>>>);

struct Draft(Cursor<Vec<u8>>, PathBuf, Memory);

impl Storage for Memory {
    fn read(&self, path: &Path, _: u64) -> io::Result<Option<Vec<u8>>> {
        Ok(Some(self.0.lock().get(path).ok_or(io::ErrorKind::NotFound)?.clone()))
    }
    fn create(&self, path: &Path) -> io::Result<Box<dyn NewFile>> {
        Ok(Box::new(Draft(Cursor::default(), path.into(), self.clone())))
    }
    fn make_folder(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }
    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        Some(path.into())
    }
}

impl NewFile for Draft {
    fn stream(&mut self) -> &mut dyn Stream {
        &mut self.0
    }

    fn commit(self: Box<Self>) -> io::Result<()> {
        self.2.0.lock().insert(self.1, self.0.into_inner());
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
