//! The recipe being made, its file, and every earlier state of both.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::asteroids::Level;
use crate::base::{Files, Result};
use crate::formats;
use crate::ops::height::brush::Brush;
use crate::ops::layout::level::BuildLevel;
use crate::recipe::{Recipe, Step};

/// Roughly the most memory that undo may hold.
const HISTORY_BYTES: usize = 128 << 20;
/// Estimates of what an asteroid or a recipe holds, each of its steps, and each point of a stroke.
const OBJECT_BYTES: usize = 4096;
const STEP_BYTES: usize = 512;
const POINT_BYTES: usize = 640;

/// What an edit is of. More of the same, such as a slider's drag, is undone with it.
pub type Gesture = Option<String>;

#[derive(Clone, Default)]
pub struct Work {
    pub recipe: Recipe,
    /// Where Ctrl+S saves.
    pub path: Option<PathBuf>,
    pub unsaved: bool,
}

#[derive(Default)]
pub struct Document {
    pub now: Work,
    /// Counts every change to that.
    pub revision: u64,
    past: VecDeque<(Work, usize)>,
    future: Vec<Work>,
    gesture: Gesture,
    /// When the file was written, as last seen.
    written: Option<SystemTime>,
    /// Whether the file holds changes that could not be read, and which a save would lose.
    pub conflicted: bool,
    /// The levels that the latest save wrote. No state reads them, so the next may write over them.
    pub level_files: Vec<PathBuf>,
}

fn written(path: Option<&Path>) -> Option<SystemTime> {
    path?.metadata().ok()?.modified().ok()
}

pub fn level_bytes(level: &Level) -> usize {
    OBJECT_BYTES * level.asteroids.len()
}

/// States share all but their list of steps, and what the steps hold that the `next` state lacks.
fn bytes_of(recipe: &Recipe, next: &Recipe) -> usize {
    let shared = HashSet::<_>::from_iter(next.steps().iter().map(|step| Arc::as_ptr(&step.values)));
    let own = recipe.steps().iter().filter(|step| !shared.contains(&Arc::as_ptr(&step.values)));
    let held = own.map(|step| {
        let texts: usize = step.values.iter().filter_map(|(_, value)| value.text()).map(str::len).sum();
        let points = step.get().map_or(0, Brush::points);
        3 * texts + POINT_BYTES * points + step.source.loaded().as_deref().map_or(0, level_bytes)
    });
    OBJECT_BYTES + STEP_BYTES * recipe.steps().len() + held.sum::<usize>()
}

/// A step that loads a level which no file holds yet. Saving the recipe writes one.
pub fn edited_level(level: Level) -> Step {
    let op = BuildLevel { file: Some("edited".into()), ..Default::default() };
    let step = Step::of(op).expect("a file is allowed");
    let _ = step.source.load(|| Ok(Level { edited: true, ..level }));
    step
}

impl Document {
    pub fn new(recipe: Recipe, path: Option<PathBuf>) -> Self {
        let written = written(path.as_deref());
        Self { written, now: Work { recipe, path, unsaved: false }, ..Self::default() }
    }

    pub fn edit(&mut self, gesture: Gesture, recipe: Recipe) {
        self.replace(gesture, Work { recipe, path: self.now.path.clone(), unsaved: true });
    }

    pub fn replace(&mut self, gesture: Gesture, state: Work) {
        let before = self.enter(state);
        if gesture.is_none() || gesture != self.gesture {
            self.remember(before);
        }
        self.gesture = gesture;
        self.future.clear();
    }

    /// Notes that the recipe was changed in place.
    pub fn touch(&mut self) {
        self.now.unsaved = true;
        self.revision += 1;
    }

    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    fn enter(&mut self, state: Work) -> Work {
        if state.path != self.now.path {
            self.written = written(state.path.as_deref());
        }
        self.revision += 1;
        std::mem::replace(&mut self.now, state)
    }

    fn remember(&mut self, state: Work) {
        let bytes = bytes_of(&state.recipe, &self.now.recipe);
        self.past.push_back((state, bytes));
        let mut total: usize = self.past.iter().map(|(_, bytes)| bytes).sum();
        while total > HISTORY_BYTES && self.past.len() > 1 {
            total -= self.past.pop_front().map_or(0, |(_, bytes)| bytes);
        }
    }

    /// Of every state.
    #[cfg(target_family = "wasm")]
    pub fn recipes(&mut self) -> impl Iterator<Item = &mut Recipe> {
        let others = self.past.iter_mut().map(|(state, _)| state).chain(&mut self.future);
        others.chain([&mut self.now]).map(|state| &mut state.recipe)
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) -> bool {
        let Some((state, _)) = self.past.pop_back() else { return false };
        let undone = self.enter(state);
        self.future.push(undone);
        self.end_gesture();
        true
    }

    pub fn redo(&mut self) -> bool {
        let Some(state) = self.future.pop() else { return false };
        let before = self.enter(state);
        self.remember(before);
        self.end_gesture();
        true
    }

    pub fn save_as(&mut self, files: &Files, path: &Path) -> Result<()> {
        self.level_files = formats::write_recipe(files, &self.now.recipe, path, &self.level_files)?;
        self.conflicted = false;
        // Earlier states of this work go to the new file too, and now differ from it.
        let others = self.past.iter_mut().map(|(state, _)| state).chain(&mut self.future);
        for state in others.filter(|state| state.path == self.now.path) {
            state.path = Some(path.into());
            state.unsaved = true;
        }
        self.now.path = Some(path.into());
        self.now.unsaved = false;
        self.written = written(Some(path));
        Ok(())
    }

    /// The file, if something else has written it since this was last asked.
    pub fn changed_on_disk(&mut self) -> Option<PathBuf> {
        let now = written(self.now.path.as_deref())?;
        self.now.path.clone().filter(|_| self.written.replace(now) != Some(now))
    }

    pub fn title(&self) -> String {
        let file = self.now.path.as_deref().and_then(Path::file_name);
        let name = file.map(|name| format!(" - {}", name.display())).unwrap_or_default();
        format!("terrakiln{name}{}", if self.now.unsaved { " *" } else { "" })
    }
}
