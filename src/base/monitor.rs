//! Progress and cancellation, shared between threads.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use super::{Error, Result};

/// Watches long work from another thread. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Monitor(Arc<State>);

#[derive(Debug, Default)]
struct State {
    cancelled: AtomicBool,
    fraction_bits: AtomicU32,
    /// The start and length of the part that reports are about.
    part: parking_lot::Mutex<Option<[f32; 2]>>,
}

impl Monitor {
    /// Makes the watched work stop soon with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// How much of the running step is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.0.fraction_bits.load(Relaxed))
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.0.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn report(&self, done: u32, total: u32) -> Result<()> {
        let [start, length] = self.0.part.lock().unwrap_or([0.0, 1.0]);
        self.0.fraction_bits.store((start + length * done as f32 / total.max(1) as f32).to_bits(), Relaxed);
        self.check()
    }

    /// Runs work whose own reports cover only `part` of a step's `total`.
    pub(crate) async fn within<T>(&self, part: Range<u32>, total: u32, work: impl Future<Output = T>) -> T {
        *self.0.part.lock() = Some([part.start as f32, part.len() as f32].map(|count| count / total as f32));
        let outcome = work.await;
        *self.0.part.lock() = None;
        outcome
    }
}
