//! The `-o` files, checked before the work and written after it.

use std::ops::RangeInclusive;
use std::path::Path;

use super::args::Work;
use super::note;
use super::target::{SEED, Subject, Target};
use crate::error::refuse;
use crate::formats::sheet::{self, Sheet};
use crate::formats::{self, Content, Options};
use crate::render::{Renderer, View};
use crate::world::{Contents, size_of_grid};
use crate::{Backend, Gpu, Layer, Monitor, Recipe, Result, World};

/// Writes any subject but a sheet.
pub struct Exporter {
    pub options: Options,
    pub textures: Vec<std::path::PathBuf>,
    renderer: Option<Renderer>,
}

impl Exporter {
    pub fn new(options: Options) -> Self {
        Self { options, textures: Vec::new(), renderer: None }
    }

    fn renderer(&mut self, backend: &Backend) -> Result<&mut Renderer> {
        if self.renderer.is_none() {
            let gpu = if let Backend::Gpu(gpu) = backend { Ok(gpu.clone()) } else { Gpu::new() };
            self.renderer = Some(Renderer::new(&gpu.map_err(|error| error.at("a view needs an adapter"))?)?);
        }
        Ok(self.renderer.as_mut().expect("just made"))
    }

    /// Gives what the user should be told.
    pub fn write(
        &mut self,
        subject: Subject,
        path: &Path,
        recipe: &Recipe,
        world: &mut World,
        view: &View,
    ) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        match subject {
            Subject::Content(Content::Layer(layer)) if formats::extension(path) == "gif" => {
                formats::save_film(recipe, &world.backend, layer, path, &self.options)?;
            }
            Subject::Content(content) => notes = formats::save(world, content, path, &self.options)?,
            Subject::Recipe => formats::save_recipe(recipe, path)?,
            Subject::View | Subject::Sheet => {
                let size = self.options.resolution.unwrap_or(super::args::USUAL_RESOLUTION);
                self.renderer(&world.backend)?.picture(world, view, size)?.save(path)?;
            }
        }
        notes.insert(0, format!("wrote {} to {}", subject.name(), path.display()));
        Ok(notes)
    }
}

pub struct Outputs {
    targets: Vec<Target>,
    exporter: Exporter,
    sheet: Option<Sheet>,
}

impl Outputs {
    /// Checks all that does not depend on the steps.
    pub fn new(
        work: &Work,
        seeds: &RangeInclusive<u64>,
        many_seeds: bool,
        monitor: &Monitor,
    ) -> Result<Self> {
        let targets: Vec<_> =
            work.outputs.iter().map(|argument| Target::parse(argument)).collect::<Result<_>>()?;
        let mut taken = Vec::new();
        for target in &targets {
            let (name, is_sheet) = (target.path.display(), target.candidates == [Subject::Sheet]);
            if is_sheet && seeds.end() - seeds.start() >= sheet::MOST_SEEDS {
                refuse!("a sheet holds at most {} seeds", sheet::MOST_SEEDS);
            }
            if many_seeds && !is_sheet && !name.to_string().contains(SEED) {
                refuse!("with --seeds, {name} needs {SEED} in its name, or each seed would overwrite it");
            }
            let real = target.check(*seeds.start())?;
            if taken.contains(&real) {
                refuse!("{name} is named by two outputs: give each its own");
            }
            taken.push(real);
        }
        Ok(Self { targets, exporter: work.exporter(monitor)?, sheet: None })
    }

    pub fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    pub fn check_against(&self, recipe: &Recipe) -> Result<()> {
        let (contents, size) = (Contents::plan(recipe)?, size_of_grid(recipe)?);
        self.targets.iter().try_for_each(|target| target.subject(&contents, size).map(drop))
    }

    /// Fails now, and not after the work, if a picture is wanted and nothing can draw it.
    pub fn check_backend(&mut self, backend: &Backend) -> Result<()> {
        let draws = self.targets.iter().any(|target| target.candidates == [Subject::View]);
        if draws { self.exporter.renderer(backend).map(drop) } else { Ok(()) }
    }

    /// Writes every file that it can, so that one failure loses no other, and returns the first failure.
    pub fn write(&mut self, recipe: &Recipe, world: &mut World, view: &View) -> Result<()> {
        let Self { targets, exporter, sheet } = self;
        let mut outcome = Ok(());
        for target in targets.iter().filter(|target| target.candidates != [Subject::Sheet]) {
            let mut write = || {
                exporter.options.monitor.check()?;
                let (subject, path) =
                    (target.subject(&world.contents, world.size())?, target.path_for(world.seed())?);
                exporter.write(subject, &path, recipe, world, view).map(|notes| notes.iter().for_each(note))
            };
            outcome = outcome.and(write());
        }
        if targets.iter().any(|target| target.candidates == [Subject::Sheet]) {
            let view =
                View { flat: view.flat || world.contents.changed.last() == Some(&Layer::Cells), ..*view };
            let thumbnail = match sheet::map_of(world)? {
                Some(map) => map,
                None => (
                    sheet::THUMBNAIL,
                    exporter.renderer(&world.backend)?.picture(world, &view, sheet::THUMBNAIL)?.pixels,
                ),
            };
            sheet.get_or_insert_default().add(world.seed(), thumbnail);
        }
        outcome
    }

    /// Writes what is made from all the seeds together.
    pub fn finish(self) -> Result<()> {
        let Some(sheet) = &self.sheet else { return Ok(()) };
        self.targets.iter().filter(|target| target.candidates == [Subject::Sheet]).try_for_each(|target| {
            sheet.save(&target.path, &self.exporter.options.monitor)?;
            note(format_args!("wrote sheet to {}", target.path.display()));
            Ok(())
        })
    }
}
