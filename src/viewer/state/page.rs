//! What a web page does for the viewer in place of a desktop: it hands over files, takes downloads and keeps the work.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use web_time::Instant;

use super::document::{Document, Work};
use super::link;
use super::recovery::{self, Description, RECIPE_FILE};
use crate::base::{Files, Memory, PAGE_FILES, Result};
use crate::formats;

/// A reload gives no warning, so the work is kept after every change. So that this takes little of the time, the next
/// copy waits until this many times the cost of the last has passed.
const INTERVAL_PER_COST: u32 = 20;
/// The address holds no recipe that is longer than this, since it is compressed again after every change.
const MAX_BYTES_IN_ADDRESS: usize = 1 << 17;

/// The contents of some files, by their paths.
pub type Bundle = BTreeMap<PathBuf, Vec<u8>>;

/// The work, in the form in which the page keeps it.
pub struct Kept {
    /// The recipe's file, and the files of any levels that were edited by hand.
    pub files: Bundle,
    /// The name under which the work was last opened or saved.
    pub name: Option<PathBuf>,
    /// Whether the work has changed since it was last opened or saved.
    pub unsaved: bool,
}

impl Kept {
    /// Reads the work back. Its files join those that the page has been given.
    pub(crate) fn into_work(self) -> Result<Work> {
        for (path, bytes) in self.files {
            PAGE_FILES.insert(path, bytes);
        }
        Ok(Work {
            recipe: recovery::restore(Path::new(RECIPE_FILE))?,
            path: self.name,
            unsaved: self.unsaved,
        })
    }
}

/// What the user has said about a link whose recipe may be heavy.
#[derive(Clone, Copy, PartialEq)]
pub enum Consent {
    /// Nothing yet, so a heavy recipe is not opened.
    NotAsked,
    /// Open the recipe and run it.
    Run,
    /// Open the recipe, and leave it unrun until it is changed.
    OpenOnly,
}

/// A side of the canvas, in the order in which Tab goes through the page.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    /// Where Shift+Tab goes.
    Before,
    /// Where Tab goes.
    After,
}

/// What the viewer asks of the page.
pub enum Request<'a> {
    /// Show the file picker.
    Choose,
    /// Download these files, as an archive of this name if there is more than one.
    Download(&'a Path, Bundle),
    /// Keep a file that steps may read.
    Store(&'a Path, &'a [u8]),
    /// Keep the work on screen, and put the code of its link in the address, if it has one. If the work is left unsaved,
    /// it is offered by its description.
    Keep(Kept, Option<&'a str>, Description),
    /// Give the work that is kept next an entry of its own in the history, since it is other work.
    Opened,
    /// Let the address follow the work again, since a link or a revisit has been dealt with, well or badly.
    Followed,
    /// Ask whether to run the link with this code, which is heavy for this reason.
    ConfirmLink(&'a str, &'a str),
    /// Offer the work that was last kept at a later visit, since other work is about to replace it.
    SetAside,
    /// Stop offering the work that was just restored, which is now kept as this tab's own.
    Restored,
    /// Give the user a link that ends in this code.
    Share(&'a str),
    /// Give the keyboard's focus to whatever is on this side of the canvas.
    Leave(Side),
    /// Bring up a phone's keyboard, or put it away, since a text box has got or lost the focus.
    Typing(bool),
    /// Put this text on the clipboard.
    Copy(&'a str),
    /// Pass this message, which is also on the canvas, to a screen reader.
    Announce(&'a str),
    /// Take this title, and tell a screen reader whether work is under way.
    Status(&'a str, bool),
}

/// The way to send requests to the page. Clones share it.
#[derive(Clone)]
pub struct Page(Rc<dyn Fn(Request)>);

impl Page {
    pub fn new(answer: Rc<dyn Fn(Request)>) -> Self {
        Self(answer)
    }

    pub fn ask(&self, request: Request) {
        (self.0)(request);
    }
}

/// Has the page keep a copy of the document as it changes.
pub(super) struct PageAutosave {
    page: Page,
    /// The document's revision when it was last kept, and whether it was then unsaved.
    kept_version: Option<(u64, bool)>,
    /// The soonest that the next copy may be made.
    next_at: Instant,
    picture: Option<Arc<[u8]>>,
}

impl PageAutosave {
    pub fn new(page: Page) -> Self {
        Self { page, kept_version: None, next_at: Instant::now(), picture: None }
    }

    pub fn page(&self) -> &Page {
        &self.page
    }

    /// Sets the picture that is kept with the work, and makes another copy due.
    pub fn set_picture(&mut self, picture: Option<Arc<[u8]>>) {
        self.picture = picture;
        self.kept_version = None;
    }

    /// Keeps the document if it has changed, unless the last copy was made too recently.
    pub fn keep_if_due(&mut self, document: &Document) -> Result<()> {
        let has_changed = self.kept_version != Some((document.revision(), document.is_unsaved()));
        if has_changed && Instant::now() >= self.next_at {
            self.keep(document)?;
        }
        Ok(())
    }

    /// Keeps the document at once.
    pub fn keep(&mut self, document: &Document) -> Result<()> {
        let start = Instant::now();
        let unsaved = document.is_unsaved();
        self.kept_version = Some((document.revision(), unsaved));
        let memory = Memory::default();
        formats::write_recipe(&Files::from(&memory), document.recipe(), Path::new(RECIPE_FILE), &[])?;
        let name = document.path().map(PathBuf::from);
        let files = memory.take();
        let is_short = files.values().map(Vec::len).sum::<usize>() <= MAX_BYTES_IN_ADDRESS;
        let has_address = is_short && !document.recipe().steps().is_empty();
        let code = if has_address { link::encode(document.recipe()).ok() } else { None };
        let description = Description::of(document, self.picture.as_ref());
        self.page.ask(Request::Keep(Kept { files, name, unsaved }, code.as_deref(), description));
        self.next_at = start + start.elapsed() * INTERVAL_PER_COST;
        Ok(())
    }
}
