//! The event loop in a browser, where nothing may block. The window's events and the page's go into one queue, and one
//! `async` task takes them in turn, so that handling one can wait for the GPU.

use std::rc::Rc;
use std::sync::Arc;

use async_channel::{Receiver, Sender};
use gloo_timers::callback::Timeout;
use web_time::Instant;
use wgpu::web_sys::HtmlCanvasElement;
use winit::application::ApplicationHandler;
use winit::event::{DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::ModifiersState;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowId};

use super::app::App;
use super::screen::no_window;
use crate::base::{PAGE_FILES, Result};
use crate::export::DEFAULT_RESOLUTION;
use crate::render::{Camera, View};
use crate::viewer::state::document::Work;
use crate::viewer::state::page::{Bundle, Consent, Kept, Page, Request};
use crate::viewer::state::recovery::Recovery;
use crate::viewer::state::start::{Start, is_best_flat};
use crate::viewer::state::{browser, given};
use crate::viewer::ui::style::Pointer;

/// What the page tells the viewer.
pub enum Input {
    /// Files that were dropped.
    Dropped(Bundle),
    /// Files that the picker gave.
    Picked(Bundle),
    /// Work from an earlier visit, and the files that were given then.
    Restore(Kept, Bundle),
    /// Work from an entry of the browser's history.
    Revisit(Kept),
    /// The end of a link that was followed.
    Link(String, Consent),
    /// The screen is worked with a finger.
    Touch,
    /// A phone's keyboard has erased so many characters before the cursor, and then typed this text.
    Type(usize, String),
    /// A phone's keyboard has had its Enter key pressed.
    Enter,
    /// Text that was pasted.
    Paste(String),
    /// A message to show.
    Say(String),
    /// The recipe is not to run until it is changed.
    Hold,
    /// The user wants a link.
    Share,
}

/// An entry in the viewer's queue.
enum Message {
    Window(WindowEvent),
    Page(Input),
    /// The time has come at which the app asked to be woken.
    Wake,
}

/// The queue by which a page reaches its viewer. Inputs can be sent before the viewer has started.
pub struct Inbox {
    sender: Sender<Message>,
    receiver: Receiver<Message>,
}

impl Default for Inbox {
    fn default() -> Self {
        let (sender, receiver) = async_channel::unbounded();
        Self { sender, receiver }
    }
}

impl Inbox {
    /// Queues an input, which the viewer takes after those that were sent before it.
    pub fn send(&self, input: Input) {
        let _ = self.sender.try_send(Message::Page(input));
    }

    /// Runs the viewer on a canvas until it fails. It starts from the work and the files that this tab had before a
    /// reload, and calls `answer` with each of its requests to the page.
    pub async fn view(
        &self,
        canvas: HtmlCanvasElement,
        earlier: Option<Kept>,
        files: Bundle,
        answer: Rc<dyn Fn(Request)>,
    ) -> Result<()> {
        for (path, bytes) in files {
            PAGE_FILES.insert(path, bytes);
        }
        let work = match earlier {
            Some(kept) => kept.into_work()?,
            None => Work::default(),
        };
        let is_unsaved = work.unsaved;
        let window = Arc::new(self.open_window(canvas).await?);
        let mut app =
            App::open(window, start_with(work), Recovery::new(None), Some(Page::new(answer))).await?;
        // The browser zooms the whole page by itself.
        app.screen.context().options_mut(|options| options.zoom_with_keyboard = false);
        if is_unsaved {
            browser::mark_unsaved(&mut app.viewer.state);
        }
        let outcome = self.serve(&mut app).await;
        browser::shut_down(&mut app.viewer.state)?;
        outcome
    }

    /// Starts winit's event loop on a canvas, with its events going into the queue.
    async fn open_window(&self, canvas: HtmlCanvasElement) -> Result<Window> {
        let (opened, window) = async_channel::bounded(1);
        let forwarder = Forwarder { canvas: Some(canvas), opened, sender: self.sender.clone() };
        EventLoop::new().map_err(no_window)?.spawn_app(forwarder);
        window.recv().await.map_err(no_window)?
    }

    /// Takes messages from the queue until the app fails.
    async fn serve(&self, app: &mut App) -> Result<()> {
        loop {
            let wait = app.watch()?.saturating_duration_since(Instant::now());
            let sender = self.sender.clone();
            // The timer is cancelled when it is dropped, at the end of this turn.
            let _timer = Timeout::new(wait.as_millis() as u32, move || {
                let _ = sender.try_send(Message::Wake);
            });
            match self.receiver.recv().await.expect("the inbox holds a sender") {
                // A phone's keys go to a field of the page, which takes the focus from the canvas while a box is typed in.
                Message::Window(WindowEvent::Focused(false)) if app.screen.context().text_edit_focused() => {}
                Message::Window(event) => app.handle(&event).await?,
                Message::Page(input) => {
                    let outcome = handle_input(app, input);
                    app.viewer.state.report(outcome);
                    app.pace.note_change();
                }
                Message::Wake => {}
            }
        }
    }
}

/// The start that shows some work from the point of view that suits its last step.
fn start_with(work: Work) -> Start {
    let layer = work.recipe.enabled_steps().next_back().and_then(|last| last.effects().layers().last());
    Start {
        view: View { flat: is_best_flat(&work.recipe), camera: Camera::home_for(layer), ..View::default() },
        recipe: work.recipe,
        path: work.path,
        window_size: DEFAULT_RESOLUTION,
        ..Start::default()
    }
}

/// Does what the page asks. An error is a message for the user.
fn handle_input(app: &mut App, input: Input) -> Result<()> {
    let state = &mut app.viewer.state;
    match input {
        Input::Dropped(files) => given::receive(state, &files)?,
        Input::Picked(files) => app.viewer.take_picked(&files)?,
        Input::Restore(kept, files) => browser::restore(state, kept, &files)?,
        Input::Revisit(kept) => {
            browser::revisit(state, kept)?;
            if state.recipe().steps().is_empty() {
                app.viewer.open_gallery();
            }
        }
        Input::Link(code, consent) => browser::open_link(state, &code, consent)?,
        Input::Touch => app.viewer.pointer = Pointer::Finger,
        Input::Type(erased, text) => {
            for _ in 0..erased {
                app.screen.press(egui::Key::Backspace);
            }
            app.screen.push(egui::Event::Text(text));
        }
        Input::Enter => app.screen.press(egui::Key::Enter),
        Input::Paste(text) => app.screen.push(egui::Event::Paste(text.replace("\r\n", "\n"))),
        Input::Say(message) => state.say(message),
        Input::Hold => browser::hold(state),
        Input::Share => browser::share(state)?,
    }
    Ok(())
}

/// Receives winit's events, and puts them in the queue.
struct Forwarder {
    /// The canvas, until it has been made into a window.
    canvas: Option<HtmlCanvasElement>,
    /// Where that window is sent.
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
        // winit gives each finger a device of its own, and egui sees a pinch only among the fingers of one device.
        if let WindowEvent::Touch(touch) = &mut event {
            touch.device_id = DeviceId::dummy();
        }
        let _ = self.sender.try_send(Message::Window(event));
    }
}
