//! The product as its users meet it: the command, its files, the library and the window.

mod bad_input;
mod bench;
mod command;
mod corrections;
mod dungeons;
mod elevation;
mod engines;
#[cfg(target_os = "linux")]
mod faults;
mod files;
mod heightmaps;
mod level_checker;
mod levels;
mod mangled;
#[cfg(target_os = "linux")]
mod manners;
#[cfg(unix)]
mod nothing_lost;
mod patterns;
mod recipes;
mod support;
mod terrain;
mod tiled_maps;
#[cfg(target_os = "linux")]
mod window;
