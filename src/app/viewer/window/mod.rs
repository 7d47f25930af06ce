//! The event loop.

mod keys;
mod screen;

use std::path::PathBuf;

use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use super::state::recovery::Recovery;
use super::state::{Shown, Start, State};
use super::ui::{self, Viewer};
use crate::base::{Error, Monitor, Result};
use crate::compute::Backend;
use crate::compute::gpu::guard;
use crate::recipe::Recipe;
use crate::render::resources::size_of_view;
use crate::render::{Quality, Renderer, View};
use crate::world::{Plan, World};
use keys::Keys;
use screen::Screen;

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
    let no_display = "no display could be opened: run this on a desktop (on Debian and Ubuntu `scripts/run` \
                      installs the X libraries), or draw to a file with \
                      `terrakiln run peaks -o view=peaks.png`";
    let events = EventLoop::new().map_err(|_| Error::System(no_display.into()))?;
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

/// The viewer in its window.
struct App {
    viewer: Viewer,
    renderer: Renderer,
    screen: Screen,
    monitor: Monitor,
    keys: Keys,
    last_frame: Instant,
    title: String,
}

impl App {
    fn open(events: &ActiveEventLoop, start: Start) -> Result<Self> {
        let screen = Screen::open(events, start.window_size)?;
        let gpu = &screen.gpu;
        let backend = if start.on_cpu { Backend::Cpu } else { Backend::Gpu(gpu.clone()) };
        let mut renderer = Renderer::for_target(gpu, screen.config.format, Quality::real_time(gpu))?;
        start.textures.iter().try_for_each(|textures| renderer.use_textures(textures))?;
        ui::style(screen.context());
        screen.window.request_redraw();
        let monitor = start.options.monitor.clone();
        let viewer = Viewer::new(State::new(start, &backend, Recovery::for_user())?, !gpu.is_software());
        let keys = Keys::default();
        Ok(Self { viewer, renderer, screen, monitor, keys, last_frame: Instant::now(), title: String::new() })
    }

    /// Keeps unsaved work, and lets a file that is being written finish.
    fn close(self) -> Closed {
        let is_current = self.viewer.state.is_current();
        let State { document, runner, view, storing, .. } = self.viewer.state;
        let kept_at = document.now.unsaved.then(|| storing.recovery.keep(&document.now.recipe));
        let backend = runner.world.backend().clone();
        drop(storing.export.map(|task| task.wait()));
        // A surface panics as it goes if its device failed in mid-frame, and that is reported already.
        let _ = guard::catch(|| drop(self.screen));
        let world = is_current.then_some(runner.world);
        Closed { recipe: document.now.recipe, world, backend, view, kept_at, failure: None }
    }

    fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        let Self { viewer, screen, keys, .. } = self;
        let typing = viewer.dialog.is_some() || screen.context().text_edit_focused();
        let key =
            keys.handle(event, typing).or((*event == WindowEvent::CloseRequested).then(|| "ctrl+q".into()));
        // Otherwise Space and the arrows would also work whichever control had the focus.
        let is_press = matches!(event, WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed());
        if !is_press || typing || keys.in_chord() {
            screen.forward(event);
        }
        match key {
            Some(key) if typing && viewer.dialog.is_none() => {
                // What was typed is entered first, which takes a frame.
                screen.press_enter();
                viewer.state.presses.push(key);
            }
            Some(key) if viewer.dialog.is_none() || key == "ctrl+q" => viewer.press(&key),
            _ => {}
        }
        viewer.quitting |= self.monitor.check().is_err();
        match event {
            WindowEvent::DroppedFile(path) => viewer.state.attempt(|state| state.open(path)),
            WindowEvent::RedrawRequested => self.frame()?,
            _ => {}
        }
        self.screen.gpu.check()
    }

    fn frame(&mut self) -> Result<()> {
        let Self { viewer, renderer, screen, keys, .. } = self;
        let seconds = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32();
        let mut area = egui::Rect::ZERO;
        let interface = screen.lay_out(|ui| area = viewer.show(ui) * ui.pixels_per_point());
        viewer.tick(seconds, &keys.held());
        let state = &mut viewer.state;
        if state.document.title() != self.title {
            self.title = state.document.title();
            screen.window.set_title(&self.title);
        }
        renderer.quality = if viewer.fine { Quality::BEST } else { Quality::FAST };
        screen.present(&interface, |target| {
            let [width, height] = size_of_view(target);
            let [left, top] = [(area.min.x as u32).min(width - 1), (area.min.y as u32).min(height - 1)];
            let pixels =
                [(area.width() as u32).clamp(1, width - left), (area.height() as u32).clamp(1, height - top)];
            let scene = renderer.scenes.build(state.world(), &state.view, pixels, state.playback.as_ref());
            let scene = pollster::block_on(scene)?;
            let encoder = renderer.draw(&scene, target, [left, top])?;
            let population =
                renderer.scenes.population.latest.map_or((0, 0), |count| (count.generation, count.value));
            state.shown = Shown { pixels, clip_from_world: renderer.clip_from_world, population };
            Ok(encoder)
        })
    }
}
