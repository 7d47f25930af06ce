//! The progress bar.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use web_time::Instant;

use crate::base::Monitor;

/// Only work that turns out to be long gets a bar.
const DELAY: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);
const LENGTH: u64 = 1000;

/// The share that is done, with the digits that it takes to move, and the time left at the pace so far.
fn figures(fraction: f32, elapsed: Duration) -> String {
    let percent = 100.0 * f64::from(fraction);
    match Duration::try_from_secs_f64(elapsed.as_secs_f64() * (100.0 - percent) / percent) {
        Ok(left) => {
            let digits = (1.0 - percent.log10().floor()).clamp(0.0, 7.0) as usize;
            format!("{percent:.digits$}%, {} left", HumanDuration(left))
        }
        Err(_) => format!("{} so far", HumanDuration(elapsed)),
    }
}

/// Runs `work`, showing the monitor's fraction if stderr is a terminal.
pub fn with_progress<T>(label: String, monitor: &Monitor, work: impl FnOnce() -> T) -> T {
    // The work reports a cancellation itself.
    let _ = monitor.report(0, 1);
    if !std::io::IsTerminal::is_terminal(&std::io::stderr()) {
        return work();
    }
    let start = Instant::now();
    let (running, finished) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let waits = |time| finished.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if waits(DELAY) {
                let style = ProgressStyle::with_template("{prefix} {wide_bar} {msg}").expect("valid");
                let bar = ProgressBar::new(LENGTH).with_style(style).with_prefix(label);
                while waits(TICK) {
                    bar.set_message(figures(monitor.fraction(), start.elapsed()));
                    bar.set_position((monitor.fraction() * LENGTH as f32) as u64);
                }
                bar.finish_and_clear();
            }
        });
        let _running = running;
        work()
    })
}
