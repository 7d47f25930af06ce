//! Work that goes on while the viewer draws: on another thread, or in a browser between the frames.

use std::sync::Arc;

use parking_lot::Mutex;
use web_time::Instant;

use crate::base::{Error, Monitor, Result};

/// What is known of a task while it runs. Clones share it.
#[derive(Clone)]
pub struct Progress {
    pub monitor: Monitor,
    pub started: Instant,
    label: Arc<Mutex<String>>,
}

impl Progress {
    /// What the task is doing now, in words for the user.
    pub fn label(&self) -> String {
        self.label.lock().clone()
    }

    pub fn set_label(&self, label: String) {
        *self.label.lock() = label;
    }
}

/// Work that can be watched and cancelled. Dropping it cancels the work and waits for it to stop.
pub struct Task<T> {
    /// The channel for the work's result. It is closed once the work has ended, even by a panic.
    outcome: async_channel::Receiver<Result<T>>,
    #[cfg(not(target_family = "wasm"))]
    thread: Option<std::thread::JoinHandle<()>>,
    progress: Progress,
}

impl<T: Send + 'static> Task<T> {
    pub fn start(work: impl AsyncFnOnce(Progress) -> Result<T> + Send + 'static) -> Self {
        let progress =
            Progress { monitor: Monitor::default(), label: Arc::default(), started: Instant::now() };
        let shared = progress.clone();
        let (sender, outcome) = async_channel::bounded(1);
        let run = async move || {
            let result = work(shared).await;
            // Sending fails only if the task has been dropped, and then nobody wants the result.
            let _ = sender.try_send(result);
        };
        #[cfg(target_family = "wasm")]
        wasm_bindgen_futures::spawn_local(crate::platform::slices::in_slices(run()));
        Self {
            outcome,
            #[cfg(not(target_family = "wasm"))]
            thread: Some(std::thread::spawn(move || pollster::block_on(run()))),
            progress,
        }
    }
}

impl<T> Task<T> {
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Whether the work has ended, so that [`Task::wait`] returns at once.
    pub fn is_finished(&self) -> bool {
        self.outcome.is_closed()
    }

    /// Waits for the work's result. A browser cannot wait, so there the work must have finished already.
    pub fn wait(mut self) -> Result<T> {
        self.join();
        self.outcome
            .try_recv()
            .unwrap_or_else(|_| Err(Error::system("the work stopped on an internal error")))
    }

    fn join(&mut self) {
        #[cfg(not(target_family = "wasm"))]
        if let Some(thread) = self.thread.take() {
            // A panic leaves the channel empty, which `wait` reports.
            let _ = thread.join();
        }
    }
}

impl<T> Drop for Task<T> {
    /// Stops the work, since a thread that outlived the device would crash its driver.
    fn drop(&mut self) {
        if !self.is_finished() {
            self.progress.monitor.cancel();
        }
        self.join();
    }
}
