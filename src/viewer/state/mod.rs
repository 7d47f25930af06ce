//! Everything that the viewer knows, and every way in which it changes. Nothing here draws or knows a tool.
//!
//! [`State`] is made of parts that each own one domain, and it does only what involves several of them:
//!
//! | part | owns |
//! |---|---|
//! | [`Document`] | the recipe, the name of its file, and undo |
//! | [`WorkStore`] | saving, and the automatic copies of unsaved work |
//! | [`Focus`] | the selected step, and what the user is drawing |
//! | [`Runner`] | the world on screen, and the run that will replace it |
//! | [`Thumbnails`] | a small picture of what each step made |
//! | [`Health`] | whether the recipe is known to run |
//! | [`Viewport`] | the point of view, and what the latest frame measured |
//! | [`Exports`] | the export under way, and the choices for the next |
//! | [`Messages`] | the message under the scene |
//!
//! An edit changes only the document. On each frame [`State::follow`] asks the runner for the *target*: the part of
//! the recipe that should be on screen. The world therefore lags the recipe while a run is under way. [`Shown`]
//! answers questions about what is on screen now.

#[cfg(target_family = "wasm")]
pub mod browser;
pub mod compiler;
mod copies;
pub mod document;
mod drag;
pub mod exports;
pub mod focus;
#[cfg(target_family = "wasm")]
pub mod given;
mod health;
mod likeness;
#[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "a desktop follows no link"))]
pub mod link;
mod messages;
#[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "a desktop has no page"))]
pub mod page;
mod part_files;
pub mod picture;
pub mod recovery;
mod runner;
pub mod shortcut;
pub mod shown;
pub mod start;
mod step_edits;
mod store;
pub mod task;
mod thumbnails;
pub mod variations;
pub mod viewport;
pub mod wording;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use crate::base::{Error, Result, Warning, refuse};
use crate::compute::Backend;
use crate::export::Subject;
use crate::ops::Layer;
use crate::recipe::{Recipe, Step};
use crate::render::{Camera, View};
use crate::world::rerun::give_same_world;
use crate::world::{Plan, World};
use compiler::Compiler;
use document::{Document, Gesture, Work};
use drag::Drag;
use exports::{ExportRequest, Exports};
use focus::Focus;
use health::Health;
use likeness::Likeness;
use messages::Messages;
use page::Page;
use part_files::PartFiles;
use recovery::Recovery;
use runner::Runner;
use shortcut::Shortcut;
use shown::Shown;
use start::{Start, is_best_flat, with_best_options};
use store::WorkStore;
use task::Progress;
use thumbnails::Thumbnails;
use viewport::Viewport;

/// Something that has happened, which the tools may need to know.
#[derive(Clone, Copy, PartialEq)]
pub enum Event {
    /// Steps were added to the recipe, and the last of them is now selected.
    Appended,
    /// An edit was undone or redone, or taken back because it failed.
    Reverted,
    /// The user cancelled whatever was under way.
    Cancelled,
    /// A drag was cancelled, and its button is still down.
    DragCancelled,
    /// Other work was opened.
    Loaded,
    /// A new world is on screen.
    Arrived,
}

/// The viewer's parts, which the module's documentation lists.
pub struct State {
    document: Document,
    store: WorkStore,
    likeness: Likeness,
    part_files: PartFiles,
    focus: Focus,
    drag: Drag,
    runner: Runner,
    thumbnails: Thumbnails,
    /// The compiling of shaders that a frame has found missing. Until it ends, the scene stays as it is.
    pub compiler: Compiler,
    health: Health,
    viewport: Viewport,
    exports: Exports,
    messages: Messages,
    edit_count: u64,
    /// Shortcuts of buttons that were clicked, which the tools have yet to be given.
    presses: Vec<Shortcut>,
    /// Events that the tools have yet to be given.
    events: Vec<Event>,
}

/// Starting and ending, and access to the parts.
impl State {
    /// Makes the state, and runs nothing yet. `page` is given only in a browser.
    pub fn new(start: Start, backend: &Backend, recovery: Recovery, page: Option<Page>) -> Result<Self> {
        let files = start.options.files.clone();
        let settings_folder = recovery.root().map(PathBuf::from);
        Ok(Self {
            focus: Focus::on_last_step(&start.recipe),
            drag: Drag::default(),
            document: Document::new(start.recipe, start.path),
            store: WorkStore::new(files, recovery, page.clone()),
            likeness: Likeness::default(),
            part_files: PartFiles::default(),
            runner: Runner::new(backend)?,
            thumbnails: Thumbnails::default(),
            compiler: Compiler::default(),
            health: Health::default(),
            viewport: Viewport::new(start.view, start.window_size),
            exports: Exports::new(start.options, start.textures, settings_folder, page.clone()),
            messages: Messages::new(page),
            edit_count: 0,
            presses: Vec::new(),
            events: Vec::new(),
        })
    }

    /// Keeps unsaved work for the next start, and lets a file that is being exported finish.
    #[cfg(not(target_family = "wasm"))]
    pub fn close(mut self) -> start::Closed {
        let is_current = self.is_current();
        self.finish_likeness();
        let kept_at = self.store.close(&self.document);
        let failure = self.exports.wait().err().filter(|error| !matches!(error, Error::Cancelled));
        start::Closed {
            backend: self.world().backend().clone(),
            view: *self.view(),
            recipe: self.recipe().clone(),
            world: is_current.then_some(self.runner.into_world()),
            kept_at,
            failure,
        }
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The whole recipe as it has been edited, which may be ahead of the world on screen.
    pub fn recipe(&self) -> &Recipe {
        self.document.recipe()
    }

    pub fn store(&self) -> &WorkStore {
        &self.store
    }

    pub fn store_mut(&mut self) -> &mut WorkStore {
        &mut self.store
    }

    /// The web page that the viewer is on, or `None` on a desktop.
    pub fn page(&self) -> Option<&Page> {
        self.store.page()
    }

    pub fn focus(&self) -> &Focus {
        &self.focus
    }

    pub fn focus_mut(&mut self) -> &mut Focus {
        &mut self.focus
    }

    /// The world on screen.
    pub fn world(&self) -> &World {
        self.runner.world()
    }

    /// The world on screen, for measurements that need it to be mutable. Apply no step to it.
    pub fn world_mut(&mut self) -> &mut World {
        self.runner.world_mut()
    }

    pub fn viewport(&self) -> &Viewport {
        &self.viewport
    }

    pub fn viewport_mut(&mut self) -> &mut Viewport {
        &mut self.viewport
    }

    pub fn view(&self) -> &View {
        self.viewport.view()
    }

    pub fn view_mut(&mut self) -> &mut View {
        self.viewport.view_mut()
    }

    pub fn exports(&self) -> &Exports {
        &self.exports
    }

    pub fn messages(&self) -> &Messages {
        &self.messages
    }

    pub fn messages_mut(&mut self) -> &mut Messages {
        &mut self.messages
    }

    /// What is on screen.
    pub fn shown(&self) -> Shown<'_> {
        Shown::new(self.recipe(), &self.focus, &self.runner, &self.viewport)
    }

    /// The selected step, and its index in the recipe.
    pub fn selected_step(&self) -> Option<(usize, &Step)> {
        self.focus.selected_step(self.recipe())
    }

    /// How many of the recipe's steps should have their result on screen.
    pub fn steps_shown(&self) -> usize {
        self.focus.steps_shown(self.recipe())
    }

    /// How many times the recipe has been edited or reverted. By this a tool knows that its own edit is the latest.
    pub fn edit_count(&self) -> u64 {
        self.edit_count
    }

    /// Queues a shortcut, to be handled in this frame's tick as if it had been pressed.
    pub fn queue_press(&mut self, shortcut: Shortcut) {
        self.presses.push(shortcut);
    }

    pub fn take_presses(&mut self) -> Vec<Shortcut> {
        std::mem::take(&mut self.presses)
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Shows a message under the scene.
    pub fn say(&mut self, message: impl ToString) {
        self.messages.say(message.to_string());
    }

    /// Shows an outcome's error, if it has one, as a message.
    pub fn report<T>(&mut self, outcome: Result<T>) {
        if let Err(error) = outcome {
            self.say(error);
        }
    }

    /// Does something, and shows its failure as a message.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) {
        let outcome = work(self);
        self.report(outcome);
    }
}

/// Editing the recipe.
impl State {
    /// Changes the recipe. If the new one then fails to run, the change is taken back.
    /// Consecutive edits with the same gesture are undone as one.
    pub fn edit(
        &mut self,
        gesture: Option<Gesture>,
        change: impl FnOnce(&mut Recipe) -> Result<()>,
    ) -> Result<()> {
        if gesture.is_some() && self.is_drag_cancelled() {
            return Ok(());
        }
        let mut recipe = self.recipe().clone();
        change(&mut recipe)?;
        recipe.bind()?;
        // The steps after the chosen one are not run, and would fail only later.
        Plan::check_order(&recipe).map_err(|error| error.at("Not done, since it would break"))?;
        self.document.edit(gesture, recipe);
        self.note_edit();
        Ok(())
    }

    /// Changes the recipe as part of the latest edit, so that it is not undone separately.
    pub fn amend(&mut self, change: impl FnOnce(&mut Recipe)) {
        change(self.document.amend());
    }

    /// Tells the other parts that the recipe has changed.
    fn note_edit(&mut self) {
        self.edit_count += 1;
        self.health.note_edit();
        self.viewport.set_playback(None);
        self.messages.clear();
    }

    /// Adds a step at the end, whichever is chosen, and shows the whole recipe.
    pub fn append(&mut self, step: Step) -> Result<()> {
        self.focus.set_chosen(false);
        self.insert(self.recipe().steps().len(), step)
    }

    /// Puts a step among those that are shown, or just after them, and selects it.
    pub fn insert(&mut self, index: usize, step: Step) -> Result<()> {
        self.insert_all(index, &[step])
    }

    /// Inserts several steps as one edit, and selects the last of them.
    fn insert_all(&mut self, index: usize, steps: &[Step]) -> Result<()> {
        if steps.is_empty() {
            return Ok(());
        }
        let follows_chosen = index == self.next_index();
        self.edit(None, |recipe| document::insert_steps(recipe, index, steps))?;
        let last = steps.len() - 1;
        self.focus.select_inserted(index + last, &steps[last], follows_chosen);
        self.events.push(Event::Appended);
        Ok(())
    }

    /// Puts a step in place of the last, as one edit.
    pub fn replace_last(&mut self, step: Step) -> Result<()> {
        self.edit(None, |recipe| {
            recipe.steps.pop();
            recipe.push(step)
        })
    }

    /// Undoes the latest edit. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        let was_undone = self.document.undo();
        self.note_reverted();
        was_undone
    }

    /// Makes the edit that was last undone again, if there is one.
    pub fn redo(&mut self) {
        self.document.redo();
        self.note_reverted();
    }

    fn note_reverted(&mut self) {
        self.note_edit();
        self.events.push(Event::Reverted);
        self.focus.drop_pen_if_field_is_gone(self.document.recipe());
    }
}

/// Keeping the world in step with the recipe.
impl State {
    /// Whether the result of the whole recipe is on screen.
    pub fn is_current(&self) -> bool {
        self.runner.rests_at(self.recipe())
    }

    /// Whether the result of the target is on screen.
    pub fn has_caught_up(&self) -> bool {
        !self.runner.is_running() && self.runner.rests_at(&self.shown().target())
    }

    /// Whether the target has been tried already, and is not to be run again.
    fn is_stuck(&self) -> bool {
        let given_up = self.health.given_up_on(self.focus.is_previewing());
        given_up.is_some_and(|recipe| give_same_world(recipe, &self.shown().target()))
    }

    /// Whether the target has failed to run, with no edit to take back.
    pub fn fails(&self) -> bool {
        self.health.has_failed() && self.is_stuck()
    }

    /// Whether the next frame has something to do: a key or an event to hand on, a run to start or to show, or
    /// thumbnails to take.
    pub fn needs_frame(&self) -> bool {
        let has_run = if self.runner.is_running() { self.runner.has_result() } else { !self.has_caught_up() };
        (has_run && !self.is_stuck())
            || !self.presses.is_empty()
            || !self.events.is_empty()
            || self.thumbnails.have_arrived()
    }

    /// The work under way: a run, and then an export.
    pub fn tasks(&self) -> impl Iterator<Item = &Progress> {
        [self.runner.progress(), self.exports.progress()].into_iter().flatten()
    }

    /// Whether a run or an export is under way.
    pub fn is_busy(&self) -> bool {
        self.tasks().next().is_some()
    }

    /// Cancels a drag if one is under way. Otherwise it stops any run, export, playback and drawing.
    pub fn cancel(&mut self) {
        if self.is_dragging() {
            return self.cancel_drag();
        }
        for progress in self.tasks() {
            progress.monitor.cancel();
        }
        self.viewport.set_playback(None);
        self.focus.drop_pen();
        self.focus.set_draft(None);
        self.events.push(Event::Cancelled);
    }

    /// Works towards showing the target. An edit that makes a sound recipe fail is taken back.
    pub fn follow(&mut self) {
        if self.is_stuck() {
            return;
        }
        let layer_before = self.runner.last_changed_layer();
        let known_warnings = self.world().state.warnings().to_vec();
        let is_previewing = self.focus.is_previewing();
        // The recipe is borrowed again from the document alone, so that the runner can be changed.
        let target = match self.shown().target() {
            Cow::Owned(target) => Cow::Owned(target),
            Cow::Borrowed(_) => Cow::Borrowed(self.document.recipe()),
        };
        match self.runner.follow(&target, is_previewing) {
            Ok(true) => self.note_arrival(layer_before, &known_warnings),
            Ok(false) => {
                // An edit may need no run.
                if self.health.can_take_back(is_previewing) && self.has_caught_up() {
                    self.health.note_sound();
                }
            }
            Err(error) => {
                let target = target.into_owned();
                self.note_failure(target, error);
            }
        }
    }

    /// Tells the other parts that a new world is on screen.
    fn note_arrival(&mut self, layer_before: Option<Layer>, known_warnings: &[Warning]) {
        // The camera that the command line gave is for the recipe that the viewer started with.
        if self.edit_count > 0 || self.view().camera == Camera::home_for(layer_before) {
            self.viewport.reframe(layer_before, self.runner.last_changed_layer());
        }
        self.messages.warn_of_new(self.runner.world(), known_warnings);
        self.events.push(Event::Arrived);
        self.health.allow_retry();
        if self.has_caught_up() && !self.focus.is_previewing() {
            self.health.note_sound();
        }
    }

    /// Takes back the edit that made a run fail, or else gives up on the target, and shows the error.
    fn note_failure(&mut self, target: Recipe, error: Error) {
        let is_cancelled = matches!(error, Error::Cancelled);
        let is_previewing = self.focus.is_previewing();
        if self.health.can_take_back(is_previewing) && self.undo() {
            self.health.allow_retry();
        } else {
            self.health.give_up_on(target);
            match (is_previewing, is_cancelled) {
                (true, _) => {}
                (false, true) => self.health.note_sound(),
                (false, false) => self.health.note_failure(),
            }
        }
        // A page keeps a recipe that fails open, and should not seem to show its result.
        if self.page().is_some()
            && self.fails()
            && let Ok(empty) = Runner::new(self.world().backend())
        {
            self.runner = empty;
        }
        self.say(if is_cancelled { "Cancelled".into() } else { error.to_string() });
    }

    /// Applies `part`, a run of some generations, straight to the world on screen, and lengthens the recipe's last
    /// step by as many. That step must be a run too, and the whole recipe must be on screen.
    pub async fn extend_last_run(&mut self, part: &Step) -> Result<()> {
        let known_warnings = self.world().state.warnings().to_vec();
        let outcome = self.runner.extend_last_run(part, self.document.amend()).await;
        self.messages.warn_of_new(self.runner.world(), &known_warnings);
        outcome
    }

    /// Turns to the flat view or to 3D, with the camera at its home.
    pub fn set_flat(&mut self, flat: bool) {
        let layer = self.shown().layer();
        self.viewport.reset(flat, layer);
    }

    /// Reads back the fields that finding the ground under the pointer needs. They are left as they are during a
    /// stroke, which would otherwise chase the ground that it raises.
    pub async fn refresh_copies(&mut self) -> Result<()> {
        if self.shown().is_terrain() && !self.focus.is_in_stroke() {
            let stale = std::mem::take(self.viewport.copies_mut());
            let fresh = stale.refreshed(self.world(), self.shown().false_colour_field()).await?;
            *self.viewport.copies_mut() = fresh;
        }
        Ok(())
    }
}

/// Opening, saving and exporting.
impl State {
    /// Starts on other work. Undo returns to the present work, and so can the next start if that is unsaved.
    pub fn load(&mut self, work: Work) -> Result<()> {
        let mut set_aside_in = None;
        if self.document.is_unsaved() {
            set_aside_in = Some(self.store.set_aside(&self.document)?);
        }
        let is_reread = work.path.is_some() && work.path.as_deref() == self.document.path();
        // Taking it back would lose restored work, or let a save replace what is on disk.
        // On a page, the work may only lack a file that the user is about to give.
        let stays_if_it_fails = work.unsaved || is_reread || self.page().is_some();
        if !is_reread {
            self.set_flat(is_best_flat(&work.recipe));
            self.focus = Focus::on_last_step(&work.recipe);
            self.events.push(Event::Loaded);
            if let Some(page) = self.page() {
                page.ask(page::Request::Opened);
            }
        }
        self.forget_likeness();
        self.document.load(work);
        self.note_edit();
        if stays_if_it_fails {
            self.health = Health::default();
        }
        if let Some(place) = set_aside_in {
            self.say(format!(
                "Your unsaved work was set aside. Undo brings it back, and it is kept in {place}"
            ));
        }
        Ok(())
    }

    /// Opens a recipe, or any file that a step can read.
    pub fn open(&mut self, path: &Path) -> Result<()> {
        self.open_together(&[path.into()])
    }

    /// Opens one file, or several as the tiles of one ground.
    pub fn open_together(&mut self, paths: &[PathBuf]) -> Result<()> {
        let (recipe, is_recipe) = Recipe::for_files(self.store.files(), paths)?;
        if is_recipe {
            self.load(Work { recipe, path: Some(paths[0].clone()), unsaved: false })
        } else {
            self.load(Work::unnamed(with_best_options(recipe)?))
        }
    }

    /// Saves the recipe, and beside it any level that was edited by hand.
    pub fn save_as(&mut self, path: &Path) -> Result<()> {
        self.store.save(&mut self.document, path)?;
        let mut message = format!("Saved {}", path.display());
        for file in self.document.level_files() {
            message += &format!(" and {}", file.display());
        }
        self.say(message);
        Ok(())
    }

    /// Opens one of the pieces of unsaved work that earlier starts left, and stops offering it.
    pub fn restore_offer(&mut self, index: usize) -> Result<()> {
        let path = self.store.take_offer(index);
        self.load(Work { recipe: recovery::restore(&path)?, path: None, unsaved: true })?;
        self.store.keep_now(&self.document)?;
        recovery::discard(&path)
    }

    /// Starts writing a file while the window goes on. A view is of what is on screen, and any other subject is of
    /// the whole recipe.
    pub fn start_export(&mut self, request: ExportRequest) -> Result<()> {
        let is_view = request.subject == Subject::View;
        if is_view && self.fails() {
            refuse!(Output: "The recipe does not run, so there is no view of it");
        }
        if self.exports.is_running() || (is_view && !self.has_caught_up()) {
            refuse!(Output: "Wait for the work under way, and then export");
        }
        let shown = Shown::new(self.document.recipe(), &self.focus, &self.runner, &self.viewport);
        self.exports.start(request, shown)
    }

    /// Keeps unsaved work, reads the recipe or a part again if another program has written it, and reports an export
    /// that has ended.
    pub fn watch_files(&mut self) -> Result<()> {
        self.update_likeness();
        self.store.keep_if_due(&self.document)?;
        let is_due = self.store.is_disk_check_due();
        if is_due && let Some(path) = self.document.detect_change_on_disk() {
            self.open(&path)?;
            if self.messages.current().is_none() {
                self.say(format!("{} changed on disk, and was read again", path.display()));
            }
        }
        self.watch_parts(is_due)?;
        if let Some(report) = self.exports.take_report()? {
            self.say(report);
        }
        Ok(())
    }
}
