//! The product as its users meet it: the command, its files, the library and the window.

mod bad_input;
mod bench;
mod command;
mod dungeons;
mod files;
mod recipes;
mod support;
#[cfg(target_os = "linux")]
mod window;
