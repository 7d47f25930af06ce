//! Writing lines to standard output and standard error, with no panic if either is closed.

use std::fmt::Display;
use std::io::Write;

use crate::base::{Error, Result};

/// The options that the library's messages may name, each of which is also a flag of the command line.
const OPTIONS_WITH_FLAGS: [&str; 8] =
    ["crop", "engine_size", "floor", "mesh", "mesh_error", "mesh_objects", "tile_ids", "tiles"];

/// Writes a line to stdout, where `println!` would panic on a closed pipe.
pub fn print(line: impl Display) -> Result<()> {
    let written = writeln!(std::io::stdout(), "{line}");
    written.map_err(|error| Error::system(format!("cannot write to standard output: {error}")))
}

/// Writes a line to stderr, with options named as flags. A failure is ignored, since there is nowhere left to report it.
pub fn note(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{}", with_flags(&line.to_string()));
}

/// A message reworded for the command line. The library names an option in words that suit any caller, and here
/// ``the option `mesh_error` `` becomes `--mesh-error`.
fn with_flags(text: &str) -> String {
    let mut text = text.replace("the CPU backend", "--backend cpu");
    for option in OPTIONS_WITH_FLAGS {
        text = text.replace(&format!("the option `{option}`"), &format!("--{}", option.replace('_', "-")));
    }
    text
}
