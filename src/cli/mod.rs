//! The `terrakiln` program's command line.
//!
//! This file has the list of commands. Each command has a file with its own arguments and its work. `run` and `view`
//! share their arguments, which `work` puts together from `recipe_args` and `flags`.

mod backend;
mod bench;
mod check;
mod flags;
mod ignored;
mod info;
mod ops;
mod outputs;
mod progress;
mod recipe_args;
mod run;
mod standard_output;
mod sweep;
mod tune;
#[cfg(feature = "viewer")]
mod view;
mod work;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::base::{Error, Monitor, Result};
use crate::platform::console::{note, print};

/// The exit status after bad input. It is the one that clap gives for a bad argument.
const BAD_INPUT_STATUS: u8 = 2;
/// The exit status after a failure of the machine, or an interruption.
const FAILURE_STATUS: u8 = 1;

const EXAMPLES: &str = "\
Examples:
  terrakiln                                   open the viewer
  terrakiln islands                           open it on a built-in example
  terrakiln run peaks -o height.tif -o view=peaks.png
  terrakiln run alpine -o unreal=alps
  terrakiln run village --size 2049 -o field:road=road.png -o sites=-
  terrakiln run crypt -o 'floor-{floor}.tmx'
  terrakiln run scrap-job -o level.json -o building.gif
  terrakiln run --size 4096 --step cells --step 'life steps=1000' --json
  terrakiln run --step dungeon --seeds 1..20 -o 'map-{seed}.json'";

/// Procedural terrain, automata, dungeons and asteroid levels, with the same bytes on every GPU and on the CPU.
#[derive(Parser)]
#[command(name = "terrakiln", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    // With no command, the arguments are those of `view`.
    #[command(flatten)]
    view: work::Work,
}

#[derive(Subcommand)]
enum Command {
    /// Opens the viewer, which writes its -o files on quitting
    View(work::Work),
    /// Runs a recipe with no window
    #[command(after_help = EXAMPLES)]
    Run(run::Arguments),
    /// Times each kernel on the GPU and on the CPU
    Bench(bench::Arguments),
    /// Runs every op on this adapter, and compares its bytes with the recorded ones
    Check(check::Arguments),
    /// Finds this adapter's fastest kernel shapes, and keeps them for later runs; no byte changes
    Tune(tune::Arguments),
    /// Lists the steps, with their parameters, defaults and ranges
    Ops(ops::Arguments),
    /// Lists the adapters, their limits and the largest grids that they hold
    Info,
    /// Prints a script that completes commands and options in a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that `arguments` give, the program's name first.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let CommandLine { command, view } = CommandLine::parse_from(arguments);
    crate::compute::gpu::guard::silence();
    let monitor = Monitor::default();
    cancel_on_interrupt(monitor.clone());
    let Err(error) = execute(command.unwrap_or(Command::View(view)), &monitor) else {
        return ExitCode::SUCCESS;
    };
    note(format_args!("error: {error}"));
    ExitCode::from(if matches!(error, Error::Input(_)) { BAD_INPUT_STATUS } else { FAILURE_STATUS })
}

fn execute(command: Command, monitor: &Monitor) -> Result<()> {
    match command {
        Command::Run(arguments) => run::run(&arguments, monitor),
        #[cfg(feature = "viewer")]
        Command::View(arguments) => view::view(&arguments, monitor),
        #[cfg(not(feature = "viewer"))]
        Command::View(_) => Err(Error::input("this build has no viewer: use `terrakiln run`")),
        Command::Bench(arguments) => bench::bench(&arguments, monitor),
        Command::Check(arguments) => check::check(&arguments, monitor),
        Command::Tune(arguments) => tune::tune(&arguments, monitor),
        Command::Ops(arguments) => print(ops::describe(&arguments)?),
        Command::Info => print(info::describe()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut CommandLine::command(), "terrakiln", &mut script);
            print(String::from_utf8_lossy(&script))
        }
    }
}

/// Makes the first Ctrl+C cancel the work, and the second end the program as soon as no output is half committed.
fn cancel_on_interrupt(monitor: Monitor) {
    // Without the handler Ctrl+C still stops the program, only less tidily.
    let _ = ctrlc::set_handler(move || {
        if monitor.check().is_ok() {
            monitor.cancel();
        } else {
            let _between_outputs = crate::base::COMMITTING.lock();
            std::process::exit(FAILURE_STATUS.into());
        }
    });
}

/// The names of the commands, as a list for a message.
fn command_names() -> String {
    Vec::from_iter(CommandLine::command().get_subcommands().map(clap::Command::get_name)).join(", ")
}
