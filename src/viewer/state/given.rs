//! The files that a page is given by a picker or a drop, which stand in for the disk.
//!
//! They are kept in [`PAGE_FILES`], where steps read them, and by the page, so that they survive a reload. Files that
//! the recipe on screen names are put at the paths that it names. Any others are opened.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::State;
use super::page::{Bundle, Request};
use super::runner::Runner;
use super::start::with_best_options;
use crate::base::{Files, Memory, PAGE_FILES, Result, Storage, files, refuse};
use crate::import::heightmap::{is_named_as_elevation, sidecars};
use crate::recipe::{Recipe, Step};
use crate::world::Plan;

/// The extensions of files that only go with another, besides the sidecars of a heightmap.
const COMPANIONS: [&str; 8] = ["rule", "tiled-project", "tj", "tmj", "tmx", "tsj", "tsx", "tx"];

/// What a given file is for. Of files that come together, those of the earliest role are opened.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Recipe,
    HeightmapOrPattern,
    /// A level or a dungeon, or else the description of a file beside it.
    Json,
    /// A file that only goes with another.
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

/// Chooses what to open among files that come together: one file, or the elevation models that tile one ground.
fn paths_to_open(files: &Bundle) -> Result<Vec<PathBuf>> {
    let with_role = |role| Vec::from_iter(files.keys().filter(|path| Role::of(path) == role).cloned());
    let mut chosen = files.keys().map(|path| Role::of(path)).min().map(with_role).unwrap_or_default();
    if chosen.len() > 1 && Role::of(&chosen[0]) == Role::Recipe {
        drop_parts(&mut chosen, files);
    }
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

/// Leaves out the recipes that another of them uses as a part, unless none would be left.
fn drop_parts(recipes: &mut Vec<PathBuf>, files: &Bundle) {
    let memory = Memory::default();
    for path in recipes.iter() {
        memory.insert(path, files[path].clone());
    }
    let storage = Files::from(&memory);
    let readable = recipes.iter().filter_map(|path| Recipe::read(&storage, path).ok());
    let inputs = Vec::from_iter(
        readable.flat_map(|recipe| Vec::from_iter(recipe.steps().iter().flat_map(Step::inputs))),
    );
    let is_part = |path: &PathBuf| inputs.iter().any(|input| ends_in(&storage.identity(input), path));
    if !recipes.iter().all(is_part) {
        recipes.retain(|path| !is_part(path));
    }
}

/// Whether a file was given at this path before, with other contents.
fn differs_from_earlier(path: &Path, bytes: &[u8]) -> bool {
    PAGE_FILES.read(path, bytes.len() as u64).is_ok_and(|earlier| earlier.as_deref() != Some(bytes))
}

/// Whether a recipe's path ends in a given one, though it may be from a system that ignores case or has backslashes.
fn ends_in(path: &Path, given: &Path) -> bool {
    let plain = |path: &Path| PathBuf::from(path.to_string_lossy().replace('\\', "/").to_lowercase());
    plain(path).ends_with(plain(given))
}

/// Whether a step's part could not be read, or that of a step in it.
fn lacks_part(step: &Step) -> bool {
    step.part().map_or(true, |part| part.is_some_and(|part| part.steps.iter().any(lacks_part)))
}

/// Keeps the files. If any replaces an earlier one, all that was read from files is forgotten, and a note for the
/// user is returned.
pub(super) fn store(state: &mut State, files: &Bundle) -> Result<Option<String>> {
    let replaced = files.iter().filter(|(path, bytes)| differs_from_earlier(path, bytes));
    let replaced = Vec::from_iter(replaced.map(|(path, _)| path.to_string_lossy()));
    for (path, bytes) in files {
        if let Some(page) = state.page() {
            page.ask(Request::Store(path, bytes));
        }
        PAGE_FILES.insert(path, bytes.clone());
    }
    state.health.allow_retry();
    for step in state.document.all_recipes_mut().flat_map(|recipe| &mut recipe.steps) {
        // A level that was edited by hand has no file to be read from again. A part remembers that its file was missing.
        let is_stale = if replaced.is_empty() { lacks_part(step) } else { step.edited_level().is_none() };
        if is_stale {
            step.set_source(step.source.unloaded());
        }
    }
    if replaced.is_empty() {
        return Ok(None);
    }
    state.runner = Runner::new(state.world().backend())?;
    Ok(Some(format!("This replaced the earlier {}, for every step that reads it", replaced.join(" and "))))
}

/// Takes files for a new step, and returns the paths of those that it should read. If they would replace files
/// that other steps read, they are put in a numbered folder.
pub fn take_for_step(state: &mut State, files: &Bundle) -> Result<Vec<PathBuf>> {
    let mut folder = PathBuf::new();
    let mut number = 1;
    while files.iter().any(|(path, bytes)| differs_from_earlier(&folder.join(path), bytes)) {
        number += 1;
        folder = number.to_string().into();
    }
    store(state, &files.iter().map(|(path, bytes)| (folder.join(path), bytes.clone())).collect())?;
    Ok(paths_to_open(files)?.iter().map(|path| folder.join(path)).collect())
}

/// Takes files that the user gave, and opens them unless they are for the recipe on screen.
pub fn receive(state: &mut State, files: &Bundle) -> Result<()> {
    // A recipe is other work to open, unless the one on screen uses it as a part.
    let inputs = BTreeSet::from_iter(state.recipe().steps().iter().flat_map(Step::inputs));
    let is_other_work =
        |path: &PathBuf| Role::of(path) == Role::Recipe && !inputs.iter().any(|input| ends_in(input, path));
    let placed = if files.keys().any(is_other_work) {
        Bundle::new()
    } else {
        place_for_recipe(state.recipe(), files)?
    };
    let are_for_recipe = placed
        .iter()
        .any(|(path, bytes)| PAGE_FILES.resolve(path).is_none() || differs_from_earlier(path, bytes));
    state.messages.clear();
    let note = store(state, if are_for_recipe { &placed } else { files })?;
    if !are_for_recipe {
        state.attempt(|state| open(state, files));
    }
    if let Some(note) = note {
        state.messages.add_line(note);
    }
    Ok(())
}

/// Opens files that have been stored. A recipe opens even if it cannot run yet, and anything else only if it can be
/// read.
fn open(state: &mut State, files: &Bundle) -> Result<()> {
    let paths = paths_to_open(files)?;
    let (recipe, is_recipe) = Recipe::for_files(state.store.files(), &paths)?;
    if !is_recipe {
        Plan::of(&with_best_options(recipe)?)?;
    }
    state.open_together(&paths)?;
    // A part that is put in its place may name more files.
    loop {
        let mut placed = place_for_recipe(state.recipe(), files)?;
        placed.retain(|path, _| PAGE_FILES.resolve(path).is_none());
        if placed.is_empty() {
            return Ok(());
        }
        store(state, &placed)?;
    }
}

/// The files that a recipe reads, each under the path by which the recipe names it and with its companions beside it.
/// A picker gives only a file's name, so that stands for the one path in the recipe that ends in it.
fn place_for_recipe(recipe: &Recipe, files: &Bundle) -> Result<Bundle> {
    let inputs = BTreeSet::from_iter(recipe.steps().iter().flat_map(Step::inputs));
    let mut placed = Bundle::new();
    for (given, bytes) in files {
        let Some(path) = input_meant_by(given, &inputs)? else { continue };
        let stem = given.with_extension("").to_string_lossy().into_owned() + ".";
        for (other, other_bytes) in files {
            let is_companion =
                other.to_string_lossy().starts_with(&stem) || files::extension(other) == "rule";
            if other != given && is_companion {
                placed
                    .insert(path.with_file_name(other.file_name().unwrap_or_default()), other_bytes.clone());
            }
        }
        placed.insert(path.clone(), bytes.clone());
    }
    Ok(placed)
}

/// The one of a recipe's inputs that is `given`, or else that ends in it.
fn input_meant_by<'a>(given: &Path, inputs: &'a BTreeSet<PathBuf>) -> Result<Option<&'a PathBuf>> {
    if let Some(exact) = inputs.get(given) {
        return Ok(Some(exact));
    }
    match Vec::from_iter(inputs.iter().filter(|path| ends_in(path, given)))[..] {
        [] => Ok(None),
        [path] => Ok(Some(path)),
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
