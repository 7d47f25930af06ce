//! The command line.

mod args;
mod backend;
mod bench;
mod check;
mod ignored;
mod info;
mod ops;
mod output;
mod progress;
mod run;
mod tune;
#[cfg(feature = "viewer")]
mod view;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

use crate::base::{Error, Monitor};
use crate::platform::console::{note, print};
use args::{Arguments, Command};

/// Runs the command that `arguments` give, the program's name first.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let Arguments { command, view } = Arguments::parse_from(arguments);
    crate::compute::gpu::guard::silence();
    let monitor = &Monitor::default();
    let interrupted = monitor.clone();
    // Without the handler Ctrl+C still stops the program, only less tidily.
    let _ = ctrlc::set_handler(move || match interrupted.check() {
        Ok(()) => interrupted.cancel(),
        Err(_) => {
            let _between_outputs = crate::base::COMMITTING.lock();
            std::process::exit(1)
        }
    });
    let outcome = match command.unwrap_or(Command::View(view)) {
        Command::Run(arguments) => run::run(&arguments, monitor),
        #[cfg(feature = "viewer")]
        Command::View(arguments) => view::view(&arguments, monitor),
        #[cfg(not(feature = "viewer"))]
        Command::View(_) => Err(Error::input("this build has no viewer: use `terrakiln run`")),
        Command::Bench(arguments) => bench::bench(&arguments, monitor),
        Command::Check(arguments) => check::check(&arguments, monitor),
        Command::Tune(arguments) => tune::tune(&arguments, monitor),
        Command::Ops { op, json: true, .. } => ops::json(op.as_deref()).and_then(print),
        Command::Ops { op, markdown, .. } => ops::describe(op.as_deref(), markdown).and_then(print),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            let mut command = <Arguments as clap::CommandFactory>::command();
            clap_complete::generate(shell, &mut command, "terrakiln", &mut script);
            print(String::from_utf8_lossy(&script))
        }
        Command::Info => print(info::describe()),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    note(format_args!("error: {error}"));
    ExitCode::from(if matches!(error, Error::Input(_)) { 2 } else { 1 })
}
