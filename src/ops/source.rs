//! Where a step's files come from, and what was made of them.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::base::{Files, Result};

#[derive(Clone, Debug, Default)]
pub struct Source {
    pub files: Files,
    /// What the step's paths are relative to.
    pub folder: PathBuf,
    /// Clones share it, so that a file is read once.
    loaded: Arc<OnceLock<Arc<dyn Any + Send + Sync>>>,
}

impl Source {
    /// The same place, with nothing read from it yet.
    pub fn unloaded(&self) -> Self {
        Self { loaded: Arc::default(), ..self.clone() }
    }

    /// What `load` gave, the first time that it was asked. A step loads one type.
    pub fn load<T: Any + Send + Sync>(&self, load: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        if self.loaded.get().is_none() {
            let _ = self.loaded.set(Arc::new(load()?));
        }
        Ok(self.loaded().expect("a step loads one type"))
    }

    /// The same, for one of the step's files.
    pub fn open<T: Any + Send + Sync>(
        &self,
        file: &Path,
        open: impl FnOnce(&Files, &Path) -> Result<T>,
    ) -> Result<Arc<T>> {
        self.load(|| open(&self.files, &self.folder.join(file)))
    }

    pub fn loaded<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        self.loaded.get()?.clone().downcast().ok()
    }

    pub fn was_read_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.loaded, &other.loaded)
    }
}
