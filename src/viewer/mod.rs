//! The window. A key press appends a step to the recipe, so all that is seen can be replayed.

mod app;
mod document;
mod hud;
mod keys;
mod pointer;
mod screen;

use std::path::PathBuf;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use crate::render::View;
use crate::{Error, Gpu, Monitor, Recipe, Result, World};
use app::App;

/// What the viewer opens with.
pub struct Start {
    pub recipe: Recipe,
    /// Where Ctrl+S saves.
    pub path: Option<PathBuf>,
    pub view: View,
    pub window_size: [u32; 2],
    /// Runs the steps on the CPU twins; the adapter only draws.
    pub on_cpu: bool,
    /// Cancelling it quits.
    pub monitor: Monitor,
}

/// What was on screen at the end.
pub struct Closed {
    pub recipe: Recipe,
    pub world: World,
    pub view: View,
    pub gpu: Gpu,
    /// Where unsaved work was put.
    pub kept_at: Option<PathBuf>,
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
    let mut handler = Handler { start: Some(start), app: None, outcome: None };
    events.run_app(&mut handler).map_err(|error| Error::System(format!("the window failed: {error}")))?;
    handler.outcome.unwrap_or(Err(Error::Cancelled))
}

struct Handler {
    start: Option<Start>,
    app: Option<App>,
    outcome: Option<Result<Closed>>,
}

impl ApplicationHandler for Handler {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.start.take().map(|start| App::open(events, start)) {
            Some(Ok(app)) => self.app = Some(app),
            Some(Err(error)) => {
                self.outcome = Some(Err(error));
                events.exit();
            }
            None => {}
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(app) = &mut self.app else { return };
        let handled = app.handle(&event);
        if handled.is_err() || app.quitting {
            self.outcome = handled.err().map(Err);
            events.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The window must go before its event loop does, and the work is kept even after a failure.
        let closed = self.app.take().map(App::close);
        self.outcome = self.outcome.take().or(closed);
    }
}
