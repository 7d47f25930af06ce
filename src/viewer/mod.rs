//! The interactive viewer. Every key press and stroke is recorded as a step of the recipe, so all that is seen can be
//! saved and run again.
//!
//! Each module imports only those above it:
//!
//! | module | job |
//! |---|---|
//! | `state` | the recipe, the world on screen, and every way in which they change |
//! | `widgets` | the controls that the tools and the panel share |
//! | `tools` | what the keys and the mouse do in the scene |
//! | `ui` | the panel, menus and dialogs, laid out with egui |
//! | `window` | the surface and winit's event loop, on a desktop or in a browser |

mod state;
#[cfg(test)]
mod tests;
mod tools;
mod ui;
mod widgets;
mod window;

#[cfg(test)]
pub use window::painter::Painter;
#[cfg(target_family = "wasm")]
pub use {
    state::page::{Bundle, Consent, Kept, Request, Side},
    window::browser::{Inbox, Input},
};
#[cfg(not(target_family = "wasm"))]
pub use {
    state::start::{Closed, Start, is_best_flat, with_best_options},
    window::desktop::run,
};
