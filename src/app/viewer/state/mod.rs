//! The recipe, the world on screen, and every way in which they change. Nothing here draws or knows a tool.

pub mod document;
mod files;
pub mod recovery;
mod runner;
pub mod snapshots;

use std::path::PathBuf;

use web_time::Instant;

use crate::base::{Error, Result};
use crate::compute::Backend;
use crate::formats::Options;
use crate::model::playback::Playback;
use crate::ops::height::import::Import;
use crate::ops::{Layer, Op};
use crate::params::Params;
use crate::recipe::{Recipe, Step};
use crate::render::{Camera, Textures, View};
use crate::world::World;
use document::{Document, Gesture};
use files::Storing;
use recovery::Recovery;
use runner::{Progress, Runner};
use snapshots::same;

/// What the viewer opens with.
#[derive(Default)]
pub struct Start {
    pub recipe: Recipe,
    /// Where Ctrl+S saves.
    pub path: Option<PathBuf>,
    pub view: View,
    pub window_size: [u32; 2],
    /// Runs the steps on the CPU twins; the adapter only draws.
    pub on_cpu: bool,
    /// For exports. Cancelling their monitor quits.
    pub options: Options,
    pub textures: Option<Textures>,
}

pub fn is_best_flat(recipe: &Recipe) -> bool {
    recipe.enabled_steps().next_back().is_some_and(|last| last.effects().best_flat)
}

/// A recipe that loads one file, with the options that new work should have if that is a heightmap.
pub fn with_best_import(mut recipe: Recipe) -> Result<Recipe> {
    if let Some(first) = recipe.steps.first_mut()
        && let Some(import) = first.get::<Import>()
    {
        *first =
            first.with(Import { file: import.file.clone(), ..Import::example() }.changes_from(import))?;
    }
    Ok(recipe)
}

/// Something that tools may need to know has happened.
#[derive(Clone, Copy, PartialEq)]
pub enum Event {
    Appended,
    /// An edit was undone or redone, or taken back because it failed.
    Reverted,
    Cancelled,
    /// Other work was opened.
    Loaded,
    /// A new world is on screen.
    Arrived,
}

/// What the latest frame showed, and where.
#[derive(Default)]
pub struct Shown {
    pub pixels: [u32; 2],
    pub clip_from_world: glam::Mat4,
    /// A recent generation, and its population.
    pub population: (u64, u64),
}

pub struct State {
    pub document: Document,
    pub runner: Runner,
    pub storing: Storing,
    pub view: View,
    pub shown: Shown,
    /// Shown in place of the finished level or dungeon.
    pub playback: Option<Playback>,
    /// The step whose parameters the panel shows.
    pub selected: Option<usize>,
    /// The layer that the mouse draws on, and whether it is in mid-stroke.
    pub drawing: Option<(Layer, bool)>,
    pub message: Option<(String, Instant)>,
    /// How many times the recipe has been edited, by which a tool knows that its own edit is the latest.
    pub edits: u64,
    /// Keys and events that the tools have yet to be given.
    pub presses: Vec<String>,
    pub events: Vec<Event>,
    /// A recipe that failed with no edit to take back. It is not tried again.
    stuck: Option<Recipe>,
}

impl State {
    pub fn new(start: Start, backend: &Backend, recovery: Recovery) -> Result<Self> {
        Ok(Self {
            selected: start.recipe.steps().len().checked_sub(1),
            document: Document::new(start.recipe, start.path),
            runner: Runner::new(backend)?,
            storing: Storing::new(recovery, start.options, start.textures),
            view: start.view,
            shown: Shown { pixels: start.window_size, ..Shown::default() },
            playback: None,
            drawing: None,
            message: None,
            edits: 0,
            presses: Vec::new(),
            events: Vec::new(),
            stuck: None,
        })
    }

    pub fn world(&self) -> &World {
        &self.runner.world
    }

    pub fn recipe(&self) -> &Recipe {
        &self.document.now.recipe
    }

    pub fn is_current(&self) -> bool {
        self.runner.task.is_none() && same(&self.runner.shown, self.recipe())
    }

    /// The layer that changed last.
    pub fn subject(&self) -> Option<Layer> {
        self.runner.world.plan.changed.last().copied()
    }

    pub fn shows_level(&self) -> bool {
        self.subject() == Some(Layer::Level)
    }

    pub fn is_flat(&self) -> bool {
        self.view.flat || self.shows_level()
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
    pub fn edit(&mut self, gesture: Gesture, change: impl FnOnce(&mut Recipe) -> Result<()>) -> Result<()> {
        let mut recipe = self.recipe().clone();
        change(&mut recipe)?;
        self.document.edit(gesture, recipe);
        self.changed();
        Ok(())
    }

    fn changed(&mut self) {
        self.edits += 1;
        self.playback = None;
        self.message = None;
    }

    pub fn append(&mut self, step: Step) -> Result<()> {
        self.edit(None, |recipe| {
            // Only a file that is opened on an empty recipe may choose the size.
            let may_size = recipe.steps.is_empty() && step.paths().next().is_some();
            if !may_size && step.operation.size(&step.source).is_some() {
                recipe.size = Some(recipe.grid_size()?);
            }
            recipe.push(step.with_variant(recipe.unused_variant(step.op())))
        })?;
        self.selected = Some(self.recipe().steps().len() - 1);
        self.events.push(Event::Appended);
        Ok(())
    }

    /// Undoes or redoes, and says whether there was anything to.
    pub fn revert(&mut self, way: fn(&mut Document) -> bool) -> bool {
        self.changed();
        self.events.push(Event::Reverted);
        way(&mut self.document)
    }

    pub fn set_flat(&mut self, flat: bool) {
        self.view = View { flat, camera: Camera::default(), ..self.view };
    }

    /// The work under way: a run, and then an export.
    pub fn tasks(&self) -> impl Iterator<Item = &Progress> {
        let running = self.runner.task.iter().map(|(task, _)| &task.progress);
        running.chain(self.storing.export.iter().map(|task| &task.progress))
    }

    pub fn cancel(&mut self) {
        self.tasks().for_each(|progress| progress.monitor.cancel());
        self.playback = None;
        self.events.push(Event::Cancelled);
    }

    /// Shows the first of the world's warnings that is not `known`.
    pub fn warn_of_new(&mut self, known: &[String]) {
        if let Some(warning) = self.world().state.warnings.iter().find(|warning| !known.contains(warning)) {
            self.say(format!("Warning: {warning}"));
        }
    }

    fn is_stuck(&self) -> bool {
        self.stuck.as_ref().is_some_and(|stuck| same(stuck, self.recipe()))
    }

    /// Whether the next frame has something to do: a key or an event to hand on, or a run to start or to show.
    pub fn has_news(&self) -> bool {
        let has_run = match &self.runner.task {
            Some((task, _)) => task.is_finished(),
            None => !self.is_current(),
        };
        (has_run && !self.is_stuck()) || !self.presses.is_empty() || !self.events.is_empty()
    }

    /// Works towards the recipe. One that fails is taken back.
    pub fn follow(&mut self) {
        if self.is_stuck() {
            return;
        }
        let was_level = self.shows_level();
        let known = self.world().state.warnings.clone();
        match self.runner.follow(&self.document.now.recipe) {
            Ok(false) => {}
            Ok(true) => {
                if was_level != self.shows_level() {
                    self.view.camera = Camera::default();
                }
                self.warn_of_new(&known);
                self.events.push(Event::Arrived);
            }
            Err(error) => {
                self.stuck = (!self.revert(Document::undo)).then(|| self.recipe().clone());
                let cancelled = matches!(error, Error::Cancelled);
                self.say(if cancelled { "Cancelled".into() } else { error.to_string() });
            }
        }
    }
}
