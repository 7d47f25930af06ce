//! What a web page does for the viewer, in place of a desktop: it hands over files, takes downloads and keeps the work.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use web_time::Instant;

use super::document::{Document, Work};
use super::recovery;
#[cfg(target_family = "wasm")]
use super::{State, link};
use crate::base::{GIVEN, Memory, Result};
use crate::formats;

/// A reload gives no warning, so the work is kept at every change, in at most one part in this many of the time.
const SHARE: u32 = 20;

/// Files, by their paths.
pub type Bundle = BTreeMap<PathBuf, Vec<u8>>;

/// The work, as the page keeps it.
pub struct Kept {
    /// The recipe, and the levels that only it holds.
    pub files: Bundle,
    /// What it is saved as.
    pub name: Option<PathBuf>,
    /// Whether it has changed since then.
    pub unsaved: bool,
}

/// What the viewer asks of the page.
pub enum Request<'a> {
    /// To show its file picker.
    Choose,
    /// To download files, as an archive of this name if there is more than one.
    Download(&'a Path, Bundle),
    /// To keep a file that steps may read.
    Store(&'a Path, &'a [u8]),
    /// To keep the work on screen.
    Keep(Kept),
    /// To offer what it last kept at a later visit, since other work will follow.
    SetAside,
    /// To stop offering the work that it gave, which it has just been asked to keep.
    Restored,
    /// To give the user a link that ends in this.
    Share(&'a str),
    /// To put text on the clipboard.
    Copy(&'a str),
    /// To pass on a message, which is also on the canvas, to a screen reader.
    Announce(&'a str),
    /// To take this title, and to tell a screen reader whether work is under way.
    Status(&'a str, bool),
}

pub struct Page {
    pub ask: Rc<dyn Fn(Request)>,
    /// What the export under way has written, and its name.
    pub(super) export: (PathBuf, Memory),
    /// The revision that was last kept, whether it was unsaved, and the soonest that the next may be.
    latest: Option<((u64, bool), Instant)>,
}

impl Page {
    pub fn new(ask: Rc<dyn Fn(Request)>) -> Self {
        Self { ask, export: Default::default(), latest: None }
    }

    /// Keeps up with the document.
    pub(super) fn follow(&mut self, document: &Document) -> Result<()> {
        let now = (document.revision, document.now.unsaved);
        let is_due = self.latest.is_none_or(|(kept, when)| kept != now && Instant::now() >= when);
        if is_due { self.keep(document) } else { Ok(()) }
    }

    pub fn keep(&mut self, document: &Document) -> Result<()> {
        let Work { recipe, path, unsaved } = &document.now;
        let start = Instant::now();
        let (_, next) = self.latest.insert(((document.revision, *unsaved), start));
        let memory = Memory::default();
        formats::write_recipe(&(&memory).into(), recipe, Path::new(recovery::NAME), &[])?;
        (self.ask)(Request::Keep(Kept { files: memory.take(), name: path.clone(), unsaved: *unsaved }));
        *next += start.elapsed() * SHARE;
        Ok(())
    }
}

impl Kept {
    pub(crate) fn work(self) -> Result<Work> {
        self.files.into_iter().for_each(|(path, bytes)| GIVEN.insert(path, bytes));
        Ok(Work {
            recipe: recovery::restore(Path::new(recovery::NAME))?,
            path: self.name,
            unsaved: self.unsaved,
        })
    }
}

#[cfg(target_family = "wasm")]
impl State {
    /// Takes up work from an earlier visit, with the files that were given then.
    pub fn restore(&mut self, kept: Kept, given: &Bundle) -> Result<()> {
        let note = self.store(given)?;
        self.load(kept.work()?)?;
        self.add_to_message(note);
        let Some(page) = &mut self.storing.page else { return Ok(()) };
        page.keep(&self.document).map(|()| (page.ask)(Request::Restored))
    }

    /// Leaves the recipe unrun until it is changed, since it may be what stopped the page.
    pub fn hold(&mut self) {
        self.stuck = Some(self.target().into_owned());
        self.say("The recipe will run once you change it");
    }

    pub fn share(&mut self) -> Result<()> {
        let code = link::encode(self.recipe())?;
        self.storing.page.iter().for_each(|page| (page.ask)(Request::Share(&code)));
        Ok(())
    }

    pub fn open_link(&mut self, code: &str) -> Result<()> {
        self.load(Work { recipe: link::decode(code)?, path: None, unsaved: false })
    }
}
