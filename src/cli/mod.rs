//! The command line.

mod args;
mod info;
mod ops;
mod output;
mod progress;
mod report;
mod run;
#[cfg(feature = "viewer")]
mod view;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use crate::{Error, Monitor, Result};
use args::{Arguments, Command};

/// Runs the command that `arguments` give, the program's name first.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let Arguments { command, view } = Arguments::parse_from(arguments);
    crate::gpu::guard::hush();
    let monitor = &Monitor::default();
    let interrupted = monitor.clone();
    // Without the handler Ctrl+C still stops the program, only less tidily.
    let _ = ctrlc::set_handler(move || match interrupted.check() {
        Ok(()) => interrupted.cancel(),
        Err(_) => std::process::exit(1),
    });
    let outcome = match command.unwrap_or(Command::View(view)) {
        Command::Run(arguments) => run::run(&arguments, monitor),
        #[cfg(feature = "viewer")]
        Command::View(arguments) => view::view(&arguments, monitor),
        #[cfg(not(feature = "viewer"))]
        Command::View(_) => Err(Error::Input("this build has no viewer: use `terrakiln run`".into())),
        Command::Bench(arguments) => crate::bench::bench(&arguments, monitor),
        Command::Ops { op, markdown } => ops::describe(op.as_deref(), markdown).and_then(print),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(
                shell,
                &mut <Arguments as clap::CommandFactory>::command(),
                "terrakiln",
                &mut script,
            );
            print(String::from_utf8_lossy(&script))
        }
        Command::Info => print(info::describe()),
    };
    outcome.map_or_else(
        |error| {
            note(format_args!("error: {error}"));
            ExitCode::from(if matches!(error, Error::Input(_)) { 2 } else { 1 })
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Writes a line to stdout, where `println!` would panic on a closed pipe.
pub(crate) fn print(line: impl Display) -> Result<()> {
    let written = writeln!(std::io::stdout(), "{line}");
    written.map_err(|error| Error::System(format!("cannot write to standard output: {error}")))
}

/// Writes a line to stderr. If that fails there is nowhere left to say so.
pub(crate) fn note(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}
