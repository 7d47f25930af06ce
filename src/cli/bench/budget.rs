//! Sharing a limited time among pieces of work, and stopping a piece that overruns its share.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use web_time::Instant;

use crate::base::Monitor;

/// The time between two looks at the clock and at the user's monitor.
const TICK: Duration = Duration::from_millis(20);

/// A length of time that started when this was made.
#[derive(Clone, Copy)]
pub struct Budget {
    start: Instant,
    length: Duration,
}

impl Budget {
    pub fn new(length: Duration) -> Self {
        Self { start: Instant::now(), length }
    }

    pub fn spent(&self) -> Duration {
        self.start.elapsed()
    }

    pub fn left(&self) -> Duration {
        self.length.saturating_sub(self.spent())
    }

    /// A budget that starts now, with this fraction of what is left, and never more than all of it. Whatever it does not
    /// use is still left here.
    pub fn part(&self, fraction: f64) -> Self {
        Self::new(self.left().mul_f64(fraction.min(1.0)))
    }

    /// As [`Budget::part`], but at least `least` long if that much is left.
    pub fn part_at_least(&self, fraction: f64, least: Duration) -> Self {
        Self::new(self.part(fraction).length.max(least).min(self.left()))
    }

    /// Whether more than this fraction of the time has gone.
    pub fn is_past(&self, fraction: f64) -> bool {
        self.spent() > self.length.mul_f64(fraction)
    }

    /// Runs `work` with a monitor of its own, which is cancelled when the time is up or when `user`'s is.
    pub fn limit<T>(&self, user: &Monitor, work: impl FnOnce(&Monitor) -> T) -> T {
        let monitor = &Monitor::default();
        // Nothing is ever sent. Dropping `running`, even in a panic, tells the other thread that the work has ended.
        let (running, finished) = channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    if self.left().is_zero() || user.check().is_err() {
                        return monitor.cancel();
                    }
                }
            });
            let _running = running;
            work(monitor)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Work that ends only when it is cancelled.
    fn endless(monitor: &Monitor) {
        while monitor.check().is_ok() {
            std::thread::sleep(TICK);
        }
    }

    #[test]
    fn work_is_stopped_by_the_clock_without_cancelling_the_users_monitor() {
        let user = Monitor::default();
        Budget::new(TICK).limit(&user, endless);
        assert!(user.check().is_ok());
    }

    #[test]
    fn work_is_stopped_by_the_user_while_time_is_left() {
        let user = Monitor::default();
        user.cancel();
        let budget = Budget::new(Duration::from_secs(600));
        budget.limit(&user, endless);
        assert!(!budget.left().is_zero());
    }
}
