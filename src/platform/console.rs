//! Standard output and standard error.

use std::fmt::Display;
use std::io::Write;

use crate::base::{Error, Result};

/// Writes a line to stdout, where `println!` would panic on a closed pipe.
pub fn print(line: impl Display) -> Result<()> {
    let written = writeln!(std::io::stdout(), "{line}");
    written.map_err(|error| Error::system(format!("cannot write to standard output: {error}")))
}

/// Writes a line to stderr. If that fails there is nowhere left to say so.
pub fn note(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{}", with_flags(&line.to_string()));
}

/// The library names an option in words that suit any caller. Here it is a flag.
fn with_flags(text: &str) -> String {
    let mut text = text.replace("the CPU backend", "--backend cpu");
    for option in ["crop", "engine_size", "floor", "mesh", "mesh_error", "mesh_objects", "tile_ids", "tiles"]
    {
        text = text.replace(&format!("the option `{option}`"), &format!("--{}", option.replace('_', "-")));
    }
    text
}
