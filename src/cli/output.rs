//! The `-o` files: what each holds, checked before the work and written after it.

use std::path::{Path, PathBuf};

use super::args::Work;
use super::note;
use crate::error::{refuse, unknown};
use crate::formats::{self, Options};
use crate::render::{Renderer, View};
use crate::world::Contents;
use crate::{Gpu, Layer, Monitor, Recipe, Result, Size, World};

const SEED: &str = "{seed}";

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Layer(Layer),
    View,
    Recipe,
}

const CONTENTS: [(&str, Content); 5] = [
    ("height", Content::Layer(Layer::Height)),
    ("cells", Content::Layer(Layer::Cells)),
    ("dungeon", Content::Layer(Layer::Dungeon)),
    ("view", Content::View),
    ("recipe", Content::Recipe),
];

impl Content {
    fn name(self) -> &'static str {
        CONTENTS.iter().find(|(_, content)| *content == self).expect("all are listed").0
    }

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Layer(layer) => formats::extensions(layer),
            Self::View => &["png"],
            Self::Recipe => &["toml"],
        }
    }
}

struct Output {
    /// What the file may hold: one thing if the user named it, else all that have its format.
    candidates: Vec<Content>,
    path: PathBuf,
}

impl Output {
    fn parse(argument: &Path) -> Result<Self> {
        let is_word = |(name, _): &(&str, &str)| !name.is_empty() && name.chars().all(char::is_alphabetic);
        let named = argument.to_str().and_then(|text| text.split_once('=')).filter(is_word);
        let (offered, path): (Vec<_>, _) = match named {
            Some((name, path)) => match CONTENTS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
                Some((_, content)) => (vec![*content], from_home(Path::new(path))),
                None => refuse!("{}", unknown("output layer", name, &CONTENTS.map(|(name, _)| name))),
            },
            None => {
                let all = CONTENTS.into_iter().map(|(_, content)| content);
                (all.filter(|content| *content != Content::View).collect(), argument.into())
            }
        };
        let extension = formats::extension(&path);
        let candidates: Vec<_> = offered
            .iter()
            .copied()
            .filter(|content| content.extensions().contains(&extension.as_str()))
            .collect();
        if candidates.is_empty() {
            let formats =
                |content: &Content| format!("{} as .{}", content.name(), content.extensions().join(" or ."));
            let formats: Vec<_> = offered.iter().map(formats).collect();
            refuse!(
                "cannot write {}: its extension names no format (allowed: {})",
                path.display(),
                formats.join("; ")
            );
        }
        Ok(Self { candidates, path })
    }

    /// What the file gets from a world with these contents.
    fn content(&self, contents: &Contents, size: Size) -> Result<Content> {
        let made = contents.changed.iter().rev().map(|layer| Content::Layer(*layer));
        let found =
            made.chain([Content::View, Content::Recipe]).find(|content| self.candidates.contains(content));
        match found {
            Some(Content::Layer(Layer::Height)) => {
                size.check_holds_heights().map(|()| Content::Layer(Layer::Height))
            }
            Some(content) => Ok(content),
            None => {
                let names: Vec<_> = self.candidates.iter().map(|content| content.name()).collect();
                let (path, names) = (self.path.display(), names.join(" or "));
                refuse!(
                    "cannot write {path}: the recipe has no step that makes a {names} layer (see `terrakiln ops`)"
                )
            }
        }
    }

    /// The file's name for a seed. A folder named after the seed is made, since the user could not.
    fn prepare(&self, seed: u64) -> Result<PathBuf> {
        let Some(pattern) = self.path.to_str() else { return Ok(self.path.clone()) };
        let path = PathBuf::from(pattern.replace(SEED, &seed.to_string()));
        if let Some(folder) = path.parent().filter(|folder| Some(*folder) != self.path.parent())
            && let Err(error) = std::fs::create_dir_all(folder)
        {
            refuse!("cannot make the folder {}: {error}", folder.display());
        }
        Ok(path)
    }
}

/// A shell leaves the `~` of `view=~/a.png` as it is, unless it is bash.
fn from_home(path: &Path) -> PathBuf {
    path.strip_prefix("~")
        .ok()
        .zip(std::env::home_dir())
        .map_or_else(|| path.into(), |(rest, home)| home.join(rest))
}

pub struct Outputs {
    files: Vec<Output>,
    options: Options,
    resolution: [u32; 2],
    renderer: Option<Renderer>,
}

impl Outputs {
    /// Checks all that does not depend on the steps.
    pub fn new(work: &Work, first_seed: u64, many_seeds: bool, monitor: &Monitor) -> Result<Self> {
        let files: Vec<_> =
            work.outputs.iter().map(|argument| Output::parse(argument)).collect::<Result<_>>()?;
        let mut taken = Vec::new();
        for file in &files {
            if many_seeds && !file.path.to_string_lossy().contains(SEED) {
                refuse!(
                    "with --seeds, {} needs {SEED} in its name, or each seed would overwrite it",
                    file.path.display()
                );
            }
            let real = formats::check_writable(&file.prepare(first_seed)?)?;
            if taken.contains(&real) {
                refuse!("{} is named by two outputs: give each its own file", file.path.display());
            }
            taken.push(real);
        }
        let options = Options { range: work.range, crop: work.crop, monitor: monitor.clone() };
        Ok(Self { files, options, resolution: work.look.resolution, renderer: None })
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn check_against(&self, recipe: &Recipe) -> Result<()> {
        let contents = Contents::plan(recipe)?;
        self.files
            .iter()
            .try_for_each(|file| file.content(&contents, recipe.size.unwrap_or_default()).map(drop))
    }

    /// Gets ready to draw, if a picture is wanted.
    pub fn draw_with(&mut self, gpu: impl FnOnce() -> Result<Gpu>) -> Result<()> {
        if self.files.iter().any(|file| file.candidates == [Content::View]) {
            self.renderer =
                Some(Renderer::new(&gpu().map_err(|error| error.at("a view needs an adapter"))?)?);
        }
        Ok(())
    }

    /// Writes every file that it can, so that one failure loses no other, and returns the first failure.
    pub fn write(&mut self, recipe: &Recipe, world: &mut World, view: &View) -> Result<()> {
        let mut write = |file: &Output| {
            self.options.monitor.check()?;
            let (content, path) = (file.content(&world.contents, world.size())?, file.prepare(world.seed())?);
            match content {
                Content::Layer(layer) => formats::save(world, layer, &path, &self.options)?,
                Content::Recipe => formats::save_recipe(recipe, &path)?,
                Content::View => {
                    let renderer = self.renderer.as_mut().expect("`draw_with` comes first");
                    renderer.picture(world, view, self.resolution)?.save(&path)?;
                }
            }
            note(format_args!("wrote {} to {}", content.name(), path.display()));
            Ok(())
        };
        self.files.iter().map(&mut write).fold(Ok(()), Result::and)
    }
}
