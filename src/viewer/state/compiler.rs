//! Compiling, on other threads, the shaders that a frame has found missing.

use super::task::Task;
use crate::base::Result;
use crate::compute::gpu::device::deferring::Deferring;

/// The compiling that the scene, or the cells' next generations, are waiting for.
#[derive(Default)]
pub struct Compiler {
    task: Option<Task<()>>,
}

impl Compiler {
    /// Makes this thread defer its compiling, until the result is given to [`Compiler::finish`]. A browser compiles
    /// in a process of its own, and does not defer.
    pub fn defer() -> Option<Deferring> {
        cfg!(not(target_family = "wasm")).then(Deferring::start)
    }

    /// Starts to compile what was missed while deferring, and returns whether there was anything.
    pub fn finish(&mut self, deferring: Option<Deferring>) -> bool {
        let Some(deferred) = deferring.and_then(Deferring::finish) else { return false };
        self.task = Some(Task::start(async move |_| {
            deferred.compile();
            Ok(())
        }));
        true
    }

    /// Whether compiling has been started, and [`Compiler::poll`] has not yet seen it end.
    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    /// Returns whether the compiling has ended since the last call.
    pub fn poll(&mut self) -> Result<bool> {
        let Some(task) = self.task.take_if(|task| task.is_finished()) else { return Ok(false) };
        task.wait()?;
        Ok(true)
    }
}
