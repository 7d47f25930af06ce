//! Work that goes on while the viewer draws: on another thread, or in a browser between the frames.

use std::sync::Arc;

use parking_lot::Mutex;
use web_time::Instant;

use crate::base::{Error, Monitor, Result};

/// What is known of a task while it runs. Clones share it.
#[derive(Clone)]
pub struct Progress {
    pub monitor: Monitor,
    pub label: Arc<Mutex<String>>,
    pub started: Instant,
}

/// Work that can be watched and cancelled.
pub struct Task<T> {
    /// Closed once the work has ended, however it did.
    outcome: async_channel::Receiver<Result<T>>,
    #[cfg(not(target_family = "wasm"))]
    thread: Option<std::thread::JoinHandle<()>>,
    pub progress: Progress,
}

impl<T: Send + 'static> Task<T> {
    pub fn start(work: impl AsyncFnOnce(Progress) -> Result<T> + Send + 'static) -> Self {
        let progress =
            Progress { monitor: Monitor::default(), label: Arc::default(), started: Instant::now() };
        let shared = progress.clone();
        let (sender, outcome) = async_channel::bounded(1);
        let run = async move || drop(sender.try_send(work(shared).await));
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
    pub fn is_finished(&self) -> bool {
        self.outcome.is_closed()
    }

    /// A browser cannot wait, so there it must have finished.
    pub fn wait(mut self) -> Result<T> {
        self.join();
        self.outcome
            .try_recv()
            .unwrap_or_else(|_| Err(Error::system("the work stopped on an internal error")))
    }

    fn join(&mut self) {
        #[cfg(not(target_family = "wasm"))]
        self.thread.take().into_iter().for_each(|thread| drop(thread.join()));
    }
}

impl<T> Drop for Task<T> {
    /// A thread that outlived the device would crash its driver.
    fn drop(&mut self) {
        if !self.is_finished() {
            self.progress.monitor.cancel();
        }
        self.join();
    }
}
