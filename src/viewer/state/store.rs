//! Where work is written: saves, and the automatic copies of unsaved work.
//!
//! On a desktop both go to the disk. In a browser a save is a download, and the page keeps the copy.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::document::Document;
use super::page::{Page, PageAutosave, Request};
use super::recovery::{self, Offer, Recovery};
use crate::base::{Files, Memory, Result};
use crate::formats;
use crate::recipe::Recipe;

/// The least time between two looks at whether another program has written the recipe's file.
const DISK_CHECK_INTERVAL: Duration = Duration::from_millis(400);

/// Saves the document, and keeps a copy of it while it is unsaved.
pub struct WorkStore {
    files: Files,
    recovery: Recovery,
    /// In a browser, this takes the place of `recovery`.
    autosave: Option<PageAutosave>,
    offers: Vec<Offer>,
    disk_checked_at: Instant,
}

impl WorkStore {
    pub(super) fn new(files: Files, recovery: Recovery, page: Option<Page>) -> Self {
        Self {
            files,
            offers: recovery.waiting(),
            recovery,
            autosave: page.map(PageAutosave::new),
            disk_checked_at: Instant::now(),
        }
    }

    /// Where recipes and their inputs are read from.
    pub(super) fn files(&self) -> &Files {
        &self.files
    }

    pub(super) fn page(&self) -> Option<&Page> {
        self.autosave.as_ref().map(PageAutosave::page)
    }

    /// Writes the document to `path`, or in a browser downloads it under that name.
    pub(super) fn save(&self, document: &mut Document, path: &Path) -> Result<()> {
        self.deliver(path, &mut |files| document.save_as(files, path))
    }

    /// Writes a part's recipe to `path`, or in a browser downloads it under that name.
    pub(super) fn save_part(&self, part: &Recipe, path: &Path) -> Result<()> {
        self.deliver(path, &mut |files| formats::write_recipe(files, part, path, &[]).map(drop))
    }

    /// Lets `write` put files on the disk, or in a browser downloads those that it writes under the name `path`.
    fn deliver(&self, path: &Path, write: &mut dyn FnMut(&Files) -> Result<()>) -> Result<()> {
        let Some(page) = self.page() else { return write(&self.files) };
        let memory = Memory::default();
        write(&Files::from(&memory))?;
        page.ask(Request::Download(path, memory.take()));
        Ok(())
    }

    /// Sets the picture that is kept with the automatic copy, as a PNG.
    pub(super) fn set_picture(&mut self, picture: Option<Arc<[u8]>>) {
        match &mut self.autosave {
            Some(autosave) => autosave.set_picture(picture),
            None => self.recovery.set_picture(picture),
        }
    }

    /// Updates the automatic copy if the document has changed and the last copy was not made too recently.
    pub(super) fn keep_if_due(&mut self, document: &Document) -> Result<()> {
        match &mut self.autosave {
            Some(autosave) => autosave.keep_if_due(document),
            None => self.recovery.keep_if_due(document),
        }
    }

    /// Updates the automatic copy at once.
    pub(super) fn keep_now(&mut self, document: &Document) -> Result<()> {
        match &mut self.autosave {
            Some(autosave) => autosave.keep(document)?,
            None => {
                self.recovery.keep(document)?;
            }
        }
        Ok(())
    }

    /// Keeps the document for a later start to offer. Returns the place, in words for the user.
    pub(super) fn set_aside(&mut self, document: &Document) -> Result<String> {
        match &mut self.autosave {
            Some(autosave) => {
                autosave.keep(document)?;
                autosave.page().ask(Request::SetAside);
                Ok("this browser".into())
            }
            None => Ok(self.recovery.set_aside(document)?.display().to_string()),
        }
    }

    /// Sets the document aside if it is unsaved, and returns where. Otherwise removes its automatic copy.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn close(&mut self, document: &Document) -> Option<Result<PathBuf>> {
        if document.is_unsaved() {
            return Some(self.recovery.set_aside(document));
        }
        self.recovery.remove_copy();
        None
    }

    /// The work that earlier starts left unsaved, which the user is offered. The newest is last.
    pub fn offers(&self) -> &[Offer] {
        &self.offers
    }

    /// Stops offering the work at `index`, and returns the path of its recipe.
    pub(super) fn take_offer(&mut self, index: usize) -> PathBuf {
        self.offers.remove(index).path
    }

    /// Deletes the work that is on offer at `index`.
    pub fn discard_offer(&mut self, index: usize) -> Result<()> {
        recovery::discard(&self.take_offer(index))
    }

    /// Leaves the offers for the next start.
    pub fn postpone_offers(&mut self) {
        self.offers.clear();
    }

    /// Whether it is time to look at the recipe's file again. If so, the next interval starts now.
    pub(super) fn is_disk_check_due(&mut self) -> bool {
        let is_due = self.disk_checked_at.elapsed() > DISK_CHECK_INTERVAL;
        if is_due {
            self.disk_checked_at = Instant::now();
        }
        is_due
    }
}
