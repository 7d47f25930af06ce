//! The event loop on a desktop.

use std::path::PathBuf;

use pollster::block_on;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::app::App;
use super::screen::no_window;
use crate::base::{Error, Result};
use crate::compute::Backend;
use crate::compute::gpu::guard;
use crate::recipe::Recipe;
use crate::render::View;
use crate::viewer::state::recovery::Recovery;
use crate::viewer::state::{Start, State};
use crate::world::{Plan, World};

/// What was on screen at the end.
pub struct Closed {
    pub recipe: Recipe,
    /// `None` if the screen had not caught up with the recipe.
    pub world: Option<World>,
    pub backend: Backend,
    pub view: View,
    /// Where unsaved work was put.
    pub kept_at: Option<Result<PathBuf>>,
    /// What closed the window, if the user did not, or else stopped an export.
    pub failure: Option<Error>,
}

impl App {
    /// Keeps unsaved work, and lets a file that is being written finish.
    fn close(self) -> Closed {
        let is_current = self.viewer.state.is_current();
        let State { document, runner, view, mut storing, .. } = self.viewer.state;
        let kept_at = document.now.unsaved.then(|| storing.recovery.set_aside(&document.now.recipe));
        storing.recovery.forget();
        let backend = runner.world.backend().clone();
        let failure = storing
            .export
            .and_then(|task| task.wait().err())
            .filter(|error| !matches!(error, Error::Cancelled));
        // A surface panics as it goes if its device failed in mid-frame, and that is reported already.
        let _ = guard::catch(|| drop(self.screen));
        let world = is_current.then_some(runner.world);
        Closed { recipe: document.now.recipe, world, backend, view, kept_at, failure }
    }
}

fn event_loop() -> Result<EventLoop<()>> {
    let mut builder = EventLoop::builder();
    // Its Quit would end the process before a failure could be reported. Cmd+Q is then a key like any other.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    // winit hears of dropped files only from X, which a Wayland desktop offers through XWayland.
    #[cfg(target_os = "linux")]
    if std::env::var_os("WAYLAND_DISPLAY").is_some() && x11rb::connect(None).is_ok() {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    let no_display = "no display could be opened: run this on a desktop (on Debian and Ubuntu `scripts/run` \
                      installs the X libraries), or draw to a file with \
                      `terrakiln run peaks -o view=peaks.png`";
    builder.build().map_err(|_| Error::system(no_display))
}

/// Runs the viewer until the user quits, and then `finish`. That is called from within the event loop, which
/// macOS never leaves when the Dock or a log-out quits.
pub fn run(start: Start, finish: impl FnOnce(Closed) -> Result<()>) -> Result<()> {
    Plan::of(&start.recipe)?;
    let mut handler = Handler { start: Some(start), app: None, finish: Some(finish), outcome: Ok(()) };
    if let Err(error) = event_loop()?.run_app(&mut handler) {
        handler.outcome = handler.outcome.and(Err(Error::system(format!("the window failed: {error}"))));
    }
    handler.close();
    handler.outcome
}

struct Handler<F> {
    start: Option<Start>,
    app: Option<App>,
    finish: Option<F>,
    outcome: Result<()>,
}

impl<F: FnOnce(Closed) -> Result<()>> Handler<F> {
    fn attempt(&mut self, events: &ActiveEventLoop, work: impl FnOnce(&mut App) -> Result<()>) {
        let Some(app) = self.app.as_mut().filter(|_| self.outcome.is_ok()) else { return };
        // Even a fault of ours must not cost the user their recipe.
        let done = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(app)));
        self.outcome = done.unwrap_or_else(|_| Err(Error::system("the viewer stopped on an internal error")));
        if self.outcome.is_err() || app.viewer.quitting {
            events.exit();
        }
    }

    /// The work is kept even after a failure.
    fn close(&mut self) {
        if let Some((app, finish)) = self.app.take().zip(self.finish.take()) {
            let failure = std::mem::replace(&mut self.outcome, Ok(())).err();
            let closed = app.close();
            self.outcome = finish(Closed { failure: failure.or(closed.failure), ..closed });
        }
    }
}

impl<F: FnOnce(Closed) -> Result<()>> ApplicationHandler for Handler<F> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(start) = self.start.take() else { return };
        let size = winit::dpi::LogicalSize::<u32>::from(start.window_size);
        let window =
            events.create_window(Window::default_attributes().with_title("terrakiln").with_inner_size(size));
        let open = |window: Window| block_on(App::open(window.into(), start, Recovery::for_user()));
        self.outcome = window.map_err(no_window).and_then(open).map(|app| self.app = Some(app));
        if self.outcome.is_err() {
            events.exit();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.attempt(events, |app| block_on(app.handle(&event)));
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.attempt(events, |app| {
            app.watch().map(|wake| events.set_control_flow(ControlFlow::WaitUntil(wake)))
        });
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The window must go before its event loop does.
        self.close();
    }
}
