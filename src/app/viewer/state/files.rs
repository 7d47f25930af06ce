//! Opening and saving.

use std::path::{Path, PathBuf};
use std::time::Duration;

use web_time::Instant;

use super::document::Work;
use super::export::Choices;
use super::recovery::{self, Recovery};
use super::runner::Task;
use super::{Event, State, is_best_flat, with_best_options};
use crate::base::Result;
use crate::formats::Options;
use crate::recipe::Recipe;
use crate::render::Textures;

const DISK_INTERVAL: Duration = Duration::from_millis(400);

pub struct Storing {
    pub recovery: Recovery,
    /// Unsaved work from earlier starts, the newest last.
    pub offers: Vec<PathBuf>,
    pub export: Option<Task<Vec<String>>>,
    pub choices: Choices,
    pub(super) options: Options,
    pub(super) textures: Option<Textures>,
    disk_checked: Instant,
}

impl Storing {
    pub fn new(recovery: Recovery, options: Options, textures: Option<Textures>) -> Self {
        let offers = recovery.waiting();
        let choices = Choices::remembered(&recovery, &options);
        Self { recovery, offers, export: None, choices, options, textures, disk_checked: Instant::now() }
    }
}

impl State {
    /// Starts on other work. Undo returns to this, and so can the next start if it is unsaved.
    pub fn load(&mut self, work: Work) -> Result<()> {
        let Work { recipe, unsaved, .. } = &self.document.now;
        let kept = unsaved.then(|| self.storing.recovery.set_aside(recipe)).transpose()?;
        if work.path.is_none() || work.path != self.document.now.path {
            self.set_flat(is_best_flat(&work.recipe));
            self.selected = work.recipe.steps().len().checked_sub(1);
            self.focus = Default::default();
            self.events.push(Event::Loaded);
        }
        self.document.replace(None, work);
        self.document.conflicted = false;
        self.document.level_files.clear();
        self.changed();
        if let Some(path) = kept.as_deref().map(Path::display) {
            let message =
                format!("Your unsaved work was set aside. Undo brings it back, and it is kept in {path}");
            self.say(message);
        }
        Ok(())
    }

    pub fn open(&mut self, path: &Path) -> Result<()> {
        let (recipe, is_recipe) = Recipe::for_file(&self.storing.options.files, path)?;
        let recipe = if is_recipe { recipe } else { with_best_options(recipe)? };
        self.load(Work { recipe, path: is_recipe.then(|| path.into()), unsaved: false })
    }

    pub fn save_as(&mut self, path: &Path) -> Result<()> {
        self.document.save_as(&self.storing.options.files, path)?;
        let levels = self.document.level_files.iter().map(|file| format!(" and {}", file.display()));
        self.say(format!("Saved {}{}", path.display(), String::from_iter(levels)));
        Ok(())
    }

    pub fn answer_offer(&mut self, restore: bool) -> Result<()> {
        let Some(path) = self.storing.offers.pop() else { return Ok(()) };
        if restore {
            self.load(Work { recipe: recovery::restore(&path)?, path: None, unsaved: true })?;
            self.storing.recovery.keep(&self.document.now.recipe)?;
        }
        recovery::discard(&path)
    }

    /// Keeps unsaved work, reads the recipe again if something else has written it, and reports an export that
    /// has ended.
    pub fn watch_files(&mut self) -> Result<()> {
        self.storing.recovery.follow(&self.document)?;
        if self.storing.disk_checked.elapsed() > DISK_INTERVAL {
            self.storing.disk_checked = Instant::now();
            if let Some(path) = self.document.changed_on_disk() {
                self.document.conflicted = true;
                self.open(&path)?;
                if self.message.is_none() {
                    self.say(format!("{} changed on disk, and was read again", path.display()));
                }
            }
        }
        let ended = self.storing.export.take_if(|task| task.is_finished());
        ended.map_or(Ok(()), |export| export.wait().map(|notes| self.say(notes.join("\n"))))
    }
}
