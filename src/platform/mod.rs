//! What terrakiln needs from the desktop or the browser in which it runs.

pub mod cache;
#[cfg(feature = "cli")]
pub mod console;
#[cfg(all(feature = "web", target_family = "wasm"))]
pub mod slices;

/// The folder in which terrakiln keeps this user's tuning, settings and recovery copies, if the system has one.
#[cfg(feature = "cli")]
pub fn state_folder() -> Option<std::path::PathBuf> {
    dirs::state_dir().or_else(dirs::data_local_dir).map(|folder| folder.join("terrakiln"))
}
