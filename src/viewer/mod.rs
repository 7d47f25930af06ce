//! The window. A key press appends a step to the recipe, so all that is seen can be replayed.

mod app;
mod dialog;
mod document;
mod editor;
mod fields;
mod hud;
mod keys;
mod life;
mod panel;
mod recovery;
mod runner;
mod scene;
mod screen;
mod snapshots;
#[cfg(test)]
mod tests;
mod toolbar;
mod workbench;

use std::path::PathBuf;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use crate::formats::Options;
use crate::render::{Textures, View};
use crate::{Backend, Error, Recipe, Result, World};
use app::App;
pub use workbench::is_best_flat;

/// What the viewer opens with.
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

/// What was on screen at the end.
pub struct Closed {
    pub recipe: Recipe,
    /// `None` if the screen had not caught up with the recipe.
    pub world: Option<World>,
    pub backend: Backend,
    pub view: View,
    /// Where unsaved work was put.
    pub kept_at: Option<Result<PathBuf>>,
    /// What closed the window, if the user did not.
    pub failure: Option<Error>,
}

/// Runs the viewer until the user quits.
pub fn run(start: Start) -> Result<Closed> {
    crate::world::Contents::plan(&start.recipe)?;
    let events = EventLoop::new().map_err(|_| {
        Error::System(
            "no display could be opened: run this on a desktop (on Debian and Ubuntu `scripts/run` installs the X \
             libraries), or draw to a file with `terrakiln run peaks -o view=peaks.png`"
                .into(),
        )
    })?;
    let mut handler = Handler { start: Some(start), app: None, closed: None, failure: None };
    let ended =
        events.run_app(&mut handler).err().map(|error| Error::System(format!("the window failed: {error}")));
    match (handler.closed.or(handler.app.map(App::close)), handler.failure.or(ended)) {
        (Some(closed), failure) => Ok(Closed { failure, ..closed }),
        (None, failure) => Err(failure.unwrap_or(Error::Cancelled)),
    }
}

struct Handler {
    start: Option<Start>,
    app: Option<App>,
    closed: Option<Closed>,
    failure: Option<Error>,
}

impl ApplicationHandler for Handler {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.start.take().map(|start| App::open(events, start)) {
            Some(Ok(app)) => self.app = Some(app),
            Some(Err(error)) => {
                self.failure = Some(error);
                events.exit();
            }
            None => {}
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(app) = &mut self.app else { return };
        // Even a fault of ours must not cost the user their recipe.
        let handled = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| app.handle(&event)));
        let failure = handled
            .unwrap_or_else(|_| Err(Error::System("the viewer stopped on an internal error".into())))
            .err();
        if failure.is_some() || app.bench.quitting {
            self.failure = self.failure.take().or(failure);
            events.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The window must go before its event loop does, and the work is kept even after a failure.
        self.closed = self.app.take().map(App::close);
    }
}
