//! The event loop.

mod app;
mod keys;
mod screen;

use std::path::PathBuf;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use super::state::Start;
use crate::base::{Error, Result};
use crate::compute::Backend;
use crate::recipe::Recipe;
use crate::render::View;
use crate::world::{Plan, World};
use app::App;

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
    Plan::of(&start.recipe)?;
    let events = EventLoop::new().map_err(|_| {
        Error::System(
            "no display could be opened: run this on a desktop (on Debian and Ubuntu `scripts/run` \
             installs the X libraries), or draw to a file with \
             `terrakiln run peaks -o view=peaks.png`"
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
        let Some(start) = self.start.take() else { return };
        match App::open(events, start) {
            Ok(app) => self.app = Some(app),
            Err(error) => {
                self.failure = Some(error);
                events.exit();
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(app) = &mut self.app else { return };
        // Even a fault of ours must not cost the user their recipe.
        let handled = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| app.handle(&event)));
        let fault = |_| Some(Error::System("the viewer stopped on an internal error".into()));
        let failure = handled.map_or_else(fault, Result::err);
        if failure.is_some() || app.viewer.quitting {
            self.failure = self.failure.take().or(failure);
            events.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The window must go before its event loop does, and the work is kept even after a failure.
        self.closed = self.app.take().map(App::close);
    }
}
