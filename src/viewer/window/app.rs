//! The viewer in its window.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use egui::Popup;
use web_time::Instant;
use winit::event::WindowEvent;
use winit::window::Window;

use super::keys::Keys;
use super::pace::Pace;
use super::screen::Screen;
use crate::base::{Monitor, Result};
use crate::compute::Backend;
use crate::render::{Quality, Renderer};
use crate::viewer::state::page::Request;
use crate::viewer::state::recovery::Recovery;
use crate::viewer::state::{Shown, Start, State};
use crate::viewer::ui::{self, Viewer};

/// How often it looks at the files and for Ctrl+C, at work on another thread, and at the device.
const WATCH_INTERVAL: Duration = Duration::from_millis(200);
const TASK_INTERVAL: Duration = Duration::from_millis(4);
const PROBE_INTERVAL: Duration = Duration::from_secs(1);
/// Nothing else paces a surface that takes no frames.
const RETRY_DELAY: Duration = Duration::from_millis(50);
const REST_OVER_FRAME: u32 = 3;

pub struct App {
    pub viewer: Viewer,
    renderer: Renderer,
    pub screen: Screen,
    monitor: Monitor,
    keys: Keys,
    pub pace: Pace,
    is_covered: bool,
    /// No frame is asked for before this.
    retry: Instant,
    probed: Instant,
    title: String,
    /// The files of a drop, which arrive one by one and are opened together.
    dropped: Vec<PathBuf>,
}

impl App {
    pub async fn open(window: Arc<Window>, start: Start, recovery: Recovery) -> Result<Self> {
        let screen = Screen::open(window, start.window_size).await?;
        let gpu = &screen.gpu;
        let backend = if start.on_cpu { Backend::Cpu } else { Backend::Gpu(gpu.clone()) };
        let mut renderer = Renderer::for_target(gpu, screen.config.format, Quality::real_time(gpu))?;
        start.textures.iter().try_for_each(|textures| renderer.use_textures(textures))?;
        ui::style(screen.context());
        let monitor = start.options.monitor.clone();
        let viewer = Viewer::new(State::new(start, &backend, recovery)?, !gpu.is_software());
        let now = Instant::now();
        Ok(Self {
            pace: Pace::new(screen.context()),
            viewer,
            renderer,
            screen,
            monitor,
            keys: Keys::default(),
            is_covered: false,
            retry: now,
            probed: now,
            title: String::new(),
            dropped: Vec::new(),
        })
    }

    pub async fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        let Self { viewer, screen, keys, .. } = self;
        let typing = viewer.is_modal() || screen.context().text_edit_focused();
        let key =
            keys.handle(event, typing).or((*event == WindowEvent::CloseRequested).then(|| "ctrl+q".into()));
        // Otherwise Space and the arrows would also work whichever control had the focus.
        let is_press = matches!(event, WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed());
        if !is_press || typing || keys.in_chord() {
            screen.forward(event);
        }
        match key {
            Some(key) if key == "Escape" && Popup::is_any_open(screen.context()) => {
                Popup::close_all(screen.context());
            }
            Some(key) if typing && !viewer.is_modal() => {
                // What was typed is entered first, which takes a frame.
                screen.press_enter();
                viewer.state.presses.push(key);
            }
            Some(key) if !viewer.is_modal() || key == "ctrl+q" => viewer.press(&key).await,
            _ => {}
        }
        match event {
            WindowEvent::Occluded(is_covered) => self.is_covered = *is_covered,
            WindowEvent::DroppedFile(path) => self.dropped.push(path.clone()),
            WindowEvent::RedrawRequested => return self.frame().await.and_then(|()| self.screen.gpu.check()),
            _ => {}
        }
        self.pace.note_change();
        self.screen.gpu.check()
    }

    /// Does what needs no frame, asks for one if it is due, and says when to look again.
    pub fn watch(&mut self) -> Result<Instant> {
        let Self { viewer, screen, pace, .. } = self;
        viewer.quitting |= self.monitor.check().is_err();
        let message = viewer.state.message.clone();
        if !self.dropped.is_empty() {
            let dropped = std::mem::take(&mut self.dropped);
            viewer.state.attempt(|state| state.open_together(&dropped));
            pace.note_change();
        }
        viewer.state.attempt(State::watch_files);
        if viewer.is_moving() || viewer.state.message != message {
            pace.note_change();
        }
        if let Some(page) = viewer.state.storing.page.as_ref().filter(|_| !self.title.is_empty()) {
            let is_busy = viewer.state.has_news() || viewer.state.tasks().next().is_some();
            (page.ask)(Request::Status(&viewer.state.document.title(), is_busy));
        }
        if self.probed.elapsed() > PROBE_INTERVAL {
            self.probed = Instant::now();
            screen.gpu.probe()?;
        }
        let due = pace.due().map(|due| due.max(self.retry));
        let now = Instant::now();
        let next_look =
            now + if viewer.state.tasks().next().is_some() { TASK_INTERVAL } else { WATCH_INTERVAL };
        match due {
            Some(due) if due > now => return Ok(due.min(next_look)),
            Some(_) if self.is_covered || screen.window.is_minimized() == Some(true) => {
                pace.pause();
                return Ok(now + WATCH_INTERVAL);
            }
            Some(_) => screen.window.request_redraw(),
            None => {}
        }
        Ok(next_look)
    }

    async fn frame(&mut self) -> Result<()> {
        let Self { viewer, renderer, screen, keys, .. } = self;
        let seconds;
        (seconds, viewer.frame_seconds) = self.pace.start_frame();
        let mut area = egui::Rect::ZERO;
        viewer.prepare().await;
        let page = viewer.state.storing.page.as_ref().map(|page| page.ask.clone());
        let interface = screen.lay_out(page.as_deref(), |ui| area = viewer.show(ui) * ui.pixels_per_point());
        let was_moving = viewer.is_moving();
        viewer.tick(seconds, &keys.held()).await;
        let state = &mut viewer.state;
        renderer.quality = if viewer.fine { Quality::BEST } else { Quality::FAST };
        // A browser takes back a frame's texture at the first wait, so the scene is built before that is asked for.
        let size @ [width, height] = screen.size();
        let mut is_shown = false;
        if !size.contains(&0) {
            let [left, top] = [(area.min.x as u32).min(width - 1), (area.min.y as u32).min(height - 1)];
            let pixels =
                [(area.width() as u32).clamp(1, width - left), (area.height() as u32).clamp(1, height - top)];
            let scene = renderer.scenes.build(state.world(), &state.view, pixels, &state.guides()).await?;
            is_shown =
                screen.present(size, &interface, |target| renderer.draw(&scene, target, [left, top]))?;
            state.shown = Shown {
                pixels,
                clip_from_world: renderer.clip_from_world,
                is_flat: scene.view.flat,
                population: renderer.scenes.population(state.world()),
                overlay_range: scene.overlay_range,
            };
        }
        if state.document.title() != self.title {
            self.title = state.document.title();
            screen.window.set_title(&self.title);
        }
        // A desktop's surface holds back the next frame by itself.
        if page.is_some() {
            let drawn = Instant::now();
            if state.tasks().next().is_some() {
                // Each of a step's readbacks waits behind a frame, so a slow GPU must not be kept drawing progress.
                screen.gpu.finish().await?;
                self.pace.rest(REST_OVER_FRAME * drawn.elapsed());
            }
            screen.gpu.throttle().await?;
        }
        self.probed = Instant::now();
        if !is_shown {
            self.retry = Instant::now() + RETRY_DELAY;
        }
        if !is_shown
            || was_moving
            || !keys.held().is_empty()
            || renderer.scenes.is_measuring(state.world(), &state.guides())
        {
            self.pace.note_change();
        }
        Ok(())
    }
}
