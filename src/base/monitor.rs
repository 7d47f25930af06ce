//! Progress and cancellation, shared between threads.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::task::Poll;

use super::{Error, Result};

/// Watches long work from another thread. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Monitor(Arc<State>);

#[derive(Debug, Default)]
struct State {
    cancelled: AtomicBool,
    fraction_bits: AtomicU32,
    /// The start and length of the part that reports are about.
    part: parking_lot::Mutex<Option<[f64; 2]>>,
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

    /// The same. In a browser the work shares its thread with the page, which gets a turn here.
    pub(crate) async fn yield_now(&self) -> Result<()> {
        let mut is_due = cfg!(target_family = "wasm");
        let turn = std::future::poll_fn(|context| match std::mem::take(&mut is_due) {
            true => {
                context.waker().wake_by_ref();
                Poll::Pending
            }
            false => Poll::Ready(()),
        });
        turn.await;
        self.check()
    }

    pub(crate) fn report(&self, done: u32, total: u32) -> Result<()> {
        let [start, length] = self.0.part.lock().unwrap_or([0.0, 1.0]);
        let fraction = start + length * f64::from(done) / f64::from(total.max(1));
        self.0.fraction_bits.store((fraction as f32).to_bits(), Relaxed);
        self.check()
    }

    /// Runs work whose own reports cover only `part` of the `total` that reports are now about.
    pub(crate) async fn within<T>(&self, part: Range<u32>, total: u32, work: impl Future<Output = T>) -> T {
        let outer = *self.0.part.lock();
        let [start, length] = outer.unwrap_or([0.0, 1.0]);
        let each = length / f64::from(total.max(1));
        *self.0.part.lock() = Some([start + each * f64::from(part.start), each * part.len() as f64]);
        let outcome = work.await;
        *self.0.part.lock() = outer;
        outcome
    }
}
