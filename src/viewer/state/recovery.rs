//! Copies of unsaved work on a desktop, so that a crash or a quit loses nothing.
//!
//! Each piece of work has a folder of its own, `unsaved-MICROSECONDS`, under the user's state folder. It holds the
//! recipe, any levels that were edited by hand, the work's name and picture, and a lock file. The folder goes when the
//! work is saved, restored or discarded. A folder whose lock no viewer holds is offered at the next start.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use web_time::Instant;

use super::document::{Document, holding, modified_at};
use super::task::Task;
use super::wording::work_name;
use crate::asteroids::Level;
use crate::base::{Error, Files, Result};
use crate::formats;
use crate::ops::layout::level::BuildLevel;
use crate::recipe::Recipe;

/// The name of the recipe in a copy's folder.
pub(super) const RECIPE_FILE: &str = "unsaved.toml";
/// How the names of the edited levels that are written beside [`RECIPE_FILE`] start.
const LEVEL_FILE_PREFIX: &str = "unsaved.level";
/// The files of a copy's [`Description`].
const NAME_FILE: &str = "name.txt";
const PICTURE_FILE: &str = "picture.png";
/// The file that a viewer locks while the work is its own, so that no other viewer offers it. The system unlocks it
/// however that viewer ends.
const LOCK_FILE: &str = "open.lock";
/// The least time between two writes, while the work keeps changing.
const WRITE_INTERVAL: Duration = Duration::from_secs(1);

/// What the user will know some unsaved work by.
pub struct Description {
    pub name: String,
    /// A small picture of the work's world, as a PNG.
    pub picture: Option<Arc<[u8]>>,
}

impl Description {
    pub(super) fn of(document: &Document, picture: Option<&Arc<[u8]>>) -> Self {
        Self { name: work_name(document), picture: picture.cloned() }
    }
}

/// Unsaved work that an earlier start left.
pub struct Offer {
    /// The path of its recipe.
    pub path: PathBuf,
    pub name: String,
    pub kept_at: Option<SystemTime>,
}

impl Offer {
    fn read(path: PathBuf) -> Self {
        let name = fs::read_to_string(path.with_file_name(NAME_FILE)).unwrap_or_else(|_| "A recipe".into());
        Self { name, kept_at: modified_at(Some(&path)), path }
    }

    /// Reads the work's picture, as a PNG, if it has one.
    pub fn picture(&self) -> Option<Vec<u8>> {
        fs::read(self.path.with_file_name(PICTURE_FILE)).ok()
    }
}

/// Keeps a copy of the work on screen, and finds the copies that other starts left.
pub struct Recovery {
    root: Option<PathBuf>,
    /// The copy of the work on screen. While it is being written again, `writing` has it.
    copy: Option<CopyOnDisk>,
    writing: Option<Task<CopyOnDisk>>,
    last_write: Option<LastWrite>,
    picture: Option<Arc<[u8]>>,
}

/// Which revision of the document was last written, and when that began.
struct LastWrite {
    revision: u64,
    started: Instant,
}

/// A folder that holds one piece of work, and is locked for as long as this lives.
struct CopyOnDisk {
    lock: File,
    recipe_path: PathBuf,
    /// The folders above this one that had to be created, the deepest first.
    created_parents: Vec<PathBuf>,
    /// The edited levels that the last write made, which the next may replace.
    level_files: Vec<PathBuf>,
}

impl CopyOnDisk {
    /// Creates and locks a folder under `root`, with no recipe in it yet.
    fn create(root: &Path) -> std::io::Result<Self> {
        let micros = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        let folder = root.join(format!("unsaved-{micros:020}"));
        let created_parents =
            root.ancestors().take_while(|folder| !folder.exists()).map(PathBuf::from).collect();
        fs::create_dir_all(&folder)?;
        let lock = File::create_new(folder.join(LOCK_FILE))?;
        // On a file system with no locks, the only harm is that another viewer offers the work too soon.
        let _ = lock.try_lock();
        Ok(Self { lock, recipe_path: folder.join(RECIPE_FILE), created_parents, level_files: Vec::new() })
    }

    /// Creates a folder under `root` or, failing that, under the system's temporary folder.
    fn create_anywhere(root: Option<&Path>) -> Result<Self> {
        if let Some(Ok(copy)) = root.map(Self::create) {
            return Ok(copy);
        }
        Self::create(&std::env::temp_dir().join("terrakiln"))
            .map_err(|error| Error::system(format!("no folder could be made: {error}")))
    }

    /// Writes a recipe over an `earlier` copy if that still exists, and otherwise into a new folder.
    fn write(
        earlier: Option<Self>,
        root: Option<&Path>,
        recipe: &Recipe,
        description: &Description,
    ) -> Result<Self> {
        let mut copy = match earlier {
            Some(earlier) if earlier.recipe_path.exists() => earlier,
            _ => Self::create_anywhere(root)?,
        };
        copy.level_files =
            formats::write_recipe(&Files::default(), recipe, &copy.recipe_path, &copy.level_files)?;
        // The work is safe without its description, so a failure to write that is no failure to keep it.
        let _ = fs::write(copy.recipe_path.with_file_name(NAME_FILE), &description.name);
        if let Some(picture) = &description.picture {
            let _ = fs::write(copy.recipe_path.with_file_name(PICTURE_FILE), picture);
        }
        Ok(copy)
    }

    /// Deletes the folder, and any parents that were created for it and are now empty.
    fn remove(self) {
        #[allow(clippy::drop_non_drop, reason = "it closes the file, on targets that have files")]
        drop(self.lock);
        let _ = discard(&self.recipe_path);
        for folder in self.created_parents {
            let _ = fs::remove_dir(folder);
        }
    }
}

impl Recovery {
    /// Keeps copies under `root`. With none, they go to the system's temporary folder and are never offered.
    pub fn new(root: Option<PathBuf>) -> Self {
        Self { root, copy: None, writing: None, last_write: None, picture: None }
    }

    /// Keeps copies in this user's state folder.
    #[cfg(not(target_family = "wasm"))]
    pub fn for_user() -> Self {
        Self::new(crate::platform::state_folder())
    }

    pub(super) fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    /// Sets the picture that is kept with the work, and makes another write due.
    pub(super) fn set_picture(&mut self, picture: Option<Arc<[u8]>>) {
        self.picture = picture;
        self.last_write = None;
    }

    /// Waits for any write under way, and takes the copy.
    fn take_copy(&mut self) -> Option<CopyOnDisk> {
        self.last_write = None;
        match self.writing.take() {
            Some(task) => task.wait().ok(),
            None => self.copy.take(),
        }
    }

    /// Starts writing the document on another thread if it has changed, or removes the copy if it has been saved.
    pub(super) fn keep_if_due(&mut self, document: &Document) -> Result<()> {
        if let Some(task) = self.writing.take_if(|task| task.is_finished()) {
            self.copy = Some(task.wait().map_err(|error| error.at("Your unsaved work could not be kept"))?);
        }
        let is_due = |last: &LastWrite| {
            last.revision != document.revision() && last.started.elapsed() > WRITE_INTERVAL
        };
        if !document.is_unsaved() {
            self.remove_copy();
        } else if self.writing.is_none() && self.last_write.as_ref().is_none_or(is_due) {
            self.last_write = Some(LastWrite { revision: document.revision(), started: Instant::now() });
            let earlier = self.copy.take();
            let root = self.root.clone();
            let recipe = document.recipe().clone();
            let description = Description::of(document, self.picture.as_ref());
            let write = async move |_| CopyOnDisk::write(earlier, root.as_deref(), &recipe, &description);
            self.writing = Some(Task::start(write));
        }
        Ok(())
    }

    /// Writes the copy at once, and returns the path of its recipe.
    pub(super) fn keep(&mut self, document: &Document) -> Result<PathBuf> {
        let description = Description::of(document, self.picture.as_ref());
        let copy = CopyOnDisk::write(self.take_copy(), self.root(), document.recipe(), &description)?;
        let path = copy.recipe_path.clone();
        self.copy = Some(copy);
        Ok(path)
    }

    /// Writes the copy at once, and unlocks it for a later start to offer. Returns the path of its recipe.
    pub(super) fn set_aside(&mut self, document: &Document) -> Result<PathBuf> {
        let path = self.keep(document)?;
        self.copy = None;
        Ok(path)
    }

    /// Deletes the copy of the work on screen, if there is one.
    pub(super) fn remove_copy(&mut self) {
        if let Some(copy) = self.take_copy() {
            copy.remove();
        }
    }

    /// The copies that no viewer has open, the newest last.
    pub fn waiting(&self) -> Vec<Offer> {
        let Some(Ok(folders)) = self.root().map(Path::read_dir) else { return Vec::new() };
        let recipes = folders.flatten().map(|folder| folder.path().join(RECIPE_FILE));
        let mut recipes = Vec::from_iter(recipes.filter(|path| path.is_file() && !is_locked(path)));
        recipes.sort();
        recipes.into_iter().map(Offer::read).collect()
    }
}

/// Whether a viewer has the copy with this recipe open.
fn is_locked(recipe_path: &Path) -> bool {
    let lock = File::options().write(true).open(recipe_path.with_file_name(LOCK_FILE));
    lock.is_ok_and(|lock| matches!(lock.try_lock(), Err(TryLockError::WouldBlock)))
}

/// Reads a copy's recipe and its edited levels, so that the result no longer depends on the copy's folder.
pub(super) fn restore(path: &Path) -> Result<Recipe> {
    let mut recipe = Recipe::open(path)?;
    for step in &mut recipe.steps {
        if let Some(BuildLevel { file: Some(file), .. }) = step.get::<BuildLevel>()
            && file.to_string_lossy().starts_with(LEVEL_FILE_PREFIX)
        {
            *step = holding(step, Level::open(path.with_file_name(file))?)?;
        }
    }
    Ok(recipe.moved_to(Path::new("")))
}

/// Deletes the folder of the copy with this recipe.
pub(super) fn discard(path: &Path) -> Result<()> {
    fs::remove_dir_all(path.with_file_name(""))
        .map_err(|error| Error::system(format!("cannot remove {}: {error}", path.display())))
}
