//! Writing lines to standard output and standard error, with no panic if either is closed.

use std::fmt::Display;
use std::io::Write;

use crate::base::{Error, Result};
use crate::formats::Options;
use crate::formats::setting::Settable;
use crate::render::View;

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
pub fn with_flags(text: &str) -> String {
    let mut text = text.replace("the CPU backend", "--backend cpu");
    let of_files = Options::SETTINGS.iter().map(|setting| setting.name);
    let of_views = View::SETTINGS.iter().map(|setting| setting.name);
    for option in of_files.chain(of_views) {
        text = text.replace(&format!("the option `{option}`"), &format!("--{}", option.replace('_', "-")));
    }
    text
}
