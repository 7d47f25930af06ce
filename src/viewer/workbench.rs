//! All of the viewer but its window: the document, the world, and what each action does to them.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::Start;
use super::dialog::{Dialog, Purpose};
use super::document::{Document, State};
use super::editor::Editor;
use super::keys::Action;
use super::life::Life;
use super::recovery::{self, Recovery};
use super::runner::{Runner, Task, same};
use crate::error::refuse;
use crate::export::{Exporter, Subject, Target};
use crate::formats::Options;
use crate::recipe::Op;
use crate::render::{Camera, Textures, View};
use crate::world::{Playback, size_of_grid};
use crate::{Backend, Error, Layer, Recipe, Result, Step};

const DISK_INTERVAL: Duration = Duration::from_millis(400);
/// A larger level or dungeon is not shown being built, since that runs on the window's thread.
const MOST_BODIES_SHOWN: usize = 1000;
const MOST_TILES_SHOWN: usize = 1 << 18;

pub fn is_best_flat(recipe: &Recipe) -> bool {
    recipe
        .enabled_steps()
        .next_back()
        .is_some_and(|last| [Op::Pattern, Op::Life, Op::Cave].contains(&last.declaration.op))
}

pub struct Show {
    pub playback: Playback,
    pub paused: bool,
}

pub struct Workbench {
    pub document: Document,
    pub runner: Runner,
    pub view: View,
    pub life: Life,
    pub editor: Editor,
    pub show: Option<Show>,
    pub show_speed: f32,
    /// The step whose parameters the panel shows.
    pub selected: Option<usize>,
    pub panel: bool,
    pub help: bool,
    /// Whether to draw with the effects that a software driver is slow at.
    pub fine: bool,
    pub dialog: Option<Dialog>,
    pub message: Option<(String, Instant)>,
    pub offers: Vec<PathBuf>,
    pub export: Option<Task<Vec<String>>>,
    /// The scene's size in pixels, and where the latest frame put things in it.
    pub pixels: [u32; 2],
    pub clip_from_world: glam::Mat4,
    pub frame_seconds: f32,
    pub quitting: bool,
    pub recovery: Recovery,
    options: (Options, Option<Textures>),
    /// A recipe that failed with no edit to take back. It is not tried again.
    stuck: Option<Recipe>,
    show_when_ready: bool,
    disk_checked: Instant,
}

impl Workbench {
    pub fn new(start: Start, backend: &Backend, recovery: Recovery) -> Result<Self> {
        Ok(Self {
            selected: start.recipe.steps().len().checked_sub(1),
            document: Document::new(start.recipe, start.path),
            runner: Runner::new(backend)?,
            view: start.view,
            life: Life::default(),
            editor: Editor::default(),
            show: None,
            show_speed: 1.0,
            panel: true,
            help: true,
            fine: true,
            dialog: None,
            message: None,
            offers: recovery.waiting(),
            export: None,
            pixels: start.window_size,
            clip_from_world: glam::Mat4::IDENTITY,
            frame_seconds: 1.0 / 60.0,
            quitting: false,
            recovery,
            options: (start.options, start.textures),
            stuck: None,
            show_when_ready: false,
            disk_checked: Instant::now(),
        })
    }

    pub fn recipe(&self) -> &Recipe {
        &self.document.now.recipe
    }

    pub fn is_current(&self) -> bool {
        self.runner.shows(self.recipe())
    }

    /// The layer that changed last.
    pub fn subject(&self) -> Option<Layer> {
        self.runner.world.contents.changed.last().copied()
    }

    pub fn is_flat(&self) -> bool {
        self.view.flat || self.subject() == Some(Layer::Level)
    }

    pub fn say(&mut self, message: impl ToString) {
        self.message = Some((message.to_string(), Instant::now()));
    }

    /// Does something, and shows its failure as a message.
    pub fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = work(self) {
            self.say(error);
        }
    }

    /// Changes the recipe. If the new one then fails, the change is taken back.
    pub fn edit(
        &mut self,
        gesture: Option<String>,
        change: impl FnOnce(&mut Recipe) -> Result<()>,
    ) -> Result<()> {
        let mut recipe = self.recipe().clone();
        change(&mut recipe)?;
        self.document.edit(gesture, recipe);
        self.changed();
        Ok(())
    }

    fn changed(&mut self) {
        (self.life.recording, self.show, self.show_when_ready, self.message) = (false, None, false, None);
    }

    pub fn append(&mut self, mut step: Step) -> Result<()> {
        self.edit(None, |recipe| {
            step.set_whole("variant", recipe.unused_variant(step.op()));
            // A pattern would otherwise choose the size.
            recipe.size = if step.is(Op::Pattern) || (step.is(Op::Import) && !recipe.steps.is_empty()) {
                Some(size_of_grid(recipe)?)
            } else {
                recipe.size
            };
            recipe.push(step)
        })?;
        self.selected = Some(self.recipe().steps().len() - 1);
        Ok(())
    }

    /// Starts on other work. Undo returns to this, and so can the next start if it is unsaved.
    pub fn load(&mut self, state: State) -> Result<()> {
        let kept = self.document.now.unsaved.then(|| self.recovery.keep(self.recipe())).transpose()?;
        if state.path.is_none() || state.path != self.document.now.path {
            (self.view.flat, self.view.camera) = (is_best_flat(&state.recipe), Camera::default());
            (self.selected, self.life) = (state.recipe.steps().len().checked_sub(1), Life::default());
        }
        self.document.replace(None, state);
        (self.document.conflicted, self.document.level_files) = Default::default();
        self.changed();
        kept.into_iter().for_each(|path| {
            self.say(format!(
                "Your unsaved work was set aside. Undo brings it back, and it is kept in {}",
                path.display()
            ))
        });
        Ok(())
    }

    pub fn open(&mut self, path: &Path) -> Result<()> {
        let (recipe, is_recipe) = Recipe::for_file(path)?;
        self.load(State { recipe, path: is_recipe.then(|| path.into()), unsaved: false })
    }

    pub fn save_as(&mut self, path: &Path) -> Result<()> {
        self.document.save_as(path)?;
        let levels = String::from_iter(
            self.document.level_files.iter().map(|file| format!(" and {}", file.display())),
        );
        self.say(format!("Saved {}{levels}", path.display()));
        Ok(())
    }

    pub fn answer_offer(&mut self, restore: bool) -> Result<()> {
        let Some(path) = self.offers.pop() else { return Ok(()) };
        if restore {
            self.load(State { recipe: recovery::restore(&path)?, path: None, unsaved: true })?;
        }
        recovery::discard(&path)
    }

    /// Writes a file from a copy of what is on screen, while the window goes on.
    pub fn start_export(&mut self, subject: Subject, path: PathBuf) -> Result<()> {
        if !self.is_current() || self.export.is_some() {
            refuse!("Wait for the work under way, and then export");
        }
        let target = Target::new(&[subject], path)?;
        target.subject(&self.runner.world.contents, self.runner.world.size())?;
        target.check(self.recipe().seed)?;
        let (mut world, recipe, view) =
            (self.runner.world.duplicate(&Default::default())?, self.recipe().clone(), self.view);
        let (mut options, textures) = self.options.clone();
        options.resolution =
            (subject == Subject::View).then_some(self.pixels.map(|side| side.clamp(1, 8192)));
        self.export = Some(Task::start(move |monitor, label| {
            *label.lock() = format!("writing {}", target.path.display());
            let mut exporter = Exporter::new(Options { monitor: monitor.clone(), ..options }, textures);
            exporter.write(subject, &target.path_for(recipe.seed)?, &recipe, &mut world, &view)
        }));
        Ok(())
    }

    /// The step that made what is on screen, if it can be shown being built.
    pub fn replayable(&self) -> Option<&Step> {
        let (world, step) = (&self.runner.world, self.runner.shown.enabled_steps().next_back()?);
        let small = match step.declaration.op {
            Op::Level => Playback::is_possible(step) && world.level()?.asteroids.len() <= MOST_BODIES_SHOWN,
            Op::Dungeon => world.dungeon()?.tiles.len() <= MOST_TILES_SHOWN,
            _ => false,
        };
        (small && self.is_current()).then_some(step)
    }

    fn replay(&mut self) -> Result<()> {
        let playback = self
            .replayable()
            .map(|step| Playback::of(step, self.runner.world.seed(), &Backend::Cpu))
            .transpose()?;
        self.show = playback.flatten().map(|playback| Show { playback, paused: false });
        Ok(())
    }

    fn cancel(&mut self) {
        self.export.iter().for_each(|task| task.monitor.cancel());
        self.runner.task.iter().for_each(|(task, _)| task.monitor.cancel());
        (self.show, self.life.playing, self.editor) = (None, false, Editor::default());
    }

    pub fn act(&mut self, action: Action) -> Result<()> {
        let can_replay = self.replayable().is_some();
        match (action, &mut self.show) {
            (Action::Step(text), _) => {
                self.append(text.parse()?)?;
                self.show_when_ready = text == "level";
            }
            (Action::Play, Some(show)) => show.paused ^= true,
            (Action::Forward, Some(show)) => show.playback.step().map(|()| show.paused = true)?,
            (Action::Faster, Some(_)) => self.show_speed = (2.0 * self.show_speed).min(16.0),
            (Action::Slower, Some(_)) => self.show_speed = (0.5 * self.show_speed).max(0.125),
            (Action::Play, None) if can_replay => self.replay()?,
            (
                Action::Islands
                | Action::Life
                | Action::Play
                | Action::Forward
                | Action::Back
                | Action::Faster
                | Action::Slower
                | Action::Draw,
                _,
            ) => {
                self.act_on_cells(action)?;
            }
            (Action::Rotate(_) | Action::Delete, _) => self.act_on_level(action)?,
            (Action::Undo | Action::Redo, _) => {
                if action == Action::Undo {
                    _ = self.document.undo()
                } else {
                    self.document.redo()
                }
                self.life.playing = false;
                self.changed();
            }
            (Action::Cancel, _) => self.cancel(),
            (Action::Edges, _) => self.view.edges ^= true,
            (Action::Partition, _) => self.view.partition ^= true,
            (Action::Flat, _) => (self.view.flat, self.view.camera) = (!self.view.flat, Camera::default()),
            (Action::Home, _) => self.view.camera = Camera::default(),
            (Action::Help, _) => self.help ^= true,
            (Action::Panel, _) => self.panel ^= true,
            (Action::Save, _)
                if let Some(path) = self.document.now.path.clone()
                    && !self.document.conflicted =>
            {
                self.save_as(&path)?
            }
            (Action::Save | Action::SaveAs, _) => {
                self.dialog = Some(Dialog::new(
                    Purpose::Save,
                    &self.document.now.path.clone().unwrap_or_default().to_string_lossy(),
                ))
            }
            (Action::Open, _) => self.dialog = Some(Dialog::new(Purpose::Open, "")),
            (Action::Export, _) => {
                self.dialog = Some(Dialog::export(
                    self.subject().map_or(Subject::View, |layer| Subject::Content(layer.into())),
                ))
            }
            (Action::Screenshot, _) => {
                let mut names = (1..).map(|number| PathBuf::from(format!("terrakiln-{number}.png")));
                self.start_export(Subject::View, names.find(|name| !name.exists()).expect("endless"))?;
            }
            (Action::Quit, _) => self.quitting = true,
        }
        Ok(())
    }

    /// Moves on all that goes by itself.
    pub fn tick(&mut self, seconds: f32, holding_life: bool) {
        self.frame_seconds += (seconds - self.frame_seconds) * (4.0 * seconds).min(1.0);
        if self.disk_checked.elapsed() > DISK_INTERVAL {
            self.disk_checked = Instant::now();
            if let Some(path) = self.document.changed_on_disk() {
                self.document.conflicted = true;
                self.attempt(|bench| bench.open(&path));
                self.message.get_or_insert_with(|| {
                    (format!("{} changed on disk, and was read again", path.display()), Instant::now())
                });
            }
        }
        self.attempt(Self::follow);
        self.attempt(|bench| bench.run_life(seconds, holding_life));
        if let Some(export) = self.export.take_if(|task| task.is_finished()) {
            self.attempt(|bench| export.wait().map(|notes| bench.say(notes.join("\n"))));
        }
        let step = self.show_speed * seconds.min(0.25);
        self.attempt(|bench| {
            bench.show.iter_mut().filter(|show| !show.paused).try_for_each(|show| show.playback.advance(step))
        });
        self.show.take_if(|show| show.playback.finished);
    }

    fn follow(&mut self) -> Result<()> {
        if self.stuck.as_ref().is_some_and(|stuck| same(stuck, self.recipe())) {
            return Ok(());
        }
        let (was_level, known) = (self.subject() == Some(Layer::Level), self.runner.world.warnings.clone());
        match self.runner.follow(&self.document.now.recipe) {
            Ok(false) => {}
            Ok(true) => {
                if self
                    .runner
                    .shown
                    .steps()
                    .last()
                    .is_none_or(|last| !last.is(Op::Life) && !last.is(Op::Islands))
                {
                    self.life.graph.clear();
                }
                if was_level != (self.subject() == Some(Layer::Level)) {
                    self.view.camera = Camera::default();
                }
                if let Some(warning) =
                    self.runner.world.warnings.iter().find(|warning| !known.contains(warning))
                {
                    self.say(format!("Warning: {warning}"));
                }
                if self.is_current() && std::mem::take(&mut self.show_when_ready) {
                    self.replay()?;
                }
            }
            Err(error) => {
                self.life.playing = false;
                self.stuck = (!self.document.undo()).then(|| self.recipe().clone());
                self.changed();
                return Err(if let Error::Cancelled = error {
                    Error::Input("Cancelled".into())
                } else {
                    error
                });
            }
        }
        Ok(())
    }
}
