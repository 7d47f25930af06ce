//! Writing anything that the command line, the viewer or a script can be asked for.

mod blocking;
mod clashes;
mod floors;

use std::path::{Path, PathBuf};

pub use blocking::export;
pub use clashes::Outlook;

use crate::automata::Automaton;
use crate::base::files::extension;
use crate::base::{Error, Files, Monitor, Result, Transaction, refuse, unknown};
use crate::compute::{Backend, Field, Gpu};
pub use crate::formats::names::SEED;
use crate::formats::names::{FLOOR, check_filled};
use crate::formats::{self, CONTENTS, Content, Forecast, Options, Written};
use crate::ops::Layer;
use crate::params::names::read_name;
use crate::recipe::Recipe;
use crate::render::{Framing, Guides, Overlay, Renderer, Textures, View};
use crate::world::{Plan, World};

pub const USUAL_RESOLUTION: [u32; 2] = [1280, 720];

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Content(Content),
    View,
    Sheet,
    Recipe,
}

impl Subject {
    pub fn all() -> impl Iterator<Item = Self> {
        CONTENTS.iter().map(|row| Self::Content(row.content)).chain([Self::View, Self::Sheet, Self::Recipe])
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Content(content) => content.facts().name,
            Self::View => "view",
            Self::Sheet => "sheet",
            Self::Recipe => "recipe",
        }
    }

    pub fn layer(self) -> Option<Layer> {
        if let Self::Content(content) = self { Some(content.facts().layer) } else { None }
    }

    /// Empty for a folder.
    pub fn extensions(self) -> Vec<&'static str> {
        match self {
            Self::Content(content @ Content::Layer(layer)) if layer != Layer::Height => {
                [content.facts().extensions, &["gif"]].concat()
            }
            Self::Content(content) => content.facts().extensions.to_vec(),
            Self::View | Self::Sheet => vec!["png"],
            Self::Recipe => vec!["toml"],
        }
    }
}

/// One `-o` argument: where it writes, and what.
#[derive(Clone)]
pub struct Target {
    /// What it may hold: one thing if the user named it, else all that have its format.
    pub candidates: Vec<Subject>,
    pub path: PathBuf,
    /// The named field that it takes in place of the heights.
    pub field: Option<String>,
    /// The floor of a dungeon that it takes.
    pub floor: Option<u32>,
}

impl Target {
    pub fn parse(argument: &Path) -> Result<Self> {
        let prefix = argument.to_str().and_then(|text| text.split_once(':'));
        if let Some((_, rest)) = prefix.filter(|(word, _)| word.eq_ignore_ascii_case("field")) {
            let Some((name, path)) = rest.split_once('=') else {
                refuse!("{} names no file: write it as in field:road=road.png", argument.display());
            };
            let target = Self::new(&[Subject::Content(Layer::Height.into())], from_home(Path::new(path)))?;
            return Ok(Self { field: Some(read_name(name, &[])?.to_string()), ..target });
        }
        let is_word = |(name, _): &(&str, &str)| !name.is_empty() && name.chars().all(char::is_alphabetic);
        let Some((name, path)) = argument.to_str().and_then(|text| text.split_once('=')).filter(is_word)
        else {
            // A bare .json stays a dungeon's or a level's.
            let is_plain = |subject: &_| match subject {
                Subject::Content(Content::Objects) => extension(argument) != "json",
                _ => matches!(subject, Subject::Content(Content::Layer(_)) | Subject::Recipe),
            };
            return Self::new(&Vec::from_iter(Subject::all().filter(is_plain)), argument.into());
        };
        let names = Vec::from_iter(Subject::all().map(Subject::name));
        match Subject::all().find(|subject| subject.name() == name.to_lowercase().replace("color", "colour"))
        {
            Some(subject) => Self::new(&[subject], from_home(Path::new(path))),
            None => refuse!(UnknownName: "{}", unknown("output layer", name, &names)),
        }
    }

    pub fn new(offered: &[Subject], path: PathBuf) -> Result<Self> {
        let extension = extension(&path);
        let suits = |subject: &Subject| {
            subject.extensions().is_empty() || subject.extensions().contains(&extension.as_str())
        };
        let candidates = Vec::from_iter(offered.iter().copied().filter(suits));
        if candidates.is_empty() {
            let format =
                |subject: &Subject| format!("{} as .{}", subject.name(), subject.extensions().join(" ."));
            let allowed = Vec::from_iter(offered.iter().map(format)).join("; ");
            refuse!("cannot write {}: its extension names no format (allowed: {allowed})", path.display());
        }
        Ok(Self { candidates, path, field: None, floor: None })
    }

    /// What it gets from a world with this plan.
    pub fn subject(&self, plan: &Plan) -> Result<Subject> {
        if let Some(name) = &self.field {
            let written = plan.check_written(name, &[]).and_then(|()| plan.size.check_holds_heights());
            let at_path = |error: Error| error.at(format_args!("cannot write {}", self.path.display()));
            return written.map(|()| self.candidates[0]).map_err(at_path);
        }
        let mut layers = plan.changed.iter().rev().copied().map(Some).chain([None]);
        let made_from = |layer| self.candidates.iter().find(|subject| subject.layer() == layer);
        let Some(subject) = layers.find_map(made_from) else {
            let wanted = self.candidates.iter().filter_map(|subject| subject.layer());
            let names = Vec::from_iter(wanted.map(|layer| Content::Layer(layer).facts().name)).join(" or ");
            let path = self.path.display();
            let problem = format!("the recipe has no step that makes a {names} layer");
            let hint = match &*extension(&self.path) {
                "json" => format!("; for a terrain's lists, give objects={path} or lines={path}"),
                _ => String::new(),
            };
            refuse!("cannot write {path}: {problem}{hint}");
        };
        if subject.layer() == Some(Layer::Height) {
            plan.size.check_holds_heights()?;
        }
        Ok(*subject)
    }

    /// One for each floor if its name asks for that, or just for the `chosen` one.
    pub fn for_floors(&self, recipe: &Recipe, chosen: Option<u32>) -> Vec<Self> {
        let wants_all = chosen.is_none() && !self.is_sheet() && self.path.to_string_lossy().contains(FLOOR);
        let all =
            recipe.floors().filter(|_| wants_all).map_or(vec![chosen], |floors| floors.map(Some).collect());
        all.into_iter().map(|floor| Self { floor, ..self.clone() }).collect()
    }

    /// Refuses a floor that is not there, and a file that would hold one of several with none chosen.
    pub fn check_floor(&self, subject: Subject, recipe: &Recipe) -> Result<()> {
        let is_picture = matches!(subject, Subject::View | Subject::Sheet) && self.floor.is_some();
        let floors = recipe.floors().filter(|_| is_picture || subject.layer() == Some(Layer::Dungeon));
        floors.map_or(Ok(()), |floors| {
            formats::chosen_floor(floors, self.floor, &self.path, "put {floor} in its name, or ").map(drop)
        })
    }

    pub fn is_sheet(&self) -> bool {
        self.candidates == [Subject::Sheet]
    }

    pub fn is_folder(&self) -> bool {
        self.candidates[0].extensions().is_empty()
    }

    /// Its path with the seed and the floor filled in. A sheet shows every seed, so nothing is filled in its name.
    fn named_for(&self, seed: u64) -> PathBuf {
        if self.is_sheet() {
            return self.path.clone();
        }
        let floor = &self.floor.map_or(FLOOR.into(), |floor| floor.to_string());
        let named = |pattern: &str| pattern.replace(SEED, &seed.to_string()).replace(FLOOR, floor).into();
        self.path.to_str().map_or(self.path.clone(), named)
    }

    /// Its path for a seed. A folder named after the seed or the floor is made, since the user could not.
    pub fn path_for(&self, files: &Files, seed: u64) -> Result<PathBuf> {
        let path = self.named_for(seed);
        check_filled(files, &path)?;
        if let Some(folder) = path.parent().filter(|folder| Some(*folder) != self.path.parent())
            && let Err(error) = files.0.make_folders(folder)
        {
            refuse!("cannot make the folder {}: {error}", folder.display());
        }
        Ok(path)
    }

    /// The files that it writes for a seed.
    fn written(
        &self,
        subject: Subject,
        seed: u64,
        forecast: &Forecast,
        options: &Options,
    ) -> Result<Vec<Written>> {
        let path = self.named_for(seed);
        match subject {
            Subject::Content(content) => formats::written(content, &path, forecast, options),
            _ => Ok(vec![Written { path, is_common: false }]),
        }
    }

    /// Refuses if it would replace a file that the user did not name, and that is not as we wrote it.
    pub fn check_replaceable(
        &self,
        subject: Subject,
        seed: u64,
        forecast: &Forecast,
        options: &Options,
    ) -> Result<()> {
        match subject {
            Subject::Content(content) => {
                formats::check_replaceable(content, &self.named_for(seed), forecast, options)
            }
            _ => Ok(()),
        }
    }

    pub fn check_writable(&self, files: &Files, seed: u64) -> Result<()> {
        let path = self.path_for(files, seed)?;
        let inside = self.is_folder() && path.is_dir();
        check_writable(files, &if inside { path.join("probe") } else { path.components().collect() })
    }
}

pub fn check_writable(files: &Files, path: &Path) -> Result<()> {
    Transaction::new(files, &Monitor::default()).create(path).map(drop)
}

/// Expands a leading `~`, which only bash does in `view=~/a.png`, and nothing does in a text field.
pub fn from_home(path: &Path) -> PathBuf {
    let home = path.strip_prefix("~").ok().zip(std::env::home_dir());
    home.map_or_else(|| path.into(), |(rest, home)| home.join(rest))
}

/// Keeps its renderer from one picture to the next.
pub struct Exporter {
    pub options: Options,
    pub textures: Option<Textures>,
    pub renderer: Option<Renderer>,
    /// What the viewer lays over the ground, for its screenshots.
    pub overlay: Option<Overlay<Field>>,
}

impl Exporter {
    pub async fn renderer(&mut self, backend: &Backend) -> Result<&mut Renderer> {
        if self.renderer.is_none() {
            let gpu = if let Backend::Gpu(gpu) = backend { Ok(gpu.clone()) } else { Gpu::best().await };
            let mut renderer = Renderer::new(&gpu.map_err(|error| error.at("a view needs an adapter"))?)?;
            self.textures.iter().try_for_each(|textures| renderer.use_textures(textures))?;
            self.renderer = Some(renderer);
        }
        Ok(self.renderer.as_mut().expect("just made"))
    }

    /// Gives what the user should be told. A sheet of one seed is its view.
    pub async fn write(
        &mut self,
        subject: Subject,
        path: &Path,
        recipe: &Recipe,
        world: &mut World,
        view: &View,
    ) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        match subject {
            _ if world.has_inputs && (subject == Subject::Recipe || extension(path) == "gif") => {
                refuse!(
                    "cannot write {}: it is made from the recipe alone, which lacks the given fields and cells",
                    path.display()
                )
            }
            Subject::Content(Content::Layer(layer)) if extension(path) == "gif" => {
                formats::write_animation(recipe, world.backend(), layer, path, &self.options).await?;
            }
            Subject::Content(content) => {
                notes = formats::write(world, content, path, &self.options).await?;
                let written = formats::written(content, path, &Forecast::of(world), &self.options)?;
                self.options.kept.extend(written.into_iter().map(|file| file.path));
            }
            Subject::Recipe => drop(formats::write_recipe(&self.options.files, recipe, path, &[])?),
            Subject::View | Subject::Sheet => {
                let size = self.options.resolution.unwrap_or(USUAL_RESOLUTION);
                let overlay = self.overlay.clone();
                let overlay = overlay.as_ref().map(|overlay| overlay.with(overlay.field()));
                let guides = Guides { overlay, subject: overlay.map(|_| Layer::Height), ..Guides::default() };
                let view = &View { floor: self.options.floor.unwrap_or(view.floor), ..*view };
                let Automaton { rule, topology } = &world.state.automata().history().latest;
                let is_framed = self.options.crop && view.flat && topology.is_unbounded();
                let framing = Framing::new(view, world.size(), size, rule.is_hexagonal);
                let board = world.state.automata().board().filter(|_| is_framed);
                let view = &board.map_or(*view, |board| framing.framed(view, board.bounds()));
                let picture =
                    self.renderer(world.backend()).await?.picture_async(world, view, size, &guides).await?;
                formats::save_rgb(path, size, &picture.pixels, &self.options)?;
            }
        }
        let name = self.options.field.as_ref().map_or(subject.name().into(), |name| format!("field:{name}"));
        notes.insert(0, format!("wrote {name} to {}", path.display()));
        Ok(notes)
    }
}
