//! The workbench in its window.

use std::time::Instant;

use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;

use super::keys::{Action, Keys};
use super::recovery::Recovery;
use super::screen::Screen;
use super::workbench::Workbench;
use super::{Closed, Start, hud};
use crate::gpu::guard;
use crate::render::{Quality, Renderer, Shot};
use crate::{Backend, Monitor, Result};

pub struct App {
    pub bench: Workbench,
    renderer: Renderer,
    screen: Screen,
    monitor: Monitor,
    keys: Keys,
    after_typing: Option<Action>,
    last_frame: Instant,
    title: String,
}

impl App {
    pub fn open(events: &ActiveEventLoop, start: Start) -> Result<Self> {
        let screen = Screen::open(events, start.window_size)?;
        let backend = if start.on_cpu { Backend::Cpu } else { Backend::Gpu(screen.gpu.clone()) };
        let mut renderer =
            Renderer::for_target(&screen.gpu, screen.format(), Quality::real_time(&screen.gpu))?;
        start.textures.iter().try_for_each(|textures| renderer.use_textures(textures))?;
        hud::style(screen.context());
        screen.window.request_redraw();
        let monitor = start.options.monitor.clone();
        let mut bench = Workbench::new(start, &backend, Recovery::for_user())?;
        bench.fine = !screen.gpu.is_software();
        Ok(Self {
            bench,
            renderer,
            screen,
            monitor,
            keys: Keys::default(),
            after_typing: None,
            last_frame: Instant::now(),
            title: String::new(),
        })
    }

    /// Keeps unsaved work, and lets a file that is being written finish.
    pub fn close(self) -> Closed {
        let is_current = self.bench.is_current();
        let Workbench { document, runner, view, recovery, export, .. } = self.bench;
        let kept_at = document.now.unsaved.then(|| recovery.keep(&document.now.recipe));
        let backend = runner.world.backend.clone();
        drop(export.map(|task| task.wait()));
        // A surface panics as it goes if its device failed in mid-frame, and that is reported already.
        let _ = guard::catch(|| drop(self.screen));
        Closed {
            recipe: document.now.recipe,
            world: is_current.then_some(runner.world),
            backend,
            view,
            kept_at,
            failure: None,
        }
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        let typing = self.bench.dialog.is_some() || self.screen.context().text_edit_focused();
        let mut action = self
            .keys
            .handle(event, typing)
            .or((*event == WindowEvent::CloseRequested).then_some(Action::Quit));
        if typing && self.bench.dialog.is_none() && action.is_some() {
            // What was typed is entered first, which takes a frame.
            self.screen.press_enter();
            self.after_typing = action.take();
        }
        // Otherwise Space and the arrows would also work whichever control had the focus.
        let is_press = matches!(event, WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed());
        if !is_press || typing || (self.keys.in_chord() && action.is_none()) {
            self.screen.forward(event);
        }
        action
            .filter(|action| self.bench.dialog.is_none() || *action == Action::Quit)
            .into_iter()
            .for_each(|action| self.bench.attempt(|bench| bench.act(action)));
        self.bench.quitting |= self.monitor.check().is_err();
        match event {
            WindowEvent::DroppedFile(path) => self.bench.attempt(|bench| bench.open(path)),
            WindowEvent::RedrawRequested => self.frame()?,
            _ => {}
        }
        self.screen.gpu.check()
    }

    fn frame(&mut self) -> Result<()> {
        let Self { bench, renderer, screen, keys, .. } = self;
        let seconds = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32();
        let flat = bench.is_flat();
        keys.steer(&mut bench.view.camera, flat, seconds.min(0.25));
        let mut area = egui::Rect::ZERO;
        let interface = screen.lay_out(|ui| area = hud::show(ui, bench) * ui.pixels_per_point());
        self.after_typing.take().into_iter().for_each(|action| bench.attempt(|bench| bench.act(action)));
        bench.tick(seconds, keys.holds_life());
        if bench.document.title() != self.title {
            self.title = bench.document.title();
            screen.window.set_title(&self.title);
        }
        renderer.quality = if bench.fine { Quality::BEST } else { Quality::FAST };
        screen.present(&interface, |target| {
            let [.., width, height] = Shot::whole(target).area;
            let [left, top] = [(area.min.x as u32).min(width - 1), (area.min.y as u32).min(height - 1)];
            bench.pixels =
                [(area.width() as u32).clamp(1, width - left), (area.height() as u32).clamp(1, height - top)];
            let shot = Shot {
                target,
                area: [left, top, bench.pixels[0], bench.pixels[1]],
                playback: bench.show.as_ref().map(|show| &show.playback),
            };
            renderer.draw(&mut bench.runner.world, &bench.view, shot)
        })?;
        bench.clip_from_world = renderer.clip_from_world;
        bench.life.count(renderer.survey.generation, renderer.survey.measures.population);
        Ok(())
    }
}
