//! The program: its commands and its window. Unlike the library, it may block and assume a disk.

mod bench;
pub mod cli;
mod console;
mod export;
#[cfg(test)]
mod shader_tests;
#[cfg(feature = "viewer")]
mod viewer;
