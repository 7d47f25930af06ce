//! The recipe being made, the name of its file, and the earlier states of both that undo returns to.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::asteroids::Level;
use crate::base::{Files, Result};
use crate::formats;
use crate::ops::height::brush::Brush;
use crate::ops::layout::level::BuildLevel;
use crate::params::Params;
use crate::recipe::{Recipe, Step};
use crate::world::rerun::level_bytes;

/// Roughly the most memory that undo may hold, in bytes. Beyond it the oldest states are forgotten.
const MAX_HISTORY_BYTES: usize = 128 << 20;
/// An estimate of the memory that a recipe holds apart from its steps, in bytes.
const RECIPE_BYTES: usize = 4096;
/// An estimate of the memory that an entry in a recipe's list of steps holds, in bytes.
const STEP_BYTES: usize = 512;
/// An estimate of the memory that one point of a brush stroke holds, in bytes.
const POINT_BYTES: usize = 640;
/// An estimate of how many copies a step holds of a parameter's text.
const TEXT_COPIES: usize = 3;

/// What a series of edits is changing. Edits in a row with the same gesture, such as those of a slider's drag, are
/// undone as one.
#[derive(Clone, Copy, PartialEq)]
pub enum Gesture {
    Seed,
    /// The extent or the cell size.
    Scale,
    /// The sea level or the climate.
    Look,
    /// The place of something in an asteroid level.
    MoveInLevel,
    /// A handle, a shape or a pin on the ground.
    OnGround,
    /// The value of one of the recipe's variables.
    Knob,
    /// A parameter of the step with this index.
    Parameter {
        step: usize,
    },
}

/// A recipe and where it is saved. Undo keeps one for each edit.
#[derive(Clone, Default)]
pub struct Work {
    pub recipe: Recipe,
    /// The file that Ctrl+S saves to.
    pub path: Option<PathBuf>,
    /// Whether the recipe has changes that would be lost by closing it.
    pub unsaved: bool,
}

impl Work {
    /// Work that has no file and nothing to lose, such as an example that has just been opened.
    pub fn unnamed(recipe: Recipe) -> Self {
        Self { recipe, path: None, unsaved: false }
    }
}

/// A state that undo can return to.
struct PastWork {
    work: Work,
    /// An estimate of the memory that forgetting this state would free.
    bytes: usize,
}

/// The current work, with its undo and redo histories.
#[derive(Default)]
pub struct Document {
    current: Work,
    revision: u64,
    /// The states that undo returns to, the oldest first.
    past: VecDeque<PastWork>,
    /// The states that redo returns to, the next last.
    future: Vec<Work>,
    /// The gesture of the latest edit, until that gesture ends.
    gesture: Option<Gesture>,
    /// The file's time of modification, when it was last looked at.
    modified_at: Option<SystemTime>,
    is_conflicted: bool,
    level_files: Vec<PathBuf>,
}

impl Document {
    pub fn new(recipe: Recipe, path: Option<PathBuf>) -> Self {
        let modified_at = modified_at(path.as_deref());
        Self { modified_at, current: Work { recipe, path, unsaved: false }, ..Self::default() }
    }

    pub fn recipe(&self) -> &Recipe {
        &self.current.recipe
    }

    /// The file that Ctrl+S saves to.
    pub fn path(&self) -> Option<&Path> {
        self.current.path.as_deref()
    }

    pub fn is_unsaved(&self) -> bool {
        self.current.unsaved
    }

    pub fn set_unsaved(&mut self, is_unsaved: bool) {
        self.current.unsaved = is_unsaved;
    }

    /// A number that grows with every change to the recipe.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether the file holds another program's changes that could not be read, and which a save would lose.
    pub fn is_conflicted(&self) -> bool {
        self.is_conflicted
    }

    /// The files of edited levels that the latest save wrote. No state reads them, so the next save may replace them.
    pub fn level_files(&self) -> &[PathBuf] {
        &self.level_files
    }

    /// The window's title: the file's name, with a star if there are unsaved changes.
    pub fn title(&self) -> String {
        let file = self.path().and_then(Path::file_name);
        let name = file.map(|name| format!(" - {}", name.display())).unwrap_or_default();
        format!("terrakiln{name}{}", if self.is_unsaved() { " *" } else { "" })
    }

    /// Replaces the recipe, as an edit that can be undone.
    pub fn edit(&mut self, gesture: Option<Gesture>, recipe: Recipe) {
        self.record(gesture, Work { recipe, path: self.current.path.clone(), unsaved: true });
    }

    /// Replaces both the recipe and its file, as an edit that can be undone.
    pub fn load(&mut self, work: Work) {
        self.record(None, work);
        self.is_conflicted = false;
        self.level_files.clear();
    }

    /// The recipe, to be changed in place with no new entry for undo. The work stays as saved or unsaved as it was.
    pub fn amend(&mut self) -> &mut Recipe {
        self.revision += 1;
        &mut self.current.recipe
    }

    /// Makes the next edit one that is undone separately, whatever its gesture.
    pub fn end_gesture(&mut self) {
        if self.gesture.take().is_some() {
            self.future.clear();
        }
    }

    /// Returns to the state before the gesture that is under way, with both histories as they were then. Returns
    /// whether there was such a gesture.
    pub fn take_back_gesture(&mut self) -> bool {
        let Some(past) = self.gesture.take().and_then(|_| self.past.pop_back()) else { return false };
        self.make_current(past.work);
        true
    }

    /// Makes `work` current, and keeps what it replaces for undo unless a gesture is being continued.
    fn record(&mut self, gesture: Option<Gesture>, work: Work) {
        let before = self.make_current(work);
        if gesture.is_none() || gesture != self.gesture {
            self.end_gesture();
            self.push_past(before);
        }
        self.gesture = gesture;
        // A gesture may yet be taken back, so what can be redone is kept until it ends.
        if gesture.is_none() {
            self.future.clear();
        }
    }

    /// Makes `work` current, and returns the work that was.
    fn make_current(&mut self, work: Work) -> Work {
        if work.path != self.current.path {
            self.modified_at = modified_at(work.path.as_deref());
        }
        self.revision += 1;
        std::mem::replace(&mut self.current, work)
    }

    /// Keeps `work` for undo, and forgets the oldest states if they then hold too much memory.
    fn push_past(&mut self, work: Work) {
        let bytes = unshared_bytes(&work.recipe, self.recipe());
        self.past.push_back(PastWork { work, bytes });
        let mut total: usize = self.past.iter().map(|past| past.bytes).sum();
        while total > MAX_HISTORY_BYTES && self.past.len() > 1 {
            total -= self.past[0].bytes;
            self.past.pop_front();
        }
    }

    /// The recipe of every state: past, current and undone.
    pub fn all_recipes_mut(&mut self) -> impl Iterator<Item = &mut Recipe> {
        self.revision += 1;
        let others = self.past.iter_mut().map(|past| &mut past.work).chain(&mut self.future);
        others.chain([&mut self.current]).map(|work| &mut work.recipe)
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        self.gesture.is_none() && !self.future.is_empty()
    }

    /// Returns to the state before the latest edit. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        self.end_gesture();
        let Some(past) = self.past.pop_back() else { return false };
        let undone = self.make_current(past.work);
        self.future.push(undone);
        true
    }

    /// Returns to the state that was last undone, if there is one.
    pub fn redo(&mut self) {
        self.end_gesture();
        let Some(work) = self.future.pop() else { return };
        let before = self.make_current(work);
        self.push_past(before);
    }

    /// Writes the recipe and its edited levels, and makes `path` the document's file.
    pub fn save_as(&mut self, files: &Files, path: &Path) -> Result<()> {
        self.level_files = formats::write_recipe(files, &self.current.recipe, path, &self.level_files)?;
        self.is_conflicted = false;
        // Other states of this work belong to the new file too, and now differ from it.
        let others = self.past.iter_mut().map(|past| &mut past.work).chain(&mut self.future);
        for work in others.filter(|work| work.path == self.current.path) {
            work.path = Some(path.into());
            work.unsaved = true;
        }
        self.current.path = Some(path.into());
        self.current.unsaved = false;
        self.modified_at = modified_at(Some(path));
        Ok(())
    }

    /// Returns the file's path if another program has written it since the last call. The document is then
    /// conflicted until it is loaded or saved.
    pub fn detect_change_on_disk(&mut self) -> Option<PathBuf> {
        let modified_at = modified_at(self.path())?;
        if self.modified_at == Some(modified_at) {
            return None;
        }
        self.modified_at = Some(modified_at);
        self.is_conflicted = true;
        self.current.path.clone()
    }
}

/// When a file was last written, or `None` if there is no such file.
pub(super) fn modified_at(path: Option<&Path>) -> Option<SystemTime> {
    path?.metadata().ok()?.modified().ok()
}

/// An estimate of the memory that `recipe` holds and the `next` state does not. States share the contents of the
/// steps that they have in common, but each has its own list of them.
fn unshared_bytes(recipe: &Recipe, next: &Recipe) -> usize {
    let shared = HashSet::<_>::from_iter(next.steps().iter().map(|step| Arc::as_ptr(&step.values)));
    let mut bytes = RECIPE_BYTES + STEP_BYTES * recipe.steps().len();
    for step in recipe.steps().iter().filter(|step| !shared.contains(&Arc::as_ptr(&step.values))) {
        let text_bytes: usize = step.values.iter().filter_map(|(_, value)| value.text()).map(str::len).sum();
        bytes += TEXT_COPIES * text_bytes;
        bytes += POINT_BYTES * step.get().map_or(0, Brush::point_count);
        bytes += step.source.loaded().as_deref().map_or(0, level_bytes);
    }
    bytes
}

/// A `level` step with no lists, made to hold a level which no file has yet. Saving the recipe writes that file.
pub fn holding(step: &Step, level: Level) -> Result<Step> {
    let mut step = step.with(BuildLevel::default().changes(|op| op.file = Some("edited".into())))?;
    step.set_source(step.source.unloaded());
    step.source.load(|| Ok(Level { edited: true, ..level }))?;
    Ok(step)
}

/// Inserts steps at `index`, each with a variant that no other step of its op has. The grid keeps its size.
pub(super) fn insert_steps(recipe: &mut Recipe, index: usize, steps: &[Step]) -> Result<()> {
    for step in steps {
        // Only a file that is opened on an empty recipe may choose the size.
        let may_choose_size = recipe.steps.is_empty() && !step.values.paths().is_empty();
        if !may_choose_size && step.grid_size().is_some() {
            recipe.size = Some(recipe.grid_size()?);
        }
        recipe.push(step.with_variant(recipe.unused_variant(step.op())))?;
    }
    recipe.steps[index..].rotate_right(steps.len());
    Ok(())
}
