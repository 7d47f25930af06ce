//! Writing files while the window goes on, and the choices that the last export was made with.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::page::{Page, Request};
use super::shown::{Shown, can_resize};
use super::task::{Progress, Task};
use crate::base::{Memory, Monitor, OutputFile, Result, refuse};
use crate::compute::Field;
use crate::export::{Exporter, OutputRequest, PlannedOutputs, Subject};
use crate::formats::{Forecast, Options, has_codes};
use crate::ops::Layer;
use crate::recipe::{Recipe, Step};
use crate::render::Textures;
use crate::self_test::fallback_for;
use crate::world::rerun::give_same_world;
use crate::world::{Plan, World, releases};

/// The file, in the user's settings folder, that holds the [`Choices`].
const CHOICES_FILE: &str = "export.json";
/// The most pixels on a side of an exported view.
const MAX_VIEW_SIDE: u32 = 8192;

/// How terrain is exported. These last from one start of the viewer to the next.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    /// The number of points on the longer side, in place of the recipe's.
    pub side: Option<u32>,
    /// The number of tiles across and down.
    pub tiles: [u32; 2],
    /// The heights that the lowest and the highest 16-bit value stand for.
    pub range: Option<[f64; 2]>,
}

impl Choices {
    /// The choices that were saved in a folder, except where the command line's `options` give others.
    fn load(folder: Option<&Path>, options: &Options) -> Self {
        let bytes = folder.and_then(|folder| std::fs::read(folder.join(CHOICES_FILE)).ok());
        let Some(saved) = bytes.and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok()) else {
            return Self { side: None, tiles: options.tiles, range: options.range };
        };
        Self {
            side: saved.side,
            tiles: if options.tiles == [1, 1] { saved.tiles } else { options.tiles },
            range: options.range.or(saved.range),
        }
    }
}

/// An export that the user has asked for.
pub struct ExportRequest {
    pub subject: Subject,
    /// The field to write in place of the heights.
    pub field: Option<String>,
    pub path: PathBuf,
    pub choices: Choices,
}

/// An export under way.
struct RunningExport {
    /// The work, which ends with lines that tell the user what was written.
    task: Task<Vec<String>>,
    path: PathBuf,
    /// In a browser, the files are written here and then downloaded.
    memory: Memory,
}

/// Runs one export at a time.
pub struct Exports {
    running: Option<RunningExport>,
    choices: Choices,
    /// The options that the viewer was started with.
    options: Options,
    textures: Option<Textures>,
    /// Where `choices` are saved.
    settings_folder: Option<PathBuf>,
    page: Option<Page>,
}

impl Exports {
    pub(super) fn new(
        options: Options,
        textures: Option<Textures>,
        settings_folder: Option<PathBuf>,
        page: Option<Page>,
    ) -> Self {
        let choices = Choices::load(settings_folder.as_deref(), &options);
        Self { running: None, choices, options, textures, settings_folder, page }
    }

    /// The choices of the last export, which the next starts from.
    pub fn choices(&self) -> Choices {
        self.choices
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub(super) fn progress(&self) -> Option<&Progress> {
        self.running.as_ref().map(|running| running.task.progress())
    }

    /// Checks that an export can be written, and starts it.
    pub(super) fn start(&mut self, request: ExportRequest, shown: Shown) -> Result<()> {
        let subject = request.subject;
        let target = OutputRequest {
            field: request.field.clone(),
            ..OutputRequest::new(&[subject], request.path.clone())?
        };
        let recipe = recipe_for(&request, shown)?;
        let mut options = self.options_for(&request, &target, shown)?;
        let memory = Memory::default();
        if self.page.is_some() {
            options = options.writing_to(&memory);
        }

        let releases = releases(&recipe, &Vec::from_iter(target.field.as_deref()));
        let plan = Plan::releasing(&recipe, &releases)?;
        target.subject(&plan)?;
        let mut files = target.for_floors(&recipe, None);
        // A name with no place for the floor's number gets the floor on screen, unless its file can hold them all.
        if recipe.floors().is_some() && !subject.holds_every_floor(&target.path) {
            files[0].floor.get_or_insert(shown.floor());
        }
        check_outputs(subject, &files, &recipe, &plan, &options)?;
        self.remember(request.choices);

        let is_on_screen = give_same_world(shown.recipe(), &recipe);
        let finished_world = is_on_screen.then(|| shown.world().fork(&Monitor::default()));
        let backend = shown.world().backend().clone();
        let view = *shown.view();
        let overlay = shown.overlay().map(|(_, overlay)| overlay.with_field(Field::clone(overlay.field())));
        let mut exporter = Exporter { options, textures: self.textures.clone(), renderer: None, overlay };
        let path = target.path.clone();
        let task = Task::start(async move |progress: Progress| {
            let mut about_driver = None;
            let mut world = match finished_world {
                Some(world) => world,
                None => {
                    let mut backend = backend;
                    if let Some(fallback) = fallback_for(&recipe, &backend, &progress.monitor).await? {
                        about_driver = Some(format!("warning: {}", fallback.warning));
                        backend = fallback.backend;
                    }
                    let mut world = World::planned(&recipe, plan.size, &backend, &progress.monitor)?;
                    let count = recipe.steps().len();
                    for (index, step) in recipe.steps().iter().enumerate() {
                        progress.set_label(format!("at {}, step {} of {count}", plan.size, index + 1));
                        world.apply_at(index, step).await?;
                        for name in &releases[index] {
                            world.release(name);
                        }
                    }
                    world
                }
            };
            progress.set_label(format!("writing {}", target.path.display()));
            exporter.options.monitor = progress.monitor;
            let mut notes = Vec::new();
            for file in &files {
                exporter.options.floor = file.floor;
                exporter.options.monitor.yield_now().await?;
                let path = file.prepare_path(&exporter.options.files, recipe.seed)?;
                notes = exporter.write(subject, &path, &recipe, &mut world, &view).await?;
            }
            if files.len() > 1 {
                notes.push(format!("  and the {} floors above it", files.len() - 1));
            }
            notes.extend(exporter.settle_floors(subject, &files, &world)?);
            notes.extend(about_driver);
            Ok(notes)
        });
        self.running = Some(RunningExport { task, path, memory });
        Ok(())
    }

    /// The viewer's options, adjusted for one export.
    fn options_for(&self, request: &ExportRequest, target: &OutputRequest, shown: Shown) -> Result<Options> {
        let mut options = Options { field: request.field.clone(), ..self.options.clone() };
        if request.subject == Subject::View {
            options.crop = false;
            options.resolution = Some(shown.pixels().map(|side| side.clamp(1, MAX_VIEW_SIDE)));
        } else {
            options.crop |= shown.automaton().topology.is_unbounded();
            options.resolution = None;
        }
        if let Subject::Content(content) = request.subject
            && request.subject.layer() == Some(Layer::Height)
        {
            options.tiles = request.choices.tiles;
            options.range = if has_codes(content, &target.path) { request.choices.range } else { None };
            if options.range.is_some_and(|[low, high]| low >= high) {
                refuse!("The range's first number must be under its second");
            }
        }
        Ok(options)
    }

    /// Keeps choices for the next export and the next start. A failure to save them does not stop an export.
    fn remember(&mut self, choices: Choices) {
        if choices == self.choices {
            return;
        }
        self.choices = choices;
        if let Some(folder) = &self.settings_folder
            && std::fs::create_dir_all(folder).is_ok()
        {
            let write = |out: &mut OutputFile| writeln!(out, "{}", serde_json::json!(choices));
            let _ = self.options.files.write(&folder.join(CHOICES_FILE), &Monitor::default(), write);
        }
    }

    /// If an export has ended, returns its error or what to tell the user. In a browser, it also starts the download.
    pub(super) fn take_report(&mut self) -> Result<Option<String>> {
        let Some(ended) = self.running.take_if(|running| running.task.is_finished()) else { return Ok(None) };
        let notes = ended.task.wait()?;
        if let Some(page) = &self.page {
            page.ask(Request::Download(&ended.path, ended.memory.take()));
        }
        Ok(Some(notes.join("\n")))
    }

    /// Waits for any export under way to end.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn wait(&mut self) -> Result<()> {
        if let Some(running) = self.running.take() {
            running.task.wait()?;
        }
        Ok(())
    }
}

/// The recipe to export: the one on screen for a view, and otherwise the whole one, at the chosen size for terrain.
fn recipe_for(request: &ExportRequest, shown: Shown) -> Result<Recipe> {
    if request.subject == Subject::View {
        return Ok(shown.recipe().clone());
    }
    let mut recipe = shown.whole_recipe().clone();
    if let (Subject::Content(_), Some(Layer::Height)) = (request.subject, request.subject.layer())
        && let Some(side) = request.choices.side
        && can_resize(&recipe)
    {
        recipe.set_detail(side)?;
    }
    Ok(recipe)
}

/// Refuses, before any work is done, files that cannot be written or that would replace an input.
fn check_outputs(
    subject: Subject,
    files: &[OutputRequest],
    recipe: &Recipe,
    plan: &Plan,
    options: &Options,
) -> Result<()> {
    let outputs = files.iter().map(|file| (subject, file.clone())).collect();
    let inputs = recipe.steps().iter().flat_map(Step::inputs).collect();
    let forecast = Forecast::planned(recipe, plan);
    PlannedOutputs { outputs, inputs, forecast, options }.check(&(recipe.seed..=recipe.seed))?;
    for file in files {
        file.check_writable(&options.files, recipe.seed)?;
    }
    Ok(())
}
