//! Reading a part's file again when another program has written it.
//!
//! That is no edit: the recipe's own text is the same, and every state that undo returns to reads the new file too.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::State;
use super::document::modified_at;
use super::health::Health;
use crate::base::Result;
use crate::ops::parts::r#use::Use;
use crate::recipe::{Recipe, Step};
use crate::world::Plan;

/// What is known of the parts' files.
#[derive(Default)]
pub(super) struct PartFiles {
    /// The time of modification of each file when it was last looked at, or `None` if it was missing.
    times: BTreeMap<PathBuf, Option<SystemTime>>,
    /// The state's count of edits at that look. An edit may bring a new file, whose time must be noted at once.
    edit_count: Option<u64>,
}

/// The files of the parts among some steps, and of the parts inside those.
fn part_files(steps: &[Step]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for step in steps {
        let Some(op) = step.get::<Use>() else { continue };
        files.extend(op.file.as_ref().map(|file| step.source.folder.join(file)));
        if let Ok(Some(part)) = step.part() {
            files.extend(part_files(&part.steps));
        }
    }
    files
}

/// Makes each of a recipe's parts that reads `file` forget what it has read.
fn forget(recipe: &mut Recipe, file: &Path) {
    for step in &mut recipe.steps {
        if part_files(std::slice::from_ref(step)).iter().any(|own| own == file) {
            step.set_source(step.source.unloaded());
        }
    }
}

impl PartFiles {
    /// Returns one of the files of a recipe's parts that has been written since it was last looked at, if any has.
    fn detect_change(&mut self, recipe: &Recipe) -> Option<PathBuf> {
        part_files(recipe.steps()).into_iter().find(|file| {
            let now = modified_at(Some(file));
            // An editor may remove a file just before it writes the new one.
            self.times.insert(file.clone(), now).is_some_and(|before| before != now && now.is_some())
        })
    }
}

impl State {
    /// Reads a part's file again if it has changed. If the recipe could then not run, the part stays as it was. The files
    /// are looked at if that `is_due`, and after each edit.
    pub(super) fn watch_parts(&mut self, is_due: bool) -> Result<()> {
        if self.part_files.edit_count.replace(self.edit_count) == Some(self.edit_count) && !is_due {
            return Ok(());
        }
        let Some(file) = self.part_files.detect_change(self.document.recipe()) else { return Ok(()) };
        let mut trial = self.recipe().clone();
        forget(&mut trial, &file);
        let checked = trial.bind().and_then(|()| Plan::check_order(&trial));
        checked
            .map_err(|error| error.at(format_args!("{} changed on disk, and is not used", file.display())))?;

        for recipe in self.document.all_recipes_mut() {
            forget(recipe, &file);
        }
        self.amend(|recipe| *recipe = trial);
        self.note_edit();
        // If the new part fails to run, the user's latest edit is not to blame, and must not be taken back.
        self.health = Health::default();
        self.say(format!("{} changed on disk, and was read again", file.display()));
        Ok(())
    }
}
