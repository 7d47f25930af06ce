//! The files that a page is given by a picker or a drop, which stand in for the disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::page::{Bundle, Request};
use super::runner::Runner;
use super::{State, with_best_options};
use crate::asteroids::Level;
use crate::base::files::{self, Storage};
use crate::base::{GIVEN, Result, refuse};
use crate::import::heightmap::{is_named_as_elevation, sidecars};
use crate::recipe::{Recipe, Step};
use crate::world::Plan;

/// The extensions of files that only go with another, besides the sidecars of a heightmap.
const COMPANIONS: [&str; 8] = ["rule", "tiled-project", "tj", "tmj", "tmx", "tsj", "tsx", "tx"];

/// What a given file is for, from the first to be opened to the last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Recipe,
    HeightmapOrPattern,
    /// A level or a dungeon, or else the description of a file beside it.
    Json,
    Companion,
    /// The page gives a zip's files too. The zip itself is kept for a recipe that names it.
    Zip,
}

impl Role {
    fn of(path: &Path) -> Self {
        match &*files::extension(path) {
            "toml" => Self::Recipe,
            "json" => Self::Json,
            other if COMPANIONS.contains(&other) || sidecars::is_sidecar(path) => Self::Companion,
            "zip" => Self::Zip,
            _ => Self::HeightmapOrPattern,
        }
    }
}

/// Of files that come together, the one to open, or the elevation models to open as the tiles of one ground.
fn paths_to_open(files: &Bundle) -> Result<Vec<PathBuf>> {
    let with_role = |role| Vec::from_iter(files.keys().filter(|path| Role::of(path) == role).cloned());
    let chosen = files.keys().map(|path| Role::of(path)).min().map(with_role).unwrap_or_default();
    let zips = with_role(Role::Zip);
    let has_models = chosen.iter().any(|path| is_named_as_elevation(path));
    let has_others = chosen.iter().any(|path| !is_named_as_elevation(path));
    match &chosen[..] {
        [] => refuse!("There is no file in this"),
        [only] if files::extension(only) == "rule" => refuse!("Steps can now name this rule"),
        // A download has previews and notes beside its heights, and `import` picks the heights out of its zip.
        _ if has_models && has_others && !zips.is_empty() => Ok(zips),
        [one, other, ..] if has_others => {
            refuse!(
                "Steps can now read these files. To open {} or {}, give it alone",
                one.display(),
                other.display()
            )
        }
        _ => Ok(chosen),
    }
}

fn differs_from_earlier(path: &Path, bytes: &[u8]) -> bool {
    GIVEN.read(path, bytes.len() as u64).is_ok_and(|earlier| earlier.as_deref() != Some(bytes))
}

/// Whether a recipe's path ends in a given one, though it may be from a system that ignores case or has backslashes.
fn ends_in(path: &Path, given: &Path) -> bool {
    let plain = |path: &Path| PathBuf::from(path.to_string_lossy().replace('\\', "/").to_lowercase());
    plain(path).ends_with(plain(given))
}

impl State {
    /// Keeps the files. Where one replaces another, all that was read from files is forgotten, and it says so.
    pub(super) fn store(&mut self, files: &Bundle) -> Result<Option<String>> {
        let replaced = files.iter().filter(|(path, bytes)| differs_from_earlier(path, bytes));
        let replaced = Vec::from_iter(replaced.map(|(path, _)| path.to_string_lossy()));
        for (path, bytes) in files {
            self.storing.page.iter().for_each(|page| (page.ask)(Request::Store(path, bytes)));
            GIVEN.insert(path, bytes.clone());
        }
        self.stuck = None;
        if replaced.is_empty() {
            return Ok(None);
        }
        let is_edited = |step: &Step| step.edited_level().is_some();
        for step in
            self.document.recipes().flat_map(|recipe| &mut recipe.steps).filter(|step| !is_edited(step))
        {
            step.source = step.source.unloaded();
        }
        self.runner = Runner::new(self.world().backend())?;
        Ok(Some(format!(
            "This replaced the earlier {}, for every step that reads it",
            replaced.join(" and ")
        )))
    }

    /// Takes files for a new step, and gives the paths of those that it should read. Other steps keep theirs.
    pub fn take_for_step(&mut self, files: &Bundle) -> Result<Vec<PathBuf>> {
        let mut folders = [PathBuf::new()].into_iter().chain((2..).map(|number| number.to_string().into()));
        let is_free = |folder: &PathBuf| {
            !files.iter().any(|(path, bytes)| differs_from_earlier(&folder.join(path), bytes))
        };
        let folder = folders.find(is_free).expect("endless");
        self.store(&files.iter().map(|(path, bytes)| (folder.join(path), bytes.clone())).collect())?;
        Ok(paths_to_open(files)?.iter().map(|path| folder.join(path)).collect())
    }

    /// Opens them, unless they are for the recipe on screen.
    pub fn receive(&mut self, files: &Bundle) -> Result<()> {
        let has_recipe = files.keys().any(|path| files::extension(path) == "toml");
        let placed = if has_recipe { Bundle::new() } else { self.placed(files)? };
        let is_wanted = placed
            .iter()
            .any(|(path, bytes)| GIVEN.resolve(path).is_none() || differs_from_earlier(path, bytes));
        self.message = None;
        let note = self.store(if is_wanted { &placed } else { files })?;
        if !is_wanted {
            self.attempt(|state| state.open_given(&paths_to_open(files)?, files));
        }
        self.add_to_message(note);
        Ok(())
    }

    pub(super) fn add_to_message(&mut self, note: Option<String>) {
        if let Some(note) = note {
            let earlier = self.message.take().map(|(said, _)| said + "\n");
            self.say(earlier.unwrap_or_default() + &note);
        }
    }

    /// A recipe opens even if it cannot run yet, and anything else only if it can be read.
    fn open_given(&mut self, paths: &[PathBuf], files: &Bundle) -> Result<()> {
        let (recipe, is_recipe) = Recipe::for_files(&self.storing.options.files, paths)?;
        if !is_recipe {
            Plan::of(&with_best_options(recipe)?)?;
        }
        self.open_together(paths)?;
        let mut placed = self.placed(files)?;
        placed.retain(|path, _| GIVEN.resolve(path).is_none());
        self.store(&placed).map(drop)
    }

    /// A picker gives only a file's name, so that stands for the one path in the recipe that ends in it. Gives each such
    /// file under that path, with its companions beside it.
    fn placed(&self, files: &Bundle) -> Result<Bundle> {
        let inputs = BTreeSet::from_iter(self.recipe().steps().iter().flat_map(Step::inputs));
        let mut placed = Bundle::new();
        for (given, bytes) in files {
            let matches = inputs.iter().filter(|path| !inputs.contains(given) || *path == given);
            match Vec::from_iter(matches.filter(|path| ends_in(path, given)))[..] {
                [] => {}
                [path] => {
                    let stem = given.with_extension("").to_string_lossy().into_owned() + ".";
                    let is_companion = |other: &Path| {
                        other.to_string_lossy().starts_with(&stem) || files::extension(other) == "rule"
                    };
                    for (other, bytes) in
                        files.iter().filter(|(other, _)| *other != given && is_companion(other))
                    {
                        placed.insert(
                            path.with_file_name(other.file_name().unwrap_or_default()),
                            bytes.clone(),
                        );
                    }
                    placed.insert(path.clone(), bytes.clone());
                }
                [one, other, ..] => {
                    refuse!(
                        "{} could be {} or {}: drop their folders",
                        given.display(),
                        one.display(),
                        other.display()
                    )
                }
            }
        }
        Ok(placed)
    }
}
