//! The event loop in a browser, where nothing may block: events queue, and one task takes them in turn.

use std::rc::Rc;
use std::sync::Arc;

use async_channel::{Receiver, Sender};
use gloo_timers::callback::Timeout;
use web_time::Instant;
use wgpu::web_sys::HtmlCanvasElement;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::ModifiersState;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowId};

use super::app::App;
use super::screen::no_window;
use crate::base::{GIVEN, Result};
use crate::export::USUAL_RESOLUTION;
use crate::formats::Options;
use crate::render::{Camera, View};
use crate::viewer::state::page::{Bundle, Kept, Page, Request};
use crate::viewer::state::recovery::Recovery;
use crate::viewer::state::{Start, is_best_flat};

/// What the page tells the viewer.
pub enum Input {
    /// Files that were dropped.
    Dropped(Bundle),
    /// Files that the picker gave.
    Picked(Bundle),
    /// Work from an earlier visit, and the files that were given then.
    Restore(Kept, Bundle),
    /// The end of a link that was followed.
    Link(String),
    /// Text that was pasted.
    Paste(String),
    /// A message to show.
    Say(String),
    /// The recipe is not to run until it is changed.
    Hold,
    /// The user wants a link.
    Share,
}

enum Message {
    Window(WindowEvent),
    Page(Input),
    Wake,
}

/// The way to a viewer, which need not have started.
pub struct Inbox(Sender<Message>, Receiver<Message>);

impl Default for Inbox {
    fn default() -> Self {
        let (sender, receiver) = async_channel::unbounded();
        Self(sender, receiver)
    }
}

impl Inbox {
    /// It is taken once those before it have been.
    pub fn send(&self, input: Input) {
        let _ = self.0.try_send(Message::Page(input));
    }

    /// Runs the viewer on a canvas, from the work that this tab had before a reload, until it fails.
    pub async fn view(
        &self,
        canvas: HtmlCanvasElement,
        earlier: Option<Kept>,
        given: Bundle,
        ask: Rc<dyn Fn(Request)>,
    ) -> Result<()> {
        given.into_iter().for_each(|(path, bytes)| GIVEN.insert(path, bytes));
        let work = earlier.map(Kept::work).transpose()?.unwrap_or_default();
        let subject = work.recipe.enabled_steps().next_back().and_then(|last| last.effects().layers().last());
        let start = Start {
            view: View {
                flat: is_best_flat(&work.recipe),
                camera: Camera::home_for(subject),
                ..View::default()
            },
            recipe: work.recipe,
            path: work.path,
            window_size: USUAL_RESOLUTION,
            options: Options { extended_rle: true, ..Options::default() },
            ..Start::default()
        };
        let (opened, window) = async_channel::bounded(1);
        EventLoop::new().map_err(no_window)?.spawn_app(Forwarder {
            canvas: Some(canvas),
            opened,
            sender: self.0.clone(),
        });
        let window = window.recv().await.map_err(no_window)??;
        let mut app = App::open(Arc::new(window), start, Recovery::new(None)).await?;
        // The browser zooms the whole page.
        app.screen.context().options_mut(|options| options.zoom_with_keyboard = false);
        app.viewer.state.document.now.unsaved = work.unsaved;
        app.viewer.state.storing.page = Some(Page::new(ask));

        let outcome = self.serve(&mut app).await;
        let state = &mut app.viewer.state;
        state.cancel();
        state.storing.page.iter_mut().try_for_each(|page| page.keep(&state.document))?;
        outcome
    }

    async fn serve(&self, app: &mut App) -> Result<()> {
        loop {
            let wait = app.watch()?.saturating_duration_since(Instant::now());
            let sender = self.0.clone();
            let _alarm = Timeout::new(wait.as_millis() as u32, move || drop(sender.try_send(Message::Wake)));
            match self.1.recv().await.expect("it has a sender") {
                Message::Window(event) => app.handle(&event).await?,
                Message::Page(input) => take(app, input),
                Message::Wake => {}
            }
        }
    }
}

fn take(app: &mut App, input: Input) {
    let state = &mut app.viewer.state;
    match input {
        Input::Dropped(files) => state.attempt(|state| state.receive(&files)),
        Input::Picked(files) => app.viewer.take_picked(&files),
        Input::Restore(kept, given) => state.attempt(|state| state.restore(kept, &given)),
        Input::Link(code) => state.attempt(|state| state.open_link(&code)),
        Input::Paste(text) => app.screen.push(egui::Event::Paste(text.replace("\r\n", "\n"))),
        Input::Say(message) => state.say(message),
        Input::Hold => state.hold(),
        Input::Share => state.attempt(|state| state.share()),
    }
    app.pace.note_change();
}

struct Forwarder {
    canvas: Option<HtmlCanvasElement>,
    opened: Sender<Result<Window>>,
    sender: Sender<Message>,
}

impl ApplicationHandler for Forwarder {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.canvas.is_some() {
            // The page chooses which keys stay the browser's.
            let window =
                Window::default_attributes().with_canvas(self.canvas.take()).with_prevent_default(false);
            let _ = self.opened.try_send(events.create_window(window).map_err(no_window));
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, mut event: WindowEvent) {
        // egui cannot know that it is on a Mac, where Cmd does what Ctrl does elsewhere.
        if let WindowEvent::ModifiersChanged(modifiers) = &mut event
            && modifiers.state().super_key()
        {
            *modifiers = (modifiers.state() | ModifiersState::CONTROL).into();
        }
        let _ = self.sender.try_send(Message::Window(event));
    }
}
