//! Sharing a browser's one thread between long work and the page.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::ready;
use std::time::Duration;

use gloo_timers::future::TimeoutFuture;
use web_time::Instant;

/// A timer can take 4 ms, so this loses a tenth at most.
const SLICE: Duration = Duration::from_millis(40);

/// Runs `work`, and lets the page draw and take input whenever it yields after a slice of time.
pub async fn in_slices<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    let mut busy = Duration::ZERO;
    let mut rest: Option<TimeoutFuture> = None;
    poll_fn(|context| {
        if busy > SLICE {
            ready!(Pin::new(rest.get_or_insert_with(|| TimeoutFuture::new(0))).poll(context));
            rest = None;
            busy = Duration::ZERO;
        }
        let start = Instant::now();
        let outcome = work.as_mut().poll(context);
        busy += start.elapsed();
        outcome
    })
    .await
}
