//! What a web page does for the viewer, in place of a desktop: it hands over files, takes downloads and keeps the work.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use web_time::Instant;

use super::document::{Document, Work};
use super::{State, link, recovery};
use crate::base::{GIVEN, Memory, Result, files, refuse};
use crate::formats;
use crate::recipe::Step;

/// A reload gives no warning, so the work is kept at every change, in at most one part in this many of the time.
const SHARE: u32 = 20;
/// Files that only go with another.
const COMPANIONS: [&str; 12] =
    ["aux", "hdr", "jgw", "pgw", "prj", "rule", "tfw", "tmj", "tmx", "tsj", "tsx", "xml"];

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

    pub(super) fn store(&self, path: &Path, bytes: Vec<u8>) {
        (self.ask)(Request::Store(path, &bytes));
        GIVEN.insert(path, bytes);
    }
}

impl Kept {
    pub(crate) fn work(self) -> Result<Work> {
        self.files.into_iter().for_each(|(path, bytes)| GIVEN.insert(&path, bytes));
        Ok(Work {
            recipe: recovery::restore(Path::new(recovery::NAME))?,
            path: self.name,
            unsaved: self.unsaved,
        })
    }
}

/// Of files that come together, the one to open.
fn chief(paths: &[PathBuf]) -> Result<&PathBuf> {
    let rank = |path: &PathBuf| match &*files::extension(path) {
        "toml" => 0,
        "json" => 2,
        other if COMPANIONS.contains(&other) => 3,
        _ => 1,
    };
    let best = paths.iter().map(rank).min();
    match Vec::from_iter(paths.iter().filter(|path| Some(rank(path)) == best))[..] {
        [only] if files::extension(only) != "rule" => Ok(only),
        [one, other, ..] => {
            refuse!(
                "Steps can now read these files. To open {} or {}, give it alone",
                one.display(),
                other.display()
            )
        }
        _ => refuse!("Steps can now name this rule"),
    }
}

impl State {
    fn store(&self, files: &Bundle) {
        for (page, (path, bytes)) in self.storing.page.iter().cycle().zip(files) {
            page.store(path, bytes.clone());
        }
    }

    /// Takes files that were picked or dropped, and gives the one that they were given for.
    pub fn take_files(&mut self, files: &Bundle) -> Result<PathBuf> {
        self.store(files);
        chief(&Vec::from_iter(files.keys().cloned())).cloned()
    }

    /// Opens them, unless they are what the recipe on screen lacks.
    pub fn receive(&mut self, files: &Bundle) -> Result<()> {
        let has_recipe = files.keys().any(|path| files::extension(path) == "toml");
        let supplies = !has_recipe && self.supply(files);
        let chief = self.take_files(files);
        self.stuck = None;
        if !supplies {
            self.open(&chief?)?;
            self.supply(files);
        }
        Ok(())
    }

    /// A picker gives only a file's name, so that stands for the one missing path that ends in it. Says whether any did.
    fn supply(&self, files: &Bundle) -> bool {
        let inputs = self.recipe().steps().iter().flat_map(Step::inputs);
        let mut missing =
            Vec::from_iter(inputs.filter(|path| self.storing.options.files.0.resolve(path).is_none()));
        missing.sort();
        missing.dedup();
        let mut supplied = false;
        for (page, (given, bytes)) in self.storing.page.iter().cycle().zip(files) {
            if let [path] = Vec::from_iter(missing.iter().filter(|path| path.ends_with(given)))[..] {
                page.store(path, bytes.clone());
                supplied = true;
                // Its companions go beside it.
                let stem = given.file_stem().unwrap_or_default().as_encoded_bytes();
                let is_companion = |other: &Path| {
                    other != given && other.as_os_str().as_encoded_bytes().starts_with(&[stem, b"."].concat())
                };
                for (other, bytes) in files.iter().filter(|(other, _)| is_companion(other)) {
                    page.store(&path.with_file_name(other), bytes.clone());
                }
            }
        }
        supplied
    }

    /// Takes up work from an earlier visit, with the files that were given then.
    pub fn restore(&mut self, kept: Kept, given: &Bundle) -> Result<()> {
        self.store(given);
        self.load(kept.work()?)?;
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
