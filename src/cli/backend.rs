//! Choosing where a command's kernels run.

use super::note;
use crate::base::{Cause, Error, Result};
use crate::compute::{Backend, Gpu};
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
            Ok(Backend::Gpu(tuning::with_saved_shapes(gpu)))
        }
        Err(error) if is_auto => {
            note(format_args!("note: running on the CPU, since {error}"));
            Ok(Backend::Cpu)
        }
        Err(error) => Err(Error::system(format!("{error}, or use --backend cpu")).because(Cause::Gpu)),
    }
}
