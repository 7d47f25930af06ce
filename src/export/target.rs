//! A request for an output, as the user types it: `a.png`, `normal=a.png`, `field:road=a.png` or `floor-{floor}.tmx`.

use std::path::{Path, PathBuf};

use super::Subject;
use crate::base::files::extension;
use crate::base::{Files, Monitor, Result, Transaction, refuse, unknown};
use crate::formats::names::{FLOOR, SEED, check_filled, in_file_name, placeholder};
use crate::formats::{self, Content, Forecast, Options, Paths};
use crate::ops::Layer;
use crate::params::names::read_name;
use crate::recipe::Recipe;
use crate::world::Plan;

/// One `-o` argument: where it writes, and what.
#[derive(Clone)]
pub struct OutputRequest {
    /// What the output may be of: one subject if the user named it, or else those that have its extension and
    /// need no name, which are the layers, the objects and the recipe. The recipe
    /// decides between them. There is at least one.
    pub candidates: Vec<Subject>,
    /// The path, in which no placeholder is filled yet.
    pub path: PathBuf,
    /// The placeholder of each of the recipe's variables, and the text that fills it.
    pub fillings: Vec<(String, String)>,
    /// The named field that is written in place of the heights.
    pub field: Option<String>,
    /// The floor of a dungeon that is written, from 1.
    pub floor: Option<u32>,
}

impl OutputRequest {
    /// Reads `FILE`, `SUBJECT=FILE` or `field:NAME=FILE`.
    pub fn parse(argument: &Path) -> Result<Self> {
        // A path that is not Unicode can only be a bare file.
        let text = argument.to_str().unwrap_or_default();
        if let Some((word, rest)) = text.split_once(':')
            && word.eq_ignore_ascii_case("field")
        {
            let Some((name, path)) = rest.split_once('=') else {
                refuse!("{} names no file: write it as in field:road=road.png", argument.display());
            };
            let target = Self::new(&[Subject::Content(Layer::Height.into())], from_home(Path::new(path)))?;
            return Ok(Self { field: Some(read_name(name, &[])?.to_string()), ..target });
        }
        if let Some((name, path)) = text.split_once('=')
            && !name.is_empty()
            && name.chars().all(char::is_alphabetic)
        {
            return Self::new(&[subject_named(name)?], from_home(Path::new(path)));
        }
        let needs_no_name = |subject: &Subject| match subject {
            // Objects must be named to be written as .json, since a bare .json is a dungeon or a level.
            Subject::Content(Content::Objects) => extension(argument) != "json",
            _ => matches!(subject, Subject::Content(Content::Layer(_)) | Subject::Recipe),
        };
        Self::new(&Vec::from_iter(Subject::all().filter(needs_no_name)), argument.into())
    }

    /// A target for those of the `offered` subjects that can be written to this path. It refuses if none can.
    pub fn new(offered: &[Subject], path: PathBuf) -> Result<Self> {
        let extension = extension(&path);
        let suits = |subject: &Subject| {
            let extensions = subject.extensions();
            extensions.is_empty() || extensions.contains(&extension.as_str())
        };
        let candidates = Vec::from_iter(offered.iter().copied().filter(suits));
        if candidates.is_empty() {
            let describe =
                |subject: &Subject| format!("{} as .{}", subject.name(), subject.extensions().join(" ."));
            let allowed = Vec::from_iter(offered.iter().map(describe)).join("; ");
            refuse!(Output: "cannot write {}: its extension names no format (allowed: {allowed})", path.display());
        }
        Ok(Self { candidates, path, fillings: Vec::new(), field: None, floor: None })
    }

    /// The candidate that is written from a world with this plan: the one whose layer changed last, or else one that
    /// needs no layer.
    pub fn subject(&self, plan: &Plan) -> Result<Subject> {
        let path = self.path.display();
        if let Some(name) = &self.field {
            let checked = plan.check_written(name, &[]).and_then(|()| plan.size.check_holds_heights());
            checked.map_err(|error| error.at(format_args!("cannot write {path}")))?;
            return Ok(self.candidates[0]);
        }
        let made_from = |layer| self.candidates.iter().copied().find(|subject| subject.layer() == layer);
        let latest = plan.changed.iter().rev().find_map(|layer| made_from(Some(*layer)));
        let Some(subject) = latest.or_else(|| made_from(None)) else {
            let wanted = self.candidates.iter().filter_map(|subject| subject.layer());
            let names = Vec::from_iter(wanted.map(|layer| Content::Layer(layer).name())).join(" or ");
            let hint = match &*extension(&self.path) {
                "json" => format!("; for a terrain's lists, give objects={path} or lines={path}"),
                _ => String::new(),
            };
            refuse!(Output: "cannot write {path}: the recipe has no step that makes a {names} layer{hint}");
        };
        if subject.layer() == Some(Layer::Height) {
            plan.size.check_holds_heights()?;
        }
        Ok(subject)
    }

    /// A target for each of the recipe's floors, if the path has `{floor}` in it and no floor is `chosen`. Otherwise
    /// there is one target, for the chosen floor. Each has the values of the recipe's variables, for its name.
    pub fn for_floors(&self, recipe: &Recipe, chosen: Option<u32>) -> Vec<Self> {
        let named = self.for_variables_of(recipe);
        let wants_all = chosen.is_none() && !self.is_sheet() && named.has_placeholder(FLOOR);
        match recipe.floors() {
            Some(floors) if wants_all => floors.map(|floor| named.for_floor(Some(floor))).collect(),
            _ => vec![named.for_floor(chosen)],
        }
    }

    /// This target, for one floor or for none.
    pub(super) fn for_floor(&self, floor: Option<u32>) -> Self {
        Self { floor, ..self.clone() }
    }

    /// This target, with the values of a recipe's variables for its name.
    pub fn for_variables_of(&self, recipe: &Recipe) -> Self {
        let filling = |name: &str| Some((placeholder(name), in_file_name(recipe.value_of(name)?)));
        let mut fillings =
            Vec::from_iter(recipe.variables().iter().filter_map(|variable| filling(&variable.name)));
        fillings.retain(|(placeholder, _)| self.path.to_string_lossy().contains(placeholder));
        Self { fillings, ..self.clone() }
    }

    /// Whether the path has this placeholder, and no variable fills it.
    pub fn has_placeholder(&self, placeholder: &str) -> bool {
        self.path.to_string_lossy().contains(placeholder)
            && self.fillings.iter().all(|(own, _)| own != placeholder)
    }

    /// Refuses a floor that is not there, and a file that would hold one of several with none chosen.
    pub fn check_floor(&self, subject: Subject, recipe: &Recipe) -> Result<()> {
        let Some(floors) = recipe.floors() else { return Ok(()) };
        let is_of_dungeon = subject.layer() == Some(Layer::Dungeon);
        let needs_floor = is_of_dungeon && !subject.holds_every_floor(&self.path);
        if needs_floor || (self.floor.is_some() && (is_of_dungeon || subject.is_drawn())) {
            // The braces are literal: this is the start of the advice in the error.
            let advice = "put {floor} in its name, or ";
            formats::chosen_floor(floors, self.floor, &self.path, advice)?;
        }
        Ok(())
    }

    pub fn is_sheet(&self) -> bool {
        self.candidates == [Subject::Sheet]
    }

    fn is_folder(&self) -> bool {
        self.candidates[0].extensions().is_empty()
    }

    /// The path with the variables, the seed and the floor filled in. A sheet shows every seed, so its name takes only
    /// variables.
    pub fn filled_path(&self, seed: u64) -> PathBuf {
        let Some(pattern) = self.path.to_str() else { return self.path.clone() };
        let fill = |path: String, (placeholder, text): &(String, String)| path.replace(placeholder, text);
        let mut filled = self.fillings.iter().fold(pattern.to_owned(), fill);
        if self.is_sheet() {
            return filled.into();
        }
        filled = filled.replace(SEED, &seed.to_string());
        if let Some(floor) = self.floor {
            filled = filled.replace(FLOOR, &floor.to_string());
        }
        filled.into()
    }

    /// The path to write for a seed. If its folder has a placeholder, this makes the folder, since
    /// the user could not.
    pub fn prepare_path(&self, files: &Files, seed: u64) -> Result<PathBuf> {
        let path = self.filled_path(seed);
        check_filled(files, &path)?;
        if let Some(folder) = path.parent()
            && Some(folder) != self.path.parent()
            && let Err(error) = files.storage.make_folders(folder)
        {
            refuse!(Output: "cannot make the folder {}: {error}", folder.display());
        }
        Ok(path)
    }

    /// All the files that the output writes for a seed.
    pub(super) fn paths(
        &self,
        subject: Subject,
        seed: u64,
        forecast: &Forecast,
        options: &Options,
    ) -> Result<Paths> {
        let path = self.filled_path(seed);
        match subject.format_at(&path) {
            Some(format) => (format.paths)(&path, forecast, options),
            None => Ok(Paths::one(&path)),
        }
    }

    /// Refuses if the output would replace a file that the user did not name, and that is not as we wrote it.
    pub fn check_replaceable(
        &self,
        subject: Subject,
        seed: u64,
        forecast: &Forecast,
        options: &Options,
    ) -> Result<()> {
        let paths = self.paths(subject, seed, forecast, options)?;
        formats::check_replaceable(&self.filled_path(seed), &paths, options)
    }

    /// Refuses if no file can be made where the output goes for a seed. It makes any folders that are needed to try.
    pub fn check_writable(&self, files: &Files, seed: u64) -> Result<()> {
        let path = self.prepare_path(files, seed)?;
        if self.is_folder() && path.is_dir() {
            return check_writable(files, &path.join("probe"));
        }
        // Joining the components drops any slash at the end of a new folder's name.
        check_writable(files, &PathBuf::from_iter(path.components()))
    }
}

/// The subject with this name, in any case, and with either spelling of "colour".
fn subject_named(name: &str) -> Result<Subject> {
    let wanted = name.to_lowercase().replace("color", "colour");
    let Some(subject) = Subject::all().find(|subject| subject.name() == wanted) else {
        let names = Vec::from_iter(Subject::all().map(Subject::name));
        refuse!(UnknownName: "{}", unknown("output layer", name, &names));
    };
    Ok(subject)
}

/// Refuses a path at which no file can be made. It starts one and abandons it, so nothing is replaced.
pub fn check_writable(files: &Files, path: &Path) -> Result<()> {
    Transaction::new(files, &Monitor::default()).create(path)?;
    Ok(())
}

/// Expands a leading `~`. Most shells leave it as it is in `view=~/a.png`, and a text field has no shell.
pub fn from_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}
