//! Choosing where a command's kernels run.

use super::note;
use super::progress::with_progress;
use crate::base::{Cause, Error, Monitor, Result};
use crate::compute::{Backend, Gpu};
use crate::recipe::Recipe;
use crate::tuning;

// The value of `--backend`. Comments on these variants would be shown in the help, which has its own.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum BackendChoice {
    Auto,
    Gpu,
    Cpu,
}

/// Opens the backend that `--backend` names. `auto` passes over a software driver, which is slower than the CPU backend.
pub fn open_backend(choice: BackendChoice) -> Result<Backend> {
    if choice == BackendChoice::Cpu {
        return Ok(Backend::Cpu);
    }
    let is_auto = choice == BackendChoice::Auto;
    match Gpu::new() {
        Ok(gpu) if gpu.is_software() && is_auto => Ok(Backend::Cpu),
        Ok(gpu) => {
            if gpu.is_software() {
                let name = gpu.name();
                note(format_args!("note: {name} is a software driver, not a GPU; --backend cpu is faster"));
            }
            Ok(Backend::Gpu(tuning::with_saved_state(gpu)))
        }
        // An adapter that was named wrongly is the user's mistake, and not a reason to use the CPU.
        Err(error @ Error::Input(_)) => Err(error),
        Err(error) if is_auto => {
            note(format_args!("note: running on the CPU, since {error}"));
            Ok(Backend::Cpu)
        }
        Err(error) => Err(Error::system(format!("{error}, or use --backend cpu")).because(Cause::Gpu)),
    }
}

/// Opens the backend that `--backend` names, or another if that one cannot be trusted with this recipe.
pub fn open_checked_backend(choice: BackendChoice, recipe: &Recipe, monitor: &Monitor) -> Result<Backend> {
    match checked(&open_backend(choice)?, recipe, monitor) {
        Err(error @ Error::System(_)) if choice == BackendChoice::Auto => {
            note(format_args!("note: running on the CPU, since {error}"));
            Ok(Backend::Cpu)
        }
        outcome => outcome,
    }
}

/// The backend itself if it can be trusted with this recipe. If not, it prints a warning and gives another.
pub fn checked(backend: &Backend, recipe: &Recipe, monitor: &Monitor) -> Result<Backend> {
    let (backend, warning) =
        with_progress("checking the GPU".into(), monitor, || backend.checked_for(recipe, monitor))?;
    if let Some(warning) = warning {
        note(format_args!("warning: {warning}"));
    }
    Ok(backend)
}
