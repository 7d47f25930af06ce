//! The window. A key press appends a step to the recipe, so all that is seen can be replayed.
//!
//! `state` is the work and what can be done to it, `tools` act on that, `ui` lays both out, and `window` is winit.

mod state;
#[cfg(test)]
mod tests;
mod tools;
mod ui;
mod widgets;
mod window;

pub use state::{Start, is_best_flat, with_best_options};
#[cfg(not(target_family = "wasm"))]
pub use window::desktop::{Closed, run};
#[cfg(test)]
pub use window::painter::Painter;
#[cfg(target_family = "wasm")]
pub use {
    state::page::{Bundle, Kept, Request},
    window::browser::{Inbox, Input},
};
