//! Work on another thread, which can be watched and cancelled.

use std::sync::Arc;
use std::thread::JoinHandle;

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

pub struct Task<T> {
    thread: Option<JoinHandle<Result<T>>>,
    pub progress: Progress,
}

impl<T: Send + 'static> Task<T> {
    pub fn start(work: impl AsyncFnOnce(Progress) -> Result<T> + Send + 'static) -> Self {
        let progress =
            Progress { monitor: Monitor::default(), label: Arc::default(), started: Instant::now() };
        let shared = progress.clone();
        Self { thread: Some(std::thread::spawn(move || pollster::block_on(work(shared)))), progress }
    }

    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    pub fn wait(mut self) -> Result<T> {
        let joined = self.thread.take().and_then(|thread| thread.join().ok());
        joined.unwrap_or_else(|| Err(Error::System("the work stopped on an internal error".into())))
    }
}

impl<T> Drop for Task<T> {
    /// A thread that outlived the device would crash its driver.
    fn drop(&mut self) {
        if let Some(thread) = self.thread.take() {
            self.progress.monitor.cancel();
            let _ = thread.join();
        }
    }
}
