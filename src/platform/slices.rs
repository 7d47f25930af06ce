//! Sharing a browser's one thread between long work and the page.
//!
//! A future that yields is polled again before the browser draws or takes input. Only a timer gives the page a turn,
//! and a timer is slow, so one is waited for only after each slice of work.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::ready;
use std::time::Duration;

use gloo_timers::future::TimeoutFuture;
use web_time::Instant;

/// How long work may run before the page has a turn. A timer can take 4 ms, so this loses a tenth of the time at most.
const SLICE: Duration = Duration::from_millis(40);

/// Runs `work`, and lets the page draw and take input whenever the work yields after a [`SLICE`] of time.
pub async fn in_slices<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    let mut time_used = Duration::ZERO;
    let mut pause: Option<TimeoutFuture> = None;
    poll_fn(|context| {
        if time_used > SLICE {
            let timer = pause.get_or_insert_with(|| TimeoutFuture::new(0));
            ready!(Pin::new(timer).poll(context));
            pause = None;
            time_used = Duration::ZERO;
        }
        let start = Instant::now();
        let outcome = work.as_mut().poll(context);
        time_used += start.elapsed();
        outcome
    })
    .await
}
