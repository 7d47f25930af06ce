//! The commands, the window, the page, and the exports that they share with the library. They may block and assume a disk.

#[cfg(any(feature = "cli", all(feature = "web", target_family = "wasm")))]
mod bench;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cli")]
mod console;
pub mod export;
#[cfg(all(test, feature = "cli"))]
mod random_recipes;
#[cfg(any(feature = "cli", all(feature = "web", target_family = "wasm")))]
mod recorded;
#[cfg(all(test, feature = "cli"))]
mod shader_tests;
#[cfg(all(feature = "web", target_family = "wasm"))]
mod slices;
#[cfg(feature = "cli")]
mod tuning;
#[cfg(any(feature = "viewer", all(feature = "web", target_family = "wasm")))]
mod viewer;
#[cfg(all(feature = "web", target_family = "wasm"))]
pub mod web;

/// Where the program keeps what it remembers for this user.
#[cfg(feature = "cli")]
fn state_folder() -> Option<std::path::PathBuf> {
    dirs::state_dir().or_else(dirs::data_local_dir).map(|folder| folder.join("terrakiln"))
}
