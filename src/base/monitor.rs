//! Progress and cancellation. Long work reports how far it has got to a [`Monitor`], and another thread may
//! read that, or ask the work to stop.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::task::{Context, Poll, Waker};

use super::{Error, Result};

/// Watches long work from another thread. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Monitor(Arc<State>);

/// What the clones of a [`Monitor`] share.
#[derive(Debug, Default)]
struct State {
    cancelled: AtomicBool,
    /// The bits of the `f32` that [`Monitor::fraction`] returns.
    fraction_bits: AtomicU32,
    /// The part of the running step that reports are now about.
    part: parking_lot::Mutex<Part>,
}

/// A stretch of a step's work, in fractions of the whole step. The default is the whole.
#[derive(Clone, Copy, Debug)]
struct Part {
    start: f64,
    length: f64,
}

impl Default for Part {
    fn default() -> Self {
        Self { start: 0.0, length: 1.0 }
    }
}

/// Runs `work` to its end at once. It must wait for nothing but [`Monitor::yield_now`], whose pauses are skipped.
pub(crate) fn without_pausing<T>(work: impl Future<Output = T>) -> T {
    let mut work = std::pin::pin!(work);
    loop {
        if let Poll::Ready(outcome) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return outcome;
        }
    }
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

    /// Returns [`Error::Cancelled`] if the work has been cancelled.
    pub(crate) fn check(&self) -> Result<()> {
        if self.0.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Checks for cancellation, as [`Monitor::check`] does. In a browser, where the work shares its thread with the
    /// page, it first lets the page have a turn.
    pub(crate) async fn yield_now(&self) -> Result<()> {
        let mut must_yield = cfg!(target_family = "wasm");
        let page_turn = std::future::poll_fn(|context| {
            if !must_yield {
                return Poll::Ready(());
            }
            must_yield = false;
            context.waker().wake_by_ref();
            Poll::Pending
        });
        page_turn.await;
        self.check()
    }

    /// Records that `done` of `total` units of work are finished, and checks for cancellation.
    pub(crate) fn report(&self, done: u32, total: u32) -> Result<()> {
        let Part { start, length } = *self.0.part.lock();
        let fraction = start + length * f64::from(done) / f64::from(total.max(1));
        self.0.fraction_bits.store((fraction as f32).to_bits(), Relaxed);
        self.check()
    }

    /// Runs `work` as the units `part` of a job of `total` units. While it runs, its own reports from 0 to 1
    /// are scaled into that range. Calls may be nested.
    pub(crate) async fn within<T>(&self, part: Range<u32>, total: u32, work: impl Future<Output = T>) -> T {
        let outer = *self.0.part.lock();
        let unit = outer.length / f64::from(total.max(1));
        let start = outer.start + unit * f64::from(part.start);
        *self.0.part.lock() = Part { start, length: unit * part.len() as f64 };
        let outcome = work.await;
        *self.0.part.lock() = outer;
        outcome
    }
}
