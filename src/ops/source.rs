//! Where a step's files come from, and a cache of what was read from them.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::base::{Files, Result};

/// A step's access to its files. Planning and running both need them, and they are read only once.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The disk, or the memory that stands for it.
    pub files: Files,
    /// The folder that the step's paths are relative to.
    pub folder: PathBuf,
    /// What the step made of its files, such as a heightmap. Clones of the step share it.
    loaded: Arc<OnceLock<Arc<dyn Any + Send + Sync>>>,
}

impl Source {
    /// A source that reads from `files`, with relative paths starting from `folder`.
    pub fn new(files: &Files, folder: &Path) -> Self {
        Self { files: files.clone(), folder: folder.into(), loaded: Arc::default() }
    }

    /// A source with the same files and folder, and an empty cache.
    pub fn unloaded(&self) -> Self {
        Self { loaded: Arc::default(), ..self.clone() }
    }

    /// The cached value, which `load` makes if there is none yet. A step must always load the same type.
    pub fn load<T: Any + Send + Sync>(&self, load: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        if self.loaded.get().is_none() {
            let _ = self.loaded.set(Arc::new(load()?));
        }
        Ok(self.loaded().expect("a step loads one type"))
    }

    /// As [`Source::load`], where `open` is given the path of `file` from the step's folder.
    pub fn open<T: Any + Send + Sync>(
        &self,
        file: &Path,
        open: impl FnOnce(&Files, &Path) -> Result<T>,
    ) -> Result<Arc<T>> {
        self.load(|| open(&self.files, &self.folder.join(file)))
    }

    /// The cached value, if one has been loaded and is of this type.
    pub fn loaded<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        self.loaded.get()?.clone().downcast().ok()
    }

    /// Whether two sources share one cache, so that they are sure to have read the same bytes.
    pub fn was_read_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.loaded, &other.loaded)
    }
}
