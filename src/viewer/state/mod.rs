//! Everything that the viewer knows, and every way in which it changes. Nothing here draws or knows a tool.
//!
//! [`State`] is made of members that each own one domain, and it does only what involves several of them:
//!
//! | member | owns |
//! |---|---|
//! | [`Document`] | the recipe, the name of its file, and undo |
//! | [`WorkStore`] | saving, and the automatic copies of unsaved work |
//! | [`KeptPicture`] | the picture that goes with those copies |
//! | [`PartFiles`] | when the file of each part was last written |
//! | [`Drag`] | whether a button is down, and whether its drag was cancelled |
//! | [`Focus`] | the selected step, and what the user is drawing |
//! | [`Runner`] | the world on screen, and the run that will replace it |
//! | [`Thumbnails`] | a small picture of what each step made |
//! | [`Health`] | whether the recipe is known to run |
//! | [`Viewport`] | the point of view, and what the latest frame measured |
//! | [`Exports`] | the export under way, and the choices for the next |
//! | [`Messages`] | the message under the scene |
//!
//! An edit changes only the document. On each frame [`State::follow`] asks the runner for the *target*: as much of
//! the recipe as should be on screen. The world therefore lags the recipe while a run is under way. [`Shown`]
//! answers questions about what is on screen now.
//!
//! The state's own methods are in a file for each job: chiefly `editing`, `step_edits`, `following` and `files`.

#[cfg(target_family = "wasm")]
pub mod browser;
pub mod compiler;
mod copies;
pub mod document;
mod drag;
mod editing;
pub mod exports;
mod files;
pub mod flows;
pub mod focus;
mod following;
#[cfg(target_family = "wasm")]
pub mod given;
mod health;
mod kept_picture;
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
pub mod variables;
pub mod variations;
pub mod viewport;
pub mod wording;

use std::path::PathBuf;

use crate::base::Result;
use crate::compute::Backend;
use crate::recipe::{Recipe, Step};
use crate::render::View;
use crate::world::World;
use compiler::Compiler;
use document::Document;
use drag::Drag;
use exports::Exports;
use focus::Focus;
use health::Health;
use kept_picture::KeptPicture;
use messages::Messages;
use page::Page;
use part_files::PartFiles;
use recovery::Recovery;
use runner::Runner;
use shortcut::Shortcut;
use shown::Shown;
use start::Start;
use store::WorkStore;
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

/// The viewer's state, whose members the module's documentation lists.
pub struct State {
    document: Document,
    store: WorkStore,
    kept_picture: KeptPicture,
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

/// Starting and ending, and access to the members.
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
            kept_picture: KeptPicture::default(),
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
        self.finish_kept_picture();
        let kept_at = self.store.close(&self.document);
        let failure =
            self.exports.wait().err().filter(|error| !matches!(error, crate::base::Error::Cancelled));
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

    pub fn has_queued_press(&self) -> bool {
        !self.presses.is_empty()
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
