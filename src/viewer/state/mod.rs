//! The recipe, the world on screen, and every way in which they change. Nothing here draws or knows a tool.

mod copies;
pub mod document;
pub mod export;
mod files;
mod focus;
#[cfg(target_family = "wasm")]
mod given;
#[cfg(target_family = "wasm")]
mod link;
#[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "a desktop has none"))]
pub mod page;
pub mod recovery;
mod runner;
pub mod snapshots;
mod task;

use std::borrow::Cow;
use std::path::PathBuf;

use web_time::Instant;

use crate::automata::Automaton;
use crate::automata::Edges;
use crate::base::{Error, Fixed, Result, Warning};
use crate::compute::Backend;
use crate::formats::Options;
use crate::ops::cells::pattern::PutPattern;
use crate::ops::playback::Playback;
use crate::ops::{CELLS, Layer};
use crate::params::Params;
use crate::recipe::{Recipe, Step};
use crate::render::{Camera, Framing, Textures, View};
use crate::world::{Plan, World};
use copies::Copies;
use document::{Document, Gesture};
use files::Storing;
use focus::Focus;
use recovery::Recovery;
use runner::Runner;
use snapshots::same;
use task::Progress;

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
    recipe.enabled_steps().next_back().is_some_and(|last| last.editor_hints().is_best_seen_flat())
}

/// A recipe that loads one file, with the options that new work should have.
pub fn with_best_options(mut recipe: Recipe) -> Result<Recipe> {
    let Some(first) = recipe.steps.first() else { return Ok(recipe) };
    let changes = if let Some(op) = first.get::<PutPattern>()
        && let Ok(pattern) = op.load(&first.source)
    {
        // Stating the plane also keeps the grid, which is then only a window, small enough to draw.
        let edges = pattern.header.grid.is_none().then_some(Edges::None);
        PutPattern { edges: op.edges.or(edges), ..op.clone() }.changes_from(op)
    } else {
        return Ok(recipe);
    };
    recipe.steps[0] = first.with(changes)?;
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
    pub is_flat: bool,
    /// A recent generation, and its population.
    pub population: (u64, u64),
    /// Of the field in false colour.
    pub overlay_range: Option<[Fixed; 2]>,
}

/// What is known of whether the recipe runs.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Sound,
    /// It was sound before its latest edits.
    Edited,
    Fails,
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
    pub focus: Focus,
    copies: Copies,
    pub message: Option<(String, Instant)>,
    /// How many times the recipe has been edited, by which a tool knows that its own edit is the latest.
    pub edits: u64,
    /// Keys and events that the tools have yet to be given.
    pub presses: Vec<String>,
    pub events: Vec<Event>,
    /// A recipe that failed with no edit to take back. It is not tried again.
    stuck: Option<Recipe>,
    verdict: Verdict,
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
            focus: Focus::default(),
            copies: Copies::default(),
            message: None,
            edits: 0,
            presses: Vec::new(),
            events: Vec::new(),
            stuck: None,
            verdict: Verdict::Sound,
        })
    }

    pub fn world(&self) -> &World {
        &self.runner.world
    }

    pub fn recipe(&self) -> &Recipe {
        &self.document.now.recipe
    }

    /// Whether the whole recipe is on screen.
    pub fn is_current(&self) -> bool {
        self.runner.task.is_none() && same(&self.runner.shown, self.recipe())
    }

    /// Whether what should be on screen is.
    pub fn has_caught_up(&self) -> bool {
        self.runner.task.is_none() && same(&self.runner.shown, &self.target())
    }

    pub fn is_in_stroke(&self) -> bool {
        self.focus.pen.as_ref().is_some_and(|pen| pen.is_down)
    }

    pub fn shows_level(&self) -> bool {
        self.subject() == Some(Layer::Level)
    }

    /// The dungeon's floor that is on screen, from 1.
    pub fn floor(&self) -> u32 {
        self.world().floor(self.view.floor).map_or(1, |map| map.number())
    }

    pub fn is_flat(&self) -> bool {
        self.view.flat || self.shows_level()
    }

    /// Whether cells are seen from above, or the ground that they would be drawn on.
    pub fn shows_cells(&self) -> bool {
        self.view.flat && matches!(self.subject(), None | Some(Layer::Cells | Layer::Height))
    }

    pub fn shows_plane(&self) -> bool {
        let is_unbounded = self.world().state.automata().history().latest.topology.is_unbounded();
        is_unbounded && self.view.flat && self.subject() == Some(Layer::Cells)
    }

    /// Where the cells lie in a picture of this size.
    pub fn framing(&self, pixels: [u32; 2]) -> Framing {
        let is_hexagonal = self.subject() == Some(Layer::Cells)
            && self.world().state.automata().history().latest.rule.is_hexagonal;
        let view = View { centre: if self.shows_plane() { self.view.centre } else { [0.0; 2] }, ..self.view };
        Framing::new(&view, self.world().size(), pixels, is_hexagonal)
    }

    pub fn say(&mut self, message: impl ToString) {
        let (message, _) = self.message.insert((message.to_string(), Instant::now()));
        self.storing.page.iter().for_each(|page| (page.ask)(page::Request::Announce(message)));
    }

    /// Does something, and shows its failure as a message.
    pub fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = work(self) {
            self.say(error);
        }
    }

    /// The same, for work that waits.
    pub async fn attempt_async(&mut self, work: impl AsyncFnOnce(&mut Self) -> Result<()>) {
        let outcome = work(self).await;
        self.attempt(|_| outcome);
    }

    /// Changes the recipe. If the new one then fails, the change is taken back.
    pub fn edit(&mut self, gesture: Gesture, change: impl FnOnce(&mut Recipe) -> Result<()>) -> Result<()> {
        let mut recipe = self.recipe().clone();
        change(&mut recipe)?;
        // The steps after the chosen one are not run, and would fail only later.
        Plan::check_order(&recipe).map_err(|error| error.at("Not done, since it would break"))?;
        self.document.edit(gesture, recipe);
        self.changed();
        Ok(())
    }

    /// The same while the pointer drags something, which a coarser grid follows until it is let go.
    pub fn drag(&mut self, gesture: String, change: impl FnOnce(&mut Recipe) -> Result<()>) -> Result<()> {
        self.focus.is_previewing = true;
        self.edit(Some(gesture), change)
    }

    fn changed(&mut self) {
        self.edits += 1;
        if self.verdict == Verdict::Sound {
            self.verdict = Verdict::Edited;
        }
        self.playback = None;
        self.message = None;
    }

    /// Adds a step at the end, and shows the whole recipe.
    pub fn append(&mut self, step: Step) -> Result<()> {
        self.append_all(vec![step])
    }

    /// Adds several steps at the end as one edit, which one undo takes back.
    pub fn append_all(&mut self, steps: Vec<Step>) -> Result<()> {
        self.focus.is_chosen = false;
        self.insert_all(self.recipe().steps().len(), steps)
    }

    /// Undoes or redoes, and says whether there was anything to.
    pub fn revert(&mut self, way: fn(&mut Document) -> bool) -> bool {
        self.changed();
        self.events.push(Event::Reverted);
        let reverted = way(&mut self.document);
        let fields = self.fields_before(usize::MAX);
        self.focus.pen.take_if(|pen| pen.field != CELLS && !fields.contains(&pen.field));
        reverted
    }

    /// The rule and surface of the cells on screen.
    pub fn automaton(&self) -> &Automaton {
        &self.world().state.automata().history().latest
    }

    /// Puts a step in place of the last, as one edit.
    pub fn replace_last(&mut self, step: Step) -> Result<()> {
        self.edit(None, |recipe| {
            recipe.steps.pop();
            recipe.push(step)
        })
    }

    pub fn set_flat(&mut self, flat: bool) {
        self.view = View { flat, camera: Camera::home_for(self.subject()), centre: [0.0; 2], ..self.view };
    }

    /// The work under way: a run, and then an export.
    pub fn tasks(&self) -> impl Iterator<Item = &Progress> {
        let running = self.runner.task.iter().map(|(task, ..)| &task.progress);
        running.chain(self.storing.export.iter().map(|task| &task.progress))
    }

    pub fn cancel(&mut self) {
        self.tasks().for_each(|progress| progress.monitor.cancel());
        self.playback = None;
        self.focus.pen = None;
        self.focus.draft = None;
        self.events.push(Event::Cancelled);
    }

    /// Shows the first of the world's warnings that is not `known`.
    pub fn warn_of_new(&mut self, known: &[Warning]) {
        if let Some(warning) = self.world().state.warnings().iter().find(|warning| !known.contains(warning)) {
            self.say(format!("Warning: {warning}"));
        }
    }

    fn is_stuck(&self) -> bool {
        // What failed during a drag runs once more after it, to be taken back.
        let is_let_go = self.verdict == Verdict::Edited && !self.focus.is_previewing;
        !is_let_go && self.stuck.as_ref().is_some_and(|stuck| same(stuck, &self.target()))
    }

    /// Whether what should be on screen cannot be run.
    pub fn fails(&self) -> bool {
        self.verdict == Verdict::Fails && self.is_stuck()
    }

    /// Whether the next frame has something to do: a key or an event to hand on, or a run to start or to show.
    pub fn has_news(&self) -> bool {
        let has_run = match &self.runner.task {
            Some((task, ..)) => task.is_finished(),
            None => !self.has_caught_up(),
        };
        (has_run && !self.is_stuck()) || !self.presses.is_empty() || !self.events.is_empty()
    }

    /// Works towards what should be on screen. An edit that makes a sound recipe fail is taken back.
    pub fn follow(&mut self) {
        if self.is_stuck() {
            return;
        }
        let before = self.world().plan.changed.last().copied();
        let known = self.world().state.warnings().to_vec();
        let target = match self.target() {
            Cow::Owned(target) => Cow::Owned(target),
            Cow::Borrowed(_) => Cow::Borrowed(&self.document.now.recipe),
        };
        match self.runner.follow(&target, self.focus.is_previewing) {
            // An edit may need no run.
            Ok(false)
                if self.verdict == Verdict::Edited && !self.focus.is_previewing && self.has_caught_up() =>
            {
                self.verdict = Verdict::Sound
            }
            Ok(false) => {}
            Ok(true) => {
                self.reframe(before);
                self.warn_of_new(&known);
                self.events.push(Event::Arrived);
                self.stuck = None;
                if self.has_caught_up() && !self.focus.is_previewing {
                    self.verdict = Verdict::Sound;
                }
            }
            Err(error) => {
                let target = target.into_owned();
                let cancelled = matches!(error, Error::Cancelled);
                let is_new = self.verdict == Verdict::Edited && !self.focus.is_previewing;
                self.stuck = (!(is_new && self.revert(Document::undo))).then_some(target);
                if self.stuck.is_some() && !self.focus.is_previewing {
                    self.verdict = if cancelled { Verdict::Sound } else { Verdict::Fails };
                }
                // A page keeps what fails open, and should not seem to show it.
                if self.storing.page.is_some()
                    && self.fails()
                    && let Ok(empty) = Runner::new(self.world().backend())
                {
                    self.runner = empty;
                }
                self.say(if cancelled { "Cancelled".into() } else { error.to_string() });
            }
        }
    }

    /// A level, a dungeon and the grid each have a scale of their own, so one does not open at another's zoom.
    fn reframe(&mut self, before: Option<Layer>) {
        let map = |layer: Option<Layer>| layer.filter(|layer| matches!(layer, Layer::Level | Layer::Dungeon));
        let now = self.world().plan.changed.last().copied();
        if (self.edits > 0 || self.view.camera == Camera::home_for(before)) && map(before) != map(now) {
            self.view.camera = Camera::home_for(now);
        }
    }
}
