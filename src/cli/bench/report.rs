//! The contents of the file that `terrakiln bench --report` writes. The fields here are the keys of its JSON.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use super::machine::{describe_adapter, describe_machine};
use crate::base::{Files, Monitor, Result};
use crate::bench::Results;
use crate::compute::Gpu;
use crate::tuning::search::Search;

/// All that has been found out about one adapter.
#[derive(Serialize)]
pub struct Report {
    /// The program's version.
    terrakiln: &'static str,
    /// Whether the program has debug assertions, which make its figures worse.
    debug_build: bool,
    /// The work that was under way when the file was last written. It is `None` in a finished report, and otherwise
    /// names what was interrupted, or what crashed or hung the driver.
    pub stopped_in: Option<String>,
    /// The time that has been taken, and the most that may be.
    pub seconds: f64,
    time_limit: u64,
    /// Each wrong result and each error.
    pub failures: Vec<Remark>,
    /// Each piece of work that was skipped or cut short.
    pub left_out: Vec<Remark>,
    machine: Value,
    adapter: Option<Value>,
    pub checks: Vec<Check>,
    pub tuning: Vec<Search<'static>>,
    /// The figures, which are taken with the best shapes in `tuning`.
    pub benchmark: Results,
}

/// Why a piece of work failed, or was left out.
#[derive(Serialize)]
pub struct Remark {
    work: String,
    why: String,
}

/// The outcome of one recorded run.
#[derive(Serialize)]
pub struct Check {
    /// The arguments of `terrakiln run`.
    pub run: String,
    pub agrees: bool,
    /// The time that it took, with that of compiling the shaders that it was the first to use.
    pub seconds: f64,
}

impl Report {
    /// A report that describes the machine, and has no findings yet.
    pub fn new(gpu: Option<&Gpu>, time_limit: Duration) -> Self {
        Self {
            terrakiln: env!("CARGO_PKG_VERSION"),
            debug_build: cfg!(debug_assertions),
            stopped_in: None,
            seconds: 0.0,
            time_limit: time_limit.as_secs(),
            failures: Vec::new(),
            left_out: Vec::new(),
            machine: describe_machine(),
            adapter: gpu.map(describe_adapter),
            checks: Vec::new(),
            tuning: Vec::new(),
            benchmark: Results::new(gpu),
        }
    }

    /// Writes the file, even after Ctrl+C.
    pub fn save(&self, path: &Path) -> Result<()> {
        let text = serde_json::to_string_pretty(self).expect("plain data");
        Files::default().write(path, &Monitor::default(), |out| writeln!(out, "{text}"))
    }
}

impl Remark {
    pub fn new(work: &str, why: impl Display) -> Self {
        let home = std::env::home_dir().unwrap_or_default();
        Self { work: work.into(), why: without_paths(&why.to_string(), &home) }
    }
}

/// A message with `PATH` in place of each absolute path. A driver's messages may name the files that it compiled, in a
/// folder that has the user's name.
fn without_paths(message: &str, home: &Path) -> String {
    // The home folder goes first, since its name may have spaces.
    let message = match home.to_str() {
        Some(folder) if home.parent().is_some() => message.replace(folder, "/home"),
        _ => message.into(),
    };
    let ends_word = |mark: char| mark.is_whitespace() || "\"'`()=".contains(mark);
    let mut result = String::new();
    for piece in message.split_inclusive(ends_word) {
        let word = piece.trim_end_matches(ends_word);
        let is_path =
            (word.starts_with('/') && word.len() > 1) || word.contains(":\\") || word.contains(":/");
        result += if is_path { "PATH" } else { word };
        result += &piece[word.len()..];
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_loses_its_paths_and_nothing_else() {
        let message =
            "cannot open '/Users/Ann Lee/cache/a.metal' or D:\\ann\\b.hlsl\n(/tmp/ann-1) at 3 GB/s, 1 / 2";
        let expected = "cannot open 'PATH' or PATH\n(PATH) at 3 GB/s, 1 / 2";
        assert_eq!(without_paths(message, Path::new("/Users/Ann Lee")), expected);
        assert_eq!(without_paths("3 GB/s", Path::new("/")), "3 GB/s");
    }
}
