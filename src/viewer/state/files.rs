//! Opening, saving and exporting work, and watching the files that it came from.

use std::path::{Path, PathBuf};

use super::document::Work;
use super::exports::ExportRequest;
use super::focus::Focus;
use super::health::Health;
use super::shown::Shown;
use super::start::{is_best_flat, with_best_options};
use super::{Event, State, page, recovery};
use crate::base::{Result, refuse};
use crate::export::Subject;
use crate::recipe::Recipe;

impl State {
    /// Starts on other work. Undo returns to the present work, and so can the next start if that is unsaved.
    pub fn load(&mut self, work: Work) -> Result<()> {
        let mut set_aside_in = None;
        if self.document.is_unsaved() {
            set_aside_in = Some(self.store.set_aside(&self.document)?);
        }
        let is_reread = work.path.is_some() && work.path.as_deref() == self.document.path();
        // Taking it back would lose restored work, or let a save replace what is on disk.
        // On a page, the work may only lack a file that the user is about to give.
        let stays_if_it_fails = work.unsaved || is_reread || self.page().is_some();
        if !is_reread {
            self.set_flat(is_best_flat(&work.recipe));
            self.focus = Focus::on_last_step(&work.recipe);
            self.events.push(Event::Loaded);
            if let Some(page) = self.page() {
                page.ask(page::Request::Opened);
            }
        }
        self.forget_kept_picture();
        self.document.load(work);
        self.note_edit();
        if stays_if_it_fails {
            self.health = Health::default();
        }
        if let Some(place) = set_aside_in {
            self.say(format!(
                "Your unsaved work was set aside. Undo brings it back, and it is kept in {place}"
            ));
        }
        Ok(())
    }

    /// Opens a recipe, or any file that a step can read.
    pub fn open(&mut self, path: &Path) -> Result<()> {
        self.open_together(&[path.into()])
    }

    /// Opens one file, or several as the tiles of one ground.
    pub fn open_together(&mut self, paths: &[PathBuf]) -> Result<()> {
        let (recipe, is_recipe) = Recipe::for_files(self.store.files(), paths)?;
        if is_recipe {
            self.load(Work { recipe, path: Some(paths[0].clone()), unsaved: false })
        } else {
            self.load(Work::unnamed(with_best_options(recipe)?))
        }
    }

    /// Saves the recipe, and beside it any level that was edited by hand.
    pub fn save_as(&mut self, path: &Path) -> Result<()> {
        self.store.save(&mut self.document, path)?;
        let mut message = format!("Saved {}", path.display());
        for file in self.document.level_files() {
            message += &format!(" and {}", file.display());
        }
        self.say(message);
        Ok(())
    }

    /// Opens one of the pieces of unsaved work that earlier starts left, and stops offering it.
    pub fn restore_offer(&mut self, index: usize) -> Result<()> {
        let path = self.store.take_offer(index);
        self.load(Work { recipe: recovery::restore(&path)?, path: None, unsaved: true })?;
        self.store.keep_now(&self.document)?;
        recovery::discard(&path)
    }

    /// Starts writing a file while the window goes on. A view is of what is on screen, and any other subject is of
    /// the whole recipe.
    pub fn start_export(&mut self, request: ExportRequest) -> Result<()> {
        let is_view = request.subject == Subject::View;
        if is_view && self.fails() {
            refuse!(Output: "The recipe does not run, so there is no view of it");
        }
        if self.exports.is_running() || (is_view && !self.has_caught_up()) {
            refuse!(Output: "Wait for the work under way, and then export");
        }
        let shown = Shown::new(self.document.recipe(), &self.focus, &self.runner, &self.viewport);
        self.exports.start(request, shown)
    }

    /// Keeps unsaved work, reads the recipe or a part again if another program has written it, and reports an export
    /// that has ended.
    pub fn watch_files(&mut self) -> Result<()> {
        self.update_kept_picture();
        self.store.keep_if_due(&self.document)?;
        let is_due = self.store.is_disk_check_due();
        if is_due && let Some(path) = self.document.detect_change_on_disk() {
            self.open(&path)?;
            if self.messages.current().is_none() {
                self.say(format!("{} changed on disk, and was read again", path.display()));
            }
        }
        self.watch_parts(is_due)?;
        if let Some(report) = self.exports.take_report()? {
            self.say(report);
        }
        Ok(())
    }
}
