//! The progress bar, which is drawn on standard error by a thread of its own while the work runs.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use web_time::Instant;

use crate::base::Monitor;

/// How long work runs before it gets a bar, so that short work shows none.
const DELAY: Duration = Duration::from_millis(400);
/// The time between redrawings of the bar.
const TICK: Duration = Duration::from_millis(100);
/// The number of steps in a full bar, which is more than a terminal has columns.
const BAR_STEPS: u64 = 1000;

/// The text beside the bar: the percentage that is done, and the time left at the pace so far. Before anything is done,
/// it is the time taken.
fn figures(fraction: f32, elapsed: Duration) -> String {
    let percent = 100.0 * f64::from(fraction);
    match Duration::try_from_secs_f64(elapsed.as_secs_f64() * (100.0 - percent) / percent) {
        Ok(left) => {
            // A small percentage gets more decimals, so that it is seen to move.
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
    // Nothing is ever sent. Dropping `running`, even in a panic, tells the bar's thread that the work has ended.
    let (running, finished) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let is_running_after = |time| finished.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if is_running_after(DELAY) {
                let style =
                    ProgressStyle::with_template("{prefix} {wide_bar} {msg}").expect("the template is valid");
                let bar = ProgressBar::new(BAR_STEPS).with_style(style).with_prefix(label);
                while is_running_after(TICK) {
                    bar.set_message(figures(monitor.fraction(), start.elapsed()));
                    bar.set_position((monitor.fraction() * BAR_STEPS as f32) as u64);
                }
                bar.finish_and_clear();
            }
        });
        let _running = running;
        work()
    })
}
