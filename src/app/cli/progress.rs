//! A progress bar for work that turns out to be long.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::base::Monitor;

const DELAY: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);
const LENGTH: u64 = 1000;

/// Runs `work`, showing the monitor's fraction if stderr is a terminal.
pub fn watch<T>(label: String, monitor: &Monitor, work: impl FnOnce() -> T) -> T {
    if !std::io::IsTerminal::is_terminal(&std::io::stderr()) {
        return work();
    }
    let (running, finished) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let waits = |time| finished.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if waits(DELAY) {
                let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left");
                let bar = ProgressBar::new(LENGTH).with_style(style.expect("valid")).with_message(label);
                while waits(TICK) {
                    bar.set_position((monitor.fraction() * LENGTH as f32) as u64);
                }
                bar.finish_and_clear();
            }
        });
        let _running = running;
        work()
    })
}
