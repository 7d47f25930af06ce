//! Unsaved work, kept as it is done and until it is saved, restored or discarded. Each piece has a folder of its own.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use web_time::Instant;

use super::document::{Document, edited_level};
use super::task::Task;
use crate::asteroids::Level;
use crate::base::{Error, Files, Result};
use crate::formats;
use crate::ops::layout::level::BuildLevel;
use crate::recipe::Recipe;

pub(super) const NAME: &str = "unsaved.toml";
/// Locked by the viewer whose work it is, so that no other offers it. The system unlocks it however that ends.
const CLAIM: &str = "open.lock";
/// The least time between two writes, while the work keeps changing.
const INTERVAL: Duration = Duration::from_secs(1);

pub struct Recovery {
    pub root: Option<PathBuf>,
    /// A copy of the work on screen, unless that is being written.
    kept: Option<Kept>,
    writing: Option<Task<Kept>>,
    /// The document's revision that was last written, and when.
    latest: Option<(u64, Instant)>,
}

struct Kept {
    claim: File,
    path: PathBuf,
    /// The folders that were made for it, the deepest first.
    made: Vec<PathBuf>,
    level_files: Vec<PathBuf>,
}

impl Kept {
    fn new(root: &Path) -> std::io::Result<Self> {
        let micros = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        let folder = root.join(format!("unsaved-{micros:020}"));
        let made = root.ancestors().take_while(|folder| !folder.exists()).map(PathBuf::from).collect();
        fs::create_dir_all(&folder)?;
        let claim = File::create_new(folder.join(CLAIM))?;
        // Where there are no locks, it is only offered too soon.
        let _ = claim.try_lock();
        Ok(Self { claim, path: folder.join(NAME), made, level_files: Vec::new() })
    }

    /// Writes over `earlier`, if there is one.
    fn write(earlier: Option<Self>, root: Option<&Path>, recipe: &Recipe) -> Result<Self> {
        let earlier = earlier.filter(|earlier| earlier.path.exists());
        let fallback = || Self::new(&std::env::temp_dir().join("terrakiln"));
        let kept = earlier.or_else(|| Self::new(root?).ok()).map_or_else(fallback, Ok);
        let mut kept = kept.map_err(|error| Error::system(format!("no folder could be made: {error}")))?;
        kept.level_files = formats::write_recipe(&Files::default(), recipe, &kept.path, &kept.level_files)?;
        Ok(kept)
    }

    fn remove(self) {
        let Self { claim, path, made, .. } = self;
        #[allow(clippy::drop_non_drop, reason = "it closes the file, where there are files")]
        drop(claim);
        let _ = discard(&path);
        made.iter().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}

impl Recovery {
    pub fn new(root: Option<PathBuf>) -> Self {
        Self { root, kept: None, writing: None, latest: None }
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn for_user() -> Self {
        Self::new(crate::platform::state_folder())
    }

    fn take(&mut self) -> Option<Kept> {
        self.latest = None;
        self.writing.take().and_then(|task| task.wait().ok()).or(self.kept.take())
    }

    /// Keeps up with the document, on another thread.
    pub fn follow(&mut self, document: &Document) -> Result<()> {
        if let Some(task) = self.writing.take_if(|task| task.is_finished()) {
            self.kept = Some(task.wait().map_err(|error| error.at("Your unsaved work could not be kept"))?);
        }
        let is_due = |(revision, written): (u64, Instant)| {
            revision != document.revision && written.elapsed() > INTERVAL
        };
        if !document.now.unsaved {
            self.forget();
        } else if self.writing.is_none() && self.latest.is_none_or(is_due) {
            self.latest = Some((document.revision, Instant::now()));
            let earlier = self.kept.take();
            let root = self.root.clone();
            let recipe = document.now.recipe.clone();
            self.writing = Some(Task::start(async move |_| Kept::write(earlier, root.as_deref(), &recipe)));
        }
        Ok(())
    }

    /// Keeps it now, and goes on following it.
    pub fn keep(&mut self, recipe: &Recipe) -> Result<PathBuf> {
        let kept = Kept::write(self.take(), self.root.as_deref(), recipe)?;
        Ok(self.kept.insert(kept).path.clone())
    }

    /// Keeps it for a later start to offer.
    pub fn set_aside(&mut self, recipe: &Recipe) -> Result<PathBuf> {
        let path = self.keep(recipe)?;
        self.kept = None;
        Ok(path)
    }

    /// Removes the copy of work that needs none.
    pub fn forget(&mut self) {
        self.take().into_iter().for_each(Kept::remove);
    }

    /// The recipes that wait, the newest last.
    pub fn waiting(&self) -> Vec<PathBuf> {
        let folders = self.root.iter().filter_map(|root| root.read_dir().ok()).flatten().flatten();
        let is_open = |path: &PathBuf| {
            let claim = File::options().write(true).open(path.with_file_name(CLAIM));
            claim.is_ok_and(|claim| matches!(claim.try_lock(), Err(TryLockError::WouldBlock)))
        };
        let recipes = folders.map(|folder| folder.path().join(NAME));
        let mut recipes = Vec::from_iter(recipes.filter(|path| path.is_file() && !is_open(path)));
        recipes.sort();
        recipes
    }
}

/// A kept recipe, which no longer depends on its folder.
pub fn restore(path: &Path) -> Result<Recipe> {
    let mut recipe = Recipe::open(path)?;
    for step in &mut recipe.steps {
        let file = step.get::<BuildLevel>().and_then(|level| level.file.as_ref());
        if let Some(file) = file.filter(|file| file.to_string_lossy().starts_with("unsaved.level")) {
            *step = edited_level(Level::open(path.with_file_name(file))?).with_enabled(step.enabled());
        }
    }
    Ok(recipe.moved_to(Path::new("")))
}

pub fn discard(path: &Path) -> Result<()> {
    fs::remove_dir_all(path.with_file_name(""))
        .map_err(|error| Error::system(format!("cannot remove {}: {error}", path.display())))
}
