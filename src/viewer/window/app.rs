//! The viewer in its window: what is done for each event, between events, and on each frame.
//! The event loops of the desktop and the browser both drive an [`App`].

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use egui::Popup;
use web_time::Instant;
use winit::event::WindowEvent;
use winit::keyboard::NamedKey;
use winit::window::Window;

use super::keyboard::{Holder, Keyboard};
use super::pace::Pace;
use super::screen::Screen;
use crate::base::{Error, Monitor, Result};
use crate::compute::Backend;
use crate::compute::gpu::device::deferring::Deferring;
use crate::render::{Quality, Renderer};
use crate::viewer::state::State;
use crate::viewer::state::compiler::Compiler;
use crate::viewer::state::page::{Page, Request};
use crate::viewer::state::recovery::Recovery;
use crate::viewer::state::shortcut::Shortcut;
use crate::viewer::state::start::Start;
use crate::viewer::state::viewport::{Census, LastFrame};
use crate::viewer::ui::Viewer;

/// How often an idle viewer wakes, to look at its files and for Ctrl+C in the terminal.
const WATCH_INTERVAL: Duration = Duration::from_millis(200);
/// How often the viewer wakes while a task runs, to see whether it has ended.
const TASK_INTERVAL: Duration = Duration::from_millis(4);
/// How often a viewer that draws nothing checks that the device still works.
const PROBE_INTERVAL: Duration = Duration::from_secs(1);
/// The wait after the surface has refused a frame. Nothing else would keep the loop from spinning.
const RETRY_DELAY: Duration = Duration::from_millis(50);
/// While a task runs in a browser, the rest after a frame is this many times as long as the GPU took over it.
const REST_PER_FRAME: u32 = 3;
/// egui moves the focus forwards within a frame, but backwards or into a menu only in the next.
const FRAMES_TO_MOVE_FOCUS: u32 = 2;

/// The viewer, with the window and the renderer that show it.
pub struct App {
    pub viewer: Viewer,
    renderer: Renderer,
    pub screen: Screen,
    /// Cancelling this, as Ctrl+C in the terminal does, quits.
    monitor: Monitor,
    keyboard: Keyboard,
    /// How many more frames egui may need to move the focus as the latest key asked.
    frames_to_move_focus: u32,
    pub pace: Pace,
    /// Whether other windows hide this one.
    is_covered: bool,
    /// No frame is asked for before this time.
    retry_at: Instant,
    /// When the device was last seen to work.
    probed_at: Instant,
    /// The title that the window has been given, which is empty until the first frame.
    title: String,
    /// The files of a drop, which arrive one by one and are opened together.
    dropped: Vec<PathBuf>,
}

impl App {
    /// Opens a device that can draw to the window, and starts the viewer. `page` is given only in a browser.
    pub async fn open(
        window: Arc<Window>,
        start: Start,
        recovery: Recovery,
        page: Option<Page>,
    ) -> Result<Self> {
        let screen = Screen::open(window, start.window_size).await?;
        let gpu = &screen.gpu;
        let backend = if start.on_cpu { Backend::Cpu } else { Backend::Gpu(gpu.clone()) };
        let mut renderer = Renderer::for_target(gpu, screen.format(), Quality::real_time(gpu))?;
        if let Some(textures) = &start.textures {
            renderer.use_textures(textures)?;
        }
        let monitor = start.options.monitor.clone();
        let viewer = Viewer::new(State::new(start, &backend, recovery, page)?, !gpu.is_software());
        let now = Instant::now();
        Ok(Self {
            pace: Pace::new(screen.context()),
            viewer,
            renderer,
            screen,
            monitor,
            keyboard: Keyboard::default(),
            frames_to_move_focus: 0,
            is_covered: false,
            retry_at: now,
            probed_at: now,
            title: String::new(),
            dropped: Vec::new(),
        })
    }

    /// Handles one event of the window. An error is one that the viewer cannot go on from.
    pub async fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        let pressed = match event {
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => Some(&event.logical_key),
            _ => None,
        };
        // What a key does depends on where the keys before it have left the focus, which only a frame finds out.
        while pressed.is_some() && self.frames_to_move_focus > 0 {
            self.frame().await?;
        }
        let holder = self.keyboard_holder();
        let shortcut = match event {
            WindowEvent::CloseRequested => Some(Shortcut::QUIT),
            _ => self.keyboard.handle(event, holder),
        };
        // egui is not given the scene's keys, or its arrows would also move the focus.
        let is_tab = pressed.is_some_and(|key| *key == NamedKey::Tab);
        if pressed.is_none() || is_tab || holder != Holder::Scene || self.keyboard.has_ctrl() {
            self.screen.forward(event);
        }
        if is_tab || (pressed.is_some() && holder == Holder::Control && shortcut.is_none()) {
            self.frames_to_move_focus = FRAMES_TO_MOVE_FOCUS;
        }
        if let Some(shortcut) = shortcut {
            self.press(shortcut, holder == Holder::Text).await;
        }
        match event {
            WindowEvent::Occluded(is_covered) => self.is_covered = *is_covered,
            WindowEvent::DroppedFile(path) => self.dropped.push(path.clone()),
            _ => {}
        }
        if *event == WindowEvent::RedrawRequested {
            self.frame().await?;
        } else {
            self.pace.note_change();
        }
        self.screen.gpu.check()
    }

    /// What takes the next key press.
    fn keyboard_holder(&self) -> Holder {
        let context = self.screen.context();
        if self.viewer.is_modal() || context.text_edit_focused() {
            Holder::Text
        } else if self.viewer.state.is_dragging() {
            // Escape must cancel a drag, even of a slider in a menu.
            Holder::Scene
        } else if context.egui_wants_keyboard_input() || Popup::is_any_open(context) {
            Holder::Control
        } else {
            Holder::Scene
        }
    }

    /// Gives a shortcut to the viewer. Under a dialog, only quitting works.
    async fn press(&mut self, shortcut: Shortcut, is_typing: bool) {
        let is_modal = self.viewer.is_modal();
        if is_typing && !is_modal {
            // What was typed in the panel is entered first, which takes a frame.
            self.screen.press(egui::Key::Enter);
            self.viewer.state.queue_press(shortcut);
        } else if !is_modal || shortcut == Shortcut::QUIT {
            self.viewer.press(shortcut).await;
        }
    }

    /// Does what needs no frame, and asks for a frame if one is due. Returns when to call this again.
    pub fn watch(&mut self) -> Result<Instant> {
        let Self { viewer, pace, .. } = self;
        viewer.is_quitting |= self.monitor.check().is_err();
        let old_message = viewer.state.messages().current().cloned();
        if !self.dropped.is_empty() {
            let dropped = std::mem::take(&mut self.dropped);
            viewer.state.attempt(|state| state.open_together(&dropped));
            pace.note_change();
        }
        viewer.state.attempt(State::watch_files);
        if viewer.is_moving() || viewer.state.messages().current() != old_message.as_ref() {
            pace.note_change();
        }
        if viewer.state.compiler.poll()? {
            pace.note_change();
        }
        let has_drawn = !self.title.is_empty();
        if has_drawn && let Some(page) = viewer.state.page() {
            let is_busy = viewer.state.needs_frame() || viewer.state.is_busy();
            page.ask(Request::Status(&viewer.state.document().title(), is_busy));
        }
        if self.probed_at.elapsed() > PROBE_INTERVAL {
            self.probed_at = Instant::now();
            self.screen.gpu.submit_trivial_work()?;
        }
        Ok(self.request_frame_if_due())
    }

    /// Asks for a frame if one is due and the window can be seen. Returns when to wake next.
    fn request_frame_if_due(&mut self) -> Instant {
        let due = self.pace.next_frame_at().map(|due| due.max(self.retry_at));
        let now = Instant::now();
        let is_busy = self.viewer.state.is_busy() || self.viewer.state.compiler.is_busy();
        let next_wake = now + if is_busy { TASK_INTERVAL } else { WATCH_INTERVAL };
        let Some(due) = due else { return next_wake };
        if due > now {
            return due.min(next_wake);
        }
        if self.is_covered || self.screen.window.is_minimized() == Some(true) {
            self.pace.pause();
            return now + WATCH_INTERVAL;
        }
        self.screen.window.request_redraw();
        next_wake
    }

    /// Lays out the interface, moves the viewer on, and draws.
    async fn frame(&mut self) -> Result<()> {
        self.frames_to_move_focus = self.frames_to_move_focus.saturating_sub(1);
        let Self { viewer, screen, .. } = self;
        let timing = self.pace.start_frame();
        viewer.frame_seconds = timing.mean_seconds;
        viewer.prepare().await;
        let page = viewer.state.page().cloned();
        let mut scene_pixels = egui::Rect::ZERO;
        let interface =
            screen.lay_out(page.as_ref(), |ui| scene_pixels = viewer.show(ui) * ui.pixels_per_point());
        let was_moving = viewer.is_moving();
        let held = self.keyboard.held();
        viewer.tick(timing.seconds, &held).await;

        // Each of a step's readbacks waits behind the frames, so those that only show its progress leave the scene as it is.
        let only_shows_progress = !timing.follows_change && !was_moving && viewer.state.is_busy();
        let keeps_scene = viewer.state.compiler.is_busy() || (only_shows_progress && screen.keeps_picture());
        let is_presented = self.draw(scene_pixels, &interface, keeps_scene).await?;
        let title = self.viewer.state.document().title();
        // The title tells of the scene, and so waits for it.
        if title != self.title && !self.viewer.state.compiler.is_busy() {
            self.screen.window.set_title(&title);
            self.title = title;
        }
        // A desktop's surface holds back the next frame by itself.
        if page.is_some() {
            self.wait_for_gpu().await?;
        }
        self.probed_at = Instant::now();
        if !is_presented {
            self.retry_at = Instant::now() + RETRY_DELAY;
        }
        let state = &self.viewer.state;
        if !is_presented
            || was_moving
            || !held.is_empty()
            || self.renderer.scenes.is_measuring(state.world(), &state.shown().guides())
        {
            self.pace.note_change();
        }
        Ok(())
    }

    /// Draws the scene in an `area` of the window's pixels, and the interface over it. Returns whether the surface
    /// took the frame. With `keeps_scene`, the latest picture of the scene is shown again.
    ///
    /// If the scene needs a shader that is not compiled, that is started on other threads, and the
    /// latest picture of the scene is shown meanwhile.
    async fn draw(
        &mut self,
        area: egui::Rect,
        interface: &[egui::ClippedPrimitive],
        keeps_scene: bool,
    ) -> Result<bool> {
        let Self { viewer, renderer, screen, .. } = self;
        renderer.quality = if viewer.has_all_effects { Quality::BEST } else { Quality::FAST };
        let [width, height] = screen.size();
        if width == 0 || height == 0 {
            return Ok(false);
        }
        if keeps_scene {
            return screen.present([width, height], interface, |_| Ok(None));
        }
        let left = (area.min.x as u32).min(width - 1);
        let top = (area.min.y as u32).min(height - 1);
        let pixels =
            [(area.width() as u32).clamp(1, width - left), (area.height() as u32).clamp(1, height - top)];
        let deferring = if screen.keeps_picture() { Compiler::defer() } else { None };
        let lacks_shaders = || deferring.as_ref().is_some_and(Deferring::has_missed);
        // A browser takes back a frame's texture at the first wait, so the scene is built before that is asked for.
        let state = &mut viewer.state;
        let scene =
            match renderer.scenes.build(state.world(), state.view(), pixels, &state.shown().guides()).await {
                Err(Error::Cancelled) if lacks_shaders() => None,
                built => Some(built?),
            };
        let is_presented = screen.present([width, height], interface, |target| {
            let Some(scene) = &scene else { return Ok(None) };
            let encoder = renderer.draw(scene, target, [left, top])?;
            if lacks_shaders() {
                renderer.forget_prepared();
                return Ok(None);
            }
            Ok(Some(encoder))
        })?;
        if state.compiler.finish(deferring) {
            return Ok(is_presented);
        }
        let scene = scene.expect("only a lack of shaders leaves no scene");
        let (generation, population) = renderer.scenes.population(state.world());
        let frame = LastFrame {
            pixels,
            clip_from_world: renderer.clip_from_world,
            is_flat: scene.view.flat,
            census: Census { generation, population },
            overlay_range: scene.overlay_range,
            contour_interval: scene.contour_interval(),
        };
        state.viewport_mut().set_last_frame(frame);
        Ok(is_presented)
    }

    /// Keeps a browser from queueing frames faster than the GPU draws them.
    async fn wait_for_gpu(&mut self) -> Result<()> {
        if self.viewer.state.is_busy() {
            // Each of a step's readbacks waits behind a frame, so a slow GPU must not be kept drawing progress.
            let submitted = Instant::now();
            self.screen.gpu.finish().await?;
            self.pace.postpone(REST_PER_FRAME * submitted.elapsed());
        }
        self.screen.gpu.throttle().await
    }
}
