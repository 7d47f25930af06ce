//! The programs: the commands, the window and the page. Unlike the library, they may block and assume a disk.

#[cfg(any(feature = "cli", all(feature = "web", target_family = "wasm")))]
mod bench;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cli")]
mod console;
pub mod export;
#[cfg(all(test, feature = "cli"))]
mod shader_tests;
#[cfg(all(feature = "web", target_family = "wasm"))]
mod slices;
#[cfg(any(feature = "viewer", all(feature = "web", target_family = "wasm")))]
mod viewer;
#[cfg(all(feature = "web", target_family = "wasm"))]
pub mod web;
