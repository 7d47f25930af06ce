//! The event loop on a desktop. However the window closes, even on an error or a panic, unsaved work is kept.

use pollster::block_on;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::app::App;
use super::screen::no_window;
use crate::base::{Error, Result};
use crate::compute::gpu::guard;
use crate::viewer::state::recovery::Recovery;
use crate::viewer::state::start::{Closed, Start};
use crate::world::Plan;

fn event_loop() -> Result<EventLoop<()>> {
    let mut builder = EventLoop::builder();
    // The default menu's Quit would end the process before a failure could be reported. Without the menu, Cmd+Q is a
    // key like any other.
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

/// Runs the viewer until the user quits, and then calls `finish` with what was on screen. That is done from within the
/// event loop, which macOS never leaves when the Dock or a log-out quits.
pub fn run(start: Start, finish: impl FnOnce(Closed) -> Result<()>) -> Result<()> {
    Plan::of(&start.recipe)?;
    let mut handler = Handler { start: Some(start), app: None, finish: Some(finish), outcome: Ok(()) };
    if let Err(error) = event_loop()?.run_app(&mut handler)
        && handler.outcome.is_ok()
    {
        handler.outcome = Err(Error::system(format!("the window failed: {error}")));
    }
    handler.close();
    handler.outcome
}

/// Receives winit's events, and hands them to the app.
struct Handler<F> {
    /// What to open with, until the window is opened.
    start: Option<Start>,
    /// The app, while the window is open.
    app: Option<App>,
    /// What to call once the window has closed, until it is called.
    finish: Option<F>,
    /// The first error, and in the end the result of `finish`.
    outcome: Result<()>,
}

fn open_window(events: &ActiveEventLoop, start: Start) -> Result<App> {
    let size = winit::dpi::LogicalSize::<u32>::from(start.window_size);
    let attributes = Window::default_attributes().with_title("terrakiln").with_inner_size(size);
    let window = events.create_window(attributes).map_err(no_window)?;
    block_on(App::open(window.into(), start, Recovery::for_user(), None))
}

impl<F: FnOnce(Closed) -> Result<()>> Handler<F> {
    /// Does some work on the app, and ends the event loop if that fails or the user quits.
    fn attempt(&mut self, events: &ActiveEventLoop, work: impl FnOnce(&mut App) -> Result<()>) {
        let (Some(app), Ok(())) = (&mut self.app, &self.outcome) else { return };
        // Even a bug must not cost the user their recipe.
        let done = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(app)));
        self.outcome = done.unwrap_or_else(|_| Err(Error::system("the viewer stopped on an internal error")));
        if self.outcome.is_err() || app.viewer.is_quitting {
            events.exit();
        }
    }

    /// Keeps unsaved work, closes the window and calls `finish`, unless that has been done already.
    fn close(&mut self) {
        let (Some(app), Some(finish)) = (self.app.take(), self.finish.take()) else { return };
        let mut closed = close_app(app);
        if let Err(error) = &self.outcome {
            closed.failure = Some(error.clone());
        }
        self.outcome = finish(closed);
    }
}

fn close_app(app: App) -> Closed {
    let closed = app.viewer.state.close();
    // A surface panics as it is dropped if its device failed in mid-frame, and that failure is reported already.
    let _ = guard::catch(|| drop(app.screen));
    closed
}

impl<F: FnOnce(Closed) -> Result<()>> ApplicationHandler for Handler<F> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(start) = self.start.take() else { return };
        match open_window(events, start) {
            Ok(app) => self.app = Some(app),
            Err(error) => {
                self.outcome = Err(error);
                events.exit();
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.attempt(events, |app| block_on(app.handle(&event)));
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.attempt(events, |app| {
            let wake_at = app.watch()?;
            events.set_control_flow(ControlFlow::WaitUntil(wake_at));
            Ok(())
        });
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The window must go before its event loop does.
        self.close();
    }
}
