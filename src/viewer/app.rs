//! The viewer's state, and what each event and frame does to it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::Align2;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;

use super::document::{Document, kept_path};
use super::keys::{Action, Keys};
use super::screen::Screen;
use super::{Closed, Start, hud, pointer};
use crate::error::refuse;
use crate::recipe::Op;
use crate::render::{Camera, Quality, Renderer, View};
use crate::{Backend, Error, Layer, Monitor, Recipe, Result};

const MAX_GENERATIONS_PER_FRAME: u32 = 1024;
const MESSAGE_TIME: Duration = Duration::from_secs(5);

pub struct App {
    screen: Screen,
    renderer: Renderer,
    backend: Backend,
    monitor: Monitor,
    document: Document,
    view: View,
    keys: Keys,
    generations_per_frame: u32,
    last_frame: Instant,
    frame_seconds: f32,
    title: String,
    overlay: Overlay,
    pub quitting: bool,
}

struct Overlay {
    help: bool,
    message: Option<(String, Instant)>,
    /// The name being typed for Ctrl+S.
    name: Option<String>,
    offer: Option<PathBuf>,
}

impl App {
    pub fn open(events: &ActiveEventLoop, start: Start) -> Result<Self> {
        let screen = Screen::open(events, start.window_size)?;
        let backend = if start.on_cpu { Backend::Cpu } else { Backend::Gpu(screen.gpu.clone()) };
        screen.window.request_redraw();
        Ok(Self {
            renderer: Renderer::for_target(&screen.gpu, screen.format(), Quality::real_time(&screen.gpu))?,
            document: Document::new(start.recipe, start.path, &backend, &start.monitor)?,
            screen,
            backend,
            monitor: start.monitor,
            view: start.view,
            keys: Keys::default(),
            generations_per_frame: 1,
            last_frame: Instant::now(),
            frame_seconds: 1.0 / 60.0,
            title: String::new(),
            overlay: Overlay {
                help: true,
                message: None,
                name: None,
                offer: kept_path().filter(|path| path.is_file()),
            },
            quitting: false,
        })
    }

    pub fn close(self) -> Result<Closed> {
        let kept_at = self.document.keep()?;
        let Document { recipe, world, .. } = self.document;
        Ok(Closed { recipe, world, view: self.view, gpu: self.screen.gpu, kept_at })
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        self.screen.forward(event);
        self.quitting |= *event == WindowEvent::CloseRequested || self.monitor.check().is_err();
        if let Some(action) = self.keys.handle(event, self.overlay.name.is_some()) {
            let outcome = self.act(action);
            self.tell(outcome)?;
        }
        if *event == WindowEvent::RedrawRequested { self.frame() } else { Ok(()) }
    }

    fn say(&mut self, message: String) {
        self.overlay.message = Some((message, Instant::now()));
    }

    /// Shows a failure as a message, unless it leaves the world unusable.
    fn tell(&mut self, outcome: Result<()>) -> Result<()> {
        match outcome {
            Err(Error::Cancelled) => return outcome,
            Err(error) => self.say(error.to_string()),
            Ok(()) => {}
        }
        self.screen.gpu.check()
    }

    fn act(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Step(text) => self.document.append(text.parse()?)?,
            Action::Islands | Action::Life if self.document.world.population()? == 0 => {
                self.document.recording = false;
                refuse!("No cell is alive: press L to sow cells for Life, or C for islands");
            }
            Action::Islands => {
                self.document.append(self.document.continuing(Op::Islands, "islands", 1)?)?
            }
            Action::Life => {
                self.document.recording = false;
                self.document.live(self.generations_per_frame)?;
            }
            Action::Faster => {
                self.generations_per_frame = MAX_GENERATIONS_PER_FRAME.min(2 * self.generations_per_frame)
            }
            Action::Slower => self.generations_per_frame = self.generations_per_frame.div_ceil(2),
            Action::Edges => self.view.edges ^= true,
            Action::Flat => (self.view.flat, self.view.camera) = (!self.view.flat, Camera::default()),
            Action::Home => self.view.camera = Camera::default(),
            Action::Help => self.overlay.help ^= true,
            Action::Save => match self.document.path.clone() {
                Some(path) => self.save_as(path)?,
                None => self.overlay.name = Some(String::new()),
            },
            Action::Quit => self.quitting = true,
        }
        Ok(())
    }

    fn save_as(&mut self, path: PathBuf) -> Result<()> {
        self.document.save_as(&path)?;
        self.overlay.name = None;
        self.say(format!("Saved {}", path.display()));
        Ok(())
    }

    fn save_new(&mut self, name: &str) -> Result<()> {
        let mut path = PathBuf::from(if name.is_empty() { "recipe" } else { name });
        if crate::formats::extension(&path) != "toml" {
            path.add_extension("toml");
        }
        if path.exists() {
            refuse!("{} already exists: choose another name", path.display());
        }
        self.save_as(path)
    }

    fn answer_offer(&mut self, restore: bool) -> Result<()> {
        let Some(path) = self.overlay.offer.take() else { return Ok(()) };
        if restore {
            self.document = Document::new(Recipe::open(&path)?, None, &self.backend, &self.monitor)?;
            self.document.unsaved = true;
        }
        std::fs::remove_file(&path)
            .map_err(|error| Error::System(format!("cannot remove {}: {error}", path.display())))
    }

    fn frame(&mut self) -> Result<()> {
        let seconds = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32();
        self.frame_seconds += (seconds - self.frame_seconds) * (4.0 * seconds).min(1.0);
        self.keys.steer(&mut self.view, seconds.min(0.25));
        let mut status = vec![
            ("Frames", format!("{:.0} a second", 1.0 / self.frame_seconds)),
            ("Grid", self.document.world.size().to_string()),
        ];
        if self.document.world.contents.has(Layer::Cells) {
            status.push(("Generation", hud::grouped(self.document.world.generation())));
            status.push(("Population", hud::grouped(self.renderer.survey.measures.population)));
            status.push(("Speed", format!("{} a frame", self.generations_per_frame)));
        }
        let (mut named, mut answer) = (None, None);
        let (overlay, view) = (&mut self.overlay, &mut self.view);
        let interface = self.screen.lay_out(|ui| {
            pointer::steer(&ui.allocate_rect(ui.max_rect(), egui::Sense::DRAG), view);
            hud::card(ui, "help", Align2::LEFT_TOP, |ui| hud::help(ui, overlay.help));
            hud::card(ui, "status", Align2::RIGHT_TOP, |ui| {
                hud::table(ui, "figures", status.iter().map(|(name, text)| (*name, &**text)))
            });
            if let Some((message, _)) =
                overlay.message.as_ref().filter(|(_, since)| since.elapsed() < MESSAGE_TIME)
            {
                hud::card(ui, "message", Align2::CENTER_BOTTOM, |ui| drop(ui.label(message)));
            }
            if overlay.offer.is_some() {
                hud::card(ui, "offer", Align2::CENTER_TOP, |ui| {
                    ui.horizontal(|ui| {
                        ui.label("There is unsaved work from last time.");
                        answer = ui
                            .button("Restore")
                            .clicked()
                            .then_some(true)
                            .or(ui.button("Discard").clicked().then_some(false));
                    });
                });
            }
            if let Some(name) = &mut overlay.name {
                hud::card(ui, "name", Align2::CENTER_CENTER, |ui| {
                    ui.label("Save the recipe as (Enter saves, Esc cancels)");
                    ui.add(egui::TextEdit::singleline(name).hint_text("recipe.toml")).request_focus();
                });
                named = ui.input(|input| input.key_pressed(egui::Key::Enter)).then(|| name.trim().to_owned());
                if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
                    overlay.name = None;
                }
            }
        });
        let outcome = named.map_or(Ok(()), |name| self.save_new(&name));
        let outcome = outcome.and(answer.map_or(Ok(()), |restore| self.answer_offer(restore)));
        self.tell(outcome)?;

        let title = self.document.title();
        if title != self.title {
            self.screen.window.set_title(&title);
            self.title = title;
        }
        self.screen.present(&interface, |target| {
            self.renderer.draw(&mut self.document.world, &self.view, crate::render::Shot::whole(target))
        })?;
        if self.keys.holds_life() && self.document.recording {
            let outcome = self.document.live(self.generations_per_frame);
            self.tell(outcome)?;
        }
        Ok(())
    }
}
