//! Opening and saving.

use std::path::{Path, PathBuf};
use std::time::Duration;

use web_time::Instant;

use super::document::Work;
use super::export::Choices;
use super::page::{Page, Request};
use super::recovery::{self, Recovery};
use super::task::Task;
use super::{Event, State, Verdict, is_best_flat, with_best_options};
use crate::base::{Memory, Result};
use crate::formats::Options;
use crate::recipe::Recipe;
use crate::render::Textures;

const DISK_INTERVAL: Duration = Duration::from_millis(400);

pub struct Storing {
    pub recovery: Recovery,
    /// In a browser, what takes the place of that and of the disk.
    pub page: Option<Page>,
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
        Self {
            recovery,
            page: None,
            offers,
            export: None,
            choices,
            options,
            textures,
            disk_checked: Instant::now(),
        }
    }
}

impl State {
    /// Starts on other work. Undo returns to this, and so can the next start if it is unsaved.
    pub fn load(&mut self, work: Work) -> Result<()> {
        let kept = self.document.now.unsaved.then(|| self.set_aside()).transpose()?;
        let is_reread = work.path.is_some() && work.path == self.document.now.path;
        // Taking it back would lose restored work, or let a save replace what is on disk. On a page it may only lack a file.
        let stays_if_it_fails = work.unsaved || is_reread || self.storing.page.is_some();
        if !is_reread {
            self.set_flat(is_best_flat(&work.recipe));
            self.selected = work.recipe.steps().len().checked_sub(1);
            self.focus = Default::default();
            self.events.push(Event::Loaded);
        }
        self.document.replace(None, work);
        self.document.conflicted = false;
        self.document.level_files.clear();
        self.changed();
        if stays_if_it_fails {
            self.verdict = Verdict::Sound;
            self.stuck = None;
        }
        if let Some(place) = kept {
            self.say(format!(
                "Your unsaved work was set aside. Undo brings it back, and it is kept in {place}"
            ));
        }
        Ok(())
    }

    /// Says where.
    fn set_aside(&mut self) -> Result<String> {
        match &mut self.storing.page {
            Some(page) => {
                page.keep(&self.document)?;
                (page.ask)(Request::SetAside);
                Ok("this browser".into())
            }
            None => Ok(self.storing.recovery.set_aside(&self.document.now.recipe)?.display().to_string()),
        }
    }

    pub fn open(&mut self, path: &Path) -> Result<()> {
        self.open_together(&[path.into()])
    }

    /// Opens one file, or several as the tiles of one ground.
    pub fn open_together(&mut self, paths: &[PathBuf]) -> Result<()> {
        let (recipe, is_recipe) = Recipe::for_files(&self.storing.options.files, paths)?;
        let recipe = if is_recipe { recipe } else { with_best_options(recipe)? };
        self.load(Work { recipe, path: is_recipe.then(|| paths[0].clone()), unsaved: false })
    }

    pub fn save_as(&mut self, path: &Path) -> Result<()> {
        let memory = Memory::default();
        let files =
            if self.storing.page.is_some() { (&memory).into() } else { self.storing.options.files.clone() };
        self.document.save_as(&files, path)?;
        self.storing.page.iter().for_each(|page| (page.ask)(Request::Download(path, memory.take())));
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
        match &mut self.storing.page {
            Some(page) => page.follow(&self.document)?,
            None => self.storing.recovery.follow(&self.document)?,
        }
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
        let Some(export) = self.storing.export.take_if(|task| task.is_finished()) else { return Ok(()) };
        let written = self.storing.page.as_mut().map(|page| std::mem::take(&mut page.export));
        self.say(export.wait()?.join("\n"));
        if let Some((page, (name, memory))) = self.storing.page.as_ref().zip(written) {
            (page.ask)(Request::Download(&name, memory.take()));
        }
        Ok(())
    }
}
