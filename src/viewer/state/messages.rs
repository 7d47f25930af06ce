//! The message under the scene. There is one at a time, and a new one replaces it.

use web_time::Instant;

use super::page::{Page, Request};
use crate::base::Warning;
use crate::world::World;

/// Text for the user to read.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub text: String,
    /// When the text was first shown.
    pub since: Instant,
}

/// Holds the message that is being shown.
pub struct Messages {
    current: Option<Message>,
    /// In a browser, the page, which passes each message on to a screen reader.
    page: Option<Page>,
}

impl Messages {
    pub(super) fn new(page: Option<Page>) -> Self {
        Self { current: None, page }
    }

    pub fn current(&self) -> Option<&Message> {
        self.current.as_ref()
    }

    pub fn clear(&mut self) {
        self.current = None;
    }

    /// Shows `text` in place of the current message.
    pub(super) fn say(&mut self, text: String) {
        if let Some(page) = &self.page {
            page.ask(Request::Announce(&text));
        }
        self.current = Some(Message { text, since: Instant::now() });
    }

    /// Shows `line` below the current message, or alone if there is none.
    #[cfg(target_family = "wasm")]
    pub(super) fn add_line(&mut self, line: String) {
        match self.current.take() {
            Some(earlier) => self.say(format!("{}\n{line}", earlier.text)),
            None => self.say(line),
        }
    }

    /// Shows the first of a world's warnings that is not among those `known`.
    pub(super) fn warn_of_new(&mut self, world: &World, known: &[Warning]) {
        if let Some(warning) = world.state.warnings().iter().find(|warning| !known.contains(warning)) {
            self.say(format!("Warning: {warning}"));
        }
    }
}
