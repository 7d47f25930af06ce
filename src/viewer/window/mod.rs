//! The viewer on its surface, and the event loop that drives it on a desktop or in a browser.

mod app;
#[cfg(target_family = "wasm")]
pub mod browser;
#[cfg(not(target_family = "wasm"))]
pub mod desktop;
mod keyboard;
mod pace;
pub mod painter;
mod screen;
