//! Where work is written: saves, and the automatic copies of unsaved work.
//!
//! On a desktop both go to the disk. In a browser a save is a download, and the page keeps the copy.

use std::path::{Path, PathBuf};
use std::time::Duration;

use web_time::Instant;

use super::document::Document;
use super::page::{Page, PageAutosave, Request};
use super::recovery::{self, Recovery};
use crate::base::{Files, Memory, Result};

/// The least time between two looks at whether another program has written the recipe's file.
const DISK_CHECK_INTERVAL: Duration = Duration::from_millis(400);

/// Saves the document, and keeps a copy of it while it is unsaved.
pub struct WorkStore {
    files: Files,
    recovery: Recovery,
    /// In a browser, this takes the place of `recovery`.
    autosave: Option<PageAutosave>,
    offers: Vec<PathBuf>,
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
        let Some(page) = self.page() else { return document.save_as(&self.files, path) };
        let memory = Memory::default();
        document.save_as(&Files::from(&memory), path)?;
        page.ask(Request::Download(path, memory.take()));
        Ok(())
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
                self.recovery.keep(document.recipe())?;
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
            None => Ok(self.recovery.set_aside(document.recipe())?.display().to_string()),
        }
    }

    /// Sets the document aside if it is unsaved, and returns where. Otherwise removes its automatic copy.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn close(&mut self, document: &Document) -> Option<Result<PathBuf>> {
        if document.is_unsaved() {
            return Some(self.recovery.set_aside(document.recipe()));
        }
        self.recovery.remove_copy();
        None
    }

    /// The recipes that earlier starts left unsaved, which the user is offered. The newest is last.
    pub fn offers(&self) -> &[PathBuf] {
        &self.offers
    }

    /// Stops offering the newest recipe, and returns its path.
    pub(super) fn take_offer(&mut self) -> Option<PathBuf> {
        self.offers.pop()
    }

    /// Deletes the newest recipe on offer.
    pub fn discard_offer(&mut self) -> Result<()> {
        match self.take_offer() {
            Some(path) => recovery::discard(&path),
            None => Ok(()),
        }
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
